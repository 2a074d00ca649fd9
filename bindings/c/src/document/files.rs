//! Making, opening, saving, exporting and ending documents.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::ControlFlow;

use pleach::interop::{self, Recover, Result, SharedDocument};
use pleach::nurbs::Tolerance;
use pleach::{Document, ExportOptions, ImportOptions, Scene, UpAxis};

use crate::callback::User;
use crate::handles::{Handled, PleachDocument, free, get};
use crate::status::{PleachStatus, call};
use crate::values::choices::{PleachRecover, PleachUnit, PleachUpAxis, choice_of, chosen};
use crate::values::ids::PleachInstances;
use crate::values::pointers::{PleachText, give, result};

/// How a file is opened. All zeros are the defaults.
#[repr(C)]
pub struct PleachOpenOptions {
    pub recover: MaybeUninit<PleachRecover>,
    /// What the numbers of an STL, OBJ or PLY file measure.
    pub unit: MaybeUninit<PleachUnit>,
    pub up: MaybeUninit<PleachUpAxis>,
    /// How far the triangles of exact solids may be from their surfaces. The default is a thousandth of each solid's size.
    pub tolerance: f64,
    /// Reads the file as it was saved into an untitled document, with no lock and no journal.
    pub is_copy: bool,
    /// Is told how much of an import is done, from 0 to 1, on any thread. It returns whether to go on.
    pub progress: Option<extern "C" fn(user: *mut c_void, fraction: f64) -> bool>,
    pub user: *mut c_void,
}

/// The state of a document.
#[repr(C)]
pub struct PleachDocumentInfo {
    pub undo_steps: usize,
    pub redo_steps: usize,
    pub unit: MaybeUninit<PleachUnit>,
    pub up: MaybeUninit<PleachUpAxis>,
    /// Whether it has unsaved changes.
    pub is_modified: bool,
    /// Whether it has a .pleach file of its own.
    pub has_file: bool,
}

fn make(
    document: Option<&mut MaybeUninit<*mut PleachDocument>>,
    make: impl FnOnce() -> Result<(SharedDocument, Vec<String>)>,
) -> PleachStatus {
    call(|| {
        let give = result(document)?;
        let (shared, warnings) = make()?;
        give(PleachDocument { shared, warnings }.into_handle())
    })
}

/// Makes an empty, untitled document.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_new(
    unit: MaybeUninit<PleachUnit>,
    up: MaybeUninit<PleachUpAxis>,
    document: Option<&mut MaybeUninit<*mut PleachDocument>>,
) -> PleachStatus {
    make(document, || {
        let scene = Scene::new().with_unit(chosen(unit)?).with_up_axis(chosen(up)?.unwrap_or(UpAxis::Z));
        Ok((SharedDocument::new(Document::new(scene)), Vec::new()))
    })
}

/// Makes a document with the sample car, whose four wheels are one wheel.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_sample(
    document: Option<&mut MaybeUninit<*mut PleachDocument>>,
) -> PleachStatus {
    make(document, || Ok((SharedDocument::new(Document::new(pleach::sample::car())), Vec::new())))
}

/// Opens a .pleach document, or imports STEP, glTF, 3MF, STL, OBJ or PLY as an untitled one. `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_open(
    path: PleachText,
    options: Option<&PleachOpenOptions>,
    document: Option<&mut MaybeUninit<*mut PleachDocument>>,
) -> PleachStatus {
    make(document, || {
        let Some(own) = options else {
            return interop::open(path.path()?, &ImportOptions::default(), Recover::Ask);
        };
        let mut import = ImportOptions::default().with_unit(chosen(own.unit)?).with_up_axis(chosen(own.up)?);
        if own.tolerance != 0.0 {
            import = import.with_tolerance(Tolerance::absolute(own.tolerance)?, None);
        }
        if let Some(progress) = own.progress {
            let user = User::new(own.user, None);
            import = import.with_progress(move |done| {
                if progress(user.pointer(), done) {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        }
        if own.is_copy {
            interop::load(path.path()?, &import)
        } else {
            interop::open(path.path()?, &import, chosen(own.recover)?)
        }
    })
}

/// Ends a document, which may be null. If it has a file or was recovered, its unsaved work is offered when it is next opened.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_free(document: *mut PleachDocument) -> PleachStatus {
    call(|| {
        if document.is_null() {
            Ok(())
        } else {
            get(document)?.shared.release().and_then(|()| free(document))
        }
    })
}

/// Ends a document, and gives up its unsaved work and its journal.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_close(document: *mut PleachDocument) -> PleachStatus {
    call(|| get(document)?.shared.close().and_then(|()| free(document)))
}

/// Tells the state of a document.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_info(
    document: *const PleachDocument,
    info: Option<&mut MaybeUninit<PleachDocumentInfo>>,
) -> PleachStatus {
    call(|| {
        result(info)?(get(document)?.shared.read(|own| {
            Ok(PleachDocumentInfo {
                undo_steps: own.undo_steps().len(),
                redo_steps: own.redo_steps().len(),
                unit: choice_of(own.scene().unit()),
                up: choice_of(Some(own.scene().up_axis())),
                is_modified: own.is_modified(),
                has_file: own.path().is_some(),
            })
        })?)
    })
}

/// One line for each thing that was left out or repaired when the file was read, and for a journal that has stopped.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_warnings(
    document: *const PleachDocument,
    warnings: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    call(|| {
        let own = get(document)?;
        let journal = own
            .shared
            .read(|own| Ok(own.journal_error()))?
            .map(|error| format!("Unsaved work would not outlast a crash. {error}"));
        result(warnings)?(PleachText::given(
            &Vec::from_iter(own.warnings.iter().cloned().chain(journal)).join("\n"),
        ))
    })
}

/// The path of a document's own file. It is empty while there is none.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_path(
    document: *const PleachDocument,
    path: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    call(|| {
        result(path)?(PleachText::given(
            &get(document)?.shared.read(|own| Ok(own.path().unwrap_or_default()))?.to_string_lossy(),
        ))
    })
}

/// Saves a document with its history, to its own file.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_save(document: *mut PleachDocument) -> PleachStatus {
    call(|| get(document)?.shared.write(|own| Ok(own.save()?)))
}

/// Saves a document with its history to a .pleach file, which becomes its own.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_save_as(document: *mut PleachDocument, path: PleachText) -> PleachStatus {
    call(|| get(document)?.shared.save_as(path.path()?))
}

/// Writes the model without its history, in the format of the path's extension. `only` may be null, or lists the instances to write.
/// `warnings` may be null, or gets a line for each thing that the format cannot hold.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_export(
    document: *const PleachDocument,
    path: PleachText,
    only: Option<&PleachInstances>,
    warnings: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    call(|| {
        let shared = &get(document)?.shared;
        let only = only.map(|all| all.get(shared)).transpose()?;
        let (_, lines) = shared.export(path.path()?, only.as_deref(), &ExportOptions::default())?;
        give(warnings, || Ok(PleachText::given(&lines.join("\n"))))
    })
}
