//! Small least-squares problems.

use glam::{DMat2, DMat3, DVec2, DVec3};

use crate::spatial::affine;

const MAX_STEPS: usize = 40;
/// The step of the finite differences, for parameters of about unit size.
const NUDGE: f64 = 1e-7;

/// The unit vector that a symmetric matrix shortens most.
pub(super) fn least_eigenvector(matrix: &DMat3) -> DVec3 {
    let (rotation, scale, _) = affine::factor(matrix);
    rotation * DVec3::AXES[scale.abs().min_position()]
}

/// The centre and the radius of the circle that fits the points algebraically.
pub(super) fn circle_through(points: impl Iterator<Item = DVec2> + Clone) -> (DVec2, f64) {
    let count = points.clone().count() as f64;
    let mean = points.clone().sum::<DVec2>() / count;
    let mut scatter = DMat2::ZERO;
    let mut skew = DVec2::ZERO;
    for offset in points.clone().map(|point| point - mean) {
        scatter += DMat2::from_cols(offset * offset.x, offset * offset.y);
        skew += offset * offset.length_squared() / 2.0;
    }
    let center = mean + scatter.inverse() * skew;
    (center, points.map(|point| point.distance(center)).sum::<f64>() / count)
}

/// Levenberg-Marquardt: moves the parameters to a minimum of the squared residuals. Damping also holds the parameters
/// that the residuals do not determine, such as a point's place along an axis.
pub(super) fn minimize(mut parameters: Vec<f64>, residuals: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut current = residuals(&parameters);
    let mut damping = 1e-9;
    for _ in 0..MAX_STEPS {
        let slope = |index: usize| {
            let mut nudged = parameters.clone();
            nudged[index] += NUDGE;
            Vec::from_iter(
                residuals(&nudged).iter().zip(&current).map(|(after, before)| (after - before) / NUDGE),
            )
        };
        let jacobian = Vec::from_iter((0..parameters.len()).map(slope));
        let error = dot(&current, &current);
        let mut better = None;
        while better.is_none() && damping < 1e3 {
            let row = |(index, own): (usize, &Vec<f64>)| {
                let mut row = Vec::from_iter(jacobian.iter().map(|other| dot(own, other)));
                row[index] += damping;
                row.push(-dot(own, &current));
                row
            };
            let step = solve(jacobian.iter().enumerate().map(row).collect());
            let moved = Vec::from_iter(parameters.iter().zip(step).map(|(value, step)| value + step));
            let after = residuals(&moved);
            better = (dot(&after, &after) < error).then_some((moved, after));
            damping = if better.is_some() { (damping / 10.0).max(1e-13) } else { damping * 100.0 };
        }
        let Some(better) = better else { break };
        (parameters, current) = better;
        if dot(&current, &current) > error * 0.98 {
            break;
        }
    }
    parameters
}

/// Solves a positive definite system, each of whose rows ends in its right-hand side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let scaled = Vec::from_iter(rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]));
        for row in &mut rows {
            let factor = row[pivot];
            for (entry, scaled) in row.iter_mut().zip(&scaled) {
                *entry -= factor * scaled;
            }
        }
        rows[pivot] = scaled;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}
