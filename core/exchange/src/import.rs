//! The entry points for reading a file of any format.

use std::fs::File;
use std::path::Path;

use pleach_scene::Scene;

use crate::file_format::Format;
use crate::reader::{
    FETCH_END, ImportError, ImportJob, ImportOptions, PARSE_END, ReadError, ReadFn, read_all,
};

/// The result of [`import()`]: a scene and the warnings about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The model, in the file's own unit and axes.
    pub scene: Scene,
    /// A sentence for each thing that was left out or repaired.
    pub warnings: Vec<String>,
    /// Whether the import is known to be lossless, so that the scene can replace the file. Only three kinds of file can
    /// be complete: STL without a name or colours, and 3MF and PLY that Pleach wrote.
    pub is_complete: bool,
}

/// Imports a model file into a new scene, which [`Edit::insert`](pleach_scene::Edit::insert) can add to a document. The
/// extension chooses the [`Format`].
///
/// Side files, such as textures, are read only from the model's folder and below, and never from a network.
pub fn import(path: impl AsRef<Path>) -> Result<Imported, ImportError> {
    import_with(path, &ImportOptions::default())
}

/// Like [`import()`], with a unit, an up axis, further folders, or progress and cancellation.
pub fn import_with(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Imported, ImportError> {
    let path = path.as_ref();
    let read = || {
        // Report a missing file before an unknown extension, since a mistyped name is the likelier cause.
        let metadata = path.metadata().map_err(ReadError::unreadable)?;
        if metadata.is_dir() {
            return Err(ReadError::unreadable("it is a folder"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (format, reader) = format_of(path)?;
        let job = ImportJob::new(path, Some(folder), options);
        job.progress.begin_phase(0.0..FETCH_END);
        let file = File::open(path).map_err(ReadError::unreadable)?;
        let size = metadata.len() as usize;
        let bytes = read_all(file, |done| Ok(job.progress.report(done, size)?), ReadError::unreadable)?;
        job.run(format, reader, &bytes, options)
    };
    read().map_err(|error| error.in_file(path))
}

/// Imports a model from memory. The extension of `name` chooses the format; no file of that name is opened.
///
/// Side files are read only if the options have a [resolver](ImportOptions::with_resolver) or allow a folder. The model
/// is taken to lie in the first allowed folder.
///
/// ```
/// use pleach::{ImportOptions, Unit};
///
/// let stl = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
/// let scene = pleach::import_bytes("plate.stl", stl.as_bytes(), &ImportOptions::default().with_unit(Unit::Inch))?.scene;
/// assert_eq!((scene.area(scene.root_instance())?, scene.unit()), (0.5, Some(Unit::Inch)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn import_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    options: &ImportOptions,
) -> Result<Imported, ImportError> {
    let name = name.as_ref();
    let read = || {
        let (format, reader) = format_of(name)?;
        ImportJob::new(name, None, options).run(format, reader, bytes, options)
    };
    read().map_err(|error| error.in_file(name))
}

fn format_of(path: &Path) -> Result<(Format, ReadFn), ReadError> {
    Format::of(path).and_then(|format| Some((format, format.reader()?))).ok_or_else(|| {
        let known = Format::list_extensions(Format::can_import);
        ReadError::unsupported(format!("its extension is none of those that can be read: {known}"))
    })
}

impl ImportJob {
    fn run(
        mut self,
        format: Format,
        reader: ReadFn,
        bytes: &[u8],
        options: &ImportOptions,
    ) -> Result<Imported, ReadError> {
        if bytes.is_empty() {
            return Err(ReadError::malformed("the file is empty"));
        }
        // A binary STL file with an empty header and no triangles is 84 zero bytes, and is valid.
        if bytes.len() != 84 && bytes.iter().all(|&byte| byte == 0) {
            return Err(ReadError::malformed("the file is damaged: it has only zero bytes"));
        }
        self.progress.begin_phase(FETCH_END..PARSE_END);
        let mut scene = reader(bytes, &mut self)?;
        // Coordinates that overflow should fail the import, not the first query.
        if scene.bounds(scene.root())?.is_empty() && format != Format::Pleach {
            self.report_empty_scene(&scene)?;
        }
        let unit = options.unit.or(scene.unit());
        let up_axis = options.up_axis.unwrap_or(scene.up_axis());
        if format.is_unitless() {
            scene = scene.with_unit(unit).with_up_axis(up_axis);
        } else if format == Format::Step {
            let unit = scene.unit().or(unit);
            scene = scene.with_unit(unit).with_up_axis(up_axis);
        }
        if (unit, up_axis) != (scene.unit(), scene.up_axis()) {
            self.warnings.add("the file has its own unit or up axis, so the one that was given is not used");
        }
        self.progress.finish()?;
        let warnings = self.warnings.into_list();
        Ok(Imported { scene, is_complete: self.has_read_all && warnings.is_empty(), warnings })
    }

    fn report_empty_scene(&mut self, scene: &Scene) -> Result<(), ReadError> {
        if scene.nodes_below(scene.root())?.any(|(_, node)| !node.bodies().is_empty()) {
            self.warnings.add("all that the file places is hidden");
        } else if self.has_geometry {
            let cause = match self.warnings.first(3) {
                [] => "none of it is of a kind that is read, or placed in the model".to_owned(),
                first => first.join("; "),
            };
            return Err(ReadError::unsupported(format!("it has geometry, but none could be read: {cause}")));
        } else {
            self.warnings.add("the file places no geometry");
        }
        Ok(())
    }
}
