use std::time::Duration;

use crate::error::{ViewError, require};

/// The most time that counts between two ticks. After a longer stall, nothing tries to catch up.
pub(crate) const MAX_TICK_TIME: Duration = Duration::from_millis(250);

/// A fixed timestep: cuts the time between frames into equal steps, so that a simulation runs the same at any frame
/// rate.
///
/// ```
/// # use std::time::Duration;
/// # use pleach_view::FixedStep;
/// let mut clock = FixedStep::new(Duration::from_millis(10))?;
/// assert_eq!(clock.advance(Duration::from_millis(25)), 2);
/// assert_eq!(clock.interpolation(), 0.5);
/// # Ok::<(), pleach_view::ViewError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FixedStep {
    step: Duration,
    left_over: Duration,
}

impl FixedStep {
    /// A clock with steps of this length, which must not be zero.
    pub fn new(step: Duration) -> Result<Self, ViewError> {
        require(!step.is_zero(), "a fixed step", "longer than zero")?;
        Ok(Self { step, left_over: Duration::ZERO })
    }

    /// The length of a step.
    pub fn step(&self) -> Duration {
        self.step
    }

    /// Adds the time since the last call, but at most 0.25 s, and returns how many steps are now due.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        self.left_over = self.left_over.saturating_add(elapsed.min(MAX_TICK_TIME));
        let steps = (self.left_over.as_nanos() / self.step.as_nanos()) as u32;
        self.left_over -= self.step * steps;
        steps
    }

    /// How much of the next step has passed, from 0 to below 1: the factor for blending the last two states.
    pub fn interpolation(&self) -> f64 {
        self.left_over.div_duration_f64(self.step)
    }
}
