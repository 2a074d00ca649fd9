//! The `pleach` program. It uses only what any application can, and is a library so that the Python package can hold it.

#![forbid(unsafe_code)]

mod cli;
mod common;
mod gui;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use clap::Parser;

use cli::{bom, clash, convert, info, measure, render};
use common::messages::report;

/// Edits, describes, renders and converts 3D models. Without a command, it opens the editor.
#[derive(Parser)]
#[command(name = "pleach", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Work on at most so many more threads, which may be 0 [default: one for each core]
    #[arg(long, global = true, value_name = "COUNT")]
    threads: Option<usize>,
    #[command(flatten)]
    editor: gui::Arguments,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Describe a model
    Info(info::Arguments),
    /// Tell the size of a part, a face or an edge, or the distance of two
    Measure(measure::Arguments),
    /// List a model's parts, with their quantities
    Bom(bom::Arguments),
    /// List the parts that interfere, touch or come too close
    Clash(clash::Arguments),
    /// Draw a model into a PNG, SVG or PDF file
    Render(render::Arguments),
    /// Write a model, or some of it, in another format
    Convert(convert::Arguments),
}

/// Runs the program with these arguments, of which the first is its name, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut out = BufWriter::new(io::stdout().lock());
    let Arguments { command, threads, editor } = Arguments::parse_from(arguments);
    threads.into_iter().for_each(pleach::limit_threads);
    let mut status = 0;
    let result = match command {
        None => gui::run(editor),
        Some(Command::Info(arguments)) => info::run(&arguments, &mut out),
        Some(Command::Measure(arguments)) => measure::run(&arguments, &mut out),
        Some(Command::Bom(arguments)) => bom::run(&arguments, &mut out),
        Some(Command::Clash(arguments)) => clash::run(&arguments, &mut out).map(|own| status = own),
        Some(Command::Render(arguments)) => render::run(&arguments, &mut out),
        Some(Command::Convert(arguments)) => convert::run(&arguments),
    };
    match result.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => status,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            status
        }
        Err(error) => {
            report(&format!("{error:#}"));
            1
        }
    }
}
