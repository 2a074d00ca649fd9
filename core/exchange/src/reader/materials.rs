//! Turns the materials and vertex colours of STL, OBJ, PLY and 3MF files into the scene's materials.

use pleach_geometry::glam::{Affine2, Vec2};
use pleach_geometry::{AlphaMode, Color, Material};
use pleach_scene::{Edit, MaterialId};
use rustc_hash::FxHashMap;

use super::ReadError;

/// Several programs write an opacity of zero where they mean no transparency.
pub(crate) const ZERO_OPACITY_WARNING: &str = "colours that are wholly transparent are taken as opaque";

/// A material as the file defines it, with its texture transform.
pub(crate) struct SourceMaterial {
    pub(crate) material: Material,
    /// Maps the file's texture coordinates to coordinates on the image. Both have v upward.
    pub(crate) uv_transform: Affine2,
}

/// A summary of a body's vertex colours. A uniform colour is folded into the material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VertexColors {
    None,
    Uniform([u8; 4]),
    Varying { is_opaque: bool },
}

/// The source materials of one file, by index. Each is added to the scene when it is first used.
#[derive(Default)]
pub(crate) struct MaterialTable {
    sources: Vec<SourceMaterial>,
    added: FxHashMap<(Option<usize>, VertexColors), MaterialId>,
}

impl From<Material> for SourceMaterial {
    fn from(material: Material) -> Self {
        Self { material, uv_transform: Affine2::IDENTITY }
    }
}

impl MaterialTable {
    pub(crate) fn add(&mut self, source: impl Into<SourceMaterial>) -> usize {
        self.sources.push(source.into());
        self.sources.len() - 1
    }

    /// From the file's texture coordinates to Pleach's.
    pub(super) fn uv_transform(&self, material_index: Option<usize>) -> Affine2 {
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        material_index.map_or(flip, |material_index| flip * self.sources[material_index].uv_transform)
    }

    /// The scene's material for geometry with this source material and at most one colour.
    pub(crate) fn uniform(
        &mut self,
        material_index: Option<usize>,
        color: Option<[u8; 4]>,
        edit: &mut Edit<'_>,
    ) -> Result<MaterialId, ReadError> {
        self.material(material_index, color.map_or(VertexColors::None, VertexColors::Uniform), edit)
    }

    pub(super) fn material(
        &mut self,
        material_index: Option<usize>,
        vertex_colors: VertexColors,
        edit: &mut Edit<'_>,
    ) -> Result<MaterialId, ReadError> {
        if let Some(&id) = self.added.get(&(material_index, vertex_colors)) {
            return Ok(id);
        }
        let mut material = match (material_index, vertex_colors) {
            (Some(material_index), _) => self.sources[material_index].material.clone(),
            (None, VertexColors::None) => Material::default(),
            (None, _) => Material::new(Color::WHITE),
        };
        if let VertexColors::Uniform(color) = vertex_colors {
            material.color = material.color.tinted(Color::from_srgb8(color));
        }
        if material.color.a < 1.0 || vertex_colors == (VertexColors::Varying { is_opaque: false }) {
            material.alpha_mode = AlphaMode::Blend;
        }
        // These formats are full of open surfaces and flipped triangles, which other programs show.
        material.two_sided = true;
        let id = edit.add_material(material)?;
        self.added.insert((material_index, vertex_colors), id);
        Ok(id)
    }
}
