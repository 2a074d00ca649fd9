use std::collections::HashSet;

/// What an import has left out or repaired, in order and each said once.
#[derive(Default)]
pub(crate) struct Warnings {
    list: Vec<String>,
    said: HashSet<String>,
}

impl Warnings {
    pub(crate) fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.said.insert(warning.clone()) {
            self.list.push(warning);
        }
    }

    pub(crate) fn into_list(self) -> Vec<String> {
        self.list
    }
}
