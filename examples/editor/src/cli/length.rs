use anyhow::{Context, Result, ensure};
use pleach::{Scene, Unit};

use crate::common::import::parse_unit;

/// A length on the command line. Without a unit, it is in the model's.
#[derive(Clone, Copy)]
pub(crate) struct Length(f64, Option<Unit>);

impl Length {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (number, symbol) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let number = number.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let unit =
            (!symbol.is_empty()).then(|| parse_unit(symbol)).transpose().map_err(anyhow::Error::msg)?;
        Ok(Self(number.context("give a length, such as 0.5 or 0.5mm")?, unit))
    }

    pub(crate) fn parse_unsigned(text: &str) -> Result<Self> {
        let length = Self::parse(text)?;
        ensure!(length.0 >= 0.0, "give a length that is not negative");
        Ok(length)
    }

    pub(crate) fn in_unit_of(self, scene: &Scene) -> Result<f64> {
        let Self(number, Some(unit)) = self else { return Ok(self.0) };
        let own = scene
            .unit()
            .context("it has no unit, so give lengths as plain numbers, or name its unit with --unit")?;
        Ok(number * unit.length_in(own))
    }
}
