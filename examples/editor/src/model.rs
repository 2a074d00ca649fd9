use std::path::Path;

use anyhow::Result;
use pleach::Document;

/// What a command works on.
pub(crate) struct Model {
    /// For messages.
    pub(crate) name: String,
    pub(crate) document: Document,
    pub(crate) warnings: Vec<String>,
}

impl Model {
    /// The file, or without one the sample car.
    pub(crate) fn open(file: Option<&Path>) -> Result<Self> {
        let (document, warnings) = match file {
            Some(file) if is_document(file) => (Document::load(file)?, Vec::new()),
            Some(file) => {
                pleach::import(file).map(|imported| (Document::new(imported.scene), imported.warnings))?
            }
            None => (Document::new(pleach::sample::car()), Vec::new()),
        };
        let name = file.map_or("the sample car".to_owned(), |file| file.display().to_string());
        Ok(Self { name, document, warnings })
    }

    pub(crate) fn report_warnings(&self) {
        for warning in &self.warnings {
            crate::report(format_args!("{}: warning: {warning}", self.name));
        }
    }
}

pub(crate) fn is_document(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pleach"))
}
