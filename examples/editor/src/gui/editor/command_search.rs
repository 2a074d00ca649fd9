//! The dialog that finds a command by its words.

use egui::{Align2, Atom, AtomExt, Context, Id, Key, Modal, Modifiers, RichText, TextEdit, Ui};

use crate::gui::command::Command;
use crate::gui::widgets::{icon, list_row_of};

const MAX_LISTED: usize = 9;

#[derive(Default)]
pub(crate) struct CommandSearch {
    query: String,
    cursor: usize,
}

impl CommandSearch {
    /// Returns `None` while the dialog is open, then the chosen command, or `Some(None)` for a cancel.
    pub(super) fn show(
        &mut self,
        context: &Context,
        is_enabled: impl Fn(Command) -> bool,
    ) -> Option<Option<Command>> {
        let id = Id::unique("command search");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 70.0]);
        let modal = Modal::new(id).area(area).show(context, |ui| {
            ui.set_width(480.0);
            let [up, down, is_entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let field = TextEdit::singleline(&mut self.query)
                .id(Self::field_id())
                .hint_text("What do you want to do?");
            let field = ui.add(field.desired_width(f32::INFINITY).margin(6.0)).accessible_name("Command");
            field.request_focus();
            let found = matches(&self.query, &is_enabled);
            let cursor = if field.changed() { 0 } else { self.cursor } + usize::from(down);
            self.cursor = cursor.saturating_sub(up.into()).min(found.len().saturating_sub(1));
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut chosen = found.get(self.cursor).filter(|_| is_entered);
            for (index, command) in found.iter().enumerate() {
                let row = ui
                    .add_enabled_ui(is_enabled(*command), |ui| show_row(ui, *command, index == self.cursor))
                    .inner;
                if index == self.cursor {
                    context.accesskit_node_builder(field.id, |node| {
                        node.set_active_descendant(row.id.accesskit_id())
                    });
                }
                chosen = chosen.or(row.clicked().then_some(command));
            }
            ui.separator();
            ui.weak(match found.get(self.cursor) {
                None => "No command has those words.",
                Some(&command) if !is_enabled(command) => {
                    "That command has nothing to act on. Select something first."
                }
                Some(command) => command.help(),
            });
            chosen.copied().filter(|&command| is_enabled(command))
        });
        modal.inner.map(Some).or(modal.should_close().then_some(None))
    }

    pub(super) fn field_id() -> Id {
        Id::unique("command query")
    }
}

fn show_row(ui: &mut Ui, command: Command, is_chosen: bool) -> egui::Response {
    let shape = command
        .icon()
        .map_or(Atom::default(), |shape| icon(shape, 15.0).into())
        .atom_size([20.0, 20.0].into());
    let key = command.shortcut().map(|key| ui.ctx().format_shortcut(key)).unwrap_or_default();
    list_row_of(ui, is_chosen, (shape, command.label(), Atom::grow(), RichText::new(key).weak()))
        .accessible_name(command.label())
}

/// The commands in whose label or help each word of the query starts a word. Those with the words in their label come first.
fn matches(query: &str, is_enabled: impl Fn(Command) -> bool) -> Vec<Command> {
    let words = |text: &str| {
        Vec::from_iter(
            text.to_lowercase()
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(String::from),
        )
    };
    let wanted = words(query);
    let missing_from = |text: &str| {
        let own = words(text);
        wanted.iter().filter(|word| !own.iter().any(|own| own.starts_with(*word))).count()
    };
    let mut found = Vec::from_iter(
        Command::ALL
            .iter()
            .copied()
            .filter(|each| missing_from(&format!("{} {}", each.label(), each.help())) == 0),
    );
    let extra_words = |command: Command| if wanted.is_empty() { 0 } else { words(command.label()).len() };
    found.sort_by_cached_key(|&each| (missing_from(each.label()), !is_enabled(each), extra_words(each)));
    found.truncate(MAX_LISTED);
    found
}
