//! Gives a slicer's volumes their filament colours, and marks those that are not printed.

use std::sync::Arc;

use pleach_geometry::{Color, Material};
use pleach_scene::{Body, LinkId, Role};

use super::labels::Label;
use super::{Builder, BuiltObject};
use crate::formats::three_mf::read::slicer::{self, VolumeType};
use crate::reader::text::quoted;
use crate::reader::{MaterialTable, ReadError};

/// Adds a material for each filament that has a colour, and returns their indices.
pub(super) fn add_filaments(
    colors: &[Option<[u8; 4]>],
    material_table: &mut MaterialTable,
) -> Vec<Option<usize>> {
    let add = |(number, color): (usize, &Option<[u8; 4]>)| {
        let [red, green, blue, _] = (*color)?;
        Some(material_table.add(named_material(&format!("Filament {number}"), [red, green, blue, u8::MAX])))
    };
    (1..).zip(colors).map(add).collect()
}

impl<'a> Builder<'a, '_> {
    /// The object with a different filament on its unpainted triangles.
    pub(super) fn with_filament(
        &mut self,
        built: BuiltObject<'a>,
        filament: u8,
    ) -> Result<BuiltObject<'a>, ReadError> {
        if filament == built.filament {
            return Ok(built);
        }
        let Some(material_index) = self.filament_material(filament) else { return Ok(built) };
        let new = self.material_table.uniform(Some(material_index), None, self.edit)?;
        let old = self.material_table.uniform(self.filament_material(built.filament), None, self.edit)?;
        let node = self.edit.node(built.node)?;
        if node.bodies().iter().all(|body| body.material().is_none_or(|own| own == old)) {
            return Ok(BuiltObject { link_material: Some(new), ..built });
        }
        let recolored = |body: &Body| {
            let material = body.material().filter(|&own| own != old).unwrap_or(new);
            Some(Body::new(Arc::clone(body.mesh()?), material))
        };
        let name = node.name().to_owned();
        let bodies = Vec::from_iter(node.bodies().iter().filter_map(recolored));
        Ok(BuiltObject { node: self.edit.add_part(name, bodies)?, ..built })
    }

    /// Makes construction geometry of the volumes of an object that are not printed.
    pub(super) fn mark_unprinted(
        &mut self,
        links: &[(LinkId, VolumeType)],
        object: &Label,
    ) -> Result<(), ReadError> {
        let printed = || links.iter().filter(|(_, volume_type)| *volume_type == VolumeType::Printed);
        for &(link, volume_type) in links {
            let Some((name, color)) = volume_type.material_style() else { continue };
            self.job.progress.poll();
            let material_index = *self
                .volume_materials
                .entry(volume_type)
                .or_insert_with(|| self.material_table.add(named_material(name, color)));
            let material = self.material_table.uniform(Some(material_index), None, self.edit)?;
            self.edit.assign_material([link], material)?;
            self.edit.set_role([link], Role::Construction)?;

            let scene = &**self.edit;
            let overlaps =
                |other| scene.link(link).and_then(|own| Ok(slicer::overlaps(scene, own, scene.link(other)?)));
            if volume_type == VolumeType::Negative && printed().any(|&(other, _)| overlaps(other) == Ok(true))
            {
                let [volume, object] =
                    [scene.name_of(link)?, &object.name].map(|name| quoted(name.as_bytes()));
                self.job.warnings.add(format!(
                    "the negative volume {volume} is not cut out of {object}, which stays whole"
                ));
            }
        }
        Ok(())
    }
}

fn named_material(name: &str, color: [u8; 4]) -> Material {
    let mut material = Material::new(Color::from_srgb8(color));
    material.name = name.to_owned();
    material
}
