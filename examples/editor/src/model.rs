use std::path::Path;

use pleach::{Document, ImportError};

/// What a command works on.
pub(crate) struct Model {
    /// For messages.
    pub(crate) name: String,
    pub(crate) document: Document,
    pub(crate) warnings: Vec<String>,
}

impl Model {
    /// The file, or without one the sample car.
    pub(crate) fn open(file: Option<&Path>) -> Result<Self, ImportError> {
        let (name, scene, warnings) = match file {
            Some(file) => {
                let imported = pleach::import(file)?;
                (file.display().to_string(), imported.scene, imported.warnings)
            }
            None => ("the sample car".to_owned(), pleach::sample::car(), Vec::new()),
        };
        Ok(Self { name, document: Document::new(scene), warnings })
    }

    pub(crate) fn report_warnings(&self) {
        for warning in &self.warnings {
            crate::report(format_args!("{}: warning: {warning}", self.name));
        }
    }
}
