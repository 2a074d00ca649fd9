//! Read-only queries on one mesh: ray casts, the alpha test, the index for picking, area and volume.

mod alpha_test;
mod measure;
mod pick_elements;
mod raycast;

pub use alpha_test::{is_drawn, passes_alpha_test};
pub use measure::{enclosed_volume, volume_of_closed_sets};
pub(super) use pick_elements::PickIndex;
pub use pick_elements::{PickElement, PickElementKind, PickElements};
pub use raycast::{MeshHit, intersect_mesh};
