//! Overlays and tools: the trait that they implement, and the geometry that they supply.

mod context;
mod echo;
mod inset;
mod list;
mod mark;
mod painter;
mod segment;
mod text;
mod update;
mod watch;

use std::any::Any;

use pleach_geometry::Plane;
use pleach_geometry::glam::DVec3;
use pleach_scene::Scene;

use crate::camera::Lens;
use crate::error::AugmentationError;
use crate::input::Signal;
use crate::picking::Snap;
use crate::state::ViewState;

pub(crate) use context::{CameraRequest, Requests};
pub use context::{Context, Response};
pub use echo::Echo;
pub(crate) use echo::EchoKind;
pub use inset::{Corner, Inset};
pub use list::{AugmentationId, Augmentations};
pub(crate) use mark::Mark;
pub use painter::Painter;
pub use segment::{Placement, Segment};
pub use text::{FontFile, Fonts, TextStyle};
pub(crate) use text::{Layout, printable};
pub(crate) use update::Output;
pub use update::{Drawn, Update};
pub use watch::Watch;

/// An overlay or a tool: something that a view has besides its scene, such as the selection highlight or a gizmo.
///
/// An augmentation has no drawing code. It owns [`Segment`]s, and edits them when something that it listens to has
/// changed. It may also claim input before the scene gets it.
///
/// ```
/// use pleach::{Augmentation, AugmentationError, Painter, Segment, TextStyle, Update, View, Watch};
///
/// /// Writes in a corner how many items are selected.
/// #[derive(Default)]
/// struct Counter {
///     shown: Watch<(usize, f64)>,
///     segment: Option<Segment>,
/// }
///
/// impl Augmentation for Counter {
///     fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
///         let count = update.scene.selection().len();
///         if self.shown.has_changed(update, (count, update.lens.pixel_ratio())) {
///             let mut painter = Painter::new(update);
///             painter.text(&format!("{count} selected"), [8.0; 2].into(), [0.0; 2], &TextStyle::default());
///             self.segment = Some(painter.finish()?);
///         }
///         Ok(())
///     }
///
///     fn segments(&self) -> &[Segment] {
///         self.segment.as_slice()
///     }
/// }
///
/// let mut view = View::new([800, 600]);
/// view.augmentations_mut().add(Counter::default());
/// assert!(view.frame(&pleach::Scene::new())?.draws().count() > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Augmentation: Any + Send {
    /// Brings the segments up to date. The view calls it before each frame in which the augmentation is visible.
    ///
    /// An error fails that frame, and the next update is told to resynchronise.
    fn update(&mut self, _update: &Update<'_>) -> Result<(), AugmentationError> {
        Ok(())
    }

    /// The segments to draw, in order.
    fn segments(&self) -> &[Segment] {
        &[]
    }

    /// The segments that belong in a [picture](crate::View::picture) or a [drawing](crate::View::drawing) for a report. A
    /// widget has none.
    fn report_segments(&self) -> &[Segment] {
        self.segments()
    }

    /// Adds the augmentation's own settings to the view's [state](crate::View::state). It is called on hidden ones too.
    fn save_state(&self, _scene: &Scene, _state: &mut ViewState) {}

    /// Takes the augmentation's settings from a state. It removes what no other should take, such as its section plane.
    fn restore_state(&mut self, _state: &mut ViewState) {}

    /// The clip planes that cut the scene while the augmentation is visible. The view adds them to its own before each
    /// tick and frame, and when a handler asks for a frame.
    fn clip_planes(&self) -> &[Plane] {
        &[]
    }

    /// Points in the world that "fit all" keeps in the picture too, while the augmentation is visible.
    fn points_to_fit(&self, _scene: &Scene, _lens: &Lens) -> Vec<DVec3> {
        Vec::new()
    }

    /// The point that the augmentation has snapped to, for [`Update::snap`].
    fn snap(&self) -> Option<&Snap> {
        None
    }

    /// Handles one signal during a tick. The augmentation that was added last is asked first. All augmentations come
    /// before the instances' triggers, navigation and selection.
    ///
    /// After an error the augmentation is sent [`Signal::Cancel`]. A hidden augmentation is sent [`Signal::Leave`] at
    /// the next tick, and then no presses, so that it only finishes what it has begun.
    fn handle(
        &mut self,
        _signal: &Signal,
        _context: &mut Context<'_>,
    ) -> Result<Response, AugmentationError> {
        Ok(Response::Pass)
    }

    /// Whether the augmentation would look different in a new frame though nothing else has changed, as during an
    /// animation.
    fn needs_frame(&self) -> bool {
        false
    }

    /// Whether to update and draw the augmentation. No changes are kept for a hidden augmentation, which is told to
    /// resynchronise when it is shown again.
    fn is_visible(&self) -> bool {
        true
    }
}
