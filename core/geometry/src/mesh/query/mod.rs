//! Read-only queries on one mesh: ray casts, the alpha test, the index for picking, area, volume, and the shapes
//! of faces and edges.

mod alpha_test;
mod measure;
mod pick_elements;
mod raycast;
mod samples;
mod shapes;

pub use alpha_test::{is_drawn, passes_alpha_test};
pub use measure::{BareSolids, closed_sets, enclosed_volume};
pub(super) use pick_elements::PickIndex;
pub use pick_elements::{PickElement, PickElementKind, PickElements};
pub use raycast::{MeshHit, intersect_mesh};
pub(super) use shapes::FittedShapes;
