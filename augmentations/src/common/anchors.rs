//! Follows anchors and their measurements through edits.

use pleach_analysis::{Measured, Measurement};
use pleach_geometry::Stamp;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::{Anchor, Scene};
use pleach_view::{Lens, Update};

/// Where to draw an anchor, broken or not. `None` if its instance is deleted, or hidden in this view.
pub(crate) fn shown_position(anchor: &Anchor, scene: &Scene, lens: &Lens) -> Option<DVec3> {
    lens.shows(scene, &scene.follow(anchor.instance()).ok()?).then(|| anchor.last_position(scene))?
}

/// The last result of a measurement. A least distance costs too much to find in every frame of an unrelated drag.
#[derive(Debug, Default)]
pub(crate) struct Remeasured(Option<(Measurement, Vec<Option<PartState>>, Option<Measured>)>);

/// The part's places, assembled and as it is shown, and its meshes.
type PartState = ([DAffine3; 2], Vec<Stamp>);

impl Remeasured {
    /// Call it in every update in which the scene's geometry has changed. The value is that of the assembled scene, and
    /// the dimension lies where the view shows its parts.
    pub(crate) fn get(&mut self, measurement: &Measurement, update: &Update<'_>) -> Option<Measured> {
        let Update { scene, assembled, .. } = *update;
        let state_of = |anchor: &Anchor| {
            let instance = scene.follow(anchor.instance()).ok()?;
            let part = scene.node(instance.node()).ok().filter(|node| node.is_part())?;
            let meshes = part.bodies().iter().map(|body| body.handle().stamp());
            Some((
                [assembled.world_transform(&instance).ok()?, scene.world_transform(&instance).ok()?],
                meshes.collect(),
            ))
        };
        let states = Vec::from_iter(measurement.anchors().iter().map(state_of));
        // A group has no such state, since anything inside it may have changed.
        let may_be_outdated = states.contains(&None) && update.changes.affect_geometry();
        self.0.take_if(|(known, then, _)| may_be_outdated || known != measurement || *then != states);
        let is_displaced = |state: &Option<PartState>| {
            state.as_ref().map_or(!std::ptr::eq(scene, assembled), |([a, b], _)| a != b)
        };
        let measure = || {
            let mut measured = measurement.measure(assembled)?;
            if states.iter().any(is_displaced) {
                measured.geometry =
                    measurement.measure(scene).map_or(measured.geometry, |shown| shown.geometry);
            }
            Some(measured)
        };
        self.0.get_or_insert_with(|| (measurement.clone(), states.clone(), measure())).2
    }
}
