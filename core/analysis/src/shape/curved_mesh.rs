//! One body's mesh, with what is known of the surface that it stands for.

use std::sync::{Arc, OnceLock};

use petgraph::unionfind::UnionFind;
use pleach_geometry::glam::{DVec3, Vec3};
use pleach_geometry::{Aabb, Face, Mesh};

use super::patch::Patch;
use super::surfaces::Surfaces;

/// [`Mesh::deviation`] is an estimate, and is multiplied by this for a bound.
const DEVIATION_MARGIN: f64 = 2.0;
/// Normals that turn more along one side, in radians, shade a corner rather than follow a curved surface.
const MAX_SMOOTH_TURN: f32 = 0.9;
/// How far f32 numbers and placements may put a bare mesh from where it belongs, as a fraction of its size or of its offsets.
const ROUNDING_PER_SIZE: f64 = 1e-6;
/// Text formats keep about six digits of each coordinate.
const ROUNDING_PER_COORDINATE: f32 = 5e-6;

/// Its patches and lengths are relative to the mesh's origin.
pub(crate) struct CurvedMesh {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) aabb: Aabb,
    /// The greatest deviation of any patch, with its drift, and the greatest looseness.
    pub(crate) max_deviation: f64,
    pub(crate) max_looseness: f64,
    pub(super) rounding: f64,
    pub(super) surfaces: Option<Surfaces>,
    /// One for each triangle of a mesh with surfaces.
    pub(super) patches: Vec<OnceLock<Box<Patch>>>,
    seeds: OnceLock<Vec<DVec3>>,
}

impl CurvedMesh {
    pub(crate) fn new(mesh: Arc<Mesh>) -> Self {
        let Aabb { min, max } = mesh.bounds().aabb();
        let aabb = Aabb { min: min - mesh.origin(), max: max - mesh.origin() };
        let farthest = aabb.min.abs().max(aabb.max.abs()).max_element();
        let surfaces = Surfaces::of(&mesh);
        let is_exact = surfaces.is_some();
        let mut this = Self {
            aabb,
            max_deviation: if is_exact {
                mesh.deviation() * DEVIATION_MARGIN + max_drift(&mesh)
            } else {
                0.0
            },
            max_looseness: 0.0,
            rounding: aabb.size().length().max(farthest) * ROUNDING_PER_SIZE,
            patches: vec![OnceLock::new(); if is_exact { mesh.triangle_count() } else { 0 }],
            surfaces,
            seeds: OnceLock::new(),
            mesh,
        };
        // A face of an exact solid whose surface is not known is loose by no more than `max_deviation`.
        if !is_exact {
            let all = (0..this.mesh.triangle_count()).map(|triangle| this.looseness_of(triangle));
            this.max_looseness = all.fold(this.rounding, f64::max);
        }
        this
    }

    pub(super) fn indices_of(&self, triangle: usize) -> [u32; 3] {
        self.mesh.indices().as_chunks().0[triangle]
    }

    pub(super) fn offset(&self, index: u32) -> DVec3 {
        self.mesh.offsets()[index as usize].as_dvec3()
    }

    /// Rounding, and the sag that the normals imply. An arc strays from its chord by an eighth of its length times the
    /// angle by which its normal turns.
    pub(super) fn looseness_of(&self, triangle: usize) -> f64 {
        let indices = self.indices_of(triangle).map(|index| index as usize);
        let corners @ [a, b, c] = indices.map(|index| self.mesh.offsets()[index]);
        let across = (b - a).cross(c - a).normalize_or_zero().abs();
        let rounding = across.dot(a.abs().max(b.abs()).max(c.abs())) * ROUNDING_PER_COORDINATE;
        let sag = self.mesh.normals().map_or(0.0, |normals| {
            let of_side = |[from, to]: [usize; 2]| {
                let turn = normals[indices[to]] - normals[indices[from]];
                let is_smooth = turn.length_squared() < MAX_SMOOTH_TURN * MAX_SMOOTH_TURN;
                if is_smooth { turn.dot(corners[to] - corners[from]).abs() } else { 0.0 }
            };
            Vec3::from([[0, 1], [1, 2], [2, 0]].map(of_side)).max_element() / 8.0
        });
        self.rounding + f64::from(rounding + sag)
    }

    /// One corner of each set of triangles that share vertices.
    pub(crate) fn seeds(&self) -> &[DVec3] {
        self.seeds.get_or_init(|| {
            let mut sets = UnionFind::<u32>::new(self.mesh.offsets().len());
            let triangles = self.mesh.indices().as_chunks::<3>().0;
            for &[a, b, c] in triangles {
                sets.union(a, b);
                sets.union(a, c);
            }
            let mut roots = Vec::from_iter(triangles.iter().map(|&[a, ..]| sets.find_mut(a)));
            roots.sort_unstable();
            roots.dedup();
            roots.into_iter().map(|index| self.offset(index)).collect()
        })
    }
}

/// The greatest distance of a vertex from the simple surface of its face.
fn max_drift(mesh: &Mesh) -> f64 {
    let of_face = |face: &Face| {
        let shape = mesh.exact()?.face(face.id)?.shape;
        let corners = &mesh.indices()[3 * face.triangles.start as usize..3 * face.triangles.end as usize];
        let drifts =
            corners.iter().filter_map(|&index| Some(shape.distance_to(mesh.position(index)?).0.abs()));
        drifts.reduce(f64::max)
    };
    mesh.listed_faces().iter().filter_map(of_face).fold(0.0, f64::max)
}
