use pleach_geometry::glam::DVec2;
use pleach_nurbs::Surface;

use super::GeometryReader;
use super::splines::{is_spline, knots};
use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::{ReadError, WithLocation};

impl GeometryReader {
    pub(crate) fn surface(&mut self, entity: Entity<'_>) -> Result<Surface, ReadError> {
        if let Some(known) = self.surfaces.get(&entity.id()) {
            return Ok(known.clone());
        }
        let surface = self.nested(entity, Self::read_surface)?;
        self.surfaces.insert(entity.id(), surface.clone());
        Ok(surface)
    }

    /// The factors that convert the file's u and v on this surface.
    pub(crate) fn parameter_scales(&mut self, surface: Entity<'_>) -> Result<DVec2, ReadError> {
        let length = self.scale.length;
        let angle = self.scale.angle;
        Ok(match surface.type_name() {
            "PLANE" => DVec2::splat(length),
            "CYLINDRICAL_SURFACE" | "CONICAL_SURFACE" => DVec2::new(angle, length),
            "SPHERICAL_SURFACE" | "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => DVec2::splat(angle),
            "SURFACE_OF_REVOLUTION" => DVec2::new(angle, self.parameter_scale(surface.entity(1)?)),
            "SURFACE_OF_LINEAR_EXTRUSION" => DVec2::new(self.parameter_scale(surface.entity(1)?), 1.0),
            "OFFSET_SURFACE" => self.nested(surface.entity(1)?, Self::parameter_scales)?,
            _ => DVec2::ONE,
        })
    }

    fn read_surface(&mut self, entity: Entity<'_>) -> Result<Surface, ReadError> {
        let scale = self.scale;
        let placement = |index: usize| scale.placement(entity.entity(index)?);
        let length = |index: usize| entity.get(index).real().map(|length| length * scale.length);
        let result = match entity.type_name() {
            "PLANE" => Surface::plane(placement(1)?),
            "CYLINDRICAL_SURFACE" => Surface::cylinder(placement(1)?, length(2)?),
            "CONICAL_SURFACE" => {
                Surface::cone(placement(1)?, length(2)?, entity.get(3).real()? * scale.angle)
            }
            "SPHERICAL_SURFACE" => Surface::sphere(placement(1)?, length(2)?),
            "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
                Surface::torus(placement(1)?, length(2)?, length(3)?)
            }
            "SURFACE_OF_REVOLUTION" => {
                let axis = placement(2)?;
                Surface::revolution(&self.curve(entity.entity(1)?)?, axis.translation, axis.z_axis)
            }
            "SURFACE_OF_LINEAR_EXTRUSION" => {
                Surface::extrusion(&self.curve(entity.entity(1)?)?, scale.vector(entity.entity(2)?)?)
            }
            "OFFSET_SURFACE" => self.surface(entity.entity(1)?)?.offset(length(2)?),
            "CURVE_BOUNDED_SURFACE" => return self.surface(entity.entity(1)?),
            "RECTANGULAR_TRIMMED_SURFACE" => {
                let basis = self.surface(entity.entity(1)?)?;
                Ok(if entity.get(6).flag() == entity.get(7).flag() { basis } else { basis.reversed() })
            }
            _ if is_spline(entity, "SURFACE") => return self.spline_surface(entity),
            _ => return Err(entity.unsupported_as("a surface")),
        };
        result.at("the surface", format_args!("#{}", entity.id()))
    }

    fn spline_surface(&self, entity: Entity<'_>) -> Result<Surface, ReadError> {
        let spline = entity.attributes_of("B_SPLINE_SURFACE", 1);
        let listed = entity.attributes_of("B_SPLINE_SURFACE_WITH_KNOTS", 8);
        let rows = spline.get(2).map(|row| row.map(|point| self.scale.point(point.entity()?)))?;
        let counts = [rows.len(), rows.first().map_or(0, Vec::len)];
        if rows.iter().any(|row| row.len() != counts[1]) {
            return Err(entity.error("has rows of different lengths"));
        }
        let weights = entity.attributes_of("RATIONAL_B_SPLINE_SURFACE", 8).get(0);
        let weights = if entity.is("RATIONAL_B_SPLINE_SURFACE") {
            Some(weights.map(|row| row.map(Value::real))?.concat())
        } else {
            None
        };
        let [u, v] = [0, 1].map(|axis| {
            knots(entity, spline.get(axis).count()?, counts[axis], [listed.get(axis), listed.get(2 + axis)])
        });
        Surface::spline([u?, v?], &rows.concat(), weights.as_deref())
            .at("the surface", format_args!("#{}", entity.id()))
    }
}
