//! The operations on a large model that `benches/peers/large` runs, each in a process of its own. All use the defaults
//! of a view and a document.

mod analysis;
mod documents;
mod views;

use std::path::{Path, PathBuf};

use pleach::{Backend, Document, Instance, Recovery, Scene};

use crate::measure::Outcome;

/// A model, and the folder for its document and its pictures.
pub(crate) struct Files<'a> {
    pub(crate) model: &'a Path,
    pub(crate) folder: &'a Path,
}

impl Files<'_> {
    /// Prints a line of JSON for each result. The operation `convert` must run before the others.
    pub(crate) fn run(&self, operation: &str) -> Outcome {
        match operation {
            "convert" => documents::convert(self),
            "simplify" => documents::simplify(self),
            "open" => documents::open(self),
            "save" => documents::save_one_move(self),
            "render-model" => views::render(self, pleach::import(self.model)?.scene, operation),
            "render-document" => {
                let document = Document::open_copy(self.document())?;
                views::render(self, document.scene(), operation)
            }
            "first-picture" => views::first_picture(self),
            "submit" => views::submit(self),
            "navigate-vulkan" => views::navigate(self, Backend::Vulkan, operation),
            "navigate-opengl" => views::navigate(self, Backend::OpenGl, operation),
            "backends" => views::compare_backends(self),
            "select" => views::select(self),
            "analysis" => analysis::run(self),
            name => Err(format!("there is no operation {name}").into()),
        }
    }

    fn document(&self) -> PathBuf {
        self.folder.join("model.pleach")
    }

    fn recovery(&self) -> Recovery {
        Recovery::in_folder(self.folder.join("recovery"))
    }

    fn open(&self) -> Outcome<Document> {
        Ok(self.recovery().open(self.document())?.last_saved()?)
    }
}

/// Every placed part, depth first.
fn parts(scene: &Scene) -> Outcome<Vec<Instance>> {
    let mut cursor = scene.walk(scene.root_instance())?;
    let mut parts = Vec::new();
    while cursor.advance() {
        if cursor.node().is_part() {
            parts.push(cursor.instance());
        }
    }
    Ok(parts)
}

/// Moves a part by a millimetre, in one direction for even steps and back for odd ones.
fn nudge(document: &mut Document, part: &Instance, step: usize) -> Outcome {
    let link = part.link().ok_or("the root is no part")?;
    let mut transform = document.scene().link(link)?.transform();
    transform.translation.x += if step.is_multiple_of(2) { 0.001 } else { -0.001 };
    Ok(document.transaction("Move", |edit| edit.set_transform(link, transform))?)
}
