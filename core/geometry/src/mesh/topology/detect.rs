//! Finds the faces, edges and vertices that a mesh was not given. Saved selections hold their ids, so the rules are
//! part of the file format.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::disjoint_sets::DisjointSets;
use super::half_edge::{for_each_edge, has_sides};
use super::heal::{close_cracks, trusted_normals};
use super::subshapes::{Edge, Subshapes, Vertex};
use super::weld::{Welder, renumbered};
use crate::mesh::{Mesh, Topology};

/// A little below the cosine of 30°, so that rounding makes no creases in a regular twelve-sided prism.
pub const CREASE_COSINE: f64 = 0.866;

/// One straight stretch of an edge.
struct Stretch {
    /// The lowest place in the index array at which it starts.
    id: u64,
    /// The lowest index of a point at each end.
    ends: [u32; 2],
    /// Whether it parts two faces. Nothing else says where a border or a line has its corners, so turns do.
    is_seam: bool,
}

impl Mesh {
    /// The faces, edges and vertices that can be picked and selected. Computed on first use.
    pub fn subshapes(&self) -> &Subshapes {
        self.subshapes.get_or_init(|| Box::new(subshapes(self)))
    }
}

fn subshapes(mesh: &Mesh) -> Subshapes {
    let mut first_at = first_index_at_each_place(mesh);
    let (faces, stretches) = match mesh.topology {
        Topology::Triangles => {
            close_cracks(mesh, &mut first_at);
            faces_and_stretches(mesh, &first_at)
        }
        Topology::Lines => (Vec::new(), lines(mesh, &first_at)),
        Topology::Points => Default::default(),
    };
    let mut edges = if mesh.edges.is_empty() { chain(mesh, &stretches) } else { mesh.edges.clone() };
    edges.sort_unstable_by_key(|edge| edge.id);

    let numbered = |index: u32| Vertex { id: index.into(), index };
    let mut vertices: Vec<_> = match mesh.topology {
        _ if !mesh.vertices.is_empty() => mesh.vertices.clone(),
        Topology::Points => mesh.indices.iter().copied().map(numbered).collect(),
        _ => {
            let ends =
                |edge: &Edge| [0, edge.indices.len() - 1].map(|at| first_at[edge.indices[at] as usize]);
            edges.iter().map(ends).filter(|[start, end]| start != end).flatten().map(numbered).collect()
        }
    };
    vertices.sort_unstable_by_key(|vertex| vertex.id);
    vertices.dedup();

    let mut face_ids: Vec<_> = faces.chunk_by(|a, b| a == b).filter_map(|run| run[0]).collect();
    face_ids.sort_unstable();
    face_ids.dedup();
    Subshapes { faces, face_ids, edges, vertices, places: first_at }
}

/// For each point, the lowest index of one in the same place.
fn first_index_at_each_place(mesh: &Mesh) -> Vec<u32> {
    let mut firsts = Vec::new();
    let first = |(index, place): (u32, u32)| {
        firsts.extend((place as usize == firsts.len()).then_some(index));
        firsts[place as usize]
    };
    (0..).zip(Welder::default().vertices(mesh)).map(first).collect()
}

fn faces_and_stretches(mesh: &Mesh, first_at: &[u32]) -> (Vec<Option<u64>>, Vec<Stretch>) {
    let triangles = mesh.triangles();
    let given = |triangle: usize| mesh.listed_face_of(triangle as u32).map(|face| face.id);
    let welded = renumbered(mesh, first_at);
    let normals = if mesh.faces.is_empty() { trusted_normals(mesh, &welded) } else { Vec::new() };
    let mut regions = DisjointSets::new(triangles.len());
    let mut stretches = Vec::new();
    for_each_edge(&welded, |sides| match sides {
        [a, b] if !mesh.faces.is_empty() && given(a.triangle()) == given(b.triangle()) => {}
        [a, b]
            if mesh.faces.is_empty()
                && a.ascending != b.ascending
                && normals[a.triangle()].dot(normals[b.triangle()]) > CREASE_COSINE =>
        {
            regions.join(a.triangle() as u32, b.triangle() as u32);
        }
        _ => stretches.push(Stretch {
            id: sides[0].corners[0].into(),
            ends: sides[0].corners.map(|corner| first_at[mesh.indices[corner as usize] as usize]),
            is_seam: sides.len() == 2 && !mesh.faces.is_empty(),
        }),
    });
    stretches.sort_unstable_by_key(|stretch| stretch.id);
    let face = |triangle: usize| match mesh.faces.is_empty() {
        true => has_sides(welded[triangle]).then(|| regions.find(triangle as u32).into()),
        false => given(triangle),
    };
    ((0..triangles.len()).map(face).collect(), stretches)
}

fn lines(mesh: &Mesh, first_at: &[u32]) -> Vec<Stretch> {
    let stretch = |(id, line): (u64, &[u32; 2])| Stretch {
        id,
        ends: line.map(|index| first_at[index as usize]),
        is_seam: false,
    };
    let all = (0..).step_by(2).zip(mesh.indices.as_chunks().0).map(stretch);
    all.filter(|stretch| stretch.ends[0] != stretch.ends[1]).collect()
}

/// Joins stretches, which are ordered by id, into edges. Each edge gets the lowest id among its own.
fn chain(mesh: &Mesh, stretches: &[Stretch]) -> Vec<Edge> {
    let mut meeting = FxHashMap::<u32, SmallVec<[usize; 4]>>::default();
    for (number, stretch) in stretches.iter().enumerate() {
        stretch.ends.iter().for_each(|&end| meeting.entry(end).or_default().push(number));
    }
    let far_end =
        |stretch: usize, near: u32| stretches[stretch].ends[usize::from(stretches[stretch].ends[0] == near)];
    let onward = |from: usize, at: u32| {
        let &[a, b] = &meeting[&at][..] else { return None };
        let [back, ahead] = [a, b].map(|each| (mesh.offset(far_end(each, at)) - mesh.offset(at)).normalize());
        let goes_on = (stretches[a].is_seam && stretches[b].is_seam) || -back.dot(ahead) > CREASE_COSINE;
        goes_on.then_some(if a == from { b } else { a })
    };

    let mut edges = Vec::new();
    let mut is_taken = vec![false; stretches.len()];
    for (first, stretch) in stretches.iter().enumerate() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let mut indices = stretch.ends.to_vec();
        for _ in 0..2 {
            let mut last = first;
            let mut at = indices[indices.len() - 1];
            while let Some(next) = onward(last, at).filter(|&next| !is_taken[next]) {
                is_taken[next] = true;
                last = next;
                at = far_end(next, at);
                indices.push(at);
            }
            indices.reverse();
        }
        edges.push(Edge { id: stretch.id, indices });
    }
    edges
}
