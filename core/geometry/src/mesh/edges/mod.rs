//! The lines that a view draws over a mesh. They have the mesh's origin, so the blocks made for it place them too.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::topology::{Side, for_each_edge, has_sides, renumbered};
use super::{Mesh, MeshBuilder, Topology};

/// The cosine of 0.1°. Triangles that meet at less than that are taken as one plane.
const COPLANAR: f64 = 0.999_998_5;
/// The cosine of 0.003°. However gently a surface bends, it may turn away there.
const UNBENT: f64 = 1.0 - 1e-9;
/// How many radians a wing may follow a hollow face. Averaged normals show only half the turn at a face's border,
/// and even then its tip sinks by just a 128th of the radius.
const WING_TURN: f64 = 0.0625;
/// Across a sliver, the normals differ by less than these radians, and by their noise.
const MIN_TURN: f64 = 1e-3;
/// More lines than this would take over a gigabyte on a device.
const MAX_LINES: usize = 1 << 22;
/// A mesh has about one and a half contours for each triangle.
const MAX_CONTOURED: usize = 1 << 19;

/// Which lines of a mesh of triangles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// The edges among its [`Subshapes`](super::Subshapes).
    Edges,
    /// The other sides at which it bends. Each shows only while the surface turns away there.
    Silhouettes,
    /// Every side but those that divide a plane.
    Wireframe,
}

/// One straight line, and the faces that meet in it.
#[derive(Clone, Copy)]
pub(super) struct Line {
    ends: [u32; 2],
    wings: [Vec3; 2],
}

pub(super) struct Tracery {
    /// The stretches of all edges, each with the id of its edge.
    pub(super) stretches: Vec<(u64, Line)>,
    /// Where the stretch between two places is, the lower place first.
    stretch_at: FxHashMap<[u32; 2], usize>,
    face_widths: FxHashMap<Option<u64>, f64>,
    meshes: [OnceLock<Option<Arc<Mesh>>>; 3],
}

impl LineKind {
    /// Computed on first use. `None` if there are no such lines, or too many.
    pub fn of(self, mesh: &Mesh) -> Option<&Arc<Mesh>> {
        let tracery = (mesh.topology == Topology::Triangles).then(|| mesh.tracery())?;
        let trace = || match self {
            Self::Edges => mesh.drawn(tracery.stretches.iter().map(|&(_, line)| line).collect(), false),
            Self::Silhouettes if Self::skips_silhouettes_of(mesh) => None,
            Self::Silhouettes | Self::Wireframe => {
                mesh.drawn(tracery.bends(mesh, self), self == Self::Silhouettes)
            }
        };
        tracery.meshes[self as usize].get_or_init(trace).as_ref()
    }

    /// Whether the mesh has too many triangles to be given contours.
    pub fn skips_silhouettes_of(mesh: &Mesh) -> bool {
        mesh.triangle_count() > MAX_CONTOURED
    }
}

impl Mesh {
    /// For lines that a view has traced on a surface: two vectors for each, from the line across the faces that meet in
    /// it. A border has zero for the second. Drawn along them, a line lies in its faces and hides as they do.
    pub fn wings(&self) -> Option<&[[Vec3; 2]]> {
        Some(&self.wings[..]).filter(|wings| !wings.is_empty())
    }

    /// Whether each line is to show only while both its [`wings`](Self::wings) appear on the same side of it.
    pub fn is_contours(&self) -> bool {
        self.is_contours
    }

    pub(super) fn tracery(&self) -> &Tracery {
        self.tracery.get_or_init(|| Box::new(Tracery::new(self)))
    }

    pub(super) fn drawn(&self, lines: Vec<Line>, is_contours: bool) -> Option<Arc<Self>> {
        let lines = Some(lines).filter(|lines| lines.len() <= MAX_LINES)?;
        let ends = lines.iter().flat_map(|line| line.ends).map(|end| self.offsets[end as usize]).collect();
        let mut mesh = MeshBuilder::from_offsets(Topology::Lines, self.origin, ends).build().ok()?;
        let new = Arc::get_mut(&mut mesh).expect("it was just made");
        new.wings = lines.iter().map(|line| line.wings).collect();
        new.is_contours = is_contours;
        Some(mesh)
    }

    /// The vertices at the two corners that name a side of a triangle, and at its far corner.
    fn vertices_from(&self, [start, end]: [u32; 2]) -> [u32; 3] {
        let far = start / 3 * 9 + 3 - start - end;
        [start, end, far].map(|corner| self.indices[corner as usize])
    }

    /// From a side of a triangle straight across to the far corner.
    fn height_over(&self, side: [u32; 2]) -> DVec3 {
        let [start, end, far] = self.vertices_from(side).map(|vertex| self.offset(vertex));
        (far - start).reject_from_normalized((end - start).normalize_or_zero())
    }

    /// The radius of the surface across a side, if its normals say that it is hollow there.
    fn hollow_radius(&self, side: [u32; 2]) -> Option<f64> {
        let normals = self.normals()?;
        let height = self.height_over(side);
        let vertices = self.vertices_from(side);
        let [start, end, far] = vertices.map(|vertex| self.offset(vertex));
        let [at_start, at_end, at_far] = vertices.map(|vertex| normals[vertex as usize].as_dvec3());
        // The normals may turn along the side too, which must not count.
        let at_foot = at_start.lerp(at_end, (far - start).dot(end - start) / start.distance_squared(end));
        let turn = (at_foot - at_far).dot(height.normalize_or_zero());
        (turn > MIN_TURN).then(|| height.length() / turn)
    }
}

impl Tracery {
    fn new(mesh: &Mesh) -> Self {
        let subshapes = mesh.subshapes();
        let mut stretches = Vec::new();
        let mut stretch_at = FxHashMap::default();
        let mut is_on_edge = vec![false; mesh.offsets.len()];
        for edge in subshapes.edges() {
            for &ends in edge.indices.array_windows() {
                let places = between(ends.map(|end| subshapes.places[end as usize]));
                places.iter().for_each(|&place| is_on_edge[place as usize] = true);
                stretch_at.insert(places, stretches.len());
                stretches.push((edge.id, Line { ends, wings: [Vec3::ZERO; 2] }));
            }
        }

        let mut sides = Vec::new();
        let mut measures = FxHashMap::<_, (f64, f64)>::default();
        for (triangle, &indices) in (0..).zip(mesh.triangles()) {
            let places = indices.map(|index| subshapes.places[index as usize]);
            let (area, perimeter) = measures.entry(subshapes.face_of(triangle)).or_default();
            *area += mesh.area_normal(indices).length() * 0.5;
            for corners in [[0, 1], [1, 2], [2, 0]].into_iter().filter(|_| has_sides(places)) {
                let ends = between(corners.map(|corner| places[corner as usize]));
                if ends.iter().all(|&end| is_on_edge[end as usize])
                    && let Some(&stretch) = stretch_at.get(&ends)
                {
                    *perimeter += mesh.offset(ends[0]).distance(mesh.offset(ends[1]));
                    sides.push((stretch, corners.map(|corner| triangle * 3 + corner)));
                }
            }
        }
        // This is the width of a strip and the radius of a disc. A triangle's own height says little, if it is a sliver.
        let width = |(area, perimeter): (f64, f64)| (2.0 * area / perimeter).min(area.sqrt());
        let face_widths = measures.into_iter().map(|(face, measure)| (face, width(measure))).collect();

        let mut tracery = Self { stretches, stretch_at, face_widths, meshes: Default::default() };
        for (stretch, corners) in sides {
            let wing = tracery.wing(mesh, corners);
            let wings = &mut tracery.stretches[stretch].1.wings;
            wings[usize::from(wings[0] != Vec3::ZERO)] = wing;
        }
        tracery
    }

    fn wing(&self, mesh: &Mesh, corners: [u32; 2]) -> Vec3 {
        let width = self.face_widths[&mesh.subshapes().face_of(corners[0] / 3)];
        let height = mesh.height_over(corners);
        // A wing is flat, so on a hollow face a long one would come out at the other side of a thin wall.
        let longest =
            mesh.hollow_radius(corners).map_or(width, |radius| height.length().max(radius * WING_TURN));
        (height.normalize_or_zero() * width.min(longest)).as_vec3()
    }

    fn bends(&self, mesh: &Mesh, kind: LineKind) -> Vec<Line> {
        let places = &mesh.subshapes().places;
        let mut lines = Vec::new();
        let normal = |side: &Side| mesh.area_normal(mesh.triangles()[side.triangle()]).normalize_or_zero();
        for_each_edge(&renumbered(mesh, places), |sides| {
            let ends = sides[0].corners.map(|corner| mesh.indices[corner as usize]);
            let is_edge = || self.stretch_at.contains_key(&between(ends.map(|end| places[end as usize])));
            let flat = if kind == LineKind::Silhouettes { UNBENT } else { COPLANAR };
            let wings = match (sides, kind) {
                ([a, b], _) if normal(a).dot(normal(b)) > flat => return,
                // The surface curves away here, so a longer wing would stand off it.
                ([a, b], LineKind::Silhouettes) if !is_edge() => {
                    [a, b].map(|side| mesh.height_over(side.corners).as_vec3())
                }
                (_, LineKind::Silhouettes) => return,
                _ => [0, 1].map(|at| sides.get(at).map_or(Vec3::ZERO, |side| self.wing(mesh, side.corners))),
            };
            lines.push(Line { ends, wings });
        });
        lines
    }
}

fn between([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
