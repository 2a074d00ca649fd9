//! Arguments, names and messages that both the subcommands and the editor use.

pub(crate) mod backend;
pub(crate) mod import;
pub(crate) mod messages;
pub(crate) mod reports;
