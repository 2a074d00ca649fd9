//! Curves, and the cache that they share with surfaces.

use std::iter::repeat_n;

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_nurbs::{Curve, Knots, Surface, cost_of};
use rustc_hash::FxHashMap;

use super::entity::{Entity, Value};
use super::units::Scale;
use crate::import::{Fault, Locate};

/// Curves and surfaces may be made of each other, and in a faulty file of themselves.
const DEEPEST: usize = 16;

/// Reads the geometry of one representation.
pub(super) struct Geometry {
    pub(super) scale: Scale,
    curves: FxHashMap<u64, Curve>,
    pub(super) surfaces: FxHashMap<u64, Surface>,
    depth: usize,
}

impl Geometry {
    pub(super) fn new(scale: Scale) -> Self {
        Self { scale, curves: FxHashMap::default(), surfaces: FxHashMap::default(), depth: 0 }
    }

    pub(super) fn curve(&mut self, entity: Entity<'_>) -> Result<Curve, Fault> {
        if let Some(known) = self.curves.get(&entity.id()) {
            return Ok(known.clone());
        }
        let curve = self.nested(entity, Self::read_curve)?;
        entity.file().spend(cost_of(&curve) / 2)?;
        self.curves.insert(entity.id(), curve.clone());
        Ok(curve)
    }

    /// The whole of the curve that an edge is a piece of, and whether it runs the same way.
    pub(super) fn carrier(&mut self, mut entity: Entity<'_>) -> Result<(Curve, bool), Fault> {
        let mut agrees = true;
        for _ in 0..DEEPEST {
            if entity.kind() == "TRIMMED_CURVE" {
                agrees ^= !entity.get(4).flag();
                entity = entity.entity(1)?;
            } else if is_surface_curve(entity) {
                entity = entity.as_a("SURFACE_CURVE", 1).entity(0)?;
            }
        }
        Ok((self.curve(entity)?, agrees))
    }

    pub(super) fn nested<T>(
        &mut self,
        entity: Entity<'_>,
        read: fn(&mut Self, Entity<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == DEEPEST {
            return Err(entity.fault("is made of itself, or nested too deeply"));
        }
        self.depth += 1;
        let result = read(self, entity);
        self.depth -= 1;
        result
    }

    /// What a curve's own parameter is multiplied by.
    pub(super) fn parameter_scale(&self, curve: Entity<'_>) -> f64 {
        if matches!(curve.kind(), "CIRCLE" | "ELLIPSE") { self.scale.angle } else { 1.0 }
    }

    fn read_curve(&mut self, entity: Entity<'_>) -> Result<Curve, Fault> {
        let scale = self.scale;
        let frame = || scale.frame(entity.entity(1)?);
        let length = |index: usize| entity.get(index).real().map(|length| length * scale.length);
        let points = |list: Value<'_>| list.map(|point| scale.point(point.entity()?));
        let made = match entity.kind() {
            "LINE" => Curve::line(scale.point(entity.entity(1)?)?, scale.vector(entity.entity(2)?)?),
            "CIRCLE" => Curve::circle(frame()?, length(2)?),
            "ELLIPSE" => Curve::ellipse(frame()?, [length(2)?, length(3)?]),
            "HYPERBOLA" => Curve::hyperbola(frame()?, [length(2)?, length(3)?]),
            "PARABOLA" => Curve::parabola(frame()?, length(2)?),
            "POLYLINE" => Curve::polyline(&points(entity.get(1))?),
            "TRIMMED_CURVE" => return self.trimmed(entity),
            "PCURVE" | "BOUNDED_PCURVE" => return self.in_parameters(entity),
            _ if is_surface_curve(entity) => return self.curve(entity.as_a("SURFACE_CURVE", 1).entity(0)?),
            _ if entity
                .types()
                .any(|kind| kind.starts_with("COMPOSITE_CURVE") || kind.ends_with("BOUNDARY_CURVE")) =>
            {
                Curve::chain(
                    entity.as_a("COMPOSITE_CURVE", 1).get(0).map(|piece| self.segment(piece.entity()?))?,
                )
            }
            _ if is_spline(entity, "CURVE") => {
                let spline = entity.as_a("B_SPLINE_CURVE", 1);
                let listed = entity.as_a("B_SPLINE_CURVE_WITH_KNOTS", 6);
                let points = points(spline.get(1))?;
                let weights = entity.as_a("RATIONAL_B_SPLINE_CURVE", 6).get(0);
                let weights =
                    entity.is("RATIONAL_B_SPLINE_CURVE").then(|| weights.map(Value::real)).transpose()?;
                let knots =
                    knots(entity, spline.get(0).count()?, points.len(), [listed.get(0), listed.get(1)])?;
                Curve::spline(knots, &points, weights.as_deref())
            }
            _ => return Err(entity.unknown("a curve")),
        };
        made.at("the curve", format_args!("#{}", entity.id()))
    }

    fn segment(&mut self, segment: Entity<'_>) -> Result<Curve, Fault> {
        let curve = self.curve(segment.entity(2)?)?;
        Ok(if segment.get(1).flag() {
            curve
        } else {
            curve.trimmed(*curve.range().end(), *curve.range().start())?
        })
    }

    fn trimmed(&mut self, entity: Entity<'_>) -> Result<Curve, Fault> {
        let basis = entity.entity(1)?;
        let is_forward = entity.get(4).flag();
        let curve = self.curve(basis)?;
        entity.file().spend(cost_of(&curve))?;
        // A point leaves no doubt about units, so it goes before a parameter.
        let end = |trim: Value<'_>| match trim.entities().next() {
            Some(point) => Ok(curve.parameter_of(self.scale.point(point)?)),
            None => {
                let value = trim.list()?.find_map(|value| value.real().ok());
                value
                    .map(|value| value * self.parameter_scale(basis))
                    .ok_or_else(|| entity.fault("lacks an end"))
            }
        };
        let from = end(entity.get(2))?;
        let mut to = end(entity.get(3))?;
        if curve.is_closed() {
            let period = (curve.range().end() - curve.range().start()) * if is_forward { 1.0 } else { -1.0 };
            let share = ((to - from) / period).rem_euclid(1.0);
            to = from + period * if share < 1e-7 { 1.0 } else { share };
        }
        curve.trimmed(from, to).at("the curve", format_args!("#{}", entity.id()))
    }

    /// A curve that is given only by a surface's parameters.
    fn in_parameters(&mut self, entity: Entity<'_>) -> Result<Curve, Fault> {
        let basis = entity.entity(1)?;
        let listed = entity.entity(2)?.get(1).entities().next();
        let mut flat = Self { depth: self.depth, ..Self::new(Scale { length: 1.0, ..self.scale }) };
        let mut path = flat.curve(listed.ok_or_else(|| entity.fault("lacks a curve"))?)?;
        let factors = self.parameter_scales(basis)?;
        let surface = self.surface(basis)?;
        if factors != DVec2::ONE && path.range().end().is_finite() {
            let (start, end) = path.range().into_inner();
            let count = 256 + 4 * cost_of(&path);
            let at = |step: usize| {
                path.point(start + (end - start) * step as f64 / count as f64) * factors.extend(0.0)
            };
            path = Curve::polyline(&Vec::<DVec3>::from_iter((0..=count).map(at)))?;
        }
        Curve::on_surface(&surface, &path).at("the curve", format_args!("#{}", entity.id()))
    }
}

fn is_surface_curve(entity: Entity<'_>) -> bool {
    entity.types().any(|kind| {
        matches!(kind, "SURFACE_CURVE" | "SEAM_CURVE" | "INTERSECTION_CURVE" | "BOUNDED_SURFACE_CURVE")
    })
}

/// `noun` is `CURVE` or `SURFACE`.
pub(super) fn is_spline(entity: Entity<'_>, noun: &str) -> bool {
    let mut forms = entity.types().filter_map(|kind| kind.trim_end_matches("_WITH_KNOTS").strip_suffix(noun));
    forms.any(|form| matches!(form, "B_SPLINE_" | "BEZIER_" | "UNIFORM_" | "QUASI_UNIFORM_"))
}

/// The knots that are listed with their multiplicities, or those that the spline's type implies.
pub(super) fn knots(
    spline: Entity<'_>,
    degree: usize,
    points: usize,
    [counts, values]: [Value<'_>; 2],
) -> Result<Knots, Fault> {
    let is = |form: &str| spline.types().any(|kind| kind.starts_with(form));
    if degree == 0 || degree >= points {
        return Err(spline.fault(format_args!("has the degree {degree} with {points} control points")));
    }
    let all = 0..=points + degree;
    let last = points - degree;
    let knots: Vec<f64> = if is("QUASI_UNIFORM_") {
        all.map(|index| index.saturating_sub(degree).min(last) as f64).collect()
    } else if is("UNIFORM_") {
        all.map(|index| index as f64 - degree as f64).collect()
    } else if is("BEZIER_") {
        all.map(|index| (index.saturating_sub(1) / degree).min((points - 1) / degree) as f64).collect()
    } else {
        let counts = counts.map(Value::count)?;
        let values = values.map(Value::real)?;
        if counts.len() != values.len() || counts.iter().sum::<usize>() != points + degree + 1 {
            return Err(spline.fault("has knots that do not match its control points"));
        }
        values.into_iter().zip(counts).flat_map(|(value, count)| repeat_n(value, count)).collect()
    };
    Knots::new(degree, knots).at("the spline", format_args!("#{}", spline.id()))
}
