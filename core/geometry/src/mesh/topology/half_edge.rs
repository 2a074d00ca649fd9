//! Finds the triangles that meet in each edge.

/// One side of a triangle.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    /// The numbers of both ends, the lower first.
    ends: [u32; 2],
    /// Where the side starts and ends in the index array.
    pub(crate) corners: [u32; 2],
    /// Whether it runs from the lower number to the higher.
    pub(crate) ascending: bool,
}

impl Side {
    pub(crate) fn triangle(&self) -> usize {
        self.corners[0] as usize / 3
    }
}

/// Whether an edge is run along equally often in both directions.
pub(crate) fn is_balanced(sides: &[Side]) -> bool {
    sides.iter().filter(|side| side.ascending).count() * 2 == sides.len()
}

/// A triangle with a repeated corner has none.
pub(crate) fn has_sides([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Calls `visit` for each edge with the sides that lie on it, in the order of their ends.
pub(crate) fn for_each_edge(welded: &[[u32; 3]], mut visit: impl FnMut(&[Side])) {
    let all = || {
        let triangles = (0..).step_by(3).zip(welded).filter(|(_, numbers)| has_sides(**numbers));
        triangles.flat_map(|(first, numbers): (u32, _)| {
            [[0, 1], [1, 2], [2, 0]].map(|corners: [u32; 2]| {
                let [from, to] = corners.map(|corner| numbers[corner as usize]);
                Side {
                    ends: [from.min(to), from.max(to)],
                    corners: corners.map(|corner| first + corner),
                    ascending: from < to,
                }
            })
        })
    };
    // A counting sort by the lower end leaves only a few sides at a time to compare.
    let mut places = vec![0_u32; welded.as_flattened().iter().max().map_or(0, |&most| most as usize + 1)];
    all().for_each(|side| places[side.ends[0] as usize] += 1);
    let count = places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    let mut sides = vec![Side::default(); count as usize];
    all().for_each(|side| {
        let place = &mut places[side.ends[0] as usize];
        sides[*place as usize] = side;
        *place += 1;
    });
    for around in sides.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]) {
        around.sort_unstable();
        around.chunk_by(|a, b| a.ends == b.ends).for_each(&mut visit);
    }
}
