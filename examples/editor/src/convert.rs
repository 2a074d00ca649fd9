use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use pleach::{Document, DocumentId, HistoryLimit};

use crate::model::{Model, is_document};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, glTF or GLB file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The .pleach file to write, which may be the same
    #[arg(value_name = "OUT", value_parser = PathBufValueParser::new().try_map(document_path))]
    output: PathBuf,
    /// Leave out the undo and redo steps, and all that only they hold
    #[arg(long)]
    no_history: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let model = Model::open(Some(&arguments.input))?;
    model.report_warnings();
    let mut document = model.document;
    if !is_document(&arguments.input) {
        // A random id would make each conversion of one file differ from the last.
        let id = DocumentId::derived_from(&std::fs::read(&arguments.input).context(model.name)?);
        document = Document::with_id(document.into_scene(), id);
    }
    let history = if arguments.no_history { HistoryLimit::NONE } else { HistoryLimit::ALL };
    Ok(document.snapshot().with_history(history).save(&arguments.output)?)
}

fn document_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    is_document(&path).then_some(path).ok_or("only documents can be written, so the name must end in .pleach")
}
