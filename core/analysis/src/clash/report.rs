use std::fmt;
use std::sync::Arc;

use pleach_geometry::Aabb;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::Instance;

use crate::parts::MeshStamps;

/// How two parts meet, from the worst down. `Display` writes the name in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClashKind {
    /// They overlap by more than the tolerance, or one lies inside the other.
    Interference,
    /// They touch, within the tolerance.
    Contact,
    /// They are apart, by less than the clearance.
    Clearance,
}

/// Two parts that interfere, touch or come too close.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Clash {
    /// The two parts. In a check between two sets, the first is of the first set.
    pub parts: [Instance; 2],
    /// How they meet.
    pub kind: ClashKind,
    /// The least distance, which is zero unless the kind is a clearance.
    pub distance: f64,
    /// The closest points in the world. For an interference, both are one point inside the overlap.
    pub points: [DVec3; 2],
    /// Whether a mesh without exact geometry decided the result.
    pub is_approximate: bool,
}

/// The result of a [`ClashCheck`](crate::ClashCheck). It is cheap to clone.
#[derive(Debug, Clone)]
pub struct ClashReport(pub(super) Arc<ReportData>);

#[derive(Debug)]
pub(super) struct ReportData {
    pub(super) clashes: Vec<Clash>,
    pub(super) compared_pairs: usize,
    /// The rest lets a later check keep what has not changed. First the indices of each clash's parts.
    pub(super) indices: Vec<[u32; 2]>,
    pub(super) parts: Vec<CheckedPart>,
    /// The clearance and the tolerance.
    pub(super) lengths: [f64; 2],
}

#[derive(Debug)]
pub(super) struct CheckedPart {
    pub(super) instance: Instance,
    pub(super) state: PartState,
    /// Around all that it may touch.
    pub(super) aabb: Aabb,
}

/// All that a part's clashes depend on.
#[derive(Debug, PartialEq)]
pub(super) struct PartState {
    pub(super) world: DAffine3,
    pub(super) meshes: MeshStamps,
    /// Whether it is in the first set, and in the second.
    pub(super) sets: [bool; 2],
}

impl ClashReport {
    /// The clashes, ordered by kind and then as their parts are in the tree.
    pub fn clashes(&self) -> &[Clash] {
        &self.0.clashes
    }

    /// How many clashes are of this kind.
    pub fn count(&self, kind: ClashKind) -> usize {
        self.clashes().iter().filter(|clash| clash.kind == kind).count()
    }

    /// For how many pairs of parts the check compared geometry. Pairs with the same meshes in the same relative pose count
    /// once, as do all uses of a pair in a shared subassembly.
    pub fn compared_pairs(&self) -> usize {
        self.0.compared_pairs
    }
}

impl fmt::Display for ClashKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Interference => "interference",
            Self::Contact => "contact",
            Self::Clearance => "clearance",
        })
    }
}
