//! Sorts triangles into manifold shells, as 3MF demands.
//!
//! Welding by position joins solids that merely touch. So each half-edge is paired with an opposite one, and only
//! corners that are joined through such pairs share a vertex.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::disjoint_sets::DisjointSets;
use super::half_edge::{HalfEdge, for_each_edge, has_distinct_corners};
use super::orient::orient;
use super::sew::SewnMesh;
use crate::mesh::Mesh;

/// Each round splits at least one non-manifold edge at each vertex.
const MAX_SPLIT_ROUNDS: usize = 32;
/// How many half-edges are searched for a partner, so that an edge with many triangles takes linear time.
const MAX_PARTNER_CANDIDATES: usize = 8;
/// A tetrahedron is the smallest closed shell.
const MIN_SHELL_TRIANGLES: usize = 4;

/// The triangles of some meshes, sorted into manifold shells with shared vertices.
#[derive(Debug)]
pub struct Shells {
    /// The vertices. Where shells touch, each has its own.
    pub positions: Vec<DVec3>,
    /// One entry for each triangle of the concatenated meshes. A triangle with two coincident corners gives `None`.
    pub triangles: Vec<Option<ShellTriangle>>,
}

/// A triangle of [`Shells`].
#[derive(Debug, Clone, Copy)]
pub struct ShellTriangle {
    /// Indices of the positions.
    pub vertices: [u32; 3],
    /// Whether each edge of the triangle's shell has exactly one half-edge in each direction.
    pub is_closed: bool,
    /// Whether the last two corners are swapped, so that the triangle faces outward as its neighbours do.
    pub is_flipped: bool,
}

/// Two opposite half-edges, the ascending one first.
type Pair = [HalfEdge; 2];

impl Shells {
    /// The shells of all the meshes together.
    pub fn of(meshes: &[&Mesh]) -> Self {
        let SewnMesh { mut positions, mut triangles, is_closed } = SewnMesh::new(meshes);
        let flipped =
            if is_closed { vec![false; triangles.len()] } else { orient(&mut triangles, &mut positions) };
        let (mut pairs, manifold_count) = pair_half_edges(&triangles);
        let mut round = 0;
        let (vertices, non_manifold) = loop {
            let vertices = vertices_of(triangles.len(), &pairs);
            let non_manifold = non_manifold_pairs(&pairs, manifold_count, &vertices);
            if non_manifold.is_empty() || round == MAX_SPLIT_ROUNDS {
                break (vertices, non_manifold);
            }
            split_non_manifold(&mut pairs, &non_manifold, &vertices);
            round += 1;
        };

        let (shell_of, count) = connected_components(triangles.len(), &pairs).numbered();
        let mut sizes = vec![0; count];
        let mut paired_half_edges = vec![0; count];
        for &shell in &shell_of {
            sizes[shell as usize] += 1;
        }
        for pair in &pairs {
            paired_half_edges[shell_of[pair[0].triangle()] as usize] += 2;
        }
        for [pair, _] in non_manifold {
            paired_half_edges[shell_of[pairs[pair][0].triangle()] as usize] = 0;
        }

        let mut shells = Self { positions: Vec::new(), triangles: Vec::new() };
        let mut numbers = vec![None; vertices.len()];
        let all = triangles.into_iter().zip(vertices.as_chunks::<3>().0).zip(shell_of).zip(flipped);
        for (((welded, own), shell), is_flipped) in all {
            let size = sizes[shell as usize];
            let is_closed = size >= MIN_SHELL_TRIANGLES && paired_half_edges[shell as usize] == 3 * size;
            let number = |corner: usize| {
                *numbers[own[corner] as usize].get_or_insert_with(|| {
                    shells.positions.push(positions[welded[corner] as usize]);
                    shells.positions.len() as u32 - 1
                })
            };
            let triangle = has_distinct_corners(welded).then(|| ShellTriangle {
                vertices: [0, 1, 2].map(number),
                is_closed,
                is_flipped,
            });
            shells.triangles.push(triangle);
        }
        shells.face_outward();
        shells
    }

    /// Flips the closed shells if their total volume is negative. A single inward shell may be a void in another.
    fn face_outward(&mut self) {
        let origin = self.positions.first().copied().unwrap_or_default();
        let volume = |triangle: &ShellTriangle| {
            let [a, b, c] = triangle.vertices.map(|vertex| self.positions[vertex as usize] - origin);
            a.dot(b.cross(c))
        };
        let closed = self.triangles.iter().flatten().filter(|triangle| triangle.is_closed);
        if closed.map(volume).sum::<f64>() < 0.0 {
            for triangle in self.triangles.iter_mut().flatten().filter(|triangle| triangle.is_closed) {
                triangle.vertices.swap(1, 2);
                triangle.is_flipped ^= true;
            }
        }
    }
}

/// The pairs, and how many of them lie on manifold edges. Those come first.
fn pair_half_edges(triangles: &[[u32; 3]]) -> (Vec<Pair>, usize) {
    let mut pairs = Vec::new();
    let mut non_manifold_edges = Vec::new();
    for_each_edge(triangles, |half_edges| match *half_edges {
        [a, b] if a.ascending != b.ascending => pairs.push(ordered(a, b)),
        [_] | [_, _] => {}
        _ => non_manifold_edges.push(half_edges.to_vec()),
    });
    let manifold_count = pairs.len();
    let mut components = connected_components(triangles.len(), &pairs);
    let apex =
        |half_edge: &HalfEdge| triangles[half_edge.triangle()][(half_edge.corners[0] as usize + 2) % 3];
    for mut half_edges in non_manifold_edges {
        // Where two solids share a triangle, its two copies are paired first, each with another triangle. Paired
        // with each other they would enclose nothing.
        let apexes =
            FxHashSet::from_iter(half_edges.iter().map(|half_edge| (apex(half_edge), half_edge.ascending)));
        let has_twin = |half_edge: &HalfEdge| apexes.contains(&(apex(half_edge), !half_edge.ascending));
        // Half-edges of one connected component belong together. So, as a rule, do neighbours in the list, since
        // files list solids one by one.
        for (is_by_component, takes_twins) in [(true, false), (false, false), (false, true)] {
            let mut component = |half_edge: &HalfEdge| {
                if is_by_component { components.find(half_edge.triangle() as u32) } else { 0 }
            };
            half_edges.sort_by_cached_key(|half_edge| {
                (component(half_edge), !has_twin(half_edge), half_edge.triangle())
            });
            let mut unpaired = Vec::<HalfEdge>::new();
            for half_edge in half_edges {
                let partner = (0..unpaired.len()).rev().take(MAX_PARTNER_CANDIDATES).filter(|&at| {
                    let other = &unpaired[at];
                    other.ascending != half_edge.ascending
                        && component(other) == component(&half_edge)
                        && (takes_twins || apex(other) != apex(&half_edge))
                });
                match partner.min_by_key(|&at| !has_twin(&unpaired[at])) {
                    Some(at) => pairs.push(ordered(unpaired.remove(at), half_edge)),
                    None => unpaired.push(half_edge),
                }
            }
            half_edges = unpaired;
        }
    }
    (pairs, manifold_count)
}

fn ordered(a: HalfEdge, b: HalfEdge) -> Pair {
    if a.ascending { [a, b] } else { [b, a] }
}

fn connected_components(triangles: usize, pairs: &[Pair]) -> DisjointSets {
    let mut sets = DisjointSets::new(triangles);
    for [a, b] in pairs {
        sets.join(a.triangle() as u32, b.triangle() as u32);
    }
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

fn ends_of([half_edge, _]: &Pair, vertices: &[u32]) -> [u32; 2] {
    half_edge.corners.map(|corner| vertices[corner as usize])
}

/// The pairs that still share both vertices with another pair, where a shell touches itself along an edge.
fn non_manifold_pairs(pairs: &[Pair], manifold_count: usize, vertices: &[u32]) -> Vec<[usize; 2]> {
    let mut pair_at_edge = FxHashMap::default();
    let with_earlier =
        |index: usize| Some([pair_at_edge.insert(ends_of(&pairs[index], vertices), index)?, index]);
    (manifold_count..pairs.len()).filter_map(with_earlier).collect()
}

/// Swapping partners splits the vertex at each end in two. A second swap at the same vertex could join them again.
fn split_non_manifold(pairs: &mut [Pair], non_manifold: &[[usize; 2]], vertices: &[u32]) {
    let mut split = FxHashSet::default();
    for &[first, second] in non_manifold {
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
            let mut half_edges = FxHashSet::default();
            let mut volume = 0.0;
            for &ShellTriangle { vertices: [a, b, c], is_closed, .. } in shells.triangles.iter().flatten() {
                // Where four cubes meet, two triangles between them may be left back to back.
                flat += usize::from(!is_closed);
                assert!(
                    [(a, b), (b, c), (c, a)].into_iter().all(|half_edge| half_edges.insert(half_edge)),
                    "seed {seed}"
                );
                let [a, b, c] = [a, b, c].map(|vertex| shells.positions[vertex as usize]);
                volume += a.dot(b.cross(c)) / 6.0;
            }
            assert!(half_edges.iter().all(|&(from, to)| half_edges.contains(&(to, from))), "seed {seed}");
            assert!((volume - cells.len() as f64).abs() < 1e-9, "seed {seed}");
        }
        assert!(flat < 50, "{flat} of about 70,000");
    }

    #[test]
    fn a_cube_with_flipped_or_repeated_triangles_is_closed_and_faces_outward() {
        for seed in 0..100 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut triangles = soup(&[IVec3::ZERO], &mut random);
            for triangle in triangles.iter_mut().take(seed as usize % 13) {
                triangle.swap(0, 1);
            }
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
        assert_eq!(shells.triangles.iter().flatten().filter(|triangle| triangle.is_closed).count(), 24);
    }

    #[test]
    fn a_seam_of_rounding_size_is_closed_and_a_real_gap_is_not() {
        for (gap, volume, is_closed) in [(1e-10, 1.0, true), (1e-3, 0.0, false)] {
            let mut triangles = soup(&[IVec3::ZERO], &mut fastrand::Rng::with_seed(1));
            // Only beside zero can such coordinates differ.
            for corner in triangles.as_flattened_mut() {
                *corner += 0.5;
            }
            triangles[0] = triangles[0].map(|corner| corner + gap);
            let mesh = mesh(&triangles);
            assert!((enclosed_volume(&[&mesh]).unwrap_or(0.0) - volume).abs() < 1e-6, "{gap}");
            assert!(
                Shells::of(&[&mesh])
                    .triangles
                    .iter()
                    .all(|triangle| triangle.unwrap().is_closed == is_closed),
                "{gap}"
            );
        }
    }
}
