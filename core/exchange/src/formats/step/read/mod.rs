//! STEP. Each file is parsed and turned into definitions, all their bodies are meshed at once, and then the scene is
//! built. step-io reads the syntax. Its typed model is not used, since that drops what it does not know and forgets
//! the numbers by which warnings and meshes name faces.

mod geometry;
mod model;
mod product;
mod scene;
mod styles;
mod syntax;
mod topology;

use pleach_scene::{Scene, UpAxis};

use crate::reader::{FETCHED, Fault, Job, filled};

/// The shares of the progress after which the files are read, and the bodies meshed.
const READ: f64 = 0.4;
const MESHED: f64 = 0.97;

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    job.progress.stage(FETCHED..READ);
    let mut model = product::gather(bytes, job)?;
    let (tolerance, unit) = job.tolerance;
    let tolerance = tolerance.scaled(unit.zip(model.unit).map_or(1.0, |(from, to)| from.length_in(to)))?;
    job.progress.stage(READ..MESHED);
    let meshed = scene::mesh_all(std::mem::take(&mut model.bodies), tolerance, &job.progress)?;
    job.progress.stage(MESHED..1.0);
    filled(Scene::new().with_unit(model.unit).with_up_axis(UpAxis::Z), |edit| {
        scene::build(&model, &meshed, job, edit)
    })
}
