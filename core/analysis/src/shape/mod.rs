//! The geometry of one part. From the top down: a `part` has a `placed_mesh` for each body, which hands out the
//! `patch`es of a `curved_mesh`, and projects onto its `surfaces`.

pub(crate) mod curved_mesh;
pub(crate) mod part;
pub(crate) mod patch;
pub(crate) mod placed_mesh;
mod surfaces;
