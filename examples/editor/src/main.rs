//! The `pleach` program. It uses only what any application can.

#![forbid(unsafe_code)]

mod convert;
mod display;
mod info;
mod listing;
mod model;
mod render;
mod summary;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

/// Describes, renders and converts 3D models.
#[derive(Parser)]
#[command(name = "pleach", version)]
enum Command {
    /// Describe a model
    Info(info::Arguments),
    /// Draw a model into a PNG file
    Render(render::Arguments),
    /// Save a model as a .pleach document
    Convert(convert::Arguments),
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = match Command::parse() {
        Command::Info(arguments) => info::run(&arguments, &mut out),
        Command::Render(arguments) => render::run(&arguments, &mut out),
        Command::Convert(arguments) => convert::run(&arguments),
    };
    match result.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            report(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn report(message: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "pleach: {message}");
}
