use std::time::Instant;

use pleach_geometry::Camera;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Document, Hit};

use crate::camera::Lens;
use crate::error::ViewError;
use crate::input::Input;
use crate::picking::{PickCache, PickOptions};

/// What comes with each [`Signal`](crate::Signal). A handler edits the document and asks for things. It never draws.
#[derive(Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The document that the view shows.
    pub document: &'a mut Document,
    /// How the view sees it.
    pub lens: &'a Lens,
    /// The pointer, the keys and the actions, after the event that the signal came from.
    pub input: &'a Input,
    /// The options of the view's [`Selector`](crate::Selector), with which it picks.
    pub picking: &'a PickOptions,
    /// When that event happened.
    pub time: Instant,
    pub(crate) pick_cache: &'a mut PickCache,
    /// Where the camera will be once any flight is over.
    pub(crate) destination: Camera,
    pub(crate) requests: Requests,
}

/// Whether a handler keeps a signal from those after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// They get it too.
    Pass,
    /// They do not. While a button is held, claiming its press or a move captures the pointer until all buttons are
    /// up, and the others are told to cancel. Claiming a key's press ends the actions that it began.
    ///
    /// Claiming a move while no button is held says that the pointer is over something of the handler's own. The scene
    /// then has no hover, and the augmentations after it are told that the pointer has left.
    ///
    /// Nobody can keep a leave or a cancel from the others, nor a release but that of a button that it has captured.
    Claim,
}

/// What a handler has asked of the view.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub(crate) frame: bool,
    pub(crate) camera: Option<CameraRequest>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum CameraRequest {
    Jump(Camera),
    Fly(Camera),
}

impl Context<'_> {
    /// What the view picks at a pixel. Handlers that ask about the same pixel share one pick.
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

    /// Starts a flight to another camera.
    pub fn fly_to(&mut self, camera: Camera) {
        self.requests.camera = Some(CameraRequest::Fly(camera));
    }
}

impl Response {
    /// A claim if the condition holds, and otherwise a pass.
    pub fn claim_if(is_claimed: bool) -> Self {
        if is_claimed { Self::Claim } else { Self::Pass }
    }
}
