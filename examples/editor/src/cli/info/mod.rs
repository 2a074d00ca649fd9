//! The `info` subcommand.

mod annotations;
mod faces;
mod listing;
mod summary;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::model::Model;
use crate::common::import::ImportArguments;
use summary::Summary;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file [default: a sample car]
    file: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long, group = "form")]
    json: bool,
    /// Print the hierarchy, with each shared group spelled out once
    #[arg(long, group = "form")]
    tree: bool,
    /// Print a path for each placed part, as `render --select` takes it
    #[arg(long, group = "form")]
    paths: bool,
    /// Print a line of JSON for each face of each distinct part, with its kind, area, radius and axis
    #[arg(long, group = "form")]
    faces: bool,
    /// Print a line of JSON for each dimension, note and tolerance, with its values and its faces
    #[arg(long, group = "form")]
    annotations: bool,
    #[command(flatten)]
    import: ImportArguments,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let mut model = Model::open(arguments.file.as_deref(), &arguments.import)?;
    describe(arguments, &mut model, out).context(model.name)
}

fn describe(arguments: &Arguments, model: &mut Model, out: &mut impl Write) -> Result<()> {
    if arguments.tree || arguments.paths || arguments.faces || arguments.annotations {
        model.report_warnings();
        let scene = model.document.scene();
        return match arguments {
            Arguments { tree: true, .. } => listing::tree(scene, out),
            Arguments { paths: true, .. } => listing::paths(scene, out),
            Arguments { annotations: true, .. } => annotations::list(scene, out),
            _ => faces::list(scene, out),
        };
    }
    let summary = Summary::new(&model.document, std::mem::take(&mut model.warnings))?;
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&summary)?)?;
    } else {
        write!(out, "{summary}")?;
    }
    Ok(())
}
