//! The exact surfaces and curves behind a mesh, in the mesh's coordinates.

use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{EdgeShape, ExactGeometry, FaceShape, Mesh};
#[cfg(feature = "nurbs")]
use pleach_nurbs::{Brep, Projector};
use rustc_hash::FxHashMap;

pub(super) struct Surfaces {
    geometry: Arc<ExactGeometry>,
    /// The edge of each chord that stands for a curve, by the bits of the chord's ends.
    curved_edges: FxHashMap<[[u32; 3]; 2], u64>,
    #[cfg_attr(not(feature = "nurbs"), expect(dead_code, reason = "nothing can read a B-rep"))]
    projector: OnceLock<Option<Projector>>,
}

#[cfg(not(feature = "nurbs"))]
type Projector = ();

/// The nearest point of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Foot {
    pub(crate) point: DVec3,
    /// It has unit length, and points to the face's front.
    pub(crate) normal: DVec3,
    /// The parameters on a free-form surface.
    pub(crate) uv: DVec2,
}

impl Surfaces {
    pub(super) fn of(mesh: &Mesh) -> Option<Self> {
        let geometry = mesh.exact()?.clone();
        let is_curved =
            |id| geometry.edge(id).is_some_and(|edge| !matches!(edge.shape, EdgeShape::Line { .. }));
        let edges = mesh.listed_edges().iter().filter(|edge| is_curved(edge.id));
        let chords =
            edges.flat_map(|edge| edge.indices.array_windows().map(|&ends| (chord_key(mesh, ends), edge.id)));
        Some(Self { curved_edges: chords.collect(), geometry, projector: OnceLock::new() })
    }

    /// The curved edge between two of the mesh's vertices, if they are neighbours on one.
    pub(super) fn edge_between(&self, mesh: &Mesh, ends: [u32; 2]) -> Option<u64> {
        self.curved_edges.get(&chord_key(mesh, ends)).copied()
    }

    /// `None` if the surface is not known.
    #[cfg_attr(
        not(feature = "nurbs"),
        expect(unused_variables, reason = "only free-form surfaces need a hint")
    )]
    pub(super) fn onto_face(&self, id: u64, point: DVec3, hint: Option<DVec2>) -> Option<Foot> {
        let face = self.geometry.face(id)?;
        if face.shape != FaceShape::Other {
            let (distance, away) = face.shape.distance_to(point);
            let is_reversed = face.is_concave && !matches!(face.shape, FaceShape::Plane { .. });
            let normal = if is_reversed { -away } else { away };
            return Some(Foot { point: point - away * distance, normal, uv: DVec2::ZERO });
        }
        #[cfg(feature = "nurbs")]
        if let Some((uv, point, normal)) = self.projector()?.onto_face(id, point, hint) {
            return Some(Foot { point, normal, uv });
        }
        None
    }

    /// `None` if the curve is not known.
    pub(super) fn onto_edge(&self, id: u64, point: DVec3) -> Option<DVec3> {
        match self.geometry.edge(id)?.shape {
            EdgeShape::Line { start, end } => Some(start + (point - start).project_onto(end - start)),
            EdgeShape::Circle { center, axis, radius } => {
                Some(center + (point - center).reject_from_normalized(axis).try_normalize()? * radius)
            }
            #[cfg(feature = "nurbs")]
            EdgeShape::Other => self.projector()?.onto_edge(id, point),
            _ => None,
        }
        .filter(|point| point.is_finite())
    }

    #[cfg(feature = "nurbs")]
    fn projector(&self) -> Option<&Projector> {
        self.projector
            .get_or_init(|| Some(Projector::new(Brep::decode(self.geometry.brep()?).ok()?)))
            .as_ref()
    }
}

fn chord_key(mesh: &Mesh, ends: [u32; 2]) -> [[u32; 3]; 2] {
    let mut key = ends.map(|index| (mesh.offsets()[index as usize] + 0.0).to_array().map(f32::to_bits));
    key.sort_unstable();
    key
}
