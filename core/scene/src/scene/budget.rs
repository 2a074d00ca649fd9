use crate::error::SceneError;
use crate::graph::Graph;

/// The work that a query may still do. Sharing lets a small graph expand beyond any patience, so whatever
/// visits instances one by one pays here first.
#[derive(Debug)]
pub(crate) struct Budget {
    steps: u64,
    what: &'static str,
}

impl Budget {
    /// What visiting one instance costs, where visiting one triangle costs one.
    pub(crate) const INSTANCE: u64 = 64;
    /// What keeping a handle costs.
    pub(crate) const ALLOCATION: u64 = 1024;

    /// 2³⁰ steps: about a thousand million triangles, 16 million instances or a million handles.
    pub(crate) fn new(what: &'static str) -> Self {
        Self { steps: 1 << 30, what }
    }

    /// One step for each instance that the scene would have without sharing, and about a million more.
    pub(crate) fn of_instances(graph: &Graph, what: &'static str) -> Self {
        Self { steps: (1 << 20) + graph.links.len() as u64, what }
    }

    #[inline]
    pub(crate) fn spend(&mut self, count: usize, price: u64) -> Result<(), SceneError> {
        let left = self.steps.checked_sub((count as u64).saturating_mul(price));
        self.steps = left.ok_or(SceneError::OverBudget { what: self.what })?;
        Ok(())
    }
}
