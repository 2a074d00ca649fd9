//! Points, matrices, colours and materials.

use pleach::glam::{DAffine3, DMat4, DVec2, DVec3};
use pleach::interop::{Error, Result, affine_of};
use pleach::{Color, Material};

use super::pointers::required;

/// A pixel.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PleachVec2 {
    pub x: f64,
    pub y: f64,
}

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PleachVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A 4×4 matrix, column by column as in OpenGL, so a translation is in m[12], m[13] and m[14].
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachMatrix {
    pub m: [f64; 16],
}

/// sRGB components and an opacity, each from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachColor {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

/// How a surface looks, in the metallic-roughness model. pleach_material() gives the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachMaterial {
    pub color: PleachColor,
    pub metallic: f32,
    pub roughness: f32,
    /// Whether back faces are drawn, as sheets need.
    pub is_two_sided: bool,
    /// Whether the colour ignores the lights.
    pub is_unlit: bool,
}

fn finite<T>(value: T, is_finite: bool, what: &str) -> Result<T> {
    is_finite.then_some(value).ok_or_else(|| Error::invalid(format!("{what} is not finite")))
}

impl PleachVec2 {
    pub(crate) fn get(self) -> Result<DVec2> {
        let own = DVec2::new(self.x, self.y);
        finite(own, own.is_finite(), "a pixel")
    }
}

impl From<DVec2> for PleachVec2 {
    fn from(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }
}

impl PleachVec3 {
    pub(crate) fn get(self) -> Result<DVec3> {
        let own = DVec3::new(self.x, self.y, self.z);
        finite(own, own.is_finite(), "a point or a direction")
    }
}

impl From<DVec3> for PleachVec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

pub(crate) fn points(all: &[PleachVec3]) -> Result<Vec<DVec3>> {
    all.iter().map(|point| point.get()).collect()
}

pub(crate) fn transform(matrix: Option<&PleachMatrix>) -> Result<DAffine3> {
    affine_of(DMat4::from_cols_array(&required(matrix, "the matrix")?.m))
}

impl From<DAffine3> for PleachMatrix {
    fn from(transform: DAffine3) -> Self {
        Self { m: DMat4::from(transform).to_cols_array() }
    }
}

impl PleachColor {
    pub(crate) fn get(self) -> Result<Color> {
        let components = [self.r, self.g, self.b, self.a];
        let is_valid = components.iter().all(|own| (0.0..=1.0).contains(own));
        is_valid
            .then(|| Color::from_srgb(components))
            .ok_or_else(|| Error::invalid("the components of a colour must be from 0 to 1"))
    }
}

impl PleachMaterial {
    pub(crate) fn get(&self) -> Result<Material> {
        let mut own = Material::new(self.color.get()?);
        (own.metallic, own.roughness, own.two_sided, own.unlit) =
            (self.metallic, self.roughness, self.is_two_sided, self.is_unlit);
        own.validate()?;
        Ok(own)
    }
}

/// Satin paint of this colour.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_material(color: PleachColor) -> PleachMaterial {
    let Material { metallic, roughness, .. } = Material::new(Color::WHITE);
    PleachMaterial { color, metallic, roughness, is_two_sided: false, is_unlit: false }
}

/// The matrix of a translation. That by (0, 0, 0) is the identity.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_translation(x: f64, y: f64, z: f64) -> PleachMatrix {
    DAffine3::from_translation(DVec3::new(x, y, z)).into()
}

/// The matrix of a rotation about an axis through the origin.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_rotation(axis: PleachVec3, angle: f64) -> PleachMatrix {
    DAffine3::from_axis_angle(DVec3::new(axis.x, axis.y, axis.z).normalize(), angle).into()
}
