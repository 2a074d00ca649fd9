//! What the bindings to other languages share: handles that any thread may hold, and errors with stable codes.
//!
//! Another language cannot prove to the compiler that a document is still open, or that a callback does not call back in.
//! The handles here check that when they are used. Bad use gives an [`Error`] and leaves the document whole, and a panic becomes
//! an error too.
//!
//! ```
//! use pleach::interop::{ErrorCode, SharedDocument};
//!
//! let document = SharedDocument::new(pleach::Document::new(pleach::sample::car()));
//! let transaction = document.begin("Rename")?;
//! transaction.edit(|edit| Ok(edit.rename_node(edit.root(), "Estate")?))?;
//! assert_eq!(document.write(|document| Ok(document.undo().is_some())).unwrap_err().code(), ErrorCode::TransactionOpen);
//! transaction.commit()?;
//!
//! document.close()?;
//! assert_eq!(document.read(|document| Ok(document.is_modified())).unwrap_err().code(), ErrorCode::Closed);
//! # Ok::<(), pleach::interop::Error>(())
//! ```

mod builtins;
mod canvas;
mod document;
mod elements;
mod error;
mod files;
mod matrix;
mod names;
mod observers;
pub mod outline;
mod qt;
mod selection;
mod tool;
mod transaction;
mod view;
#[cfg(feature = "window")]
mod window;

pub use builtins::Overlay;
pub use canvas::Canvas;
pub use document::{Hold, SharedDocument, WeakDocument};
pub use elements::{
    DIGITS, SubshapeFacts, attached_elements, dimension_of, note_on, own_size, save_view, saved_view_named,
};
pub use error::{Error, ErrorCode, Result, guarded};
#[cfg(feature = "png")]
pub use files::save_png;
pub use files::{Recover, UnsavedWork, load, open};
pub use matrix::affine_of;
pub use names::{Named, choice, mouse_preset, reading_name};
pub use observers::Waker;
pub use qt::key_of_qt;
pub use tool::{Tool, ToolContext};
pub use transaction::SharedTransaction;
pub use view::SharedView;
