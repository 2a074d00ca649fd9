//! Tessellates all bodies in parallel, while the importing thread reports progress.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Face, Mesh, MeshBuilder, Topology, choose_origin, enclosed_volume};
use pleach_nurbs::{TessellationProgress, Tolerance, tessellate_with_progress};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::formats::step::read::model::{Body, Rgba};
use crate::progress::Progress;
use crate::reader::{ReadError, crease_angle};

/// A tessellated body, with one mesh for each colour.
pub(crate) struct MeshedBody {
    pub(crate) id: u64,
    pub(crate) meshes: Vec<(Option<Rgba>, Arc<Mesh>)>,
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
    progress: &Progress,
) -> Result<Vec<MeshedBody>, ReadError> {
    // Use a separate thread pool, since the caller may be blocking the threads of the global pool.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(ReadError::too_large)?;
    let tessellation_progress = &TessellationProgress::default();
    let faces = bodies.iter().map(|body| body.face_colors.len()).sum();
    pool.in_place_scope(|scope| {
        let (sender, receiver) = channel();
        scope.spawn(move |_| {
            _ = sender.send(
                bodies.into_par_iter().map(|body| mesh(body, tolerance, tessellation_progress)).collect(),
            )
        });
        loop {
            progress
                .report(tessellation_progress.faces_done(), faces)
                .inspect_err(|_| tessellation_progress.stop())?;
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => progress.poll(),
                // The sender is dropped early only in a panic, which the scope propagates.
                ended => return ended.unwrap_or(Ok(Vec::new())),
            }
        }
    })
}

fn mesh(
    body: Body,
    tolerance: Tolerance,
    tessellation_progress: &TessellationProgress,
) -> Result<MeshedBody, ReadError> {
    let tessellation = tessellate_with_progress(&body.brep, tolerance, tessellation_progress)?;
    let mut meshes = tessellation.meshes_by(|face| body.face_colors[&face]);
    let mut failed_faces = body.face_errors.clone();
    let (rough_faces, failed): (Vec<_>, Vec<_>) =
        tessellation.defects().iter().partition(|(_, defect)| *defect == pleach_nurbs::Defect::Rough);
    failed_faces.extend(
        failed.into_iter().map(|(face, defect): (u64, pleach_nurbs::Defect)| (face, defect.to_string())),
    );
    meshes.extend(triangulated_meshes(&body)?);
    let volume = || enclosed_volume(&Vec::from_iter(meshes.iter().map(|(_, mesh)| &**mesh)));
    let is_closed = if body.triangulated_faces.is_empty() {
        tessellation.is_closed()
    } else {
        volume().is_some_and(|volume| volume > 0.0)
    };
    Ok(MeshedBody {
        id: body.id,
        is_closed: body.is_solid && is_closed,
        is_open_solid: body.is_solid && !is_closed,
        meshes,
        failed_faces,
        rough_faces: rough_faces.into_iter().map(|(face, _)| face).collect(),
    })
}

type ColoredMesh = (Option<Rgba>, Arc<Mesh>);

fn triangulated_meshes(body: &Body) -> Result<Vec<ColoredMesh>, ReadError> {
    let origin =
        choose_origin(body.triangulated_faces.iter().flat_map(|(_, corners)| corners.iter().copied()));
    let mut groups = FxHashMap::<Option<Rgba>, (Vec<DVec3>, Vec<Face>)>::default();
    for &(id, ref corners) in &body.triangulated_faces {
        let (all, faces) = groups.entry(body.face_colors[&id]).or_default();
        faces.push(Face { id, triangles: (all.len() / 3) as u32..((all.len() + corners.len()) / 3) as u32 });
        all.extend(corners);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (_, faces))| faces[0].id);
    let build = |(color, (corners, faces)): (_, (Vec<DVec3>, _))| {
        let offsets = corners.into_iter().map(|corner| (corner - origin).as_vec3()).collect();
        let builder = MeshBuilder::from_offsets(Topology::Triangles, origin, offsets);
        Ok((color, builder.faces(faces).creased_normals(crease_angle()).build()?))
    };
    groups.into_iter().map(build).collect()
}
