//! Clash checks and parts lists.

use pleach::{ClashCheck, ClashKind, ClashOptions, ClashReport, PartsLayout, Scene};
use serde_json::json;

use super::{Files, nudge, parts};
use crate::measure::{Outcome, Stopwatch, mebibytes, report};

pub(super) fn run(files: &Files<'_>) -> Outcome {
    let mut document = files.open()?;
    let stopwatch = Stopwatch::start()?;
    let list = document.scene().parts_list(document.scene().root_instance(), PartsLayout::Flat)?;
    report("parts-list", json!({ "ms": stopwatch.wall_ms(), "rows": list.rows().len() }));

    let all = check("clash", document.scene(), None)?;
    let part = parts(document.scene())?.pop().ok_or("the model has no part")?;
    nudge(&mut document, &part, 0)?;
    check("clash-again", document.scene(), Some(&all)).map(drop)
}

fn check(operation: &str, scene: &Scene, earlier: Option<&ClashReport>) -> Outcome<ClashReport> {
    let stopwatch = Stopwatch::start()?;
    let mut check = ClashCheck::among(scene, [scene.root_instance()], &ClashOptions::default())?;
    if let Some(earlier) = earlier {
        check = check.since(earlier);
    }
    let found = check.run()?;
    let result = json!({
        "ms": stopwatch.wall_ms(),
        "mib": mebibytes("VmHWM:")?,
        "compared": found.compared_pairs(),
        "interferences": found.count(ClashKind::Interference),
        "contacts": found.count(ClashKind::Contact),
    });
    report(operation, result);
    Ok(found)
}
