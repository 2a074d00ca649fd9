//! The panel on the right, and the rail of its tabs.

pub(crate) mod annotations;
mod clashes;
mod history;
mod item;
pub(crate) mod measures;
mod parts;
mod sections;
mod settings;
mod views;

use anyhow::Result;
use egui::{Align2, CollapsingHeader, FontId, Id, Label, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use pleach::PartsLayout;

use super::command::Command;
use super::files::ImportChoices;
use super::viewport::Viewport;
use super::widgets::{Field, icon_font, read_as, text_width};
use super::workspace::Workspace;
pub(crate) use item::{TransformKind, camera, light, mate, scope_buttons};

/// The width of the label at the start of a row.
const LABEL_WIDTH: f32 = 80.0;
/// Each tab with its icon, its short name and its title.
const TABS: [(Tab, Icon, &str, &str); 9] = [
    (Tab::Item, Icon::Info, "Item", "Item"),
    (Tab::Parts, Icon::List, "Parts", "Parts list"),
    (Tab::Measure, Icon::Ruler, "Measure", "Measurements"),
    (Tab::Sections, Icon::SquareSplitHorizontal, "Sections", "Sections"),
    (Tab::Views, Icon::Bookmark, "Views", "Views"),
    (Tab::Pmi, Icon::MapPin, "PMI", "Dimensions, tolerances and notes"),
    (Tab::Clashes, Icon::Combine, "Clashes", "Clashes"),
    (Tab::History, Icon::History, "History", "History"),
    (Tab::Settings, Icon::Settings, "Settings", "Settings"),
];

pub(crate) struct Inspector {
    pub(crate) first_tab: Id,
    pub(crate) tab: Tab,
    /// Whether the pointer or the keyboard focus is on the fields of the material.
    pub(crate) is_on_material: bool,
    item: item::Item,
    history: history::History,
    parts: parts::Parts,
    clashes: clashes::Clashes,
    annotations: annotations::AnnotationList,
    measures: measures::Measures,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Item,
    Parts,
    Measure,
    Sections,
    Views,
    Pmi,
    Clashes,
    History,
    Settings,
}

impl Inspector {
    pub(crate) fn new() -> Self {
        Self {
            first_tab: Id::NULL,
            tab: Tab::Item,
            is_on_material: false,
            item: Default::default(),
            history: Default::default(),
            parts: Default::default(),
            clashes: Default::default(),
            measures: Default::default(),
            annotations: Default::default(),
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

    pub(crate) fn show_tabs(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let height = (ui.available_height() / TABS.len() as f32 - 2.0).clamp(20.0, 48.0);
        let ids = TABS.map(|(tab, icon, name, _)| {
            let (rect, response) =
                ui.allocate_exact_size([ui.available_width(), height].into(), Sense::click());
            if response.clicked() {
                self.tab = tab;
            }
            let is_open = self.tab == tab;
            response.widget_info(|| WidgetInfo::labeled(Role::Tab, true, format!("{name} tab")));
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_selected(is_open));
            let visuals = ui.style().interact_selectable(&response, is_open);
            if is_open || response.hovered() {
                ui.painter().rect_filled(rect, 6.0, visuals.weak_bg_fill);
            }
            let color = if is_open || response.hovered() {
                visuals.text_color()
            } else {
                ui.visuals().weak_text_color()
            };
            let middle = rect.center() + [0.0, 4.0].into();
            ui.painter().text(
                middle,
                Align2::CENTER_BOTTOM,
                char::from(icon),
                icon_font(height.min(36.0) / 2.0),
                color,
            );
            ui.painter().text(
                middle + [0.0, 2.0].into(),
                Align2::CENTER_TOP,
                name,
                FontId::proportional(10.5),
                color,
            );
            response.id
        });
        self.first_tab = ids[0];
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        viewport: &mut Viewport,
        import: &mut ImportChoices,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        self.is_on_material = false;
        ui.add_space(8.0);
        if self.tab != Tab::Item {
            ui.label(RichText::new(TABS[self.tab as usize].3).size(14.0).strong());
            ui.add_space(2.0);
        }
        match self.tab {
            Tab::Parts => self.parts.show(ui, workspace, commands),
            Tab::Pmi => self.annotations.show(ui, workspace, viewport, commands),
            Tab::Clashes => self.clashes.show(ui, workspace, viewport, commands),
            Tab::History => {
                self.history.show(ui, &mut workspace.document, commands);
                Ok(())
            }
            Tab::Item => scrolled(ui, self.tab, |ui| self.show_item(ui, workspace, viewport, commands)),
            Tab::Measure => scrolled(ui, self.tab, |ui| {
                self.measures.show_tab(ui, workspace, &mut viewport.settings, commands)
            }),
            Tab::Sections => {
                scrolled(ui, self.tab, |ui| sections::show(ui, workspace.scene(), viewport, commands))
            }
            Tab::Views => scrolled(ui, self.tab, |ui| views::show(ui, workspace, viewport, commands)),
            Tab::Settings => scrolled(ui, self.tab, |ui| {
                settings::show(ui, workspace.scene(), &mut viewport.settings, import)
            }),
        }
    }
}

/// A tab that scrolls to the widget with the keyboard focus.
fn scrolled(ui: &mut Ui, tab: Tab, show: impl FnOnce(&mut Ui) -> Result<()>) -> Result<()> {
    let shown = ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| {
        let result = show(ui);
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

fn section(ui: &mut Ui, name: &str, show: impl FnOnce(&mut Ui) -> Result<()>) -> Result<()> {
    foldable(ui, name, true, show)
}

fn foldable(
    ui: &mut Ui,
    name: &str,
    is_open_at_first: bool,
    show: impl FnOnce(&mut Ui) -> Result<()>,
) -> Result<()> {
    ui.separator();
    let header = CollapsingHeader::new(RichText::new(name).strong()).default_open(is_open_at_first);
    header.show_unindented(ui, show).body_returned.unwrap_or(Ok(()))
}

/// A row with a label and `count` widgets. `show` gets the width of one widget.
fn row<T>(ui: &mut Ui, label: &str, count: usize, show: impl FnOnce(&mut Ui, f32) -> T) -> T {
    let shown = ui.horizontal(|ui| {
        row_label(ui, label, LABEL_WIDTH);
        let gap = ui.spacing().item_spacing.x;
        show(ui, ((ui.available_width() + gap) / count as f32 - gap).floor())
    });
    shown.inner
}

/// A row with a text that can be copied. A screen reader hears the label with it.
fn fact(ui: &mut Ui, label: &str, text: &str) {
    facts(ui, &[(label, text)]);
}

/// Such rows, with room for the longest label.
fn facts(ui: &mut Ui, rows: &[(impl AsRef<str>, impl AsRef<str>)]) {
    let width =
        rows.iter().map(|(label, _)| text_width(ui, label.as_ref()).ceil()).fold(LABEL_WIDTH, f32::max);
    for (label, text) in rows.iter().map(|(label, text)| (label.as_ref(), text.as_ref())) {
        ui.horizontal(|ui| {
            row_label(ui, label, width);
            read_as(&ui.add(Label::new(text).selectable(true).wrap()), format!("{label}: {text}"));
        });
    }
}

fn row_label(ui: &mut Ui, label: &str, width: f32) {
    let size = [width, ui.spacing().interact_size.y].into();
    ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(RichText::new(label).weak()).truncate());
    });
}
