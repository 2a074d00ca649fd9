//! The panel on the right, with tabs for the active item, the parts list, clashes, annotations, views, the display settings and the history.

pub(crate) mod annotations;
mod attributes;
mod clashes;
mod display;
mod history;
pub(crate) mod mate;
mod material;
pub(crate) mod measures;
mod parts;
mod pose;
mod transform;
mod views;

use anyhow::Result;
use egui::{CollapsingHeader, Id, RichText, ScrollArea, Ui};
use pleach::{PartsLayout, Revision, Scope};

use super::command::Command;
use super::viewport::{Settings, Tool, Viewport};
use super::widgets::Field;
use super::widgets::theme::WARNING;
use super::workspace::Workspace;
use crate::common::messages::counted;
pub(crate) use transform::TransformKind;

/// The width of the label at the start of a row.
const LABEL_WIDTH: f32 = 68.0;

pub(crate) struct Inspector {
    pub(crate) first_tab: Id,
    tab: Tab,
    history: history::History,
    parts: parts::Parts,
    clashes: clashes::Clashes,
    annotations: annotations::AnnotationList,
    measures: measures::Measures,
    shows_world: bool,
    new_attribute: [String; 2],
    /// The counts, with the revision and the scope that they are for.
    instance_counts: Option<(Revision, Scope, InstanceCounts)>,
}

/// Instance counts that cost too much to compute in every pass.
#[derive(Clone, Copy)]
struct InstanceCounts {
    /// The instances that an edit of the selection affects.
    affected: u64,
    /// The instances of the active item's node.
    node_instances: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Item,
    Parts,
    Clashes,
    Annotations,
    Views,
    Display,
    History,
}

impl Inspector {
    pub(crate) fn new() -> Self {
        Self {
            first_tab: Id::NULL,
            tab: Tab::Item,
            history: Default::default(),
            parts: Default::default(),
            clashes: Default::default(),
            measures: Default::default(),
            annotations: Default::default(),
            shows_world: false,
            new_attribute: Default::default(),
            instance_counts: None,
        }
    }

    /// Switches to the Item tab, and returns the id of the first field for this kind of transform.
    pub(crate) fn reveal(&mut self, kind: TransformKind) -> Id {
        self.tab = Tab::Item;
        Field::id_of(&kind.field_name(0))
    }

    /// Switches to the Item tab, and returns the id of the field for the selected annotation's text.
    pub(crate) fn reveal_annotation_text(&mut self) -> Id {
        self.tab = Tab::Item;
        Field::id_of(annotations::TEXT_FIELD)
    }

    /// For when another document is opened.
    pub(crate) fn forget_clashes(&mut self) {
        self.clashes = Default::default();
    }

    pub(crate) fn parts_layout(&self) -> PartsLayout {
        self.parts.layout
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        viewport: &mut Viewport,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        ui.add_space(4.0);
        let tabs = [
            (Tab::Item, "Item"),
            (Tab::Parts, "Parts"),
            (Tab::Clashes, "Clashes"),
            (Tab::Annotations, "Annotations"),
            (Tab::Views, "Views"),
            (Tab::Display, "Display"),
            (Tab::History, "History"),
        ];
        self.first_tab = ui
            .horizontal_wrapped(|ui| {
                tabs.map(|(tab, name)| ui.selectable_value(&mut self.tab, tab, name).id)[0]
            })
            .inner;
        ui.separator();
        if self.tab == Tab::History {
            self.history.show(ui, &mut workspace.document, commands);
            return Ok(());
        }
        if self.tab == Tab::Parts {
            return self.parts.show(ui, workspace, commands);
        }
        if self.tab == Tab::Clashes {
            return self.clashes.show(ui, workspace, viewport, commands);
        }
        if self.tab == Tab::Annotations {
            return self.annotations.show(ui, workspace, viewport, commands);
        }
        let shown = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| {
            let result = if self.tab == Tab::Item {
                self.show_item(ui, workspace, &mut viewport.settings, commands)
            } else if self.tab == Tab::Views {
                views::show(ui, workspace, viewport, commands)
            } else {
                display::show(ui, workspace, viewport, &mut self.measures)
            };
            let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
            if let Some(focused) = focused
                && focused.gained_focus()
                && ui.min_rect().contains_rect(focused.rect)
            {
                focused.scroll_to_me(None);
            }
            result
        });
        shown.inner
    }

    fn show_item(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &mut Settings,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        if settings.tool == Tool::Mate || mate::selected_mate(workspace.scene()).is_some() {
            section(ui, "Mate", |ui| mate::show(ui, workspace, settings, commands))?;
        }
        let Some(active) = workspace.active().filter(|active| active.link().is_some()) else {
            if settings.selected_annotation.is_some() {
                return self.annotations.show_selected(ui, workspace, settings);
            }
            ui.weak("Nothing is selected.");
            let scene = workspace.scene();
            let counts = workspace.scene().counts(workspace.scene().root())?;
            let unit = scene.unit().map_or("none".into(), |unit| unit.to_string());
            ui.label(format!(
                "Placed parts: {}\nTriangles: {}\nUnit: {unit}",
                counts.placed_parts, counts.triangles
            ));
            return section(ui, "Attributes of the document", |ui| {
                attributes::show(ui, workspace, 0, &mut self.new_attribute)
            });
        };
        let renamed =
            row(ui, "Name", 1, |ui, width| Field::new("Name", width).show(ui, workspace.label(&active)));
        let renamed = renamed.map_or(Ok(()), |name| workspace.rename(&active, name.trim()));
        let instance_counts = self.show_scope(ui, workspace)?;
        let results = [
            renamed,
            self.annotations.show_for_selection(ui, workspace, settings),
            section(ui, "Transform", |ui| transform::show(ui, workspace, &mut self.shows_world)),
            section(ui, "Measures", |ui| self.measures.show(ui, workspace, settings)),
            section(ui, "Material", |ui| material::show(ui, workspace)),
            section(ui, "Attributes", |ui| {
                attributes::show(ui, workspace, instance_counts.node_instances, &mut self.new_attribute)
            }),
        ];
        results.into_iter().collect()
    }

    fn show_scope(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Result<InstanceCounts> {
        row(ui, "Edit", 1, |ui, _| {
            ui.selectable_value(&mut workspace.scope, Scope::AllUses, "All uses");
            ui.selectable_value(&mut workspace.scope, Scope::ThisInstance, "This instance");
        });
        let instance_counts = self.instance_counts(workspace)?;
        let count = instance_counts.affected;
        let selected = workspace.scene().selection().len() as u64;
        let text = RichText::new(format!("An edit affects {}", counted(count, "instance")));
        row(ui, "", 1, |ui, _| ui.label(if count > selected { text.color(WARNING) } else { text.weak() }));
        Ok(instance_counts)
    }

    fn instance_counts(&mut self, workspace: &Workspace) -> Result<InstanceCounts> {
        let scene = workspace.scene();
        // A drag changes the scene in every frame, but it does not change these counts.
        if let Some((revision, scope, instance_counts)) = self.instance_counts
            && (workspace.document.has_gesture() || (revision, scope) == (scene.revision(), workspace.scope))
        {
            return Ok(instance_counts);
        }
        let instance_counts = InstanceCounts {
            affected: scene.affected_count(scene.selection(), workspace.scope)?,
            node_instances: scene
                .selection()
                .active()
                .map_or(Ok(0), |active| scene.instance_count(active.node()))?,
        };
        self.instance_counts = Some((scene.revision(), workspace.scope, instance_counts));
        Ok(instance_counts)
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

/// A row with a label and `count` widgets. `show` gets the width of one widget.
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
