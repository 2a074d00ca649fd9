//! The panel on the right.

mod attributes;
mod display;
mod history;
mod material;
mod pose;
mod transform;

use anyhow::Result;
use egui::{CollapsingHeader, Id, RichText, ScrollArea, Ui};
use pleach::{Revision, Scope};

use super::command::Command;
use super::viewport::Viewport;
use super::widgets::Field;
use super::widgets::theme::WARNING;
use super::workspace::Work;
pub(crate) use transform::Step;

/// What the labels at the start of rows take.
const LABEL_WIDTH: f32 = 68.0;

pub(crate) struct Inspector {
    pub(crate) first_tab: Id,
    tab: Tab,
    history: history::History,
    shows_world: bool,
    new_attribute: [String; 2],
    /// With what it was counted for.
    reach: Option<(Revision, Scope, Reach)>,
}

/// Numbers of instances, which cost too much to count in every pass.
#[derive(Clone, Copy)]
struct Reach {
    /// By an edit of the selection.
    affected: u64,
    /// Of the active item's node.
    sharers: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Item,
    View,
    History,
}

impl Inspector {
    pub(crate) fn new() -> Self {
        Self {
            first_tab: Id::NULL,
            tab: Tab::Item,
            history: Default::default(),
            shows_world: false,
            new_attribute: Default::default(),
            reach: None,
        }
    }

    /// Returns the first field of a step.
    pub(crate) fn reveal(&mut self, step: Step) -> Id {
        self.tab = Tab::Item;
        Field::id_of(&step.field_name(0))
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        work: &mut Work,
        viewport: &mut Viewport,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        ui.add_space(4.0);
        let tabs = [(Tab::Item, "Item"), (Tab::View, "Display"), (Tab::History, "History")];
        self.first_tab = ui
            .horizontal(|ui| tabs.map(|(tab, name)| ui.selectable_value(&mut self.tab, tab, name).id)[0])
            .inner;
        ui.separator();
        if self.tab == Tab::History {
            self.history.show(ui, &mut work.document, commands);
            return Ok(());
        }
        let shown = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| {
            let result = if self.tab == Tab::Item {
                self.show_item(ui, work)
            } else {
                display::show(ui, work, viewport)
            };
            let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
            focused
                .filter(|focused| focused.gained_focus() && ui.min_rect().contains_rect(focused.rect))
                .inspect(|focused| focused.scroll_to_me(None));
            result
        });
        shown.inner
    }

    fn show_item(&mut self, ui: &mut Ui, work: &mut Work) -> Result<()> {
        let Some(active) = work.active().filter(|active| active.link().is_some()) else {
            ui.weak("Nothing is selected.");
            let scene = work.scene();
            let counts = work.scene().counts(work.scene().root())?;
            let unit = scene.unit().map_or("none".into(), |unit| unit.to_string());
            ui.label(format!(
                "Placed parts: {}\nTriangles: {}\nUnit: {unit}",
                counts.placed_parts, counts.triangles
            ));
            return section(ui, "Attributes of the document", |ui| {
                attributes::show(ui, work, 0, &mut self.new_attribute)
            });
        };
        let renamed = row(ui, "Name", 1, |ui, width| Field::new("Name", width).show(ui, work.label(&active)));
        let renamed = renamed.map_or(Ok(()), |name| work.rename(&active, name.trim()));
        let reach = self.show_scope(ui, work)?;
        let results = [
            renamed,
            section(ui, "Transform", |ui| transform::show(ui, work, &mut self.shows_world)),
            section(ui, "Material", |ui| material::show(ui, work)),
            section(ui, "Attributes", |ui| {
                attributes::show(ui, work, reach.sharers, &mut self.new_attribute)
            }),
        ];
        results.into_iter().collect()
    }

    fn show_scope(&mut self, ui: &mut Ui, work: &mut Work) -> Result<Reach> {
        row(ui, "Edit", 1, |ui, _| {
            ui.selectable_value(&mut work.scope, Scope::AllUses, "All uses");
            ui.selectable_value(&mut work.scope, Scope::ThisInstance, "This instance");
        });
        let reach = self.reach(work)?;
        let count = reach.affected;
        let selected = work.scene().selection().len() as u64;
        let text =
            RichText::new(format!("An edit affects {count} instance{}", if count == 1 { "" } else { "s" }));
        row(ui, "", 1, |ui, _| ui.label(if count > selected { text.color(WARNING) } else { text.weak() }));
        Ok(reach)
    }

    fn reach(&mut self, work: &Work) -> Result<Reach> {
        let scene = work.scene();
        // A drag changes the scene in every frame, and not these counts.
        if let Some((revision, scope, reach)) = self.reach
            && (work.document.has_gesture() || (revision, scope) == (scene.revision(), work.scope))
        {
            return Ok(reach);
        }
        let reach = Reach {
            affected: scene.affected_count(scene.selection(), work.scope)?,
            sharers: scene
                .selection()
                .active()
                .map_or(Ok(0), |active| scene.instance_count(active.node()))?,
        };
        self.reach = Some((scene.revision(), work.scope, reach));
        Ok(reach)
    }
}

fn section(ui: &mut Ui, name: &str, show: impl FnOnce(&mut Ui) -> Result<()>) -> Result<()> {
    ui.separator();
    CollapsingHeader::new(RichText::new(name).strong())
        .default_open(true)
        .show_unindented(ui, show)
        .body_returned
        .unwrap_or(Ok(()))
}

/// A label, and then so many widgets, which are told their width.
fn row<T>(ui: &mut Ui, label: &str, count: usize, show: impl FnOnce(&mut Ui, f32) -> T) -> T {
    let shown = ui.horizontal(|ui| {
        let size = [LABEL_WIDTH, ui.spacing().interact_size.y].into();
        ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(label).truncate());
        });
        let gap = ui.spacing().item_spacing.x;
        show(ui, ((ui.available_width() + gap) / count as f32 - gap).floor())
    });
    shown.inner
}
