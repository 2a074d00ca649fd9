//! Sorts the polygons, lines and points of a file into bodies, and makes their meshes.

use std::ops::Range;

use pleach_geometry::glam::{Affine2, DVec3, Vec2, Vec3};
use pleach_geometry::{CREASE_COSINE, Color, MeshBuilder, Topology, build_with_progress, choose_origin};
use pleach_scene::{Body, Edit};
use rustc_hash::FxHashMap;

use super::materials::Tint;
use super::triangulation::Triangulator;
use super::{Fault, Job, Palette};

/// How many earlier corners in one place are compared with a new one. Past that a vertex is merely repeated.
const MAX_COMPARED: usize = 8;
const NONE: u32 = u32::MAX;

/// Shading breaks where edges are drawn.
pub(crate) fn crease_angle() -> f64 {
    CREASE_COSINE.acos()
}

#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Corner {
    /// An index of [`Parts::positions`].
    pub(crate) position: u32,
    /// One that is zero or not finite counts as none.
    pub(crate) normal: Vec3,
    pub(crate) uv: Option<Vec2>,
    /// In sRGB.
    pub(crate) color: Option<[u8; 4]>,
}

/// The part that an element goes to, and its paint in the [`Palette`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Place {
    pub(crate) part: usize,
    pub(crate) paint: Option<usize>,
}

/// What the elements of one body have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    place: Place,
    topology: Topology,
    has_normals: bool,
    has_uvs: bool,
    has_colors: bool,
    /// Translucent elements are blended, which would let the opaque ones show through each other.
    is_opaque: bool,
}

struct Draft {
    kind: Kind,
    /// Each with the index of the one before it that has the same position.
    vertices: Vec<(Corner, u32)>,
    indices: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) positions: Vec<DVec3>,
    /// For each position, the draft that used it last and its vertex there.
    latest: Vec<[u32; 2]>,
    drafts: Vec<Draft>,
    by_kind: FxHashMap<Kind, usize>,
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

impl Parts {
    /// It needs at least three corners.
    pub(crate) fn add_polygon(&mut self, place: Place, corners: &[Corner]) -> Result<(), Fault> {
        self.begin(place, Topology::Triangles, corners)?;
        if let [_, _, _] = corners {
            corners.iter().for_each(|corner| self.push(corner));
        } else {
            self.triangulator
                .cut(corners.len(), |corner| self.positions[corners[corner].position as usize])?;
            for index in 0..self.triangulator.triangles.len() {
                self.push(&corners[self.triangulator.triangles[index] as usize]);
            }
        }
        Ok(())
    }

    /// It needs at least two corners.
    pub(crate) fn add_polyline(&mut self, place: Place, corners: &[Corner]) -> Result<(), Fault> {
        self.begin(place, Topology::Lines, corners)?;
        corners.windows(2).flatten().for_each(|corner| self.push(corner));
        Ok(())
    }

    pub(crate) fn add_point(&mut self, place: Place, corner: Corner) -> Result<(), Fault> {
        self.begin(place, Topology::Points, &[corner])?;
        self.push(&corner);
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.drafts.is_empty()
    }

    /// The bodies of each of `count` parts. It takes this stage of the job's progress.
    pub(crate) fn finish(
        self,
        count: usize,
        stage: Range<f64>,
        palette: &mut Palette,
        job: &mut Job,
        edit: &mut Edit<'_>,
    ) -> Result<Vec<Vec<Body>>, Fault> {
        let Self { positions, mut drafts, triangulator, latest, has_opacity, .. } = self;
        drop(latest);
        if triangulator.has_met_a_crossing {
            job.warnings.add("some polygons cross themselves, so their triangles overlap");
        }
        job.progress.stage(stage);
        let all = drafts.iter().map(|draft| draft.indices.len()).sum();
        let mut done = 0;
        drafts.sort_by_key(|draft| draft.kind.place.part);
        // With one origin for a part, its bodies round alike and meet without gaps.
        let mut origins = vec![DVec3::ZERO; count];
        for of_part in drafts.chunk_by(|a, b| a.kind.place.part == b.kind.place.part) {
            let corners = of_part.iter().flat_map(|draft| &draft.vertices);
            origins[of_part[0].kind.place.part] =
                choose_origin(corners.map(|(corner, _)| positions[corner.position as usize]));
        }

        let mut bodies = vec![Vec::new(); count];
        for mut draft in drafts {
            let Place { part, paint } = draft.kind.place;
            let size = draft.indices.len();
            let tint = draft.tint(has_opacity, job);
            if draft.is_distorted(&positions, origins[part]) {
                job.warnings.add(
                    "a part is so wide beside its details that they are distorted: a mesh keeps 7 digits",
                );
            }
            let builder = draft.into_builder(&positions, origins[part], tint, palette.uv_transform(paint));
            let watch = |share: f64| {
                job.progress.step(done + (size as f64 * share) as usize, all).map_err(Fault::from)
            };
            let mesh = build_with_progress(builder, watch)?;
            watch(1.0)?;
            bodies[part].push(Body::new(mesh, palette.material(paint, tint, edit)?));
            done += size;
        }
        Ok(bodies)
    }

    /// Checks the corners of an element, and makes its draft the current one.
    fn begin(&mut self, place: Place, topology: Topology, corners: &[Corner]) -> Result<(), Fault> {
        let count = self.positions.len();
        let is_surface = topology == Topology::Triangles;
        let mut kind = Kind {
            place,
            topology,
            has_normals: is_surface,
            has_uvs: is_surface,
            has_colors: false,
            is_opaque: true,
        };
        for corner @ Corner { position: index, .. } in corners {
            match self.positions.get(*index as usize) {
                Some(position) if position.is_finite() => {}
                Some(_) => return Err(Fault::malformed(format!("vertex {index} is not finite"))),
                None => {
                    return Err(Fault::malformed(format!(
                        "the index {index} is out of range for {count} vertices"
                    )));
                }
            }
            kind.has_normals &= corner.has_normal();
            kind.has_uvs &= corner.uv.is_some_and(Vec2::is_finite);
            if let Some([.., alpha]) = corner.color {
                kind.has_colors = true;
                kind.is_opaque = kind.is_opaque && alpha == u8::MAX;
                self.has_opacity |= alpha > 0;
            }
        }
        self.latest.resize(count, [NONE; 2]);
        if self.drafts.get(self.current).is_none_or(|draft| draft.kind != kind) {
            self.current = *self.by_kind.entry(kind).or_insert_with(|| {
                self.drafts.push(Draft { kind, vertices: Vec::new(), indices: Vec::new() });
                self.drafts.len() - 1
            });
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, corner: &Corner) {
        let Draft { kind, vertices, indices } = &mut self.drafts[self.current];
        let normal = if kind.has_normals { corner.normal } else { Vec3::ZERO };
        let corner = Corner { normal, uv: corner.uv.filter(|_| kind.has_uvs), ..*corner };
        let latest = &mut self.latest[corner.position as usize];
        let before = if latest[0] == self.current as u32 { latest[1] } else { NONE };
        let mut index = before;
        for _ in 0..MAX_COMPARED {
            match vertices.get(index as usize) {
                Some((other, _)) if *other == corner => return indices.push(index),
                Some(&(_, earlier)) => index = earlier,
                None => break,
            }
        }
        *latest = [self.current as u32, vertices.len() as u32];
        indices.push(vertices.len() as u32);
        vertices.push((corner, before));
    }
}

impl Draft {
    fn tint(&mut self, has_opacity: bool, job: &mut Job) -> Tint {
        if !self.kind.has_colors {
            return Tint::None;
        }
        if !has_opacity {
            job.warnings.add(super::materials::INVISIBLE);
            self.vertices
                .iter_mut()
                .flat_map(|(corner, _)| &mut corner.color)
                .for_each(|color| color[3] = u8::MAX);
        }
        match self.colors().next().filter(|&first| self.colors().all(|color| color == first)) {
            Some(color) => Tint::Even(color),
            None => Tint::Varied { is_opaque: self.kind.is_opaque || !has_opacity },
        }
    }

    /// Whether rounding changes many of the steps from one vertex to the next by a tenth.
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
        tint: Tint,
        uv_transform: Affine2,
    ) -> MeshBuilder {
        let indices = std::mem::take(&mut self.indices);
        let corners = || self.vertices.iter().map(|(corner, _)| corner);
        let offsets =
            corners().map(|corner| (positions[corner.position as usize] - origin).as_vec3()).collect();
        let mut builder = MeshBuilder::from_offsets(self.kind.topology, origin, offsets).indices(indices);
        if self.kind.has_uvs {
            builder = builder.uvs(
                corners().filter_map(|corner| Some(uv_transform.transform_point2(corner.uv?))).collect(),
            );
        }
        if let Tint::Varied { .. } = tint {
            builder = builder.colors(self.colors().map(Color::from_srgb8).collect());
        }
        if self.kind.has_normals {
            builder.normals(corners().map(|corner| corner.normal.normalize_or_zero()).collect())
        } else {
            builder.creased_normals(crease_angle())
        }
    }
}
