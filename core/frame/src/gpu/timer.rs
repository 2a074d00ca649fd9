use std::collections::VecDeque;
use std::time::Duration;

use crate::renderer::DeviceTime;

/// Adds up the device's times for the submissions of each call of `draw`.
#[derive(Debug, Default)]
pub(super) struct FrameTimer {
    /// For each submission whose time is not known, the number of its call. An ID buffer has none.
    pending: VecDeque<Option<u64>>,
    sum: Duration,
    latest: Option<DeviceTime>,
}

impl FrameTimer {
    pub(super) fn note_submission(&mut self, number: Option<u64>) {
        self.pending.push_back(number);
    }

    /// The time of the latest call that the device has finished. No call may be under way.
    pub(super) fn latest(&mut self, mut take_time: impl FnMut() -> Option<Duration>) -> Option<DeviceTime> {
        while let Some(&number) = self.pending.front()
            && let Some(time) = take_time()
        {
            self.pending.pop_front();
            self.sum += time;
            if self.pending.front() != Some(&number) {
                let time = std::mem::take(&mut self.sum);
                self.latest = number.map(|number| DeviceTime { number, time }).or(self.latest);
            }
        }
        self.latest
    }
}
