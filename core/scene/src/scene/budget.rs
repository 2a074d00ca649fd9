use crate::error::SceneError;
use crate::graph::Graph;

/// The work that a query may still do. Sharing lets a small graph expand to an astronomical number of instances, so
/// every query that visits instances one by one spends from a budget.
#[derive(Debug)]
pub(crate) struct Budget {
    steps: u64,
    what: &'static str,
}

impl Budget {
    /// The cost of visiting one instance. Visiting one triangle costs one.
    pub(crate) const INSTANCE: u64 = 64;
    /// The cost of keeping one handle.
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
