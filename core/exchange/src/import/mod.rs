//! The way into every reader, and what the readers share.

mod encoding;
mod error;
#[cfg(feature = "images")]
mod images;
mod options;
mod palette;
mod parts;
mod polygon;
mod side_files;
pub(crate) mod text;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use pleach_scene::{Edit, Scene};

pub(crate) use encoding::{Decoder, unmarked};
pub(crate) use error::{Fault, Locate};
pub use error::{ImportError, ImportErrorKind};
#[cfg(feature = "images")]
pub(crate) use images::Images;
pub use options::ImportOptions;
pub(crate) use palette::{INVISIBLE, Paint, Palette};
pub(crate) use parts::{Corner, Parts, Place, crease_angle};
pub(crate) use side_files::SideFiles;

use crate::Format;
use crate::progress::Progress;
use crate::warnings::Warnings;

/// The share of the progress that goes to getting the file's bytes.
pub(crate) const FETCHED: f64 = 0.05;
/// The share after which the bytes are parsed, and meshes remain to be made.
pub(crate) const PARSED: f64 = 0.55;

pub(crate) type Reader = fn(&[u8], &mut Job) -> Result<Scene, Fault>;

/// What a reader has besides the bytes.
pub(crate) struct Job {
    /// The file's name without its extension, for a part that has none of its own.
    pub(crate) stem: String,
    pub(crate) side_files: SideFiles,
    pub(crate) decoder: Decoder,
    pub(crate) warnings: Warnings,
    /// Whether the file is known to have geometry, so that a scene without any is an error.
    pub(crate) has_geometry: bool,
    /// Whether the reader has passed over nothing in silence.
    pub(crate) has_read_all: bool,
    pub(crate) progress: Progress,
    #[cfg(feature = "step")]
    pub(crate) tolerance: (pleach_nurbs::Tolerance, Option<pleach_scene::Unit>),
}

/// What [`import()`] has read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The model, in the file's own unit and axes.
    pub scene: Scene,
    /// A sentence for each thing that was left out or repaired.
    pub warnings: Vec<String>,
    /// Whether the scene is known to hold all that the file does, so that it can take the file's place. That can be
    /// told of STL without a name or colours, and of 3MF and PLY that Pleach has written.
    pub is_complete: bool,
}

/// Reads a model into a scene of its own, which [`Edit::insert`](pleach_scene::Edit::insert) can add to a document.
/// The extension names the [`Format`].
///
/// Files that it refers to are read only from its own folder and below, and never from a network.
pub fn import(path: impl AsRef<Path>) -> Result<Imported, ImportError> {
    import_with(path, &ImportOptions::default())
}

/// Like [`import()`], with a unit, an up axis, further folders, or progress and cancellation.
pub fn import_with(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Imported, ImportError> {
    let path = path.as_ref();
    let read = || {
        // A mistyped name is more often missing than in another format.
        let metadata = path.metadata().map_err(Fault::unreadable)?;
        if metadata.is_dir() {
            return Err(Fault::unreadable("it is a folder"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let format = format_of(path)?;
        let job = Job::new(path, Some(folder), options);
        job.progress.stage(0.0..FETCHED);
        let file = File::open(path).map_err(Fault::unreadable)?;
        let size = metadata.len() as usize;
        let bytes = read_all(file, |done| Ok(job.progress.step(done, size)?), Fault::unreadable)?;
        job.run(format, &bytes, options)
    };
    read().map_err(|fault| fault.in_file(path))
}

/// Reads a model from memory. `name` gives the format by its extension, and is never opened.
///
/// It gets no side files unless the options allow a folder. It is then taken to lie in the first of those.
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
    let read = || Job::new(name, None, options).run(format_of(name)?, bytes, options);
    read().map_err(|fault| fault.in_file(name))
}

pub(crate) fn filled(
    mut scene: Scene,
    fill: impl FnOnce(&mut Edit<'_>) -> Result<(), Fault>,
) -> Result<Scene, Fault> {
    scene.edit(|edit| Ok(fill(edit)))??;
    Ok(scene)
}

/// Reads to the end, and tells `watch` how many bytes it has after each few million.
pub(crate) fn read_all(
    mut source: impl Read,
    watch: impl Fn(usize) -> Result<(), Fault>,
    fail: fn(std::io::Error) -> Fault,
) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    while source.by_ref().take(1 << 22).read_to_end(&mut bytes).map_err(fail)? > 0 {
        watch(bytes.len())?;
    }
    Ok(bytes)
}

fn format_of(path: &Path) -> Result<(Format, Reader), Fault> {
    Format::of(path).and_then(|format| Some((format, format.reader()?))).ok_or_else(|| {
        let known = Format::listed(Format::can_import);
        Fault::unsupported(format!("its extension is none of those that can be read: {known}"))
    })
}

impl Job {
    fn new(path: &Path, folder: Option<&Path>, options: &ImportOptions) -> Self {
        let decoder = Decoder::default();
        let folders = folder.into_iter().chain(options.folders.iter().map(AsRef::as_ref));
        Self {
            stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            side_files: SideFiles::new(folders, decoder.clone()),
            decoder,
            has_geometry: false,
            has_read_all: false,
            warnings: Warnings::default(),
            progress: Progress::new(options.watcher.clone()),
            #[cfg(feature = "step")]
            tolerance: options.tolerance,
        }
    }

    fn run(
        mut self,
        (format, reader): (Format, Reader),
        bytes: &[u8],
        options: &ImportOptions,
    ) -> Result<Imported, Fault> {
        if bytes.is_empty() {
            return Err(Fault::malformed("the file is empty"));
        }
        // Binary STL without a header or triangles looks like that too.
        if bytes.len() != 84 && bytes.iter().all(|&byte| byte == 0) {
            return Err(Fault::malformed("the file is damaged: it has only zero bytes"));
        }
        self.progress.stage(FETCHED..PARSED);
        let mut scene = reader(bytes, &mut self)?;
        // Coordinates that overflow should fail the import, not the first query.
        if scene.bounds(scene.root())?.is_empty() && format != Format::Pleach {
            self.explain_emptiness(&scene)?;
        }
        let unit = options.unit.or(scene.unit());
        let up_axis = options.up_axis.unwrap_or(scene.up_axis());
        if format.is_bare() {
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

    fn explain_emptiness(&mut self, scene: &Scene) -> Result<(), Fault> {
        if scene.nodes_below(scene.root())?.any(|(_, node)| !node.bodies().is_empty()) {
            self.warnings.add("all that the file places is hidden");
        } else if self.has_geometry {
            let cause = match self.warnings.first(3) {
                [] => "none of it is of a kind that is read, or placed in the model".to_owned(),
                first => first.join("; "),
            };
            return Err(Fault::unsupported(format!("it has geometry, but none could be read: {cause}")));
        } else {
            self.warnings.add("the file places no geometry");
        }
        Ok(())
    }
}

/// How far a compressed file of this size may unpack.
pub(crate) fn unpack_limit(packed: usize) -> u64 {
    ((64 << 20) + 200 * packed as u64).min(4 << 30)
}
