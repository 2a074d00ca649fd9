//! Which vertices and edges coincide. Meshes repeat a position wherever normals or colours jump.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Mesh;

/// Numbers distinct positions, across any number of meshes.
#[derive(Debug, Default)]
pub struct Welder(FxHashMap<[u64; 3], u32>);

impl Welder {
    /// The number of each vertex's position.
    pub(super) fn vertices(&mut self, mesh: &Mesh) -> Vec<u32> {
        mesh.offsets.iter().map(|offset| self.number(mesh.origin + offset.as_dvec3())).collect()
    }

    /// The mesh's triangles, with the number of each corner's position in place of its index.
    pub(super) fn triangles(&mut self, mesh: &Mesh) -> Vec<[u32; 3]> {
        renumbered(mesh, &self.vertices(mesh))
    }

    /// The number of a position. A new one gets the next.
    pub fn number(&mut self, position: DVec3) -> u32 {
        let next = self.0.len() as u32;
        // Adding zero turns −0 into 0.
        *self.0.entry((position + 0.0).to_array().map(f64::to_bits)).or_insert(next)
    }
}

/// The triangles with each index replaced.
pub(super) fn renumbered(mesh: &Mesh, numbers: &[u32]) -> Vec<[u32; 3]> {
    mesh.triangles().iter().map(|triangle| triangle.map(|index| numbers[index as usize])).collect()
}

/// One side of a triangle.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side {
    /// The numbers of both ends, the lower first.
    ends: [u32; 2],
    /// Where the side starts and ends in the index array.
    pub(super) corners: [u32; 2],
    /// Whether it runs from the lower number to the higher.
    pub(super) ascending: bool,
}

impl Side {
    pub(super) fn triangle(&self) -> usize {
        self.corners[0] as usize / 3
    }
}

/// Whether an edge is run along equally often in both directions.
pub(super) fn is_balanced(sides: &[Side]) -> bool {
    sides.iter().filter(|side| side.ascending).count() * 2 == sides.len()
}

/// A triangle with a repeated corner has none.
pub(super) fn has_sides([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Calls `visit` for each edge with the sides that lie on it, in the order of their ends.
pub(super) fn for_each_edge(welded: &[[u32; 3]], mut visit: impl FnMut(&[Side])) {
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

/// Sets of the numbers from zero up. Each points towards the lowest of its set.
pub(super) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub(super) fn find(&mut self, mut number: u32) -> u32 {
        while self.0[number as usize] != number {
            let grandparent = self.0[self.0[number as usize] as usize];
            self.0[number as usize] = grandparent;
            number = grandparent;
        }
        number
    }

    pub(super) fn join(&mut self, a: u32, b: u32) {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The set of each number, counted from zero in the order of their lowest, and how many sets there are.
    pub(super) fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for number in 0..self.0.len() {
            let lower = self.0[number] as usize;
            self.0[number] = if lower == number { count } else { self.0[lower] };
            count += u32::from(lower == number);
        }
        (self.0, count as usize)
    }
}
