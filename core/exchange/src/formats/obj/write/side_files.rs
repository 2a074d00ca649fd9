//! Chooses names for the MTL file and textures. The user did not choose them, so they must not overwrite unrelated
//! files.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::formats::header_comment;
use crate::reader::text::Words;
use crate::writer::text::single_line;

pub(super) struct SideFileNames<'a> {
    /// `None` if the files are not written to a folder.
    main: Option<&'a Path>,
    stem: String,
    /// The files that the old OBJ file and its materials refer to, if Pleach wrote it.
    referenced: HashSet<Vec<u8>>,
    textures: usize,
}

impl<'a> SideFileNames<'a> {
    pub(super) fn beside(main: &'a Path, is_on_disk: bool) -> Self {
        let stem = single_line(&main.file_stem().unwrap_or_default().to_string_lossy());
        let stem = stem
            .replace(['\\', '"', '#'], "_")
            .replace(".mtl", "_mtl")
            .replace('-', if stem.starts_with('-') { "_" } else { "-" });
        let mut names =
            Self { main: is_on_disk.then_some(main), stem, referenced: HashSet::new(), textures: 0 };
        // Other programs' material files hold more than Pleach writes, and other models may share them.
        if is_on_disk && header_comment::read(&lines_of(main).next().unwrap_or_default()).is_some() {
            names.collect_references(main, b"mtllib");
        }
        names
    }

    /// The MTL file's name. Call this before `texture`, since the old MTL file tells which textures may be replaced.
    pub(super) fn library(&mut self) -> String {
        let numbered = (2..).map(|number| format!("{}-{number}.mtl", self.stem));
        let mut names = [format!("{}.mtl", self.stem)].into_iter().chain(numbered);
        let name = names.find(|name| self.is_free(name)).expect("the names never run out");
        if let Some(main) = self.main {
            self.collect_references(&main.with_file_name(&name), b"map_");
        }
        name
    }

    pub(super) fn texture(&mut self) -> String {
        loop {
            self.textures += 1;
            let name = format!("{}-{}.png", self.stem, self.textures);
            if self.is_free(&name) {
                return name;
            }
        }
    }

    fn is_free(&self, name: &str) -> bool {
        self.referenced.contains(name.as_bytes())
            || self.main.is_none_or(|main| main.with_file_name(name).symlink_metadata().is_err())
    }

    fn collect_references(&mut self, path: &Path, keyword: &[u8]) {
        for line in lines_of(path) {
            let mut words = Words(&line);
            if !words.next().is_some_and(|first| first.starts_with(keyword)) {
                continue;
            }
            // Options come before the name of a texture, and names may have spaces.
            while words.clone().next().is_some_and(|word| word[0] == b'-') && words.nth(1).is_some() {}
            let name = words.rest();
            self.referenced.insert(name.strip_prefix(b"./").unwrap_or(name).to_vec());
        }
    }
}

fn lines_of(path: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
    let file = if path.is_file() { File::open(path).ok() } else { None };
    file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok))
}
