//! What one model part holds.

use std::collections::HashMap;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::Unit;

use super::materials::{Paints, Properties};
use super::package::{Package, key};
use super::slicer::painted_filament;
use super::xml::{Tag, Xml, index, number};
use crate::formats::three_mf::{CORE, MATERIALS, PRODUCTION, UNITS};
use crate::reader::text::quoted;
use crate::reader::{Fault, Locate};
use crate::warnings::Warnings;

pub(super) struct Model {
    pub(super) unit: Unit,
    pub(super) metadata: Vec<(String, String)>,
    pub(super) objects: HashMap<u32, Object>,
    pub(super) properties: Properties,
    pub(super) items: Vec<Use>,
}

#[derive(Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) part_number: String,
    /// A group of properties, and an index in it.
    pub(super) property: Option<[u32; 2]>,
    pub(super) positions: Vec<DVec3>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) components: Vec<Use>,
}

pub(super) struct Triangle {
    pub(super) vertices: [u32; 3],
    /// A group of properties, and an index in it for each corner.
    pub(super) properties: Option<(u32, [u32; 3])>,
    /// The filament that it was painted with in a slicer, from 1, or else 0.
    pub(super) filament: u8,
}

/// A component, or an item of the build.
pub(super) struct Use {
    /// The key of the object's part, if that is another.
    pub(super) part: Option<String>,
    pub(super) object: u32,
    pub(super) transform: DAffine3,
    pub(super) part_number: String,
}

impl Model {
    pub(super) fn read(
        xml: &mut Xml<'_>,
        root: Tag<'_>,
        package: &mut Package<'_>,
        paints: &mut Paints,
        warnings: &mut Warnings,
    ) -> Result<Self, Fault> {
        if root.name() != "model" {
            return Err(Fault::unsupported("it is not a model of 3MF 1"));
        }
        for prefix in root.text("requiredextensions")?.unwrap_or_default().split_whitespace() {
            let namespace = xml.namespace_of(prefix).unwrap_or(prefix.to_owned());
            if ![CORE, MATERIALS, PRODUCTION].contains(&namespace.as_str()) {
                return Err(Fault::unsupported(format!(
                    "it needs the extension {namespace:?}, which is not supported"
                )));
            }
        }
        let name = root.text("unit")?.unwrap_or("millimeter".into());
        let unit = UNITS.iter().find(|(_, own)| name.trim().eq_ignore_ascii_case(own));
        let &(unit, _) =
            unit.ok_or_else(|| Fault::malformed(format!("there is no unit {}", quoted(name.as_bytes()))))?;

        let (metadata, objects, properties, items) = Default::default();
        let mut model = Self { unit, metadata, objects, properties, items };
        while let Some(tag) = xml.child_of(&root)? {
            match tag.name() {
                "metadata" => model
                    .metadata
                    .push((tag.text("name")?.unwrap_or_default().into_owned(), xml.text_of(&tag)?)),
                "build" => model.items.extend(uses(xml, &tag, "item", warnings)?),
                "resources" => {
                    while let Some(resource) = xml.child_of(&tag)? {
                        if resource.name() == "object" {
                            model.read_object(xml, &resource, warnings)?;
                        } else {
                            model.properties.read(xml, &resource, package, paints, warnings)?;
                        }
                    }
                }
                _ => tag.leave_out(warnings),
            }
        }
        Ok(model)
    }

    fn read_object(
        &mut self,
        xml: &mut Xml<'_>,
        tag: &Tag<'_>,
        warnings: &mut Warnings,
    ) -> Result<(), Fault> {
        let id = tag.id("id")?;
        let object = Object::read(xml, tag, warnings).at("object", id)?;
        match self.objects.insert(id, object) {
            Some(_) => Err(Fault::malformed(format!("two objects have the id {id}"))),
            None => Ok(()),
        }
    }
}

impl Object {
    fn read(xml: &mut Xml<'_>, tag: &Tag<'_>, warnings: &mut Warnings) -> Result<Self, Fault> {
        let group = tag.index("pid")?;
        let index = tag.index("pindex")?;
        let name = tag.text("name")?.unwrap_or_default().into_owned();
        let part_number = tag.text("partnumber")?.unwrap_or_default().into_owned();
        let mut object = Self {
            name,
            part_number,
            property: group.map(|group| [group, index.unwrap_or(0)]),
            ..Self::default()
        };
        while let Some(content) = xml.child_of(tag)? {
            match content.name() {
                "components" => object.components.extend(uses(xml, &content, "component", warnings)?),
                "mesh" => {
                    while let Some(list) = xml.child_of(&content)? {
                        object.read_list(xml, &list, warnings)?;
                    }
                }
                _ => content.leave_out(warnings),
            }
        }
        Ok(object)
    }

    fn read_list(&mut self, xml: &mut Xml<'_>, list: &Tag<'_>, warnings: &mut Warnings) -> Result<(), Fault> {
        if !matches!(list.name(), "vertices" | "triangles") {
            list.leave_out(warnings);
            return Ok(());
        }
        while let Some(tag) = xml.child_of(list)? {
            match tag.name() {
                "vertex" => {
                    let [x, y, z] =
                        values(&tag, ["x", "y", "z"], number, |name, _| leave_out(&tag, name, warnings))?;
                    let ((x, y), z) = x.zip(y).zip(z).ok_or_else(|| tag.lacks("x, y or z"))?;
                    self.positions.push(DVec3 { x, y, z });
                }
                "triangle" => self.triangles.push(self.triangle(&tag, warnings)?),
                _ => tag.leave_out(warnings),
            }
        }
        Ok(())
    }

    fn triangle(&self, tag: &Tag<'_>, warnings: &mut Warnings) -> Result<Triangle, Fault> {
        let mut filament = 0;
        let other = |name: &str, value: &str| match name {
            "paint_color" | "slic3rpe:mmu_segmentation" => filament = painted_filament(value, warnings),
            _ => leave_out(tag, name, warnings),
        };
        let [a, b, c, group, first, second, third] =
            values(tag, ["v1", "v2", "v3", "pid", "p1", "p2", "p3"], index, other)?;
        let ((a, b), c) = a.zip(b).zip(c).ok_or_else(|| tag.lacks("v1, v2 or v3"))?;
        let highest = a.max(b).max(c);
        let count = self.positions.len();
        if highest as usize >= count {
            return Err(Fault::malformed(format!(
                "the index {highest} is out of range for {count} vertices"
            )));
        }
        let own = first.and_then(|first| {
            let group = group.or(self.property.map(|[group, _]| group))?;
            Some((group, [first, second.unwrap_or(first), third.unwrap_or(first)]))
        });
        let usual = self.property.map(|[group, index]| (group, [index; 3]));
        Ok(Triangle { vertices: [a, b, c], properties: own.or(usual), filament })
    }
}

/// These attributes, in one pass. `other` gets the name and the value of any other.
fn values<T: Copy, const N: usize>(
    tag: &Tag<'_>,
    names: [&str; N],
    parse: fn(&str) -> Result<T, Fault>,
    mut other: impl FnMut(&str, &str),
) -> Result<[Option<T>; N], Fault> {
    let mut found = [None; N];
    for attribute in tag.attributes() {
        let attribute = attribute?;
        match names.iter().position(|&name| name == attribute.key.0) {
            Some(slot) => found[slot] = Some(parse(&attribute.value)?),
            None => other(attribute.key.0, &attribute.value),
        }
    }
    Ok(found)
}

fn leave_out(tag: &Tag<'_>, attribute: &str, warnings: &mut Warnings) {
    warnings.add(format!("the {} attribute {} is left out", tag.name(), quoted(attribute.as_bytes())));
}

fn uses(xml: &mut Xml<'_>, list: &Tag<'_>, name: &str, warnings: &mut Warnings) -> Result<Vec<Use>, Fault> {
    let mut all = Vec::new();
    while let Some(tag) = xml.child_of(list)? {
        if tag.name() != name {
            tag.leave_out(warnings);
            continue;
        }
        let numbers = tag
            .text("transform")?
            .unwrap_or_default()
            .split_whitespace()
            .map(number)
            .collect::<Result<Vec<_>, _>>()?;
        let transform = match numbers.len() {
            0 => DAffine3::IDENTITY,
            12 => DAffine3::from_cols_slice(&numbers),
            count => return Err(Fault::malformed(format!("a transform has {count} numbers, not 12"))),
        };
        all.push(Use {
            part: tag.text(":path")?.as_deref().map(key),
            object: tag.id("objectid")?,
            transform,
            part_number: tag.text("partnumber")?.unwrap_or_default().into_owned(),
        });
        while let Some(inner) = xml.child_of(&tag)? {
            inner.leave_out(warnings);
        }
    }
    Ok(all)
}
