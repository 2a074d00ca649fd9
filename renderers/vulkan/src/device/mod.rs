//! The connection to the driver.

pub(crate) mod context;
pub(crate) mod debug;
pub(crate) mod instance;
pub(crate) mod queue;
