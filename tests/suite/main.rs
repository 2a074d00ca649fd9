//! What crosses crates, tested through the public API. One binary keeps linking quick.

mod augmentations;
mod conformance;
mod detail;
mod formats;
mod interaction;
mod mistakes;
mod picking;
mod processes;
mod rules;
mod sample;
mod scenes;
mod view;
mod words;
