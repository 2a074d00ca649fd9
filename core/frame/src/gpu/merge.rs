//! Sorts the draws of a bundle into as few calls as their states allow.
//!
//! The order of two draws never depends on the others. Of two coincident faces, the same one therefore shows whatever
//! occlusion culling has left out of their bundle.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use pleach_geometry::Stamp;
use pleach_geometry::glam::DAffine3;
use rustc_hash::FxHashMap;

use super::limits::DeviceLimits;
use super::memory::{Geometry, MAX_MIXED_SLOTS, MAX_MIXED_VERTICES, Member};
use super::state::DrawState;
use super::validate::validate_draw;
use crate::draw::Draw;
use crate::draws::Bundle;
use crate::error::RenderError;

/// A mesh with more indices is worth a call of its own.
const MAX_MIXED_MESH_INDICES: usize = 1 << 16;
/// Without indirect draws, each instance in a mixed call has a copy of its mesh's indices. One mesh may repeat so many.
const MAX_REPEATED_INDICES: usize = 1 << 14;
const MAX_MIXED_INDICES: usize = 1 << 18;
/// On average, each frame looks at so many bundles for those that were dropped.
const CHECKS_PER_FRAME: usize = 512;

/// Draws of a bundle that have the same state and transform.
#[derive(Debug)]
pub(super) struct Merge {
    stamp: Stamp,
    pub(super) state: DrawState,
    pub(super) to_view: DAffine3,
    pub(super) members: Vec<Member>,
    /// Whether the meshes are small enough for others to join them.
    is_small: bool,
    pub(super) instances: usize,
    /// Summed over the instances.
    pub(super) elements: usize,
}

/// The merges of the living bundles that have been drawn.
#[derive(Debug, Default)]
pub(super) struct MergeCache {
    merges: FxHashMap<Stamp, (Weak<Bundle>, Vec<Merge>)>,
    checks_due: usize,
}

impl MergeCache {
    pub(super) fn evict_dropped(&mut self) {
        self.checks_due += CHECKS_PER_FRAME;
        if self.checks_due >= self.merges.len() {
            self.checks_due = 0;
            self.merges.retain(|_, (bundle, _)| bundle.strong_count() > 0);
        }
    }

    /// Validates and merges a bundle, unless that has been done.
    pub(super) fn prepare(
        &mut self,
        bundle: &Arc<Bundle>,
        limits: &DeviceLimits,
    ) -> Result<&[Merge], RenderError> {
        if let Entry::Vacant(new) = self.merges.entry(bundle.stamp()) {
            bundle.draws().iter().try_for_each(|draw| validate_draw(draw, limits))?;
            new.insert((Arc::downgrade(bundle), merge(bundle.draws())));
            self.checks_due += 2;
        }
        Ok(self.of(bundle))
    }

    /// The merges of a prepared bundle.
    pub(super) fn of(&self, bundle: &Bundle) -> &[Merge] {
        &self.merges[&bundle.stamp()].1
    }
}

impl Merge {
    pub(super) fn geometry<'a>(&'a self, bundle: &'a Arc<Bundle>) -> Geometry<'a> {
        match self.members[..] {
            _ if self.is_small => Geometry::Mixed(bundle, self.stamp, &self.members),
            [Member(only, _)] => Geometry::Single(&bundle.draws()[only as usize]),
            _ => Geometry::Alike(bundle, self.stamp, &self.members),
        }
    }
}

fn merge(draws: &[Draw]) -> Vec<Merge> {
    // There are few distinct keys, so each draw only needs to find its own.
    let mut groups = Vec::<((DrawState, [f64; 12]), Vec<Member>)>::new();
    for (index, draw) in (0..).zip(draws).filter(|(_, draw)| !draw.slots.is_empty()) {
        let (state, color) = DrawState::of(draw);
        let key = (state, draw.to_view.to_cols_array());
        let found = groups.binary_search_by(|(other, _)| other.partial_cmp(&key).unwrap_or(Ordering::Equal));
        let place =
            found.inspect_err(|&place| groups.insert(place, (key, Vec::new()))).unwrap_or_else(|place| place);
        groups[place].1.push(Member(index, color));
    }

    let mesh = |member: &Member| &draws[member.0 as usize].mesh;
    let mut merges = Vec::<Merge>::new();
    for ((state, to_view), mut members) in groups {
        let first_of_group = merges.len();
        let per_element = state.format.primitive.indices_per_element() as usize;
        members.sort_by_cached_key(|member| mesh(member).stamp());
        for alike in members.chunk_by(|a, b| Arc::ptr_eq(mesh(a), mesh(b))) {
            let instances: usize = alike.iter().map(|member| draws[member.0 as usize].slots.len()).sum();
            let indices = mesh(&alike[0]).element_count() * per_element;
            let elements = mesh(&alike[0]).element_count() * instances;
            let is_small = instances <= MAX_MIXED_SLOTS
                && indices <= MAX_MIXED_MESH_INDICES
                && indices * (instances - 1) <= MAX_REPEATED_INDICES
                && state.format.vertex_count(mesh(&alike[0])) <= MAX_MIXED_VERTICES;
            let has_room = |open: &&mut Merge| {
                open.instances + instances <= MAX_MIXED_SLOTS
                    && (open.elements + elements) * per_element <= MAX_MIXED_INDICES
            };
            match merges[first_of_group..]
                .last_mut()
                .filter(|open| is_small && open.is_small)
                .filter(has_room)
            {
                Some(open) => {
                    open.members.extend(alike);
                    open.instances += instances;
                    open.elements += elements;
                }
                None => {
                    let members = alike.to_vec();
                    merges.push(Merge {
                        stamp: Stamp::fresh(),
                        state,
                        members,
                        is_small,
                        to_view: DAffine3::from_cols_array(&to_view),
                        instances,
                        elements,
                    });
                }
            }
        }
    }
    merges
}
