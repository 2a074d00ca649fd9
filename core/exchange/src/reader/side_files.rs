use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::{Decoder, Fault, Locate};

/// Reads the files that a model refers to, each once, from the allowed folders and below.
pub(crate) struct SideFiles {
    /// Each as it was given, made absolute, and with its symbolic links resolved. The first is the model's own.
    folders: Vec<[PathBuf; 2]>,
    read: HashMap<PathBuf, Rc<Vec<u8>>>,
    /// The entries of folders, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
    pub(crate) decoder: Decoder,
}

impl SideFiles {
    pub(super) fn new<'a>(folders: impl Iterator<Item = &'a Path>, decoder: Decoder) -> Self {
        let resolved = |folder: &Path| Some([std::path::absolute(folder).ok()?, folder.canonicalize().ok()?]);
        Self {
            folders: folders.filter_map(resolved).collect(),
            read: HashMap::new(),
            listings: HashMap::new(),
            decoder,
        }
    }

    /// `name` is absolute or relative to the model's folder, with either kind of slash and in either case.
    pub(crate) fn read(&mut self, name: &str) -> Result<Rc<Vec<u8>>, Fault> {
        self.read_within(name.replace('\\', "/").as_ref()).at("the file", format_args!("{name:?}"))
    }

    /// Like [`read`](Self::read), but tries the model's own folder too. Some formats keep the paths of the computer
    /// that they were made on.
    pub(crate) fn find(&mut self, name: &str) -> Result<Rc<Vec<u8>>, Fault> {
        let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
        self.read(name).or_else(|fault| self.read(last).or(Err(fault)))
    }

    pub(crate) fn bytes_read(&self) -> usize {
        self.read.values().map(|bytes| bytes.len()).sum()
    }

    fn read_within(&mut self, name: &Path) -> Result<Rc<Vec<u8>>, Fault> {
        let Some([_, home]) = self.folders.first() else {
            return Err(Fault::unreadable("no folder is allowed for side files"));
        };
        let mut wanted = PathBuf::new();
        for step in home.join(name).components() {
            match step {
                Component::ParentDir => _ = wanted.pop(),
                other => wanted.push(other),
            }
        }
        // This comes before any look at the disk, since even that could reach a network share.
        let outside = || Fault::unreadable("it lies outside the model's folder");
        let mut starts = self.folders.iter().flatten();
        let (start, below) = starts
            .find_map(|start| Some((start.clone(), wanted.strip_prefix(start).ok()?)))
            .ok_or_else(outside)?;
        let spelt = below.iter().fold(start, |folder, step| self.entry(folder, step.into()));
        let path = spelt.canonicalize().map_err(Fault::unreadable)?;
        if !self.folders.iter().any(|[_, folder]| path.starts_with(folder)) {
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

    /// The entry with this name, or else one that differs only in case or in how accents are composed, as Windows and
    /// macOS would find it. An archive that was unpacked elsewhere may have left it in the model's code page.
    fn entry(&mut self, folder: PathBuf, name: OsString) -> PathBuf {
        let exact = folder.join(&name);
        let lower = |name: &OsString| {
            self.decoder.decode_name(name.as_encoded_bytes()).nfc().collect::<String>().to_lowercase()
        };
        if exact.exists() || !folder.is_dir() {
            return exact;
        }
        let listing = self.listings.entry(folder.clone()).or_insert_with(|| {
            let mut names: Vec<_> =
                folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
            names.sort();
            names.into_iter().map(|name| (lower(&name), name)).collect()
        });
        listing.get(&lower(&name)).map_or(exact, |spelt| folder.join(spelt))
    }
}
