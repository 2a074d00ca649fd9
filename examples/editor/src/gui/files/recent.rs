use std::io;
use std::path::{Path, PathBuf};

const MOST: usize = 10;

/// The files that were last opened or saved, newest first.
pub(crate) struct Recent {
    list: PathBuf,
    paths: Vec<PathBuf>,
}

impl Recent {
    pub(super) fn read(list: PathBuf) -> Self {
        // A list that is missing or damaged is not worth a word.
        let paths = std::fs::read(&list).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { paths: paths.unwrap_or_default(), list }
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(super) fn add(&mut self, path: &Path) -> io::Result<()> {
        // Another editor may have added to it meanwhile.
        let path = std::path::absolute(path)?;
        let others = Self::read(self.list.clone()).paths;
        let all = [path.clone()].into_iter().chain(others.into_iter().filter(|other| *other != path));
        self.paths = all.filter(|path| path.to_str().is_some()).take(MOST).collect();
        self.list.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(&self.list, serde_json::to_vec(&self.paths)?)
    }
}
