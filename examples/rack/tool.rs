//! A tool: dragging the handle at the end of the selected shelf changes its length.

use pleach::glam::DVec3;
use pleach::{
    Augmentation, AugmentationError, Constraint, Context, Drag, EditDrag, Instance, Press, Response, Scope,
    Signal, Snapping,
};

use crate::parts::{MIN_LENGTH, Shelf};

pub(crate) const STRETCH_ALL: &str = "rack:stretch-all";
pub(crate) const STRETCH_ONE: &str = "rack:stretch-one";
pub(crate) const HANDLE_RADIUS: f64 = 7.0;

#[derive(Default)]
pub(crate) struct Stretcher(Option<Stretch>);

struct Stretch {
    editing: EditDrag,
    shelf: Instance,
    before: Shelf,
    edge: [DVec3; 2],
    scope: Scope,
}

impl Stretch {
    fn begin(press: &Press, context: &Context<'_>) -> Option<Self> {
        let scopes = [(STRETCH_ONE, Scope::ThisInstance), (STRETCH_ALL, Scope::AllUses)];
        let (_, scope) = scopes.into_iter().find(|(action, _)| press.starts(action))?;
        let drag = Drag::new(press, context.input)?;
        let scene = context.document.scene();
        let (shelf, before) = Shelf::selected(scene)?;
        let edge = before.front_edge(scene, &shelf).ok()?;
        let is_on_handle = context.lens.project(edge[1])?.pixel.distance(drag.origin()) <= HANDLE_RADIUS;
        is_on_handle.then(|| Self { editing: EditDrag::new("Stretch", drag), shelf, before, edge, scope })
    }
}

impl Augmentation for Stretcher {
    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        self.0.take_if(|stretch| stretch.editing.drag().is_over());
        let Some(Stretch { editing, shelf, before, edge: [start, end], scope }) = &mut self.0 else {
            if let Signal::Press(press) = signal {
                self.0 = Stretch::begin(press, context);
            }
            return Ok(Response::claim_if(self.0.is_some()));
        };
        editing.track(signal, context, |edit, drag, lens| {
            let along = (*end - *start).normalize();
            let pulled = Constraint::Axis(along).motion(lens, *end, drag.offset()).dot(along);
            let length =
                Snapping::default().with_grid(10.0).snap_length(before.length + pulled).max(MIN_LENGTH);
            // When the drag is back at its start, nothing is edited, so the shelf stays shared.
            if length != before.length {
                Shelf { length, ..*before }.apply(edit, shelf, *scope)?;
            }
            Ok(())
        })
    }
}
