//! The contents of the files, as plain data in the scene's unit.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Camera, SubshapeKind};
use pleach_nurbs::{Brep, Curve};
use pleach_scene::{Annotation, Unit};
use rustc_hash::FxHashMap;

use crate::product_data::ProductData;
use crate::reader::text::quoted;

/// sRGB and opacity.
pub(crate) type Rgba = [u8; 4];

#[derive(Default)]
pub(crate) struct StepModel {
    pub(crate) unit: Option<Unit>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) bodies: Vec<Body>,
    /// The definitions that are not a component of another.
    pub(crate) roots: Vec<usize>,
    pub(crate) occurrence_styles: Vec<OccurrenceStyle>,
    pub(crate) annotations: Vec<StepAnnotation>,
    pub(crate) views: Vec<StepView>,
    /// The lines of the first file's description.
    pub(crate) description: Vec<String>,
    /// The length of the text of all files.
    pub(crate) file_bytes: usize,
}

/// A product, or a shape that is mapped into others.
#[derive(Default)]
pub(crate) struct Definition {
    pub(crate) name: String,
    /// Other files refer to the product by its part number.
    pub(crate) data: ProductData,
    pub(crate) bodies: Vec<usize>,
    /// The indices among `bodies` of the solids that are hidden, unless the whole definition is.
    pub(crate) hidden_solids: Vec<usize>,
    pub(crate) construction: Vec<Construction>,
    pub(crate) components: Vec<Component>,
    /// The external files that hold the product's shape.
    pub(crate) documents: Vec<String>,
    pub(crate) is_hidden: bool,
}

/// One placement of a definition in an assembly.
#[derive(Clone)]
pub(crate) struct Component {
    pub(crate) definition: usize,
    pub(crate) name: String,
    pub(crate) transform: DAffine3,
    pub(crate) data: Option<Box<ProductData>>,
}

/// A curve, an axis or a point.
pub(crate) struct Construction {
    pub(crate) name: String,
    pub(crate) is_hidden: bool,
    pub(crate) shape: ConstructionShape,
}

pub(crate) enum ConstructionShape {
    Point(DVec3),
    /// An endless line through a point, in a direction.
    Axis(DVec3, DVec3),
    /// A coordinate system.
    Axes(DAffine3),
    Curve(Curve),
}

/// The style of one occurrence: a component, or a component within components.
pub(crate) struct OccurrenceStyle {
    /// Each step is a definition and the index of one of its components, outermost first.
    pub(crate) path: Vec<(usize, usize)>,
    pub(crate) color: Option<Rgba>,
    pub(crate) is_hidden: bool,
}

/// An annotation whose faces have no meshes yet.
pub(crate) struct StepAnnotation {
    /// The definition that owns it.
    pub(crate) definition: usize,
    pub(crate) annotation: Annotation,
    /// The faces, edges and vertices that it applies to, with their instance ids.
    pub(crate) subshapes: Vec<(SubshapeKind, u64)>,
}

/// A saved view, in the coordinates of a definition.
pub(crate) struct StepView {
    pub(crate) definition: usize,
    pub(crate) name: String,
    pub(crate) camera: Camera,
    /// The indices of the annotations that it shows.
    pub(crate) annotations: Vec<usize>,
}

/// A solid or a sheet.
#[derive(Default)]
pub(crate) struct Body {
    /// The instance id in the file.
    pub(crate) id: u64,
    /// Whether the file declares the body as a solid.
    pub(crate) is_solid: bool,
    pub(crate) name: String,
    pub(crate) data: ProductData,
    pub(crate) brep: Brep,
    /// Faces that come as triangles, three corners each.
    pub(crate) triangulated_faces: Vec<(u64, Vec<DVec3>)>,
    /// The colour of every face, including faces that could not be read.
    pub(crate) face_colors: FxHashMap<u64, Option<Rgba>>,
    /// The layers of those faces that are on any.
    pub(crate) face_layers: Vec<(u64, Vec<String>)>,
    /// The faces that could not be read, and why.
    pub(crate) face_errors: Vec<(u64, String)>,
}

impl Definition {
    /// Whether the definition has no shape, in this file or in another.
    pub(crate) fn is_empty(&self) -> bool {
        self.components.is_empty()
            && self.bodies.is_empty()
            && self.construction.is_empty()
            && self.documents.is_empty()
    }

    /// The quoted name, for a message.
    pub(crate) fn label(&self) -> String {
        if self.name.is_empty() { "a nameless product".to_owned() } else { quoted(self.name.as_bytes()) }
    }
}
