/// The range of one parameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub(crate) ends: [f64; 2],
    /// Whether the ends meet, so that the parameter is periodic.
    pub(crate) is_closed: bool,
}

/// Ends count as meeting if their gap is below this fraction of the curve's or surface's size.
pub(crate) const MAX_CLOSING_GAP: f64 = 1e-3;

impl Interval {
    pub(crate) const UNBOUNDED: Self = Self::open([f64::NEG_INFINITY, f64::INFINITY]);
    pub(crate) const FULL_TURN: Self = Self { ends: [0.0, std::f64::consts::TAU], is_closed: true };

    pub(crate) const fn open(ends: [f64; 2]) -> Self {
        Self { ends, is_closed: false }
    }

    pub(crate) fn length(self) -> f64 {
        self.ends[1] - self.ends[0]
    }

    pub(crate) fn is_bounded(self) -> bool {
        self.length().is_finite()
    }

    pub(crate) fn period(self) -> Option<f64> {
        self.is_closed.then(|| self.length())
    }

    /// The equivalent value between the ends: wrapped if the interval is closed, and clamped if it is open.
    pub(crate) fn wrap(self, value: f64) -> f64 {
        let [start, end] = self.ends;
        match self.period() {
            Some(period) if value < start || value > end => start + (value - start).rem_euclid(period),
            _ => value.clamp(start, end),
        }
    }

    /// Clamps the value, unless the parameter is periodic.
    pub(crate) fn clamp_if_open(self, value: f64) -> f64 {
        if self.is_closed { value } else { self.wrap(value) }
    }

    /// The multiple of the period that brings `value` nearest to `target`.
    pub(crate) fn shift_towards(self, value: f64, target: f64) -> f64 {
        self.period().map_or(0.0, |period| ((target - value) / period).round() * period)
    }

    /// `from`, `to` and those of the ascending `samples` that lie between them, in any period.
    pub(crate) fn samples_within(self, samples: &[f64], [from, to]: [f64; 2]) -> Vec<f64> {
        let period = self.period().unwrap_or(0.0);
        let period_index =
            |value: f64| if self.is_closed { ((value - self.ends[0]) / period).floor() as i64 } else { 0 };
        let mut found = vec![from];
        let margin = (to - from) * 1e-9;
        for shift in (period_index(from)..=period_index(to))
            .take(MAX_PERIODS)
            .map(|period_index| period_index as f64 * period)
        {
            let later = &samples
                [samples.partition_point(|sample| sample + shift <= found[found.len() - 1] + margin)..];
            found
                .extend(later.iter().map(|sample| sample + shift).take_while(|&sample| sample < to - margin));
        }
        found.push(to);
        found
    }
}

/// Past this many periods, as on a long screw thread, only refinement finds the remaining bends.
const MAX_PERIODS: usize = 1 << 10;
