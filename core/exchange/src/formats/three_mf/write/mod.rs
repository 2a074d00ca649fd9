//! Writes one model part, in which each variant of a node is one object.

mod materials;
mod meshes;

use std::fmt::{self, Display};
use std::io::{BufWriter, Write};

use pleach_geometry::Mesh;
use pleach_geometry::glam::DAffine3;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{APPLICATION, CORE, MATERIALS, NOTICES, ROOT_NUMBER, START_PART, UNITS};
use crate::writer::{Convention, Failure, Job, Model, Space, png};
use materials::Resources;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const MODEL: &str = "3D/3dmodel.model";
const TEXTURE: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dtexture";
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="png" ContentType="image/png"/>
</Types>"#;
/// More than a triangle can take in XML, with vertices and colours of its own.
const BYTES_A_TRIANGLE: u64 = 600;

pub(crate) fn write(model: &Model<'_>, Job { files, warnings, progress }: &mut Job) -> Result<(), Failure> {
    let triangles = (0..model.variants.len()).map(|variant| model.own(variant, Mesh::triangle_count)).sum();
    model.afford(0, triangles)?;
    model.warn_of_the_rest(false, warnings);
    let space = model.space(Convention::ThreeMf, warnings);

    files.write(None, |out| {
        let mut zip = ZipWriter::new(out);
        let options = SimpleFileOptions::default();
        let mut resources = Resources::new(model, space.scale, progress, triangles as usize);
        let add = |zip: &mut ZipWriter<_>, name: &str, bytes: &[u8]| {
            zip.start_file(name, options)?;
            zip.write_all(bytes)
        };
        add(&mut zip, "[Content_Types].xml", format!("{DECLARATION}\n{CONTENT_TYPES}\n").as_bytes())?;
        add(&mut zip, "_rels/.rels", relationships(START_PART, &[MODEL.to_owned()]).as_bytes())?;

        // Some programs cannot read ZIP64, so it is used only where it may be needed.
        let links: usize = model.variants.iter().map(|variant| variant.children.len()).sum();
        let is_large = (triangles + links as u64) * BYTES_A_TRIANGLE > u32::MAX.into();
        zip.start_file(MODEL, options.large_file(is_large)).map_err(std::io::Error::from)?;
        let mut xml = BufWriter::with_capacity(1 << 16, &mut zip);
        write_model(&mut xml, model, &space, &mut resources)?;
        xml.flush()?;
        drop(xml);

        let names: Vec<_> = (0..resources.textures.len()).map(texture_part).collect();
        for (name, texture) in names.iter().zip(&resources.textures) {
            add(&mut zip, name, &png(texture)?)?;
        }
        if !names.is_empty() {
            add(&mut zip, "3D/_rels/3dmodel.model.rels", relationships(TEXTURE, &names).as_bytes())?;
        }
        resources.losses.iter().for_each(|loss| warnings.add(loss));
        Ok(zip.finish().map(drop).map_err(std::io::Error::from)?)
    })
}

fn write_model(
    out: &mut impl Write,
    model: &Model<'_>,
    space: &Space,
    resources: &mut Resources<'_>,
) -> Result<(), Failure> {
    let unit =
        UNITS.iter().find(|&&(unit, _)| Some(unit) == space.unit).map_or("millimeter", |&(_, name)| name);
    writeln!(out, "{DECLARATION}")?;
    writeln!(
        out,
        r#"<model unit="{unit}" xml:lang="en-US" xmlns="{CORE}" xmlns:m="{MATERIALS}" xmlns:pleach="urn:pleach">"#
    )?;
    writeln!(out, r#"<metadata name="Application">{APPLICATION}</metadata>"#)?;
    let title = escaped(model.variants[model.root()].node.name());
    if !title.is_empty() {
        writeln!(out, r#"<metadata name="Title">{title}</metadata>"#)?;
    }
    if let Some(number) = model.part_number(model.variants[model.root()].id) {
        writeln!(out, r#"<metadata name="{ROOT_NUMBER}">{}</metadata>"#, escaped(number))?;
    }
    for (key, name) in NOTICES {
        if let Some(notice) = model.notice(key) {
            writeln!(out, r#"<metadata name="{name}">{}</metadata>"#, escaped(&notice))?;
        }
    }
    writeln!(out, "<resources>")?;
    resources.write_bases(out)?;

    let mut ids = Vec::new();
    let mut uses = Vec::new();
    for (index, variant) in model.variants.iter().enumerate() {
        uses.clear();
        for &child in &variant.children {
            let Some(mut id) = ids[child.variant] else { continue };
            // Only objects have names, so a link with a name or a number of its own is an object too.
            let label = Label { name: model.name(child), number: model.part_number(child.id) };
            if label.name != model.variants[child.variant].node.name() || label.number.is_some() {
                id = write_group(out, resources.new_id(), label, &[(id, DAffine3::IDENTITY)])?;
            }
            // Slicers round the vertices of a mesh before they scale it, so the unit is in those and not in a transform.
            let transform = child.link.transform();
            uses.push((id, DAffine3 { translation: transform.translation * space.scale, ..transform }));
        }
        let label = Label { name: variant.node.name(), number: model.part_number(variant.id) };
        ids.push(if variant.node.is_part() {
            meshes::write_part(out, resources, index, label)?
        } else if index == model.root() || uses.is_empty() {
            None
        } else {
            Some(write_group(out, resources.new_id(), label, &uses)?)
        });
    }
    writeln!(out, "</resources>\n<build>")?;
    let turn = DAffine3::from_mat3(model.scene.up_axis().rotation_to(space.up_axis));
    uses.iter().try_for_each(|&(id, transform)| write_use(out, "item", id, turn * transform))?;
    Ok(writeln!(out, "</build>\n</model>")?)
}

/// The attributes that name an object.
#[derive(Clone, Copy)]
struct Label<'a> {
    name: &'a str,
    number: Option<&'a str>,
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"name="{}""#, escaped(self.name))?;
        self.number.iter().try_for_each(|number| write!(f, r#" partnumber="{}""#, escaped(number)))
    }
}

fn write_group(
    out: &mut impl Write,
    id: u32,
    label: Label<'_>,
    uses: &[(u32, DAffine3)],
) -> std::io::Result<u32> {
    writeln!(out, r#"<object id="{id}" type="model" {label}><components>"#)?;
    uses.iter().try_for_each(|&(id, transform)| write_use(out, "component", id, transform))?;
    writeln!(out, "</components></object>").map(|()| id)
}

fn write_use(out: &mut impl Write, element: &str, id: u32, transform: DAffine3) -> std::io::Result<()> {
    write!(out, r#"<{element} objectid="{id}""#)?;
    if transform != DAffine3::IDENTITY {
        write!(
            out,
            r#" transform="{}""#,
            transform.to_cols_array().map(|value| format!("{:?}", value + 0.0)).join(" ")
        )?;
    }
    writeln!(out, "/>")
}

fn relationships(kind: &str, targets: &[String]) -> String {
    let one =
        |(index, target)| format!(r#"<Relationship Id="rel{index}" Target="/{target}" Type="{kind}"/>"#);
    let all: String = targets.iter().enumerate().map(one).collect();
    let namespace = "http://schemas.openxmlformats.org/package/2006/relationships";
    format!("{DECLARATION}\n<Relationships xmlns=\"{namespace}\">{all}</Relationships>\n")
}

fn texture_part(index: usize) -> String {
    format!("3D/Textures/{index}.png")
}

/// XML cannot hold most control characters in any form, so they become U+FFFD.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for each in text.chars() {
        match each {
            '<' | '>' | '&' | '"' => safe += &quick_xml::escape::escape(each.to_string()),
            '\t' | '\n' | '\r' => safe += &format!("&#{};", u32::from(each)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(each),
        }
    }
    safe
}
