//! One row of the outliner.

use anyhow::Result;
use egui::{
    Align2, Button, DragAndDrop, Modifiers, Rect, Role, Sense, Shape, StrokeKind, TextStyle, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use pleach::Instance;

use super::Outliner;
use super::scroll::ROW_HEIGHT;
use crate::common::messages::printable;
use crate::gui::command::Command;
use crate::gui::widgets::Field;
use crate::gui::widgets::theme::{FOCUS, WARNING};
use crate::gui::workspace::Work;

pub(super) const NAME_FIELD: &str = "New name";
const INDENT: f32 = 14.0;

/// What is being dragged to another parent.
pub(super) struct Dragged(pub(super) Vec<Instance>);

impl Outliner {
    pub(super) fn show_row(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        row: usize,
        instance: &Instance,
        work: &mut Work,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let scene = work.scene();
        let id = Self::id().with(instance);
        let name = printable(work.label(instance));
        let is_selected = scene.selection().contains(instance);
        let is_visible = scene.look(instance)?.visible;
        let uses = scene.uses(instance.node())?.len();
        let can_unfold = self.found.is_none() && scene.children(instance.node())?.next().is_some();
        let depth = instance.ancestors().count() - 1;
        let is_unfolded = self.rows.is_unfolded(instance);

        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let spoken = format!(
            "{name}{}{}",
            if uses > 1 { format!(", one of {uses} uses") } else { String::new() },
            if is_visible { "" } else { ", hidden" }
        );
        response.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, &spoken));
        ui.ctx().accesskit_node_builder(id, |node| {
            node.set_selected(is_selected);
            node.set_level(depth - 1);
            can_unfold.then(|| node.set_expanded(is_unfolded));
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
        if self.cursor.as_ref() == Some(instance) && ui.memory(|memory| memory.has_focus(Self::id())) {
            painter.rect_stroke(rect, 2.0, (1.0, FOCUS), StrokeKind::Inside);
            ui.ctx().accesskit_node_builder(Self::id(), |node| node.set_active_descendant(id.accesskit_id()));
        }
        if response.dnd_hover_payload::<Dragged>().is_some() {
            painter.rect_stroke(rect, 2.0, (1.5, WARNING), StrokeKind::Inside);
        }

        let indent =
            if self.found.is_some() { 0.0 } else { ((depth - 1) as f32 * INDENT).min(rect.width() / 2.0) };
        let square = |left: f32| Rect::from_min_size([left, rect.top()].into(), vec2(ROW_HEIGHT, ROW_HEIGHT));
        let arrow = square(rect.left() + indent);
        let eye = square(rect.right() - ROW_HEIGHT);
        let color = visuals.text_color();
        let weak = visuals.weak_text_color();
        let font = TextStyle::Body.resolve(ui.style());
        let mut room = Rect::from_x_y_ranges(arrow.right()..=eye.left() - 4.0, rect.y_range());
        if uses > 1 {
            room.max.x = painter
                .text(room.right_center(), Align2::RIGHT_CENTER, format!("×{uses}"), font.clone(), WARNING)
                .left()
                - 4.0;
        }
        let clipped = painter.with_clip_rect(room);
        let written = clipped.text(
            room.left_center(),
            Align2::LEFT_CENTER,
            &name,
            font.clone(),
            if is_visible { color } else { weak },
        );
        if written.right() > room.right() {
            response.clone().on_hover_text(&name);
        }
        if let Some(parent) =
            instance.parent().filter(|parent| self.found.is_some() && parent.link().is_some())
        {
            let way = Vec::from_iter(
                parent
                    .ancestors()
                    .filter(|above| above.link().is_some())
                    .take(3)
                    .map(|above| work.label(above)),
            );
            clipped.text(
                written.right_center(),
                Align2::LEFT_CENTER,
                printable(&format!("  in {}", way.join(" in "))),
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
        if can_unfold {
            let corners = if is_unfolded {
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
        if can_unfold && is_clicked(arrow, if is_unfolded { "Fold" } else { "Unfold" }) {
            self.rows.set_unfolded(instance, !is_unfolded);
        }
        if is_clicked(eye, if is_visible { "Hide" } else { "Show" }) {
            work.set_visible(std::slice::from_ref(instance), !is_visible)?;
        }
        if response.clicked() || (response.secondary_clicked() && !is_selected) {
            let held = if response.clicked() { ui.input(|input| input.modifiers) } else { Modifiers::NONE };
            self.choose(work, row, held)?;
            response.ctx.memory_mut(|memory| memory.request_focus(Self::id()));
        }
        commands.extend(response.double_clicked().then_some(Command::FitSelection));
        if response.drag_started() {
            let dragged = if is_selected {
                work.scene().selection().iter().cloned().collect()
            } else {
                vec![instance.clone()]
            };
            DragAndDrop::set_payload(ui.ctx(), Dragged(dragged));
        }
        if let Some(dragged) =
            response.dnd_release_payload::<Dragged>().filter(|dragged| !dragged.0.contains(instance))
        {
            work.reparent(&dragged.0, instance)?;
        }
        response.context_menu(|ui| {
            use Command::*;
            let offered = [FitSelection, Isolate, Hide, Rename, SelectUses, MakeUnique, AddUse, Delete];
            commands
                .extend(offered.into_iter().filter(|command| ui.add(Button::new(command.label())).clicked()));
        });
        self.show_renaming(ui, room, instance, work)
    }

    fn show_renaming(&mut self, ui: &mut Ui, room: Rect, instance: &Instance, work: &mut Work) -> Result<()> {
        let Some((_, has_begun)) = self.renaming.as_mut().filter(|(renamed, _)| renamed == instance) else {
            return Ok(());
        };
        let field = Field::new(NAME_FIELD, room.width());
        if !std::mem::replace(has_begun, true) {
            ui.memory_mut(|memory| memory.request_focus(field.id));
        }
        let typed = field.show(&mut ui.new_child(UiBuilder::new().max_rect(room)), work.label(instance));
        if !ui.memory(|memory| memory.has_focus(field.id)) {
            self.renaming = None;
            ui.memory_mut(|memory| memory.request_focus(memory.focused().unwrap_or(Self::id())));
        }
        typed.map_or(Ok(()), |name| work.rename(instance, name.trim()))
    }
}
