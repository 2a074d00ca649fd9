//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod buffers;
mod container;
mod json;
mod materials;
mod meshes;
mod nodes;
mod primitives;
mod stage;
mod textures;

use pleach_scene::{Scene, Unit, UpAxis};

use crate::error::Fault;
use crate::side_files::SideFiles;
use crate::warnings::Warnings;
use buffers::Buffers;
use materials::Materials;
use meshes::Meshes;
use textures::Textures;

const EXTENSIONS: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
];

/// What every step of the import works with.
struct Source<'a, 'b> {
    file: &'a json::File,
    buffers: Buffers<'a>,
    side_files: &'a mut SideFiles<'b>,
    warnings: &'a mut Warnings,
}

pub(crate) fn read(
    bytes: &[u8],
    side_files: &mut SideFiles<'_>,
    warnings: &mut Warnings,
) -> Result<Scene, Fault> {
    let container::Chunks { json, binary } = container::split(bytes)?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(json);
    if is_garbled {
        warnings.add("some text is not UTF-8, and has U+FFFD in place of what could not be read");
    }
    // Some writers pad with zeros where the format asks for spaces.
    let text = text.trim_end_matches('\0');
    check_header(&json::parse(text)?, warnings)?;
    let file = json::parse(text)?;
    warn_of_motion(&file, warnings);

    let buffers = Buffers::load(&file, binary, bytes.len(), side_files)?;
    let mut source = Source { file: &file, buffers, side_files, warnings };
    let mut scene = Scene::new().with_unit(Unit::Meter).with_up_axis(UpAxis::Y);
    let meshes = Meshes::new(Materials::new(Textures::default()));
    scene.edit(|edit| Ok(nodes::add_default_scene(&mut source, meshes, edit)))??;
    // Coordinates that overflow should fail the import, not the first query.
    scene.bounds(scene.root())?;
    Ok(scene)
}

fn check_header(header: &json::Header, warnings: &mut Warnings) -> Result<(), Fault> {
    let json::Asset { version, min_version } = &header.asset;
    if version.split('.').next() != Some("2") || min_version.as_ref().is_some_and(|least| least != "2.0") {
        let needed = min_version.as_ref().unwrap_or(version);
        return Err(Fault::unsupported(format!("it is glTF {needed:?}, and only 2.0 can be read")));
    }
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    if let Some(name) = header.extensions_required.iter().find(is_unknown) {
        return Err(Fault::unsupported(format!("it needs the extension {name:?}, which is not supported")));
    }
    for name in header.extensions_used.iter().filter(is_unknown) {
        warnings.add(format!("the extension {name:?} is not supported, and is ignored"));
    }
    Ok(())
}

fn warn_of_motion(file: &json::File, warnings: &mut Warnings) {
    let morphs =
        file.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| !primitive.targets.is_empty());
    let found = [
        ("animations", !file.animations.is_empty()),
        ("skins", !file.skins.is_empty()),
        ("morph targets", morphs),
    ];
    for (what, _) in found.into_iter().filter(|&(_, is_found)| is_found) {
        warnings.add(format!("{what} are left out, and the model is at rest"));
    }
}
