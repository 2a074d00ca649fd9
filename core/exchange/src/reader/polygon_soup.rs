//! Sorts the polygons, lines and points of a file into bodies, and makes their meshes.

use std::ops::Range;

use pleach_geometry::glam::{Affine2, DVec3, Vec2, Vec3};
use pleach_geometry::{CREASE_COSINE, Color, MeshBuilder, Topology, build_with_progress, choose_origin};
use pleach_scene::{Body, Edit};
use rustc_hash::FxHashMap;

use super::materials::VertexColors;
use super::triangulation::Triangulator;
use super::{ImportJob, MaterialTable, ReadError};

/// How many earlier corners at the same position a new corner is compared with. Beyond that the vertex is duplicated.
const MAX_WELD_CANDIDATES: usize = 8;
const NONE: u32 = u32::MAX;

/// Normals are split at the same angle at which crease edges are drawn.
pub(crate) fn crease_angle() -> f64 {
    CREASE_COSINE.acos()
}

#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Corner {
    /// An index of [`PolygonSoup::positions`].
    pub(crate) position: u32,
    /// A normal that is zero or not finite counts as absent.
    pub(crate) normal: Vec3,
    pub(crate) uv: Option<Vec2>,
    /// In sRGB.
    pub(crate) color: Option<[u8; 4]>,
}

/// The part and the material that a polygon, line or point is assigned to. The material is an index of the
/// [`MaterialTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Assignment {
    pub(crate) part: usize,
    pub(crate) material_index: Option<usize>,
}

/// What the elements of one body have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BodyKey {
    assignment: Assignment,
    topology: Topology,
    has_normals: bool,
    has_uvs: bool,
    has_colors: bool,
    /// Translucent elements are blended, which would let the opaque ones show through each other.
    is_opaque: bool,
}

/// A body that is still collecting elements.
struct PendingBody {
    key: BodyKey,
    /// Each vertex, with the index of the previous vertex at the same position.
    vertices: Vec<(Corner, u32)>,
    indices: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct PolygonSoup {
    pub(crate) positions: Vec<DVec3>,
    /// For each position, the pending body that used it last, and its vertex in that body.
    last_use: Vec<[u32; 2]>,
    pending: Vec<PendingBody>,
    by_key: FxHashMap<BodyKey, usize>,
    current: usize,
    /// Whether any colour is not wholly transparent.
    has_opacity: bool,
    triangulator: Triangulator,
}

impl Corner {
    pub(crate) fn at(position: u32) -> Self {
        Self { position, ..Self::default() }
    }

    fn has_normal(&self) -> bool {
        self.normal != Vec3::ZERO && self.normal.is_finite()
    }
}

impl PolygonSoup {
    /// `corners` must have at least three entries.
    pub(crate) fn add_polygon(
        &mut self,
        assignment: Assignment,
        corners: &[Corner],
    ) -> Result<(), ReadError> {
        self.begin_element(assignment, Topology::Triangles, corners)?;
        if let [_, _, _] = corners {
            for corner in corners {
                self.push(corner);
            }
        } else {
            self.triangulator
                .triangulate(corners.len(), |corner| self.positions[corners[corner].position as usize])?;
            for index in 0..self.triangulator.triangles.len() {
                self.push(&corners[self.triangulator.triangles[index] as usize]);
            }
        }
        Ok(())
    }

    /// `corners` must have at least two entries.
    pub(crate) fn add_polyline(
        &mut self,
        assignment: Assignment,
        corners: &[Corner],
    ) -> Result<(), ReadError> {
        self.begin_element(assignment, Topology::Lines, corners)?;
        for corner in corners.windows(2).flatten() {
            self.push(corner);
        }
        Ok(())
    }

    pub(crate) fn add_point(&mut self, assignment: Assignment, corner: Corner) -> Result<(), ReadError> {
        self.begin_element(assignment, Topology::Points, &[corner])?;
        self.push(&corner);
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// Builds the bodies of each of `count` parts. `phase` is the range of the job's progress that this takes.
    pub(crate) fn finish(
        self,
        count: usize,
        phase: Range<f64>,
        material_table: &mut MaterialTable,
        job: &mut ImportJob,
        edit: &mut Edit<'_>,
    ) -> Result<Vec<Vec<Body>>, ReadError> {
        let Self { positions, mut pending, triangulator, last_use, has_opacity, .. } = self;
        drop(last_use);
        if triangulator.has_self_intersection {
            job.warnings.add("some polygons cross themselves, so their triangles overlap");
        }
        job.progress.begin_phase(phase);
        let total = pending.iter().map(|body| body.indices.len()).sum();
        let mut done = 0;
        pending.sort_by_key(|body| body.key.assignment.part);
        // With one origin for a part, its bodies round alike and meet without gaps.
        let mut origins = vec![DVec3::ZERO; count];
        for of_part in pending.chunk_by(|a, b| a.key.assignment.part == b.key.assignment.part) {
            let corners = of_part.iter().flat_map(|body| &body.vertices);
            origins[of_part[0].key.assignment.part] =
                choose_origin(corners.map(|(corner, _)| positions[corner.position as usize]));
        }

        let mut bodies = vec![Vec::new(); count];
        for mut body in pending {
            let Assignment { part, material_index } = body.key.assignment;
            let size = body.indices.len();
            let vertex_colors = body.classify_colors(has_opacity, job);
            if body.is_distorted(&positions, origins[part]) {
                job.warnings.add(
                    "a part is so wide beside its details that they are distorted: a mesh keeps 7 digits",
                );
            }
            let builder = body.into_builder(
                &positions,
                origins[part],
                vertex_colors,
                material_table.uv_transform(material_index),
            );
            let on_progress = |fraction: f64| {
                job.progress.report(done + (size as f64 * fraction) as usize, total).map_err(ReadError::from)
            };
            let mesh = build_with_progress(builder, on_progress)?;
            on_progress(1.0)?;
            bodies[part].push(Body::new(mesh, material_table.material(material_index, vertex_colors, edit)?));
            done += size;
        }
        Ok(bodies)
    }

    /// Validates the corners of an element, and selects the pending body that it belongs to.
    fn begin_element(
        &mut self,
        assignment: Assignment,
        topology: Topology,
        corners: &[Corner],
    ) -> Result<(), ReadError> {
        let count = self.positions.len();
        let is_surface = topology == Topology::Triangles;
        let mut key = BodyKey {
            assignment,
            topology,
            has_normals: is_surface,
            has_uvs: is_surface,
            has_colors: false,
            is_opaque: true,
        };
        for corner @ Corner { position: index, .. } in corners {
            match self.positions.get(*index as usize) {
                Some(position) if position.is_finite() => {}
                Some(_) => return Err(ReadError::malformed(format!("vertex {index} is not finite"))),
                None => {
                    return Err(ReadError::malformed(format!(
                        "the index {index} is out of range for {count} vertices"
                    )));
                }
            }
            key.has_normals &= corner.has_normal();
            key.has_uvs &= corner.uv.is_some_and(Vec2::is_finite);
            if let Some([.., alpha]) = corner.color {
                key.has_colors = true;
                key.is_opaque = key.is_opaque && alpha == u8::MAX;
                self.has_opacity |= alpha > 0;
            }
        }
        self.last_use.resize(count, [NONE; 2]);
        if self.pending.get(self.current).is_none_or(|body| body.key != key) {
            self.current = *self.by_key.entry(key).or_insert_with(|| {
                self.pending.push(PendingBody { key, vertices: Vec::new(), indices: Vec::new() });
                self.pending.len() - 1
            });
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, corner: &Corner) {
        let PendingBody { key, vertices, indices } = &mut self.pending[self.current];
        let normal = if key.has_normals { corner.normal } else { Vec3::ZERO };
        let corner = Corner { normal, uv: corner.uv.filter(|_| key.has_uvs), ..*corner };
        let last_use = &mut self.last_use[corner.position as usize];
        let previous = if last_use[0] == self.current as u32 { last_use[1] } else { NONE };
        let mut index = previous;
        for _ in 0..MAX_WELD_CANDIDATES {
            match vertices.get(index as usize) {
                Some((other, _)) if *other == corner => return indices.push(index),
                Some(&(_, earlier)) => index = earlier,
                None => break,
            }
        }
        *last_use = [self.current as u32, vertices.len() as u32];
        indices.push(vertices.len() as u32);
        vertices.push((corner, previous));
    }
}

impl PendingBody {
    fn classify_colors(&mut self, has_opacity: bool, job: &mut ImportJob) -> VertexColors {
        if !self.key.has_colors {
            return VertexColors::None;
        }
        if !has_opacity {
            job.warnings.add(super::materials::ZERO_OPACITY_WARNING);
            for color in self.vertices.iter_mut().flat_map(|(corner, _)| &mut corner.color) {
                color[3] = u8::MAX;
            }
        }
        match self.colors().next().filter(|&first| self.colors().all(|color| color == first)) {
            Some(color) => VertexColors::Uniform(color),
            None => VertexColors::Varying { is_opaque: self.key.is_opaque || !has_opacity },
        }
    }

    /// Whether rounding to f32 changes more than a tenth of the vectors between consecutive vertices by more than 10%.
    fn is_distorted(&self, positions: &[DVec3], origin: DVec3) -> bool {
        let distorted = self.vertices.array_windows().filter(|pair| {
            let [a, b] = pair.map(|(corner, _)| positions[corner.position as usize] - origin);
            let rounded = a.as_vec3().as_dvec3() - b.as_vec3().as_dvec3();
            rounded.distance_squared(a - b) > a.distance_squared(b) * 0.01
        });
        distorted.count() * 10 > self.vertices.len()
    }

    fn colors(&self) -> impl Iterator<Item = [u8; 4]> {
        self.vertices.iter().map(|(corner, _)| corner.color.unwrap_or([u8::MAX; 4]))
    }

    fn into_builder(
        mut self,
        positions: &[DVec3],
        origin: DVec3,
        vertex_colors: VertexColors,
        uv_transform: Affine2,
    ) -> MeshBuilder {
        let indices = std::mem::take(&mut self.indices);
        let corners = || self.vertices.iter().map(|(corner, _)| corner);
        let offsets =
            corners().map(|corner| (positions[corner.position as usize] - origin).as_vec3()).collect();
        let mut builder = MeshBuilder::from_offsets(self.key.topology, origin, offsets).indices(indices);
        if self.key.has_uvs {
            builder = builder.uvs(
                corners().filter_map(|corner| Some(uv_transform.transform_point2(corner.uv?))).collect(),
            );
        }
        if let VertexColors::Varying { .. } = vertex_colors {
            builder = builder.colors(self.colors().map(Color::from_srgb8).collect());
        }
        if self.key.has_normals {
            builder.normals(corners().map(|corner| corner.normal.normalize_or_zero()).collect())
        } else {
            builder.creased_normals(crease_angle())
        }
    }
}
