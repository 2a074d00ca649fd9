//! What the files say, as plain data in the scene's unit.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_nurbs::Brep;
use pleach_scene::Unit;
use rustc_hash::FxHashMap;

use crate::reader::text::quoted;

/// sRGB and opacity.
pub(crate) type Paint = [u8; 4];

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) unit: Option<Unit>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) bodies: Vec<Body>,
    /// The definitions that nothing uses.
    pub(crate) roots: Vec<usize>,
    pub(crate) occurrences: Vec<Occurrence>,
}

/// A product, or a shape that is mapped into others.
#[derive(Default)]
pub(crate) struct Definition {
    pub(crate) name: String,
    /// The part number, by which another file knows it.
    pub(crate) number: String,
    pub(crate) bodies: Vec<usize>,
    pub(crate) uses: Vec<Use>,
    /// The files that are said to hold its shape.
    pub(crate) documents: Vec<String>,
    pub(crate) is_hidden: bool,
}

#[derive(Clone)]
pub(crate) struct Use {
    pub(crate) definition: usize,
    pub(crate) name: String,
    pub(crate) transform: DAffine3,
}

/// How one use appears, or one use within uses.
pub(crate) struct Occurrence {
    /// Each step is a definition and the index of one of its uses, outermost first.
    pub(crate) path: Vec<(usize, usize)>,
    pub(crate) paint: Option<Paint>,
    pub(crate) is_hidden: bool,
}

/// A solid or a sheet.
#[derive(Default)]
pub(crate) struct Body {
    /// Its number in the file.
    pub(crate) id: u64,
    /// Whether the file says that it is closed.
    pub(crate) is_solid: bool,
    pub(crate) brep: Brep,
    /// Faces that come as triangles, three corners each.
    pub(crate) facets: Vec<(u64, Vec<DVec3>)>,
    /// Every face, also those that could not be read.
    pub(crate) paints: FxHashMap<u64, Option<Paint>>,
    /// The faces that could not be read, and why.
    pub(crate) faults: Vec<(u64, String)>,
}

impl Definition {
    /// Whether it has no shape, here or in another file.
    pub(crate) fn is_empty(&self) -> bool {
        self.uses.is_empty() && self.bodies.is_empty() && self.documents.is_empty()
    }

    /// For a message.
    pub(crate) fn label(&self) -> String {
        if self.name.is_empty() { "a nameless product".to_owned() } else { quoted(self.name.as_bytes()) }
    }
}
