//! Saving, opening and simplifying.

use std::hint::black_box;

use pleach::Document;
use serde_json::json;

use super::{Files, nudge, parts};
use crate::measure::{Outcome, Stopwatch, bytes_written, mebibytes, report};

pub(super) fn convert(files: &Files<'_>) -> Outcome {
    let mut document = Document::new(pleach::import(files.model)?.scene);
    document.set_recovery(files.recovery());
    let stopwatch = Stopwatch::start()?;
    document.save_as(files.document())?;
    let bytes = std::fs::metadata(files.document())?.len();
    report("first-save", json!({ "ms": stopwatch.wall_ms(), "cpu_ms": stopwatch.cpu_ms()?, "bytes": bytes }));
    Ok(())
}

/// The CPU time of making the levels of detail of every mesh.
pub(super) fn simplify(files: &Files<'_>) -> Outcome {
    let scene = pleach::import(files.model)?.scene;
    let stopwatch = Stopwatch::start()?;
    for (_, node) in scene.nodes_below(scene.root())? {
        for mesh in node.bodies().iter().filter_map(|body| body.mesh()) {
            mesh.prepare_detail();
        }
    }
    report("simplify", json!({ "cpu_ms": stopwatch.cpu_ms()? }));
    Ok(())
}

/// Opening ends when the scene's bounds are known, which a view needs first.
pub(super) fn open(files: &Files<'_>) -> Outcome {
    let stopwatch = Stopwatch::start()?;
    let document = files.open()?;
    black_box(document.scene().bounds(document.scene().root())?);
    let result = json!({ "ms": stopwatch.wall_ms(), "mib": mebibytes("VmHWM:")?, "bytes": bytes_written()? });
    report("open", result);
    Ok(())
}

/// The recovery copy is written before the save begins, and so is counted apart.
pub(super) fn save_one_move(files: &Files<'_>) -> Outcome {
    let mut document = files.open()?;
    let part = parts(document.scene())?.pop().ok_or("the model has no part")?;
    nudge(&mut document, &part, 0)?;
    document.sync_journal()?;
    let recovery_bytes = bytes_written()?;
    let stopwatch = Stopwatch::start()?;
    document.save()?;
    let (ms, cpu_ms) = (stopwatch.wall_ms(), stopwatch.cpu_ms()?);
    drop(document);
    let bytes = bytes_written()? - recovery_bytes;
    report("save", json!({ "ms": ms, "cpu_ms": cpu_ms, "bytes": bytes, "recovery_bytes": recovery_bytes }));
    Ok(())
}
