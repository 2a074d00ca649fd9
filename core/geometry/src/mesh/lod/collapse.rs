//! Simplifies a mesh by half-edge collapse, which moves a vertex onto a neighbour. The topology is preserved: no
//! hole, rod or separate component disappears.
//!
//! A *welded vertex* stands for all of the mesh's vertices at one position. Lengths are relative to the mesh's
//! radius.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::fan::{Fan, FanTriangle, MAX_VALENCE, Neighbourhood, closest_on_segment};
use crate::mesh::Mesh;
use crate::mesh::topology::has_distinct_corners;

/// Another pass follows if a pass has removed more than one in this many welded vertices.
const MIN_PROGRESS_DIVISOR: usize = 8;

/// With no more triangles, unpromising collapses are tried too.
const MAX_EXHAUSTIVE_TRIANGLES: usize = 512;

/// The error of a collapse is an estimate, which true distances pass by up to an eighth on slender shapes. The tests
/// hold the error with this margin against them.
const ERROR_MARGIN: f32 = 1.125;

pub(super) struct Simplifier<'a> {
    mesh: &'a Mesh,
    positions: Vec<Vec3A>,
    /// Linked lists of the mesh's vertices, one list for each welded vertex.
    first_vertex: Vec<u32>,
    next_vertex: Vec<Option<u32>>,
    /// The last known error of collapsing each welded vertex. Zero means that it must be evaluated.
    costs: Vec<f32>,
    triangles: Vec<Triangle>,
    /// The triangles at each welded vertex, rebuilt for each pass: where each list starts in `adjacent`, and one
    /// more entry for the end.
    starts: Vec<u32>,
    adjacent: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Triangle {
    welded: [u32; 3],
    /// The triangle's original vertices in the mesh.
    vertices: [u32; 3],
    error: f32,
}

impl<'a> Simplifier<'a> {
    pub(super) fn new(mesh: &'a Mesh) -> Self {
        let sphere = mesh.bounds.sphere();
        let mut positions = Vec::new();
        let mut first_vertex = Vec::new();
        let mut next_vertex = Vec::new();
        let mut known = FxHashMap::with_capacity_and_hasher(mesh.offsets.len(), Default::default());
        let welded_ids = Vec::from_iter((0..).zip(&mesh.offsets).map(|(vertex, &offset)| {
            let id =
                *known.entry((offset + 0.0).to_array().map(f32::to_bits)).or_insert(positions.len() as u32);
            let earlier = first_vertex.get_mut(id as usize).map(|first| std::mem::replace(first, vertex));
            if earlier.is_none() {
                positions
                    .push(((mesh.origin - sphere.center + offset.as_dvec3()) / sphere.radius).as_vec3a());
                first_vertex.push(vertex);
            }
            next_vertex.push(earlier);
            id
        }));
        let triangle = |&vertices: &[u32; 3]| Triangle {
            welded: vertices.map(|vertex| welded_ids[vertex as usize]),
            vertices,
            error: 0.0,
        };
        let triangles = mesh
            .triangles()
            .iter()
            .map(triangle)
            .filter(|triangle| has_distinct_corners(triangle.welded))
            .collect();
        let costs = vec![0.0; positions.len()];
        Self {
            mesh,
            positions,
            first_vertex,
            next_vertex,
            costs,
            triangles,
            starts: Vec::new(),
            adjacent: Vec::new(),
        }
    }

    /// How many triangles are left.
    pub(super) fn len(&self) -> usize {
        self.triangles.len()
    }

    pub(super) fn error(&self) -> f32 {
        self.triangles.iter().map(|triangle| triangle.error).fold(0.0, f32::max) * ERROR_MARGIN
    }

    /// For each corner, the mesh's vertex at that position whose attributes are closest to those of the original
    /// vertex.
    pub(super) fn corners(&self) -> impl Iterator<Item = u32> {
        let corners =
            self.triangles.iter().flat_map(|triangle| triangle.welded.into_iter().zip(triangle.vertices));
        corners.map(|(id, old)| match self.first_vertex[id as usize] {
            only if self.next_vertex[only as usize].is_none() => only,
            first => self
                .vertices(id)
                .min_by(|&a, &b| self.attribute_distance(a, old).total_cmp(&self.attribute_distance(b, old)))
                .unwrap_or(first),
        })
    }

    pub(super) fn collapse_within(&mut self, limit: f32) {
        let mut fan = Fan::default();
        let mut has_gained_triangles = Vec::new();
        while self.costs.iter().filter(|&&cost| cost <= limit).count() * 32 > self.triangles.len() {
            self.build_adjacency();
            has_gained_triangles.clear();
            has_gained_triangles.resize(self.positions.len(), false);
            let before = self.triangles.len();
            let mut collapsed = 0;
            for source in 0..self.positions.len() {
                if self.costs[source] <= limit && !has_gained_triangles[source] {
                    collapsed += usize::from(self.try_collapse(
                        source as u32,
                        limit,
                        &mut fan,
                        &mut has_gained_triangles,
                    ));
                }
            }
            self.triangles.retain(|triangle| has_distinct_corners(triangle.welded));
            if collapsed * 2 * MIN_PROGRESS_DIVISOR <= before {
                break;
            }
        }
    }

    fn build_adjacency(&mut self) {
        self.starts.clear();
        self.starts.resize(self.positions.len() + 1, 0);
        for triangle in &self.triangles {
            for id in triangle.welded {
                self.starts[id as usize] += 1;
            }
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.adjacent.resize(self.triangles.len() * 3, 0);
        for (number, triangle) in (0..).zip(&self.triangles) {
            for id in triangle.welded {
                self.starts[id as usize] -= 1;
                self.adjacent[self.starts[id as usize] as usize] = number;
            }
        }
    }

    /// The list is from the start of the pass. It lacks the triangles gained since, and includes those removed
    /// since.
    fn adjacent_triangles(&self, id: u32) -> &[u32] {
        &self.adjacent[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }

    fn try_collapse(
        &mut self,
        source: u32,
        limit: f32,
        fan: &mut Fan,
        has_gained_triangles: &mut [bool],
    ) -> bool {
        self.costs[source as usize] = f32::INFINITY;
        if !self.collect_fan(source, fan) {
            return false;
        }
        let (targets, border_error) = match fan.neighbourhood() {
            Neighbourhood::Interior => (fan.best_targets(), 0.0),
            Neighbourhood::Border(ends) if !self.mesh.lod.is_patch => {
                (ends, closest_on_segment(ends[0].1, ends[1].1).length())
            }
            _ => return false,
        };
        let inherited = fan
            .triangles
            .iter()
            .map(|fan_triangle| self.triangles[fan_triangle.index as usize].error)
            .fold(0.0, f32::max);
        for (target, spoke) in targets {
            if has_gained_triangles[target as usize] {
                self.costs[source as usize] = 0.0;
                continue;
            }
            let displacement = fan
                .collapse_error(target, spoke)
                .max(border_error)
                .max(spoke.length() * self.attribute_weight(source, target));
            // The inherited error is zero at the source, where the displacement is greatest, and peaks further out.
            // On an arc, at least half of the displacement adds to it.
            let error = displacement.max(inherited + displacement * (0.3 + limit).max(0.5));
            if error > limit {
                self.costs[source as usize] = self.costs[source as usize].min(error);
                // The other target is even less promising.
                if error.is_finite() && self.len() > MAX_EXHAUSTIVE_TRIANGLES {
                    break;
                }
            } else if self.keeps_topology(fan, source, target) {
                self.collapse(fan, source, target, error);
                has_gained_triangles[target as usize] = true;
                return true;
            }
        }
        false
    }

    /// Collects the triangles around `centre`. Returns false if there are none, or too many.
    fn collect_fan(&self, centre: u32, fan: &mut Fan) -> bool {
        fan.triangles.clear();
        let adjacent = self.adjacent_triangles(centre);
        if adjacent.len() > MAX_VALENCE {
            return false;
        }
        for &index in adjacent {
            let corners @ [a, b, c] = self.triangles[index as usize].welded;
            if has_distinct_corners(corners) {
                let neighbours = if a == centre {
                    [b, c]
                } else if b == centre {
                    [c, a]
                } else {
                    [a, b]
                };
                let spokes =
                    neighbours.map(|other| self.positions[other as usize] - self.positions[centre as usize]);
                fan.triangles.push(FanTriangle {
                    index,
                    neighbours,
                    spokes,
                    normal: spokes[0].cross(spokes[1]),
                });
            }
        }
        !fan.triangles.is_empty()
    }

    /// The link condition: the two vertices may share no neighbours except the apexes of the removed triangles.
    /// More than two triangles must remain.
    fn keeps_topology(&self, fan: &Fan, source: u32, target: u32) -> bool {
        let mut removed = 0;
        let mut kept = 0;
        let mut apexes = [target; 2];
        for fan_triangle in &fan.triangles {
            match fan_triangle.neighbours {
                [first, apex] if first == target => apexes[0] = apex,
                [apex, last] if last == target => apexes[1] = apex,
                _ => continue,
            }
            removed += 1;
        }
        let adjacent = self.adjacent_triangles(target);
        let is_common = |other: u32| {
            fan.triangles.iter().fold(false, |found, fan_triangle| {
                found | (fan_triangle.neighbours[0] == other) | (fan_triangle.neighbours[1] == other)
            })
        };
        let triangles = adjacent.iter().map(|&triangle| self.triangles[triangle as usize].welded);
        adjacent.len() <= 4 * MAX_VALENCE
            && triangles.filter(|&welded| has_distinct_corners(welded) && !welded.contains(&source)).all(
                |welded| {
                    kept += 1;
                    welded
                        .iter()
                        .all(|&other| other == target || apexes.contains(&other) || !is_common(other))
                },
            )
            && fan.triangles.len() - removed + kept > 2
    }

    fn collapse(&mut self, fan: &Fan, source: u32, target: u32, error: f32) {
        let is_exhaustive = self.len() <= MAX_EXHAUSTIVE_TRIANGLES;
        for fan_triangle in &fan.triangles {
            let triangle = &mut self.triangles[fan_triangle.index as usize];
            triangle.welded = triangle.welded.map(|corner| if corner == source { target } else { corner });
            triangle.error = error;
            // A neighbour's collapse adds to this error, so it has seldom become cheaper.
            for other in fan_triangle.neighbours {
                let cost = &mut self.costs[other as usize];
                if is_exhaustive || cost.is_infinite() {
                    *cost = 0.0;
                }
            }
        }
        self.costs[source as usize] = f32::INFINITY;
    }

    fn vertices(&self, id: u32) -> impl Iterator<Item = u32> {
        // Where more vertices coincide, as at the tip of a cone, any of the first ones will do.
        std::iter::successors(Some(self.first_vertex[id as usize]), |&vertex| {
            self.next_vertex[vertex as usize]
        })
        .take(MAX_VALENCE)
    }

    /// The fraction of a collapse's length that counts as error because colours or a texture shift, even if the
    /// shape is unchanged.
    fn attribute_weight(&self, source: u32, target: u32) -> f32 {
        let first = self.first_vertex[source as usize] as usize;
        let other = self.first_vertex[target as usize] as usize;
        let of_colors = self.mesh.colors().map_or(0.0, |colors| {
            let to_other = |vertex: u32| {
                (Vec4::from(colors[vertex as usize].to_array()) - Vec4::from(colors[other].to_array())).abs()
            };
            self.vertices(source).map(|vertex| to_other(vertex).max_element()).fold(0.0, f32::max)
        });
        let on_a_seam = |uvs: &[_]| self.vertices(source).any(|vertex| uvs[vertex as usize] != uvs[first]);
        of_colors.max(self.mesh.uvs().map_or(0.0, |uvs| if on_a_seam(uvs) { 1.0 } else { 0.05 })).min(1.0)
    }

    fn attribute_distance(&self, a: u32, b: u32) -> f32 {
        let mesh = self.mesh;
        let a = a as usize;
        let b = b as usize;
        mesh.normals().map_or(0.0, |normals| normals[a].distance_squared(normals[b]))
            + mesh.uvs().map_or(0.0, |uvs| uvs[a].distance_squared(uvs[b]))
            + mesh.colors().map_or(0.0, |colors| {
                Vec4::from(colors[a].to_array()).distance_squared(colors[b].to_array().into())
            })
    }
}
