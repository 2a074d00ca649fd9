//! The materials, colours and textures that triangles refer to.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use pleach_geometry::{AlphaMode, Color, Filter, Material, Mesh, Stamp, Texture, Wrap};
use pleach_scene::MaterialId;

use super::{escaped, texture_part};
use crate::progress::Progress;
use crate::writer::{ExportModel, WriteError};

/// The id of the one group of base materials.
pub(super) const BASE_MATERIALS_ID: u32 = 1;

pub(super) struct Resources<'a> {
    pub(super) model: &'a ExportModel<'a>,
    /// From the scene's unit to the file's.
    pub(super) scale: f64,
    last_id: u32,
    bases: HashMap<Option<MaterialId>, u32>,
    texture_ids: HashMap<Stamp, u32>,
    pub(super) textures: Vec<&'a Texture>,
    pub(super) warnings: BTreeSet<&'static str>,
    progress: &'a Progress,
    triangles: usize,
    done: usize,
}

/// What the triangles of a body refer to.
pub(super) enum Properties {
    Base(u32),
    /// The id of a property group, and each vertex's index in the group.
    ByVertex(u32, Vec<u32>),
}

impl<'a> Resources<'a> {
    pub(super) fn new(
        model: &'a ExportModel<'a>,
        scale: f64,
        progress: &'a Progress,
        triangles: usize,
    ) -> Self {
        Self {
            model,
            scale,
            last_id: BASE_MATERIALS_ID,
            bases: HashMap::new(),
            texture_ids: HashMap::new(),
            textures: Vec::new(),
            warnings: BTreeSet::new(),
            progress,
            triangles,
            done: 0,
        }
    }

    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn write_bases(&mut self, out: &mut impl Write) -> std::io::Result<()> {
        let mut lines = String::new();
        for (_, id) in (0..self.model.variants.len()).flat_map(|variant| self.model.meshes(variant)) {
            let material = self.model.material(id);
            let next = self.bases.len() as u32;
            if *self.bases.entry(id).or_insert(next) == next {
                let name = if material.name.is_empty() {
                    format!("Material {}", next + 1)
                } else {
                    escaped(&material.name)
                };
                lines += &format!(
                    "<base name=\"{name}\" displaycolor=\"#{:08X}\"/>\n",
                    rgba(material, Color::WHITE)
                );
            }
        }
        if lines.is_empty() {
            Ok(())
        } else {
            writeln!(out, "<basematerials id=\"{BASE_MATERIALS_ID}\">\n{lines}</basematerials>")
        }
    }

    /// The index of a material among the bases.
    pub(super) fn base(&self, material: Option<MaterialId>) -> u32 {
        self.bases[&material]
    }

    /// Advances the progress by this many triangles.
    pub(super) fn advance(&mut self, triangles: usize) -> Result<(), WriteError> {
        self.done += triangles;
        Ok(self.progress.report(self.done, self.triangles)?)
    }

    pub(super) fn write_properties(
        &mut self,
        out: &mut impl Write,
        mesh: &Mesh,
        id: Option<MaterialId>,
    ) -> std::io::Result<Properties> {
        let material = self.model.material(id);
        if let Some((texture, uvs)) = material.texture.as_deref().zip(mesh.uvs()) {
            if mesh.colors().is_some() || material.color != Color::WHITE {
                self.warnings.insert("colours that tint a texture are left out");
            }
            let texture = self.write_texture(out, texture)?;
            let group = self.new_id();
            writeln!(out, r#"<m:texture2dgroup id="{group}" texid="{texture}">"#)?;
            for uv in uvs {
                writeln!(out, r#"<m:tex2coord u="{}" v="{}"/>"#, uv.x, 1.0 - uv.y)?;
            }
            writeln!(out, "</m:texture2dgroup>")?;
            return Ok(Properties::ByVertex(group, (0..uvs.len() as u32).collect()));
        }
        let Some(colors) = mesh.colors() else { return Ok(Properties::Base(self.bases[&id])) };
        let group = self.new_id();
        let mut known = HashMap::new();
        let mut indices = Vec::new();
        writeln!(out, r#"<m:colorgroup id="{group}">"#)?;
        for color in colors.iter().map(|&color| rgba(material, color)) {
            let next = known.len() as u32;
            indices.push(*known.entry(color).or_insert(next));
            if indices.last() == Some(&next) {
                writeln!(out, r##"<m:color color="#{color:08X}"/>"##)?;
            }
        }
        writeln!(out, "</m:colorgroup>")?;
        Ok(Properties::ByVertex(group, indices))
    }

    fn write_texture(&mut self, out: &mut impl Write, texture: &'a Texture) -> std::io::Result<u32> {
        if !self.texture_ids.contains_key(&texture.stamp()) {
            let id = self.new_id();
            let path = texture_part(self.textures.len());
            let sampler = texture.sampler();
            let [u, v] = sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => "wrap",
                Wrap::Mirror => "mirror",
                Wrap::Clamp => "clamp",
            });
            let filter = if sampler.filter == Filter::Nearest { "nearest" } else { "auto" };
            write!(out, r#"<m:texture2d id="{id}" path="/{path}" contenttype="image/png""#)?;
            writeln!(out, r#" tilestyleu="{u}" tilestylev="{v}" filter="{filter}"/>"#)?;
            self.texture_ids.insert(texture.stamp(), id);
            self.textures.push(texture);
        }
        Ok(self.texture_ids[&texture.stamp()])
    }
}

fn rgba(material: &Material, tint: Color) -> u32 {
    let color = material.color.tinted(tint);
    u32::from_be_bytes(
        if material.alpha_mode == AlphaMode::Blend { color } else { color.with_alpha(1.0) }.to_srgb8(),
    )
}
