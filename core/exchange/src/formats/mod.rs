//! A reader and a writer for each format, and the table that finds them.

#[cfg(feature = "gltf")]
mod gltf;
mod header_comment;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "ply")]
mod ply;
#[cfg(feature = "step")]
mod step;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "3mf")]
mod three_mf;

use crate::file_format::Format;
use crate::reader::ReadFn;
use crate::writer::WriteFn;

impl Format {
    /// Whether [`import`](crate::import()) reads this format in this build.
    pub fn can_import(self) -> bool {
        self.reader().is_some()
    }

    /// Whether [`export`](crate::export()) writes this format in this build.
    pub fn can_export(self) -> bool {
        self.writer().is_some()
    }

    pub(crate) fn reader(self) -> Option<ReadFn> {
        match self {
            #[cfg(feature = "step")]
            Self::Step => Some(step::read),
            #[cfg(feature = "gltf")]
            Self::Gltf | Self::Glb => Some(gltf::read),
            #[cfg(feature = "3mf")]
            Self::ThreeMf => Some(three_mf::read),
            #[cfg(feature = "stl")]
            Self::Stl => Some(stl::read),
            #[cfg(feature = "obj")]
            Self::Obj => Some(obj::read),
            #[cfg(feature = "ply")]
            Self::Ply => Some(ply::read),
            Self::Pleach => Some(|bytes, _| Ok(pleach_scene::Document::read(bytes)?.into_scene())),
            #[allow(unreachable_patterns, reason = "features decide")]
            _ => None,
        }
    }

    pub(crate) fn writer(self) -> Option<WriteFn> {
        match self {
            #[cfg(feature = "step")]
            Self::Step => Some(step::write),
            #[cfg(feature = "gltf")]
            Self::Gltf => Some(gltf::write_text),
            #[cfg(feature = "gltf")]
            Self::Glb => Some(gltf::write_binary),
            #[cfg(feature = "3mf")]
            Self::ThreeMf => Some(three_mf::write),
            #[cfg(feature = "stl")]
            Self::Stl => Some(stl::write),
            #[cfg(feature = "obj")]
            Self::Obj => Some(obj::write),
            #[cfg(feature = "ply")]
            Self::Ply => Some(ply::write),
            _ => None,
        }
    }

    /// The extensions of the formats that pass the filter, for an error message.
    pub(crate) fn list_extensions(which: fn(Self) -> bool) -> String {
        let formats = Self::ALL.iter().filter(|&&format| which(format));
        formats.flat_map(|format| format.extensions()).copied().collect::<Vec<_>>().join(", ")
    }
}
