use std::io;
use std::path::{Path, PathBuf};

const MAX_RECENT_FILES: usize = 10;

/// The files that were last opened or saved, newest first.
pub(crate) struct RecentFiles {
    list_path: PathBuf,
    paths: Vec<PathBuf>,
}

impl RecentFiles {
    pub(super) fn read(list_path: PathBuf) -> Self {
        // A list that is missing or damaged counts as empty, with no warning.
        let paths = std::fs::read(&list_path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { paths: paths.unwrap_or_default(), list_path }
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(super) fn add(&mut self, path: &Path) -> io::Result<()> {
        // Another editor may have added to the list meanwhile.
        let path = std::path::absolute(path)?;
        let others = Self::read(self.list_path.clone()).paths;
        let all = [path.clone()].into_iter().chain(others.into_iter().filter(|other| *other != path));
        self.paths = all.filter(|path| path.to_str().is_some()).take(MAX_RECENT_FILES).collect();
        self.list_path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(&self.list_path, serde_json::to_vec(&self.paths)?)
    }
}
