//! Writes the MTL file, and its textures beside it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::io::Write;

use pleach_geometry::{AlphaMode, Color, Wrap};
use pleach_scene::MaterialId;

use super::side_files::SideFileNames;
use crate::writer::text::single_line_or;
use crate::writer::{ExportJob, ExportModel, WriteError, encode_png};

/// Returns the MTL file's name, and a unique name for each material.
pub(super) fn write(
    model: &ExportModel<'_>,
    job: &mut ExportJob,
) -> Result<(String, HashMap<Option<MaterialId>, String>), WriteError> {
    let main = job.files.main.clone();
    let mut side_names = SideFileNames::beside(&main, job.files.in_memory.is_none());
    let library = side_names.library();
    let mut text = Vec::new();
    let mut names = HashMap::new();
    let mut taken = HashSet::new();
    let mut images = HashMap::new();
    for (_, id) in (0..model.variants.len()).flat_map(|variant| model.meshes(variant)) {
        if names.contains_key(&id) {
            continue;
        }
        let material = model.material(id);
        let mut name = single_line_or(&material.name, "Material");
        while !taken.insert(name.clone()) {
            name += &format!("_{}", names.len());
        }
        let opacity = if material.alpha_mode == AlphaMode::Opaque { 1.0 } else { material.color.a };
        let exponent = (2.0 / material.roughness.powi(4) - 2.0).min(1000.0);
        writeln!(
            text,
            "newmtl {name}\nKd {}\nKe {}",
            format_rgb(material.color),
            format_rgb(material.emissive)
        )?;
        writeln!(
            text,
            "Ks 0.2 0.2 0.2\nNs {exponent:.1}\nd {opacity}\nPr {}\nPm {}",
            material.roughness, material.metallic
        )?;
        if let Some(texture) = &material.texture {
            if let Entry::Vacant(unwritten) = images.entry(texture.stamp()) {
                let file = unwritten.insert(side_names.texture());
                job.files.write(Some(file), |out| Ok(out.write_all(&encode_png(texture)?)?))?;
            }
            let file = &images[&texture.stamp()];
            let clamp = if texture.sampler().wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
            if ![[Wrap::Clamp; 2], [Wrap::Repeat; 2]].contains(&texture.sampler().wrap) {
                job.warnings.add("textures that are mirrored, or clamped along one axis, repeat instead");
            }
            writeln!(text, "map_Kd {clamp}{file}")?;
            if material.alpha_mode != AlphaMode::Opaque && !texture.is_opaque() {
                writeln!(text, "map_d {clamp}{file}")?;
            }
        }
        writeln!(text)?;
        names.insert(id, name);
    }
    job.files.write(Some(&library), |out| Ok(out.write_all(&text)?))?;
    Ok((library, names))
}

pub(super) fn format_rgb(color: Color) -> String {
    let [red, green, blue, _] = color.to_srgb8().map(|byte| f32::from(byte) / 255.0);
    format!("{red:.4} {green:.4} {blue:.4}")
}
