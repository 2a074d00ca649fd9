use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::{fmt, io};

use unicode_normalization::UnicodeNormalization;

use super::{ReadError, TextDecoder, WithLocation};

/// The caller's source of side files.
#[derive(Clone)]
pub(super) struct Resolver(pub(super) Arc<ReadByName>);

type ReadByName = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

/// Reads the files that a model refers to, each once: through the resolver, or else from the allowed folders and below.
pub(crate) struct SideFiles {
    resolver: Option<Resolver>,
    /// Each allowed folder twice: made absolute, and with symbolic links resolved. The first is the model's own.
    folders: Vec<[PathBuf; 2]>,
    read: HashMap<PathBuf, Rc<Vec<u8>>>,
    /// The entries of folders, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
    pub(crate) decoder: TextDecoder,
}

impl SideFiles {
    pub(super) fn new<'a>(
        folders: impl Iterator<Item = &'a Path>,
        resolver: Option<Resolver>,
        decoder: TextDecoder,
    ) -> Self {
        let resolved = |folder: &Path| Some([std::path::absolute(folder).ok()?, folder.canonicalize().ok()?]);
        Self {
            resolver,
            folders: folders.filter_map(resolved).collect(),
            read: HashMap::new(),
            listings: HashMap::new(),
            decoder,
        }
    }

    /// `name` is absolute or relative to the model's folder. It may have either kind of slash, and case is ignored.
    pub(crate) fn read(&mut self, name: &str) -> Result<Rc<Vec<u8>>, ReadError> {
        let path = name.replace('\\', "/");
        match self.resolver.clone() {
            Some(resolver) => self.resolve(&resolver, &path),
            None => self.read_within(path.as_ref()),
        }
        .at("the file", format_args!("{name:?}"))
    }

    /// Like [`read`](Self::read), but tries the model's own folder too. Some formats keep the paths of the computer
    /// that they were made on.
    pub(crate) fn find(&mut self, name: &str) -> Result<Rc<Vec<u8>>, ReadError> {
        let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
        self.read(name).or_else(|error| self.read(last).or(Err(error)))
    }

    pub(crate) fn bytes_read(&self) -> usize {
        self.read.values().map(|bytes| bytes.len()).sum()
    }

    fn resolve(&mut self, Resolver(read): &Resolver, name: &str) -> Result<Rc<Vec<u8>>, ReadError> {
        // A colon makes a drive or a URL.
        if name.starts_with('/') || name.contains(':') {
            return Err(outside());
        }
        let mut steps = Vec::new();
        for step in name.split('/').filter(|step| !["", "."].contains(step)) {
            if step == ".." { _ = steps.pop().ok_or_else(outside)? } else { steps.push(step) }
        }
        let path = steps.join("/");
        Ok(Rc::clone(match self.read.entry(path.as_str().into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Rc::new(read(&path).map_err(ReadError::unreadable)?)),
        }))
    }

    fn read_within(&mut self, name: &Path) -> Result<Rc<Vec<u8>>, ReadError> {
        let Some([_, model_folder]) = self.folders.first() else {
            return Err(ReadError::unreadable("no folder is allowed for side files"));
        };
        let mut wanted = PathBuf::new();
        for component in model_folder.join(name).components() {
            match component {
                Component::ParentDir => _ = wanted.pop(),
                other => wanted.push(other),
            }
        }
        // Check the path before touching the disk, since even a look-up could reach a network share.
        let mut starts = self.folders.iter().flatten();
        let (start, below) = starts
            .find_map(|start| Some((start.clone(), wanted.strip_prefix(start).ok()?)))
            .ok_or_else(outside)?;
        let on_disk = below.iter().fold(start, |folder, component| self.find_entry(folder, component.into()));
        let path = on_disk.canonicalize().map_err(ReadError::unreadable)?;
        if !self.folders.iter().any(|[_, folder]| path.starts_with(folder)) {
            return Err(outside());
        }
        if !path.is_file() {
            return Err(ReadError::unreadable("it is not a plain file"));
        }
        if !self.read.contains_key(&path) {
            self.read.insert(path.clone(), Rc::new(std::fs::read(&path).map_err(ReadError::unreadable)?));
        }
        Ok(self.read[&path].clone())
    }

    /// The folder's entry with this name, or else an entry that differs only in case or Unicode normalisation, as
    /// Windows and macOS would find it. An archive that was unpacked elsewhere may have left the name in the model's
    /// code page.
    fn find_entry(&mut self, folder: PathBuf, name: OsString) -> PathBuf {
        let exact = folder.join(&name);
        let lowercase = |name: &OsString| {
            self.decoder.decode_name(name.as_encoded_bytes()).nfc().collect::<String>().to_lowercase()
        };
        if exact.exists() || !folder.is_dir() {
            return exact;
        }
        let listing = self.listings.entry(folder.clone()).or_insert_with(|| {
            let mut names: Vec<_> =
                folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
            names.sort();
            names.into_iter().map(|name| (lowercase(&name), name)).collect()
        });
        listing.get(&lowercase(&name)).map_or(exact, |on_disk| folder.join(on_disk))
    }
}

fn outside() -> ReadError {
    ReadError::unreadable("it lies outside the model's folder")
}

impl fmt::Debug for Resolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Resolver")
    }
}
