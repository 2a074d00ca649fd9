use pleach_geometry::glam::DVec2;
use pleach_scene::{Document, Instance, SceneError, Subshape};
use rustc_hash::FxHashSet;

use crate::augmentation::{Context, Response};
use crate::error::ViewError;
use crate::input::{Drag, DragStep, Press, Signal, actions};
use crate::picking::{PickOptions, Region};

/// A lasso takes a new corner when the pointer is this many pixels from the last.
const LASSO_STEP: f64 = 2.0;

const MERGES: [(&str, Merge); 3] = [
    (actions::SELECT, Merge::Replace),
    (actions::SELECT_ADD, Merge::Add),
    (actions::SELECT_TOGGLE, Merge::Toggle),
];

/// How a view selects. Its [`Bindings`](crate::Bindings) say with which input.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Selector {
    /// Whether input changes the selection at all.
    pub is_enabled: bool,
    /// How the view picks: for selecting, and also for hover, pointer events and navigation. If it asks for
    /// subshapes, those are selected in place of instances.
    pub picking: PickOptions,
    /// What a drag draws.
    pub band: Band,
}

/// The outline that a drag draws to select.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Band {
    /// A rectangle.
    #[default]
    Box,
    /// The pointer's own trail.
    Lasso,
}

/// Turns signals into selections.
#[derive(Debug, Default)]
pub(crate) struct Selecting {
    grip: Option<Grip>,
    /// The items from which the selection has stepped up to their ancestors.
    below: Vec<Instance>,
}

#[derive(Debug)]
struct Grip {
    drag: Drag,
    merge: Merge,
    /// Empty for a box.
    lasso: Vec<DVec2>,
}

#[derive(Debug, Clone, Copy)]
enum Merge {
    Replace,
    Add,
    Toggle,
}

impl Selector {
    /// One that leaves the selection alone.
    pub fn disabled() -> Self {
        Self { is_enabled: false, ..Self::default() }
    }

    /// Sets [`picking`](Self::picking).
    #[must_use]
    pub fn with_picking(self, picking: PickOptions) -> Self {
        Self { picking, ..self }
    }

    /// Sets [`band`](Self::band).
    #[must_use]
    pub fn with_band(self, band: Band) -> Self {
        Self { band, ..self }
    }
}

impl Default for Selector {
    fn default() -> Self {
        Self { is_enabled: true, picking: PickOptions::default(), band: Band::default() }
    }
}

impl Selecting {
    pub(crate) fn band(&self) -> Option<Region> {
        self.grip.as_ref().filter(|grip| grip.drag.is_dragging())?.region().ok()
    }

    pub(crate) fn handle(
        &mut self,
        settings: &Selector,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<Response, ViewError> {
        let Some(mut grip) = self.grip.take() else {
            if let Signal::Press(press) = signal
                && settings.is_enabled
            {
                self.press(settings, press, context)?;
            }
            return Ok(Response::Pass);
        };
        let was_shown = grip.drag.is_dragging();
        let step = grip.drag.track(signal, context.input);
        context.wishes.frame |= step.is_some() && (was_shown || grip.drag.is_dragging());
        match step {
            // A locked pointer looks around.
            Some(DragStep::Start) if context.input.is_pointer_locked() => return Ok(Response::Pass),
            Some(DragStep::Click) if settings.is_enabled => grip.click(context)?,
            Some(DragStep::Commit) if settings.is_enabled => grip.sweep(context)?,
            Some(DragStep::Start | DragStep::Move) => grip.extend_lasso(),
            _ => {}
        }
        self.grip = Some(grip).filter(|grip| !grip.drag.is_over());
        Ok(Response::claim_if(matches!(step, Some(DragStep::Start | DragStep::Move | DragStep::Cancel))))
    }

    fn press(
        &mut self,
        settings: &Selector,
        press: &Press,
        context: &mut Context<'_>,
    ) -> Result<(), SceneError> {
        let document = &mut *context.document;
        if let Some((_, merge)) = MERGES.into_iter().find(|(action, _)| press.starts(action)) {
            let is_lasso =
                (settings.band == Band::Lasso) != context.input.actions().is_held(actions::SWITCH_BAND);
            let lasso = press.position.filter(|_| is_lasso).into_iter().collect();
            self.grip = Drag::new(press, context.input).map(|drag| Grip { drag, merge, lasso });
        } else if press.starts(actions::SELECT_PARENT) {
            self.step_up(document);
        } else if press.starts(actions::SELECT_CHILD) {
            self.step_down(document)?;
        } else if press.starts(actions::SELECT_NEXT) || press.starts(actions::SELECT_PREVIOUS) {
            step_sideways(document, press.starts(actions::SELECT_NEXT))?;
        } else if press.starts(actions::SELECT_ALL) {
            let all = selectable_children(document, document.scene().root_instance())?;
            document.selection_mut().set(all)?;
        } else if press.starts(actions::CANCEL) {
            document.selection_mut().clear();
        }
        Ok(())
    }

    fn step_up(&mut self, document: &mut Document) {
        if self.way_down(document).is_none() {
            self.below = document.scene().selection().iter().cloned().collect();
        }
        document.selection_mut().select_parents();
    }

    fn step_down(&self, document: &mut Document) -> Result<(), SceneError> {
        match self.way_down(document) {
            Some(children) => document.selection_mut().set(children),
            None => document.selection_mut().select_children(),
        }
    }

    /// The next step toward the items that it came up from, if the selection is still just what lies above them.
    fn way_down(&self, document: &Document) -> Option<Vec<Instance>> {
        let selection = document.scene().selection();
        let mut holders = FxHashSet::default();
        let toward = |item: &Instance| {
            let levels = item.ancestors().position(|ancestor| selection.contains(ancestor))?;
            holders.extend(item.ancestors().nth(levels).cloned());
            item.ancestors()
                .nth(levels.saturating_sub(1))
                .filter(|next| document.scene().is_alive(next))
                .cloned()
        };
        let children: Vec<_> = self.below.iter().map(toward).collect::<Option<_>>()?;
        (holders.len() == selection.len() && children.iter().any(|child| !selection.contains(child)))
            .then_some(children)
    }
}

impl Grip {
    fn extend_lasso(&mut self) {
        if self.lasso.last().is_some_and(|last| last.distance(self.drag.position()) >= LASSO_STEP) {
            self.lasso.push(self.drag.position());
        }
    }

    fn region(&self) -> Result<Region, ViewError> {
        match self.lasso.is_empty() {
            true => Region::rectangle(self.drag.origin(), self.drag.position()),
            false => Region::polygon(self.lasso.iter().copied()),
        }
    }

    fn click(&self, context: &mut Context<'_>) -> Result<(), ViewError> {
        let hit = context.pick(self.drag.origin())?;
        Ok(match context.picking.subshapes.is_empty() {
            true => self.merge.instances(context.document, hit.map(|hit| hit.instance)),
            false => self
                .merge
                .subshapes(context.document, hit.and_then(|hit| Some((hit.instance, hit.subshape?)))),
        }?)
    }

    fn sweep(&self, context: &mut Context<'_>) -> Result<(), ViewError> {
        let region = self.region()?;
        let scene = context.document.scene();
        let Context { lens, picking, .. } = &*context;
        if picking.subshapes.is_empty() {
            let found = lens.instances_in(scene, &region, picking)?;
            return Ok(self.merge.instances(context.document, found)?);
        }
        let found = lens.subshapes_in(scene, &region, picking)?;
        Ok(self.merge.subshapes(context.document, found)?)
    }
}

impl Merge {
    fn instances(
        self,
        document: &mut Document,
        found: impl IntoIterator<Item = Instance>,
    ) -> Result<(), SceneError> {
        match self {
            Self::Replace => document.selection_mut().set(found),
            Self::Add => document.selection_mut().add(found),
            Self::Toggle => document.selection_mut().toggle(found),
        }
    }

    fn subshapes(
        self,
        document: &mut Document,
        found: impl IntoIterator<Item = (Instance, Subshape)>,
    ) -> Result<(), SceneError> {
        match self {
            Self::Replace => document.selection_mut().set_subshapes(found),
            Self::Add => document.selection_mut().add_subshapes(found),
            Self::Toggle => document.selection_mut().toggle_subshapes(found),
        }
    }
}

/// Goes round among the siblings of the active item, or without one, among the children of the root.
fn step_sideways(document: &mut Document, is_forward: bool) -> Result<(), SceneError> {
    let scene = document.scene();
    let active = document.scene().selection().active();
    let mut siblings =
        selectable_children(document, active.and_then(Instance::parent).unwrap_or(scene.root_instance()))?;
    if !is_forward {
        siblings.reverse();
    }
    let after = siblings.iter().skip_while(|&sibling| Some(sibling) != active).nth(1);
    after.or(siblings.first()).map_or(Ok(()), |next| document.selection_mut().set([next]))
}

fn selectable_children(document: &Document, parent: &Instance) -> Result<Vec<Instance>, SceneError> {
    let scene = document.scene();
    let is_selectable = |child: &Instance| scene.look(child).is_ok_and(|look| look.visible && look.pickable);
    Ok(scene.child_instances(parent)?.filter(is_selectable).collect())
}
