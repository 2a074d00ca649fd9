//! The connection to the driver.

pub(crate) mod context;
pub(crate) mod instance;
