//! The annotations of a model, for `info`.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use pleach::{Anchor, Requirement, Scene, SceneError, annotation_text};
use serde::Serialize;
use serde_json::json;

use crate::cli::element::ending_of;

/// The field `pmi` of `info --json`. A shared part counts once, and so does a datum with several symbols or targets.
#[derive(Serialize, Default, PartialEq)]
pub(crate) struct PmiCounts {
    pub(crate) dimensions: u64,
    pub(crate) tolerances: u64,
    pub(crate) datums: u64,
}

impl PmiCounts {
    pub(crate) fn of(scene: &Scene) -> Result<Self, SceneError> {
        let mut counts = Self::default();
        let mut datums = HashSet::new();
        for id in scene.annotations() {
            let annotation = scene.annotation(id)?;
            counts.dimensions += u64::from(annotation.measures.is_some());
            for requirement in annotation.requirements {
                match requirement {
                    Requirement::Dimension(_) => counts.dimensions += 1,
                    Requirement::Tolerance(_) => counts.tolerances += 1,
                    Requirement::Datum(datum) => {
                        counts.datums += u64::from(datums.insert((id.owner(), datum.label)))
                    }
                    _ => {}
                }
            }
        }
        Ok(counts)
    }
}

/// One line for each annotation, in its first use.
pub(crate) fn list(scene: &Scene, out: &mut impl Write) -> Result<()> {
    for id in scene.annotations() {
        let annotation = scene.annotation(id)?;
        let Some(owner) = annotation.uses(scene, id.owner())?.into_iter().next() else { continue };
        let name_of = |anchor: Anchor| {
            Ok(scene.path(anchor.instance())? + &anchor.subshape(scene).map(ending_of).unwrap_or_default())
        };
        let line = json!({
            "name": annotation.name,
            "text": annotation_text(scene, id, None, 6)?,
            "hidden": annotation.is_hidden,
            "requirements": annotation.requirements,
            "attached_to": annotation.anchors(scene, &owner).map(name_of).collect::<Result<Vec<_>>>()?,
        });
        writeln!(out, "{line}")?;
    }
    Ok(())
}
