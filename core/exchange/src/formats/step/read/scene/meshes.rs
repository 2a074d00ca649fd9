//! Tessellates all bodies in parallel, while the importing thread reports progress.

use std::sync::{Arc, Mutex, PoisonError};

use pleach_geometry::glam::DVec3;
use pleach_geometry::threads::{self, Task};
use pleach_geometry::{Face, Mesh, MeshBuilder, Topology};
use pleach_nurbs::{Defect, TessellationProgress, Tolerance, tessellate_with_progress};

use crate::formats::step::read::model::Body;
use crate::progress::Progress;
use crate::reader::{ReadError, crease_angle};

/// Any file may take this many points, and a large one as many as it has bytes.
const MIN_POINT_LIMIT: usize = 30_000_000;

pub(crate) struct MeshedBody {
    /// The body without its geometry.
    pub(crate) body: Body,
    /// The mesh of the exact faces and that of the triangulated faces. Hardly any body has both.
    pub(crate) meshes: Vec<Arc<Mesh>>,
    /// Whether the body is a solid whose mesh is closed and faces outward, so that back faces are never seen.
    pub(crate) is_closed: bool,
    /// Whether the body is a solid whose mesh is not closed.
    pub(crate) is_open_solid: bool,
    /// The faces that are missing, and why.
    pub(crate) failed_faces: Vec<(u64, String)>,
    /// The faces that were tessellated, but not within the tolerance.
    pub(crate) rough_faces: Vec<u64>,
}

pub(crate) fn mesh_all(
    bodies: Vec<Body>,
    tolerance: Tolerance,
    file_bytes: usize,
    progress: &Progress,
) -> Result<Vec<MeshedBody>, ReadError> {
    let shared = Arc::new(TessellationProgress::new(MIN_POINT_LIMIT.max(file_bytes)));
    let faces = bodies.iter().map(|body| body.face_colors.len()).sum();
    let report = || progress.report(shared.faces_done(), faces);
    report()?;
    let bodies = Arc::new(Mutex::new(bodies));
    let take = |bodies: &Mutex<Vec<Body>>| {
        std::mem::take(&mut *bodies.lock().unwrap_or_else(PoisonError::into_inner))
    };
    if threads::executor().thread_count() > 0 {
        let (bodies, own) = (Arc::clone(&bodies), Arc::clone(&shared));
        let task = Task::start(move || threads::try_map(take(&bodies), |body| mesh(body, tolerance, &own)));
        let watch = || {
            progress.poll();
            _ = report().inspect_err(|_| shared.stop());
        };
        if let Some(meshed) = task.wait(watch) {
            return report().map(|()| meshed)?;
        }
    }
    // No thread is free, so this one reports between the bodies.
    take(&bodies).into_iter().map(|body| report().map(|()| mesh(body, tolerance, &shared))?).collect()
}

fn mesh(
    mut body: Body,
    tolerance: Tolerance,
    tessellation_progress: &TessellationProgress,
) -> Result<MeshedBody, ReadError> {
    let tessellation =
        tessellate_with_progress(&std::mem::take(&mut body.brep), tolerance, tessellation_progress)?;
    let mut failed_faces = std::mem::take(&mut body.face_errors);
    let mut rough_faces = Vec::new();
    for &(face, defect) in tessellation.defects() {
        match defect {
            Defect::Rough => rough_faces.push(face),
            _ => failed_faces.push((face, defect.to_string())),
        }
    }
    let triangulated = triangulated_mesh(std::mem::take(&mut body.triangulated_faces))?;
    let is_closed = triangulated
        .as_ref()
        .map_or(tessellation.is_closed(), |mesh| mesh.enclosed().is_some_and(|volume| volume.mass() > 0.0));
    Ok(MeshedBody {
        is_closed: body.is_solid && is_closed,
        is_open_solid: body.is_solid && !is_closed,
        meshes: tessellation.mesh().cloned().into_iter().chain(triangulated).collect(),
        body,
        failed_faces,
        rough_faces,
    })
}

fn triangulated_mesh(faces: Vec<(u64, Vec<DVec3>)>) -> Result<Option<Arc<Mesh>>, ReadError> {
    let mut all = Vec::new();
    let mut listed = Vec::new();
    for (id, corners) in faces {
        listed.push(Face { id, triangles: (all.len() / 3) as u32..((all.len() + corners.len()) / 3) as u32 });
        all.extend(corners);
    }
    let build = || {
        MeshBuilder::from_f64(Topology::Triangles, &all).faces(listed).creased_normals(crease_angle()).build()
    };
    Ok((!all.is_empty()).then(build).transpose()?)
}
