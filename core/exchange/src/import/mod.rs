use std::path::Path;

use pleach_scene::{Document, Scene};

use crate::ImportError;
use crate::error::Fault;
use crate::side_files::SideFiles;
use crate::warnings::Warnings;

type Reader = fn(&[u8], &mut SideFiles<'_>, &mut Warnings) -> Result<Scene, Fault>;

/// The formats in this build, by extension.
const READERS: &[(&str, Reader)] = &[
    #[cfg(feature = "gltf")]
    ("gltf", crate::gltf::read),
    #[cfg(feature = "gltf")]
    ("glb", crate::gltf::read),
    ("pleach", |bytes, _, _| Ok(Document::read(bytes)?.into_scene())),
];

/// What [`import`] has read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The model, in the file's own unit and axes.
    pub scene: Scene,
    /// A sentence for each thing that was left out or repaired.
    pub warnings: Vec<String>,
}

/// Reads a model. Its extension, in either case, names the format: `gltf`, `glb`, or `pleach` for the scene
/// of a document.
///
/// Files that it refers to are read only from its own folder and below, and never from a network.
pub fn import(path: impl AsRef<Path>) -> Result<Imported, ImportError> {
    let path = path.as_ref();
    read(path).map_err(|fault| fault.in_file(path))
}

fn read(path: &Path) -> Result<Imported, Fault> {
    // A mistyped name is more often missing than in another format.
    if path.metadata().map_err(Fault::unreadable)?.is_dir() {
        return Err(Fault::unreadable("it is a folder"));
    }
    let extension = path.extension().unwrap_or_default();
    let Some((_, reader)) = READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)) else {
        let known: Vec<_> = READERS.iter().map(|&(known, _)| known).collect();
        return Err(Fault::unsupported(format!(
            "its extension is none of those that can be read: {}",
            known.join(", ")
        )));
    };
    let bytes = std::fs::read(path).map_err(Fault::unreadable)?;
    if bytes.is_empty() {
        return Err(Fault::malformed("the file is empty"));
    }
    let mut warnings = Warnings::default();
    let scene = reader(&bytes, &mut SideFiles::beside(path), &mut warnings)?;
    Ok(Imported { scene, warnings: warnings.into_list() })
}
