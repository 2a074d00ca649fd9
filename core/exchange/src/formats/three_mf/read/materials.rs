//! Base materials, colours and textures. Nothing in them is worth refusing the geometry for.

use std::collections::HashMap;

use pleach_geometry::glam::{DVec2, Vec2, Vec4};
use pleach_geometry::{Color, Filter, Material, Sampler, Wrap};

use super::package::{Package, key};
use super::xml::{Tag, Xml, index, number};
use crate::reader::text::quoted;
use crate::reader::{Fault, INVISIBLE, Images, Palette};
use crate::warnings::Warnings;

/// What all the parts of a package share.
#[derive(Default)]
pub(super) struct Paints {
    pub(super) palette: Palette,
    images: Images,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Property {
    pub(super) paint: Option<usize>,
    pub(super) color: Option<[u8; 4]>,
    pub(super) uv: Option<Vec2>,
}

#[derive(Default)]
pub(super) struct Properties {
    groups: HashMap<u32, Vec<Property>>,
    /// The colours of base materials, for composites to mix.
    bases: HashMap<u32, Vec<Color>>,
    /// The paint of each texture.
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
        xml: &mut Xml<'_>,
        tag: &Tag<'_>,
        package: &mut Package<'_>,
        paints: &mut Paints,
        warnings: &mut Warnings,
    ) -> Result<(), Fault> {
        match tag.name() {
            "texture2d" => {
                let id = tag.id("id")?;
                let path = tag.required("path")?;
                match texture(tag, &path, package, &mut paints.images) {
                    Ok(material) => _ = self.textures.insert(id, paints.palette.add(material)),
                    Err(fault) => warnings.add(format!("texture {id} is left out: {}", fault.message)),
                }
            }
            "basematerials" | "colorgroup" | "texture2dgroup" | "compositematerials" | "multiproperties" => {
                let id = tag.id("id")?;
                let mut all = Vec::new();
                // The group's own list is read once, however many entries use it.
                let listed = indices(&tag.text("matindices")?.or(tag.text("pids")?).unwrap_or_default())?;
                let source = tag.index("texid")?.or(tag.index("matid")?).unwrap_or(0);
                while let Some(entry) = xml.child_of(tag)? {
                    match self.entry(id, &entry, (source, &listed), &mut paints.palette, warnings) {
                        Ok(property) => all.extend(property),
                        Err(fault) => {
                            warnings
                                .add(format!("a property of resource {id} is left out: {}", fault.message));
                            all.push(Property::default());
                        }
                    }
                }
                self.groups.insert(id, all);
            }
            _ => tag.leave_out(warnings),
        }
        Ok(())
    }

    fn entry(
        &mut self,
        group: u32,
        tag: &Tag<'_>,
        (source, listed): (u32, &[u32]),
        palette: &mut Palette,
        warnings: &mut Warnings,
    ) -> Result<Option<Property>, Fault> {
        let mut property = Property::default();
        match tag.name() {
            "color" => property.color = Some(color(&tag.required("color")?)?),
            "base" => {
                let mut color = Color::from_srgb8(color(&tag.required("displaycolor")?)?);
                if color.a == 0.0 {
                    warnings.add(INVISIBLE);
                    color.a = 1.0;
                }
                let mut material = Material::new(color);
                material.name = tag.text("name")?.unwrap_or_default().into_owned();
                self.bases.entry(group).or_default().push(color);
                property.paint = Some(palette.add(material));
            }
            "tex2coord" => {
                property.uv =
                    Some(DVec2::new(number(&tag.required("u")?)?, number(&tag.required("v")?)?).as_vec2());
                property.paint = self.textures.get(&source).copied();
            }
            "composite" => {
                let mut sum = Vec4::ZERO;
                let mut weights = 0.0;
                for (share, &index) in tag.required("values")?.split_whitespace().zip(listed) {
                    let base = self.bases.get(&source).and_then(|all| all.get(index as usize));
                    let base =
                        base.ok_or_else(|| Fault::malformed(format!("there is no base material {index}")))?;
                    // Shares that are all zero are equal.
                    let share = number(share)? as f32 + 1e-9;
                    sum += Vec4::from(base.to_array()) * share;
                    weights += share;
                }
                let [r, g, b, a] = (sum / weights).into();
                property.color = Some(Color { r, g, b, a }.to_srgb8());
            }
            "multi" => {
                warnings.add("of layered properties only the top layer is read");
                let chosen = indices(&tag.required("pindices")?)?;
                if let Some(&top) = listed.last() {
                    property = self.get(top, chosen.get(listed.len() - 1).copied().unwrap_or(0), warnings);
                }
            }
            _ => {
                tag.leave_out(warnings);
                return Ok(None);
            }
        }
        Ok(Some(property))
    }
}

fn texture(
    tag: &Tag<'_>,
    path: &str,
    package: &mut Package<'_>,
    images: &mut Images,
) -> Result<Material, Fault> {
    let wrap = |name| -> Result<_, Fault> {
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

fn indices(list: &str) -> Result<Vec<u32>, Fault> {
    list.split_whitespace().map(index).collect()
}

pub(super) fn color(text: &str) -> Result<[u8; 4], Fault> {
    let digits = text.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => Ok((rgb << 8 | 0xff).to_be_bytes()),
        (8, Ok(rgba)) => Ok(rgba.to_be_bytes()),
        _ => Err(Fault::malformed(format!("{} is not a colour", quoted(text.as_bytes())))),
    }
}
