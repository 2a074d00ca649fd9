//! Draws the passes of a plan into a render target.

pub(crate) mod encoder;
pub(crate) mod id_buffer;
pub(crate) mod offscreen;
pub(crate) mod render_target;
pub(crate) mod submission;
pub(crate) mod timestamps;
