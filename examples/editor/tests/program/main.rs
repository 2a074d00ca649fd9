//! Runs the `pleach` program, and the examples that have windows, as a user would.

mod analysis;
mod command_line;
mod convert;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod editor;
#[cfg(target_os = "linux")]
mod examples;
mod explaining;
#[cfg(target_os = "linux")]
mod interface;
#[cfg(target_os = "linux")]
mod platforms;
#[cfg(target_os = "linux")]
mod screen_reader;
#[cfg(target_os = "linux")]
mod tasks;
#[cfg(target_os = "linux")]
mod user;
