use pleach_geometry::glam::{DVec2, DVec3};
use pleach_nurbs::{Curve, cost_of};

use super::splines::{is_spline, knots};
use super::units::Scale;
use super::{DEEPEST, Geometry};
use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::{Fault, Locate};

impl Geometry {
    pub(crate) fn curve(&mut self, entity: Entity<'_>) -> Result<Curve, Fault> {
        if let Some(known) = self.curves.get(&entity.id()) {
            return Ok(known.clone());
        }
        let curve = self.nested(entity, Self::read_curve)?;
        entity.file().spend(cost_of(&curve) / 2)?;
        self.curves.insert(entity.id(), curve.clone());
        Ok(curve)
    }

    /// The whole of the curve that an edge is a piece of, and whether it runs the same way.
    pub(crate) fn carrier(&mut self, mut entity: Entity<'_>) -> Result<(Curve, bool), Fault> {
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

    /// What a curve's own parameter is multiplied by.
    pub(crate) fn parameter_scale(&self, curve: Entity<'_>) -> f64 {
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
