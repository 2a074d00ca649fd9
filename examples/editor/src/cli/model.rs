use std::path::Path;

use anyhow::{Context, Result};
use pleach::nurbs::refinements;
use pleach::{Document, Imported};

use super::progress;
use crate::common::import::{ImportArguments, is_document};
use crate::common::messages::warn;

/// The model that a subcommand works on.
pub(crate) struct Model {
    /// The model's name in messages.
    pub(crate) name: String,
    pub(crate) document: Document,
    pub(crate) warnings: Vec<String>,
    /// Whether the document is known to hold everything that its file does.
    pub(crate) is_complete: bool,
}

impl Model {
    /// Opens the file or, without one, the sample car.
    pub(crate) fn open(file: Option<&Path>, import: &ImportArguments) -> Result<Self> {
        let name = file.map_or("the sample car".to_owned(), |file| file.display().to_string());
        if let Some(file) = file.filter(|file| !is_document(file)) {
            let Imported { scene, warnings, is_complete, .. } =
                pleach::import_with(file, &import.options()?.with_progress(progress::bar("Reading")))?;
            return Ok(Self { name, document: Document::new(scene), warnings, is_complete });
        }
        let mut document =
            file.map_or_else(|| Ok(Document::new(pleach::sample::car())), Document::open_copy)?;
        if let Some(tolerance) = import.tolerance_in(document.scene().unit())? {
            document.refine(refinements(document.scene(), tolerance).with_context(|| name.clone())?)?;
        }
        let unused = import.has_unit_or_up_axis().then(|| {
            "a document has its own unit and up axis, so those that were given are not used".to_owned()
        });
        Ok(Self { name, document, warnings: Vec::from_iter(unused), is_complete: true })
    }

    pub(crate) fn report_warnings(&self) {
        warn(&self.name, &self.warnings);
    }

    /// Selects the instances that these paths name, if there are any.
    pub(crate) fn select(&mut self, paths: &[String]) -> Result<()> {
        let selected =
            paths.iter().map(|path| self.document.scene().find(path)).collect::<Result<Vec<_>, _>>()?;
        if !selected.is_empty() {
            self.document.selection_mut().set(selected)?;
        }
        Ok(())
    }
}
