//! Points, placements, curves and surfaces.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_nurbs::{
    Conic, ControlPoints, Curve, CurveDefinition, Elementary, Knots, NurbsError, Surface, SurfaceDefinition,
};

use super::part21::{Flag, Id, Instances, List, Real, add};

impl Instances<'_> {
    pub(super) fn point(&mut self, point: DVec3) -> Id {
        add!(self, "CARTESIAN_POINT('',{})", reals(&point.to_array()))
    }

    pub(super) fn placement(&mut self, frame: DAffine3) -> Id {
        let origin = self.point(frame.translation);
        let [z, x] = [frame.z_axis, frame.x_axis].map(|axis| self.direction(axis));
        add!(self, "AXIS2_PLACEMENT_3D('',{origin},{z},{x})")
    }

    /// A trimmed curve stays one. Any other composite curve, and a curve on a surface, becomes a spline.
    pub(super) fn curve(&mut self, curve: &Curve) -> Result<Id, NurbsError> {
        Ok(match curve.definition() {
            CurveDefinition::Line { origin, direction } => {
                let origin = self.point(origin);
                let vector = self.vector(direction);
                add!(self, "LINE('',{origin},{vector})")
            }
            CurveDefinition::Conic { kind, frame, radii } => {
                let frame = self.placement(frame);
                let [a, b] = radii.map(Real);
                match kind {
                    Conic::Ellipse if a.0 == b.0 => add!(self, "CIRCLE('',{frame},{a})"),
                    Conic::Ellipse => add!(self, "ELLIPSE('',{frame},{a},{b})"),
                    Conic::Hyperbola => add!(self, "HYPERBOLA('',{frame},{a},{b})"),
                    Conic::Parabola => add!(self, "PARABOLA('',{frame},{a})"),
                }
            }
            CurveDefinition::Spline { knots, points } => {
                self.spline_curve(&knots, &points, curve.is_closed())
            }
            CurveDefinition::Chain(_) | CurveDefinition::OnSurface { .. } => {
                let (basis, [from, to]) = curve.to_simple(curve.range().into_inner().into())?;
                let basis = self.curve(&basis)?;
                let [start, end] = [from, to].map(|at| format!("(PARAMETER_VALUE({}))", Real(at)));
                add!(self, "TRIMMED_CURVE('',{basis},{start},{end},{},.PARAMETER.)", Flag(from < to))
            }
        })
    }

    /// The surface before any reversal.
    pub(super) fn surface(&mut self, surface: &Surface) -> Result<Id, NurbsError> {
        let basis = match surface.definition() {
            SurfaceDefinition::Plane(frame) => {
                let frame = self.placement(frame);
                add!(self, "PLANE('',{frame})")
            }
            SurfaceDefinition::Elementary(frame, shape) => self.elementary(frame, shape),
            SurfaceDefinition::Revolution { profile, origin, axis } => {
                let profile = self.curve(&profile)?;
                let origin = self.point(origin);
                let axis = self.direction(axis);
                let axis = add!(self, "AXIS1_PLACEMENT('',{origin},{axis})");
                add!(self, "SURFACE_OF_REVOLUTION('',{profile},{axis})")
            }
            SurfaceDefinition::Extrusion { profile, direction } => {
                let profile = self.curve(&profile)?;
                let vector = self.vector(direction);
                add!(self, "SURFACE_OF_LINEAR_EXTRUSION('',{profile},{vector})")
            }
            SurfaceDefinition::Spline { knots, points } => self.spline_surface(&knots, &points),
        };
        Ok(match surface.basis_offset() {
            0.0 => basis,
            offset => add!(self, "OFFSET_SURFACE('',{basis},{},.F.)", Real(offset)),
        })
    }

    fn elementary(&mut self, mut frame: DAffine3, shape: Elementary) -> Id {
        // A cone must widen along its axis. Turned over, it has the same front.
        if matches!(shape, Elementary::Cone { half_angle: ..0.0, .. }) {
            frame.matrix3.z_axis *= -1.0;
        }
        let frame = self.placement(frame);
        match shape {
            Elementary::Cylinder { radius } | Elementary::Cone { radius, half_angle: 0.0 } => {
                add!(self, "CYLINDRICAL_SURFACE('',{frame},{})", Real(radius))
            }
            Elementary::Cone { radius, half_angle } => {
                add!(self, "CONICAL_SURFACE('',{frame},{},{})", Real(radius), Real(half_angle.abs()))
            }
            Elementary::Sphere { radius } => add!(self, "SPHERICAL_SURFACE('',{frame},{})", Real(radius)),
            Elementary::Torus { radius, tube_radius } => {
                add!(self, "TOROIDAL_SURFACE('',{frame},{},{})", Real(radius), Real(tube_radius))
            }
        }
    }

    fn spline_curve(&mut self, knots: &Knots, points: &ControlPoints, is_closed: bool) -> Id {
        let ids = Vec::from_iter(points.positions.iter().map(|&point| self.point(point)));
        let spline = format!(
            "{},{},.UNSPECIFIED.,{},.U.",
            knots.degree(),
            List(&ids),
            if is_closed { ".U." } else { ".F." }
        );
        let [counts, values] = distinct(knots);
        let knots = format!("{counts},{values},.UNSPECIFIED.");
        match &points.weights {
            None => add!(self, "B_SPLINE_CURVE_WITH_KNOTS('',{spline},{knots})"),
            Some(weights) => add!(
                self,
                "(BOUNDED_CURVE()B_SPLINE_CURVE({spline})B_SPLINE_CURVE_WITH_KNOTS({knots})CURVE()\
                 GEOMETRIC_REPRESENTATION_ITEM()RATIONAL_B_SPLINE_CURVE({})REPRESENTATION_ITEM(''))",
                reals(weights)
            ),
        }
    }

    fn spline_surface(&mut self, [u, v]: &[Knots; 2], points: &ControlPoints) -> Id {
        let ids = Vec::from_iter(points.positions.iter().map(|&point| self.point(point)));
        let row = v.values().len() - v.degree() - 1;
        let spline = format!(
            "{},{},{},.UNSPECIFIED.,.U.,.U.,.U.",
            u.degree(),
            v.degree(),
            List(ids.chunks(row).map(List))
        );
        let [[u_counts, u_values], [v_counts, v_values]] = [u, v].map(distinct);
        let knots = format!("{u_counts},{v_counts},{u_values},{v_values},.UNSPECIFIED.");
        match &points.weights {
            None => add!(self, "B_SPLINE_SURFACE_WITH_KNOTS('',{spline},{knots})"),
            Some(weights) => add!(
                self,
                "(BOUNDED_SURFACE()B_SPLINE_SURFACE({spline})B_SPLINE_SURFACE_WITH_KNOTS({knots})\
                 GEOMETRIC_REPRESENTATION_ITEM()RATIONAL_B_SPLINE_SURFACE({})REPRESENTATION_ITEM('')SURFACE())",
                List(weights.chunks(row).map(reals))
            ),
        }
    }

    fn direction(&mut self, direction: DVec3) -> Id {
        add!(self, "DIRECTION('',{})", reals(&direction.to_array()))
    }

    fn vector(&mut self, vector: DVec3) -> Id {
        let direction = self.direction(vector.normalize());
        add!(self, "VECTOR('',{direction},{})", Real(vector.length()))
    }
}

pub(super) fn reals(numbers: &[f64]) -> impl std::fmt::Display {
    List(numbers.iter().map(|&number| Real(number)))
}

/// The list of the knots' multiplicities, and the list of their values.
fn distinct(knots: &Knots) -> [String; 2] {
    let runs = knots.values().chunk_by(|a, b| a == b);
    [List(runs.clone().map(<[f64]>::len)).to_string(), List(runs.map(|run| Real(run[0]))).to_string()]
}
