use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, TextEdit, Ui};

/// A text field that shows a value of the model, until the user types into it.
pub(crate) struct Field<'a> {
    pub(crate) id: Id,
    /// The field's name for screen readers.
    name: &'a str,
    width: f32,
    is_numeric: bool,
}

/// The state of a field while it has the keyboard focus.
#[derive(Clone)]
struct TypingState {
    typed: Option<String>,
    pass: u64,
}

impl<'a> Field<'a> {
    pub(crate) fn new(name: &'a str, width: f32) -> Self {
        Self { id: Self::id_of(name), name, width, is_numeric: false }
    }

    /// A field that shows only the decimals that fit, until it gets the focus.
    pub(crate) fn numeric(name: &'a str, width: f32) -> Self {
        Self { is_numeric: true, ..Self::new(name, width) }
    }

    pub(crate) fn id_of(name: &str) -> Id {
        Id::unique(("field", name))
    }

    pub(crate) fn discard_typed_text(context: &Context) {
        context.data_mut(|data| data.remove_by_type::<TypingState>());
    }

    /// Returns the typed text once Enter or a move of the focus has confirmed it. Esc discards it.
    pub(crate) fn show(&self, ui: &mut Ui, value: &str) -> Option<String> {
        let key = self.id.with("typing");
        let pass = ui.ctx().cumulative_pass_nr();
        // An older state belongs to a field that has disappeared.
        let typing =
            ui.data(|data| data.get_temp::<TypingState>(key)).filter(|typing| typing.pass + 1 >= pass);
        let is_rounded = self.is_numeric && !ui.memory(|memory| memory.has_focus(self.id));
        let shown = || if is_rounded { rounded_to_fit(ui, value, self.width) } else { value.to_owned() };
        let mut text = typing.as_ref().and_then(|typing| typing.typed.clone()).unwrap_or_else(shown);
        let edit = TextEdit::singleline(&mut text)
            .id(self.id)
            .desired_width(self.width)
            .min_size([self.width, 0.0].into());
        let mut output = edit.show(ui);
        let response = output.response.response.accessible_name(self.name);

        let was_typed_in = response.changed() || typing.as_ref().is_some_and(|typing| typing.typed.is_some());
        if !ui.memory(|memory| memory.has_focus(self.id)) {
            ui.data_mut(|data| data.remove::<TypingState>(key));
            return Some(text).filter(|_| was_typed_in && !ui.input(|input| input.key_pressed(Key::Escape)));
        }
        if typing.is_none() && !was_typed_in {
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            output.state.store(ui.ctx(), self.id);
            ui.ctx().request_repaint();
        }
        ui.data_mut(|data| data.insert_temp(key, TypingState { typed: was_typed_in.then_some(text), pass }));
        None
    }
}

fn rounded_to_fit(ui: &Ui, text: &str, width: f32) -> String {
    let Ok(number) = text.parse::<f64>() else { return text.to_owned() };
    // Less the field's margins.
    let fits = |text: &String| super::text_width(ui, text) <= width - 8.0;
    let whole_digits = (number.abs().log10().floor() + 1.0).max(1.0) as usize;
    let shorter = (whole_digits..7).rev().map(|digits| pleach::format_number(number, digits));
    [text.to_owned()].into_iter().chain(shorter).find(fits).unwrap_or_else(|| text.to_owned())
}
