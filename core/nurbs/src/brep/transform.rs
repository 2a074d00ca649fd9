//! A copy of a B-rep under a linear map. Formats that can only rotate and move a solid need one for a scaled or
//! mirrored use.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use pleach_geometry::glam::{DAffine3, DMat3, DVec3};
use pleach_geometry::{Aabb, affine};

use super::{Brep, BrepFace};
use crate::error::{NurbsError, require, require_point};
use crate::geometry::{
    Conic, ControlPoints, Curve, CurveDefinition, Elementary, Knots, Surface, SurfaceDefinition, SurfaceKind,
};
use crate::vectors::linspace;

struct Map {
    matrix: DMat3,
    /// The scale, if it is the same in all directions. Every curve and surface then keeps its kind.
    scale: Option<f64>,
    mirrors: bool,
}

impl Brep {
    /// The B-rep under an invertible map. Under a stretch, round surfaces become extrusions or splines, and an offset
    /// surface is an error.
    #[doc(hidden)]
    pub fn transformed(&self, matrix: DMat3) -> Result<Self, NurbsError> {
        require(matrix.inverse().is_finite(), "the transform of a solid", "invertible")?;
        let map = Map { matrix, scale: affine::uniform_scale(&matrix), mirrors: affine::mirrors(&matrix) };
        let mut copy = self.clone();
        for (_, point) in &mut copy.vertices {
            *point = matrix * *point;
            require_point(*point)?;
        }
        for (edge, own) in copy.edges.iter_mut().zip(&self.edges) {
            edge.curve = map.curve(&own.curve, self.range_of(own))?;
        }
        for (face, own) in copy.faces.iter_mut().zip(&self.faces) {
            face.surface = map.surface(&own.surface, self.bounds_of(own))?;
            if map.mirrors {
                face.reverse_loops();
            }
        }
        Ok(copy)
    }

    fn bounds_of(&self, face: &BrepFace) -> Aabb {
        let edges = face.loops.iter().flatten().map(|coedge| &self.edges[coedge.edge]);
        let points = edges.flat_map(|edge| linspace(self.range_of(edge), 16).map(|at| edge.curve.point(at)));
        Aabb::around(points.chain(face.vertex_loops.iter().map(|&vertex| self.vertices[vertex].1)))
    }
}

impl Map {
    /// The frame whose z axis is the image of the normal of the xy plane, on the side to which that normal is mapped.
    fn frame(&self, frame: DAffine3) -> DAffine3 {
        let x = (self.matrix * frame.x_axis).normalize();
        let z = x.cross(self.matrix * frame.y_axis).normalize() * if self.mirrors { -1.0 } else { 1.0 };
        DAffine3::from_cols(x, z.cross(x), z, self.matrix * frame.translation)
    }

    fn points(&self, points: ControlPoints) -> ControlPoints {
        ControlPoints {
            positions: points.positions.iter().map(|&point| self.matrix * point).collect(),
            ..points
        }
    }

    /// The image of a curve, of which only the piece between `ends` is needed. It runs in the same direction.
    fn curve(&self, curve: &Curve, ends: [f64; 2]) -> Result<Curve, NurbsError> {
        match curve.definition() {
            CurveDefinition::Line { origin, direction } => {
                Curve::line(self.matrix * origin, self.matrix * direction)
            }
            CurveDefinition::Spline { knots, points } => {
                CurveDefinition::Spline { knots, points: self.points(points) }.build()
            }
            CurveDefinition::Conic { kind, frame, radii }
                if self.scale.is_some() || kind == Conic::Ellipse =>
            {
                let [a, b] =
                    [frame.x_axis * radii[0], frame.y_axis * radii[1]].map(|axis| self.matrix * axis);
                // Under a stretch, those are conjugate diameters. The principal axes lie at this parameter.
                let turn = if self.scale.is_some() {
                    0.0
                } else {
                    (2.0 * a.dot(b)).atan2(a.length_squared() - b.length_squared()) / 2.0
                };
                let axes = [a * turn.cos() + b * turn.sin(), b * turn.cos() - a * turn.sin()];
                let [x, y] = axes.map(DVec3::normalize);
                let radii =
                    self.scale.map_or(axes.map(DVec3::length), |scale| radii.map(|radius| radius * scale));
                let z = x.cross(y).normalize();
                let frame = DAffine3::from_cols(x, z.cross(x), z, self.matrix * frame.translation);
                CurveDefinition::Conic { kind, frame, radii }.build()
            }
            CurveDefinition::Chain(ref pieces)
                if self.scale.is_some()
                    && let [(basis, own)] = &pieces[..] =>
            {
                CurveDefinition::Chain(vec![(self.curve(basis, *own)?, *own)]).build()
            }
            _ => self.curve(&curve.to_spline(ends)?, ends),
        }
    }

    /// The image of a surface, with the image of its front in front. Only the part within `bounds` is needed.
    fn surface(&self, surface: &Surface, bounds: Aabb) -> Result<Surface, NurbsError> {
        let range_of = |profile: &Curve| profile.finite_range(bounds, 0.0);
        // Whether the new surface's u and v are the images of the old. A mirror then reverses its front.
        let (definition, keeps_parameters) = match (surface.definition(), self.scale) {
            (SurfaceDefinition::Plane(frame), _) => (SurfaceDefinition::Plane(self.frame(frame)), false),
            (SurfaceDefinition::Elementary(frame, shape), Some(scale)) => {
                (SurfaceDefinition::Elementary(self.frame(frame), shape.scaled(scale)), false)
            }
            (SurfaceDefinition::Revolution { profile, origin, axis }, Some(_)) => {
                let profile = self.curve(&profile, range_of(&profile))?;
                (
                    SurfaceDefinition::Revolution {
                        profile,
                        origin: self.matrix * origin,
                        axis: self.matrix * axis,
                    },
                    false,
                )
            }
            (SurfaceDefinition::Elementary(frame, Elementary::Cylinder { radius }), None) => {
                let profile = self.curve(&Curve::circle(frame, radius)?, [0.0; 2])?;
                (SurfaceDefinition::Extrusion { profile, direction: self.matrix * frame.z_axis }, true)
            }
            (SurfaceDefinition::Extrusion { profile, direction }, _) => {
                let profile = self.curve(&profile, range_of(&profile))?;
                (SurfaceDefinition::Extrusion { profile, direction: self.matrix * direction }, true)
            }
            (SurfaceDefinition::Spline { knots, points }, _) => {
                (SurfaceDefinition::Spline { knots, points: self.points(points) }, true)
            }
            (SurfaceDefinition::Elementary(..) | SurfaceDefinition::Revolution { .. }, None) => {
                let (knots, points) = revolution_as_spline(surface, bounds)?;
                (SurfaceDefinition::Spline { knots, points: self.points(points) }, true)
            }
        };
        let offset = surface.basis_offset();
        require(
            offset == 0.0 || self.scale.is_some(),
            "the scale of an offset surface",
            "the same in all directions",
        )?;
        let basis = definition.build()?;
        let basis = if self.mirrors && keeps_parameters { basis.reversed() } else { basis };
        let image = basis.offset(offset * self.scale.unwrap_or(0.0))?;
        Ok(if surface.is_reversed() { image.reversed() } else { image })
    }
}

/// Sweeps each control point of the profile round a circle of four rational arcs.
fn revolution_as_spline(surface: &Surface, bounds: Aabb) -> Result<([Knots; 2], ControlPoints), NurbsError> {
    let SurfaceKind::Revolution { ref profile, axis: [origin, axis], .. } = *surface.kind() else {
        unreachable!("the surface is one of revolution")
    };
    let mut range = surface.intervals()[1].ends;
    if let Some([start, direction]) = profile.as_line() {
        // A cone ends at its apex, on the side where the face is.
        let along = |point: DVec3| (point - start).dot(axis) / direction.dot(axis);
        let middle = along(bounds.center());
        let reach = bounds.size().length() / direction.dot(axis).abs();
        range = [middle - reach, middle + reach];
        if let [apex] = profile.axis_intersections([origin, axis], range)[..] {
            range[usize::from(apex > middle)] = apex;
        }
    }
    let is_spline = matches!(profile.definition(), CurveDefinition::Spline { .. });
    let spline = if is_spline { profile.clone() } else { profile.to_spline(range)? };
    let CurveDefinition::Spline { knots, points } = spline.definition() else {
        unreachable!("it is a spline")
    };
    let mut positions = Vec::new();
    let mut weights = Vec::new();
    for eighth in 0..=8 {
        let (sin, cos) = (f64::from(eighth % 8) * FRAC_PI_2 / 2.0).sin_cos();
        let weight = if eighth % 2 == 0 { 1.0 } else { FRAC_1_SQRT_2 };
        for (index, &point) in points.positions.iter().enumerate() {
            let out = (point - origin).reject_from_normalized(axis);
            positions.push(point - out + (out * cos + axis.cross(out) * sin) / weight);
            weights.push(weight * points.weights.as_ref().map_or(1.0, |all| all[index]));
        }
    }
    let around = Knots::new(2, vec![0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0, 4.0])?;
    Ok(([around, knots], ControlPoints { positions, weights: Some(weights) }))
}
