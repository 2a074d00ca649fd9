//! What the caller owns. A handle is a number that looks like a pointer, so a stale or a wrong one is found, and never followed.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pleach::interop::{Error, ErrorCode, Result, SharedDocument, SharedTransaction, SharedView};

use crate::status::c_text;

type Objects = BTreeMap<usize, Arc<dyn Any + Send + Sync>>;

static HANDLES: Mutex<Objects> = Mutex::new(BTreeMap::new());
/// Texts and lists, by their addresses.
static BLOCKS: Mutex<Objects> = Mutex::new(BTreeMap::new());

/// A scene with its undo history and its file. pleach_document_free() or pleach_document_close() ends it.
pub struct PleachDocument {
    pub(crate) shared: SharedDocument,
    pub(crate) warnings: Vec<String>,
}

/// An open transaction. pleach_edit_commit() or pleach_edit_roll_back() ends it.
pub struct PleachEdit(pub(crate) SharedTransaction);

/// A camera on a document, with input, picking and augmentations. pleach_view_free() ends it.
pub struct PleachView(pub(crate) SharedView);

/// Triangles, which cannot be changed. pleach_mesh_free() ends the handle, and parts keep the mesh.
pub struct PleachMesh(pub(crate) Arc<pleach::Mesh>);

pub(crate) trait Handled: Any + Send + Sync + Sized {
    const NOUN: &str;
    /// What a handle gives that is no longer there.
    const GONE: (ErrorCode, &str) = (ErrorCode::Closed, "was freed, or never was one");

    fn into_handle(self) -> *mut Self {
        static LAST: AtomicUsize = AtomicUsize::new(0);
        let number = LAST.fetch_add(1, Relaxed) + 1;
        lock(&HANDLES).insert(number, Arc::new(self));
        std::ptr::without_provenance_mut(number)
    }
}

impl Handled for PleachDocument {
    const NOUN: &str = "the document";
}

impl Handled for PleachEdit {
    const NOUN: &str = "the edit";
    const GONE: (ErrorCode, &str) = (ErrorCode::TransactionOver, "has ended, or never was one");
}

impl Handled for PleachView {
    const NOUN: &str = "the view";
}

impl Handled for PleachMesh {
    const NOUN: &str = "the mesh";
}

pub(crate) fn get<T: Handled>(handle: *const T) -> Result<Arc<T>> {
    if handle.is_null() {
        return Err(Error::invalid(format!("{} is null", T::NOUN)));
    }
    let object = lock(&HANDLES).get(&handle.addr()).cloned();
    object
        .and_then(|own| own.downcast().ok())
        .ok_or_else(|| Error::new(T::GONE.0, format!("{} {}", T::NOUN, T::GONE.1)))
}

/// Ends a handle. The object is returned, since dropping it may call back into C.
pub(crate) fn take<T: Handled>(handle: *const T) -> Result<Arc<T>> {
    get(handle).inspect(|_| _ = lock(&HANDLES).remove(&handle.addr()))
}

/// Null is allowed, as `free` allows it.
pub(crate) fn free<T: Handled>(handle: *const T) -> Result<()> {
    if handle.is_null() { Ok(()) } else { take(handle).map(drop) }
}

/// Gives the caller a list. An empty one is null.
pub(crate) fn give_list<T: Send + Sync + 'static>(items: Vec<T>) -> *const T {
    if items.is_empty() {
        return std::ptr::null();
    }
    let items = Arc::new(items);
    let start = items.as_ptr();
    lock(&BLOCKS).insert(start.addr(), items);
    start
}

pub(crate) fn give_text(text: &str) -> *const c_char {
    give_list(c_text(text).into_bytes_with_nul()).cast()
}

fn lock(objects: &'static Mutex<Objects>) -> MutexGuard<'static, Objects> {
    objects.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Frees text, or the items of a list, that a function has returned. It ignores any other pointer, and null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_free(block: *const c_void) {
    lock(&BLOCKS).remove(&block.addr());
}

/// How many handles, texts and lists have not been freed. Leak checkers cannot see them, since Pleach keeps a table of them.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_live_objects() -> usize {
    lock(&HANDLES).len() + lock(&BLOCKS).len()
}
