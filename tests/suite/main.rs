//! Tests that cross crates, through the public API. One binary keeps linking quick.

mod analysis;
mod augmentations;
mod conformance;
mod cross_process;
mod explaining;
mod formats;
mod interaction;
mod interop;
mod invalid_arguments;
mod large_models;
mod level_of_detail;
mod picking;
mod rules;
mod sample_car;
mod scenes;
mod solids;
mod view;
