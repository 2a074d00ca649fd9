//! The files from which documents read their meshes on demand.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use same_file::Handle;

use crate::sync::lock;

/// Those of the whole process, since a copy or a snapshot of a document may read the file that another saves.
static SOURCES: Mutex<Vec<Weak<Mutex<File>>>> = Mutex::new(Vec::new());

pub(super) fn open(path: &Path) -> io::Result<Arc<Mutex<File>>> {
    let source = Arc::new(Mutex::new(File::open(path)?));
    let mut all = lock(&SOURCES);
    all.retain(|other| other.strong_count() > 0);
    all.push(Arc::downgrade(&source));
    Ok(source)
}

/// Gives each source of the file a copy that has no name, and goes with its handle. Returns whether there were any.
pub(super) fn detach(path: &Path) -> io::Result<bool> {
    let Ok(wanted) = Handle::from_path(path) else { return Ok(false) };
    let all = Vec::from_iter(lock(&SOURCES).iter().filter_map(Weak::upgrade));
    let mut has_detached = false;
    for source in all {
        let mut file = lock(&source);
        if file.try_clone().and_then(Handle::from_file).is_ok_and(|own| own == wanted) {
            let mut copy = tempfile::tempfile()?;
            file.rewind().and_then(|()| io::copy(&mut *file, &mut copy))?;
            *file = copy;
            has_detached = true;
        }
    }
    Ok(has_detached)
}

#[cfg(test)]
mod tests {
    use pleach_geometry::ByteSource;

    use super::*;

    #[test]
    fn a_detached_source_keeps_its_bytes_and_no_longer_reads_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["first", "second"].map(|name| folder.path().join(name));
        paths.iter().for_each(|path| std::fs::write(path, "old").unwrap());
        let sources = paths.each_ref().map(|path| open(path).unwrap());
        assert_eq!([(); 2].map(|()| detach(&paths[0]).unwrap()), [true, false]);
        paths.iter().for_each(|path| std::fs::write(path, "new").unwrap());
        let read = sources.map(|source| {
            let mut bytes = [0; 3];
            source.read_at(0, &mut bytes).map(|()| bytes).unwrap()
        });
        assert_eq!(read, [*b"old", *b"new"]);
    }
}
