//! Parses one model part: its metadata, resources and build items.

use std::collections::HashMap;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::Unit;

use super::materials::{PackageMaterials, Properties};
use super::package::{Package, key};
use super::slicer::painted_filament;
use super::xml::{Element, XmlReader, index, number};
use crate::formats::three_mf::{CORE_NAMESPACE, MATERIALS_NAMESPACE, PRODUCTION_NAMESPACE, UNITS};
use crate::reader::text::quoted;
use crate::reader::{ReadError, WithLocation};
use crate::warnings::Warnings;

pub(super) struct Model {
    pub(super) unit: Unit,
    pub(super) metadata: Vec<(String, String)>,
    pub(super) objects: HashMap<u32, Object>,
    pub(super) properties: Properties,
    pub(super) items: Vec<ObjectRef>,
}

#[derive(Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) part_number: String,
    /// The default property: the id of a property group (`pid`), and an index in the group (`pindex`).
    pub(super) property: Option<[u32; 2]>,
    pub(super) positions: Vec<DVec3>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) components: Vec<ObjectRef>,
}

pub(super) struct Triangle {
    pub(super) vertices: [u32; 3],
    /// The id of a property group, and an index in the group for each corner.
    pub(super) properties: Option<(u32, [u32; 3])>,
    /// The filament that a slicer painted the triangle with, counted from 1, or 0 if it is not painted.
    pub(super) filament: u8,
}

/// A component, or an item of the build.
pub(super) struct ObjectRef {
    /// The key of the model part that has the object, if that is a different part.
    pub(super) part: Option<String>,
    pub(super) object: u32,
    pub(super) transform: DAffine3,
    pub(super) part_number: String,
}

impl Model {
    pub(super) fn read(
        xml: &mut XmlReader<'_>,
        root: Element<'_>,
        package: &mut Package<'_>,
        materials: &mut PackageMaterials,
        warnings: &mut Warnings,
    ) -> Result<Self, ReadError> {
        if root.name() != "model" {
            return Err(ReadError::unsupported("it is not a model of 3MF 1"));
        }
        for prefix in root.text("requiredextensions")?.unwrap_or_default().split_whitespace() {
            let namespace = xml.namespace_of(prefix).unwrap_or(prefix.to_owned());
            if ![CORE_NAMESPACE, MATERIALS_NAMESPACE, PRODUCTION_NAMESPACE].contains(&namespace.as_str()) {
                return Err(ReadError::unsupported(format!(
                    "it needs the extension {namespace:?}, which is not supported"
                )));
            }
        }
        let name = root.text("unit")?.unwrap_or("millimeter".into());
        let unit = UNITS.iter().find(|(_, own)| name.trim().eq_ignore_ascii_case(own));
        let &(unit, _) = unit
            .ok_or_else(|| ReadError::malformed(format!("there is no unit {}", quoted(name.as_bytes()))))?;

        let mut model = Self {
            unit,
            metadata: Vec::new(),
            objects: HashMap::new(),
            properties: Properties::default(),
            items: Vec::new(),
        };
        while let Some(tag) = xml.child_of(&root)? {
            match tag.name() {
                "metadata" => model
                    .metadata
                    .push((tag.text("name")?.unwrap_or_default().into_owned(), xml.text_of(&tag)?)),
                "build" => model.items.extend(read_references(xml, &tag, "item", warnings)?),
                "resources" => {
                    while let Some(resource) = xml.child_of(&tag)? {
                        if resource.name() == "object" {
                            model.read_object(xml, &resource, warnings)?;
                        } else {
                            model.properties.read(xml, &resource, package, materials, warnings)?;
                        }
                    }
                }
                _ => tag.warn_ignored(warnings),
            }
        }
        Ok(model)
    }

    fn read_object(
        &mut self,
        xml: &mut XmlReader<'_>,
        tag: &Element<'_>,
        warnings: &mut Warnings,
    ) -> Result<(), ReadError> {
        let id = tag.id("id")?;
        let object = Object::read(xml, tag, warnings).at("object", id)?;
        match self.objects.insert(id, object) {
            Some(_) => Err(ReadError::malformed(format!("two objects have the id {id}"))),
            None => Ok(()),
        }
    }
}

impl Object {
    fn read(xml: &mut XmlReader<'_>, tag: &Element<'_>, warnings: &mut Warnings) -> Result<Self, ReadError> {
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
                "components" => {
                    object.components.extend(read_references(xml, &content, "component", warnings)?)
                }
                "mesh" => {
                    while let Some(list) = xml.child_of(&content)? {
                        object.read_list(xml, &list, warnings)?;
                    }
                }
                _ => content.warn_ignored(warnings),
            }
        }
        Ok(object)
    }

    fn read_list(
        &mut self,
        xml: &mut XmlReader<'_>,
        list: &Element<'_>,
        warnings: &mut Warnings,
    ) -> Result<(), ReadError> {
        if !matches!(list.name(), "vertices" | "triangles") {
            list.warn_ignored(warnings);
            return Ok(());
        }
        while let Some(tag) = xml.child_of(list)? {
            match tag.name() {
                "vertex" => {
                    let [x, y, z] =
                        values(&tag, ["x", "y", "z"], number, |name, _| warn_ignored(&tag, name, warnings))?;
                    let ((x, y), z) = x.zip(y).zip(z).ok_or_else(|| tag.missing("x, y or z"))?;
                    self.positions.push(DVec3 { x, y, z });
                }
                "triangle" => self.triangles.push(self.triangle(&tag, warnings)?),
                _ => tag.warn_ignored(warnings),
            }
        }
        Ok(())
    }

    fn triangle(&self, tag: &Element<'_>, warnings: &mut Warnings) -> Result<Triangle, ReadError> {
        let mut filament = 0;
        let other = |name: &str, value: &str| match name {
            "paint_color" | "slic3rpe:mmu_segmentation" => filament = painted_filament(value, warnings),
            _ => warn_ignored(tag, name, warnings),
        };
        let [a, b, c, group, first, second, third] =
            values(tag, ["v1", "v2", "v3", "pid", "p1", "p2", "p3"], index, other)?;
        let ((a, b), c) = a.zip(b).zip(c).ok_or_else(|| tag.missing("v1, v2 or v3"))?;
        let highest = a.max(b).max(c);
        let count = self.positions.len();
        if highest as usize >= count {
            return Err(ReadError::malformed(format!(
                "the index {highest} is out of range for {count} vertices"
            )));
        }
        let own = first.and_then(|first| {
            let group = group.or(self.property.map(|[group, _]| group))?;
            Some((group, [first, second.unwrap_or(first), third.unwrap_or(first)]))
        });
        let default = self.property.map(|[group, index]| (group, [index; 3]));
        Ok(Triangle { vertices: [a, b, c], properties: own.or(default), filament })
    }
}

/// Parses the named attributes in one pass. `other` gets the name and value of every other attribute.
fn values<T: Copy, const N: usize>(
    tag: &Element<'_>,
    names: [&str; N],
    parse: fn(&str) -> Result<T, ReadError>,
    mut other: impl FnMut(&str, &str),
) -> Result<[Option<T>; N], ReadError> {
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

fn warn_ignored(tag: &Element<'_>, attribute: &str, warnings: &mut Warnings) {
    warnings.add(format!("the {} attribute {} is left out", tag.name(), quoted(attribute.as_bytes())));
}

fn read_references(
    xml: &mut XmlReader<'_>,
    list: &Element<'_>,
    name: &str,
    warnings: &mut Warnings,
) -> Result<Vec<ObjectRef>, ReadError> {
    let mut all = Vec::new();
    while let Some(tag) = xml.child_of(list)? {
        if tag.name() != name {
            tag.warn_ignored(warnings);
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
            count => return Err(ReadError::malformed(format!("a transform has {count} numbers, not 12"))),
        };
        all.push(ObjectRef {
            part: tag.text(":path")?.as_deref().map(key),
            object: tag.id("objectid")?,
            transform,
            part_number: tag.text("partnumber")?.unwrap_or_default().into_owned(),
        });
        while let Some(inner) = xml.child_of(&tag)? {
            inner.warn_ignored(warnings);
        }
    }
    Ok(all)
}
