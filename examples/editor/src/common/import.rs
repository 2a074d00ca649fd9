//! The arguments that say how a model file is imported.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use pleach::nurbs::Tolerance;
use pleach::{Format, ImportOptions, Unit, UpAxis};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ImportArguments {
    /// What the numbers of an STL, OBJ or PLY file measure: um, mm, cm, m, in or ft
    #[arg(long, value_parser = parse_unit)]
    unit: Option<Unit>,
    /// Which way is up in such a file, or in STEP [default: y in OBJ, z in the others]
    #[arg(long, ignore_case = true, value_name = "AXIS")]
    up: Option<Axis>,
    /// How far the triangles of exact solids may be from their surfaces: a length such as 0.05mm, a number in the
    /// file's unit, or a share of each solid's size [default: 0.1% in STEP, a document's own meshes]
    #[arg(long, value_parser = parse_tolerance, value_name = "LENGTH", allow_hyphen_values = true)]
    tolerance: Option<(Tolerance, Option<Unit>)>,
    /// How far their curves may turn from one point to the next, from 0.5 to 90 [default: 15]
    #[arg(long, value_parser = parse_angle, value_name = "DEGREES", allow_hyphen_values = true)]
    angle_tolerance: Option<f64>,
    /// Let the model refer to files in this folder too; may be repeated
    #[arg(long, value_name = "FOLDER")]
    allow_folder: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Axis {
    Y,
    Z,
}

impl ImportArguments {
    pub(crate) fn has_unit_or_up_axis(&self) -> bool {
        self.unit.is_some() || self.up.is_some()
    }

    pub(crate) fn options(&self) -> Result<ImportOptions> {
        let options = ImportOptions::default().with_unit(self.unit).with_up_axis(self.up.map(UpAxis::from));
        let (tolerance, unit) = self.tolerance()?;
        let options = options.with_tolerance(tolerance, unit);
        self.allow_folder.iter().try_fold(options, |options, folder| {
            ensure!(folder.is_dir(), "{}: there is no such folder", folder.display());
            Ok(options.allowing_folder(folder))
        })
    }

    /// The tolerance in the unit of a document, if one was given.
    pub(crate) fn tolerance_in(&self, own: Option<Unit>) -> Result<Option<Tolerance>> {
        let (tolerance, unit) = self.tolerance()?;
        let tolerance = tolerance.scaled(unit.zip(own).map_or(1.0, |(from, to)| from.length_in(to)))?;
        Ok((self.tolerance.is_some() || self.angle_tolerance.is_some()).then_some(tolerance))
    }

    fn tolerance(&self) -> Result<(Tolerance, Option<Unit>)> {
        let (tolerance, unit) = self.tolerance.unwrap_or_default();
        Ok((self.angle_tolerance.map_or(Ok(tolerance), |angle| tolerance.with_angle(angle))?, unit))
    }
}

impl From<Axis> for UpAxis {
    fn from(axis: Axis) -> Self {
        match axis {
            Axis::Y => Self::Y,
            Axis::Z => Self::Z,
        }
    }
}

pub(crate) fn parse_unit(symbol: &str) -> Result<Unit, &'static str> {
    Unit::from_symbol(symbol).ok_or("give um, mm, cm, m, in or ft")
}

fn parse_tolerance(text: &str) -> Result<(Tolerance, Option<Unit>)> {
    let (number, symbol) =
        text.split_at(text.trim_end_matches(|last: char| last.is_alphabetic() || last == '%').len());
    let number = number.trim().parse::<f64>().context("give a number, such as 0.05, 0.05mm or 0.1%")?;
    Ok(match symbol {
        "%" => (Tolerance::relative(number / 100.0)?, None),
        "" => (Tolerance::absolute(number)?, None),
        _ => (Tolerance::absolute(number)?, Some(parse_unit(symbol).map_err(anyhow::Error::msg)?)),
    })
}

fn parse_angle(degrees: &str) -> Result<f64> {
    let angle = degrees.parse::<f64>().context("give a number of degrees")?.to_radians();
    Ok(Tolerance::default().with_angle(angle).map(|_| angle)?)
}

pub(crate) fn is_document(path: &Path) -> bool {
    Format::of(path) == Some(Format::Pleach)
}
