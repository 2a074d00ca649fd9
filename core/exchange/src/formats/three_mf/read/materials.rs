//! Property resources: base materials, colours and textures. Bad properties are warnings, since the geometry is still
//! right.

use std::collections::HashMap;

use pleach_geometry::glam::{DVec2, Vec2, Vec4};
use pleach_geometry::{Color, Filter, Material, Sampler, Wrap};

use super::package::{Package, key};
use super::xml::{Element, XmlReader, index, number};
use crate::reader::text::quoted;
use crate::reader::{Images, MaterialTable, ReadError, ZERO_OPACITY_WARNING};
use crate::warnings::Warnings;

/// The materials and images that all model parts of a package share.
#[derive(Default)]
pub(super) struct PackageMaterials {
    pub(super) material_table: MaterialTable,
    images: Images,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Property {
    pub(super) material_index: Option<usize>,
    pub(super) color: Option<[u8; 4]>,
    pub(super) uv: Option<Vec2>,
}

#[derive(Default)]
pub(super) struct Properties {
    groups: HashMap<u32, Vec<Property>>,
    /// The colours of base materials, for composites to mix.
    base_colors: HashMap<u32, Vec<Color>>,
    /// The material index of each texture.
    textures: HashMap<u32, usize>,
}

impl Properties {
    pub(super) fn get(&self, group: u32, index: u32, warnings: &mut Warnings) -> Property {
        self.groups.get(&group).and_then(|all| all.get(index as usize)).copied().unwrap_or_else(|| {
            warnings.add(format!("properties that resource {group} does not have are left out"));
            Property::default()
        })
    }

    pub(super) fn read(
        &mut self,
        xml: &mut XmlReader<'_>,
        tag: &Element<'_>,
        package: &mut Package<'_>,
        materials: &mut PackageMaterials,
        warnings: &mut Warnings,
    ) -> Result<(), ReadError> {
        match tag.name() {
            "texture2d" => {
                let id = tag.id("id")?;
                let path = tag.required("path")?;
                match texture(tag, &path, package, &mut materials.images) {
                    Ok(material) => _ = self.textures.insert(id, materials.material_table.add(material)),
                    Err(error) => warnings.add(format!("texture {id} is left out: {}", error.message)),
                }
            }
            "basematerials" | "colorgroup" | "texture2dgroup" | "compositematerials" | "multiproperties" => {
                let id = tag.id("id")?;
                let mut all = Vec::new();
                // The group's own list is read once, however many entries use it.
                let group_list = indices(&tag.text("matindices")?.or(tag.text("pids")?).unwrap_or_default())?;
                let source_id = tag.index("texid")?.or(tag.index("matid")?).unwrap_or(0);
                while let Some(entry) = xml.child_of(tag)? {
                    match self.entry(
                        id,
                        &entry,
                        source_id,
                        &group_list,
                        &mut materials.material_table,
                        warnings,
                    ) {
                        Ok(property) => all.extend(property),
                        Err(error) => {
                            warnings
                                .add(format!("a property of resource {id} is left out: {}", error.message));
                            all.push(Property::default());
                        }
                    }
                }
                self.groups.insert(id, all);
            }
            _ => tag.warn_ignored(warnings),
        }
        Ok(())
    }

    fn entry(
        &mut self,
        group: u32,
        tag: &Element<'_>,
        source_id: u32,
        group_list: &[u32],
        material_table: &mut MaterialTable,
        warnings: &mut Warnings,
    ) -> Result<Option<Property>, ReadError> {
        let mut property = Property::default();
        match tag.name() {
            "color" => property.color = Some(color(&tag.required("color")?)?),
            "base" => {
                let mut color = Color::from_srgb8(color(&tag.required("displaycolor")?)?);
                if color.a == 0.0 {
                    warnings.add(ZERO_OPACITY_WARNING);
                    color.a = 1.0;
                }
                let mut material = Material::new(color);
                material.name = tag.text("name")?.unwrap_or_default().into_owned();
                self.base_colors.entry(group).or_default().push(color);
                property.material_index = Some(material_table.add(material));
            }
            "tex2coord" => {
                property.uv =
                    Some(DVec2::new(number(&tag.required("u")?)?, number(&tag.required("v")?)?).as_vec2());
                property.material_index = self.textures.get(&source_id).copied();
            }
            "composite" => {
                let mut sum = Vec4::ZERO;
                let mut total_weight = 0.0;
                for (weight, &index) in tag.required("values")?.split_whitespace().zip(group_list) {
                    let base = self.base_colors.get(&source_id).and_then(|all| all.get(index as usize));
                    let base = base
                        .ok_or_else(|| ReadError::malformed(format!("there is no base material {index}")))?;
                    // The epsilon makes weights that are all zero count as equal.
                    let weight = number(weight)? as f32 + 1e-9;
                    sum += Vec4::from(base.to_array()) * weight;
                    total_weight += weight;
                }
                let [r, g, b, a] = (sum / total_weight).into();
                property.color = Some(Color { r, g, b, a }.to_srgb8());
            }
            "multi" => {
                warnings.add("of layered properties only the top layer is read");
                let chosen = indices(&tag.required("pindices")?)?;
                if let Some(&top) = group_list.last() {
                    property =
                        self.get(top, chosen.get(group_list.len() - 1).copied().unwrap_or(0), warnings);
                }
            }
            _ => {
                tag.warn_ignored(warnings);
                return Ok(None);
            }
        }
        Ok(Some(property))
    }
}

fn texture(
    tag: &Element<'_>,
    path: &str,
    package: &mut Package<'_>,
    images: &mut Images,
) -> Result<Material, ReadError> {
    let wrap = |name| -> Result<_, ReadError> {
        Ok(match tag.text(name)?.as_deref() {
            Some("mirror") => Wrap::Mirror,
            Some("clamp" | "none") => Wrap::Clamp,
            _ => Wrap::Repeat,
        })
    };
    let mut sampler = Sampler::default();
    let mut material = Material::new(Color::WHITE);
    sampler.wrap = [wrap("tilestyleu")?, wrap("tilestylev")?];
    sampler.filter =
        if tag.text("filter")?.as_deref() == Some("nearest") { Filter::Nearest } else { Filter::Linear };
    material.texture = Some(images.decode(&package.unpack(&key(path), |_, _| Ok(()))?, None, sampler)?);
    Ok(material)
}

fn indices(list: &str) -> Result<Vec<u32>, ReadError> {
    list.split_whitespace().map(index).collect()
}

pub(super) fn color(text: &str) -> Result<[u8; 4], ReadError> {
    let digits = text.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => Ok((rgb << 8 | 0xff).to_be_bytes()),
        (8, Ok(rgba)) => Ok(rgba.to_be_bytes()),
        _ => Err(ReadError::malformed(format!("{} is not a colour", quoted(text.as_bytes())))),
    }
}
