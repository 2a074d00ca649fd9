//! Selection by click, box, lasso and keyboard.

use pleach_geometry::glam::DVec2;
use pleach_scene::{Document, Instance, SceneError, Subshape};
use rustc_hash::FxHashSet;

use crate::augmentation::{Context, Response};
use crate::camera::Lens;
use crate::error::ViewError;
use crate::input::{Drag, DragStep, Press, Signal, actions};
use crate::picking::{PickOptions, Region};

/// A lasso takes a new corner when the pointer is this many pixels from the last.
const MIN_LASSO_STEP: f64 = 2.0;

const SELECTION_MODES: [(&str, SelectionMode); 3] = [
    (actions::SELECT, SelectionMode::Replace),
    (actions::SELECT_ADD, SelectionMode::Add),
    (actions::SELECT_TOGGLE, SelectionMode::Toggle),
];

/// The selection settings of a view: selection by click, box and lasso. The view's [`Bindings`](crate::Bindings) say
/// with which input.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Selector {
    /// Whether input changes the selection at all.
    pub is_enabled: bool,
    /// How the view picks: for selecting, and also for hover, pointer events and navigation. If the options ask for
    /// subshapes, those are selected in place of instances.
    pub picking: PickOptions,
    /// Whether a drag draws a box or a lasso.
    pub band: Band,
}

/// The rubber band: the outline that a drag draws to select.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Band {
    /// A rectangle.
    #[default]
    Box,
    /// A lasso along the pointer's path.
    Lasso,
}

/// Turns signals into changes of the selection.
#[derive(Debug, Default)]
pub(crate) struct SelectionTool {
    active: Option<SelectionDrag>,
    /// The items from which the selection has stepped up to their ancestors.
    stepped_up_from: Vec<Instance>,
}

#[derive(Debug)]
struct SelectionDrag {
    drag: Drag,
    mode: SelectionMode,
    /// Empty for a box.
    lasso: Vec<DVec2>,
}

#[derive(Debug, Clone, Copy)]
enum SelectionMode {
    Replace,
    Add,
    Toggle,
}

impl Selector {
    /// A selector that leaves the selection alone.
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

impl SelectionTool {
    pub(crate) fn band(&self) -> Option<Region> {
        self.active.as_ref().filter(|active| active.drag.is_dragging())?.region().ok()
    }

    pub(crate) fn handle(
        &mut self,
        settings: &Selector,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<Response, ViewError> {
        let Some(mut active) = self.active.take() else {
            if let Signal::Press(press) = signal
                && settings.is_enabled
            {
                self.press(settings, press, context)?;
            }
            return Ok(Response::Pass);
        };
        let was_shown = active.drag.is_dragging();
        let step = active.drag.track(signal, context.input);
        context.requests.frame |= step.is_some() && (was_shown || active.drag.is_dragging());
        match step {
            // A locked pointer looks around.
            Some(DragStep::Start) if context.input.is_pointer_locked() => return Ok(Response::Pass),
            Some(DragStep::Click) if settings.is_enabled => active.click(context)?,
            Some(DragStep::Commit) if settings.is_enabled => active.select_area(context)?,
            Some(DragStep::Start | DragStep::Move) => active.extend_lasso(),
            _ => {}
        }
        if !active.drag.is_over() {
            self.active = Some(active);
        }
        Ok(Response::claim_if(matches!(step, Some(DragStep::Start | DragStep::Move | DragStep::Cancel))))
    }

    fn press(
        &mut self,
        settings: &Selector,
        press: &Press,
        context: &mut Context<'_>,
    ) -> Result<(), SceneError> {
        let document = &mut *context.document;
        if let Some((_, mode)) = SELECTION_MODES.into_iter().find(|(action, _)| press.starts(action)) {
            let is_lasso =
                (settings.band == Band::Lasso) != context.input.actions().is_held(actions::SWITCH_BAND);
            let lasso = if is_lasso { Vec::from_iter(press.position) } else { Vec::new() };
            self.active = Drag::new(press, context.input).map(|drag| SelectionDrag { drag, mode, lasso });
        } else if press.starts(actions::SELECT_PARENT) {
            self.step_up(document);
        } else if press.starts(actions::SELECT_CHILD) {
            self.step_down(document)?;
        } else if press.starts(actions::SELECT_NEXT) || press.starts(actions::SELECT_PREVIOUS) {
            step_sideways(document, context.lens, press.starts(actions::SELECT_NEXT))?;
        } else if press.starts(actions::SELECT_ALL) {
            let all = selectable_children(document, context.lens, document.scene().root_instance())?;
            document.selection_mut().set(all)?;
        } else if press.starts(actions::CANCEL) {
            document.selection_mut().clear();
        }
        Ok(())
    }

    fn step_up(&mut self, document: &mut Document) {
        if self.next_step_down(document).is_none() {
            self.stepped_up_from = document.scene().selection().iter().cloned().collect();
        }
        document.selection_mut().select_parents();
    }

    fn step_down(&self, document: &mut Document) -> Result<(), SceneError> {
        match self.next_step_down(document) {
            Some(children) => document.selection_mut().set(children),
            None => document.selection_mut().select_children(),
        }
    }

    /// The next step down toward `stepped_up_from`, if the selection still consists of just those items' ancestors.
    fn next_step_down(&self, document: &Document) -> Option<Vec<Instance>> {
        let selection = document.scene().selection();
        let mut selected_ancestors = FxHashSet::default();
        let toward = |item: &Instance| {
            let levels = item.ancestors().position(|ancestor| selection.contains(ancestor))?;
            selected_ancestors.extend(item.ancestors().nth(levels).cloned());
            item.ancestors()
                .nth(levels.saturating_sub(1))
                .filter(|next| document.scene().is_alive(next))
                .cloned()
        };
        let children: Vec<_> = self.stepped_up_from.iter().map(toward).collect::<Option<_>>()?;
        (selected_ancestors.len() == selection.len()
            && children.iter().any(|child| !selection.contains(child)))
        .then_some(children)
    }
}

impl SelectionDrag {
    fn extend_lasso(&mut self) {
        if self.lasso.last().is_some_and(|last| last.distance(self.drag.position()) >= MIN_LASSO_STEP) {
            self.lasso.push(self.drag.position());
        }
    }

    fn region(&self) -> Result<Region, ViewError> {
        if self.lasso.is_empty() {
            Region::rectangle(self.drag.origin(), self.drag.position())
        } else {
            Region::polygon(self.lasso.iter().copied())
        }
    }

    fn click(&self, context: &mut Context<'_>) -> Result<(), ViewError> {
        let hit = context.pick(self.drag.origin())?;
        if context.picking.subshapes.is_empty() {
            return Ok(self.mode.instances(context.document, hit.map(|hit| hit.instance))?);
        }
        let found = hit.and_then(|hit| Some((hit.instance, hit.subshape?)));
        Ok(self.mode.subshapes(context.document, found)?)
    }

    fn select_area(&self, context: &mut Context<'_>) -> Result<(), ViewError> {
        let region = self.region()?;
        let scene = context.document.scene();
        let Context { lens, picking, .. } = &*context;
        if picking.subshapes.is_empty() {
            let found = lens.instances_in(scene, &region, picking)?;
            return Ok(self.mode.instances(context.document, found)?);
        }
        let found = lens.subshapes_in(scene, &region, picking)?;
        Ok(self.mode.subshapes(context.document, found)?)
    }
}

impl SelectionMode {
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

/// Cycles through the siblings of the active item, or without an active item, through the children of the root.
fn step_sideways(document: &mut Document, lens: &Lens, is_forward: bool) -> Result<(), SceneError> {
    let scene = document.scene();
    let active = document.scene().selection().active();
    let mut siblings = selectable_children(
        document,
        lens,
        active.and_then(Instance::parent).unwrap_or(scene.root_instance()),
    )?;
    if !is_forward {
        siblings.reverse();
    }
    let after = siblings.iter().skip_while(|&sibling| Some(sibling) != active).nth(1);
    after.or(siblings.first()).map_or(Ok(()), |next| document.selection_mut().set([next]))
}

fn selectable_children(
    document: &Document,
    lens: &Lens,
    parent: &Instance,
) -> Result<Vec<Instance>, SceneError> {
    let scene = document.scene();
    let is_selectable =
        |child: &Instance| scene.look(child).is_ok_and(|look| look.pickable) && lens.shows(scene, child);
    Ok(scene.child_instances(parent)?.filter(is_selectable).collect())
}
