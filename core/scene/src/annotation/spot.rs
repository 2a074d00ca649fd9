//! A point of a node, which follows its face, edge or vertex into a new mesh.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Mesh, SubshapeKind};
use serde::{Deserialize, Serialize};

use super::place::{Place, subshape_at};
use crate::model::{Body, Node, Subshape};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Spot {
    /// In the node's coordinates, when the spot was made.
    pub(super) point: DVec3,
    pub(super) support: Support,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Support {
    /// The point was given by its coordinates.
    Given,
    /// The point was picked on something that has no subshapes, such as a section's cap.
    Picked,
    Subshape {
        subshape: Subshape,
        place: Place,
        /// The start of the digest of the mesh that the point was taken from.
        mesh: u64,
        /// That mesh's [`Mesh::tracing_key`].
        tracing_key: Option<u64>,
    },
}

impl Spot {
    /// The point of a subshape that is nearest to a point.
    pub(super) fn near(part: &Node, subshape: Subshape, point: DVec3) -> Option<Self> {
        let body = part.body(subshape.body)?;
        let mesh = body.mesh.load().ok()?;
        let place = Place::near(&mesh, subshape.kind, subshape.id, point)?;
        Some(Self {
            point: place.point_on(&mesh, subshape.id)?,
            support: support(body, &mesh, subshape, place),
        })
    }

    /// A picked point. Without a subshape, it gets the face that it lies on, as the outline of a section does.
    pub(super) fn picked(body: Option<&Body>, subshape: Option<Subshape>, point: DVec3) -> Self {
        let on_subshape = || {
            let (body, kind) = (body?, SubshapeKind::Face);
            let mesh = body.mesh.load().ok()?;
            let subshape = subshape
                .or_else(|| Some(Subshape { body: body.id, kind, id: subshape_at(&mesh, kind, point)? }))?;
            Some(support(body, &mesh, subshape, Place::at(&mesh, subshape.kind, subshape.id, point)?))
        };
        Self { point, support: on_subshape().unwrap_or(Support::Picked) }
    }

    /// The point and its subshape in the node as it is now. `None` if the subshape is gone.
    pub(super) fn find(&self, part: &Node) -> Option<(DVec3, Option<Subshape>)> {
        let Support::Subshape { subshape, place, mesh: original, tracing_key } = self.support else {
            return Some((self.point, None));
        };
        let body = part.body(subshape.body)?;
        if key_of(body) == original {
            return Some((self.point, Some(subshape)));
        }
        let mesh = body.mesh.load().ok()?;
        let own_key = mesh.tracing_key(subshape.kind);
        // Traced ids say little about another mesh, but a new mesh of the same shape still has the point.
        if own_key.or(tracing_key).is_some()
            && let Some(id) = subshape_at(&mesh, subshape.kind, self.point)
        {
            return Some((self.point, Some(Subshape { id, ..subshape })));
        }
        Some((place.point_on(&mesh, subshape.id).filter(|_| own_key == tracing_key)?, Some(subshape)))
    }

    pub(super) fn is_exact(&self, part: &Node) -> bool {
        let is_on_exact = |place: Place| {
            let subshape = self.find(part)?.1?;
            let mesh = part.body(subshape.body)?.mesh.load().ok()?;
            Some(place.is_exact(&mesh, subshape.id))
        };
        match self.support {
            Support::Given => true,
            Support::Picked => false,
            Support::Subshape { place, .. } => is_on_exact(place) == Some(true),
        }
    }
}

fn support(body: &Body, mesh: &Mesh, subshape: Subshape, place: Place) -> Support {
    Support::Subshape { subshape, place, mesh: key_of(body), tracing_key: mesh.tracing_key(subshape.kind) }
}

fn key_of(body: &Body) -> u64 {
    body.mesh.digest().short()
}
