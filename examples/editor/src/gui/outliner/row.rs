//! One row of the outliner.

use anyhow::Result;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, DragAndDrop, Modifiers, Rect, Role, Sense, StrokeKind, TextFormat, TextStyle, Ui,
    UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use pleach::interop::outline::{Entry, body_label};
use pleach::{Content, Instance};

use super::Outliner;
use super::scroll::ROW_HEIGHT;
use crate::common::messages::printable;
use crate::gui::bodies;
use crate::gui::command::Command;
use crate::gui::widgets::{Field, cut_to_fit, icon_font, menu_button};
use crate::gui::workspace::Workspace;

pub(super) const NAME_FIELD: &str = "New name";
const INDENT: f32 = 14.0;

/// The instances that are being dragged to another parent.
pub(super) struct Dragged(pub(super) Vec<Instance>);

/// What a row shows of its instance or body.
struct Facts {
    label: String,
    is_selected: bool,
    is_visible: bool,
    icon: Icon,
}

impl Facts {
    /// `None` for a body that has just been deleted.
    fn of(Entry { instance, body }: &Entry, workspace: &Workspace) -> Result<Option<Self>> {
        let scene = workspace.scene();
        let Some(body) = *body else {
            return Ok(Some(Self {
                label: workspace.label(instance).to_owned(),
                is_selected: scene.selection().contains(instance),
                is_visible: scene.look(instance)?.visible,
                icon: match scene.node(instance.node())?.content() {
                    Content::Group => Icon::Boxes,
                    Content::Camera(_) => Icon::Video,
                    Content::Light(_) => Icon::Lightbulb,
                    _ => Icon::Box,
                },
            }));
        };
        Ok(scene.node(instance.node())?.body(body).map(|body| Self {
            label: body_label(body),
            is_selected: bodies::is_selected(scene, instance, body),
            is_visible: body.is_visible(),
            icon: Icon::Shapes,
        }))
    }
}

impl Outliner {
    pub(super) fn show_row(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        row: usize,
        entry: &Entry,
        workspace: &mut Workspace,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let scene = workspace.scene();
        let id = Self::id().with(entry);
        let instance = &entry.instance;
        let Some(Facts { label, is_selected, is_visible, icon }) = Facts::of(entry, workspace)? else {
            return Ok(());
        };
        let name = printable(&label);
        let count = || scene.instance_count(instance.node()).unwrap_or(1);
        let quantity = if entry.body.is_some() {
            1
        } else {
            *self.quantities.entry(instance.node()).or_insert_with(count)
        };
        let can_expand = self.search_results.is_none() && entry.can_expand(scene);
        let depth = entry.parent().map_or(0, |parent| parent.ancestors().count());
        let is_expanded = self.rows.is_expanded(instance);

        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let accessible_name = format!(
            "{name}{}{}",
            if quantity > 1 { format!(", one of {quantity}") } else { String::new() },
            if is_visible { "" } else { ", hidden" }
        );
        response.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, &accessible_name));
        ui.ctx().accesskit_node_builder(id, |node| {
            node.set_selected(is_selected);
            node.set_level(depth - 1);
            if can_expand {
                node.set_expanded(is_expanded);
            }
        });
        let visuals = ui.visuals();
        let painter = ui.painter();
        if is_selected || response.hovered() {
            painter.rect_filled(
                rect,
                4.0,
                if is_selected { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill },
            );
        }
        if self.cursor.as_ref() == Some(entry) && ui.memory(|memory| memory.has_focus(Self::id())) {
            painter.rect_stroke(rect, 4.0, (1.0, visuals.hyperlink_color), StrokeKind::Inside);
            ui.ctx().accesskit_node_builder(Self::id(), |node| node.set_active_descendant(id.accesskit_id()));
        }
        if response.dnd_hover_payload::<Dragged>().is_some() {
            painter.rect_stroke(rect, 4.0, (1.5, visuals.warn_fg_color), StrokeKind::Inside);
        }

        let indent = if self.search_results.is_some() {
            0.0
        } else {
            ((depth - 1) as f32 * INDENT).min(rect.width() / 2.0)
        };
        let column =
            |left: f32, width: f32| Rect::from_min_size([left, rect.top()].into(), vec2(width, ROW_HEIGHT));
        let arrow = column(rect.left() + indent, 16.0);
        let kind = column(arrow.right(), 18.0);
        let eye = column(rect.right() - ROW_HEIGHT, ROW_HEIGHT);
        let weak = visuals.weak_text_color();
        let color = if is_visible { visuals.text_color() } else { weak };
        let paint_icon = |icon: Icon, rect: Rect, color: Color32| {
            painter.text(rect.center(), Align2::CENTER_CENTER, char::from(icon), icon_font(14.0), color);
        };
        paint_icon(
            icon,
            kind,
            if matches!(icon, Icon::Boxes) && is_visible { visuals.hyperlink_color } else { weak },
        );
        if can_expand {
            paint_icon(if is_expanded { Icon::ChevronDown } else { Icon::ChevronRight }, arrow, weak);
        }
        if !is_visible || is_selected || ui.rect_contains_pointer(rect) {
            paint_icon(if is_visible { Icon::Eye } else { Icon::EyeOff }, eye, color);
        }
        let font = TextStyle::Body.resolve(ui.style());
        let mut content_rect = Rect::from_x_y_ranges(kind.right() + 3.0..=eye.left(), rect.y_range());
        if quantity > 1 {
            let text = format!("×{quantity}");
            content_rect.max.x = painter
                .text(content_rect.right_center(), Align2::RIGHT_CENTER, text, font.clone(), weak)
                .left()
                - 4.0;
        }
        let fitted = cut_to_fit(ui, &name, content_rect.width());
        let is_cut = fitted != name;
        let mut text = LayoutJob::single_section(fitted, TextFormat::simple(font.clone(), color));
        let groups = instance
            .ancestors()
            .skip(1)
            .filter(|group| self.search_results.is_some() && group.link().is_some());
        for group in groups.take(3) {
            text.append(
                &printable(&format!(" in {}", workspace.label(group))),
                0.0,
                TextFormat::simple(font.clone(), weak),
            );
        }
        text.wrap = TextWrapping::truncate_at_width(content_rect.width().max(0.0));
        let text = painter.layout_job(text);
        if is_cut || text.elided {
            response.clone().on_hover_text(if is_cut { &name } else { text.text() });
        }
        painter.galley(content_rect.left_center() - vec2(0.0, text.size().y / 2.0), text, color);

        let is_clicked = |rect: Rect, action: &str| {
            let button = ui.interact(rect, id.with(action), Sense::CLICK);
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{action} {name}")));
            if button.clicked() {
                ui.memory_mut(|memory| memory.request_focus(Self::id()));
            }
            button.clicked()
        };
        if can_expand && is_clicked(arrow, if is_expanded { "Fold" } else { "Unfold" }) {
            self.rows.set_expanded(instance, !is_expanded);
        }
        if is_clicked(eye, if is_visible { "Hide" } else { "Show" }) {
            match entry.body {
                Some(body) => workspace.set_bodies_visible(&[(instance.clone(), body)], !is_visible)?,
                None => workspace.set_visible(std::slice::from_ref(instance), !is_visible)?,
            }
        }
        if response.clicked() || (response.secondary_clicked() && !is_selected) {
            let held = if response.clicked() { ui.input(|input| input.modifiers) } else { Modifiers::NONE };
            self.select_row(workspace, row, held)?;
            response.ctx.memory_mut(|memory| memory.request_focus(Self::id()));
        }
        if response.double_clicked() {
            commands.push(Command::FitSelection);
        }
        if response.drag_started() && entry.body.is_none() {
            let dragged = if is_selected {
                workspace.scene().selection().iter().cloned().collect()
            } else {
                vec![instance.clone()]
            };
            DragAndDrop::set_payload(ui.ctx(), Dragged(dragged));
        }
        if let Some(dragged) =
            response.dnd_release_payload::<Dragged>().filter(|dragged| !dragged.0.contains(instance))
        {
            workspace.reparent(&dragged.0, instance)?;
        }
        response.context_menu(|ui| {
            use Command::*;
            let offered: &[_] = match entry.body {
                Some(_) => &[Hide, Rename, Delete],
                None => &[
                    FitSelection,
                    Isolate,
                    Hide,
                    Rename,
                    SelectUses,
                    MakeUnique,
                    AddUse,
                    ExportSelection,
                    Delete,
                ],
            };
            ui.spacing_mut().item_spacing.y = 1.0;
            commands
                .extend(offered.iter().filter(|&&command| menu_button(ui, command, false, true).clicked()));
        });
        self.show_renaming(ui, content_rect, entry, &label, workspace)
    }

    fn show_renaming(
        &mut self,
        ui: &mut Ui,
        content_rect: Rect,
        entry: &Entry,
        label: &str,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let Some((_, has_begun)) = self.renaming.as_mut().filter(|(renamed, _)| renamed == entry) else {
            return Ok(());
        };
        let field = Field::new(NAME_FIELD, content_rect.width());
        if !std::mem::replace(has_begun, true) {
            ui.memory_mut(|memory| memory.request_focus(field.id));
        }
        let typed = field.show(&mut ui.new_child(UiBuilder::new().max_rect(content_rect)), label);
        if !ui.memory(|memory| memory.has_focus(field.id)) {
            self.renaming = None;
            ui.memory_mut(|memory| memory.request_focus(memory.focused().unwrap_or(Self::id())));
        }
        typed.map_or(Ok(()), |name| match entry.body {
            Some(body) => workspace.rename_body(&(entry.instance.clone(), body), name.trim()),
            None => workspace.rename(&entry.instance, name.trim()),
        })
    }
}
