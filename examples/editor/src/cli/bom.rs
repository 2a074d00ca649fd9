//! The `bom` subcommand.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use pleach::{PartsLayout, PartsRow, PieceMeasures, Scene, format_number};
use serde::Serialize;

use super::model::Model;
use crate::common::import::ImportArguments;
use crate::common::messages::{printable, row_name};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file [default: a sample car]
    file: Option<PathBuf>,
    /// List each assembly above its contents
    #[arg(long)]
    indented: bool,
    /// Print the rows as a JSON list
    #[arg(long)]
    json: bool,
    /// Write the rows into this CSV file
    #[arg(short, long, value_name = "OUT.csv", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    import: ImportArguments,
}

/// The fields are those of `bom --json`.
#[derive(Serialize)]
struct JsonRow<'a> {
    item: usize,
    level: usize,
    quantity: u64,
    name: &'a str,
    number: Option<&'a str>,
    revision: Option<&'a str>,
    description: Option<&'a str>,
    material: Option<&'a str>,
    volume: Option<f64>,
    mass: Option<f64>,
    approximate: bool,
    mirrored: bool,
    assembly: bool,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let model = Model::open(arguments.file.as_deref(), &arguments.import)?;
    model.report_warnings();
    let scene = model.document.scene();
    let layout = if arguments.indented { PartsLayout::Indented } else { PartsLayout::Flat };
    let list = scene.parts_list(scene.root_instance(), layout).with_context(|| model.name.clone())?;
    if let Some(path) = &arguments.output {
        return Ok(pleach::export_parts_list(scene, &list, path)?);
    }
    let rows = list.rows().iter().map(|row| Ok((row, row.measures(scene)?)));
    let rows = rows.collect::<Result<Vec<_>>>().with_context(|| model.name.clone())?;
    if arguments.json {
        let rows = Vec::from_iter(rows.iter().map(|&(row, piece)| JsonRow::new(row, piece)));
        return Ok(writeln!(out, "{}", serde_json::to_string(&rows)?)?);
    }
    print_table(scene, &rows, out)
}

impl<'a> JsonRow<'a> {
    fn new(row: &'a PartsRow, piece: PieceMeasures) -> Self {
        let text = |text: &'a str| Some(text).filter(|text| !text.is_empty());
        Self {
            item: row.item,
            level: row.level + 1,
            quantity: row.quantity,
            name: &row.name,
            number: text(&row.number),
            revision: text(&row.revision),
            description: text(&row.description),
            material: text(&row.material),
            volume: piece.volume,
            mass: piece.mass,
            approximate: piece.is_approximate,
            mirrored: row.is_mirrored,
            assembly: row.is_assembly,
        }
    }
}

/// Leaves out the columns in which no row has a value.
fn print_table(scene: &Scene, rows: &[(&PartsRow, PieceMeasures)], out: &mut impl Write) -> Result<()> {
    /// A longer cell sticks out of its column.
    const MAX_WIDTH: usize = 60;
    let volume = scene.unit().map_or("volume".to_owned(), |unit| format!("volume, {unit}³"));
    let titles = ["item", "quantity", "name", "number", "material", &volume, "mass, kg"].map(str::to_owned);
    let cells = Vec::from_iter(rows.iter().map(|(row, piece)| {
        let mark = if piece.is_approximate { "≈" } else { "" };
        let measure = |value: f64| format!("{mark}{}", format_number(value, 6));
        let indent = "  ".repeat(row.level);
        [
            format!("{indent}{}", row.item),
            row.quantity.to_string(),
            format!("{indent}{}", row_name(row)),
            printable(&row.number),
            printable(&row.material),
            piece.volume.map(measure).unwrap_or_default(),
            piece.mass.map(measure).unwrap_or_default(),
        ]
    }));
    let columns = Vec::from_iter((0..titles.len()).filter_map(|column| {
        let widest =
            cells.iter().map(|line| line[column].chars().count()).max().filter(|&width| width > 0)?;
        Some((column, widest.clamp(titles[column].chars().count(), MAX_WIDTH)))
    }));
    for line in [titles].iter().filter(|_| !cells.is_empty()).chain(&cells) {
        let padded = Vec::from_iter(columns.iter().map(|&(column, width)| match column {
            1 | 5 | 6 => format!("{:>width$}", line[column]),
            _ => format!("{:width$}", line[column]),
        }));
        writeln!(out, "{}", padded.join("  ").trim_end())?;
    }
    Ok(())
}
