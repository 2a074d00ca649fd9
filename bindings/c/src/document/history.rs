//! Undo, and listening to changes.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use pleach::interop::{Error, ErrorCode};
use pleach::{ChangeKind, Changes, LinkId, NodeId};

use crate::callback::{PleachDestroy, User};
use crate::handles::{PleachDocument, get};
use crate::status::{PleachStatus, call};
use crate::values::ids::{PleachLink, PleachNode};
use crate::values::pointers::{PleachText, give, required, result};

/// What has changed in a document. The lists last only for the callback.
#[repr(C)]
pub struct PleachChanges {
    /// Nodes or links have come, gone or changed their order.
    pub structure: bool,
    pub transform: bool,
    /// A mesh, a material or a visibility.
    pub appearance: bool,
    /// A name or an attribute.
    pub attribute: bool,
    pub selection: bool,
    /// Anything may have changed, and the lists are empty.
    pub everything: bool,
    /// The nodes that were added, changed or removed.
    pub nodes: *const PleachNode,
    pub node_count: usize,
    /// The links that were added, changed or removed.
    pub links: *const PleachLink,
    pub link_count: usize,
}

/// Is told of changes. It may only read the document. Any status but PLEACH_STATUS_OK makes the call that has changed the document
/// return PLEACH_STATUS_CALLBACK, and the change stays.
pub type PleachListener =
    Option<extern "C" fn(user: *mut c_void, changes: &PleachChanges) -> MaybeUninit<PleachStatus>>;

pub(crate) fn with_changes<T>(changes: &Changes, call: impl FnOnce(&PleachChanges) -> T) -> T {
    let nodes = Vec::from_iter(changes.nodes().into_iter().map(NodeId::to_u64));
    let links = Vec::from_iter(changes.links().into_iter().map(LinkId::to_u64));
    call(&PleachChanges {
        structure: changes.includes(ChangeKind::Structure),
        transform: changes.includes(ChangeKind::Transform),
        appearance: changes.includes(ChangeKind::Appearance),
        attribute: changes.includes(ChangeKind::Attribute),
        selection: changes.includes(ChangeKind::Selection),
        everything: changes.needs_resync(),
        nodes: nodes.as_ptr(),
        node_count: nodes.len(),
        links: links.as_ptr(),
        link_count: links.len(),
    })
}

/// Undoes the last step. `was_undone` may be null, or is told whether there was one.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_undo(
    document: *mut PleachDocument,
    was_undone: Option<&mut MaybeUninit<bool>>,
) -> PleachStatus {
    call(|| {
        get(document)?
            .shared
            .write(|own| Ok(own.undo().is_some()))
            .and_then(|was| give(was_undone, || Ok(was)))
    })
}

/// Redoes the last undone step. `was_redone` may be null, or is told whether there was one.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_redo(
    document: *mut PleachDocument,
    was_redone: Option<&mut MaybeUninit<bool>>,
) -> PleachStatus {
    call(|| {
        get(document)?
            .shared
            .write(|own| Ok(own.redo().is_some()))
            .and_then(|was| give(was_redone, || Ok(was)))
    })
}

/// The name of a step to undo, or with `is_redo` of one to redo. The next has the index 0.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_step_name(
    document: *const PleachDocument,
    is_redo: bool,
    index: usize,
    name: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    call(|| {
        get(document)?.shared.read(|own| {
            let step = if is_redo { own.redo_steps().nth(index) } else { own.undo_steps().nth(index) };
            let step = step.ok_or_else(|| {
                Error::new(ErrorCode::NotFound, format!("there is no step with the index {index}"))
            })?;
            result(name)?(PleachText::given(step.name()))
        })
    })
}

/// Calls `listener` after each transaction, undo and change of the selection, and at each tick of a drag. `subscription` may be
/// null, or gets the number that pleach_document_unsubscribe() takes.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_subscribe(
    document: *mut PleachDocument,
    listener: PleachListener,
    user: *mut c_void,
    destroy: PleachDestroy,
    subscription: Option<&mut MaybeUninit<u64>>,
) -> PleachStatus {
    call(|| {
        let (user, listener) = (User::new(user, destroy), required(listener, "the listener")?);
        let id = get(document)?.shared.subscribe(move |changes| {
            with_changes(changes, |changes| user.call(|user| listener(user, changes)))
        })?;
        give(subscription, || Ok(id))
    })
}

/// Ends a subscription, if it has not ended yet.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_unsubscribe(
    document: *mut PleachDocument,
    subscription: u64,
) -> PleachStatus {
    call(|| get(document).map(|own| own.shared.unsubscribe(subscription)))
}
