//! Moving instances.

use pleach::glam::{DAffine3, DVec3};
use pleach::interop::{Error, ErrorCode};
use pleach::{LinkId, Mate};
use pyo3::prelude::*;

use super::Edit;
use crate::error::invalid;
use crate::handles::{Instance, Owned, Subshape};
use crate::values::Any;
use crate::values::arrays::{self, N, direction, finite, integers, point};
use crate::values::names::named;
use crate::values::objects;

impl Edit {
    fn move_by(&self, instances: &Any<'_>, by: DAffine3, space: &str, scope: &str) -> PyResult<()> {
        let (all, space, scope) = (objects::instances(self, instances)?, named(space)?, named(scope)?);
        self.edit(instances.py(), |edit| Ok(edit.transform(all, by, space, scope)?))
    }
}

fn about(center: Option<&Any<'_>>, motion: DAffine3) -> PyResult<DAffine3> {
    let center = center.map_or(Ok(DVec3::ZERO), |own| point(own, "center"))?;
    Ok(DAffine3::from_translation(center) * motion * DAffine3::from_translation(-center))
}

#[pymethods]
impl Edit {
    /// Moves instances by an offset, along the axes of the "world", of their "parent" or their "local" ones.
    #[pyo3(signature = (instances, offset, *, space="world", scope="this_instance"))]
    fn translate(&self, instances: &Any<'_>, offset: &Any<'_>, space: &str, scope: &str) -> PyResult<()> {
        self.move_by(instances, DAffine3::from_translation(point(offset, "offset")?), space, scope)
    }

    /// Turns instances about an axis through `center`, or else through the origin of `space`.
    #[pyo3(signature = (instances, axis, degrees, *, center=None, space="world", scope="this_instance"))]
    fn rotate(
        &self,
        instances: &Any<'_>,
        axis: &Any<'_>,
        degrees: f64,
        center: Option<&Any<'_>>,
        space: &str,
        scope: &str,
    ) -> PyResult<()> {
        let turn =
            DAffine3::from_axis_angle(direction(axis, "axis")?, finite(degrees, "degrees")?.to_radians());
        self.move_by(instances, about(center, turn)?, space, scope)
    }

    /// Scales instances by one factor or three, about `center` or else the origin of `space`.
    #[pyo3(signature = (instances, factor, *, center=None, space="world", scope="this_instance"))]
    fn scale(
        &self,
        instances: &Any<'_>,
        factor: &Any<'_>,
        center: Option<&Any<'_>>,
        space: &str,
        scope: &str,
    ) -> PyResult<()> {
        let factors = if factor.try_iter().is_ok() {
            point(factor, "factor")?
        } else {
            DVec3::splat(finite(factor.extract()?, "factor")?)
        };
        if factors.cmpeq(DVec3::ZERO).any() {
            return Err(invalid("factor must not be zero"));
        }
        self.move_by(instances, about(center, DAffine3::from_scale(factors))?, space, scope)
    }

    /// Applies a transform to instances, on top of where they are.
    #[pyo3(signature = (instances, transform, *, space="world", scope="this_instance"))]
    fn transform(&self, instances: &Any<'_>, transform: &Any<'_>, space: &str, scope: &str) -> PyResult<()> {
        self.move_by(instances, arrays::transform(Some(transform), "transform")?, space, scope)
    }

    /// Puts instances at a pose, wherever they are.
    #[pyo3(signature = (instances, pose, *, space="world", scope="this_instance"))]
    fn set_pose(
        &self,
        py: Python<'_>,
        instances: &Any<'_>,
        pose: &Any<'_>,
        space: &str,
        scope: &str,
    ) -> PyResult<()> {
        let (all, space, scope) = (objects::instances(self, instances)?, named(space)?, named(scope)?);
        let pose = arrays::transform(Some(pose), "pose")?;
        self.edit(py, |edit| Ok(edit.set_pose(all, pose, space, scope)?))
    }

    /// Sets the transforms of n links by their ids, as `place_many` returns them.
    fn set_transforms(&self, py: Python<'_>, link_ids: &Any<'_>, transforms: &Any<'_>) -> PyResult<()> {
        let (ids, transforms) =
            (integers::<u64>(link_ids, "link_ids", &[N])?, arrays::transforms(transforms, "transforms")?);
        if ids.len() != transforms.len() {
            return Err(invalid(format!(
                "there are {} links and {} transforms",
                ids.len(),
                transforms.len()
            )));
        }
        let link = |id| LinkId::from_u64(id).ok_or_else(|| Error::new(ErrorCode::NotFound, "no id is 0"));
        self.edit(py, |edit| {
            ids.into_iter().zip(transforms).try_for_each(|(id, at)| Ok(edit.set_transform(link(id)?, at)?))
        })
    }

    /// Moves the part of `moving` onto `fixed`: face to face, or on one axis or centre. Returns the instance that has moved.
    #[pyo3(signature = (moving, fixed, *, offset=0.0, flip=false, scope="this_instance"))]
    fn mate(
        &self,
        py: Python<'_>,
        moving: &Subshape,
        fixed: &Subshape,
        offset: f64,
        flip: bool,
        scope: &str,
    ) -> PyResult<Instance> {
        let (both, offset, scope) =
            ([self.own(moving)?, self.own(fixed)?], finite(offset, "offset")?, named(scope)?);
        let moved = self.edit(py, |edit| {
            let [moving, fixed] =
                both.map(|own| edit.follow(&own.instance.get().inner).map(|part| (part, own.inner)));
            Ok(edit.mate(&Mate::new(moving?, fixed?).with_offset(offset).with_flip(flip), scope)?)
        })?;
        Ok(self.instance_of(py, moved))
    }
}
