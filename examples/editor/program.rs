//! The `pleach` program.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    pleach_editor::run(std::env::args_os()).into()
}
