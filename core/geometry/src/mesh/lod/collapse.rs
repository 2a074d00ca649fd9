//! Simplifies by moving places onto their neighbours. No hole, rod or loose piece disappears.
//!
//! A *place* is all the vertices at one position. Lengths are shares of the mesh's radius.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::fan::{Blade, Fan, Rim, WIDEST, nearest_on_line};
use crate::mesh::Mesh;
use crate::mesh::topology::has_sides;

/// Another pass follows if one has taken away more than this share of the places.
const WORTH_A_PASS: usize = 8;

/// With no more triangles, no likely loser is passed over.
const THOROUGH: usize = 512;

pub(super) struct Collapser<'a> {
    mesh: &'a Mesh,
    positions: Vec<Vec3A>,
    /// The first vertex of each place, and after each vertex the next of its place.
    first_vertex: Vec<u32>,
    next_vertex: Vec<Option<u32>>,
    /// The error that moving each place would give, as far as is known. Zero if it is yet to be looked at.
    prices: Vec<f32>,
    triangles: Vec<Triangle>,
    /// For one pass, the triangles at each place: where they start in `around`, and one more for the end.
    starts: Vec<u32>,
    around: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Triangle {
    places: [u32; 3],
    /// The vertices that it had in the mesh.
    vertices: [u32; 3],
    error: f32,
}

impl<'a> Collapser<'a> {
    pub(super) fn new(mesh: &'a Mesh) -> Self {
        let sphere = mesh.bounds.sphere();
        let mut positions = Vec::new();
        let mut first_vertex = Vec::new();
        let mut next_vertex = Vec::new();
        let mut known = FxHashMap::with_capacity_and_hasher(mesh.offsets.len(), Default::default());
        let place_of = Vec::from_iter((0..).zip(&mesh.offsets).map(|(vertex, &offset)| {
            let place =
                *known.entry((offset + 0.0).to_array().map(f32::to_bits)).or_insert(positions.len() as u32);
            let earlier = first_vertex.get_mut(place as usize).map(|first| std::mem::replace(first, vertex));
            if earlier.is_none() {
                positions
                    .push(((mesh.origin - sphere.center + offset.as_dvec3()) / sphere.radius).as_vec3a());
                first_vertex.push(vertex);
            }
            next_vertex.push(earlier);
            place
        }));
        let triangle = |&vertices: &[u32; 3]| Triangle {
            places: vertices.map(|vertex| place_of[vertex as usize]),
            vertices,
            error: 0.0,
        };
        let triangles = mesh.triangles().iter().map(triangle).filter(|each| has_sides(each.places)).collect();
        let prices = vec![0.0; positions.len()];
        let starts = Vec::new();
        let around = Vec::new();
        Self { mesh, positions, first_vertex, next_vertex, prices, triangles, starts, around }
    }

    /// How many triangles are left.
    pub(super) fn len(&self) -> usize {
        self.triangles.len()
    }

    pub(super) fn error(&self) -> f32 {
        self.triangles.iter().map(|triangle| triangle.error).fold(0.0, f32::max)
    }

    /// For each corner, the vertex at its place that is most like the one that it had.
    pub(super) fn corners(&self) -> impl Iterator<Item = u32> {
        let corners =
            self.triangles.iter().flat_map(|triangle| triangle.places.into_iter().zip(triangle.vertices));
        corners.map(|(place, old)| match self.first_vertex[place as usize] {
            only if self.next_vertex[only as usize].is_none() => only,
            first => self
                .vertices(place)
                .min_by(|&a, &b| self.unlikeness(a, old).total_cmp(&self.unlikeness(b, old)))
                .unwrap_or(first),
        })
    }

    pub(super) fn collapse_within(&mut self, limit: f32) {
        let mut fan = Fan::default();
        let mut is_grown = Vec::new();
        while self.prices.iter().filter(|&&price| price <= limit).count() * 32 > self.triangles.len() {
            self.index_triangles();
            is_grown.clear();
            is_grown.resize(self.positions.len(), false);
            let before = self.triangles.len();
            let mut moved = 0;
            for place in 0..self.positions.len() {
                if self.prices[place] <= limit && !is_grown[place] {
                    moved += usize::from(self.try_to_move(place as u32, limit, &mut fan, &mut is_grown));
                }
            }
            self.triangles.retain(|triangle| has_sides(triangle.places));
            if moved * 2 * WORTH_A_PASS <= before {
                break;
            }
        }
    }

    fn index_triangles(&mut self) {
        self.starts.clear();
        self.starts.resize(self.positions.len() + 1, 0);
        self.triangles
            .iter()
            .flat_map(|triangle| triangle.places)
            .for_each(|place| self.starts[place as usize] += 1);
        self.starts.iter_mut().fold(0, |before, count| {
            *count += before;
            *count
        });
        self.around.resize(self.triangles.len() * 3, 0);
        for (number, triangle) in (0..).zip(&self.triangles) {
            for place in triangle.places {
                self.starts[place as usize] -= 1;
                self.around[self.starts[place as usize] as usize] = number;
            }
        }
    }

    /// It lacks what the place has gained in this pass, and has triangles that have gone since.
    fn listed_at(&self, place: u32) -> &[u32] {
        &self.around[self.starts[place as usize] as usize..self.starts[place as usize + 1] as usize]
    }

    fn try_to_move(&mut self, place: u32, limit: f32, fan: &mut Fan, is_grown: &mut [bool]) -> bool {
        self.prices[place as usize] = f32::INFINITY;
        if !self.spread(place, fan) {
            return false;
        }
        let (targets, off_border) = match fan.rim() {
            Rim::Closed => (fan.likeliest(), 0.0),
            Rim::Open(ends) if !self.mesh.proxies.is_patch => {
                (ends, nearest_on_line(ends[0].1, ends[1].1).length())
            }
            _ => return false,
        };
        let inherited =
            fan.blades.iter().map(|blade| self.triangles[blade.triangle as usize].error).fold(0.0, f32::max);
        for (target, arm) in targets {
            if is_grown[target as usize] {
                self.prices[place as usize] = 0.0;
                continue;
            }
            let shift =
                fan.shift(target, arm).max(off_border).max(arm.length() * self.contrast(place, target));
            // The old error is zero at the place, where the shift is greatest, and peaks further out. The tests hold this estimate
            // against true distances.
            let error = shift.max(inherited + shift * (0.3 + limit));
            if error > limit {
                self.prices[place as usize] = self.prices[place as usize].min(error);
                // The other target is less likely still.
                if error.is_finite() && self.len() > THOROUGH {
                    break;
                }
            } else if self.keeps_topology(fan, place, target) {
                self.move_to(fan, place, target, error);
                is_grown[target as usize] = true;
                return true;
            }
        }
        false
    }

    /// Says whether the fan is one to work with.
    fn spread(&self, place: u32, fan: &mut Fan) -> bool {
        fan.blades.clear();
        for &triangle in Some(self.listed_at(place)).filter(|all| all.len() <= WIDEST).unwrap_or_default() {
            let all @ [a, b, c] = self.triangles[triangle as usize].places;
            if has_sides(all) {
                let places = if a == place {
                    [b, c]
                } else if b == place {
                    [c, a]
                } else {
                    [a, b]
                };
                let arms =
                    places.map(|other| self.positions[other as usize] - self.positions[place as usize]);
                fan.blades.push(Blade { triangle, places, arms, normal: arms[0].cross(arms[1]) });
            }
        }
        !fan.blades.is_empty()
    }

    /// The two may have no neighbour in common but those of the triangles that go, and something must be left.
    fn keeps_topology(&self, fan: &Fan, place: u32, target: u32) -> bool {
        let mut going = 0;
        let mut staying = 0;
        let mut apexes = [target; 2];
        for blade in &fan.blades {
            match blade.places {
                [first, apex] if first == target => apexes[0] = apex,
                [apex, last] if last == target => apexes[1] = apex,
                _ => continue,
            }
            going += 1;
        }
        let listed = self.listed_at(target);
        let is_common = |other: u32| {
            fan.blades
                .iter()
                .fold(false, |found, blade| found | (blade.places[0] == other) | (blade.places[1] == other))
        };
        let triangles = listed.iter().map(|&triangle| self.triangles[triangle as usize].places);
        listed.len() <= 4 * WIDEST
            && triangles.filter(|&places| has_sides(places) && !places.contains(&place)).all(|places| {
                staying += 1;
                places.iter().all(|&other| other == target || apexes.contains(&other) || !is_common(other))
            })
            && fan.blades.len() - going + staying > 2
    }

    fn move_to(&mut self, fan: &Fan, place: u32, target: u32, error: f32) {
        let is_thorough = self.len() <= THOROUGH;
        for blade in &fan.blades {
            let triangle = &mut self.triangles[blade.triangle as usize];
            triangle.places = triangle.places.map(|each| if each == place { target } else { each });
            triangle.error = error;
            // A neighbour's move now comes on top of this one, so it has seldom become cheaper.
            for other in blade.places {
                let price = &mut self.prices[other as usize];
                if is_thorough || price.is_infinite() {
                    *price = 0.0;
                }
            }
        }
        self.prices[place as usize] = f32::INFINITY;
    }

    fn vertices(&self, place: u32) -> impl Iterator<Item = u32> {
        // Where more meet, as at the tip of a cone, any of these will do.
        std::iter::successors(Some(self.first_vertex[place as usize]), |&vertex| {
            self.next_vertex[vertex as usize]
        })
        .take(WIDEST)
    }

    /// The share of a move that shows, as a shift of colours or of a texture, even if the shape stays.
    fn contrast(&self, place: u32, target: u32) -> f32 {
        let first = self.first_vertex[place as usize] as usize;
        let other = self.first_vertex[target as usize] as usize;
        let of_colors = self.mesh.colors().map_or(0.0, |colors| {
            let to_other = |vertex: u32| {
                (Vec4::from(colors[vertex as usize].to_array()) - Vec4::from(colors[other].to_array())).abs()
            };
            self.vertices(place).map(|vertex| to_other(vertex).max_element()).fold(0.0, f32::max)
        });
        let on_a_seam = |uvs: &[_]| self.vertices(place).any(|vertex| uvs[vertex as usize] != uvs[first]);
        of_colors.max(self.mesh.uvs().map_or(0.0, |uvs| if on_a_seam(uvs) { 1.0 } else { 0.05 })).min(1.0)
    }

    fn unlikeness(&self, a: u32, b: u32) -> f32 {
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
