use std::collections::HashMap;
use std::collections::hash_map::Entry;

use pleach_geometry::{AlphaMode, Filter, Material, Stamp, Texture, Wrap};
use pleach_scene::MaterialId;
use serde_json::json;

use super::{File, named};
use crate::writer::{WriteError, encode_png};

const UNLIT: &str = "KHR_materials_unlit";

/// Adds each material and texture when it is first used.
#[derive(Default)]
pub(super) struct Materials {
    /// Keyed by the material and whether it is textured. Meshes without texture coordinates get an untextured copy.
    added: HashMap<(Option<MaterialId>, bool), usize>,
    textures: HashMap<Stamp, usize>,
}

impl Materials {
    pub(super) fn get(
        &mut self,
        id: Option<MaterialId>,
        from: &Material,
        has_uvs: bool,
        file: &mut File<'_>,
    ) -> Result<usize, WriteError> {
        let texture = from.texture.as_ref().filter(|_| has_uvs);
        if let Some(&known) = self.added.get(&(id, texture.is_some())) {
            return Ok(known);
        }
        let [color, emissive] =
            [from.color, from.emissive].map(|color| color.to_array().map(|value| value.clamp(0.0, 1.0)));
        let mut material = json!({
            "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": from.metallic, "roughnessFactor": from.roughness },
            "emissiveFactor": emissive[..3],
            "doubleSided": from.two_sided,
        });
        match from.alpha_mode {
            AlphaMode::Cutoff(cutoff) => {
                material["alphaMode"] = "MASK".into();
                material["alphaCutoff"] = cutoff.max(0.0).into();
            }
            AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
            _ => {}
        }
        if let Some(texture) = texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] =
                json!({ "index": self.texture(texture, file)? });
        }
        if from.unlit {
            file.extensions_used.insert(UNLIT);
            material["extensions"] = json!({ UNLIT: {} });
        }
        let index = file.push("materials", named(material, &from.name));
        self.added.insert((id, texture.is_some()), index);
        Ok(index)
    }

    fn texture(&mut self, from: &Texture, file: &mut File<'_>) -> Result<usize, WriteError> {
        if let Entry::Vacant(entry) = self.textures.entry(from.stamp()) {
            let [u, v] = from.sampler().wrap.map(|wrap| match wrap {
                Wrap::Repeat => 10497,
                Wrap::Mirror => 33648,
                Wrap::Clamp => 33071,
            });
            let filter = if from.sampler().filter == Filter::Nearest { 9728 } else { 9729 };
            let sampler = file
                .push("samplers", json!({ "wrapS": u, "wrapT": v, "magFilter": filter, "minFilter": 9987 }));
            let view = file.add_view(encode_png(from)?, None);
            let image = file.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
            entry.insert(file.push("textures", json!({ "source": image, "sampler": sampler })));
        }
        Ok(self.textures[&from.stamp()])
    }
}
