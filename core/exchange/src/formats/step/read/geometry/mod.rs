//! Units, placements, curves and surfaces.

mod curves;
mod placement;
mod splines;
mod surfaces;
mod units;

use pleach_nurbs::{Curve, Surface};
use rustc_hash::FxHashMap;

pub(super) use placement::axes;
pub(super) use splines::is_spline;
pub(super) use units::{Declared, Scale};

use super::syntax::Entity;
use crate::reader::Fault;

/// Curves and surfaces may be made of each other, and in a faulty file of themselves.
const DEEPEST: usize = 16;

/// Reads the geometry of one representation.
pub(crate) struct Geometry {
    pub(crate) scale: Scale,
    curves: FxHashMap<u64, Curve>,
    surfaces: FxHashMap<u64, Surface>,
    depth: usize,
}

impl Geometry {
    pub(crate) fn new(scale: Scale) -> Self {
        Self { scale, curves: FxHashMap::default(), surfaces: FxHashMap::default(), depth: 0 }
    }

    fn nested<T>(
        &mut self,
        entity: Entity<'_>,
        read: fn(&mut Self, Entity<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == DEEPEST {
            return Err(entity.fault("is made of itself, or nested too deeply"));
        }
        self.depth += 1;
        let result = read(self, entity);
        self.depth -= 1;
        result
    }
}
