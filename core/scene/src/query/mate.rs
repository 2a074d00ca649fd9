//! Mates: the least motion that brings a face, an edge or a vertex onto another.

use std::f64::consts::PI;

use pleach_geometry::GeometryError;
use pleach_geometry::glam::{DAffine3, DQuat, DVec3};

use super::features::{Feature, FeatureKind};
use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::Subshape;
use crate::scene::Scene;

/// Directions are opposite if the sine of their angle is less.
const MAX_OPPOSITE_SINE: f64 = 1e-4;

/// A placement of one part on another, for [`Edit::mate`](crate::Edit::mate). It is one move, and no lasting constraint.
///
/// It takes two flat faces, two axes, two circles or two points. A circle also serves as an axis or as a point.
#[derive(Debug, Clone, PartialEq)]
pub struct Mate {
    moving: (Instance, Subshape),
    fixed: (Instance, Subshape),
    moved: Option<Instance>,
    offset: f64,
    is_flipped: bool,
}

impl Mate {
    /// Brings the first subshape onto the second.
    pub fn new(moving: (Instance, Subshape), fixed: (Instance, Subshape)) -> Self {
        Self { moving, fixed, moved: None, offset: 0.0, is_flipped: false }
    }

    /// Leaves this distance, in the scene's unit.
    #[must_use]
    pub fn with_offset(self, offset: f64) -> Self {
        Self { offset, ..self }
    }

    /// Makes two faces look the same way, and turns an axis end for end. Without it, an axis turns as little as it can.
    #[must_use]
    pub fn with_flip(self, is_flipped: bool) -> Self {
        Self { is_flipped, ..self }
    }

    /// Moves this instance, which is the moving part or a group above it. By default, the largest group moves that holds the
    /// moving part and not the fixed one, so that a subassembly stays together.
    #[must_use]
    pub fn with_moved(self, moved: Instance) -> Self {
        Self { moved: Some(moved), ..self }
    }

    /// The instance that the mate moves, and its motion in the world.
    pub fn motion(&self, scene: &Scene) -> Result<(Instance, DAffine3), SceneError> {
        if !self.offset.is_finite() {
            return Err(GeometryError::NotFinite { what: "the offset of a mate" }.into());
        }
        let [moving, fixed] = [scene.follow(&self.moving.0)?, scene.follow(&self.fixed.0)?];
        let mut movable = moving.ancestors().take_while(|&each| fixed.ancestors().all(|other| other != each));
        let moved = match &self.moved {
            Some(moved) => scene.follow(moved).map(|moved| movable.find(|&each| *each == moved))?,
            None => movable.last(),
        };
        let moved =
            moved.ok_or(SceneError::CannotMate("what moves must hold the first part, and not the second"))?;
        let feature = |part, subshape| {
            scene
                .feature(part, subshape)?
                .ok_or(SceneError::CannotMate("one of them has no plane, axis or centre"))
        };
        let motion = self.between(feature(&moving, self.moving.1)?, feature(&fixed, self.fixed.1)?)?;
        Ok((moved.clone(), motion))
    }

    /// Whether the fixed part lies below the same link as the moved instance, in another use.
    pub(crate) fn shares_link(&self, scene: &Scene, moved: &Instance) -> Result<bool, SceneError> {
        Ok(scene.follow(&self.fixed.0)?.ancestors().any(|each| each.link() == moved.link()))
    }

    fn between(&self, from: Feature, onto: Feature) -> Result<DAffine3, SceneError> {
        use FeatureKind::*;
        let sign = if self.is_flipped { -1.0 } else { 1.0 };
        let gap = onto.point - from.point;
        let along = onto.direction;
        let nearest_way = along * from.direction.dot(along).signum();
        let (direction, shift) = match (from.kind, onto.kind) {
            (Plane, Plane) => (-along * sign, along * (gap.dot(along) + self.offset)),
            (Circle, Circle) => (nearest_way * sign, gap + along * self.offset),
            (Axis | Circle, Axis | Circle) => {
                (nearest_way * sign, gap.reject_from_normalized(along) + along * self.offset)
            }
            (Point | Circle, Point | Circle) => {
                (from.direction, gap - gap.normalize_or(DVec3::NEG_Z) * self.offset * sign)
            }
            _ => return Err(SceneError::CannotMate("they are not two flat faces, two axes or two points")),
        };
        let turn = DAffine3::from_quat(least_rotation(from.direction, direction));
        Ok(DAffine3 { translation: from.point - turn.transform_point3(from.point) + shift, ..turn })
    }
}

/// Any half turn is as short as another, so rounding must not choose it. It goes about an axis of the world if it can.
fn least_rotation(from: DVec3, to: DVec3) -> DQuat {
    let normal = from.cross(to);
    if from.dot(to) < 0.0 && normal.length() < MAX_OPPOSITE_SINE {
        let axis = DVec3::AXES[from.abs().min_position()].reject_from_normalized(from).normalize();
        return least_rotation(-from, to) * DQuat::from_axis_angle(axis, PI);
    }
    DQuat::from_scaled_axis(normal.normalize_or_zero() * normal.length().atan2(from.dot(to)))
}
