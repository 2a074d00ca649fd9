//! The plain values of the header, and their conversions.

pub(crate) mod choices;
pub(crate) mod ids;
pub(crate) mod numbers;
pub(crate) mod pointers;
