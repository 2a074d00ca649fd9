use pleach_geometry::glam::{DVec2, DVec3};
use pleach_nurbs::{Curve, cost_of};

use super::splines::{is_spline, knots};
use super::units::Scale;
use super::{GeometryReader, MAX_DEPTH};
use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::{ReadError, WithLocation};

impl GeometryReader {
    pub(crate) fn curve(&mut self, entity: Entity<'_>) -> Result<Curve, ReadError> {
        if let Some(known) = self.curves.get(&entity.id()) {
            return Ok(known.clone());
        }
        let curve = self.nested(entity, Self::read_curve)?;
        entity.file().charge(cost_of(&curve) / 2)?;
        self.curves.insert(entity.id(), curve.clone());
        Ok(curve)
    }

    /// The untrimmed curve that an edge lies on, and whether it has the same sense as the edge's curve.
    pub(crate) fn basis_curve(&mut self, mut entity: Entity<'_>) -> Result<(Curve, bool), ReadError> {
        let mut same_sense = true;
        for _ in 0..MAX_DEPTH {
            if entity.type_name() == "TRIMMED_CURVE" {
                same_sense ^= !entity.get(4).flag();
                entity = entity.entity(1)?;
            } else if is_surface_curve(entity) {
                entity = entity.attributes_of("SURFACE_CURVE", 1).entity(0)?;
            }
        }
        Ok((self.curve(entity)?, same_sense))
    }

    /// The piece of its curve that an edge of a wireframe covers.
    pub(crate) fn edge(&mut self, edge: Entity<'_>) -> Result<Curve, ReadError> {
        let (curve, same_sense) = self.basis_curve(edge.entity(3)?)?;
        let [start, end] = [1, 2].map(|index| self.scale.point(edge.entity(index)?.entity(1)?));
        let ends = if same_sense == edge.get(4).flag() { [start?, end?] } else { [end?, start?] };
        edge.file().charge(cost_of(&curve))?;
        let [from, to] = curve.range_between(ends);
        Ok(curve.trimmed(from, to)?)
    }

    /// The factor that converts the file's parameter on this curve.
    pub(crate) fn parameter_scale(&self, curve: Entity<'_>) -> f64 {
        if matches!(curve.type_name(), "CIRCLE" | "ELLIPSE") { self.scale.angle } else { 1.0 }
    }

    fn read_curve(&mut self, entity: Entity<'_>) -> Result<Curve, ReadError> {
        let scale = self.scale;
        let placement = || scale.placement(entity.entity(1)?);
        let length = |index: usize| entity.get(index).real().map(|length| length * scale.length);
        let points = |list: Value<'_>| list.map(|point| scale.point(point.entity()?));
        let result = match entity.type_name() {
            "LINE" => Curve::line(scale.point(entity.entity(1)?)?, scale.vector(entity.entity(2)?)?),
            "CIRCLE" => Curve::circle(placement()?, length(2)?),
            "ELLIPSE" => Curve::ellipse(placement()?, [length(2)?, length(3)?]),
            "HYPERBOLA" => Curve::hyperbola(placement()?, [length(2)?, length(3)?]),
            "PARABOLA" => Curve::parabola(placement()?, length(2)?),
            "POLYLINE" => Curve::polyline(&points(entity.get(1))?),
            "TRIMMED_CURVE" => return self.trimmed(entity),
            "PCURVE" | "BOUNDED_PCURVE" => return self.pcurve(entity),
            _ if is_surface_curve(entity) => {
                return self.curve(entity.attributes_of("SURFACE_CURVE", 1).entity(0)?);
            }
            _ if entity
                .types()
                .any(|kind| kind.starts_with("COMPOSITE_CURVE") || kind.ends_with("BOUNDARY_CURVE")) =>
            {
                Curve::chain(
                    entity
                        .attributes_of("COMPOSITE_CURVE", 1)
                        .get(0)
                        .map(|piece| self.segment(piece.entity()?))?,
                )
            }
            _ if is_spline(entity, "CURVE") => {
                let spline = entity.attributes_of("B_SPLINE_CURVE", 1);
                let listed = entity.attributes_of("B_SPLINE_CURVE_WITH_KNOTS", 6);
                let points = points(spline.get(1))?;
                let weights = entity.attributes_of("RATIONAL_B_SPLINE_CURVE", 6).get(0);
                let weights =
                    if entity.is("RATIONAL_B_SPLINE_CURVE") { Some(weights.map(Value::real)?) } else { None };
                let knots =
                    knots(entity, spline.get(0).count()?, points.len(), [listed.get(0), listed.get(1)])?;
                Curve::spline(knots, &points, weights.as_deref())
            }
            _ => return Err(entity.unsupported_as("a curve")),
        };
        result.at("the curve", format_args!("#{}", entity.id()))
    }

    fn segment(&mut self, segment: Entity<'_>) -> Result<Curve, ReadError> {
        let curve = self.curve(segment.entity(2)?)?;
        Ok(if segment.get(1).flag() {
            curve
        } else {
            curve.trimmed(*curve.range().end(), *curve.range().start())?
        })
    }

    fn trimmed(&mut self, entity: Entity<'_>) -> Result<Curve, ReadError> {
        let basis = entity.entity(1)?;
        let is_forward = entity.get(4).flag();
        let curve = self.curve(basis)?;
        entity.file().charge(cost_of(&curve))?;
        // A trimming point does not depend on angle units, so it is preferred to a parameter.
        let end = |trim: Value<'_>| match trim.entities().next() {
            Some(point) => Ok(curve.parameter_of(self.scale.point(point)?)),
            None => {
                let value = trim.list()?.find_map(|value| value.real().ok());
                value
                    .map(|value| value * self.parameter_scale(basis))
                    .ok_or_else(|| entity.error("lacks an end"))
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

    /// A p-curve: a curve in the parameter space of a surface.
    fn pcurve(&mut self, entity: Entity<'_>) -> Result<Curve, ReadError> {
        let basis = entity.entity(1)?;
        let listed = entity.entity(2)?.get(1).entities().next();
        let mut reader_2d = Self { depth: self.depth, ..Self::new(Scale { length: 1.0, ..self.scale }) };
        let mut path = reader_2d.curve(listed.ok_or_else(|| entity.error("lacks a curve"))?)?;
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
