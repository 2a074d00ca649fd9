//! Edits and their scopes.

mod attributes;
mod editing;
mod scopes;
