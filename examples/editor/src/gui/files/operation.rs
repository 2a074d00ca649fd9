//! What a file is chosen for, and which names suit that.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use pleach::{Format, PartsLayout};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileOperation {
    Open,
    Insert,
    Save,
    Share,
    Export,
    ExportSelection,
    ExportPartsList(PartsLayout),
    Screenshot,
    Picture,
    Drawing,
}

impl FileOperation {
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Insert)
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Insert => "Insert",
            Self::Save | Self::Screenshot => "Save",
            Self::Share => "Share a copy",
            Self::Export
            | Self::ExportSelection
            | Self::ExportPartsList(_)
            | Self::Picture
            | Self::Drawing => "Export",
        }
    }

    /// The extensions that the operation accepts. The first is the default.
    pub(super) fn extensions(self) -> Vec<&'static str> {
        let extensions_where = |suits: fn(Format) -> bool| {
            Format::ALL
                .iter()
                .filter(|&&format| suits(format))
                .flat_map(|format| format.extensions())
                .copied()
                .collect::<Vec<_>>()
        };
        match self {
            Self::Open | Self::Insert => extensions_where(Format::can_import),
            Self::Save | Self::Share => vec!["pleach"],
            Self::ExportPartsList(_) => vec!["csv"],
            Self::Screenshot | Self::Picture => vec!["png"],
            Self::Drawing => vec!["pdf", "svg"],
            Self::Export | Self::ExportSelection => {
                let mut all = extensions_where(Format::can_export);
                all.sort_by_key(|&extension| extension != "glb");
                all
            }
        }
    }

    pub(super) fn accepts(self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|own| self.extensions().iter().any(|extension| own.eq_ignore_ascii_case(extension)))
    }

    /// The name that a dialog starts with. A model with exact solids is best exported as STEP.
    pub(super) fn suggested_name(self, stem: &str, is_exact: bool) -> String {
        match self {
            Self::Open | Self::Insert => String::new(),
            Self::Share => format!("{stem} copy.pleach"),
            Self::Export | Self::ExportSelection if is_exact => format!("{stem}.step"),
            _ => format!("{stem}.{}", self.extensions()[0]),
        }
    }

    /// The path to use for a chosen one. A file to write gets the extension of the suggested name if it has none.
    pub(super) fn completed(self, path: PathBuf, suggested: &str) -> Result<PathBuf> {
        if !self.writes() || self.accepts(&path) {
            return Ok(path);
        }
        if matches!(self, Self::Export | Self::ExportSelection)
            && let Some(other) = format_like_extension(&path)
        {
            bail!("Pleach does not write .{other} files.");
        }
        Ok(path.with_added_extension(Path::new(suggested).extension().unwrap_or_default()))
    }
}

/// An extension that looks like a format's, as in `car.iges` and not in `car v1.2`.
fn format_like_extension(path: &Path) -> Option<&str> {
    let extension = path.extension()?.to_str()?;
    ((3..=4).contains(&extension.len()) && extension.chars().all(char::is_alphabetic)).then_some(extension)
}
