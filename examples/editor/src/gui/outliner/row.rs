//! One row of the outliner.

use anyhow::Result;
use egui::{
    Align2, Button, DragAndDrop, Modifiers, Rect, Role, Sense, Shape, StrokeKind, TextStyle, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use pleach::Instance;

use super::Outliner;
use super::row_index::Entry;
use super::scroll::ROW_HEIGHT;
use crate::common::bodies::label;
use crate::common::messages::printable;
use crate::gui::bodies;
use crate::gui::command::Command;
use crate::gui::widgets::Field;
use crate::gui::widgets::theme::{FOCUS, WARNING};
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
    uses: usize,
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
                uses: scene.uses(instance.node())?.len(),
            }));
        };
        Ok(scene.node(instance.node())?.body(body).map(|body| Self {
            label: label(body),
            is_selected: bodies::is_selected(scene, instance, body),
            is_visible: body.is_visible(),
            uses: 1,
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
        let Some(Facts { label, is_selected, is_visible, uses }) = Facts::of(entry, workspace)? else {
            return Ok(());
        };
        let name = printable(&label);
        let can_expand = self.search_results.is_none() && entry.can_expand(scene);
        let depth = entry.parent().map_or(0, |parent| parent.ancestors().count());
        let is_expanded = self.rows.is_expanded(instance);

        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let accessible_name = format!(
            "{name}{}{}",
            if uses > 1 { format!(", one of {uses} uses") } else { String::new() },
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
                2.0,
                if is_selected { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill },
            );
        }
        if self.cursor.as_ref() == Some(entry) && ui.memory(|memory| memory.has_focus(Self::id())) {
            painter.rect_stroke(rect, 2.0, (1.0, FOCUS), StrokeKind::Inside);
            ui.ctx().accesskit_node_builder(Self::id(), |node| node.set_active_descendant(id.accesskit_id()));
        }
        if response.dnd_hover_payload::<Dragged>().is_some() {
            painter.rect_stroke(rect, 2.0, (1.5, WARNING), StrokeKind::Inside);
        }

        let indent = if self.search_results.is_some() {
            0.0
        } else {
            ((depth - 1) as f32 * INDENT).min(rect.width() / 2.0)
        };
        let square = |left: f32| Rect::from_min_size([left, rect.top()].into(), vec2(ROW_HEIGHT, ROW_HEIGHT));
        let arrow = square(rect.left() + indent);
        let eye = square(rect.right() - ROW_HEIGHT);
        let color = visuals.text_color();
        let weak = visuals.weak_text_color();
        let font = TextStyle::Body.resolve(ui.style());
        let mut content_rect = Rect::from_x_y_ranges(arrow.right()..=eye.left() - 4.0, rect.y_range());
        if uses > 1 {
            content_rect.max.x = painter
                .text(
                    content_rect.right_center(),
                    Align2::RIGHT_CENTER,
                    format!("×{uses}"),
                    font.clone(),
                    WARNING,
                )
                .left()
                - 4.0;
        }
        let clipped = painter.with_clip_rect(content_rect);
        let name_rect = clipped.text(
            content_rect.left_center(),
            Align2::LEFT_CENTER,
            &name,
            font.clone(),
            if is_visible { color } else { weak },
        );
        if name_rect.right() > content_rect.right() {
            response.clone().on_hover_text(&name);
        }
        if let Some(parent) =
            instance.parent().filter(|parent| self.search_results.is_some() && parent.link().is_some())
        {
            let ancestor_names = Vec::from_iter(
                parent
                    .ancestors()
                    .filter(|ancestor| ancestor.link().is_some())
                    .take(3)
                    .map(|ancestor| workspace.label(ancestor)),
            );
            clipped.text(
                name_rect.right_center(),
                Align2::LEFT_CENTER,
                printable(&format!("  in {}", ancestor_names.join(" in "))),
                font,
                weak,
            );
        }
        painter.add(Shape::ellipse_stroke(eye.center(), vec2(6.0, 3.5), (1.0, weak)));
        painter.add(if is_visible {
            Shape::circle_filled(eye.center(), 2.0, color)
        } else {
            Shape::line_segment(
                [vec2(-5.0, 5.0), vec2(5.0, -5.0)].map(|end| eye.center() + end),
                (1.0, color),
            )
        });
        if can_expand {
            let corners = if is_expanded {
                [[-4.0, -2.0], [4.0, -2.0], [0.0, 3.0]]
            } else {
                [[-2.0, -4.0], [3.0, 0.0], [-2.0, 4.0]]
            };
            painter.add(Shape::convex_polygon(
                corners.map(|corner| arrow.center() + corner.into()).into(),
                weak,
                egui::Stroke::NONE,
            ));
        }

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
                None => &[FitSelection, Isolate, Hide, Rename, SelectUses, MakeUnique, AddUse, Delete],
            };
            for &command in offered {
                if ui.add(Button::new(command.label())).clicked() {
                    commands.push(command);
                }
            }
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
