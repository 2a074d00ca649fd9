use pleach_geometry::{AlphaMode, Color, Material};
use pleach_scene::{Edit, MaterialId};
use rustc_hash::FxHashMap;

use super::Context;
use super::json::{self, Int};
use super::textures::Textures;
use crate::reader::{ReadError, WithLocation};

/// Adds each material when it is first used.
pub(super) struct Materials {
    textures: Textures,
    added: FxHashMap<Int, MaterialId>,
    white: Option<MaterialId>,
}

impl Materials {
    pub(super) fn new(textures: Textures) -> Self {
        Self { textures, added: FxHashMap::default(), white: None }
    }

    pub(super) fn get(
        &mut self,
        context: &mut Context<'_>,
        edit: &mut Edit<'_>,
        index: Int,
    ) -> Result<MaterialId, ReadError> {
        if let Some(&id) = self.added.get(&index) {
            return Ok(id);
        }
        let material = self.convert(context, index.of(&context.file.materials, "material")?);
        let id = edit.add_material(material).at("material", index)?;
        self.added.insert(index, id);
        Ok(id)
    }

    /// For vertex colours without a material, which the default grey would darken.
    pub(super) fn white(&mut self, edit: &mut Edit<'_>) -> Result<MaterialId, ReadError> {
        match self.white {
            Some(id) => Ok(id),
            None => Ok(*self.white.insert(edit.add_material(Material::new(Color::WHITE))?)),
        }
    }

    fn convert(&mut self, context: &mut Context<'_>, from: &json::Material) -> Material {
        let pbr = from.pbr();
        if from.extensions.specular_glossiness.is_some() {
            context.warnings.add("specular colours are left out");
        }
        let maps = [
            ("normal", &from.normal_texture),
            ("occlusion", &from.occlusion_texture),
            ("emissive", &from.emissive_texture),
            ("metallic-roughness", &pbr.metallic_roughness_texture),
        ];
        for (kind, map) in maps {
            if map.is_some() {
                context.warnings.add(format!("{kind} textures are left out"));
            }
        }
        let mut fraction = |value: f32| {
            if !(0.0..=1.0).contains(&value) {
                context.warnings.add("factors of materials that lie outside 0 to 1 are clamped");
            }
            value.clamp(0.0, 1.0)
        };

        let [r, g, b, a] = pbr.base_color_factor.unwrap_or([1.0; 4]).map(&mut fraction);
        let mut material = Material::new(Color { r, g, b, a });
        // Where a texture is left out, its factor is only an upper limit, and usually 1.
        if pbr.metallic_roughness_texture.is_none() {
            material.metallic = fraction(pbr.metallic_factor.unwrap_or(1.0));
            material.roughness = fraction(pbr.roughness_factor.unwrap_or(1.0));
        }
        if from.emissive_texture.is_none() {
            let [r, g, b] = from.emissive_factor.map(&mut fraction);
            material.emissive = Color::linear(r, g, b);
        }
        material.alpha_mode = match from.alpha_mode {
            json::AlphaMode::Opaque => AlphaMode::Opaque,
            json::AlphaMode::Mask => AlphaMode::Cutoff(from.alpha_cutoff.unwrap_or(0.5)),
            json::AlphaMode::Blend => AlphaMode::Blend,
        };
        material.name = from.name.clone().unwrap_or_default();
        material.two_sided = from.double_sided;
        material.unlit = from.extensions.unlit.is_some();
        material.texture =
            pbr.base_color_texture.as_ref().and_then(|used| self.textures.get(context, used.index));
        material
    }
}
