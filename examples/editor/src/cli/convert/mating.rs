//! The options of `convert` that place one part on another.

use anyhow::{Context, Result};
use pleach::{Document, Mate, Scope};

use crate::cli::element;
use crate::cli::length::Length;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Move a part onto another first, by a face, an edge or a vertex of each, as in /Lid#face4 /Base#face5
    #[arg(long, num_args = 2, value_names = ["MOVING", "FIXED"], action = clap::ArgAction::Set)]
    pub(crate) mate: Vec<String>,
    /// Leave this distance between the two
    #[arg(long, requires = "mate", value_parser = Length::parse, value_name = "LENGTH", allow_hyphen_values = true)]
    offset: Option<Length>,
    /// Turn the moving part the other way round
    #[arg(long, requires = "mate")]
    flip: bool,
}

impl Options {
    pub(crate) fn apply(&self, document: &mut Document) -> Result<()> {
        let [moving, fixed] = &self.mate[..] else { return Ok(()) };
        let scene = document.scene();
        let find = |text: &String| {
            let found = element::find(scene, text)?;
            let subshape = found
                .subshape
                .with_context(|| format!("{text} names no face, edge or vertex. Add one, as in #face4"))?;
            anyhow::Ok((found.instance, subshape))
        };
        let offset = self.offset.map_or(Ok(0.0), |offset| offset.in_unit_of(scene))?;
        let mate = Mate::new(find(moving)?, find(fixed)?).with_offset(offset).with_flip(self.flip);
        Ok(document.transaction("Mate", |edit| edit.mate(&mate, Scope::ThisInstance)).map(drop)?)
    }
}
