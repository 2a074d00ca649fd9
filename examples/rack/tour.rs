//! Works the application as a user would, and checks each result.

use std::env::temp_dir;
use std::time::Instant;

use pleach::glam::DVec3;
use pleach::{Backend, Button, Document, Event, Key, Pointer, RendererOptions, Scope, View};

use crate::parts::{self, SHELF, Shelf};
use crate::{Result, view_of};

pub(crate) fn run() -> Result<Document> {
    let mut document = parts::rack()?;
    let mut view = view_of(document.scene())?;

    let lowest = document.scene().find("/Shelf[1]")?;
    let deeper = Shelf { depth: 300.0, ..Shelf::STANDARD };
    document.transaction("Deepen", |edit| deeper.apply(edit, &lowest, Scope::AllUses))?;

    let board = document.scene().find("/Shelf[3]/Board")?;
    document.selection_mut().set([board])?;
    let drag = drag_of(&document, &view, 100.0)?;
    play(&mut document, &mut view, &drag)?;
    assert_eq!(lengths(&document)?, [800.0; 4]);

    let [press, halfway, there, release] = drag_of(&document, &view, 200.0)?;
    play(&mut document, &mut view, &[Event::KeyDown(Key::ShiftLeft), press, halfway, there])?;
    assert_eq!(lengths(&document)?, [800.0, 800.0, 1000.0, 800.0]);
    play(&mut document, &mut view, &[Event::KeyDown(Key::Escape), Event::KeyUp(Key::Escape), release])?;
    assert_eq!(lengths(&document)?, [800.0; 4]);
    assert_eq!(document.scene().instance_count(lowest.node())?, 4, "a cancel restores the sharing");

    play(&mut document, &mut view, &[press, halfway])?;
    document.undo();
    play(&mut document, &mut view, &[there, release])?;
    assert_eq!(lengths(&document)?, [800.0; 4], "an undo cancels the drag");

    play(&mut document, &mut view, &[press, halfway, there, release, Event::KeyUp(Key::ShiftLeft)])?;
    assert_eq!(document.scene().instance_count(lowest.node())?, 3);
    assert!(document.undo_steps().rev().map(|step| step.name()).eq(["Deepen", "Stretch", "Stretch"]));

    let path = temp_dir().join("rack.pleach");
    document.save_as(&path)?;
    // The document holds the file lock.
    drop(document);
    let mut document = Document::open(&path)?.last_saved()?;
    document.undo();
    assert_eq!(lengths(&document)?, [800.0; 4]);
    document.undo();
    assert_eq!(lengths(&document)?, [700.0; 4]);
    document.jump_to(3);
    assert_eq!(lengths(&document)?, [800.0, 800.0, 1000.0, 800.0]);
    assert!(!document.is_modified());

    let frame = view_of(document.scene())?.frame(document.scene())?;
    for (backend, name) in [(Backend::Vulkan, "rack-vulkan.png"), (Backend::OpenGl, "rack-opengl.png")] {
        let mut renderer = pleach::headless_renderer(&RendererOptions::default().with_backend(backend))?;
        renderer.render(&frame)?.save_png(temp_dir().join(name))?;
        println!("{}", temp_dir().join(name).display());
    }
    Ok(document)
}

/// The events that drag the handle this far.
fn drag_of(document: &Document, view: &View, distance: f64) -> Result<[Event; 4]> {
    let (instance, shelf) = Shelf::selected(document.scene()).ok_or("no shelf is selected")?;
    let [_, handle] = shelf.front_edge(document.scene(), &instance)?;
    let mouse = |x| view.lens().project(handle + DVec3::X * x).map(|point| Pointer::mouse(point.pixel));
    let [from, halfway, to] = [0.0, distance / 2.0, distance].map(|x| mouse(x).ok_or("out of sight"));
    Ok([
        Event::PointerDown(from?, Button::Primary),
        Event::PointerMoved(halfway?),
        Event::PointerMoved(to?),
        Event::PointerUp(to?, Button::Primary),
    ])
}

fn play(document: &mut Document, view: &mut View, events: &[Event]) -> Result {
    for &event in events {
        view.push(event)?;
        view.tick(document, Instant::now())?;
    }
    Ok(())
}

/// Each shelf's length, after checking that its board agrees with its parameters.
fn lengths(document: &Document) -> Result<Vec<f64>> {
    let scene = document.scene();
    let mut lengths = Vec::new();
    for instance in scene.child_instances(scene.root_instance())? {
        let Some(shelf) = SHELF.get(scene, instance.node())? else { continue };
        let size = scene.tight_bounds(&instance)?.size();
        assert!((size.x - shelf.length).abs() < 1e-3 && (size.y - shelf.depth).abs() < 1e-3, "{size}");
        lengths.push(shelf.length);
    }
    Ok(lengths)
}
