//! The entry points for reading a file of any format.

use std::fs::File;
use std::path::Path;

use pleach_scene::Scene;

use crate::file_format::Format;
use crate::reader::{FETCHED, Fault, ImportError, ImportOptions, Job, PARSED, Reader, read_all};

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

fn format_of(path: &Path) -> Result<(Format, Reader), Fault> {
    Format::of(path).and_then(|format| Some((format, format.reader()?))).ok_or_else(|| {
        let known = Format::listed(Format::can_import);
        Fault::unsupported(format!("its extension is none of those that can be read: {known}"))
    })
}

impl Job {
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
