//! The lines that a view draws over a mesh: edges, silhouettes and the wireframe.
//!
//! Each kind is a mesh of lines with the source mesh's origin, so it can be drawn with the source's own blocks of
//! transforms.

mod adjacent_faces;
mod joints;
mod silhouettes;
mod wireframe;

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::topology::{DisjointSets, HalfEdge, has_distinct_corners};
use super::{Mesh, MeshBuilder, Topology};
use joints::Sides;
pub use joints::{Continuity, Joint};

/// More lines than this would take over a gigabyte on a GPU.
const MAX_LINES: usize = 1 << 22;
/// A mesh has about one and a half silhouette candidates for each triangle.
const MAX_SILHOUETTE_TRIANGLES: usize = 1 << 19;

/// The kinds of lines that can be drawn over a triangle mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LineKind {
    /// The edges among the mesh's [`Subshapes`](super::Subshapes).
    Edges,
    /// The [sharp](Continuity::Sharp) ones among them.
    Sharp,
    /// The [tangent](Continuity::Tangent) ones among them.
    Tangent,
    /// Silhouette candidates: the other triangle sides at which the surface bends. Each is drawn only while the
    /// surface turns away from the viewer there.
    Silhouettes,
    /// Every triangle side except those between coplanar triangles.
    Wireframe,
}

/// One straight line, and the directions of the faces that meet in it.
#[derive(Clone, Copy)]
pub(super) struct Line {
    ends: [u32; 2],
    adjacent_faces: [Vec3; 2],
    /// As in [`Mesh::detail_sizes`].
    detail_size: f32,
}

/// The lines of one mesh.
pub(super) struct EdgeCache {
    /// The straight segments of all edges, each with the id of its edge.
    pub(super) segments: Vec<(u64, Line)>,
    /// The index of the segment between two representative vertices, the lower vertex first.
    segment_at: FxHashMap<[u32; 2], usize>,
    /// For each edge, the sides of one of its segments.
    sides: FxHashMap<u64, Sides>,
    joints: OnceLock<FxHashMap<u64, Joint>>,
    /// The typical width of each face, by its id.
    face_widths: FxHashMap<Option<u64>, f64>,
    /// One for each [`LineKind`].
    meshes: [OnceLock<Option<Arc<Mesh>>>; 5],
}

impl LineKind {
    /// The mesh's lines of this kind, computed on first use. `None` if there are no such lines, or too many.
    pub fn of(self, mesh: &Mesh) -> Option<&Arc<Mesh>> {
        if mesh.topology != Topology::Triangles {
            return None;
        }
        let cache = mesh.edge_cache();
        let those_that_are = |continuity| {
            let segments = cache.segments.iter().filter(|&&(edge, _)| mesh.continuity(edge) == continuity);
            mesh.line_mesh(segments.map(|&(_, line)| line).collect(), false)
        };
        let build = || match self {
            Self::Edges => mesh.line_mesh(cache.segments.iter().map(|&(_, line)| line).collect(), false),
            Self::Sharp
                if cache.segments.iter().all(|&(edge, _)| mesh.continuity(edge) == Continuity::Sharp) =>
            {
                Self::Edges.of(mesh).cloned()
            }
            Self::Sharp => those_that_are(Continuity::Sharp),
            Self::Tangent => those_that_are(Continuity::Tangent),
            Self::Silhouettes if Self::skips_silhouettes_of(mesh) => None,
            Self::Silhouettes => mesh.line_mesh(silhouettes::candidates(mesh, cache), true),
            Self::Wireframe => mesh.line_mesh(wireframe::lines(mesh, cache), false),
        };
        cache.meshes[self as usize].get_or_init(build).as_ref()
    }

    /// Whether [`of`](Self::of) has nothing left to compute.
    pub(super) fn is_ready(self, mesh: &Mesh) -> bool {
        mesh.topology != Topology::Triangles
            || mesh.edge_cache.get().is_some_and(|cache| cache.meshes[self as usize].get().is_some())
    }

    /// Whether the mesh has too many triangles to be given silhouettes.
    pub fn skips_silhouettes_of(mesh: &Mesh) -> bool {
        mesh.triangle_count() > MAX_SILHOUETTE_TRIANGLES
    }
}

impl Mesh {
    /// The directions of the faces adjacent to each line, for the edges, silhouettes and wireframe that a view draws
    /// over a surface. `None` for any other mesh.
    ///
    /// Each of the two vectors points from the line across one of the faces that meet in it. The second is zero on an
    /// open border. A line that is widened along them lies in its faces, and is hidden wherever they are.
    #[doc(alias = "adjacent faces")]
    pub fn wings(&self) -> Option<&[[Vec3; 2]]> {
        Some(&self.adjacent_faces[..]).filter(|vectors| !vectors.is_empty())
    }

    /// For each line that has [adjacent faces](Self::wings), the size of the detail that it belongs to: the width of its
    /// wider face, or less if the line is part of a small hole or letter.
    #[doc(hidden)]
    pub fn detail_sizes(&self) -> &[f32] {
        &self.detail_sizes
    }

    /// Whether the lines are silhouette candidates. Such a line is drawn only while both its
    /// [adjacent faces](Self::wings) appear on the same side of it.
    #[doc(alias = "silhouette")]
    pub fn is_contours(&self) -> bool {
        self.is_silhouettes
    }

    /// The faces that meet in an edge.
    #[doc(hidden)]
    pub fn joint(&self, edge: u64) -> Option<Joint> {
        let EdgeCache { sides, joints, .. } = self.edge_cache();
        let all = || sides.iter().map(|(&edge, &sides)| (edge, Joint::of(self, sides))).collect();
        joints.get_or_init(all).get(&edge).copied()
    }

    fn continuity(&self, edge: u64) -> Continuity {
        self.exact().and_then(|_| self.joint(edge)).map_or(Continuity::Sharp, |joint| joint.continuity)
    }

    pub(super) fn edge_cache(&self) -> &EdgeCache {
        self.edge_cache.get_or_init(|| Box::new(EdgeCache::new(self)))
    }

    /// `None` if there are no lines, or too many.
    pub(super) fn line_mesh(&self, lines: Vec<Line>, is_silhouettes: bool) -> Option<Arc<Self>> {
        if lines.len() > MAX_LINES {
            return None;
        }
        let ends = lines.iter().flat_map(|line| line.ends).map(|end| self.offsets[end as usize]).collect();
        let mut mesh = MeshBuilder::from_offsets(Topology::Lines, self.origin, ends).build().ok()?;
        let new = Arc::get_mut(&mut mesh).expect("it was just made");
        new.adjacent_faces = lines.iter().map(|line| line.adjacent_faces).collect();
        new.detail_sizes = lines.iter().map(|line| line.detail_size).collect();
        new.is_silhouettes = is_silhouettes;
        Some(mesh)
    }
}

impl EdgeCache {
    fn new(mesh: &Mesh) -> Self {
        let subshapes = mesh.subshapes();
        let mut segments = Vec::new();
        let mut segment_at = FxHashMap::default();
        let mut is_on_edge = vec![false; mesh.offsets.len()];
        for edge in subshapes.edges() {
            for &ends in edge.indices.array_windows() {
                let welded = sorted(ends.map(|end| subshapes.representatives[end as usize]));
                for vertex in welded {
                    is_on_edge[vertex as usize] = true;
                }
                segment_at.insert(welded, segments.len());
                segments.push((edge.id, Line { ends, adjacent_faces: [Vec3::ZERO; 2], detail_size: 0.0 }));
            }
        }

        let mut half_edges = Vec::new();
        let mut measures = FxHashMap::<_, (f64, f64)>::default();
        for (triangle, &indices) in (0..).zip(mesh.triangles()) {
            let welded = indices.map(|index| subshapes.representatives[index as usize]);
            let (area, perimeter) = measures.entry(subshapes.face_of(triangle)).or_default();
            *area += mesh.area_normal(indices).length() * 0.5;
            if !has_distinct_corners(welded) {
                continue;
            }
            for corners in [[0, 1], [1, 2], [2, 0]] {
                let ends = sorted(corners.map(|corner| welded[corner as usize]));
                if ends.iter().all(|&end| is_on_edge[end as usize])
                    && let Some(&segment) = segment_at.get(&ends)
                {
                    *perimeter += mesh.offset(ends[0]).distance(mesh.offset(ends[1]));
                    half_edges.push((segment, corners.map(|corner| triangle * 3 + corner)));
                }
            }
        }
        // This gives the width of a strip and the radius of a disc. A triangle's own height is no measure of its face,
        // since the triangle may be a sliver.
        let width = |(area, perimeter): (f64, f64)| (2.0 * area / perimeter).min(area.sqrt());
        let face_widths = measures.into_iter().map(|(face, measure)| (face, width(measure))).collect();

        let mut cache = Self {
            segments,
            segment_at,
            face_widths,
            sides: Default::default(),
            joints: OnceLock::new(),
            meshes: Default::default(),
        };
        let mut sampled = FxHashMap::default();
        for (segment, corners) in half_edges {
            let edge = cache.segments[segment].0;
            if *sampled.entry(edge).or_insert(segment) == segment {
                let sides = cache.sides.entry(edge).or_default();
                sides[usize::from(sides[0].is_some())] = Some(corners);
            }
            let vector = adjacent_faces::face_vector(mesh, &cache, corners);
            let width = cache.face_widths[&subshapes.face_of(corners[0] / 3)] as f32;
            let Line { adjacent_faces, detail_size, .. } = &mut cache.segments[segment].1;
            adjacent_faces[usize::from(adjacent_faces[0] != Vec3::ZERO)] = vector;
            *detail_size = detail_size.max(width);
        }
        limit_detail_sizes(mesh, &mut cache.segments);
        cache
    }
}

/// No detail is larger than the edges that hang together in it, such as the rim of a hole in a wide face.
fn limit_detail_sizes(mesh: &Mesh, segments: &mut [(u64, Line)]) {
    let welded = |line: &Line| line.ends.map(|end| mesh.subshapes().representatives[end as usize]);
    let mut sets = DisjointSets::new(mesh.offsets.len());
    for [start, end] in segments.iter().map(|(_, line)| welded(line)) {
        sets.join(start, end);
    }
    let mut boxes = FxHashMap::default();
    for vertex in segments.iter().flat_map(|(_, line)| welded(line)) {
        let offset = mesh.offsets[vertex as usize];
        let (min, max) = boxes.entry(sets.find(vertex)).or_insert((offset, offset));
        (*min, *max) = (min.min(offset), max.max(offset));
    }
    for (_, line) in segments {
        let (min, max) = boxes[&sets.find(welded(line)[0])];
        line.detail_size = line.detail_size.min((max - min).max_element() * 0.5);
    }
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// The cosine of the angle between the normals of two half-edges' triangles.
fn bend_cosine(mesh: &Mesh, a: &HalfEdge, b: &HalfEdge) -> f64 {
    let normal =
        |half_edge: &HalfEdge| mesh.area_normal(mesh.triangles()[half_edge.triangle()]).normalize_or_zero();
    normal(a).dot(normal(b))
}
