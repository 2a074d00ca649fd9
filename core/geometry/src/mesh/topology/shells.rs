//! Sorts triangles into manifold shells, as 3MF demands.
//!
//! Welding by position joins solids that merely touch. So each side of a triangle is paired with one that runs the
//! other way, and only corners that are joined through such pairs share a vertex.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::disjoint_sets::DisjointSets;
use super::half_edge::{Side, for_each_edge, has_sides};
use super::orient::orient;
use super::sew::Sealed;
use crate::mesh::Mesh;

/// Each round parts at least one pinch at each vertex.
const MAX_ROUNDS: usize = 32;
/// A side looks at this many others for a partner, so that a crowded edge costs no more than its sides.
const LOOK_BACK: usize = 8;
/// No fewer triangles enclose anything.
const TETRAHEDRON: usize = 4;

/// The triangles of some meshes, on shared vertices.
#[derive(Debug)]
pub struct Shells {
    /// The vertices. Where shells touch, each has its own.
    pub positions: Vec<DVec3>,
    /// For the triangles of all meshes in a row. One with two corners in one place has none.
    pub triangles: Vec<Option<ShellTriangle>>,
}

/// A triangle of [`Shells`].
#[derive(Debug, Clone, Copy)]
pub struct ShellTriangle {
    /// Indices of the positions.
    pub vertices: [u32; 3],
    /// Whether each edge of its shell is run along once in each direction.
    pub is_closed: bool,
    /// Whether its last two corners are swapped, so that it faces outward as its neighbours do.
    pub is_flipped: bool,
}

/// Two sides on one edge, the ascending one first.
type Pair = [Side; 2];

impl Shells {
    /// Those of the meshes together.
    pub fn of(meshes: &[&Mesh]) -> Self {
        let Sealed { mut positions, mut triangles, is_closed } = Sealed::new(meshes);
        let flipped =
            if is_closed { vec![false; triangles.len()] } else { orient(&mut triangles, &mut positions) };
        let (mut pairs, plain) = pair_sides(&triangles);
        let mut round = 0;
        let (vertices, pinches) = loop {
            let vertices = vertices_of(triangles.len(), &pairs);
            let pinches = pinches(&pairs, plain, &vertices);
            if pinches.is_empty() || round == MAX_ROUNDS {
                break (vertices, pinches);
            }
            part_pinches(&mut pairs, &pinches, &vertices);
            round += 1;
        };

        let (shell_of, count) = connected(triangles.len(), &pairs).numbered();
        let mut sizes = vec![0; count];
        let mut paired_sides = vec![0; count];
        shell_of.iter().for_each(|&shell| sizes[shell as usize] += 1);
        pairs.iter().for_each(|pair| paired_sides[shell_of[pair[0].triangle()] as usize] += 2);
        for [pair, _] in pinches {
            paired_sides[shell_of[pairs[pair][0].triangle()] as usize] = 0;
        }

        let mut shells = Self { positions: Vec::new(), triangles: Vec::new() };
        let mut numbers = vec![None; vertices.len()];
        let all = triangles.into_iter().zip(vertices.as_chunks::<3>().0).zip(shell_of).zip(flipped);
        for (((welded, own), shell), is_flipped) in all {
            let size = sizes[shell as usize];
            let is_closed = size >= TETRAHEDRON && paired_sides[shell as usize] == 3 * size;
            let number = |corner: usize| {
                *numbers[own[corner] as usize].get_or_insert_with(|| {
                    shells.positions.push(positions[welded[corner] as usize]);
                    shells.positions.len() as u32 - 1
                })
            };
            let triangle = has_sides(welded).then(|| ShellTriangle {
                vertices: [0, 1, 2].map(number),
                is_closed,
                is_flipped,
            });
            shells.triangles.push(triangle);
        }
        shells.face_outward();
        shells
    }

    /// Turns the closed shells over if they are inside out as a whole. One alone may be a void in another.
    fn face_outward(&mut self) {
        let origin = self.positions.first().copied().unwrap_or_default();
        let volume = |triangle: &ShellTriangle| {
            let [a, b, c] = triangle.vertices.map(|vertex| self.positions[vertex as usize] - origin);
            a.dot(b.cross(c))
        };
        if self.triangles.iter().flatten().filter(|each| each.is_closed).map(volume).sum::<f64>() < 0.0 {
            for triangle in self.triangles.iter_mut().flatten().filter(|each| each.is_closed) {
                triangle.vertices.swap(1, 2);
                triangle.is_flipped ^= true;
            }
        }
    }
}

/// The pairs, and how many of them, at the start, are alone on their edge.
fn pair_sides(triangles: &[[u32; 3]]) -> (Vec<Pair>, usize) {
    let mut pairs = Vec::new();
    let mut crowded = Vec::new();
    for_each_edge(triangles, |sides| match *sides {
        [a, b] if a.ascending != b.ascending => pairs.push(ordered(a, b)),
        [_] | [_, _] => {}
        _ => crowded.push(sides.to_vec()),
    });
    let plain = pairs.len();
    let mut patches = connected(triangles.len(), &pairs);
    let apex = |side: &Side| triangles[side.triangle()][(side.corners[0] as usize + 2) % 3];
    for mut sides in crowded {
        // Where two solids share a triangle, its twins go first, each with another. Together they would enclose nothing.
        let apexes = FxHashSet::from_iter(sides.iter().map(|side| (apex(side), side.ascending)));
        let has_twin = |side: &Side| apexes.contains(&(apex(side), !side.ascending));
        // Sides of one patch belong together. So, as a rule, do neighbours in the list, since solids come one by one.
        for (is_by_patch, takes_twins) in [(true, false), (false, false), (false, true)] {
            let mut patch = |side: &Side| if is_by_patch { patches.find(side.triangle() as u32) } else { 0 };
            sides.sort_by_cached_key(|side| (patch(side), !has_twin(side), side.triangle()));
            let mut single = Vec::<Side>::new();
            for side in sides {
                let partner = (0..single.len()).rev().take(LOOK_BACK).filter(|&at| {
                    let other = &single[at];
                    other.ascending != side.ascending
                        && patch(other) == patch(&side)
                        && (takes_twins || apex(other) != apex(&side))
                });
                match partner.min_by_key(|&at| !has_twin(&single[at])) {
                    Some(at) => pairs.push(ordered(single.remove(at), side)),
                    None => single.push(side),
                }
            }
            sides = single;
        }
    }
    (pairs, plain)
}

fn ordered(a: Side, b: Side) -> Pair {
    if a.ascending { [a, b] } else { [b, a] }
}

fn connected(triangles: usize, pairs: &[Pair]) -> DisjointSets {
    let mut sets = DisjointSets::new(triangles);
    pairs.iter().for_each(|[a, b]| sets.join(a.triangle() as u32, b.triangle() as u32));
    sets
}

/// The vertex of each corner.
fn vertices_of(triangles: usize, pairs: &[Pair]) -> Vec<u32> {
    let mut sets = DisjointSets::new(3 * triangles);
    for [a, b] in pairs {
        sets.join(a.corners[0], b.corners[1]);
        sets.join(a.corners[1], b.corners[0]);
    }
    sets.numbered().0
}

fn ends_of([side, _]: &Pair, vertices: &[u32]) -> [u32; 2] {
    side.corners.map(|corner| vertices[corner as usize])
}

/// The pairs that still have the same two vertices, where a shell touches itself along an edge.
fn pinches(pairs: &[Pair], plain: usize, vertices: &[u32]) -> Vec<[usize; 2]> {
    let mut first_with = FxHashMap::default();
    let with_earlier =
        |index: usize| Some([first_with.insert(ends_of(&pairs[index], vertices), index)?, index]);
    (plain..pairs.len()).filter_map(with_earlier).collect()
}

/// Swapping partners splits the vertex at each end in two. A second swap at the same vertex could join them again.
fn part_pinches(pairs: &mut [Pair], pinches: &[[usize; 2]], vertices: &[u32]) {
    let mut split = FxHashSet::default();
    for &[first, second] in pinches {
        let ends = ends_of(&pairs[first], vertices);
        if ends.iter().all(|end| !split.contains(end)) {
            split.extend(ends);
            (pairs[first][1], pairs[second][1]) = (pairs[second][1], pairs[first][1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::{MeshBuilder, Topology, enclosed_volume, primitives};

    /// The triangles of unit cubes, in any order and without shared vertices.
    fn soup(cells: &[IVec3], random: &mut fastrand::Rng) -> Vec<[DVec3; 3]> {
        let cube = Vec::from_iter(primitives::cuboid(DVec3::ONE).unwrap().corners());
        let is_mirrored = random.bool();
        let at = |&cell: &IVec3| {
            // Mirrored neighbours have the same triangles where they touch.
            let sign = if is_mirrored { (1 - cell % 2 * 2).as_dvec3() } else { DVec3::ONE };
            cube.as_chunks().0.iter().map(move |triangle| {
                let [a, b, c] = triangle.map(|corner| corner * sign + cell.as_dvec3());
                if sign.element_product() < 0.0 { [a, c, b] } else { [a, b, c] }
            })
        };
        let mut triangles = Vec::from_iter(cells.iter().flat_map(at));
        random.shuffle(&mut triangles);
        triangles
    }

    fn mesh(triangles: &[[DVec3; 3]]) -> std::sync::Arc<Mesh> {
        let positions = triangles.as_flattened().iter().map(|corner| corner.as_vec3()).collect();
        MeshBuilder::new(Topology::Triangles, positions).build().unwrap()
    }

    #[test]
    fn cubes_that_touch_in_faces_edges_and_corners_give_closed_manifold_shells() {
        let mut flat = 0;
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let all = (0..27).map(|cell| IVec3::new(cell % 3, cell / 3 % 3, cell / 9));
            let cells = Vec::from_iter(all.filter(|&cell| cell == IVec3::ZERO || random.bool()));
            let mut triangles = soup(&cells, &mut random);
            if seed % 2 == 0 {
                // As one solid, without the walls between its cells.
                let is_filled = |point: DVec3| cells.contains(&point.round().as_ivec3());
                triangles.retain(|&[a, b, c]| !is_filled((a + b + c) / 3.0 + (b - a).cross(c - a) / 4.0));
            }
            let shells = Shells::of(&[&mesh(&triangles)]);
            let mut sides = FxHashSet::default();
            let mut volume = 0.0;
            for &ShellTriangle { vertices: [a, b, c], is_closed, .. } in shells.triangles.iter().flatten() {
                // Where four cubes meet, two triangles between them may be left back to back.
                flat += usize::from(!is_closed);
                assert!([(a, b), (b, c), (c, a)].into_iter().all(|side| sides.insert(side)), "seed {seed}");
                let [a, b, c] = [a, b, c].map(|vertex| shells.positions[vertex as usize]);
                volume += a.dot(b.cross(c)) / 6.0;
            }
            assert!(sides.iter().all(|&(from, to)| sides.contains(&(to, from))), "seed {seed}");
            assert!((volume - cells.len() as f64).abs() < 1e-9, "seed {seed}");
        }
        assert!(flat < 50, "{flat} of about 70,000");
    }

    #[test]
    fn a_cube_with_flipped_or_repeated_triangles_is_closed_and_faces_outward() {
        for seed in 0..100 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut triangles = soup(&[IVec3::ZERO], &mut random);
            triangles.iter_mut().take(seed as usize % 13).for_each(|triangle| triangle.swap(0, 1));
            triangles.extend_from_within(12 - seed as usize % 2..);
            let shells = Shells::of(&[&mesh(&triangles)]);
            assert!(shells.triangles[12..].iter().all(|repeat| !repeat.unwrap().is_closed), "seed {seed}");
            triangles.truncate(12);
            for (found, given) in
                shells.triangles.iter().zip(triangles).filter_map(|(found, given)| Some(((*found)?, given)))
            {
                let [a, b, c] = found.vertices.map(|vertex| shells.positions[vertex as usize]);
                assert!(found.is_closed && a.dot(b.cross(c)) > 0.0, "seed {seed}");
                assert_eq!(given, if found.is_flipped { [a, c, b] } else { [a, b, c] });
            }
        }
    }

    #[test]
    fn solids_in_one_place_stay_closed_beside_an_open_shell() {
        let mut triangles = soup(&[IVec3::ZERO], &mut fastrand::Rng::with_seed(1)).repeat(2);
        triangles.push([DVec3::X, DVec3::Y, DVec3::Z]);
        let shells = Shells::of(&[&mesh(&triangles)]);
        assert_eq!(shells.triangles.iter().flatten().filter(|each| each.is_closed).count(), 24);
    }

    #[test]
    fn a_seam_of_rounding_size_is_closed_and_a_real_gap_is_not() {
        for (gap, volume, is_closed) in [(1e-10, 1.0, true), (1e-3, 0.0, false)] {
            let mut triangles = soup(&[IVec3::ZERO], &mut fastrand::Rng::with_seed(1));
            // Only beside zero can such coordinates differ.
            triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += 0.5);
            triangles[0] = triangles[0].map(|corner| corner + gap);
            let mesh = mesh(&triangles);
            assert!((enclosed_volume(&[&mesh]).unwrap_or(0.0) - volume).abs() < 1e-6, "{gap}");
            assert!(
                Shells::of(&[&mesh]).triangles.iter().all(|each| each.unwrap().is_closed == is_closed),
                "{gap}"
            );
        }
    }
}
