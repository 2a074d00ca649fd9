//! Seeded random edits, checked against the naive scene.

mod documents;
mod edits;
mod graphs;
