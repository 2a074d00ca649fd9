//! Font files, and the search for one among the system's.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use pleach_geometry::Stamp;
use rustc_hash::FxHashSet;
use skrifa::{FontRef, MetadataProvider};

/// Each search looks into every font, so searching ends after so many characters that none has.
const MAX_FAILED_SEARCHES: usize = 256;

/// Listed when a character is first missed, which most programs never do.
static SYSTEM: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    Mutex::new(SystemFonts { database, loaded: Vec::new(), missing: FxHashSet::default() })
});

/// One font of [`Fonts`](crate::Fonts), for a host that sets its own text with the same. Cloning is cheap.
#[derive(Clone)]
pub struct FontFile {
    stamp: Stamp,
    bytes: Arc<Cow<'static, [u8]>>,
    index: u32,
}

struct SystemFonts {
    database: fontdb::Database,
    loaded: Vec<FontFile>,
    missing: FxHashSet<char>,
}

impl FontFile {
    /// `None` if the bytes are not a font.
    pub(super) fn new(bytes: Cow<'static, [u8]>, index: u32) -> Option<Self> {
        skrifa::raw::TableProvider::head(&FontRef::from_index(&bytes, index).ok()?).ok()?;
        Some(Self { stamp: Stamp::fresh(), bytes: Arc::new(bytes), index })
    }

    /// The plainest of the system's fonts that has a character.
    pub(super) fn of_system(character: char) -> Option<Self> {
        let SystemFonts { database, loaded, missing } =
            &mut *SYSTEM.lock().unwrap_or_else(PoisonError::into_inner);
        let known = loaded.iter().find(|file| file.has(character));
        if known.is_some() || missing.contains(&character) || missing.len() >= MAX_FAILED_SEARCHES {
            return known.cloned();
        }
        let mut faces = Vec::from_iter(database.faces());
        faces.sort_by_key(|&face| {
            let name = &face.post_script_name;
            let is_serif = name.contains("Serif");
            (
                face.style != fontdb::Style::Normal,
                face.weight.0.abs_diff(400),
                face.monospaced,
                is_serif,
                name,
            )
        });
        let copy = |bytes: &[u8], index| {
            has_outline(bytes, index, character).then(|| Self::new(bytes.to_vec().into(), index))?
        };
        let found = faces.iter().find_map(|face| database.with_face_data(face.id, copy)?);
        loaded.extend(found.clone());
        missing.extend(found.is_none().then_some(character));
        found
    }

    /// The font's identity.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The bytes of the TrueType or OpenType file.
    pub fn bytes(&self) -> Arc<dyn AsRef<[u8]> + Send + Sync> {
        self.bytes.clone()
    }

    /// The index of the font in its file, which may be a collection.
    pub fn index(&self) -> u32 {
        self.index
    }

    pub(super) fn parsed(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, self.index).expect("it was parsed when it was made")
    }

    pub(super) fn has(&self, character: char) -> bool {
        has_outline(&self.bytes, self.index, character)
    }
}

/// A font of coloured bitmaps is of no use.
fn has_outline(bytes: &[u8], index: u32, character: char) -> bool {
    let has = |font: FontRef<'_>| {
        font.charmap().map(character).is_some_and(|id| font.outline_glyphs().get(id).is_some())
    };
    FontRef::from_index(bytes, index).is_ok_and(has)
}

impl fmt::Debug for FontFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FontFile").field("stamp", &self.stamp).finish_non_exhaustive()
    }
}
