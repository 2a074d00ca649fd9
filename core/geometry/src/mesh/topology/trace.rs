//! Traces the faces, feature edges and vertices that a mesh was not given. Saved selections hold their ids, so the
//! rules are part of the file format.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::disjoint_sets::DisjointSets;
use super::half_edge::{for_each_edge, has_distinct_corners};
use super::heal::{close_cracks, robust_normals};
use super::subshapes::{Edge, Subshapes, Vertex};
use super::weld::{Welder, remap_indices};
use crate::mesh::{Mesh, Topology};

/// A little below the cosine of 30°, so that rounding makes no creases in a regular twelve-sided prism.
pub const CREASE_COSINE: f64 = 0.866;

/// One straight segment of an edge.
struct EdgeSegment {
    /// The lowest position in the index array at which the segment starts.
    id: u64,
    /// The representative vertex at each end.
    ends: [u32; 2],
    /// Whether the segment separates two listed faces. Other segments, on borders and lines, are split into edges
    /// where they turn sharply.
    is_between_faces: bool,
}

impl Mesh {
    /// The faces, edges and vertices that can be picked and selected. Computed on first use.
    pub fn subshapes(&self) -> &Subshapes {
        self.subshapes.get_or_init(|| Box::new(subshapes(self)))
    }
}

fn subshapes(mesh: &Mesh) -> Subshapes {
    let mut representatives = representatives_of(mesh);
    let (faces, segments) = match mesh.topology {
        Topology::Triangles => {
            close_cracks(mesh, &mut representatives);
            faces_and_segments(mesh, &representatives)
        }
        Topology::Lines => (Vec::new(), line_segments(mesh, &representatives)),
        Topology::Points => Default::default(),
    };
    let mut edges = if mesh.edges.is_empty() { chain_segments(mesh, &segments) } else { mesh.edges.clone() };
    edges.sort_unstable_by_key(|edge| edge.id);

    let numbered = |index: u32| Vertex { id: index.into(), index };
    let mut vertices: Vec<_> = match mesh.topology {
        _ if !mesh.vertices.is_empty() => mesh.vertices.clone(),
        Topology::Points => mesh.indices.iter().copied().map(numbered).collect(),
        _ => {
            let ends = |edge: &Edge| {
                [0, edge.indices.len() - 1].map(|at| representatives[edge.indices[at] as usize])
            };
            edges.iter().map(ends).filter(|[start, end]| start != end).flatten().map(numbered).collect()
        }
    };
    vertices.sort_unstable_by_key(|vertex| vertex.id);
    vertices.dedup();

    let mut face_ids: Vec<_> = faces.chunk_by(|a, b| a == b).filter_map(|run| run[0]).collect();
    face_ids.sort_unstable();
    face_ids.dedup();
    Subshapes { faces, face_ids, edges, vertices, representatives }
}

/// For each vertex, the lowest index of a vertex at the same position.
fn representatives_of(mesh: &Mesh) -> Vec<u32> {
    let mut firsts = Vec::new();
    let first = |(index, welded_id): (u32, u32)| {
        if welded_id as usize == firsts.len() {
            firsts.push(index);
        }
        firsts[welded_id as usize]
    };
    (0..).zip(Welder::default().vertices(mesh)).map(first).collect()
}

fn faces_and_segments(mesh: &Mesh, representatives: &[u32]) -> (Vec<Option<u64>>, Vec<EdgeSegment>) {
    let triangles = mesh.triangles();
    let listed_face = |triangle: usize| mesh.listed_face_of(triangle as u32).map(|face| face.id);
    let welded = remap_indices(mesh, representatives);
    let normals = if mesh.faces.is_empty() { robust_normals(mesh, &welded) } else { Vec::new() };
    let mut regions = DisjointSets::new(triangles.len());
    let mut segments = Vec::new();
    for_each_edge(&welded, |half_edges| match half_edges {
        [a, b] if !mesh.faces.is_empty() && listed_face(a.triangle()) == listed_face(b.triangle()) => {}
        [a, b]
            if mesh.faces.is_empty()
                && a.ascending != b.ascending
                && normals[a.triangle()].dot(normals[b.triangle()]) > CREASE_COSINE =>
        {
            regions.join(a.triangle() as u32, b.triangle() as u32);
        }
        _ => segments.push(EdgeSegment {
            id: half_edges[0].corners[0].into(),
            ends: half_edges[0].corners.map(|corner| representatives[mesh.indices[corner as usize] as usize]),
            is_between_faces: half_edges.len() == 2 && !mesh.faces.is_empty(),
        }),
    });
    segments.sort_unstable_by_key(|segment| segment.id);
    let face = |triangle: usize| {
        if mesh.faces.is_empty() {
            has_distinct_corners(welded[triangle]).then(|| regions.find(triangle as u32).into())
        } else {
            listed_face(triangle)
        }
    };
    ((0..triangles.len()).map(face).collect(), segments)
}

fn line_segments(mesh: &Mesh, representatives: &[u32]) -> Vec<EdgeSegment> {
    let segment = |(id, line): (u64, &[u32; 2])| EdgeSegment {
        id,
        ends: line.map(|index| representatives[index as usize]),
        is_between_faces: false,
    };
    let all = (0..).step_by(2).zip(mesh.indices.as_chunks().0).map(segment);
    all.filter(|segment| segment.ends[0] != segment.ends[1]).collect()
}

/// Chains segments, which are ordered by id, into edges. Each edge gets the lowest id among its segments.
fn chain_segments(mesh: &Mesh, segments: &[EdgeSegment]) -> Vec<Edge> {
    let mut segments_at = FxHashMap::<u32, SmallVec<[usize; 4]>>::default();
    for (number, segment) in segments.iter().enumerate() {
        for &end in &segment.ends {
            segments_at.entry(end).or_default().push(number);
        }
    }
    let far_end =
        |segment: usize, near: u32| segments[segment].ends[usize::from(segments[segment].ends[0] == near)];
    let continuation = |from: usize, at: u32| {
        let &[a, b] = &segments_at[&at][..] else { return None };
        let [back, ahead] = [a, b].map(|each| (mesh.offset(far_end(each, at)) - mesh.offset(at)).normalize());
        let is_smooth = (segments[a].is_between_faces && segments[b].is_between_faces)
            || -back.dot(ahead) > CREASE_COSINE;
        is_smooth.then_some(if a == from { b } else { a })
    };

    let mut edges = Vec::new();
    let mut is_taken = vec![false; segments.len()];
    for (first, segment) in segments.iter().enumerate() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let mut indices = segment.ends.to_vec();
        for _ in 0..2 {
            let mut last = first;
            let mut at = indices[indices.len() - 1];
            while let Some(next) = continuation(last, at).filter(|&next| !is_taken[next]) {
                is_taken[next] = true;
                last = next;
                at = far_end(next, at);
                indices.push(at);
            }
            indices.reverse();
        }
        edges.push(Edge { id: segment.id, indices });
    }
    edges
}
