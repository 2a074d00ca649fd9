//! The graphical editor. [`editor::Editor`] holds all of it but the window, which is in [`window`].

mod bodies;
mod command;
mod editor;
mod files;
mod inspector;
mod job;
mod notifications;
mod outliner;
mod preferences;
mod sharing;
#[cfg(test)]
mod tests;
mod viewport;
mod widgets;
mod window;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use etcetera::BaseStrategy;
use pleach::ValidationLog;
use pleach::window::WindowError;
use pleach::window::winit::event_loop::EventLoop;

use crate::common::backend::BackendArguments;
use crate::common::import::ImportArguments;

#[derive(clap::Args)]
#[group(id = "editor")]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file to edit [default: the start screen]
    file: Option<PathBuf>,
    #[command(flatten)]
    backend: BackendArguments,
    /// Have the graphics driver check each call, and print its complaints
    #[arg(long)]
    validate: bool,
    #[command(flatten)]
    import: ImportArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut options = arguments.backend.options();
    let import = arguments.import.options()?;
    options.validation = arguments.validate.then(ValidationLog::default);
    let mut event_loop = EventLoop::with_user_event();
    // That menu's Cmd+Q would end the program without asking about unsaved changes.
    #[cfg(target_os = "macos")]
    pleach::window::winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(
        &mut event_loop,
        false,
    );
    let event_loop = event_loop.build().map_err(|error| {
        let cause = WindowError::from(error).to_string();
        anyhow!(
            "the editor needs a display, and {}. `pleach render` draws a picture without one",
            cause.trim_end_matches('.')
        )
    })?;

    let proxy = event_loop.create_proxy();
    let folders = etcetera::choose_base_strategy()?;
    // Windows has no state folder. Its local application data does not roam, and paths mean nothing on another machine.
    let state_folder = folders.state_dir().unwrap_or(folders.cache_dir()).join("pleach");
    let files = files::Files::new(
        state_folder,
        import,
        Arc::new(move || _ = proxy.send_event(window::UserEvent::Repaint)),
    );
    window::run(event_loop, editor::Editor::new(files, arguments.file), options)
}
