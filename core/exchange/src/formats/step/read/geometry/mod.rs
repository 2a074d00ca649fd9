//! Units, placements, curves and surfaces. Curves and surfaces are defined in terms of each other, so one reader has
//! methods for both.

mod curves;
mod placement;
mod splines;
mod surfaces;
mod units;

use pleach_geometry::glam::DVec3;
use pleach_nurbs::{Curve, Surface};
use rustc_hash::FxHashMap;

pub(super) use placement::axes;
pub(super) use splines::is_spline;
pub(super) use units::{DeclaredUnits, Scale, si_size, unit_of_size};

use super::syntax::Entity;
use crate::reader::ReadError;

/// Curves and surfaces refer to each other, and in a faulty file to themselves.
const MAX_DEPTH: usize = 16;

/// Reads and caches curves and surfaces, for representations that have the same units.
pub(crate) struct GeometryReader {
    pub(crate) scale: Scale,
    curves: FxHashMap<u64, Curve>,
    surfaces: FxHashMap<u64, Surface>,
    /// The points of tessellated faces, by the id of their list.
    pub(crate) coordinates: FxHashMap<u64, Vec<DVec3>>,
    depth: usize,
}

impl GeometryReader {
    pub(crate) fn new(scale: Scale) -> Self {
        Self {
            scale,
            curves: FxHashMap::default(),
            surfaces: FxHashMap::default(),
            coordinates: FxHashMap::default(),
            depth: 0,
        }
    }

    fn nested<T>(
        &mut self,
        entity: Entity<'_>,
        read: fn(&mut Self, Entity<'_>) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        if self.depth == MAX_DEPTH {
            return Err(entity.error("is made of itself, or nested too deeply"));
        }
        self.depth += 1;
        let result = read(self, entity);
        self.depth -= 1;
        result
    }
}
