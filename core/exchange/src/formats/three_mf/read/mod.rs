//! Opens the package, follows the build through its model parts, and builds the scene.

mod materials;
mod model;
mod object_graph;
mod package;
mod scene;
mod slicer;
mod xml;

use pleach_scene::Scene;

use super::APPLICATION;
use crate::reader::{ImportJob, ReadError};
use object_graph::ObjectGraph;
use package::Package;
use slicer::Settings;

pub(crate) fn read(bytes: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    let mut objects = ObjectGraph::read(Package::open(bytes)?, job)?;
    let settings = Settings::read(&mut objects.package, job)?;
    let filament_colors = slicer::filament_colors(&mut objects.package, job);
    let unused: usize = objects.models.iter().map(|(_, model)| model.objects.len()).sum();
    if unused > 0 {
        job.warnings.add(format!("objects that the build does not use are left out: {unused}"));
    }
    let metadata = &objects.models[0].1.metadata;
    let is_from_pleach = metadata.iter().any(|(name, value)| name == "Application" && value == APPLICATION);
    job.has_read_all = is_from_pleach && objects.package.has_only_pleach_parts();
    scene::build(objects, &settings, &filament_colors, job)
}
