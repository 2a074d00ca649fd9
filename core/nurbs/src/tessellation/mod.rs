//! From a B-rep to meshes: edges first, then the faces between them.

mod assemble;
mod discretize;
mod edge;
mod face;
mod orient;
mod progress;
mod tolerance;

use std::hash::Hash;
use std::sync::Arc;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Mesh, enclosed_volume};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::assemble::Skin;
use self::edge::Polyline;
use self::face::{Chart, FaceMesh, Job, Outcome, Split};
pub use self::progress::Meter;
pub use self::tolerance::Tolerance;
use crate::brep::{Brep, Side};
use crate::error::{Defect, NurbsError};
use crate::geometry::cost_of;
use crate::vectors::{distance_to_segment, extent};

/// How often faces may ask for finer edges.
const ROUNDS: usize = 8;
/// Modellers let edges miss their vertices and surfaces a little. This share of a solid's size is still taken as that.
const SLACK: f64 = 2e-3;

/// The triangles of a [`Brep`], and what went wrong.
#[derive(Debug)]
pub struct Tessellation {
    skin: Skin,
    mesh: Option<Arc<Mesh>>,
    is_closed: bool,
    defects: Vec<(u64, Defect)>,
}

impl Tessellation {
    /// All faces with their normals, edges and vertices, unless not one has triangles. A seam, which only parts a
    /// face from itself, is not among the edges.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh.as_ref()
    }

    /// A mesh for each value that `sort` gives to the ids of the faces, such as a colour. They meet without cracks.
    pub fn meshes_by<K: Clone + Eq + Hash>(&self, mut sort: impl FnMut(u64) -> K) -> Vec<(K, Arc<Mesh>)> {
        let mut groups = Vec::<(K, Vec<_>)>::new();
        let mut numbers = FxHashMap::default();
        for face in &self.skin.faces {
            let number = *numbers.entry(sort(face.0)).or_insert_with_key(|key| {
                groups.push((key.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[number].1.push(face);
        }
        let is_whole = groups.len() == 1;
        let mesh = |faces: Vec<_>| if is_whole { self.mesh.clone() } else { self.skin.mesh_of(faces) };
        groups.into_iter().filter_map(|(key, faces)| Some((key, mesh(faces)?))).collect()
    }

    /// Whether the mesh is watertight. If so it faces outward, whichever way the faces were given.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The ids of the faces that something is wrong with, in the order in which they were added.
    pub fn defects(&self) -> &[(u64, Defect)] {
        &self.defects
    }
}

impl Brep {
    /// Makes triangles of the faces, on all cores. A face that fails is left out and
    /// [named](Tessellation::defects). The only error is that all together need more than 30 million points.
    pub fn tessellate(&self, tolerance: Tolerance) -> Result<Tessellation, NurbsError> {
        tessellate_metered(self, tolerance, &Meter::default())
    }
}

/// [`Brep::tessellate`] on the current thread pool, with a meter that others may share.
pub fn tessellate_metered(
    brep: &Brep,
    tolerance: Tolerance,
    meter: &Meter,
) -> Result<Tessellation, NurbsError> {
    _ = meter.spend(brep.edges.iter().map(|edge| cost_of(&edge.curve) / 8).sum());
    meter.check()?;
    let sketch =
        |edge: &crate::brep::Edge| Polyline::sketch(&edge.curve, edge.vertices.map(|at| brep.vertices[at].1));
    let mut edges: Vec<_> = brep.edges.par_iter().map(sketch).collect();
    let size = extent(edges.iter().flat_map(|edge| edge.points.iter().copied()));
    let charts: Vec<_> = (brep.faces.par_iter())
        .map(|face| {
            let border = face.loops.iter().flatten().flat_map(|side| edges[side.edge].points.iter().copied());
            meter.check().map(|()| Chart::new(&face.surface, &Vec::from_iter(border)))
        })
        .collect::<Result<_, _>>()?;

    let mut users = vec![Vec::new(); edges.len()];
    let slack = size * SLACK;
    for (index, face) in brep.faces.iter().enumerate() {
        face.loops.iter().flatten().for_each(|side| users[side.edge].push(index));
    }
    edges.par_iter_mut().zip(&users).for_each(|(edge, users)| {
        let poles: Vec<DVec3> =
            users.iter().flat_map(|&face| &charts[face].poles).map(|pole| pole.point).collect();
        edge.draw(&poles, tolerance.limits(size).for_lines(), slack, meter);
    });

    let mut outcomes: Vec<Result<FaceMesh, Defect>> =
        brep.faces.iter().map(|_| Err(Defect::Unbounded)).collect();
    let mut due = vec![true; brep.faces.len()];
    for round in 0..=ROUNDS {
        let run = |(index, outcome): (usize, &mut Result<_, _>)| {
            let face = &brep.faces[index];
            let chart = &charts[index];
            let job = Job { chart, edges: &edges, tolerance, size, slack, meter, may_ask: round < ROUNDS };
            match job.run(&face.loops) {
                Ok(Outcome::Finer(splits)) => return splits,
                Ok(Outcome::Done(mesh)) => *outcome = Ok(mesh),
                Err(defect) => *outcome = Err(defect),
            }
            (round == 0).then(|| meter.count_face());
            Vec::new()
        };
        let mut splits: Vec<Split> =
            outcomes.par_iter_mut().enumerate().filter(|(index, _)| due[*index]).flat_map_iter(run).collect();
        meter.check()?;
        if splits.is_empty() {
            break;
        }
        splits.sort_unstable_by_key(|split| (split.chord.side.edge, split.chord.index));
        due.fill(false);
        for own in splits.chunk_by(|a, b| a.chord.side.edge == b.chord.side.edge) {
            let edge = own[0].chord.side.edge;
            edges[edge].split(own.iter().map(|split| (split.chord.index, split.pieces)));
            users[edge].iter().for_each(|&face| due[face] = true);
        }
    }
    Ok(finish(brep, edges, outcomes))
}

fn finish(brep: &Brep, edges: Vec<Polyline>, outcomes: Vec<Result<FaceMesh, Defect>>) -> Tessellation {
    let mut faces = Vec::new();
    let mut shells = Vec::new();
    let mut defects = Vec::new();
    for (face, outcome) in brep.faces.iter().zip(outcomes) {
        match outcome {
            Ok(mesh) => {
                defects.extend(mesh.is_rough.then_some((face.id, Defect::Rough)));
                faces.push((face.id, mesh));
                shells.push(face.shell);
            }
            Err(_) if has_no_area(&face.loops, &edges) => {}
            Err(defect) => defects.push((face.id, defect)),
        }
    }
    orient::agree(&mut faces, edges.len());
    let mut skin = Skin::new(brep, edges, faces);
    let mut mesh = skin.mesh_of(&skin.faces);
    let is_closed = mesh.as_ref().is_some_and(|mesh| enclosed_volume(&[mesh]).is_some());
    if is_closed && orient::face_outward(&mut skin.faces, &shells) {
        mesh = skin.mesh_of(&skin.faces);
    }
    Tessellation { skin, mesh, is_closed, defects }
}

/// Whether a face's border lies on one line. Some modellers write such faces, and nothing is lost without them.
fn has_no_area(loops: &[Vec<Side>], edges: &[Polyline]) -> bool {
    let mut used = FxHashSet::default();
    // A seam stands for a whole turn of the surface.
    if !loops.iter().flatten().all(|side| used.insert(side.edge) && edges[side.edge].defect.is_none()) {
        return false;
    }
    let points = || loops.iter().flatten().flat_map(|side| edges[side.edge].points.iter().copied());
    let farthest =
        |from: DVec3| points().max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
    let Some(start) = points().next().and_then(farthest) else { return false };
    let end = farthest(start).unwrap_or(start);
    start != end
        && points().all(|point| distance_to_segment(point, [start, end]) <= start.distance(end) * 1e-6)
}
