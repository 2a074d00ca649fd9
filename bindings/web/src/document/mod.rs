//! The calls on a document.

mod analysis;
mod edits;
mod files;
mod graph;
mod history;
mod opening;
mod selection;

pub(crate) use analysis::Analysis;
pub(crate) use edits::Change;
pub(crate) use files::{FileCall, Files};
pub(crate) use graph::{Query, kind_of};
pub(crate) use history::{History, HistoryCall};
pub(crate) use opening::Opening;
pub(crate) use selection::SelectionCall;
