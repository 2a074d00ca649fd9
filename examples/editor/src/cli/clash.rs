//! The `clash` subcommand.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use pleach::{Clash, ClashCheck, ClashKind, ClashOptions, ClashReport, Instance, Scene, format_length};
use serde::Serialize;

use super::length::Length;
use super::model::Model;
use super::progress;
use crate::common::import::ImportArguments;
use crate::common::messages::{clash_counts, report};

/// The exit status for `--fail-on-interference`. It differs from that of a check that could not be made.
const INTERFERES: u8 = 3;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file [default: a sample car]
    file: Option<PathBuf>,
    /// Also list the parts that are apart by less than this: a length such as 0.5mm, or a number in the file's unit
    #[arg(long, value_parser = Length::parse_unsigned, value_name = "LENGTH", allow_hyphen_values = true)]
    clearance: Option<Length>,
    /// The greatest gap or overlap that is a contact; a mesh adds its own coarseness [default: 0.001mm]
    #[arg(long, value_parser = Length::parse_unsigned, value_name = "LENGTH", allow_hyphen_values = true)]
    contact_tolerance: Option<Length>,
    /// Check only the part or group at this path; may be repeated
    #[arg(long, value_name = "PATH")]
    select: Vec<String>,
    /// Check only against the part or group at this path; may be repeated
    #[arg(long, value_name = "PATH")]
    against: Vec<String>,
    /// Print the pairs as a JSON list
    #[arg(long)]
    json: bool,
    /// Exit with the status 3 if any parts interfere
    #[arg(long)]
    fail_on_interference: bool,
    #[command(flatten)]
    import: ImportArguments,
}

/// The fields are those of `clash --json`.
#[derive(Serialize)]
struct JsonClash {
    a: String,
    b: String,
    kind: String,
    distance: f64,
    points: [[f64; 3]; 2],
    approximate: bool,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<u8> {
    let model = Model::open(arguments.file.as_deref(), &arguments.import)?;
    model.report_warnings();
    let scene = model.document.scene();
    let found = check(arguments, scene).with_context(|| model.name.clone())?;
    let fails = arguments.fail_on_interference && found.count(ClashKind::Interference) > 0;
    let printed = print(arguments, scene, &found, out).and_then(|()| Ok(out.flush()?));
    // A reader that has stopped reading must not hide the failure.
    if fails {
        report(&format!("{}: {}", model.name, clash_counts(&found)));
        return Ok(INTERFERES);
    }
    printed.map(|()| 0)
}

fn check(arguments: &Arguments, scene: &Scene) -> Result<ClashReport> {
    let mut options = ClashOptions::default();
    if let Some(clearance) = arguments.clearance {
        options = options.with_clearance(clearance.in_unit_of(scene)?);
    }
    if let Some(tolerance) = arguments.contact_tolerance {
        options = options.with_tolerance(tolerance.in_unit_of(scene)?);
    }
    let find = |paths: &[String]| match paths {
        [] => Ok(vec![scene.root_instance().clone()]),
        _ => paths.iter().map(|path| scene.find(path)).collect::<Result<Vec<Instance>, _>>(),
    };
    let check = match &arguments.against[..] {
        [] => ClashCheck::among(scene, find(&arguments.select)?, &options),
        against => ClashCheck::between(scene, find(&arguments.select)?, find(against)?, &options),
    };
    Ok(check?.run_with_progress(progress::bar("Checking"))?)
}

fn print(arguments: &Arguments, scene: &Scene, found: &ClashReport, out: &mut impl Write) -> Result<()> {
    let paths = scene.paths(found.clashes().iter().flat_map(|clash| &clash.parts))?;
    let clashes = found.clashes().iter().zip(paths.as_chunks::<2>().0);
    if arguments.json {
        let clashes = Vec::from_iter(clashes.map(|(clash, paths)| JsonClash::new(clash, paths.clone())));
        return Ok(writeln!(out, "{}", serde_json::to_string(&clashes)?)?);
    }
    for (clash, [a, b]) in clashes {
        let mark = if clash.is_approximate { "≈" } else { "" };
        let gap = match clash.kind {
            ClashKind::Clearance => format!("{mark}{}", format_length(clash.distance, scene.unit())),
            _ => mark.to_owned(),
        };
        writeln!(out, "{:12}  {gap:>12}  {a}  and  {b}", clash.kind)?;
    }
    Ok(writeln!(out, "{}", clash_counts(found))?)
}

impl JsonClash {
    fn new(clash: &Clash, [a, b]: [String; 2]) -> Self {
        let points = clash.points.map(Into::into);
        Self {
            a,
            b,
            kind: clash.kind.to_string(),
            distance: clash.distance,
            points,
            approximate: clash.is_approximate,
        }
    }
}
