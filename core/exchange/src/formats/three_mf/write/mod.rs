//! Writes one model part, in which each variant of a node is one object.

mod materials;
mod meshes;

use std::fmt::{self, Display};
use std::io::{BufWriter, Write};

use pleach_geometry::Mesh;
use pleach_geometry::glam::DAffine3;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{
    APPLICATION, CORE_NAMESPACE, MATERIALS_NAMESPACE, NOTICES, ROOT_PART_NUMBER, START_PART_RELATIONSHIP,
    UNITS,
};
use crate::writer::{Convention, CoordinateSystem, ExportJob, ExportModel, WriteError, encode_png};
use materials::Resources;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const MODEL_PART: &str = "3D/3dmodel.model";
const TEXTURE_RELATIONSHIP: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dtexture";
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="png" ContentType="image/png"/>
</Types>"#;
/// An upper bound on the XML for one triangle, with vertices and colours of its own.
const MAX_BYTES_PER_TRIANGLE: u64 = 600;

pub(crate) fn write(
    model: &ExportModel<'_>,
    ExportJob { files, warnings, progress }: &mut ExportJob,
) -> Result<(), WriteError> {
    let triangles =
        (0..model.variants.len()).map(|variant| model.sum_over_meshes(variant, Mesh::triangle_count)).sum();
    model.check_budget(0, triangles)?;
    model.warn_of_unsupported(false, warnings);
    let system = model.coordinate_system(Convention::ThreeMf, warnings);

    files.write(None, |out| {
        let mut zip = ZipWriter::new(out);
        let options = SimpleFileOptions::default();
        let mut resources = Resources::new(model, system.scale, progress, triangles as usize);
        let add = |zip: &mut ZipWriter<_>, name: &str, bytes: &[u8]| {
            zip.start_file(name, options)?;
            zip.write_all(bytes)
        };
        add(&mut zip, "[Content_Types].xml", format!("{DECLARATION}\n{CONTENT_TYPES}\n").as_bytes())?;
        add(
            &mut zip,
            "_rels/.rels",
            relationships(START_PART_RELATIONSHIP, &[MODEL_PART.to_owned()]).as_bytes(),
        )?;

        // Some programs cannot read ZIP64, so it is used only where it may be needed.
        let links: usize = model.variants.iter().map(|variant| variant.children.len()).sum();
        let is_large = (triangles + links as u64) * MAX_BYTES_PER_TRIANGLE > u64::from(u32::MAX);
        zip.start_file(MODEL_PART, options.large_file(is_large)).map_err(std::io::Error::from)?;
        let mut xml = BufWriter::with_capacity(1 << 16, &mut zip);
        write_model(&mut xml, model, &system, &mut resources)?;
        xml.flush()?;
        drop(xml);

        let names: Vec<_> = (0..resources.textures.len()).map(texture_part).collect();
        for (name, texture) in names.iter().zip(&resources.textures) {
            add(&mut zip, name, &encode_png(texture)?)?;
        }
        if !names.is_empty() {
            add(
                &mut zip,
                "3D/_rels/3dmodel.model.rels",
                relationships(TEXTURE_RELATIONSHIP, &names).as_bytes(),
            )?;
        }
        for warning in &resources.warnings {
            warnings.add(warning);
        }
        Ok(zip.finish().map(drop).map_err(std::io::Error::from)?)
    })
}

fn write_model(
    out: &mut impl Write,
    model: &ExportModel<'_>,
    system: &CoordinateSystem,
    resources: &mut Resources<'_>,
) -> Result<(), WriteError> {
    let unit =
        UNITS.iter().find(|&&(unit, _)| Some(unit) == system.unit).map_or("millimeter", |&(_, name)| name);
    writeln!(out, "{DECLARATION}")?;
    writeln!(
        out,
        r#"<model unit="{unit}" xml:lang="en-US" xmlns="{CORE_NAMESPACE}" xmlns:m="{MATERIALS_NAMESPACE}" xmlns:pleach="urn:pleach">"#
    )?;
    writeln!(out, r#"<metadata name="Application">{APPLICATION}</metadata>"#)?;
    let title = escaped(model.variants[model.root()].node.name());
    if !title.is_empty() {
        writeln!(out, r#"<metadata name="Title">{title}</metadata>"#)?;
    }
    if let Some(part_number) = model.part_number(model.variants[model.root()].id) {
        writeln!(out, r#"<metadata name="{ROOT_PART_NUMBER}">{}</metadata>"#, escaped(part_number))?;
    }
    for (key, name) in NOTICES {
        if let Some(notice) = model.notice(key) {
            writeln!(out, r#"<metadata name="{name}">{}</metadata>"#, escaped(&notice))?;
        }
    }
    writeln!(out, "<resources>")?;
    resources.write_bases(out)?;

    let mut ids = Vec::new();
    let mut components = Vec::new();
    for (index, variant) in model.variants.iter().enumerate() {
        components.clear();
        for &child in &variant.children {
            let Some(mut id) = ids[child.variant] else { continue };
            // Only objects have names, so a link with its own name or part number gets a wrapper object.
            let label = Label { name: model.name(child), part_number: model.part_number(child.id) };
            if label.name != model.variants[child.variant].node.name() || label.part_number.is_some() {
                id = write_components_object(out, resources.new_id(), label, &[(id, DAffine3::IDENTITY)])?;
            }
            // Slicers round a mesh's vertices before they scale it, so the unit is applied to the vertices and not by a
            // transform.
            let transform = child.link.transform();
            components
                .push((id, DAffine3 { translation: transform.translation * system.scale, ..transform }));
        }
        let label = Label { name: variant.node.name(), part_number: model.part_number(variant.id) };
        ids.push(if variant.node.is_part() {
            meshes::write_part(out, resources, index, label)?
        } else if index == model.root() || components.is_empty() {
            None
        } else {
            Some(write_components_object(out, resources.new_id(), label, &components)?)
        });
    }
    writeln!(out, "</resources>\n<build>")?;
    let rotation = DAffine3::from_mat3(model.scene.up_axis().rotation_to(system.up_axis));
    for &(id, transform) in &components {
        write_reference(out, "item", id, rotation * transform)?;
    }
    Ok(writeln!(out, "</build>\n</model>")?)
}

/// The attributes that name an object.
#[derive(Clone, Copy)]
struct Label<'a> {
    name: &'a str,
    part_number: Option<&'a str>,
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"name="{}""#, escaped(self.name))?;
        if let Some(part_number) = self.part_number {
            write!(f, r#" partnumber="{}""#, escaped(part_number))?;
        }
        Ok(())
    }
}

fn write_components_object(
    out: &mut impl Write,
    id: u32,
    label: Label<'_>,
    components: &[(u32, DAffine3)],
) -> std::io::Result<u32> {
    writeln!(out, r#"<object id="{id}" type="model" {label}><components>"#)?;
    for &(id, transform) in components {
        write_reference(out, "component", id, transform)?;
    }
    writeln!(out, "</components></object>").map(|()| id)
}

fn write_reference(out: &mut impl Write, element: &str, id: u32, transform: DAffine3) -> std::io::Result<()> {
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
