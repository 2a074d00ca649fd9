//! Names a part, or one of its faces, edges or vertices, on the command line.

use anyhow::{Context, Result};
use pleach::{Element, Scene, Subshape, SubshapeKind};

const KINDS: [(&str, SubshapeKind); 3] =
    [("face", SubshapeKind::Face), ("edge", SubshapeKind::Edge), ("vertex", SubshapeKind::Vertex)];

/// A path, perhaps with an ending such as `#face12`. The first body that has the id is meant.
pub(crate) fn find(scene: &Scene, text: &str) -> Result<Element> {
    let subshape = |(path, ending): (&str, &str)| {
        KINDS.iter().find_map(|&(name, kind)| {
            Some((path.len(), name, kind, ending.strip_prefix(name)?.parse().ok()?))
        })
    };
    let Some((end, name, kind, id)) = text.rsplit_once('#').and_then(subshape) else {
        return Ok((&scene.find(text)?).into());
    };
    let part = scene.find(&text[..end])?;
    let node = scene.node(part.node())?;
    let found = node
        .bodies()
        .iter()
        .map(|body| Subshape { body: body.id(), kind, id })
        .find(|&each| node.has_subshape(each));
    Ok((&part, found.with_context(|| format!("{} has no {name} {id}", &text[..end]))?).into())
}

/// The ending that [`find`] takes for a subshape.
pub(crate) fn ending_of(Subshape { kind, id, .. }: Subshape) -> String {
    format!("#{}{id}", KINDS.iter().find(|&&(_, own)| own == kind).map_or("", |(name, _)| name))
}
