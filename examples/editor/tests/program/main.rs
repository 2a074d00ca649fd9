//! Runs the `pleach` program, and the examples that have windows, as a user would.

mod analysis;
mod command_line;
mod convert;
mod desktop;
mod editor;
mod examples;
mod explaining;
