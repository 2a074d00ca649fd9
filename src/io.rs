//! Import and export of STEP, glTF, 3MF, STL, OBJ and PLY.
//!
//! [`import()`] reads a file into a scene, and [`export()`] writes a scene. Each [`Format`] is a feature.

pub use pleach_exchange::{
    ExportError, ExportErrorKind, ExportOptions, Exported, ExportedBytes, Format, ImportError,
    ImportErrorKind, ImportOptions, Imported, export_bytes, export_parts_list, export_with, import_bytes,
    import_with, parts_list_csv,
};

#[doc(alias("RWGltf_CafWriter", "StlAPI_Writer", "GLTFExporter", "STLExporter"))]
pub use pleach_exchange::export;
#[doc(alias("load", "STEPCAFControl_Reader", "GLTFLoader", "STLLoader", "OBJLoader"))]
pub use pleach_exchange::import;
