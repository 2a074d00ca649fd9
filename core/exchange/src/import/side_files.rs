use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::error::{Fault, Locate};

/// Reads the files that a model refers to, each once, from its folder and below.
pub(crate) struct SideFiles<'a> {
    folder: &'a Path,
    read: HashMap<PathBuf, Rc<Vec<u8>>>,
}

impl<'a> SideFiles<'a> {
    pub(crate) fn beside(model: &'a Path) -> Self {
        let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty());
        Self { folder: folder.unwrap_or(Path::new(".")), read: HashMap::new() }
    }

    /// `name` is relative to the model's folder, with either kind of slash.
    pub(crate) fn read(&mut self, name: &str) -> Result<Rc<Vec<u8>>, Fault> {
        self.read_within(Path::new(&name.replace('\\', "/"))).at("the file", format_args!("{name:?}"))
    }

    pub(crate) fn bytes_read(&self) -> usize {
        self.read.values().map(|bytes| bytes.len()).sum()
    }

    fn read_within(&mut self, name: &Path) -> Result<Rc<Vec<u8>>, Fault> {
        let outside = || Fault::unreadable("it lies outside the model's folder");
        // Even looking at an absolute path could reach a network share.
        if matches!(name.components().next(), Some(Component::Prefix(_) | Component::RootDir)) {
            return Err(outside());
        }
        let folder = self.folder.canonicalize().map_err(Fault::unreadable)?;
        let path = folder.join(name).canonicalize().map_err(Fault::unreadable)?;
        if !path.starts_with(folder) {
            return Err(outside());
        }
        if !path.is_file() {
            return Err(Fault::unreadable("it is not a plain file"));
        }
        if !self.read.contains_key(&path) {
            self.read.insert(path.clone(), Rc::new(std::fs::read(&path).map_err(Fault::unreadable)?));
        }
        Ok(self.read[&path].clone())
    }
}
