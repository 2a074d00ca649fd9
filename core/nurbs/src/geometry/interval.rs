/// The values of one parameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Span {
    pub(crate) ends: [f64; 2],
    /// Whether the ends meet, so that the values go on round.
    pub(crate) is_closed: bool,
}

/// Ends that miss each other by less than this share of the whole are taken to meet.
pub(crate) const CLOSING_GAP: f64 = 1e-3;

impl Span {
    pub(crate) const ENDLESS: Self = Self::open([f64::NEG_INFINITY, f64::INFINITY]);
    pub(crate) const TURN: Self = Self { ends: [0.0, std::f64::consts::TAU], is_closed: true };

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

    /// The value between the ends that stands for this one.
    pub(crate) fn fold(self, value: f64) -> f64 {
        let [start, end] = self.ends;
        match self.period() {
            Some(period) if value < start || value > end => start + (value - start).rem_euclid(period),
            _ => value.clamp(start, end),
        }
    }

    /// Clamps, unless the values go on round.
    pub(crate) fn confine(self, value: f64) -> f64 {
        if self.is_closed { value } else { self.fold(value) }
    }

    /// The whole periods that bring `value` nearest to `target`.
    pub(crate) fn shift_towards(self, value: f64, target: f64) -> f64 {
        self.period().map_or(0.0, |period| ((target - value) / period).round() * period)
    }

    /// `from`, `to` and those of the ascending `marks` that lie between them, in any period.
    pub(crate) fn marks_within(self, marks: &[f64], [from, to]: [f64; 2]) -> Vec<f64> {
        let period = self.period().unwrap_or(0.0);
        let lap =
            |value: f64| if self.is_closed { ((value - self.ends[0]) / period).floor() as i64 } else { 0 };
        let mut found = vec![from];
        let margin = (to - from) * 1e-9;
        for shift in (lap(from)..=lap(to)).take(MAX_LAPS).map(|lap| lap as f64 * period) {
            let later =
                &marks[marks.partition_point(|mark| mark + shift <= found[found.len() - 1] + margin)..];
            found.extend(later.iter().map(|mark| mark + shift).take_while(|&mark| mark < to - margin));
        }
        found.push(to);
        found
    }
}

/// Past this many turns of a thread, only refinement finds the rest.
const MAX_LAPS: usize = 1 << 10;
