use std::collections::HashSet;

const MAX_WARNINGS: usize = 100;

/// What was left out or repaired, in order and without duplicates.
#[derive(Default)]
pub(crate) struct Warnings {
    list: Vec<String>,
    seen: HashSet<String>,
}

impl Warnings {
    pub(crate) fn add(&mut self, warning: impl AsRef<str>) {
        self.add_once(warning.as_ref(), || warning.as_ref().to_owned());
    }

    /// Adds a summary at the front, where the limit on warnings cannot drop it.
    pub(crate) fn add_first(&mut self, warning: String) {
        if self.seen.insert(warning.clone()) {
            self.list.insert(0, warning);
            self.list.truncate(MAX_WARNINGS);
        }
    }

    /// Adds a warning that may apply to every line of a file. Only its first line is named.
    pub(crate) fn add_at_line(&mut self, line: usize, warning: impl AsRef<str>) {
        self.add_once(warning.as_ref(), || format!("{}, first at line {line}", warning.as_ref()));
    }

    pub(crate) fn first(&self, count: usize) -> &[String] {
        &self.list[..count.min(self.list.len())]
    }

    pub(crate) fn into_list(mut self) -> Vec<String> {
        let more = self.seen.len() - self.list.len();
        if more > 0 {
            self.list.push(format!("and {more} more warnings"));
        }
        self.list
    }

    fn add_once(&mut self, key: &str, sentence: impl FnOnce() -> String) {
        if !self.seen.contains(key) {
            self.seen.insert(key.to_owned());
            if self.list.len() < MAX_WARNINGS {
                self.list.push(sentence());
            }
        }
    }
}
