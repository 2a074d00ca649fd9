use std::fmt;

use glam::{DVec3, Vec3A};
use smallvec::SmallVec;

use crate::mesh::{Edge, Mesh, SubshapeKind};
use crate::spatial::Aabb;
use crate::spatial::bvh::Bvh;

pub(crate) const PIECES_PER_LEAF: u32 = 6;

/// Which [`PickElements`] of a mesh to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PickElementKind {
    /// Its triangles, lines or points, each numbered by its place.
    Elements,
    /// The straight stretches of its edges, each with the id of its edge.
    Edges,
    /// Its vertices, with their ids.
    Vertices,
    /// The point halfway along each edge, with the id of that edge.
    Midpoints,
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

/// Triangles, lines or points of one mesh in a hierarchy, measured from the mesh's origin.
#[derive(Clone, Copy)]
pub struct PickElements<'a> {
    mesh: &'a Mesh,
    kind: PickElementKind,
    index: &'a PieceIndex,
}

/// A triangle, a line or a point.
#[derive(Debug, Clone)]
pub struct PickElement {
    /// Its three, two or one corners.
    pub corners: SmallVec<[DVec3; 3]>,
    /// What its [`PickElementKind`] says.
    pub number: u64,
}

pub(crate) struct PieceIndex {
    pub(crate) bvh: Bvh,
    pub(crate) piece_of_rank: Vec<u32>,
    /// Empty for elements, which the mesh has already. A point has its corner twice.
    listed: Vec<([DVec3; 2], u64)>,
}

impl<'a> PickElements<'a> {
    /// `None` if the mesh has none of this kind. The first call for a kind builds its hierarchy.
    pub fn of(mesh: &'a Mesh, kind: PickElementKind) -> Option<Self> {
        Some(Self { mesh, kind, index: mesh.piece_index(kind)? })
    }

    /// The hierarchy.
    pub fn bvh(&self) -> &'a Bvh {
        &self.index.bvh
    }

    /// The piece of this rank.
    pub fn get(&self, rank: u32) -> PickElement {
        let piece = self.index.piece_of_rank[rank as usize];
        if self.kind == PickElementKind::Elements {
            return PickElement { corners: self.mesh.element(piece).collect(), number: piece.into() };
        }
        let (ends, number) = self.index.listed[piece as usize];
        PickElement {
            corners: ends[..if self.kind == PickElementKind::Edges { 2 } else { 1 }].into(),
            number,
        }
    }
}

impl Mesh {
    pub(crate) fn piece_index(&self, kind: PickElementKind) -> Option<&PieceIndex> {
        let build = || {
            let listed = self.list(kind);
            let count = if kind == PickElementKind::Elements { self.element_count() } else { listed.len() };
            let box_of = |piece: u32| match kind {
                PickElementKind::Elements => self.box_of(piece),
                _ => Aabb::around(listed[piece as usize].0),
            };
            let Aabb { min, max } = self.bounds.aabb();
            let whole = Aabb { min: min - self.origin, max: max - self.origin };
            let (bvh, order) =
                (count > 0).then(|| Bvh::build(count as u32, PIECES_PER_LEAF, whole, box_of))?;
            let mut piece_of_rank = Vec::from_iter(order);
            piece_of_rank.shrink_to_fit();
            Some(Box::new(PieceIndex { bvh, piece_of_rank, listed }))
        };
        self.piece_indices[kind as usize].get_or_init(build).as_deref()
    }

    #[inline]
    fn box_of(&self, element: u32) -> Aabb {
        let Some(triangle) = self.triangles().get(element as usize) else {
            return Aabb::around(self.element(element));
        };
        let [a, b, c] = triangle.map(|index| Vec3A::from(self.offsets[index as usize]));
        Aabb { min: a.min(b).min(c).as_dvec3(), max: a.max(b).max(c).as_dvec3() }
    }

    fn element(&self, element: u32) -> impl Iterator<Item = DVec3> {
        let count = self.topology.indices_per_element();
        self.indices[element as usize * count..][..count].iter().map(|&index| self.offset(index))
    }

    fn list(&self, kind: PickElementKind) -> Vec<([DVec3; 2], u64)> {
        let edges = || self.subshapes().edges().iter();
        match kind {
            PickElementKind::Elements => Vec::new(),
            PickElementKind::Edges => {
                edges().flat_map(|edge| self.stretches(edge).map(|ends| (ends, edge.id))).collect()
            }
            PickElementKind::Vertices => self
                .subshapes()
                .vertices()
                .iter()
                .map(|each| ([self.offset(each.index); 2], each.id))
                .collect(),
            PickElementKind::Midpoints => {
                edges().filter_map(|edge| Some(([self.midpoint(edge)?; 2], edge.id))).collect()
            }
        }
    }

    fn stretches(&self, edge: &Edge) -> impl Iterator<Item = [DVec3; 2]> {
        edge.indices.array_windows().map(|ends| ends.map(|index| self.offset(index)))
    }

    fn midpoint(&self, edge: &Edge) -> Option<DVec3> {
        let mut left = self.stretches(edge).map(|[a, b]| a.distance(b)).sum::<f64>() * 0.5;
        self.stretches(edge).find_map(|[a, b]| {
            left -= a.distance(b);
            (left < 0.0).then(|| b.move_towards(a, -left))
        })
    }
}

impl fmt::Debug for PickElements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PickElements").field(self.mesh).field(&self.kind).finish()
    }
}
