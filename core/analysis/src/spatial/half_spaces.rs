//! The shortest step into an intersection of half-spaces.

use pleach_geometry::glam::DVec3;
use smallvec::SmallVec;

/// Planes at a smaller angle are parallel.
const MIN_SINE: f64 = 1e-6;

/// The steps `x` with `normal.dot(x) <= limit`. The normal has unit length.
#[derive(Clone, Copy)]
pub(crate) struct HalfSpace {
    pub(crate) normal: DVec3,
    pub(crate) limit: f64,
}

/// `None` if they have no point in common. `slack` is how far rounding may leave the step outside one.
pub(crate) fn shortest_step(half_spaces: &[HalfSpace], slack: f64) -> Option<DVec3> {
    shortest_within(half_spaces, DVec3::ZERO, &[], slack)
}

/// Searches only the flat through `start` that is perpendicular to the `fixed` directions, which are orthonormal. If the
/// best step so far violates a half-space, the next best lies on that one's plane.
fn shortest_within(half_spaces: &[HalfSpace], start: DVec3, fixed: &[DVec3], slack: f64) -> Option<DVec3> {
    let mut step = start;
    for (index, &HalfSpace { normal, limit }) in half_spaces.iter().enumerate() {
        if normal.dot(step) > limit + slack {
            let free = fixed.iter().fold(normal, |free, &direction| free.reject_from_normalized(direction));
            let sine = Some(free.length()).filter(|&sine| sine > MIN_SINE)?;
            let on_plane = start + free * ((limit - normal.dot(start)) / (sine * sine));
            let fixed = SmallVec::<[_; 3]>::from_iter(fixed.iter().copied().chain([free / sine]));
            step = shortest_within(&half_spaces[..index], on_plane, &fixed, slack)?;
        }
    }
    Some(step)
}
