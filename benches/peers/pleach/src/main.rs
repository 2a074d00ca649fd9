//! Pleach's side of the comparison in `benches/peers`, through the public API alone.
//!
//! `workload SCENE OPERATION OUTPUT_STEM` prints a line of JSON for each result. Two operations and a scene are Pleach's
//! alone: `navigate` orbits under a budget of 30 ms for each frame, `tour` picks, edits and orbits in one process and
//! gives its peak of memory, and `nested-9` has a billion instances.

#![forbid(unsafe_code)]

mod frames;
mod queries;
mod scenes;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let Ok([scene, operation, stem]) = <[String; 3]>::try_from(Vec::from_iter(std::env::args().skip(1)))
    else {
        return Err("usage: workload SCENE OPERATION OUTPUT_STEM".into());
    };
    let before = mebibytes("VmRSS:")?;
    let (arrays, stage) = scenes::named(&scene)?;
    let first_ray = stage.rays(0, 3)?[2];
    let start = Instant::now();
    let (mut document, first_link) = arrays.build()?;
    document.scene().pick(&first_ray)?;
    let build = start.elapsed();
    let peak = mebibytes("VmHWM:")?;

    match operation.as_str() {
        "build" => {
            report("build", milliseconds(build), "ms", json!({}));
            report("memory", peak - before, "MiB", json!({}));
        }
        "pick" => queries::pick(document.scene(), &stage)?,
        "edit" => queries::edit(&mut document, first_link.ok_or("the scene has nothing to edit")?, &stage)?,
        "box-select" => queries::box_select(document.scene(), &stage)?,
        "save" => queries::save_and_load(&document, &first_ray, &format!("{stem}.pleach"))?,
        "frame-overview" | "frame-closeup" | "submit-overview" | "submit-closeup" => {
            frames::compare(document.scene(), &stage, &operation, &stem)?
        }
        "navigate" => frames::navigate(document.scene(), &stage, &stem)?,
        "tour" => {
            queries::pick(document.scene(), &stage)?;
            queries::edit(&mut document, first_link.ok_or("the scene has nothing to edit")?, &stage)?;
            frames::navigate(document.scene(), &stage, &stem)?;
            report("peak", mebibytes("VmHWM:")?, "MiB", json!({}));
        }
        _ => return Err(format!("there is no operation {operation}").into()),
    }
    Ok(())
}

fn report(operation: &str, value: f64, unit: &str, mut more: Value) {
    more["op"] = operation.into();
    more["value"] = value.into();
    more["unit"] = unit.into();
    println!("{more}");
}

/// Takes at least one step, and stops after `most` or once the seconds have passed. Gives how many it took, and the time.
fn repeat(most: usize, seconds: f64, mut step: impl FnMut(usize) -> Outcome) -> Outcome<(usize, Duration)> {
    let start = Instant::now();
    let mut done = 0;
    while done == 0 || (done < most && start.elapsed().as_secs_f64() < seconds) {
        step(done)?;
        done += 1;
    }
    Ok((done, start.elapsed()))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn mebibytes(field: &str) -> Outcome<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kibibytes = status.split_whitespace().skip_while(|word| *word != field).nth(1);
    Ok(kibibytes.ok_or("the process status lacks its memory")?.parse::<f64>()? / 1024.0)
}
