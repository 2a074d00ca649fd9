//! Pleach's side of the comparison that `benches/peers/README.md` describes, through the public API alone.
//!
//! `workload SCENE_FILE OUTPUT_STEM OPERATION...` prints a line of JSON for each operation, and so does
//! `workload large MODEL FOLDER OPERATION`.

#![forbid(unsafe_code)]

mod frames;
mod large;
mod measure;
mod queries;
mod workload;

use pleach::Occlusion;
use serde_json::json;

use crate::frames::Screen;
use crate::measure::{Outcome, Stopwatch, mebibytes, report};
use crate::workload::SceneFile;

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [first, model, folder, operation] = &arguments[..]
        && first == "large"
    {
        return large::Files { model: model.as_ref(), folder: folder.as_ref() }.run(operation);
    }
    let [path, stem, operations @ ..] = &arguments[..] else {
        return Err("usage: workload SCENE_FILE OUTPUT_STEM OPERATION...".into());
    };
    let mut file = SceneFile::open(path)?;
    let workload = file.read_workload()?;
    if operations == ["load"] {
        report("load", queries::load(&workload, stem)?);
        return Ok(());
    }

    let memory_before = mebibytes("VmRSS:")?;
    let arrays = file.read_arrays(&workload)?;
    let stopwatch = Stopwatch::start()?;
    let mut model = arrays.build(&workload)?;
    let build = queries::index(model.document.scene(), &workload, &stopwatch)?;
    let memory = mebibytes("VmHWM:")? - memory_before;

    let mut screen = Screen::default();
    for operation in operations {
        let scene = model.document.scene();
        let result = match operation.as_str() {
            "build" => build.clone(),
            "memory" => json!({ "value": memory, "unit": "MiB" }),
            "pick" => queries::pick(scene, &workload)?,
            "box-select" => queries::box_select(scene, &workload, Occlusion::Through)?,
            "box-select-visible" => queries::box_select(scene, &workload, Occlusion::VisibleOnly)?,
            "save" => queries::save(&mut model.document, stem)?,
            "edit" => queries::edit(&mut model, &workload, stem)?,
            "write-edges" => return model.write_edges(stem),
            "tour" => {
                queries::pick(scene, &workload)?;
                queries::move_to_and_fro(&mut model)?;
                for name in ["navigate-overview", "navigate-closeup"] {
                    screen.navigate(model.document.scene(), &workload, name, stem)?;
                }
                json!({ "value": mebibytes("VmHWM:")?, "unit": "MiB" })
            }
            name if name.starts_with("navigate-") => screen.navigate(scene, &workload, name, stem)?,
            name if name.starts_with("frame-") || name.starts_with("submit-") => {
                screen.frames(&model, &workload, name, stem)?
            }
            name => return Err(format!("there is no operation {name}").into()),
        };
        report(operation, result);
    }
    model.document.discard();
    Ok(())
}
