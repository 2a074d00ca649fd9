use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, TextEdit, Ui};

/// A line of text that shows a value of the model, until something is typed into it.
pub(crate) struct Field<'a> {
    pub(crate) id: Id,
    /// For screen readers.
    name: &'a str,
    width: f32,
}

/// What a field keeps while it has the keys.
#[derive(Clone)]
struct Draft {
    typed: Option<String>,
    pass: u64,
}

impl<'a> Field<'a> {
    pub(crate) fn new(name: &'a str, width: f32) -> Self {
        Self { id: Self::id_of(name), name, width }
    }

    pub(crate) fn id_of(name: &str) -> Id {
        Id::unique(("field", name))
    }

    pub(crate) fn drop_drafts(context: &Context) {
        context.data_mut(|data| data.remove_by_type::<Draft>());
    }

    /// Returns what was typed, once Enter or a move of the focus has confirmed that. Esc drops it.
    pub(crate) fn show(&self, ui: &mut Ui, value: &str) -> Option<String> {
        let key = self.id.with("draft");
        let pass = ui.ctx().cumulative_pass_nr();
        // One that is older belongs to a field that was taken away.
        let draft = ui.data(|data| data.get_temp::<Draft>(key)).filter(|draft| draft.pass + 1 >= pass);
        let mut text = draft.as_ref().and_then(|draft| draft.typed.clone()).unwrap_or(value.to_owned());
        let edit = TextEdit::singleline(&mut text)
            .id(self.id)
            .desired_width(self.width)
            .min_size([self.width, 0.0].into());
        let mut output = edit.show(ui);
        let response = output.response.response.accessible_name(self.name);

        let was_typed_in = response.changed() || draft.as_ref().is_some_and(|draft| draft.typed.is_some());
        if !ui.memory(|memory| memory.has_focus(self.id)) {
            ui.data_mut(|data| data.remove::<Draft>(key));
            return Some(text).filter(|_| was_typed_in && !ui.input(|input| input.key_pressed(Key::Escape)));
        }
        if draft.is_none() && !was_typed_in {
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            output.state.store(ui.ctx(), self.id);
            ui.ctx().request_repaint();
        }
        ui.data_mut(|data| data.insert_temp(key, Draft { typed: was_typed_in.then_some(text), pass }));
        None
    }
}
