//! Tells placements apart by what they do to a part's shape: they scale, shear or mirror it.

use std::collections::BTreeSet;

use pleach_geometry::affine;
use pleach_geometry::glam::{DMat3, DVec3};

use crate::error::SceneError;
use crate::scene::Budget;

/// Stretches that differ by less than this fraction are the same. Files round their rotations to about six digits.
const TOLERANCE: f64 = 1e-4;

pub(super) type StretchIndex = usize;

#[derive(Default)]
pub(super) struct Stretches {
    /// The Gram matrix of each, which no rotation changes, and whether it mirrors.
    all: Vec<(DMat3, bool)>,
    /// By the bits of a positive number that close stretches have in common.
    by_size: BTreeSet<(u64, StretchIndex)>,
}

impl Stretches {
    pub(super) fn of(&mut self, map: &DMat3, budget: &mut Budget) -> Result<StretchIndex, SceneError> {
        self.find(map.transpose() * *map, affine::mirrors(map), budget)
    }

    /// The stretch of a map that is applied before another's.
    pub(super) fn inside(
        &mut self,
        outer: StretchIndex,
        map: &DMat3,
        budget: &mut Budget,
    ) -> Result<StretchIndex, SceneError> {
        let (gram, mirrors) = self.all[outer];
        self.find(map.transpose() * gram * *map, mirrors != affine::mirrors(map), budget)
    }

    pub(super) fn mirrors(&self, index: StretchIndex) -> bool {
        self.all[index].1
    }

    fn find(&mut self, gram: DMat3, mirrors: bool, budget: &mut Budget) -> Result<StretchIndex, SceneError> {
        let lengths = gram.diagonal().abs().map(f64::sqrt);
        let size = lengths.dot(DVec3::new(1.0, 1.3, 1.7));
        if !(gram.is_finite() && size.is_finite()) {
            return Err(SceneError::Overflow);
        }
        // Each axis has its own margin, or else a long bar's thickness would count for nothing.
        let is_close = |other: &DMat3| {
            let margin = |axis: usize| lengths * (lengths[axis] * TOLERANCE);
            (0..3).all(|axis| (other.col(axis) - gram.col(axis)).abs().cmple(margin(axis)).all())
        };
        let [least, greatest] = [1.0 - TOLERANCE, 1.0 + TOLERANCE].map(|factor| (size * factor).to_bits());
        for &(_, index) in self.by_size.range((least, 0)..(greatest, StretchIndex::MAX)) {
            budget.spend(1, 1)?;
            if self.all[index].1 == mirrors && is_close(&self.all[index].0) {
                return Ok(index);
            }
        }
        self.by_size.insert((size.to_bits(), self.all.len()));
        self.all.push((gram, mirrors));
        Ok(self.all.len() - 1)
    }
}
