mod augmentations;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use pleach_augmentations::ViewCube;
use pleach_frame::{DrawStats, Frame, RenderError};
use pleach_geometry::Projection::{Orthographic, Perspective};
use pleach_geometry::glam::UVec2;
use pleach_geometry::{Aabb, require};
use pleach_scene::{Document, Instance, Scene};
use pleach_view::{
    Appearance, AugmentationId, Detail, DisplayStyle, Event, Key, Modifiers, StandardView, View, ViewState,
};
use web_time::Instant;

use super::builtins::{Builtins, own};
use super::document::SharedDocument;
use super::elements::saved_view_named;
use super::error::{Error, ErrorCode, Result, guarded};
use super::observers::Waker;
use super::tool::ToolAdapter;

/// A little under a thirtieth of a second.
const FRAME_TIME: Duration = Duration::from_millis(30);

/// The names on a smaller view cube cannot be read.
const MIN_CUBE_SIDE: u32 = 84;

const MODIFIER_KEYS: [Key; 4] = [Key::ShiftLeft, Key::ControlLeft, Key::AltLeft, Key::MetaLeft];

/// A handle of a view on a [`SharedDocument`], with all the built-in augmentations. It takes turns with the calls on its document.
#[derive(Clone)]
pub struct SharedView {
    document: SharedDocument,
    state: Arc<Mutex<State>>,
}

struct State {
    view: View,
    builtins: Builtins,
    tools: HashMap<u64, AugmentationId<ToolAdapter>>,
    last_tool: u64,
    /// What [`SharedView::set_modifiers`] was last given.
    modifiers: Modifiers,
    waker: Option<Waker>,
}

impl SharedView {
    /// A view of this size in device pixels, which shows the whole model.
    pub fn new(document: &SharedDocument, size: UVec2) -> Result<Self> {
        document.read(|own| {
            let mut view = View::new(size);
            view.set_detail(Detail::default().with_frame_time(FRAME_TIME))?;
            let builtins = Builtins::add_to(view.augmentations_mut());
            view.look_from_home(own.scene());
            view.fit_all(own.scene())?;
            let state = State {
                view,
                builtins,
                tools: HashMap::new(),
                last_tool: 0,
                modifiers: Modifiers::NONE,
                waker: None,
            };
            Ok(Self { document: document.clone(), state: Arc::new(Mutex::new(state)) })
        })
    }

    /// The document that the view shows.
    pub fn document(&self) -> &SharedDocument {
        &self.document
    }

    /// Reads the view, with the scene that it shows.
    pub fn read<T>(&self, read: impl FnOnce(&View, &Scene) -> Result<T>) -> Result<T> {
        self.read_state(|state, scene| read(&state.view, scene))
    }

    /// Calls `waker` whenever input or a change of the view or the document needs a tick or a frame, so that a host can sleep
    /// otherwise. That includes each edit of an open transaction.
    pub fn set_waker(&self, waker: Option<Waker>) -> Result<()> {
        waker.iter().for_each(|waker| self.document.add_waker(waker));
        self.read_state(|state, _| Ok(std::mem::replace(&mut state.waker, waker))).map(drop)
    }

    /// Changes the view.
    pub fn with<T>(&self, call: impl FnOnce(&mut View, &Scene) -> Result<T>) -> Result<T> {
        self.with_state(|state, scene| call(&mut state.view, scene))
    }

    /// Looks from a side, and fits the whole model. Only the isometric view is in perspective.
    pub fn look_from(&self, side: StandardView) -> Result<()> {
        self.with(|view, scene| {
            view.look_from(side, scene.up_axis());
            view.set_camera(view.camera().with_projection(if side == StandardView::Isometric {
                Perspective
            } else {
                Orthographic
            }));
            Ok(view.fit_all(scene)?)
        })
    }

    /// Fits these instances into the picture, or the whole model if there are none.
    pub fn fit(&self, instances: &[Instance]) -> Result<()> {
        self.with(|view, scene| {
            let mut aabb = Aabb::EMPTY;
            for instance in instances {
                aabb = aabb.union(view.lens().shown(scene).tight_bounds(&scene.follow(instance)?)?);
            }
            match instances {
                [] => view.fit_all(scene)?,
                _ => view.fit(aabb),
            }
            Ok(())
        })
    }

    /// Shows the document's saved view of this name.
    pub fn restore(&self, name: &str) -> Result<()> {
        self.with(|view, scene| {
            Ok(view.set_state(scene, &ViewState::of_saved(scene, saved_view_named(scene, name)?)?)?)
        })
    }

    /// Changes the display style.
    pub fn change_display(&self, change: impl FnOnce(&mut DisplayStyle)) -> Result<()> {
        self.with(|view, _| {
            let mut display = view.display();
            change(&mut display);
            Ok(view.set_display(display)?)
        })
    }

    /// Replaces the appearance by one that is made from it.
    pub fn change_appearance(
        &self,
        change: impl FnOnce(Appearance, &Scene) -> Result<Appearance>,
    ) -> Result<()> {
        self.with(|view, scene| {
            view.set_appearance(change(view.appearance().clone(), scene)?);
            Ok(())
        })
    }

    /// Shows only these instances, or draws the others faintly. `None` ends both.
    pub fn isolate(&self, instances: Option<&[Instance]>, ghosts_rest: bool) -> Result<()> {
        self.change_appearance(|appearance, scene| {
            let appearance = appearance.without_isolation();
            Ok(
                match instances
                    .map(|all| all.iter().map(|own| scene.follow(own)).collect::<Result<Vec<_>, _>>())
                    .transpose()?
                {
                    Some(all) if ghosts_rest => appearance.ghosting_all_but(all),
                    Some(all) => appearance.isolating(all),
                    None => appearance,
                },
            )
        })
    }

    /// Hides or shows instances in this view, and leaves the others as they are. What the document hides stays hidden.
    pub fn set_visible(&self, instances: &[Instance], is_visible: bool) -> Result<()> {
        self.change_appearance(|appearance, scene| {
            let alive =
                |all: &[Instance]| Vec::from_iter(all.iter().filter_map(|own| scene.follow(own).ok()));
            let given = instances.iter().map(|own| scene.follow(own)).collect::<Result<Vec<_>, _>>()?;
            let mut hidden = alive(appearance.hidden());
            if !is_visible {
                let known = HashSet::<_>::from_iter(hidden.clone());
                return Ok(
                    appearance.hiding(hidden.iter().chain(given.iter().filter(|own| !known.contains(own))))
                );
            }
            let shown = HashSet::<_>::from_iter(&given);
            let ways = HashSet::<_>::from_iter(given.iter().flat_map(Instance::ancestors));
            let mut kept = Vec::new();
            // A hidden group on the way passes its hiding on to its children.
            while let Some(own) = hidden.pop() {
                if own.ancestors().any(|above| shown.contains(above)) {
                    continue;
                }
                if ways.contains(&own) { hidden.extend(scene.child_instances(&own)?) } else { kept.push(own) }
            }
            let isolated = appearance.isolated().map(|own| [alive(own), given.clone()].concat());
            Ok(isolated.into_iter().fold(appearance.hiding(kept), Appearance::isolating))
        })
    }

    /// Takes the assembly apart, from 0 to 1. The steps are found when the model is assembled, and are kept until it is again.
    pub fn explode(&self, amount: f64) -> Result<()> {
        require((0.0..=1.0).contains(&amount), "the amount of an explosion", "from 0 to 1")?;
        self.change_appearance(|appearance, scene| {
            let kept = appearance.explosion().filter(|(_, before)| *before > 0.0).map(|(own, _)| own.clone());
            let explosion =
                kept.map_or_else(|| pleach_analysis::explode(scene, scene.root_instance()), Ok)?;
            Ok(appearance.exploded(&explosion, amount))
        })
    }

    /// Sets the size in device pixels, and the device pixel ratio. A small view gets a smaller view cube.
    pub fn resize(&self, size: UVec2, scale_factor: f64) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, _| {
            view.set_scale_factor(scale_factor)?;
            view.set_size(size);
            let side = (f64::from(size.min_element()) / scale_factor / 4.5) as u32;
            own(view.augmentations_mut(), builtins.view_cube).inset.side =
                side.clamp(MIN_CUBE_SIDE, ViewCube::default().inset.side);
            Ok(())
        })
    }

    /// Queues an input event for the next tick.
    pub fn push(&self, event: Event) -> Result<()> {
        self.with_state(|state, _| {
            if event == Event::FocusLost {
                state.modifiers = Modifiers::NONE;
            }
            Ok(state.view.push(event)?)
        })
    }

    /// Says which modifier keys are held, for a toolkit that reports them with each event and not as keys.
    pub fn set_modifiers(&self, modifiers: Modifiers) -> Result<()> {
        self.with_state(|state, _| {
            let before = std::mem::replace(&mut state.modifiers, modifiers);
            for key in MODIFIER_KEYS {
                match [before, modifiers].map(|held| held.contains(key.modifier())) {
                    [false, true] => state.view.push(Event::KeyDown(key))?,
                    [true, false] => state.view.push(Event::KeyUp(key))?,
                    _ => {}
                }
            }
            Ok(())
        })
    }

    /// Handles the queued events, and moves animations on.
    pub fn tick(&self) -> Result<()> {
        self.with_document(|view, document| Ok(view.tick(document, Instant::now()).map(drop)?))
    }

    /// Makes a frame for `draw`, and tells the view how long that took.
    pub fn draw(&self, draw: impl FnOnce(&Frame) -> Result<DrawStats, RenderError>) -> Result<()> {
        self.read_state(|State { view, .. }, scene| {
            let start = Instant::now();
            let frame = view.frame(scene)?;
            view.note_drawn(draw(&frame)?, start.elapsed());
            view.note_shown(&frame, Instant::now());
            Ok(())
        })
    }

    /// Asks for a frame, because a tool would now draw something else.
    pub fn request_frame(&self) -> Result<()> {
        self.with(|view, _| {
            view.augmentations_mut();
            Ok(())
        })
    }

    pub(super) fn with_document<T>(
        &self,
        call: impl FnOnce(&mut View, &mut Document) -> Result<T>,
    ) -> Result<T> {
        self.document.tick(|document| call(&mut self.lock()?.view, document))
    }

    fn with_state<T>(&self, call: impl FnOnce(&mut State, &Scene) -> Result<T>) -> Result<T> {
        let (value, waker) = self.read_state(|state, scene| {
            let value = call(state, scene)?;
            Ok((
                value,
                state.waker.clone().filter(|_| state.view.needs_tick(scene) || state.view.needs_frame(scene)),
            ))
        })?;
        waker.map_or(Ok(()), |wake| guarded(|| wake())).map(|()| value)
    }

    /// Does not wake the host.
    fn read_state<T>(&self, call: impl FnOnce(&mut State, &Scene) -> Result<T>) -> Result<T> {
        self.document.read(|document| call(&mut *self.lock()?, document.scene()))
    }

    /// The caller holds the document, so only this thread can have the lock already.
    fn lock(&self) -> Result<MutexGuard<'_, State>> {
        let message = "the view is busy with the call that this callback is part of, so use the canvas or the context, or wait until that returns";
        self.state.try_lock().ok_or_else(|| Error::new(ErrorCode::Reentered, message))
    }
}

impl fmt::Debug for SharedView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedView").field("document", &self.document).finish_non_exhaustive()
    }
}
