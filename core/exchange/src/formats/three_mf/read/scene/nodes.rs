//! Makes a part or a group of each object, and a link of each component.

use pleach_geometry::glam::DAffine3;
use pleach_scene::metadata::PART_NUMBER;
use pleach_scene::{LinkId, MaterialId, NodeId, Target};

use super::labels::{Label, match_volumes};
use super::{Builder, BuiltObject};
use crate::formats::three_mf::read::materials::Properties;
use crate::formats::three_mf::read::object_graph::{Component, ReachedObject};
use crate::formats::three_mf::read::slicer::{Volume, VolumeType};
use crate::reader::ReadError;

/// Each link holds a copy of its name, so an object with a longer name stays a group.
const MAX_LINK_NAME_BYTES: usize = 256;

impl<'a> Builder<'a, '_> {
    /// Adds the nodes for one object. Its components must have been added.
    pub(super) fn add(
        &mut self,
        ReachedObject { object, children, .. }: &mut ReachedObject,
        label: &'a Label,
        volumes: &[Volume],
        properties: &Properties,
    ) -> Result<BuiltObject<'a>, ReadError> {
        let built = |node, is_uncolored| BuiltObject {
            node,
            link_label: None,
            link_material: None,
            is_uncolored,
            filament: label.filament,
        };
        let is_uncolored =
            label.filament == 0 && object.triangles.iter().all(|triangle| triangle.properties.is_none());
        let mut own_volumes = self.add_meshes(object, label, volumes, properties)?;
        if let ([(volume, _)], []) = (&own_volumes[..], &children[..])
            && volume.volume_type == VolumeType::Printed
        {
            let part = self.edit.add_part(&label.name, own_volumes.remove(0).1)?;
            self.set_part_number(part, &label.part_number)?;
            return Ok(built(part, is_uncolored));
        }
        // 3MF forbids a property on an object with components, but SolidWorks writes its colours there.
        let mut material = None;
        if let Some([group, index]) = object.property
            && children.iter().any(|child| self.built[&child.object].is_uncolored)
        {
            let own = properties.get(group, index, &mut self.job.warnings);
            material = Some(self.material_table.uniform(own.material_index, own.color, self.edit)?);
        }
        let listed = match_volumes(children, volumes);

        // Components have no names, so an object that only wraps another becomes a named link to it.
        if let ([], [child]) = (&own_volumes[..], &children[..])
            && child.transform == DAffine3::IDENTITY
            && let inner @ BuiltObject { link_label: None, link_material: None, .. } =
                self.built[&child.object]
            && label.name.len() + label.part_number.len() <= MAX_LINK_NAME_BYTES
            && listed[0].is_none_or(|volume| {
                volume.volume_type == VolumeType::Printed && volume.filament.max(1) == inner.filament
            })
        {
            // PrusaSlicer writes each further copy of an object in this way, without a name.
            let link_label = Some(label).filter(|label| !label.name.is_empty());
            return Ok(BuiltObject {
                link_label,
                link_material: material,
                is_uncolored: inner.is_uncolored && material.is_none(),
                ..inner
            });
        }
        let group = self.edit.add_group(&label.name)?;
        self.set_part_number(group, &label.part_number)?;
        let mut links = Vec::new();
        for (volume, bodies) in own_volumes {
            let part = self
                .edit
                .add_part(if volume.name.is_empty() { &label.name } else { &volume.name }, bodies)?;
            links.push((self.edit.add_child(group, part, DAffine3::IDENTITY)?, volume.volume_type));
        }
        for (child, volume) in children.iter().zip(listed) {
            let mut built = self.built[&child.object];
            if let Some(volume) = volume {
                built = self.with_filament(built, volume.filament.max(1))?;
            }
            let link = self.link(group, child, built, material)?;
            // A mesh that several volumes share is named after the first, so the other volumes name their links.
            let name = self.edit.name_of(link)?;
            if let Some(volume) = volume.filter(|volume| !volume.name.is_empty() && volume.name != name) {
                self.edit.rename_link(link, &volume.name)?;
            }
            links.push((link, volume.map_or(VolumeType::Printed, |volume| volume.volume_type)));
        }
        self.mark_unprinted(&links, label)?;
        Ok(built(group, false))
    }

    /// Adds the link for a component or build item. `material` applies only to an uncoloured part.
    pub(super) fn link(
        &mut self,
        group: NodeId,
        component: &Component,
        BuiltObject { node, link_label, link_material, is_uncolored, .. }: BuiltObject<'_>,
        material: Option<MaterialId>,
    ) -> Result<LinkId, ReadError> {
        let link = self.edit.add_child(group, node, component.transform)?;
        if let Some(label) = link_label {
            self.edit.rename_link(link, &label.name)?;
            self.set_part_number(link, &label.part_number)?;
        }
        self.set_part_number(link, &component.part_number)?;
        if let Some(material) = link_material.or(material.filter(|_| is_uncolored)) {
            self.edit.assign_material([link], material)?;
        }
        Ok(link)
    }

    fn set_part_number(&mut self, target: impl Into<Target>, part_number: &str) -> Result<(), ReadError> {
        if !part_number.is_empty() {
            self.edit.set_attribute(target, PART_NUMBER.key(), part_number)?;
        }
        Ok(())
    }
}
