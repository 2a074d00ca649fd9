use std::sync::{Arc, Weak};

use pleach_geometry::Camera;
use pleach_geometry::glam::DVec2;
use pleach_scene::Hit;
use pleach_view::{
    Augmentation, AugmentationError, Context, Lens, Modifiers, PickOptions, Response, Segment, Signal, Update,
};

use super::canvas::{Canvas, Lease};
use super::document::{SharedDocument, Token};
use super::error::{Result, guarded};

/// An augmentation in another language. It draws anew for each frame, and needs no segments of its own.
pub trait Tool: Send + 'static {
    /// Draws the overlay. The document can be read, and not changed.
    fn draw(&mut self, canvas: &Canvas) -> Result<()>;

    /// Handles a signal, as [`Augmentation::handle`] does. The document can be read and changed through its handles.
    ///
    /// A transaction may stay open from a press to its release. It is rolled back if this call fails.
    fn handle(&mut self, signal: &Signal, context: &ToolContext) -> Result<Response>;
}

/// What a [`Tool`] knows of its view while it handles a signal. Each method fails once the callback has returned.
#[derive(Debug, Clone)]
pub struct ToolContext {
    document: SharedDocument,
    state: Lease<ContextState>,
}

struct ContextState {
    lens: Arc<Lens>,
    picking: PickOptions,
    pointer: Option<DVec2>,
    modifiers: Modifiers,
    camera: Option<Camera>,
    wants_frame: bool,
}

/// Makes a [`Tool`] an augmentation.
pub(super) struct ToolAdapter {
    tool: Box<dyn Tool>,
    document: SharedDocument,
    segments: Vec<Segment>,
    /// The last transaction that the tool began.
    transaction: Weak<Token>,
}

impl ToolContext {
    /// The document that the view shows.
    pub fn document(&self) -> &SharedDocument {
        &self.document
    }

    /// The view's lens.
    pub fn lens(&self) -> Result<Arc<Lens>> {
        self.state.with(|state| Arc::clone(&state.lens))
    }

    /// The pixel of the pointer, if that is in the view.
    pub fn pointer(&self) -> Result<Option<DVec2>> {
        self.state.with(|state| state.pointer)
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Result<Modifiers> {
        self.state.with(|state| state.modifiers)
    }

    /// Picks at a pixel, as a click would.
    pub fn pick(&self, pixel: DVec2) -> Result<Option<Hit>> {
        let (lens, picking) = self.state.with(|state| (Arc::clone(&state.lens), state.picking.clone()))?;
        self.document.read(|document| Ok(lens.pick(document.scene(), pixel, &picking)?))
    }

    /// Replaces the view's camera, once the callback has returned.
    pub fn set_camera(&self, camera: Camera) -> Result<()> {
        self.state.with(|state| state.camera = Some(camera))
    }

    /// Asks for a frame, because the tool would now draw something else. A claim does so too.
    pub fn request_frame(&self) -> Result<()> {
        self.state.with(|state| state.wants_frame = true)
    }
}

impl ToolAdapter {
    pub(super) fn new(tool: Box<dyn Tool>, document: SharedDocument) -> Self {
        Self { tool, document, segments: Vec::new(), transaction: Weak::new() }
    }
}

/// A view may end in the middle of a drag. The document rolls back a gesture whose token is gone.
impl Drop for ToolAdapter {
    fn drop(&mut self) {
        drop(self.transaction.upgrade().and_then(|token| token.try_lock()?.take()));
    }
}

impl Augmentation for ToolAdapter {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let canvas = Canvas::new(self.document.clone(), update);
        let drawn = guarded(|| self.tool.draw(&canvas));
        let segments = canvas.finish(update);
        self.segments = drawn.and(segments)?;
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let state = Lease::new(ContextState {
            lens: context.lens.clone().into(),
            picking: context.picking.clone(),
            pointer: context.input.pointer().map(|pointer| pointer.position),
            modifiers: context.input.modifiers(),
            camera: None,
            wants_frame: false,
        });
        let lent = ToolContext { document: self.document.clone(), state };
        let earlier = self.document.open_transaction(context.document);
        let response = self.document.lend(context.document, || self.tool.handle(signal, &lent));
        let ContextState { camera, wants_frame, .. } = lent.state.end()?;

        let open = self.document.open_transaction(context.document);
        if let Some(begun) = open.filter(|open| earlier.is_none_or(|earlier| !Arc::ptr_eq(open, &earlier))) {
            self.transaction = Arc::downgrade(&begun);
        }
        if response.is_err()
            && let Some(gesture) = self.transaction.upgrade().and_then(|token| token.lock().take())
        {
            context.document.cancel_gesture(gesture);
        }
        let response = response?;
        camera.into_iter().for_each(|camera| context.set_camera(camera));
        if wants_frame || response == Response::Claim {
            context.request_frame();
        }
        Ok(response)
    }
}
