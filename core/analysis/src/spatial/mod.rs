//! General geometry, which knows nothing of parts.

pub(crate) mod half_spaces;
pub(crate) mod near_leaves;
pub(crate) mod triangles;
