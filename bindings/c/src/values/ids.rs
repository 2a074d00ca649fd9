//! Ids, and the results that hold them.

use std::mem::MaybeUninit;

use pleach::interop::{Error, ErrorCode, Result, SharedDocument};
use pleach::{Element, Hit, Instance, LinkId, NodeId, Subshape};

use super::choices::{PleachSubshapeKind, choice_of, chosen};
use super::numbers::PleachVec3;
use super::pointers::array;
use crate::handles::give_list;

/// One use of a node, as the user sees it: one of the twenty bolts of a car. It is never 0, and keeps its number through every edit
/// until its document is freed. It is dead while it is deleted.
pub type PleachInstance = u64;

/// A definition that all its uses share: a group or a part. It is never 0, and is the same after saving.
pub type PleachNode = u64;

/// What places a node in a group. It is never 0, and is the same after saving.
pub type PleachLink = u64;

/// A list of instances. pleach_free() frees the `items` of one that a function has returned.
#[repr(C)]
pub struct PleachInstances {
    items: *const PleachInstance,
    count: usize,
}

/// An instance, or one of its faces, edges or vertices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachElement {
    pub instance: PleachInstance,
    pub kind: MaybeUninit<PleachSubshapeKind>,
    /// The id of the face, the edge or the vertex.
    pub id: u64,
    /// The id of its body. Those of a new part are 0, 1, 2 and so on.
    pub body: u64,
}

/// Where a pick has met a part.
#[repr(C)]
pub struct PleachHit {
    /// The part, with the face, edge or vertex. Its instance is 0 if nothing was hit.
    pub element: PleachElement,
    pub point: PleachVec3,
    pub normal: PleachVec3,
    pub distance: f64,
}

pub(crate) fn node(id: PleachNode) -> Result<NodeId> {
    NodeId::from_u64(id).ok_or_else(|| Error::new(ErrorCode::NotFound, "no node has the id 0"))
}

pub(crate) fn link(id: PleachLink) -> Result<LinkId> {
    LinkId::from_u64(id).ok_or_else(|| Error::new(ErrorCode::NotFound, "no link has the id 0"))
}

impl PleachInstances {
    pub(crate) fn given<'a>(
        document: &SharedDocument,
        all: impl IntoIterator<Item = &'a Instance>,
    ) -> Result<Self> {
        let ids = all.into_iter().map(|own| document.id_of(own)).collect::<Result<Vec<_>>>()?;
        Ok(Self { count: ids.len(), items: give_list(ids) })
    }

    pub(crate) fn get(&self, document: &SharedDocument) -> Result<Vec<Instance>> {
        // SAFETY: the caller's list has `count` items.
        unsafe { array(self.items, self.count, "the list of instances") }?
            .iter()
            .map(|id| document.instance(*id))
            .collect()
    }
}

impl PleachElement {
    pub(crate) fn new(instance: PleachInstance, subshape: Option<Subshape>) -> Self {
        let (id, body) = subshape.map_or((0, 0), |own| (own.id, own.body));
        Self { instance, kind: choice_of(subshape.map(|own| own.kind)), id, body }
    }

    pub(crate) fn get(self, document: &SharedDocument) -> Result<Element> {
        let subshape = chosen(self.kind)?.map(|kind| Subshape { body: self.body, kind, id: self.id });
        Ok(Element { instance: document.instance(self.instance)?, subshape })
    }

    pub(crate) fn subshape(self, document: &SharedDocument) -> Result<(Instance, Subshape)> {
        let Element { instance, subshape } = self.get(document)?;
        Ok((
            instance,
            subshape.ok_or_else(|| Error::invalid("the element must be a face, an edge or a vertex"))?,
        ))
    }
}

impl PleachHit {
    pub(crate) fn of(document: &SharedDocument, hit: Option<Hit>) -> Result<Self> {
        let Some(hit) = hit else {
            let (element, zero) = (PleachElement::new(0, None), PleachVec3::default());
            return Ok(Self { element, point: zero, normal: zero, distance: f64::INFINITY });
        };
        let face = document.read(|own| Ok(hit.face(own.scene().node(hit.instance.node())?)))?;
        let element = PleachElement::new(document.id_of(&hit.instance)?, hit.subshape.or(face));
        Ok(Self { element, point: hit.point.into(), normal: hit.normal.into(), distance: hit.distance })
    }
}
