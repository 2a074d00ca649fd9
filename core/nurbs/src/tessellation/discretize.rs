//! Divides a parameter so that the chords between the values keep to a tolerance.

use pleach_geometry::glam::DVec3;
use smallvec::SmallVec;

use super::progress::Meter;
use super::tolerance::Limits;
use crate::error::Defect;
use crate::vectors::{distance_to_segment, turn};

const MAX_SAMPLES: usize = 1 << 19;
const MAX_HALVINGS: u32 = 30;
/// Rounding far from the origin makes a straight line need up to this share of a chord.
const STRAIGHT: f64 = 2e-3;

/// One of the curves that share the parameter, at one value.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) point: DVec3,
    pub(crate) tangent: DVec3,
    /// That of the surface which it lies on, or zero.
    pub(crate) normal: DVec3,
}

pub(crate) type Probes = SmallVec<[Probe; 1]>;

pub(crate) struct Division {
    /// Ascending, with both ends.
    pub(crate) values: Vec<f64>,
    /// How many chords the bending calls for, before any rounding.
    pub(crate) need: f64,
    pub(crate) length: f64,
}

struct Sample {
    at: f64,
    probes: Probes,
    /// How many chords the stretch that ends here calls for.
    need: f64,
    is_corner: bool,
}

struct Divider<'a> {
    probe: &'a dyn Fn(f64) -> Probes,
    limits: Limits,
    /// Bends within less than this are noise or corners.
    shortest: f64,
    samples: Vec<Sample>,
}

/// Samples finely, spreads the values so that each chord has as much bending as the next, and adds one wherever a
/// chord still strays too far. Whatever bends at all gets two chords, so that it encloses something with a line.
pub(crate) fn divide(
    stations: &[f64],
    probe: &dyn Fn(f64) -> Probes,
    limits: Limits,
    meter: &Meter,
) -> Result<Division, Defect> {
    let sample = |&at: &f64| Sample { at, probes: probe(at), need: 0.0, is_corner: false };
    let coarse = Vec::from_iter(stations.iter().map(sample));
    let length: f64 = coarse.windows(2).map(|pair| distance(&pair[0].probes, &pair[1].probes)).sum();
    let shortest = (limits.chord / 8.0).min(length / 1024.0);
    let mut divider = Divider { probe, limits, shortest, samples: Vec::new() };
    for station in coarse {
        divider.advance(station, 0, true)?;
    }
    meter.spend(divider.samples.len() / 4)?;

    let mut values = vec![stations[0]];
    let mut start = 0;
    let need = divider.samples.iter().map(|sample| sample.need).sum();
    for end in divider.stops() {
        let run = &divider.samples[start..=end];
        for pair in
            spread(run, if run.len() == divider.samples.len() && need > STRAIGHT { 2 } else { 1 }).windows(2)
        {
            divider.follow(run, [pair[0], pair[1]], &mut values);
        }
        start = end;
    }
    Ok(Division { values, need, length })
}

impl Divider<'_> {
    /// Adds samples up to `next`, so that no stretch needs more than half a chord.
    fn advance(&mut self, mut next: Sample, halvings: u32, is_station: bool) -> Result<(), Defect> {
        let is_full = self.samples.len() > MAX_SAMPLES;
        if let Some(last) = self.samples.last_mut() {
            if is_full {
                return Err(Defect::TooManyPoints);
            }
            next.need = need(&last.probes, &next.probes, self.limits);
            let is_tiny =
                halvings >= MAX_HALVINGS || distance(&last.probes, &next.probes) < self.shortest / 64.0;
            if next.need > 0.5 && is_tiny && halvings > 0 {
                next.need = 0.0;
                *(if is_station { &mut next.is_corner } else { &mut last.is_corner }) = true;
            } else if next.need > 0.5 {
                let at = last.at.midpoint(next.at);
                let middle = Sample { at, probes: (self.probe)(at), need: 0.0, is_corner: false };
                self.advance(middle, halvings + 1, false)?;
                return self.advance(next, halvings + 1, is_station);
            }
            next.need = next.need.min(distance(&last.probes, &next.probes) / self.shortest);
        }
        self.samples.push(next);
        Ok(())
    }

    /// The indices of the corners that stand clear of each other and of the ends, and of the last sample.
    fn stops(&self) -> Vec<usize> {
        let samples = &self.samples;
        let mut stops = Vec::new();
        let is_clear = |a: usize, b: usize| distance(&samples[a].probes, &samples[b].probes) > self.shortest;
        for index in (0..samples.len()).filter(|&index| samples[index].is_corner) {
            if is_clear(stops.last().copied().unwrap_or(0), index) && is_clear(index, samples.len() - 1) {
                stops.push(index);
            }
        }
        stops.push(samples.len() - 1);
        stops
    }

    /// Appends the end of a chord, after as many of the samples that it passes as it takes to stay near all.
    fn follow(&self, run: &[Sample], [from, to]: [f64; 2], values: &mut Vec<f64>) {
        let mut start = (from, (self.probe)(from));
        let mut pending = vec![(to, (self.probe)(to))];
        while let Some(end) = pending.pop() {
            let later = &run[run.partition_point(|sample| sample.at <= start.0)..];
            let stray = |sample: &Sample| {
                let chords = start.1.iter().zip(&end.1).map(|(a, b)| [a.point, b.point]);
                let each = sample.probes.iter().zip(chords);
                each.map(|(probe, chord)| distance_to_segment(probe.point, chord)).fold(0.0, f64::max)
            };
            let passed =
                later.iter().take_while(|sample| sample.at < end.0).map(|sample| (stray(sample), sample));
            match passed.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((stray, sample)) if stray > self.limits.chord * 1.02 => {
                    pending.extend([end, (sample.at, sample.probes.clone())]);
                }
                _ => {
                    values.push(end.0);
                    start = end;
                }
            }
        }
    }
}

/// Values from the first sample to the last, with an equal need between each two.
fn spread(run: &[Sample], fewest: usize) -> Vec<f64> {
    let total: f64 = run[1..].iter().map(|sample| sample.need).sum();
    let count = ((total - 1e-6).ceil() as usize).max(fewest);
    let mut values = vec![run[0].at];
    let mut passed = 0.0;
    for pair in run.windows(2) {
        let due = |made: usize| total * made as f64 / count as f64;
        while values.len() < count && due(values.len()) < passed + pair[1].need {
            values.push(pair[0].at + (pair[1].at - pair[0].at) * (due(values.len()) - passed) / pair[1].need);
        }
        passed += pair[1].need;
    }
    values.push(run[run.len() - 1].at);
    values
}

fn distance(from: &Probes, to: &Probes) -> f64 {
    from.iter().zip(to).map(|(a, b)| a.point.distance(b.point)).fold(0.0, f64::max)
}

/// An arc of this length that turns by this angle strays from its chord by an eighth of their product.
fn need(from: &Probes, to: &Probes, limits: Limits) -> f64 {
    let each = |(a, b): (&Probe, &Probe)| {
        let chord = b.point - a.point;
        // By way of the chord, so that an S counts too. A very short chord has no direction to speak of.
        let bend = match chord.length() > limits.chord * 1e-4 {
            true => turn(a.tangent, chord) + turn(chord, b.tangent),
            false => turn(a.tangent, b.tangent),
        };
        let by_angle = bend.max(turn(a.normal, b.normal)) / limits.angle;
        by_angle.max((bend * chord.length() / (8.0 * limits.chord)).sqrt())
    };
    from.iter().zip(to).map(each).fold(0.0, f64::max)
}
