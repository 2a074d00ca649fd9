//! The `convert` subcommand.

mod interrupt;
mod mating;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use pleach::{Document, DocumentId, ExportOptions, Format, HistoryLimit, Scene, Unit, UpAxis};

use super::model::Model;
use super::progress;
use crate::common::import::{Axis, ImportArguments, is_document, parse_unit};
use crate::common::messages::warn;
use interrupt::Interrupt;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file to write. It may be IN if nothing is lost by that
    #[arg(value_name = "OUT", value_parser = PathBufValueParser::new().try_map(parse_output_path))]
    output: PathBuf,
    /// Write only a path from `info --paths`, or the group at the start of one; may be repeated
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    select: Vec<String>,
    /// Write only what is selected in the document
    #[arg(long, conflicts_with = "select")]
    selection: bool,
    /// Scale to this unit [default: mm in STL and 3MF, the model's own in STEP, OBJ and PLY]
    #[arg(long, value_name = "UNIT", value_parser = parse_unit)]
    to_unit: Option<Unit>,
    /// Turn the model so that this axis is up [default: z in STEP and STL, the model's own in OBJ and PLY]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    to_up: Option<Axis>,
    /// Write STL or PLY as text
    #[arg(long)]
    text: bool,
    /// Write an application's own attributes into STEP or glTF too [default: only product data]
    #[arg(long)]
    attributes: bool,
    /// Keep a document's undo and redo steps, and with them all that was deleted [default: only if OUT is IN]
    #[arg(long, conflicts_with_all = ["select", "selection", "no_history"])]
    history: bool,
    /// Leave them out even if OUT is IN
    #[arg(long)]
    no_history: bool,
    #[command(flatten)]
    mating: mating::Options,
    #[command(flatten)]
    import: ImportArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    arguments.check();
    let mut model = Model::open(Some(&arguments.input), &arguments.import)?;
    model.report_warnings();
    arguments.mating.apply(&mut model.document).with_context(|| model.name.clone())?;
    let selected = copy_selection(arguments, &mut model).with_context(|| model.name.clone())?;
    let is_in_place = arguments.is_in_place().unwrap_or(false);
    if is_in_place {
        let refusal =
            |loss| format!("{}: it is left as it was, since {loss}. Write to another name", model.name);
        ensure!(selected.is_none(), refusal("all that is not selected would be lost"));
        ensure!(model.is_complete, refusal("it may hold more than Pleach reads of it"));
        ensure!(
            Format::of(&arguments.input) == Format::of(&arguments.output),
            refusal("OUT is another name for it, with another extension")
        );
    }
    let interrupt = Interrupt::defer()?;
    let written = if is_document(&arguments.output) {
        save(arguments, model, selected, is_in_place)
    } else {
        let scene = selected.as_ref().unwrap_or(model.document.scene());
        export(arguments, scene, is_in_place, interrupt.clone())
    };
    interrupt.resume()?;
    written
}

fn export(arguments: &Arguments, scene: &Scene, is_in_place: bool, interrupt: Interrupt) -> Result<()> {
    let bar = progress::bar("Writing");
    let options = ExportOptions::default()
        .with_unit(arguments.to_unit)
        .with_up_axis(arguments.to_up.map(UpAxis::from))
        .with_text(arguments.text)
        .with_attributes(arguments.attributes)
        .with_strict(is_in_place)
        .with_progress(move |fraction| {
            interrupt.check()?;
            bar(fraction)
        });
    let exported = pleach::export_with(scene, &arguments.output, &options);
    // Dropping the options clears the progress bar.
    drop(options);
    warn(&arguments.output.display().to_string(), &exported?.warnings);
    Ok(())
}

impl Arguments {
    /// Whether writing OUT replaces IN. Writing to another hard link of IN does not.
    fn is_in_place(&self) -> std::io::Result<bool> {
        let input = self.input.canonicalize()?;
        let output = self.output.canonicalize()?;
        let [from, to] = [&input, &output].map(|path| path.parent().unwrap_or(path));
        Ok(input.file_name() == output.file_name() && same_file::is_same_file(from, to)?)
    }

    /// Exits with a usage error if the options do not suit the output format.
    fn check(&self) {
        let refuse = |message| clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
        if self.text && !matches!(Format::of(&self.output), Some(Format::Stl | Format::Ply)) {
            refuse("--text is only for STL and PLY\n");
        }
        if self.attributes
            && !matches!(Format::of(&self.output), Some(Format::Step | Format::Gltf | Format::Glb))
        {
            refuse("--attributes is only for STEP and glTF\n");
        }
        if self.history && !is_document(&self.output) {
            refuse("only a .pleach document has a history\n");
        }
        if (self.to_unit.is_some() || self.to_up.is_some()) && is_document(&self.output) {
            refuse("a document keeps the model's unit and up axis, so --to-unit and --to-up do not apply\n");
        }
    }
}

fn copy_selection(arguments: &Arguments, model: &mut Model) -> Result<Option<Scene>> {
    if arguments.select.is_empty() && !arguments.selection {
        return Ok(None);
    }
    model.select(&arguments.select)?;
    let scene = model.document.scene();
    ensure!(!scene.selection().is_empty(), "nothing is selected in it");
    if scene.saved_views().len() > 0 {
        warn(&model.name, &["its saved views are left out of a selection".to_owned()]);
    }
    Ok(Some(scene.copy(scene.selection())?))
}

fn save(
    arguments: &Arguments,
    Model { name, mut document, .. }: Model,
    selected: Option<Scene>,
    is_in_place: bool,
) -> Result<()> {
    if selected.is_some() || !is_document(&arguments.input) {
        // A random id would make each conversion of one file differ from the last.
        let mut source = std::fs::read(&arguments.input).context(name)?;
        source.extend(arguments.select.concat().bytes().chain(arguments.selection.then_some(0)));
        source.extend(arguments.mating.mate.concat().bytes());
        document = Document::with_id(
            selected.unwrap_or_else(|| document.into_scene()),
            DocumentId::derived_from(&source),
        );
    }
    let history = if arguments.no_history { HistoryLimit::NONE } else { HistoryLimit::ALL };
    let keeps_history = is_in_place || arguments.history;
    let snapshot =
        if keeps_history { document.snapshot().with_history(history) } else { document.shared_copy() };
    Ok(snapshot.save(&arguments.output)?)
}

fn parse_output_path(path: PathBuf) -> Result<PathBuf, String> {
    let is_writable = |format: &Format| format.can_export() || *format == Format::Pleach;
    Format::of(&path).filter(is_writable).map(|_| path).ok_or_else(|| {
        let all: Vec<_> =
            Format::ALL.iter().copied().filter(is_writable).map(|format| format.extensions()[0]).collect();
        format!("the name must end in one of .{}", all.join(", ."))
    })
}
