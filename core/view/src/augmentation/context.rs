//! What a handler gets with a signal, and what it answers.

use pleach_geometry::Camera;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Document, Hit};
use web_time::Instant;

use crate::appearance::Appearance;
use crate::camera::Lens;
use crate::error::ViewError;
use crate::input::Input;
use crate::picking::{PickCache, PickOptions};

/// What a handler gets with each [`Signal`](crate::Signal). A handler edits the document, and requests frames and
/// camera moves. It never draws.
#[derive(Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The document that the view shows.
    pub document: &'a mut Document,
    /// The view's camera and viewport.
    pub lens: &'a Lens,
    /// The pointer, the keys and the actions, after the event that the signal came from.
    pub input: &'a Input,
    /// The pick options of the view's [`Selector`](crate::Selector).
    pub picking: &'a PickOptions,
    /// When the signal's event happened.
    pub time: Instant,
    pub(crate) pick_cache: &'a mut PickCache,
    /// Where the camera will be once any flight is over.
    pub(crate) destination: Camera,
    pub(crate) requests: Requests,
}

/// Whether a handler consumes a signal, so that later handlers do not get it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// Later handlers get the signal too.
    Pass,
    /// Later handlers do not get the signal. While a button is held, claiming its press or a move captures the pointer
    /// until all buttons are up, and the other handlers are told to cancel. Claiming a key's press ends the actions
    /// that it began.
    ///
    /// Claiming a move while no button is held says that the pointer is over something of the handler's own. The scene
    /// then has no hover, and the augmentations after the handler are told that the pointer has left.
    ///
    /// [`Signal::Leave`](crate::Signal::Leave) and [`Signal::Cancel`](crate::Signal::Cancel) reach every handler,
    /// claimed or not. So does a release, except that of a button while the pointer is captured.
    Claim,
}

/// What a handler has requested of the view.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub(crate) frame: bool,
    pub(crate) camera: Option<CameraRequest>,
    pub(crate) appearance: Option<Appearance>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum CameraRequest {
    Jump(Camera),
    Fly(Camera),
    /// Looking as this camera does, or else as the view is going to.
    FlyToAll(Option<Camera>),
}

impl Context<'_> {
    /// Picks at a pixel, with the view's options. Handlers that ask about the same pixel share one pick.
    pub fn pick(&mut self, pixel: DVec2) -> Result<Option<Hit>, ViewError> {
        self.pick_cache.pick(self.lens, self.document.scene(), pixel, self.picking)
    }

    /// Asks for a frame. Changes to the document or the camera do that by themselves.
    pub fn request_frame(&mut self) {
        self.requests.frame = true;
    }

    /// Replaces the camera, once the handler has returned.
    pub fn set_camera(&mut self, camera: Camera) {
        self.requests.camera = Some(CameraRequest::Jump(camera));
    }

    /// Replaces the view's appearance, once the handler has returned.
    pub fn set_appearance(&mut self, appearance: Appearance) {
        self.requests.appearance = Some(appearance);
    }

    /// Starts a flight to another camera.
    pub fn fly_to(&mut self, camera: Camera) {
        self.requests.camera = Some(CameraRequest::Fly(camera));
    }

    /// The camera at the end of the present flight, or else the present one.
    pub fn destination(&self) -> Camera {
        self.destination
    }

    /// Starts a flight to where everything fills the picture, seen as this camera looks.
    pub fn fly_to_all(&mut self, camera: Camera) {
        self.requests.camera = Some(CameraRequest::FlyToAll(Some(camera)));
    }
}

impl Response {
    /// A claim if the condition holds, and otherwise a pass.
    pub fn claim_if(is_claimed: bool) -> Self {
        if is_claimed { Self::Claim } else { Self::Pass }
    }
}
