//! Meshes all bodies on all cores, while the importing thread tells of the progress.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Face, Mesh, MeshBuilder, Topology, choose_origin, enclosed_volume};
use pleach_nurbs::{Meter, Tolerance, tessellate_metered};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::formats::step::read::model::{Body, Paint};
use crate::progress::Progress;
use crate::reader::{Fault, crease_angle};

/// A body as meshes, one for each paint.
pub(crate) struct Meshed {
    pub(crate) id: u64,
    pub(crate) meshes: Vec<(Option<Paint>, Arc<Mesh>)>,
    /// Whether it is a solid that has come out closed and facing outward, so that its back never shows.
    pub(crate) is_closed: bool,
    /// Whether it is a solid that has not come out closed.
    pub(crate) leaks: bool,
    /// The faces that are missing, and why.
    pub(crate) lost: Vec<(u64, String)>,
    /// The faces that are there, but not within the tolerance.
    pub(crate) rough: Vec<u64>,
}

pub(crate) fn mesh_all(
    bodies: Vec<Body>,
    tolerance: Tolerance,
    progress: &Progress,
) -> Result<Vec<Meshed>, Fault> {
    // A pool of its own, since the caller may be holding up the threads of the shared one.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(Fault::too_large)?;
    let meter = &Meter::default();
    let faces = bodies.iter().map(|body| body.paints.len()).sum();
    pool.in_place_scope(|scope| {
        let (sender, receiver) = channel();
        scope.spawn(move |_| {
            _ = sender.send(bodies.into_par_iter().map(|body| mesh(body, tolerance, meter)).collect())
        });
        loop {
            progress.step(meter.faces_done(), faces).inspect_err(|_| meter.stop())?;
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => progress.repeat(),
                // The sender is only lost in a panic, which the scope passes on.
                ended => return ended.unwrap_or(Ok(Vec::new())),
            }
        }
    })
}

fn mesh(body: Body, tolerance: Tolerance, meter: &Meter) -> Result<Meshed, Fault> {
    let tessellation = tessellate_metered(&body.brep, tolerance, meter)?;
    let mut meshes = tessellation.meshes_by(|face| body.paints[&face]);
    let mut lost = body.faults.clone();
    let (rough, failed): (Vec<_>, Vec<_>) =
        tessellation.defects().iter().partition(|(_, defect)| *defect == pleach_nurbs::Defect::Rough);
    lost.extend(
        failed.into_iter().map(|(face, defect): (u64, pleach_nurbs::Defect)| (face, defect.to_string())),
    );
    meshes.extend(triangulated(&body)?);
    let volume = || enclosed_volume(&Vec::from_iter(meshes.iter().map(|(_, mesh)| &**mesh)));
    let is_closed = if body.facets.is_empty() {
        tessellation.is_closed()
    } else {
        volume().is_some_and(|volume| volume > 0.0)
    };
    Ok(Meshed {
        id: body.id,
        is_closed: body.is_solid && is_closed,
        leaks: body.is_solid && !is_closed,
        meshes,
        lost,
        rough: rough.into_iter().map(|(face, _)| face).collect(),
    })
}

type Painted = (Option<Paint>, Arc<Mesh>);

fn triangulated(body: &Body) -> Result<Vec<Painted>, Fault> {
    let origin = choose_origin(body.facets.iter().flat_map(|(_, corners)| corners.iter().copied()));
    let mut groups = FxHashMap::<Option<Paint>, (Vec<DVec3>, Vec<Face>)>::default();
    for &(id, ref corners) in &body.facets {
        let (all, faces) = groups.entry(body.paints[&id]).or_default();
        faces.push(Face { id, triangles: (all.len() / 3) as u32..((all.len() + corners.len()) / 3) as u32 });
        all.extend(corners);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (_, faces))| faces[0].id);
    let build = |(paint, (corners, faces)): (_, (Vec<DVec3>, _))| {
        let offsets = corners.into_iter().map(|corner| (corner - origin).as_vec3()).collect();
        let builder = MeshBuilder::from_offsets(Topology::Triangles, origin, offsets);
        Ok((paint, builder.faces(faces).creased_normals(crease_angle()).build()?))
    };
    groups.into_iter().map(build).collect()
}
