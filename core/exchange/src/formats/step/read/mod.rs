//! Parses each file into a model of definitions, tessellates all their bodies in parallel, and builds the scene.

mod geometry;
mod model;
mod pmi;
mod product;
mod scene;
mod styles;
mod syntax;
mod topology;

use pleach_scene::{Scene, UpAxis};

use crate::reader::{FETCH_END, ImportJob, ReadError, build_scene};

/// The fractions of the progress at which the files are read, and at which the bodies are tessellated.
const STRUCTURE_END: f64 = 0.4;
const MESHING_END: f64 = 0.97;

pub(crate) fn read(bytes: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    job.progress.begin_phase(FETCH_END..STRUCTURE_END);
    let mut model = product::read_model(bytes, job)?;
    let (tolerance, unit) = job.tolerance;
    let tolerance = tolerance.scaled(unit.zip(model.unit).map_or(1.0, |(from, to)| from.length_in(to)))?;
    job.progress.begin_phase(STRUCTURE_END..MESHING_END);
    let meshed =
        scene::mesh_all(std::mem::take(&mut model.bodies), tolerance, model.file_bytes, &job.progress)?;
    job.progress.begin_phase(MESHING_END..1.0);
    build_scene(Scene::new().with_unit(model.unit).with_up_axis(UpAxis::Z), |edit| {
        scene::build(&model, &meshed, tolerance, job, edit)
    })
}
