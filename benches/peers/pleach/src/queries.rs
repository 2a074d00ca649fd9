use std::fs::File;
use std::hint::black_box;
use std::io::BufWriter;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pleach::glam::{DAffine3, DVec3};
use pleach::{Document, LinkId, Ray, Scene};
use serde_json::json;

use crate::scenes::{RAYS, Stage};
use crate::{Outcome, milliseconds, repeat, report};

pub(crate) fn pick(scene: &Scene, stage: &Stage) -> Outcome {
    let warm = stage.rays(50, RAYS)?;
    let rays = stage.rays(0, RAYS)?;
    repeat(RAYS, 0.5, |number| Ok(scene.pick(&warm[number]).map(drop)?))?;
    let mut done = 0;
    let mut hits = 0;
    let mut sum = 0.0;
    let mut time = Duration::ZERO;
    let mut checks = json!({});
    while done < RAYS && time.as_secs() < 1 {
        let stop = (done * 4).max(16);
        let start = Instant::now();
        for ray in &rays[done..stop] {
            if let Some(hit) = black_box(scene.pick(ray)?) {
                hits += 1;
                sum += hit.distance;
            }
        }
        done = stop;
        time += start.elapsed();
        checks[format!("hits@{done}")] = hits.into();
        checks[format!("sum@{done}")] = sum.into();
    }
    checks["samples"] = done.into();
    report("pick", milliseconds(time) * 1e3 / done as f64, "us", checks);
    Ok(())
}

pub(crate) fn edit(document: &mut Document, link: LinkId, stage: &Stage) -> Outcome {
    let step = |document: &mut Document, number: usize| {
        let lifted = DAffine3::from_translation(DVec3::Z * 0.02 * (1 + number % 2) as f64) * stage.first_use;
        document.transaction("Move", |edit| edit.set_transform(link, lifted))?;
        document.scene().bounds(document.scene().root()).map(black_box)
    };
    let before = distance(document.scene(), &stage.probe()?)?;
    let rays = stage.rays(0, 1024)?;
    step(document, 0)?;
    let shift = distance(document.scene(), &stage.probe()?)? - before;
    let (samples, time) = repeat(rays.len(), 1.5, |number| {
        step(document, number + 1)?;
        black_box(document.scene().pick(&rays[number])?);
        Ok(())
    })?;
    report("edit", milliseconds(time) / samples as f64, "ms", json!({ "samples": samples, "shift": shift }));
    Ok(())
}

pub(crate) fn box_select(scene: &Scene, stage: &Stage) -> Outcome {
    let planes = stage.box_planes()?;
    let mut selected = 0;
    let mut select = |_| {
        selected = 0;
        Ok(scene.parts_within(&planes, |part| {
            black_box(&part);
            selected += 1;
            ControlFlow::Continue(())
        })?)
    };
    select(0)?;
    let (samples, time) = repeat(64, 1.0, select)?;
    report(
        "box-select",
        milliseconds(time) / samples as f64,
        "ms",
        json!({ "samples": samples, "selected": selected }),
    );
    Ok(())
}

/// `Document::save_as` would wait for the disk, which the peers do not.
pub(crate) fn save_and_load(document: &Document, ray: &Ray, path: &str) -> Outcome {
    let start = Instant::now();
    document.snapshot().write(BufWriter::new(File::create(path)?))?;
    report("save", milliseconds(start.elapsed()), "ms", json!({ "bytes": std::fs::metadata(path)?.len() }));

    let start = Instant::now();
    let loaded = Document::open_copy(path)?;
    let distance = distance(loaded.scene(), ray)?;
    report("load", milliseconds(start.elapsed()), "ms", json!({ "distance": distance }));
    Ok(std::fs::remove_file(path)?)
}

fn distance(scene: &Scene, ray: &Ray) -> Outcome<f64> {
    Ok(scene.pick(ray)?.ok_or("a ray that must hit has missed")?.distance)
}
