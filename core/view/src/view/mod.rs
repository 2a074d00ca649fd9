//! `View`, which ties the other modules together: events in, frames out.

mod camera;
mod completion;
mod dispatch;
mod fixed_step;
mod frames;
mod hover;
mod lens_sync;
mod level_of_detail;
mod pointer;
mod reports;
mod state;
mod stereo;
mod ticks;

use std::sync::Arc;

use pleach_frame::{Lighting, Samples};
use pleach_geometry::glam::UVec2;
use pleach_geometry::{Color, Plane};
use pleach_scene::{Hit, Instance, Scene};

use crate::appearance::{StandIns, Transition};
use crate::augmentation::{Augmentations, Fonts};
use crate::camera::{Lens, Viewport};
use crate::display::{DisplayStyle, Theme};
use crate::error::{ViewError, require, require_positive, require_scale_factor};
use crate::input::{Bindings, EventQueue, Input, MultiTouch, Trigger};
use crate::lod::{BudgetController, Refiner};
use crate::navigation::{Flight, Navigation, Navigator};
use crate::picking::{PickCache, Region};
use crate::tools::{SelectionTool, Selector};

use completion::Completion;
use dispatch::Capture;
pub use fixed_step::FixedStep;
use frames::FrameState;
use hover::HoverKey;
use pointer::PointerTracker;
pub use stereo::Eye;
use ticks::TickState;

/// A viewer of a scene: a camera and a viewport, with input, picking and augmentations.
///
/// The host owns the loop. It [pushes](Self::push) events, [ticks](Self::tick), and makes a [frame](Self::frame) when
/// one is [needed](Self::needs_frame). A view borrows the scene for each call, so any number can show one scene.
///
/// ```
/// use pleach::{Document, Event, Key, View};
///
/// let mut document = Document::new(pleach::sample::car());
/// let mut view = View::new([800, 600]);
/// view.fit_all(document.scene())?;
/// view.push(Event::KeyDown(Key::BracketRight))?;
/// view.tick(&mut document, std::time::Instant::now())?;
/// assert_eq!(document.scene().selection().len(), 1);
///
/// let frame = view.frame(document.scene())?;
/// assert!(frame.size == view.size() && !view.needs_frame(document.scene()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct View {
    lens: Lens,
    background: Color,
    lighting: Lighting,
    display: DisplayStyle,
    fonts: Fonts,
    samples: Samples,
    /// The view's own clip planes, without those of augmentations.
    clip_planes: Vec<Plane>,
    augmentations: Augmentations,
    navigation: Navigation,
    selector: Selector,

    queue: EventQueue,
    input: Input,
    pick_cache: PickCache,
    /// Those that the cached pick and hover have seen.
    picked_stand_ins: Arc<[StandIns]>,
    pointer_tracker: PointerTracker,
    navigator: Navigator,
    selection_tool: SelectionTool,
    flight: Option<Flight>,
    transition: Option<Transition>,
    capture: Capture,
    ticks: TickState,
    frames: FrameState,
    completion: Completion,
    budget_controller: BudgetController,
    refiner: Refiner,
    /// Whether a frame is needed for a change that shows neither in the scene's revision nor in the lens.
    is_stale: bool,
    /// `None` if hover must be found again.
    hover_key: Option<HoverKey>,
    /// The first error of this tick.
    tick_error: Option<ViewError>,
}

impl View {
    /// A view of this size in device pixels, with a scale factor of 1, the default camera, a slate background and no
    /// augmentations.
    pub fn new(size: impl Into<UVec2>) -> Self {
        Self {
            lens: Lens::new(Viewport::new(size.into())),
            background: Theme::default().background(),
            lighting: Lighting::default(),
            display: DisplayStyle::default(),
            fonts: Fonts::default(),
            samples: Samples::default(),
            clip_planes: Vec::new(),
            augmentations: Augmentations::default(),
            navigation: Navigation::default(),
            selector: Selector::default(),
            queue: EventQueue::default(),
            input: Input::default(),
            pick_cache: PickCache::default(),
            picked_stand_ins: Arc::default(),
            pointer_tracker: PointerTracker::default(),
            navigator: Navigator::default(),
            selection_tool: SelectionTool::default(),
            flight: None,
            transition: None,
            capture: Capture::default(),
            ticks: TickState::default(),
            frames: FrameState::default(),
            completion: Completion::default(),
            budget_controller: BudgetController::default(),
            refiner: Refiner::default(),
            is_stale: false,
            hover_key: None,
            tick_error: None,
        }
    }

    /// The view's present lens: for projecting, for rays and for picks.
    pub fn lens(&self) -> &Lens {
        &self.lens
    }

    /// The augmentations.
    pub fn augmentations(&self) -> &Augmentations {
        &self.augmentations
    }

    /// The augmentations, to add, change or remove one. The view then needs a frame.
    pub fn augmentations_mut(&mut self) -> &mut Augmentations {
        self.invalidate();
        &mut self.augmentations
    }

    /// Requests a frame. Segments on the screen may change, so hover must be found again too.
    fn invalidate(&mut self) {
        self.is_stale = true;
        self.hover_key = None;
    }

    fn note_error(&mut self, error: ViewError) {
        self.tick_error.get_or_insert(error);
    }
}

/// # The picture
impl View {
    /// Width and height in device pixels.
    pub fn size(&self) -> UVec2 {
        self.lens.viewport().size
    }

    /// Resizes the view at once, whereas [`Event::Resized`](crate::Event::Resized) waits for a tick. The camera keeps
    /// its height, so a wider picture shows more.
    pub fn set_size(&mut self, size: impl Into<UVec2>) {
        self.lens.set_viewport(Viewport { size: size.into(), ..self.lens.viewport() });
    }

    /// Sets the device pixel ratio: device pixels for each logical pixel.
    pub fn set_scale_factor(&mut self, scale_factor: f64) -> Result<(), ViewError> {
        require_scale_factor(scale_factor, "a scale factor")?;
        self.lens.set_viewport(Viewport { scale_factor, ..self.lens.viewport() });
        Ok(())
    }

    /// Limits how many pixels a frame has for each logical pixel. Beyond that, the host must stretch the picture.
    pub fn set_max_pixel_ratio(&mut self, max_pixel_ratio: Option<f64>) -> Result<(), ViewError> {
        max_pixel_ratio.map_or(Ok(()), |ratio| require_scale_factor(ratio, "a pixel ratio"))?;
        self.lens.set_viewport(Viewport { max_pixel_ratio, ..self.lens.viewport() });
        Ok(())
    }

    /// Fixes the picture's ratio of width to height. The rest of the view becomes letterbox bars in the background
    /// colour.
    pub fn set_aspect(&mut self, aspect: Option<f64>) -> Result<(), ViewError> {
        aspect.map_or(Ok(()), |aspect| require_positive(aspect, "an aspect"))?;
        self.lens.set_viewport(Viewport { aspect, ..self.lens.viewport() });
        Ok(())
    }

    /// The background colour.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets the background, which may be translucent.
    pub fn set_background(&mut self, background: Color) -> Result<(), ViewError> {
        let is_valid = background.is_finite() && (0.0..=1.0).contains(&background.a);
        require(is_valid, "a background", "finite, with an opacity from 0 to 1")?;
        self.is_stale |= std::mem::replace(&mut self.background, background) != background;
        Ok(())
    }

    /// The lights, which move with the camera. [`DisplayStyle::scene_lights`] puts a scene's own in their place.
    pub fn lighting(&self) -> &Lighting {
        &self.lighting
    }

    /// Replaces the lights.
    pub fn set_lighting(&mut self, lighting: Lighting) -> Result<(), ViewError> {
        lighting.validate()?;
        self.is_stale |= std::mem::replace(&mut self.lighting, lighting) != self.lighting;
        Ok(())
    }

    /// How the scene is drawn.
    pub fn display(&self) -> DisplayStyle {
        self.display
    }

    /// Sets how the scene is drawn. A [`DisplayMode`](crate::DisplayMode) alone will do, and resets the rest.
    pub fn set_display(&mut self, display: impl Into<DisplayStyle>) -> Result<(), ViewError> {
        let display = display.into();
        display.validate()?;
        self.is_stale |= std::mem::replace(&mut self.display, display) != display;
        Ok(())
    }

    /// Replaces the fonts of the view's augmentations.
    pub fn set_fonts(&mut self, fonts: Fonts) {
        self.fonts = fonts;
        self.augmentations_mut().force_resync();
    }

    /// The multisampling (MSAA) of frames.
    pub fn samples(&self) -> Samples {
        self.samples
    }

    /// Sets the multisampling (MSAA) of frames.
    pub fn set_samples(&mut self, samples: Samples) {
        self.is_stale |= std::mem::replace(&mut self.samples, samples) != samples;
    }
}

/// # Input
impl View {
    /// The pointer, the keys and the actions, as of the last tick.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Which input triggers which action.
    pub fn bindings(&self) -> &Bindings {
        &self.input.bindings
    }

    /// The bindings, to change or replace them. A held source keeps its actions until it is released.
    pub fn bindings_mut(&mut self) -> &mut Bindings {
        &mut self.input.bindings
    }

    /// Says what several fingers at once mean.
    pub fn set_multi_touch(&mut self, multi_touch: MultiTouch) {
        self.input.multi_touch = multi_touch;
    }

    /// The camera controls.
    pub fn navigation(&self) -> &Navigation {
        &self.navigation
    }

    /// Sets the camera controls. Their limits hold from the next tick on, whatever moves the camera.
    pub fn set_navigation(&mut self, navigation: Navigation) -> Result<(), ViewError> {
        navigation.validate()?;
        self.navigation = navigation;
        self.hover_key = None;
        Ok(())
    }

    /// The selection settings.
    pub fn selector(&self) -> &Selector {
        &self.selector
    }

    /// Sets the selection settings.
    pub fn set_selector(&mut self, selector: Selector) -> Result<(), ViewError> {
        selector.picking.validate()?;
        self.selector = selector;
        self.hover_key = None;
        Ok(())
    }

    /// The rubber band: the box or the lasso that is being drawn.
    pub fn band(&self) -> Option<Region> {
        self.selection_tool.band()
    }

    /// What the pointer was over in the scene at the last tick, unless that has since been deleted, hidden or made
    /// unpickable.
    pub fn hover(&self, scene: &Scene) -> Option<&Hit> {
        self.pointer_tracker.hover(&self.lens.shown(scene))
    }

    /// The triggers of the instances under the pointer that are within their maximum distance, from the part upward. A
    /// tooltip shows these.
    pub fn hover_triggers(&self, scene: &Scene) -> &[(Instance, Trigger)] {
        self.pointer_tracker.triggers(&self.lens.shown(scene))
    }

    /// How many picks by pixel the view's input handling has made so far.
    #[doc(hidden)]
    pub fn pick_count(&self) -> u64 {
        self.pick_cache.picks
    }
}
