//! Tessellates a B-rep: first its edges, then the faces between them. It measures each face on the way.

mod assemble;
mod discretize;
mod edge;
mod face;
mod orient;
mod progress;
mod projector;
mod rounds;
mod tolerance;
mod walls;

use std::sync::Arc;

use pleach_geometry::{ExactGeometry, Mesh};

use self::assemble::MeshedBrep;
pub use self::progress::TessellationProgress;
pub use self::projector::Projector;
use self::rounds::Tessellator;
pub use self::tolerance::Tolerance;
use crate::brep::Brep;
use crate::error::{Defect, NurbsError};

/// How many times a solid is meshed again because its mesh misleads. Each pass halves the deviation at least.
const MAX_FURTHER_PASSES: usize = 5;
/// A mesh of more triangles is not refined beyond its tolerance.
const MAX_REFINED_TRIANGLES: usize = 1 << 18;

/// The result of tessellating a [`Brep`]: its triangle mesh, and the defects of its faces.
#[derive(Debug)]
pub struct Tessellation {
    mesh: Option<Arc<Mesh>>,
    is_closed: bool,
    defects: Vec<(u64, Defect)>,
}

impl Tessellation {
    /// The mesh of all faces, with normals, edges, vertices and [exact geometry](Mesh::exact). `None` if no face has
    /// triangles. A seam, which has the same face on both sides, is not among the edges.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh.as_ref()
    }

    /// Whether the mesh is watertight. If so, it faces outward, however the faces were oriented.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The ids of the defective faces with their defects, in the order in which the faces were added.
    pub fn defects(&self) -> &[(u64, Defect)] {
        &self.defects
    }
}

impl Brep {
    /// Tessellates the faces into triangles and measures them, on all cores. A face that fails is left out and listed
    /// in [`Tessellation::defects`]. It is an error if all faces together need more than 30 million points.
    #[doc(alias("triangulate", "BRepMesh_IncrementalMesh"))]
    pub fn tessellate(&self, tolerance: Tolerance) -> Result<Tessellation, NurbsError> {
        tessellate_with_progress(self, tolerance, &TessellationProgress::default())
    }

    /// How far apart the vertices, edges and faces lie where they should meet.
    #[doc(hidden)]
    pub fn largest_gap(&self) -> Result<f64, NurbsError> {
        Ok(Tessellator::new(self, false, &TessellationProgress::default())?.largest_gap())
    }
}

/// [`Brep::tessellate`] on the current thread pool, with a `progress` that other tessellations may share.
pub fn tessellate_with_progress(
    brep: &Brep,
    tolerance: Tolerance,
    progress: &TessellationProgress,
) -> Result<Tessellation, NurbsError> {
    let tessellator = Tessellator::new(brep, true, progress)?;
    let meshed = mesh_faithfully(&tessellator, tolerance, None)?;
    let mesh = (!meshed.faces.is_empty()).then(|| meshed.mesh(brep, meshed.exact_geometry(&tessellator)?));
    Ok(Tessellation {
        mesh: mesh.transpose()?,
        is_closed: meshed.closed_mesh.is_some(),
        defects: meshed.defects,
    })
}

/// Meshes a solid or a sheet again, at another tolerance. The new mesh has the same ids and the same exact geometry.
///
/// `None` if the mesh was not tessellated from a B-rep, as by STEP import or [`Brep::tessellate`]. The error names a face
/// that the old mesh has and that fails at this tolerance, or says how a stored B-rep is damaged.
#[doc(alias = "retessellate")]
pub fn remesh(mesh: &Mesh, tolerance: Tolerance) -> Result<Option<Arc<Mesh>>, NurbsError> {
    remesh_with_progress(mesh, tolerance, &TessellationProgress::default())
}

/// [`remesh`] with a `progress`, which also limits the number of points.
pub fn remesh_with_progress(
    mesh: &Mesh,
    tolerance: Tolerance,
    progress: &TessellationProgress,
) -> Result<Option<Arc<Mesh>>, NurbsError> {
    let Some((exact, bytes)) = mesh.exact().and_then(|exact| Some((exact, exact.brep()?))) else {
        return Ok(None);
    };
    let mut brep = Brep::decode(bytes)?;
    // A face that had no triangles was never measured.
    brep.faces.retain(|face| exact.face(face.id).is_some());
    let meshed = mesh_faithfully(&Tessellator::new(&brep, false, progress)?, tolerance, Some(exact))?;
    if let Some(&(id, defect)) = meshed.defects.iter().find(|(_, defect)| *defect != Defect::Rough) {
        return Err(NurbsError::DefectiveFace { id, defect });
    }
    meshed.mesh(&brep, exact.clone()).map(Some)
}

/// Meshes the faces within the tolerance, and more finely where that is too coarse for the solid.
fn mesh_faithfully(
    tessellator: &Tessellator<'_>,
    tolerance: Tolerance,
    known: Option<&ExactGeometry>,
) -> Result<MeshedBrep, NurbsError> {
    let brep = &*tessellator.brep;
    let mut tolerances = vec![tolerance; brep.faces.len()];
    let mut meshed = MeshedBrep::new(brep, tessellator.run(&tolerances)?);
    for _ in 0..MAX_FURTHER_PASSES {
        let volume = known.map_or_else(|| meshed.volume(tessellator), ExactGeometry::volume_properties);
        let Some((mesh, volume)) = meshed.closed_mesh.as_ref().zip(volume) else { break };
        let volumes = [mesh.enclosed().map_or(0.0, |own| own.mass()), volume.mass()];
        let max_error = tolerance.max_volume_error(tessellator.solid.size);
        let mut coarse = walls::on_thin_walls(&meshed.faces, mesh);
        coarse.extend(walls::misleading_volume(&meshed.faces, volumes, mesh.area(), max_error));
        if coarse.is_empty() || mesh.triangle_count() > MAX_REFINED_TRIANGLES {
            break;
        }
        for face in coarse.into_iter().filter(|&face| meshed.faces[face].deviation > 0.0) {
            let own = &mut tolerances[meshed.indices[face]];
            *own = own.at_most(meshed.faces[face].deviation / 2.0);
        }
        let mut finer = MeshedBrep::new(brep, tessellator.run(&tolerances)?);
        if finer.closed_mesh.is_none() || finer.indices != meshed.indices {
            break;
        }
        // A face is rough only if it misses the tolerance that was asked for.
        finer.defects = meshed.defects;
        meshed = finer;
    }
    Ok(meshed)
}
