//! The `measure` subcommand.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pleach::{Reading, Scene, Unit};
use serde_json::json;

use super::element;
use super::model::Model;
use crate::common::import::{ImportArguments, parse_unit};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file
    file: PathBuf,
    /// A path from `info --paths`, or one of its subshapes, as in /Plate#face12, #edge7 or #vertex3
    first: String,
    /// Another, to measure between the two
    second: Option<String>,
    /// Show lengths in this unit [default: the model's own]
    #[arg(long, value_name = "UNIT", value_parser = parse_unit, conflicts_with = "json")]
    to_unit: Option<Unit>,
    /// Show this many significant digits
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=17), conflicts_with = "json")]
    digits: u8,
    /// Print the values as a JSON list, in the model's unit, kilograms and radians
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportArguments,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let model = Model::open(Some(&arguments.file), &arguments.import)?;
    model.report_warnings();
    let scene = model.document.scene();
    let readings = readings(arguments, scene).with_context(|| model.name.clone())?;
    if arguments.json {
        let row = |Reading { kind, value, is_approximate, points, .. }: &Reading| json!({ "name": kind.to_string(), "value": value, "approximate": is_approximate, "points": points });
        return Ok(writeln!(out, "{}", serde_json::Value::from_iter(readings.iter().map(row)))?);
    }
    for reading in readings {
        let value = reading.format(scene.unit(), arguments.to_unit, arguments.digits.into());
        writeln!(out, "{:<23} {value}", reading.kind.to_string())?;
    }
    Ok(())
}

fn readings(arguments: &Arguments, scene: &Scene) -> Result<Vec<Reading>> {
    ensure!(
        arguments.to_unit.is_none() || scene.unit().is_some(),
        "it has no unit to convert from. Give --unit"
    );
    let first = element::find(scene, &arguments.first)?;
    Ok(match &arguments.second {
        None => pleach::measure(scene, first)?,
        Some(second) => pleach::measure_between(scene, first, element::find(scene, second)?)?,
    })
}
