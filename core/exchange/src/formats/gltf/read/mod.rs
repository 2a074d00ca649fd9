//! Reads the default scene.

mod accessors;
mod buffers;
mod cameras_and_lights;
#[cfg(feature = "draco")]
mod draco;
mod glb;
mod json;
mod materials;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod pose;
mod primitives;
mod textures;

use pleach_scene::metadata::{AUTHOR, COPYRIGHT, LICENSE};
use pleach_scene::{Scene, Target, Unit, UpAxis};

use crate::progress::Progress;
use crate::reader::{FETCH_END, ImportJob, ReadError, SideFiles, build_scene};
use crate::warnings::Warnings;
use buffers::Buffers;
use materials::Materials;
use meshes::Meshes;
use textures::Textures;

const SUPPORTED_EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Extensions with these words in their names change no geometry, so a file that requires one is still imported.
const APPEARANCE_KEYWORDS: [&str; 9] = [
    "_animation_",
    "_blend",
    "_light",
    "_materials_",
    "_outline",
    "_packing_",
    "_technique",
    "_texture_",
    "_xmp",
];

const COMPRESSION_EXTENSIONS: &[&str] = &[
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    #[cfg(feature = "meshopt")]
    "EXT_meshopt_compression",
    #[cfg(feature = "meshopt")]
    "KHR_meshopt_compression",
];

/// The parsed file and the state that every step of the import uses.
struct Context<'a> {
    file: &'a json::File,
    buffers: Buffers<'a>,
    side_files: &'a mut SideFiles,
    warnings: &'a mut Warnings,
    progress: &'a Progress,
}

pub(crate) fn read(bytes: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    let ImportJob { side_files, decoder, warnings, progress, has_geometry, .. } = job;
    let glb::Chunks { json, binary } = glb::split(bytes)?;
    let text = decoder.decode(json, warnings);
    // Some writers pad with zeros where the format asks for spaces.
    let text = text.trim_end_matches('\0');
    let header = json::parse(text)?;
    check_header(&header, warnings)?;
    let file: json::File = json::parse(text)?;
    warn_of_animation(&file, warnings);
    *has_geometry = file.meshes.iter().any(|mesh| !mesh.primitives.is_empty());

    let is_compressed =
        header.extensions_used.iter().any(|name| COMPRESSION_EXTENSIONS.contains(&name.as_str()));
    let buffers = Buffers::load(&file, binary, bytes.len(), is_compressed, side_files);
    progress.begin_phase(2.0 * FETCH_END..1.0);
    let meshes = Meshes::new(&file, Materials::new(Textures::default()));
    let mut context = Context { file: &file, buffers, side_files, warnings, progress };
    let scene = Scene::new().with_unit(Unit::Meter).with_up_axis(UpAxis::Y);
    build_scene(scene, |edit| {
        let json::Asset { copyright, extras, .. } = &header.asset;
        let notices = [(AUTHOR, &extras["author"]), (COPYRIGHT, copyright), (LICENSE, &extras["license"])];
        for (key, notice) in notices {
            if let Some(notice) = notice.as_str().filter(|notice| !notice.is_empty()) {
                edit.set_attribute(Target::Document, key.key(), notice)?;
            }
        }
        nodes::add_default_scene(&mut context, meshes, edit)
    })
}

fn check_header(header: &json::Header, warnings: &mut Warnings) -> Result<(), ReadError> {
    let json::Asset { version, min_version, .. } = &header.asset;
    if version.split('.').next() != Some("2") || min_version.as_ref().is_some_and(|least| least != "2.0") {
        let needed = min_version.as_ref().unwrap_or(version);
        return Err(ReadError::unsupported(format!("it is glTF {needed:?}, and only 2.0 can be read")));
    }
    let is_unknown = |name: &&String| {
        !SUPPORTED_EXTENSIONS.iter().chain(COMPRESSION_EXTENSIONS).any(|known| known == name)
    };
    let is_appearance_only = |name: &&String| APPEARANCE_KEYWORDS.iter().any(|word| name.contains(word));
    if let Some(name) =
        header.extensions_required.iter().filter(is_unknown).find(|name| !is_appearance_only(name))
    {
        return Err(ReadError::unsupported(format!(
            "it needs the extension {name:?}, which is not supported"
        )));
    }
    for name in header.extensions_used.iter().chain(&header.extensions_required).filter(is_unknown) {
        warnings.add(format!("the extension {name:?} is not supported, and is ignored"));
    }
    Ok(())
}

fn warn_of_animation(file: &json::File, warnings: &mut Warnings) {
    let morphs =
        file.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| !primitive.targets.is_empty());
    let found = [
        ("animations", !file.animations.is_empty()),
        ("skins", !file.skins.is_empty()),
        ("morph targets", morphs),
    ];
    for (what, is_found) in found {
        if is_found {
            warnings.add(format!("{what} are not kept, and the model stands in its default pose"));
        }
    }
}
