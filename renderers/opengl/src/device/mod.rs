//! The connection to the driver.

pub(crate) mod context;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod debug;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod host_state;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod native;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod own_context;
#[cfg(feature = "context")]
pub(crate) mod platform;
#[cfg(target_family = "wasm")]
pub(crate) mod webgl;
