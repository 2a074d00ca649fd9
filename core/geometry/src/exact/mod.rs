//! The exact geometry of a solid or a sheet: the shapes and measures that its mesh only approximates.

mod fit;
mod handle;
mod mass;
mod pack;
mod shapes;

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::error::{GeometryError, require};
use crate::packed::{Digest, StoredBytes};

pub use fit::{FitTolerance, SurfaceSample, fit_curve, fit_surface};
pub use handle::ExactHandle;
pub use mass::{MassProperties, Moments};
pub use shapes::{EdgeGeometry, EdgeShape, FaceGeometry, FaceShape};

/// The exact geometry of one solid or sheet: the shape of each face and edge, and the measures of the whole. A mesh
/// carries it, and measures and queries then use it in place of the triangles.
///
/// STEP import and the tessellation of a B-rep supply it. An application with a modelling kernel of its own passes it
/// to [`MeshBuilder::exact`](crate::MeshBuilder::exact).
pub struct ExactGeometry {
    /// Ordered by id, as the edges are.
    faces: Vec<(u64, FaceGeometry)>,
    edges: Vec<(u64, EdgeGeometry)>,
    volume: Option<MassProperties>,
    area: f64,
    brep: Vec<u8>,
    digest: OnceLock<Digest>,
    storage: OnceLock<Box<StoredBytes>>,
}

impl ExactGeometry {
    /// The geometry of the faces and edges with these ids, in the mesh's coordinates. `volume` has the properties of a
    /// solid at a density of one, and is `None` for a sheet.
    pub fn new(
        faces: impl IntoIterator<Item = (u64, FaceGeometry)>,
        edges: impl IntoIterator<Item = (u64, EdgeGeometry)>,
        volume: impl Into<Option<MassProperties>>,
    ) -> Result<Arc<Self>, GeometryError> {
        Self::with_brep(faces.into_iter().collect(), edges.into_iter().collect(), volume.into(), Vec::new())
    }

    /// Like [`new`](Self::new), with an encoded B-rep, from which the solid can be meshed again.
    #[doc(hidden)]
    pub fn with_brep(
        mut faces: Vec<(u64, FaceGeometry)>,
        mut edges: Vec<(u64, EdgeGeometry)>,
        volume: Option<MassProperties>,
        brep: Vec<u8>,
    ) -> Result<Arc<Self>, GeometryError> {
        sort_by_id(&mut faces, "the ids of exact faces")?;
        sort_by_id(&mut edges, "the ids of exact edges")?;
        faces.iter().try_for_each(|(_, face)| face.validate())?;
        edges.iter().try_for_each(|(_, edge)| edge.validate())?;
        volume.as_ref().map(MassProperties::validate).transpose()?;
        let area = faces.iter().map(|(_, face)| face.area).sum();
        Ok(Arc::new(Self {
            faces,
            edges,
            volume,
            area,
            brep,
            digest: OnceLock::new(),
            storage: OnceLock::new(),
        }))
    }

    /// The face with this id.
    pub fn face(&self, id: u64) -> Option<FaceGeometry> {
        find(&self.faces, id)
    }

    /// The edge with this id.
    pub fn edge(&self, id: u64) -> Option<EdgeGeometry> {
        find(&self.edges, id)
    }

    /// The area of all faces.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The volume, centroid and inertia of a solid at a density of one. A sheet has none.
    pub fn volume_properties(&self) -> Option<MassProperties> {
        self.volume
    }

    /// The encoded B-rep, which only `pleach-nurbs` can read.
    #[doc(hidden)]
    pub fn brep(&self) -> Option<&[u8]> {
        Some(&self.brep[..]).filter(|bytes| !bytes.is_empty())
    }
}

impl fmt::Debug for ExactGeometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExactGeometry")
            .field("faces", &self.faces.len())
            .field("edges", &self.edges.len())
            .field("volume", &self.volume.map(|volume| volume.mass()))
            .finish_non_exhaustive()
    }
}

fn sort_by_id<T>(items: &mut [(u64, T)], what: &'static str) -> Result<(), GeometryError> {
    items.sort_by_key(|item| item.0);
    require(items.is_sorted_by(|a, b| a.0 < b.0), what, "unique")
}

pub(crate) fn find<T: Copy>(sorted: &[(u64, T)], id: u64) -> Option<T> {
    sorted.binary_search_by_key(&id, |item| item.0).ok().map(|at| sorted[at].1)
}
