//! Finds the triangles that meet in each edge.

/// One directed side of a triangle.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HalfEdge {
    /// The welded ids of both ends, the lower first.
    ends: [u32; 2],
    /// Where the half-edge starts and ends in the index array.
    pub(crate) corners: [u32; 2],
    /// Whether the half-edge runs from the lower id to the higher.
    pub(crate) ascending: bool,
}

impl HalfEdge {
    pub(crate) fn triangle(&self) -> usize {
        self.corners[0] as usize / 3
    }
}

/// Whether an edge has equally many half-edges in both directions.
pub(crate) fn is_balanced(half_edges: &[HalfEdge]) -> bool {
    half_edges.iter().filter(|half_edge| half_edge.ascending).count() * 2 == half_edges.len()
}

/// A triangle with a repeated corner is degenerate, and gives no half-edges.
pub(crate) fn has_distinct_corners([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Calls `visit` with the half-edges of each edge, in the order of the edges' ends.
pub(crate) fn for_each_edge(welded: &[[u32; 3]], mut visit: impl FnMut(&[HalfEdge])) {
    let all = || {
        let triangles = (0..).step_by(3).zip(welded).filter(|(_, ids)| has_distinct_corners(**ids));
        triangles.flat_map(|(first, ids): (u32, _)| {
            [[0, 1], [1, 2], [2, 0]].map(|corners: [u32; 2]| {
                let [from, to] = corners.map(|corner| ids[corner as usize]);
                HalfEdge {
                    ends: [from.min(to), from.max(to)],
                    corners: corners.map(|corner| first + corner),
                    ascending: from < to,
                }
            })
        })
    };
    // A counting sort by the lower end leaves only a few half-edges at a time to compare. `for_each` runs a
    // `flat_map` faster than a `for` loop does.
    let mut cursors = vec![0_u32; welded.as_flattened().iter().max().map_or(0, |&max| max as usize + 1)];
    all().for_each(|half_edge| cursors[half_edge.ends[0] as usize] += 1);
    let count = cursors.iter_mut().fold(0, |before, cursor| before + std::mem::replace(cursor, before));
    let mut half_edges = vec![HalfEdge::default(); count as usize];
    all().for_each(|half_edge| {
        let cursor = &mut cursors[half_edge.ends[0] as usize];
        half_edges[*cursor as usize] = half_edge;
        *cursor += 1;
    });
    for around in half_edges.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]) {
        around.sort_unstable();
        for edge in around.chunk_by(|a, b| a.ends == b.ends) {
            visit(edge);
        }
    }
}
