//! The operations that draw nothing. Each returns the fields of its result.

use std::hint::black_box;
use std::time::{Duration, Instant};

use pleach::glam::{DVec2, UVec2};
use pleach::{Document, Occlusion, PickOptions, Ray, RayOptions, Recovery, Region, Scene, View};
use serde_json::{Value, json};

use crate::measure::{Outcome, Repeat, Stopwatch, Timing, milliseconds};
use crate::workload::{EditedLink, Model, SIZE, Workload};

/// Twice the distance from which a mesh's ray starts.
const MESH_RAY_LENGTH: f64 = 0.02;
const CHECKED_RAYS_AFTER_LOAD: usize = 16;

/// Ends a build or a load. Pleach indexes a mesh when a ray first reaches it, so this sends a ray to every mesh:
/// the peers have indexed them all by then.
pub(crate) fn index(scene: &Scene, workload: &Workload, stopwatch: &Stopwatch) -> Outcome<Value> {
    distance(scene, &workload.probes[0])?;
    let first_pick = stopwatch.cpu_ms()?;
    cast_mesh_rays(scene, workload)?;
    let wall = stopwatch.wall_ms();
    let cpu = stopwatch.cpu_ms()?;
    // A second round finds the indices there, and so shows what the rays themselves have added.
    cast_mesh_rays(scene, workload)?;
    let mesh_rays = stopwatch.cpu_ms()? - cpu;
    Ok(json!({ "value": cpu, "unit": "ms", "wall": wall, "first_pick": first_pick, "mesh_rays": mesh_rays }))
}

fn cast_mesh_rays(scene: &Scene, workload: &Workload) -> Outcome {
    let options = RayOptions::default().with_range(0.0..=MESH_RAY_LENGTH);
    for ray in &workload.mesh_rays {
        if scene.pick_all(ray, &options)?.is_empty() {
            return Err("a ray has missed its mesh".into());
        }
    }
    Ok(())
}

pub(crate) fn pick(scene: &Scene, workload: &Workload) -> Outcome<Value> {
    let Workload { rays, warm_up_rays, .. } = workload;
    Repeat { min: 1, max: warm_up_rays.len(), seconds: 0.3 }
        .run(|number| Ok(scene.pick(&warm_up_rays[number]).map(drop)?))?;
    let mut done = 0;
    let mut hits = 0;
    let mut sum = 0.0;
    let mut time = Duration::ZERO;
    let mut result = json!({ "unit": "us" });
    while done < rays.len() && time.as_secs_f64() < 0.5 {
        let stop = (done * 4).max(16);
        let start = Instant::now();
        for ray in &rays[done..stop] {
            if let Some(hit) = black_box(scene.pick(ray)?) {
                hits += 1;
                sum += hit.distance;
            }
        }
        time += start.elapsed();
        done = stop;
        result[format!("hits@{done}")] = hits.into();
        result[format!("sum@{done}")] = sum.into();
    }
    result["samples"] = done.into();
    result["value"] = (milliseconds(time) * 1e3 / done as f64).into();
    Ok(result)
}

pub(crate) fn box_select(scene: &Scene, workload: &Workload, occlusion: Occlusion) -> Outcome<Value> {
    let mut view = View::new(SIZE);
    view.set_camera(workload.camera(false, 0)?);
    let size: DVec2 = UVec2::from(SIZE).into();
    let region = Region::rectangle(size * 0.375, size * 0.625)?;
    let options = PickOptions::default().with_occlusion(occlusion);
    let select = || view.lens().instances_in(scene, &region, &options);
    let selected = select()?.len();
    let timing = Repeat { min: 1, max: 64, seconds: 0.5 }.run(|_| Ok(black_box(select()).map(drop)?))?;
    Ok(json!({ "value": timing.mean_ms, "unit": "ms", "samples": timing.samples, "selected": selected }))
}

/// A document that has a file keeps a journal, so this saves the document first if it has none.
pub(crate) fn edit(model: &mut Model, workload: &Workload, stem: &str) -> Outcome<Value> {
    if model.document.path().is_none() {
        save(&mut model.document, stem)?;
    }
    let document = &mut model.document;
    let edited = model.edited.as_ref().ok_or("the scene has nothing to edit")?;
    let mut result = json!({ "unit": "us" });
    let mut unchanged = 0;
    for place in [1, 0] {
        let before = ancestor_sizes(document.scene(), edited)?;
        move_to(document, edited, place)?;
        let after = ancestor_sizes(document.scene(), edited)?;
        unchanged += before.iter().zip(&after).filter(|(before, after)| before == after).count();
        result[format!("probe@{place}")] = distance(document.scene(), &workload.probes[place])?.into();
    }
    // The first edit starts the journal, whose thread then copies the saved file.
    document.sync_journal()?;
    let timing = move_to_and_fro(model)?;
    if let Some(error) = model.document.journal_error() {
        return Err(error.into());
    }
    result["value"] = (timing.mean_ms * 1e3 / 2.0).into();
    result["samples"] = (timing.samples * 2).into();
    result["unchanged_ancestors"] = unchanged.into();
    Ok(result)
}

/// Each sample is two edits.
pub(crate) fn move_to_and_fro(model: &mut Model) -> Outcome<Timing> {
    let edited = model.edited.as_ref().ok_or("the scene has nothing to edit")?;
    Repeat { min: 1, max: 2048, seconds: 0.5 }.run(|_| {
        move_to(&mut model.document, edited, 1)?;
        move_to(&mut model.document, edited, 0)
    })
}

/// Asking for the bounds refits every group above the link, with its index.
fn move_to(document: &mut Document, edited: &EditedLink, place: usize) -> Outcome {
    document.transaction("Move", |edit| edit.set_transform(edited.link, edited.transforms[place]))?;
    black_box(document.scene().bounds(document.scene().root())?);
    Ok(())
}

fn ancestor_sizes(scene: &Scene, edited: &EditedLink) -> Outcome<Vec<f64>> {
    edited.ancestors.iter().map(|&group| Ok(scene.bounds(group)?.aabb().size().length())).collect()
}

pub(crate) fn save(document: &mut Document, stem: &str) -> Outcome<Value> {
    document.set_recovery(recovery(stem));
    let path = document_path(stem);
    let stopwatch = Stopwatch::start()?;
    document.save_as(&path)?;
    let wall = stopwatch.wall_ms();
    let cpu = stopwatch.cpu_ms()?;
    Ok(json!({ "value": wall, "unit": "ms", "cpu": cpu, "bytes": std::fs::metadata(path)?.len() }))
}

/// `Document::open` is the same call on the user's own recovery folder.
pub(crate) fn load(workload: &Workload, stem: &str) -> Outcome<Value> {
    let stopwatch = Stopwatch::start()?;
    let document = recovery(stem).open(document_path(stem))?.last_saved()?;
    let mut result = index(document.scene(), workload, &stopwatch)?;
    if let Some(error) = document.lock_error() {
        return Err(error.into());
    }
    let mut sum = 0.0;
    for ray in &workload.rays[..CHECKED_RAYS_AFTER_LOAD] {
        sum += document.scene().pick(ray)?.map_or(0.0, |hit| hit.distance);
    }
    result["sum"] = sum.into();
    Ok(result)
}

fn recovery(stem: &str) -> Recovery {
    Recovery::in_folder(format!("{stem}-recovery"))
}

fn document_path(stem: &str) -> String {
    format!("{stem}.pleach")
}

fn distance(scene: &Scene, ray: &Ray) -> Outcome<f64> {
    Ok(scene.pick(ray)?.ok_or("a ray that must hit has missed")?.distance)
}
