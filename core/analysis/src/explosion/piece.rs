//! What an explosion needs to know of a part or a subassembly.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, FaceShape, Mesh, affine};
use pleach_scene::{NodeId, Scene, SceneError};

const SAMPLES: usize = 384;
/// A subassembly with more boxes counts as one.
const MAX_BOXES: usize = 48;
/// Fitting shapes to the faces of a larger bare mesh would take too long.
const MAX_FITTED_TRIANGLES: usize = 20_000;

/// A part or a subassembly, in its own space or in its group's.
pub(super) struct Piece {
    /// Around the assembled piece.
    pub(super) aabb: Aabb,
    /// Around each of its parts, both assembled and apart.
    pub(super) boxes: Vec<Aabb>,
    pub(super) samples: Vec<Sample>,
    /// A point and the direction of the axis, if the piece is a bolt, a nut, a shaft or a stack of those.
    pub(super) axis: Option<(DVec3, DVec3)>,
}

/// A point of a piece's surface.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) point: DVec3,
    pub(super) normal: DVec3,
    /// On a subassembly's fastener, the fastener's axis, and otherwise zero. A fastener comes loose along its axis, and holds
    /// the subassembly in every other direction.
    pub(super) loose_along: DVec3,
}

impl Piece {
    /// No mesh is read unless the piece `is_probed`.
    pub(super) fn of_part(scene: &Scene, part: NodeId, is_probed: bool) -> Result<Self, SceneError> {
        let aabb = scene.bounds(part)?.aabb();
        let bodies = scene.node(part)?.visible_bodies().filter(|_| is_probed);
        let meshes = bodies.map(|(index, _)| scene.load_mesh(part, index)).collect::<Result<Vec<_>, _>>()?;
        let area: f64 = meshes.iter().map(|mesh| mesh.area()).sum();
        let samples = meshes
            .iter()
            .flat_map(|mesh| mesh.surface_samples((mesh.area() / area * SAMPLES as f64).ceil() as usize));
        let axis = axis_of(meshes.iter().map(|mesh| &**mesh), &aabb);
        Ok(Self {
            aabb,
            boxes: vec![aabb],
            samples: samples
                .map(|(point, normal)| Sample { point, normal, loose_along: DVec3::ZERO })
                .collect(),
            axis,
        })
    }

    /// `offsets` says where each of the children ends up.
    pub(super) fn of_group(children: &[Self], offsets: &[DVec3]) -> Option<Self> {
        let aabb = children.iter().map(|child| child.aabb).reduce(Aabb::union)?;
        let apart = children.iter().zip(offsets).filter(|(_, offset)| **offset != DVec3::ZERO);
        let apart = apart.flat_map(|(child, &offset)| child.boxes.iter().map(move |own| moved(own, offset)));
        let mut boxes =
            Vec::from_iter(children.iter().flat_map(|child| child.boxes.iter().copied()).chain(apart));
        if boxes.len() > MAX_BOXES {
            boxes = Vec::from_iter(boxes.into_iter().reduce(Aabb::union));
        }
        // A subassembly goes the way of its largest pieces, as far as its fasteners allow.
        let largest = children.iter().map(Self::bulk).fold(0.0, f64::max);
        let mut samples = Vec::new();
        for child in children {
            match child.axis {
                _ if child.bulk() >= largest * 0.5 => samples.extend(&child.samples),
                Some((_, axis)) => samples
                    .extend(child.samples.iter().step_by(4).map(|&own| Sample { loose_along: axis, ..own })),
                None => {}
            }
        }
        let samples = samples.iter().copied().step_by(samples.len() / (2 * SAMPLES) + 1).collect();
        let is_shared = |&axis: &(DVec3, DVec3)| {
            children.iter().all(|child| child.axis.is_some_and(|own| are_coaxial(own, axis, &aabb)))
        };
        Some(Self { aabb, boxes, samples, axis: children[0].axis.filter(is_shared) })
    }

    pub(super) fn transformed(&self, transform: &DAffine3, keeps_samples: bool) -> Self {
        let for_normals = affine::cofactor(&transform.matrix3) * transform.matrix3.determinant().signum();
        let sample = |own: &Sample| Sample {
            point: transform.transform_point3(own.point),
            normal: (for_normals * own.normal).normalize_or_zero(),
            loose_along: transform.transform_vector3(own.loose_along).normalize_or_zero(),
        };
        let axis = |(point, direction)| {
            Some((transform.transform_point3(point), transform.transform_vector3(direction).try_normalize()?))
        };
        Self {
            aabb: self.aabb.transformed(transform),
            boxes: self.boxes.iter().map(|own| own.transformed(transform)).collect(),
            samples: if keeps_samples { self.samples.iter().map(sample).collect() } else { Vec::new() },
            axis: self.axis.and_then(axis),
        }
    }

    /// Half the area of its box, which a sheet has too.
    pub(super) fn bulk(&self) -> f64 {
        let size = self.aabb.size();
        size.dot(DVec3::new(size.y, size.z, size.x))
    }

    pub(super) fn size(&self) -> f64 {
        self.aabb.size().length()
    }
}

pub(super) fn moved(aabb: &Aabb, offset: DVec3) -> Aabb {
    Aabb { min: aabb.min + offset, max: aabb.max + offset }
}

/// The axis that most of the round faces share, if it goes through the middle of the box.
fn axis_of<'a>(meshes: impl Iterator<Item = &'a Mesh>, aabb: &Aabb) -> Option<(DVec3, DVec3)> {
    let affordable =
        meshes.filter(|mesh| mesh.exact().is_some() || mesh.triangle_count() <= MAX_FITTED_TRIANGLES);
    let faces = affordable
        .flat_map(|mesh| mesh.subshapes().face_ids().iter().filter_map(|&id| mesh.face_geometry(id)));
    let round =
        faces.filter(|face| matches!(face.shape, FaceShape::Cylinder { .. } | FaceShape::Cone { .. }));
    let round = Vec::from_iter(round.filter_map(|face| Some((face.shape.axis()?, face.area))));
    let &(axis, _) = round.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let balance: f64 =
        round.iter().map(|&(own, area)| if are_coaxial(own, axis, aabb) { area } else { -2.0 * area }).sum();
    (balance > 0.0 && are_coaxial((aabb.center(), axis.1), axis, aabb)).then_some(axis)
}

fn are_coaxial((point, direction): (DVec3, DVec3), (origin, axis): (DVec3, DVec3), aabb: &Aabb) -> bool {
    direction.cross(axis).length() < 0.01
        && (point - origin).cross(axis).length() < aabb.size().length() * 0.05
}
