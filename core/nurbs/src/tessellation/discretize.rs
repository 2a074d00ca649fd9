//! Chooses parameter values along curves, so that the chords between them stay within a tolerance.

use pleach_geometry::glam::DVec3;
use smallvec::SmallVec;

use super::progress::TessellationProgress;
use super::tolerance::DeviationLimits;
use crate::error::Defect;
use crate::vectors::{angle_between, distance_to_segment};

const MAX_SAMPLES: usize = 1 << 19;
const MAX_BISECTIONS: u32 = 30;
/// Far from the origin, rounding makes a straight line seem to need up to this many chords.
const MAX_STRAIGHT_CHORDS: f64 = 2e-3;

/// A point of one of the curves that share the parameter.
#[derive(Clone, Copy)]
pub(crate) struct CurvePoint {
    pub(crate) point: DVec3,
    pub(crate) tangent: DVec3,
    /// The normal of the surface that the curve lies on, or zero.
    pub(crate) normal: DVec3,
}

pub(crate) type CurvePoints = SmallVec<[CurvePoint; 1]>;

pub(crate) struct Discretization {
    /// Ascending, with both ends.
    pub(crate) values: Vec<f64>,
    /// How many chords the curvature requires, before rounding up.
    pub(crate) chords_needed: f64,
    pub(crate) length: f64,
}

struct Sample {
    at: f64,
    points: CurvePoints,
    /// How many chords are required between the previous sample and this one.
    chords_needed: f64,
    is_corner: bool,
}

struct Discretizer<'a> {
    evaluate: &'a dyn Fn(f64) -> CurvePoints,
    limits: DeviationLimits,
    /// Bends that are shorter than this are noise or corners.
    min_length: f64,
    min_chord: f64,
    samples: Vec<Sample>,
}

/// Samples the curves finely, spaces the values so that all chords span equal bending, and adds a value wherever a
/// chord still deviates too far. Any curve that bends gets at least two chords, so that it encloses an area with a
/// straight edge. The angular limit and corners ask for no chord shorter than `min_chord`.
pub(crate) fn discretize(
    initial: &[f64],
    evaluate: &dyn Fn(f64) -> CurvePoints,
    limits: DeviationLimits,
    min_chord: f64,
    progress: &TessellationProgress,
) -> Result<Discretization, Defect> {
    let sample = |&at: &f64| Sample { at, points: evaluate(at), chords_needed: 0.0, is_corner: false };
    let coarse = Vec::from_iter(initial.iter().map(sample));
    let length: f64 = coarse.windows(2).map(|pair| distance(&pair[0].points, &pair[1].points)).sum();
    let min_length = (limits.chordal / 8.0).min(length / 1024.0);
    let min_chord = min_chord.max(min_length);
    let mut discretizer = Discretizer { evaluate, limits, min_length, min_chord, samples: Vec::new() };
    for next in coarse {
        discretizer.sample_up_to(next, 0, true)?;
    }
    progress.spend(discretizer.samples.len() / 4)?;

    let mut values = vec![initial[0]];
    let mut start = 0;
    let chords_needed = discretizer.samples.iter().map(|sample| sample.chords_needed).sum();
    for end in discretizer.breakpoints() {
        let run = &discretizer.samples[start..=end];
        let min_chords =
            if run.len() == discretizer.samples.len() && chords_needed > MAX_STRAIGHT_CHORDS { 2 } else { 1 };
        for pair in space_evenly(run, min_chords).windows(2) {
            discretizer.push_chord(run, [pair[0], pair[1]], &mut values);
        }
        start = end;
    }
    Ok(Discretization { values, chords_needed, length })
}

impl Discretizer<'_> {
    /// Adds samples up to `next`, bisecting until no step requires more than half a chord.
    fn sample_up_to(&mut self, mut next: Sample, bisections: u32, is_initial: bool) -> Result<(), Defect> {
        let is_full = self.samples.len() > MAX_SAMPLES;
        if let Some(last) = self.samples.last_mut() {
            if is_full {
                return Err(Defect::TooManyPoints);
            }
            next.chords_needed = chords_needed(&last.points, &next.points, self.limits);
            let is_tiny =
                bisections >= MAX_BISECTIONS || distance(&last.points, &next.points) < self.min_length / 64.0;
            if next.chords_needed > 0.5 && is_tiny && bisections > 0 {
                next.chords_needed = 0.0;
                if is_initial {
                    next.is_corner = true;
                } else {
                    last.is_corner = true;
                }
            } else if next.chords_needed > 0.5 {
                let at = last.at.midpoint(next.at);
                let middle = Sample { at, points: (self.evaluate)(at), chords_needed: 0.0, is_corner: false };
                self.sample_up_to(middle, bisections + 1, false)?;
                return self.sample_up_to(next, bisections + 1, is_initial);
            }
            next.chords_needed =
                next.chords_needed.min(distance(&last.points, &next.points) / self.min_chord);
        }
        self.samples.push(next);
        Ok(())
    }

    /// The indices of the corners that are well apart from each other and from the ends, and of the last sample.
    fn breakpoints(&self) -> Vec<usize> {
        let samples = &self.samples;
        let mut breakpoints = Vec::new();
        let is_clear = |a: usize, b: usize| distance(&samples[a].points, &samples[b].points) > self.min_chord;
        for index in (0..samples.len()).filter(|&index| samples[index].is_corner) {
            if is_clear(breakpoints.last().copied().unwrap_or(0), index) && is_clear(index, samples.len() - 1)
            {
                breakpoints.push(index);
            }
        }
        breakpoints.push(samples.len() - 1);
        breakpoints
    }

    /// Appends the end of a chord. If the chord deviates too far from a sample, it is first split there.
    fn push_chord(&self, run: &[Sample], [from, to]: [f64; 2], values: &mut Vec<f64>) {
        let mut start = (from, (self.evaluate)(from));
        let mut pending = vec![(to, (self.evaluate)(to))];
        while let Some(end) = pending.pop() {
            let later = &run[run.partition_point(|sample| sample.at <= start.0)..];
            let deviation = |sample: &Sample| {
                let chords = start.1.iter().zip(&end.1).map(|(a, b)| [a.point, b.point]);
                let per_curve = sample.points.iter().zip(chords);
                per_curve
                    .map(|(on_curve, chord)| distance_to_segment(on_curve.point, chord))
                    .fold(0.0, f64::max)
            };
            let passed =
                later.iter().take_while(|sample| sample.at < end.0).map(|sample| (deviation(sample), sample));
            match passed.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((deviation, sample)) if deviation > self.limits.chordal * 1.02 => {
                    pending.extend([end, (sample.at, sample.points.clone())]);
                }
                _ => {
                    values.push(end.0);
                    start = end;
                }
            }
        }
    }
}

/// Values from the first sample to the last, with equal bending between each two.
fn space_evenly(run: &[Sample], min_chords: usize) -> Vec<f64> {
    let total: f64 = run[1..].iter().map(|sample| sample.chords_needed).sum();
    let count = ((total - 1e-6).ceil() as usize).max(min_chords);
    let mut values = vec![run[0].at];
    let mut passed = 0.0;
    for pair in run.windows(2) {
        let threshold = |made: usize| total * made as f64 / count as f64;
        while values.len() < count && threshold(values.len()) < passed + pair[1].chords_needed {
            values.push(
                pair[0].at
                    + (pair[1].at - pair[0].at) * (threshold(values.len()) - passed) / pair[1].chords_needed,
            );
        }
        passed += pair[1].chords_needed;
    }
    values.push(run[run.len() - 1].at);
    values
}

fn distance(from: &CurvePoints, to: &CurvePoints) -> f64 {
    from.iter().zip(to).map(|(a, b)| a.point.distance(b.point)).fold(0.0, f64::max)
}

/// How many chords a step requires. An arc deviates from its chord by an eighth of its length times its turning
/// angle.
fn chords_needed(from: &CurvePoints, to: &CurvePoints, limits: DeviationLimits) -> f64 {
    let per_curve = |(a, b): (&CurvePoint, &CurvePoint)| {
        let chord = b.point - a.point;
        // The angle is measured via the chord, so that an S-bend counts too. A very short chord has no reliable
        // direction.
        let bend = if chord.length() > limits.chordal * 1e-4 {
            angle_between(a.tangent, chord) + angle_between(chord, b.tangent)
        } else {
            angle_between(a.tangent, b.tangent)
        };
        let by_angle = bend.max(angle_between(a.normal, b.normal)) / limits.angular;
        by_angle.max((bend * chord.length() / (8.0 * limits.chordal)).sqrt())
    };
    from.iter().zip(to).map(per_curve).fold(0.0, f64::max)
}
