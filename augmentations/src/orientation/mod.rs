//! Overlays that show how the camera is oriented in the world.

pub(crate) mod axes;
pub(crate) mod cube_buttons;
pub(crate) mod grid;
pub(crate) mod view_cube;
