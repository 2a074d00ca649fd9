use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use pleach::{Document, DocumentId, ExportOptions, Format, HistoryLimit, Scene, Unit, UpAxis};

use crate::model::{Axis, Model, Reading, is_document, unit};
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The .pleach, glTF, GLB, 3MF, STL or OBJ file to write, which may be the same
    #[arg(value_name = "OUT", value_parser = PathBufValueParser::new().try_map(writable))]
    output: PathBuf,
    /// Write only a path from `info --paths`, or the group at the start of one; may be repeated
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    select: Vec<String>,
    /// Write only what is selected in the document
    #[arg(long, conflicts_with = "select")]
    selection: bool,
    /// Scale STL, OBJ or 3MF to this unit [default: the model's own]
    #[arg(long, value_name = "UNIT", value_parser = unit)]
    to_unit: Option<Unit>,
    /// Turn STL or OBJ so that this axis is up [default: the model's own]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    to_up: Option<Axis>,
    /// Write STL as text
    #[arg(long)]
    text: bool,
    /// Leave out of a document the undo and redo steps, and all that only they hold
    #[arg(long)]
    no_history: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    arguments.check();
    let mut model = Model::open(Some(&arguments.input), &arguments.reading)?;
    model.report_warnings();
    let selected = selected(arguments, &mut model).with_context(|| model.name.clone())?;
    if is_document(&arguments.output) {
        return save(arguments, model, selected);
    }
    let options =
        ExportOptions::default().with_unit(arguments.to_unit).with_up_axis(arguments.to_up.map(UpAxis::from));
    let options = options.with_text(arguments.text).with_progress(progress::bar("Writing"));
    let exported =
        pleach::export_with(selected.as_ref().unwrap_or(model.document.scene()), &arguments.output, &options);
    drop(options);
    let mut warnings = exported?.warnings;
    let is_unasked = arguments.to_unit.is_none() && Format::of(&arguments.output) == Some(Format::Stl);
    if let Some(unit) = model.document.scene().unit().filter(|&unit| is_unasked && unit != Unit::Millimeter) {
        warnings
            .push(format!("it is in {unit}, and slicers take STL to be in mm. `--to-unit mm` converts it"));
    }
    crate::warn(&arguments.output.display().to_string(), &warnings);
    Ok(())
}

impl Arguments {
    /// Exits as for any other wrong usage.
    fn check(&self) {
        let refuse = |message| clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
        if self.text && Format::of(&self.output) != Some(Format::Stl) {
            refuse("--text is only for STL\n");
        }
        if (self.to_unit.is_some() || self.to_up.is_some()) && is_document(&self.output) {
            refuse("a document keeps the model's unit and up axis, so --to-unit and --to-up do not apply\n");
        }
    }
}

fn selected(arguments: &Arguments, model: &mut Model) -> Result<Option<Scene>> {
    if arguments.select.is_empty() && !arguments.selection {
        return Ok(None);
    }
    model.select(&arguments.select)?;
    let scene = model.document.scene();
    ensure!(!scene.selection().is_empty(), "nothing is selected in it");
    Ok(Some(scene.copy(scene.selection())?))
}

fn save(
    arguments: &Arguments,
    Model { name, mut document, .. }: Model,
    selected: Option<Scene>,
) -> Result<()> {
    if selected.is_some() || !is_document(&arguments.input) {
        // A random id would make each conversion of one file differ from the last.
        let mut source = std::fs::read(&arguments.input).context(name)?;
        source.extend(arguments.select.concat().bytes().chain(arguments.selection.then_some(0)));
        document = Document::with_id(
            selected.unwrap_or_else(|| document.into_scene()),
            DocumentId::derived_from(&source),
        );
    }
    let history = if arguments.no_history { HistoryLimit::NONE } else { HistoryLimit::ALL };
    Ok(document.snapshot().with_history(history).save(&arguments.output)?)
}

fn writable(path: PathBuf) -> Result<PathBuf, String> {
    let is_writable = |format: &Format| format.can_export() || *format == Format::Pleach;
    Format::of(&path).filter(is_writable).map(|_| path).ok_or_else(|| {
        let all: Vec<_> =
            Format::ALL.iter().copied().filter(is_writable).map(|format| format.extensions()[0]).collect();
        format!("the name must end in one of .{}", all.join(", ."))
    })
}
