/// The options of a [`ClashCheck`](crate::ClashCheck). Lengths are in the scene's unit.
#[derive(Debug, Clone, Default)]
pub struct ClashOptions {
    pub(super) clearance: f64,
    pub(super) tolerance: Option<f64>,
}

impl ClashOptions {
    /// Also reports the parts that are apart by less than this.
    #[must_use]
    pub fn with_clearance(self, clearance: f64) -> Self {
        Self { clearance, ..self }
    }

    /// The greatest gap, and the greatest depth of an overlap, that count as a contact. The default is 0.001 mm. A mesh
    /// without exact geometry adds how far its triangles there may be from the surface that they stand for.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }
}
