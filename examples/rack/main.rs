//! A small CAD application: a shelving rack with parametric shelves, a tool and an augmentation of its own.
//!
//! `cargo run --example rack` runs a scripted tour, and with `-- --window` opens the result.

mod dimension;
mod parts;
mod tool;
mod tour;

use pleach::window::Viewer;
use pleach::{Binding, Button, Document, Highlight, Key, Modifiers, Scene, StandardView, View};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let mut document = tour::run()?;
    if std::env::args().any(|argument| argument == "--window") {
        window(&mut document)?;
    }
    // Dropping the document would leave a journal of the unsaved steps behind.
    document.discard();
    Ok(())
}

fn view_of(scene: &Scene) -> Result<View> {
    let mut view = View::new([1000, 750]);
    view.augmentations_mut().add(Highlight::default());
    view.augmentations_mut().add(dimension::Dimension::default());
    view.augmentations_mut().add(tool::Stretcher::default());
    view.bindings_mut().bind(tool::STRETCH_ALL, Button::Primary);
    view.bindings_mut()
        .bind(tool::STRETCH_ONE, Binding::new(Button::Primary).with_modifiers(Modifiers::SHIFT));
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.fit_all(scene)?;
    Ok(view)
}

fn window(document: &mut Document) -> Result {
    let mut view = view_of(document.scene())?;
    view.bindings_mut().bind("rack:save", Key::F2);
    println!("Drag the grip, with Shift for one shelf only. Ctrl+Z undoes, Ctrl+Y redoes and F2 saves.");
    Viewer::new("Rack").run_with(document, &mut view, |tick| {
        if tick.view.input().actions().was_pressed("rack:save") {
            tick.document.save()?;
        }
        tick.set_title(if tick.document.is_modified() { "Rack*" } else { "Rack" });
        Ok(())
    })?;
    Ok(())
}
