//! Documents and their edits.

mod attributes;
mod edit;
mod files;
mod history;
mod queries;
mod tree;

use std::mem::MaybeUninit;

use pleach::Scene;
use pleach::interop::{Result, SharedDocument};

use crate::handles::{PleachDocument, get};
use crate::status::{PleachStatus, call};
use crate::values::pointers::result;

pub(crate) use history::{PleachChanges, with_changes};
pub(crate) use queries::PleachReading;

/// Answers a question about a scene.
fn query<T>(
    document: *const PleachDocument,
    answer: Option<&mut MaybeUninit<T>>,
    ask: impl FnOnce(&SharedDocument, &Scene) -> Result<T>,
) -> PleachStatus {
    call(|| {
        let (shared, give) = (&get(document)?.shared, result(answer)?);
        give(shared.read(|own| ask(shared, own.scene()))?)
    })
}
