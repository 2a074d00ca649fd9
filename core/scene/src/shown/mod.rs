//! What one view does to a scene's instances without editing it: hiding and displacing them, and exploding them.

mod explosion;
mod shown_scene;
mod timeline;

pub use explosion::{ExplodeMove, ExplodeStep, Explosion, Trail};
pub use shown_scene::{Adjustments, ShownScene};
pub use timeline::Timeline;
