//! A window that only looks at a model: `cargo run --example viewer [FILE]`.

use pleach::window::Viewer;
use pleach::{Document, Selector, StandardView, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = match std::env::args_os().nth(1) {
        Some(file) => pleach::import(file)?.scene,
        None => pleach::sample::car(),
    };
    let mut view = View::new([800, 600]);
    view.set_selector(Selector::disabled())?;
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.fit_all(&scene)?;
    Ok(Viewer::new("Viewer").run(&mut Document::new(scene), &mut view)?)
}
