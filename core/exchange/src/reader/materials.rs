use pleach_geometry::glam::{Affine2, Vec2};
use pleach_geometry::{AlphaMode, Color, Material};
use pleach_scene::{Edit, MaterialId};
use rustc_hash::FxHashMap;

use super::Fault;

/// Several programs write an opacity of zero where they mean none.
pub(crate) const INVISIBLE: &str = "colours that are wholly transparent are taken as opaque";

/// A file's material, and how its texture lies.
pub(crate) struct Paint {
    pub(crate) material: Material,
    /// From the file's texture coordinates, with v upward, to the same on the image.
    pub(crate) uv_transform: Affine2,
}

/// What the vertex colours of a body come to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tint {
    None,
    Even([u8; 4]),
    Varied { is_opaque: bool },
}

/// Adds the materials of one file when they are first used.
#[derive(Default)]
pub(crate) struct Palette {
    paints: Vec<Paint>,
    added: FxHashMap<(Option<usize>, Tint), MaterialId>,
}

impl From<Material> for Paint {
    fn from(material: Material) -> Self {
        Self { material, uv_transform: Affine2::IDENTITY }
    }
}

impl Palette {
    pub(crate) fn add(&mut self, paint: impl Into<Paint>) -> usize {
        self.paints.push(paint.into());
        self.paints.len() - 1
    }

    /// From the file's texture coordinates to Pleach's.
    pub(super) fn uv_transform(&self, paint: Option<usize>) -> Affine2 {
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        paint.map_or(flip, |paint| flip * self.paints[paint].uv_transform)
    }

    /// The material for what has this paint or this colour all over.
    pub(crate) fn plain(
        &mut self,
        paint: Option<usize>,
        color: Option<[u8; 4]>,
        edit: &mut Edit<'_>,
    ) -> Result<MaterialId, Fault> {
        self.material(paint, color.map_or(Tint::None, Tint::Even), edit)
    }

    pub(super) fn material(
        &mut self,
        paint: Option<usize>,
        tint: Tint,
        edit: &mut Edit<'_>,
    ) -> Result<MaterialId, Fault> {
        if let Some(&id) = self.added.get(&(paint, tint)) {
            return Ok(id);
        }
        let mut material = match (paint, tint) {
            (Some(paint), _) => self.paints[paint].material.clone(),
            (None, Tint::None) => Material::default(),
            (None, _) => Material::new(Color::WHITE),
        };
        if let Tint::Even(color) = tint {
            material.color = material.color.tinted(Color::from_srgb8(color));
        }
        if material.color.a < 1.0 || tint == (Tint::Varied { is_opaque: false }) {
            material.alpha_mode = AlphaMode::Blend;
        }
        // These formats are full of open surfaces and flipped triangles, which other programs show.
        material.two_sided = true;
        let id = edit.add_material(material)?;
        self.added.insert((paint, tint), id);
        Ok(id)
    }
}
