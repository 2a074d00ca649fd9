//! The BVHs over a mesh's elements, edges and vertices, which picking searches.

use std::fmt;

use glam::{DVec3, Vec3A};
use smallvec::SmallVec;

use crate::exact::EdgeShape;
use crate::mesh::{Edge, Mesh, SubshapeKind};
use crate::spatial::Aabb;
use crate::spatial::bvh::Bvh;

pub(crate) const MAX_ELEMENTS_PER_LEAF: u32 = 6;

/// Which [`PickElements`] of a mesh to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PickElementKind {
    /// The mesh's triangles, lines or points, each numbered by its index.
    Elements,
    /// The straight segments of the mesh's edges, each with the id of its edge.
    Edges,
    /// The mesh's B-rep vertices, with their ids.
    Vertices,
    /// The point halfway along each edge, with the id of that edge.
    Midpoints,
    /// The centre of each round edge, with the id of that edge.
    Centers,
}

impl From<SubshapeKind> for PickElementKind {
    fn from(kind: SubshapeKind) -> Self {
        match kind {
            SubshapeKind::Face => Self::Elements,
            SubshapeKind::Edge => Self::Edges,
            SubshapeKind::Vertex => Self::Vertices,
        }
    }
}

/// Triangles, lines or points of one mesh in a BVH, with coordinates relative to the mesh's origin.
#[derive(Clone, Copy)]
pub struct PickElements<'a> {
    mesh: &'a Mesh,
    kind: PickElementKind,
    index: &'a PickIndex,
}

/// A triangle, a line or a point.
#[derive(Debug, Clone)]
pub struct PickElement {
    /// The three, two or one corners.
    pub corners: SmallVec<[DVec3; 3]>,
    /// An index or an id, depending on the [`PickElementKind`].
    pub number: u64,
}

pub(crate) struct PickIndex {
    pub(crate) bvh: Bvh,
    pub(crate) element_of_rank: Vec<u32>,
    /// The ends and the id of each segment or point. A point has two equal ends. Empty for
    /// [`PickElementKind::Elements`], which the mesh stores itself.
    subshape_elements: Vec<([DVec3; 2], u64)>,
}

impl<'a> PickElements<'a> {
    /// `None` if the mesh has no elements of this kind. The first call for a kind builds its BVH.
    pub fn of(mesh: &'a Mesh, kind: PickElementKind) -> Option<Self> {
        Some(Self { mesh, kind, index: mesh.pick_index(kind)? })
    }

    /// The BVH over the elements.
    pub fn bvh(&self) -> &'a Bvh {
        &self.index.bvh
    }

    /// The element of this rank.
    pub fn get(&self, rank: u32) -> PickElement {
        let element = self.index.element_of_rank[rank as usize];
        if self.kind == PickElementKind::Elements {
            return PickElement {
                corners: self.mesh.element_corners(element).collect(),
                number: element.into(),
            };
        }
        let (ends, number) = self.index.subshape_elements[element as usize];
        PickElement {
            corners: ends[..if self.kind == PickElementKind::Edges { 2 } else { 1 }].into(),
            number,
        }
    }
}

impl Mesh {
    pub(crate) fn pick_index(&self, kind: PickElementKind) -> Option<&PickIndex> {
        let build = || {
            let subshape_elements = self.subshape_elements(kind);
            let count = if kind == PickElementKind::Elements {
                self.element_count()
            } else {
                subshape_elements.len()
            };
            let box_of = |element: u32| match kind {
                PickElementKind::Elements => self.box_of(element),
                _ => Aabb::around(subshape_elements[element as usize].0),
            };
            let Aabb { min, max } = self.bounds.aabb();
            let whole = [min - self.origin, max - self.origin];
            // The centre of an arc may lie outside the mesh.
            let whole =
                Aabb::around(whole.into_iter().chain(subshape_elements.iter().map(|(ends, _)| ends[0])));
            if count == 0 {
                return None;
            }
            let (bvh, order) = Bvh::build(count as u32, MAX_ELEMENTS_PER_LEAF, whole, box_of);
            let mut element_of_rank = Vec::from_iter(order);
            element_of_rank.shrink_to_fit();
            Some(Box::new(PickIndex { bvh, element_of_rank, subshape_elements }))
        };
        self.pick_indices[kind as usize].get_or_init(build).as_deref()
    }

    #[inline]
    fn box_of(&self, element: u32) -> Aabb {
        let Some(triangle) = self.triangles().get(element as usize) else {
            return Aabb::around(self.element_corners(element));
        };
        let [a, b, c] = triangle.map(|index| Vec3A::from(self.offsets[index as usize]));
        Aabb { min: a.min(b).min(c).as_dvec3(), max: a.max(b).max(c).as_dvec3() }
    }

    fn element_corners(&self, element: u32) -> impl Iterator<Item = DVec3> {
        let count = self.topology.indices_per_element();
        self.indices[element as usize * count..][..count].iter().map(|&index| self.offset(index))
    }

    fn subshape_elements(&self, kind: PickElementKind) -> Vec<([DVec3; 2], u64)> {
        let edges = || self.subshapes().edges().iter();
        match kind {
            PickElementKind::Elements => Vec::new(),
            PickElementKind::Edges => {
                edges().flat_map(|edge| self.edge_segments(edge).map(|ends| (ends, edge.id))).collect()
            }
            PickElementKind::Vertices => self
                .subshapes()
                .vertices()
                .iter()
                .map(|vertex| ([self.offset(vertex.index); 2], vertex.id))
                .collect(),
            PickElementKind::Midpoints => {
                edges().filter_map(|edge| Some(([self.midpoint(edge)?; 2], edge.id))).collect()
            }
            PickElementKind::Centers => {
                let center = |edge: &Edge| match self.edge_geometry(edge.id)?.shape {
                    EdgeShape::Circle { center, .. } => Some(([center - self.origin; 2], edge.id)),
                    _ => None,
                };
                edges().filter_map(center).collect()
            }
        }
    }

    fn edge_segments(&self, edge: &Edge) -> impl Iterator<Item = [DVec3; 2]> {
        edge.indices.array_windows().map(|ends| ends.map(|index| self.offset(index)))
    }

    fn midpoint(&self, edge: &Edge) -> Option<DVec3> {
        let mut remaining = self.edge_segments(edge).map(|[a, b]| a.distance(b)).sum::<f64>() * 0.5;
        self.edge_segments(edge).find_map(|[a, b]| {
            remaining -= a.distance(b);
            (remaining < 0.0).then(|| b.move_towards(a, -remaining))
        })
    }
}

impl fmt::Debug for PickElements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PickElements").field(self.mesh).field(&self.kind).finish()
    }
}
