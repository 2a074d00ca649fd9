//! Meshes, and the materials, colours and textures that their triangles refer to.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{AlphaMode, Color, Filter, Material, Mesh, Stamp, Texture, Topology, Wrap};
use pleach_scene::MaterialId;

use super::{escaped, texture_part};
use crate::export::text::{Rounding, bounds_of};
use crate::export::{Failure, Model, Welded};
use crate::progress::Progress;

/// The id of the one group of base materials.
const BASES: u32 = 1;

pub(super) struct Resources<'a> {
    model: &'a Model<'a>,
    last_id: u32,
    bases: HashMap<Option<MaterialId>, u32>,
    texture_ids: HashMap<Stamp, u32>,
    pub(super) textures: Vec<&'a Texture>,
    pub(super) losses: BTreeSet<&'static str>,
    progress: &'a Progress,
    triangles: usize,
    done: usize,
}

/// What the triangles of a body refer to.
enum Properties {
    Base(u32),
    /// A group, with the index in it of each vertex.
    ByVertex(u32, Vec<u32>),
}

impl<'a> Resources<'a> {
    pub(super) fn new(model: &'a Model<'a>, progress: &'a Progress, triangles: usize) -> Self {
        let (bases, texture_ids, textures, losses) = Default::default();
        Self { model, last_id: BASES, bases, texture_ids, textures, losses, progress, triangles, done: 0 }
    }

    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn write_bases(&mut self, out: &mut impl Write) -> std::io::Result<()> {
        let mut lines = String::new();
        for (_, id) in (0..self.model.variants.len()).flat_map(|variant| self.model.bodies(variant)) {
            let (material, next) = (self.model.material(id), self.bases.len() as u32);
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
            writeln!(out, "<basematerials id=\"{BASES}\">\n{lines}</basematerials>")
        }
    }

    /// Returns the id of the object.
    pub(super) fn write_part(
        &mut self,
        out: &mut impl Write,
        variant: usize,
        name: &str,
    ) -> Result<u32, Failure> {
        let bodies: Vec<_> =
            self.model.bodies(variant).filter(|(mesh, _)| mesh.topology() == Topology::Triangles).collect();
        let properties = bodies.iter().map(|&(mesh, material)| self.write_properties(out, mesh, material));
        let properties = properties.collect::<Result<Vec<_>, _>>()?;
        let meshes = bodies.iter().map(|(mesh, _)| &***mesh);
        let (rounding, mut welded) = (
            Rounding::of(bounds_of(meshes.clone(), &DAffine3::IDENTITY)),
            Welded::new(meshes.clone(), |_| false),
        );
        let triangles: Vec<_> =
            meshes.enumerate().map(|(body, mesh)| distinct_corners(mesh, body, &mut welded)).collect();

        let (id, usual) = (self.new_id(), self.bases[&bodies[0].1]);
        writeln!(
            out,
            r#"<object id="{id}" type="model" name="{}" pid="{BASES}" pindex="{usual}"><mesh><vertices>"#,
            escaped(name)
        )?;
        for [x, y, z] in welded.positions.iter().map(|&position| rounding.apply(position)) {
            self.progress.step(self.done, self.triangles)?;
            writeln!(out, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)?;
        }
        writeln!(out, "</vertices><triangles>")?;
        for (((mesh, _), triangles), properties) in bodies.iter().zip(triangles).zip(properties) {
            for ([a, b, c], own) in triangles.into_iter().zip(mesh.indices().as_chunks::<3>().0) {
                write!(out, r#"<triangle v1="{a}" v2="{b}" v3="{c}""#)?;
                match &properties {
                    Properties::Base(index) if *index == usual => writeln!(out, "/>"),
                    Properties::Base(index) => writeln!(out, r#" pid="{BASES}" p1="{index}"/>"#),
                    Properties::ByVertex(group, indices) => {
                        let [a, b, c] = own.map(|vertex| indices[vertex as usize]);
                        writeln!(out, r#" pid="{group}" p1="{a}" p2="{b}" p3="{c}"/>"#)
                    }
                }?;
                self.done += 1;
                self.progress.step(self.done, self.triangles)?;
            }
        }
        writeln!(out, "</triangles></mesh></object>")?;
        Ok(id)
    }

    fn write_properties(
        &mut self,
        out: &mut impl Write,
        mesh: &Mesh,
        id: Option<MaterialId>,
    ) -> std::io::Result<Properties> {
        let material = self.model.material(id);
        if let Some((texture, uvs)) = material.texture.as_deref().zip(mesh.uvs()) {
            if mesh.colors().is_some() || material.color != Color::WHITE {
                self.losses.insert("colours that tint a texture are left out");
            }
            let (texture, group) = (self.write_texture(out, texture)?, self.new_id());
            writeln!(out, r#"<m:texture2dgroup id="{group}" texid="{texture}">"#)?;
            uvs.iter()
                .try_for_each(|uv| writeln!(out, r#"<m:tex2coord u="{}" v="{}"/>"#, uv.x, 1.0 - uv.y))?;
            writeln!(out, "</m:texture2dgroup>")?;
            return Ok(Properties::ByVertex(group, (0..uvs.len() as u32).collect()));
        }
        let Some(colors) = mesh.colors() else { return Ok(Properties::Base(self.bases[&id])) };
        let (group, mut known, mut indices) = (self.new_id(), HashMap::new(), Vec::new());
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
            let (id, path, sampler) = (self.new_id(), texture_part(self.textures.len()), texture.sampler());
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

/// The triangles by their welded vertices. The format forbids one vertex twice in a triangle, so it gets a copy.
fn distinct_corners(mesh: &Mesh, body: usize, welded: &mut Welded) -> Vec<[u32; 3]> {
    let renumbered = |triangle: &[u32; 3]| {
        let mut corners = triangle.map(|index| welded.numbers[body][index as usize]);
        for at in 1..3 {
            if corners[..at].contains(&corners[at]) {
                welded.positions.push(welded.positions[corners[at] as usize]);
                corners[at] = welded.positions.len() as u32 - 1;
            }
        }
        corners
    };
    mesh.indices().as_chunks().0.iter().map(renumbered).collect()
}

fn rgba(material: &Material, tint: Color) -> u32 {
    let color = material.color.tinted(tint);
    u32::from_be_bytes(
        if material.alpha_mode == AlphaMode::Blend { color } else { color.with_alpha(1.0) }.to_srgb8(),
    )
}
