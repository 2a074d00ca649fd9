//! The least distance between parts, groups, faces, edges and vertices.

use pleach_geometry::bvh::Bvh;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, SubshapeKind};
use pleach_scene::{Instance, Scene, SceneError, Subshape};

use crate::pair::PairSpace;
use crate::pair::nearest::NearestSearch;
use crate::pair::overlap::OverlapSearch;
use crate::parts::{Parts, accuracy_for, default_tolerance};
use crate::shape::part::{PartShape, PlacedShape};
use crate::spatial::near_leaves::{NearLeaves, Tree};

/// A thing to measure: a whole instance, or one face, edge or vertex of a part.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Element {
    /// The part or the group.
    pub instance: Instance,
    /// `None` for all of it.
    pub subshape: Option<Subshape>,
}

/// The result of [`least_distance`], in world coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// Zero if the two touch or overlap.
    pub length: f64,
    /// A point of the first and a point of the second, which are that far apart.
    pub points: [DVec3; 2],
    /// Whether either point lies on a mesh that has no exact geometry.
    pub is_approximate: bool,
}

/// The parts of an element, or only the body that has its subshape.
struct Operand {
    parts: Parts,
    only: Option<((SubshapeKind, u64), PartShape, DAffine3)>,
}

impl From<&Instance> for Element {
    fn from(instance: &Instance) -> Self {
        Self { instance: instance.clone(), subshape: None }
    }
}

impl From<(&Instance, Subshape)> for Element {
    fn from((instance, subshape): (&Instance, Subshape)) -> Self {
        Self { instance: instance.clone(), subshape: Some(subshape) }
    }
}

/// The least distance between two elements, or `None` if one of them has no triangles. Between exact solids it is right to
/// 0.001 mm, however they are meshed. It is zero for a part inside a solid. Hidden parts count.
#[doc(alias("BRepExtrema_DistShapeShape", "minimum distance", "closest points"))]
pub fn least_distance(
    scene: &Scene,
    first: impl Into<Element>,
    second: impl Into<Element>,
) -> Result<Option<Distance>, SceneError> {
    let operands = [Operand::new(scene, &first.into())?, Operand::new(scene, &second.into())?];
    let (Some(first), Some(second)) = (operands[0].index()?, operands[1].index()?) else { return Ok(None) };
    let tolerance = default_tolerance(scene);
    let mut near =
        NearLeaves::new([&first.0, &second.0].map(|bvh| Tree { bvh, placement: DAffine3::IDENTITY }));
    let mut best = None::<Distance>;
    while best.is_none_or(|best| best.length > 0.0)
        && let limit = best.map_or(f64::INFINITY, |best| best.length)
        && let Some([a, b]) = near.next_within(limit)
    {
        let indices = [first.1[a.start as usize], second.1[b.start as usize]];
        best = between(&operands, indices, limit, tolerance)?.or(best);
    }
    Ok(best)
}

/// The distance between one part of each operand, if it is less than `limit`.
fn between(
    operands: &[Operand; 2],
    indices: [u32; 2],
    limit: f64,
    tolerance: f64,
) -> Result<Option<Distance>, SceneError> {
    let ends = [operands[0].part(indices[0])?, operands[1].part(indices[1])?];
    let space = PairSpace::new(ends.map(|(_, world)| world));
    let parts = [0, 1].map(|side| {
        let only = operands[side].only.as_ref().map(|only| only.0);
        PlacedShape::narrowed(ends[side].0, space.placements[side], only)
    });
    let search = NearestSearch::new(accuracy_for(tolerance), limit, None);
    let mut found = search.run(&parts[0].meshes, &parts[1].meshes).map(|nearest| {
        // Exact surfaces that touch come out a little apart.
        let touches = !nearest.is_approximate && nearest.distance <= accuracy_for(tolerance);
        let (length, points) =
            if touches { (0.0, [nearest.points[0]; 2]) } else { (nearest.distance, nearest.points) };
        Distance { length, points, is_approximate: nearest.is_approximate }
    });
    if operands.iter().all(|operand| operand.only.is_none())
        && found.is_none_or(|found| found.length > 0.0)
        && let Some(point) = (OverlapSearch { parts: parts.each_ref(), tolerance }).buried_point()
    {
        found = Some(Distance { length: 0.0, points: [point; 2], is_approximate: false });
    }
    Ok(found.map(|found| Distance {
        points: found.points.map(|point| space.to_world.transform_point3(point)),
        ..found
    }))
}

impl Operand {
    fn new(scene: &Scene, Element { instance, subshape }: &Element) -> Result<Self, SceneError> {
        let mut parts = Parts::default();
        let Some(subshape) = *subshape else {
            return parts.add_inside(scene, instance).map(|()| Self { parts, only: None });
        };
        let world = scene.world_transform(instance)?;
        let shape = PartShape::new(vec![scene.load_mesh_with(instance.node(), subshape)?]);
        Ok(Self { parts, only: Some(((subshape.kind, subshape.id), shape, world)) })
    }

    fn part(&self, index: u32) -> Result<(&PartShape, &DAffine3), SceneError> {
        if let Some((_, shape, world)) = &self.only {
            return Ok((shape, world));
        }
        let part = &self.parts.placed[index as usize];
        Ok((self.parts.sources[part.source].shape()?, &part.world))
    }

    /// A BVH over the parts, and the part of each rank.
    fn index(&self) -> Result<Option<(Bvh, Vec<u32>)>, SceneError> {
        let count = if self.only.is_some() { 1 } else { self.parts.placed.len() as u32 };
        let box_of = |index| {
            let (shape, world) = self.part(index)?;
            Ok(shape.aabb(|mesh| mesh.max_deviation).transformed(world))
        };
        let boxes = (0..count).map(box_of).collect::<Result<Vec<Aabb>, SceneError>>()?;
        Ok(Tree::over(&boxes))
    }
}
