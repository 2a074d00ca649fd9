//! The connection to the driver.

pub(crate) mod context;
pub(crate) mod debug;
pub(crate) mod host_state;
pub(crate) mod own_context;
#[cfg(feature = "context")]
pub(crate) mod platform;
