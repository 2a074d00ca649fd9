//! The connection to the driver.

pub(crate) mod context;
pub(crate) mod debug;
pub(crate) mod egl;
pub(crate) mod host_state;
