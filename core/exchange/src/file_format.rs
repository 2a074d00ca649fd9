use std::path::Path;

/// A file format. The features of a build decide which formats it can import and export.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// STEP (ISO 10303-21), in AP203, AP214 or AP242, also compressed.
    Step,
    /// glTF 2.0 as JSON.
    Gltf,
    /// glTF 2.0 in its binary container.
    Glb,
    /// The 3D Manufacturing Format.
    ThreeMf,
    /// STL, as text or binary.
    Stl,
    /// Wavefront OBJ, with its MTL files.
    Obj,
    /// Stanford PLY.
    Ply,
    /// Pleach's own document format. Import reads only its scene; [`Document`](pleach_scene::Document) opens and saves
    /// the whole document.
    Pleach,
}

impl Format {
    /// Every format, also those that this build leaves out.
    pub const ALL: &[Self] =
        &[Self::Step, Self::Gltf, Self::Glb, Self::ThreeMf, Self::Stl, Self::Obj, Self::Ply, Self::Pleach];

    /// The format that a file's extension names, ignoring case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let is_named =
            |format: &Self| format.extensions().iter().any(|own| extension.eq_ignore_ascii_case(own));
        Self::ALL.iter().copied().find(is_named)
    }

    /// The format's extensions, in lower case and without the dot. The first is the usual one.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Step => &["step", "stp", "stpz"],
            Self::Gltf => &["gltf"],
            Self::Glb => &["glb"],
            Self::ThreeMf => &["3mf"],
            Self::Stl => &["stl"],
            Self::Obj => &["obj"],
            Self::Ply => &["ply"],
            Self::Pleach => &["pleach"],
        }
    }

    /// Whether the format specifies neither a unit nor an up axis.
    pub(crate) fn is_unitless(self) -> bool {
        matches!(self, Self::Stl | Self::Obj | Self::Ply)
    }
}
