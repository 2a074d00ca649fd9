//! What one view changes about how a scene looks: what shows, its colours, where it lies, and proxy geometry.

mod coloring;
mod fine_meshes;
mod hatch;
mod isolation;
mod proxy_geometry;
mod resolved;
mod settings;
mod stored;
mod transition;

pub use coloring::Coloring;
pub(crate) use coloring::{InstanceColors, Tint};
pub(crate) use fine_meshes::{FineMesh, FineMeshes};
pub use hatch::Hatch;
pub(crate) use isolation::InstanceFilter;
pub use proxy_geometry::{StandIn, StandIns};
pub(crate) use resolved::ResolvedAppearance;
pub use resolved::Shown;
pub use settings::Appearance;
pub(crate) use stored::StoredAppearance;
pub(crate) use transition::Transition;
