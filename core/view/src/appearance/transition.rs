//! Animated changes of an appearance.

use std::time::Duration;

use pleach_geometry::affine;
use pleach_geometry::glam::DAffine3;
use pleach_scene::Instance;
use rustc_hash::FxHashMap;

use super::settings::Appearance;

/// Instances travel to their new places. Everything else changes at once.
#[derive(Debug)]
pub(crate) struct Transition {
    pub(crate) to: Appearance,
    /// If both ends have the same explosion, or one has none, its steps are played between these amounts.
    played: Option<(Appearance, [f64; 2])>,
    /// The other displacements, at both ends.
    poses: FxHashMap<Instance, [DAffine3; 2]>,
    duration: Duration,
    /// `None` until the next tick, since the view may have been idle for long.
    elapsed: Option<Duration>,
}

impl Transition {
    /// `None` if nothing would move.
    pub(crate) fn new(from: &Appearance, to: &Appearance, duration: Duration) -> Option<Self> {
        let amounts = [from, to].map(|own| own.explosion().map_or(0.0, |(_, amount)| amount));
        let played = match [from, to].map(Appearance::explosion) {
            [Some((first, _)), Some((second, _))] if first != second => None,
            [_, None] => Some((from.clone(), amounts)),
            _ => Some((to.clone(), amounts)),
        };
        let mut poses = FxHashMap::<_, [DAffine3; 2]>::default();
        for (end, own) in [from, to].into_iter().enumerate() {
            let exploded = own.exploded.iter().filter(|_| played.is_none());
            for (instance, displacement) in own.displacements().iter().chain(exploded) {
                let pose = &mut poses.entry(instance.clone()).or_insert([DAffine3::IDENTITY; 2])[end];
                *pose = *displacement * *pose;
            }
        }
        let moves = amounts[0] != amounts[1] || poses.values().any(|[from, to]| from != to);
        (moves && !duration.is_zero()).then(|| Self {
            to: to.clone(),
            played,
            poses,
            duration,
            elapsed: None,
        })
    }

    /// The appearance after some more time, or `None` once the transition is over.
    pub(crate) fn advance(&mut self, time: Duration) -> Option<Appearance> {
        let elapsed = *self.elapsed.insert(self.elapsed.map_or(Duration::ZERO, |elapsed| elapsed + time));
        (elapsed < self.duration).then(|| self.at(elapsed.div_duration_f64(self.duration)))
    }

    pub(crate) fn at(&self, fraction: f64) -> Appearance {
        let eased = fraction * fraction * (3.0 - 2.0 * fraction);
        let poses = self
            .poses
            .iter()
            .map(|(instance, [from, to])| (instance.clone(), affine::interpolate(from, to, eased)));
        let posed = self.to.clone().displacing(poses);
        match self.played.as_ref().and_then(|(own, amounts)| Some((own.explosion()?.0, amounts))) {
            Some((explosion, [from, to])) => {
                posed.exploded(explosion, (from + (to - from) * fraction).clamp(0.0, 1.0))
            }
            None => posed.exploded(&Default::default(), 0.0),
        }
    }
}
