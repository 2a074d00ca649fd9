//! Projects points onto the faces and edges of a stored B-rep.

use std::fmt;
use std::sync::OnceLock;

use pleach_geometry::glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::edge::EdgePolyline;
use super::face::UvDomain;
use crate::brep::{Brep, BrepFace};

/// Finds the points of a solid's surfaces and curves that are nearest to points of its mesh.
pub struct Projector {
    brep: Brep,
    /// By id, each with its index.
    faces: FxHashMap<u64, (usize, OnceLock<UvDomain>)>,
    edges: FxHashMap<u64, usize>,
}

impl Projector {
    /// Takes the B-rep of a mesh's exact geometry.
    pub fn new(brep: Brep) -> Self {
        let faces = brep.faces.iter().enumerate().map(|(index, face)| (face.id, (index, OnceLock::new())));
        let edges = brep.edges.iter().enumerate().map(|(index, edge)| (edge.id, index));
        Self { faces: faces.collect(), edges: edges.collect(), brep }
    }

    /// The nearest point of a face's surface: its parameters, its position and the face's normal. `hint` is the
    /// parameters of a point close by, and makes the search much quicker.
    pub fn onto_face(&self, id: u64, point: DVec3, hint: Option<DVec2>) -> Option<(DVec2, DVec3, DVec3)> {
        let (index, domain) = self.faces.get(&id)?;
        Some(domain.get_or_init(|| self.domain_of(&self.brep.faces[*index])).nearest(point, hint))
    }

    /// The nearest point of an edge's curve.
    pub fn onto_edge(&self, id: u64, point: DVec3) -> Option<DVec3> {
        let curve = &self.brep.edges[*self.edges.get(&id)?].curve;
        Some(curve.point(curve.parameter_of(point)))
    }

    fn domain_of(&self, face: &BrepFace) -> UvDomain {
        let boundary = face.loops.iter().flatten().flat_map(|coedge| {
            let edge = &self.brep.edges[coedge.edge];
            EdgePolyline::coarse(&edge.curve, edge.vertices.map(|at| self.brep.vertices[at].1)).points
        });
        UvDomain::new(&face.surface, &Vec::from_iter(boundary))
    }
}

impl fmt::Debug for Projector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Projector").field("faces", &self.faces.len()).finish_non_exhaustive()
    }
}
