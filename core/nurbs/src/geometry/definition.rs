//! Curves and surfaces as the values from which they were constructed, for storing, transforming and exporting them.

use pleach_geometry::glam::{DAffine3, DVec3, DVec4};

use super::curve::{Conic, Curve, CurveKind};
use super::knots::Knots;
use super::surface::{Elementary, Surface, SurfaceKind};
use crate::error::NurbsError;

/// The arguments of a [`Curve`]'s constructor.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "the constructors document them")]
pub enum CurveDefinition {
    Line {
        origin: DVec3,
        direction: DVec3,
    },
    /// A parabola's radii are its focal length and twice that.
    Conic {
        kind: Conic,
        frame: DAffine3,
        radii: [f64; 2],
    },
    Spline {
        knots: Knots,
        points: ControlPoints,
    },
    /// Pieces of other curves, each with the parameters from which and to which it runs.
    Chain(Vec<(Curve, [f64; 2])>),
    OnSurface {
        surface: Surface,
        pcurve: Curve,
    },
}

/// The arguments of a [`Surface`]'s constructor, before any offset or reversal.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "the constructors document them")]
pub enum SurfaceDefinition {
    Plane(DAffine3),
    Elementary(DAffine3, Elementary),
    Revolution { profile: Curve, origin: DVec3, axis: DVec3 },
    Extrusion { profile: Curve, direction: DVec3 },
    Spline { knots: [Knots; 2], points: ControlPoints },
}

/// The control points of a spline.
#[derive(Debug, Clone)]
pub struct ControlPoints {
    /// The points.
    pub positions: Vec<DVec3>,
    /// One for each point, if the spline is rational.
    pub weights: Option<Vec<f64>>,
}

impl ControlPoints {
    fn of(origin: DVec3, homogeneous: &[DVec4]) -> Self {
        let is_rational = homogeneous.iter().any(|point| point.w != 1.0);
        Self {
            positions: homogeneous.iter().map(|point| origin + point.truncate() / point.w).collect(),
            weights: is_rational.then(|| homogeneous.iter().map(|point| point.w).collect()),
        }
    }
}

impl Curve {
    /// The values that construct this curve.
    #[doc(hidden)]
    pub fn definition(&self) -> CurveDefinition {
        match &self.0.shape {
            &CurveKind::Line { origin, direction } => CurveDefinition::Line { origin, direction },
            &CurveKind::Conic { kind, origin, axes, radii } => {
                let [x, y] = [0, 1].map(|axis| axes[axis] / radii[axis]);
                CurveDefinition::Conic { kind, frame: DAffine3::from_cols(x, y, x.cross(y), origin), radii }
            }
            CurveKind::Spline { knots, points } => CurveDefinition::Spline {
                knots: knots.clone(),
                points: ControlPoints::of(DVec3::ZERO, points),
            },
            CurveKind::Chain(pieces) => CurveDefinition::Chain(pieces.clone()),
            CurveKind::OnSurface { surface, pcurve } => {
                CurveDefinition::OnSurface { surface: surface.clone(), pcurve: pcurve.clone() }
            }
        }
    }
}

impl CurveDefinition {
    pub(crate) fn build(self) -> Result<Curve, NurbsError> {
        match self {
            Self::Line { origin, direction } => Curve::line(origin, direction),
            Self::Conic { kind, frame, radii } => Curve::conic(kind, frame, radii),
            Self::Spline { knots, points } => {
                Curve::spline(knots, &points.positions, points.weights.as_deref())
            }
            Self::Chain(pieces) => Curve::composite(pieces),
            Self::OnSurface { surface, pcurve } => Curve::on_surface(&surface, &pcurve),
        }
    }
}

impl Surface {
    /// The values that construct this surface's basis.
    #[doc(hidden)]
    pub fn definition(&self) -> SurfaceDefinition {
        match self.kind() {
            &SurfaceKind::Plane(frame) => SurfaceDefinition::Plane(frame),
            &SurfaceKind::Revolution { elementary: Some((frame, shape)), .. } => {
                SurfaceDefinition::Elementary(frame, shape)
            }
            &SurfaceKind::Revolution { ref profile, axis: [origin, axis], .. } => {
                SurfaceDefinition::Revolution { profile: profile.clone(), origin, axis }
            }
            SurfaceKind::Extrusion { profile, direction } => {
                SurfaceDefinition::Extrusion { profile: profile.clone(), direction: *direction }
            }
            SurfaceKind::Spline { origin, knots, points, .. } => {
                SurfaceDefinition::Spline { knots: knots.clone(), points: ControlPoints::of(*origin, points) }
            }
        }
    }
}

impl SurfaceDefinition {
    pub(crate) fn build(self) -> Result<Surface, NurbsError> {
        match self {
            Self::Plane(frame) => Surface::plane(frame),
            Self::Elementary(frame, shape) => Surface::elementary(frame, shape),
            Self::Revolution { profile, origin, axis } => Surface::revolution(&profile, origin, axis),
            Self::Extrusion { profile, direction } => Surface::extrusion(&profile, direction),
            Self::Spline { knots, points } => {
                Surface::spline(knots, &points.positions, points.weights.as_deref())
            }
        }
    }
}
