//! Makes the part of a definition, with the colours and the attributes of its bodies and faces.

use std::collections::BTreeMap;

use pleach_geometry::{Color, Material, SubshapeKind};
use pleach_scene::metadata::LAYERS;
use pleach_scene::{Body, Edit, MaterialId, NodeId, Subshape, Target};
use rustc_hash::FxHashMap;

use super::meshes::MeshedBody;
use crate::formats::step::read::model::{Definition, Rgba};
use crate::reader::ReadError;

/// The material of each colour, and of whether it is two-sided.
#[derive(Default)]
pub(super) struct Materials(FxHashMap<(Option<Rgba>, bool), MaterialId>);

impl Materials {
    pub(super) fn get(
        &mut self,
        edit: &mut Edit<'_>,
        color: Option<Rgba>,
        is_two_sided: bool,
    ) -> Result<MaterialId, ReadError> {
        if let Some(&known) = self.0.get(&(color, is_two_sided)) {
            return Ok(known);
        }
        let mut material =
            color.map_or_else(Material::default, |color| Material::new(Color::from_srgb8(color)));
        material.two_sided = is_two_sided;
        Ok(*self.0.entry((color, is_two_sided)).or_insert(edit.add_material(material)?))
    }
}

/// `None` if no face of the definition has triangles.
pub(super) fn add_part(
    edit: &mut Edit<'_>,
    materials: &mut Materials,
    definition: &Definition,
    name: &str,
    meshed: &[MeshedBody],
) -> Result<Option<NodeId>, ReadError> {
    let mut bodies = Vec::new();
    let mut sources = Vec::new();
    for (index, &at) in definition.bodies.iter().enumerate() {
        let MeshedBody { body: source, meshes, is_closed, .. } = &meshed[at];
        for mesh in meshes {
            let colors = mesh.listed_faces().iter().map(|face| (face.id, source.face_colors[&face.id]));
            let main_color = main_color(colors.clone().map(|(_, color)| color));
            let mut material = |color| materials.get(edit, color, !is_closed);
            let body = Body::new(mesh.clone(), material(main_color)?);
            let others = colors
                .filter(|&(_, color)| color != main_color)
                .map(|(id, color)| Ok((id, material(color)?)));
            let body = body.with_face_materials(others.collect::<Result<Vec<_>, ReadError>>()?);
            let is_visible = definition.hidden_solids.binary_search(&index).is_err();
            bodies.push(body.with_name(&source.name).with_visible(is_visible));
            sources.push((source, mesh));
        }
    }
    if bodies.is_empty() {
        return Ok(None);
    }
    let part = edit.add_part(name, bodies)?;
    edit.set_visible(definition.is_hidden.then_some(part), false)?;
    for (body, (source, mesh)) in (0..).zip(sources) {
        source.data.set_on(edit, Target::Body(part, body))?;
        for &(id, ref layers) in &source.face_layers {
            if mesh.subshapes().contains(SubshapeKind::Face, id) {
                LAYERS.set(
                    edit,
                    Target::Subshape(part, Subshape { body, kind: SubshapeKind::Face, id }),
                    layers,
                )?;
            }
        }
    }
    Ok(Some(part))
}

/// The colour of most faces. If any face has none, neither has the body, since an export could not take it away again.
fn main_color(colors: impl Iterator<Item = Option<Rgba>>) -> Option<Rgba> {
    let mut counts = BTreeMap::<_, usize>::new();
    for color in colors {
        *counts.entry(color?).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(color, _)| color)
}
