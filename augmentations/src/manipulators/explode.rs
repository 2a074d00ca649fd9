//! The gizmo that edits the steps of an explosion.

use pleach_geometry::glam::{DMat3, DVec3};
use pleach_scene::{ExplodeMove, ExplodeStep, Explosion, Instance, Scene};
use pleach_view::{
    Appearance, Augmentation, AugmentationError, Context, Lens, Response, Segment, Signal, Snapping, Update,
    Watch,
};

use crate::manipulators::handles::{
    CoordinateSystem, Handle, HandleAction, HandleSet, HandleState, HandleStyle, Motion, RedrawKey,
};

const HANDLES: [Handle; 3] = [Handle::Arrow(0), Handle::Arrow(1), Handle::Arrow(2)];

/// Arrows on the selection that edit the view's [explosion](Appearance::exploded), and not the document.
///
/// A drag changes the last step so far in which the active item moves. If there is none, it adds a move to the present
/// step, or at the amount 0 a new first step. The step is shown complete, so that the items follow the pointer. A value can be
/// typed as for a [`Gizmo`](crate::Gizmo).
#[derive(Debug)]
#[non_exhaustive]
pub struct ExplodeTool {
    /// The style of the arrows.
    pub style: HandleStyle,
    /// The snapping of drags.
    pub snapping: Snapping,
    /// Whether the tool is drawn.
    pub is_visible: bool,
    handles: HandleState,
    /// The appearance as it was when an arrow was grabbed.
    initial: Option<Appearance>,
    watch: Watch<RedrawKey>,
    segment: [Segment; 1],
}

impl ExplodeTool {
    /// The arrow that is being dragged, or for which a value is being typed.
    pub fn held(&self) -> Option<Handle> {
        self.handles.held().map(|(handle, _)| handle)
    }

    /// At the middle of the active item, along the world's axes.
    fn coordinate_system(&mut self, scene: &Scene, lens: &Lens) -> Option<CoordinateSystem> {
        let scene = &*lens.shown(scene);
        let active = scene
            .selection()
            .active()
            .filter(|item| self.is_visible && item.link().is_some() && lens.shows(scene, item));
        let Some(bounds) =
            active.and_then(|item| scene.world_bounds(item).ok()).filter(|bounds| !bounds.is_empty())
        else {
            self.handles.release();
            return None;
        };
        Some(self.handles.held().map_or(
            CoordinateSystem { pivot: bounds.aabb().center(), axes: DMat3::IDENTITY },
            |(_, held)| held,
        ))
    }
}

impl Default for ExplodeTool {
    fn default() -> Self {
        Self {
            style: HandleStyle::default(),
            snapping: Snapping::default(),
            is_visible: true,
            handles: HandleState::default(),
            initial: None,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for ExplodeTool {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let set = handle_set(self.coordinate_system(update.scene, update.lens), &self.style, &self.snapping);
        if self.watch.has_changed(update, self.handles.redraw_key(&set, update.lens)) {
            self.segment = [self.handles.draw(&set, update)?];
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let set = handle_set(
            self.coordinate_system(context.document.scene(), context.lens),
            &self.style,
            &self.snapping,
        );
        let (response, action) = self.handles.handle(&set, signal, context)?;
        match action {
            Some(HandleAction::Propose(motion @ Motion::Translation(by))) => {
                let initial = self.initial.get_or_insert_with(|| context.lens.appearance().clone());
                context.set_appearance(with_selection_moved(initial, context.document.scene(), by));
                self.handles.accept(motion);
            }
            Some(HandleAction::Cancel) => {
                self.initial.take().into_iter().for_each(|initial| context.set_appearance(initial))
            }
            _ if self.handles.held().is_none() => self.initial = None,
            _ => {}
        }
        Ok(response)
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn handle_set<'a>(
    system: Option<CoordinateSystem>,
    style: &'a HandleStyle,
    snapping: &'a Snapping,
) -> HandleSet<'a> {
    HandleSet {
        system,
        handles: &HANDLES,
        style,
        snapping,
        exclude_from_snapping: |scene, options| {
            options.left_out.extend(scene.selection().iter().filter_map(Instance::link))
        },
    }
}

fn with_selection_moved(appearance: &Appearance, scene: &Scene, by: DVec3) -> Appearance {
    let (mut explosion, amount) =
        appearance.explosion().map_or((Explosion::default(), 0.0), |(own, amount)| (own.clone(), amount));
    let selection = scene.selection();
    let moves =
        |own: &ExplodeMove, item: &Instance| scene.follow(&own.instance).is_ok_and(|own| own == *item);
    let begun = explosion.steps_begun(amount);
    let steps = explosion.steps_mut();
    if begun == 0 {
        steps.insert(0, ExplodeStep::default());
    }
    let moves_active = |step: &ExplodeStep| {
        step.moves.iter().any(|own| selection.active().is_some_and(|item| moves(own, item)))
    };
    let index = steps[..begun].iter().rposition(moves_active).unwrap_or(begun.saturating_sub(1));
    let is_outermost = |item: &&Instance| {
        !item.ancestors().skip(1).any(|each| each.link().is_some() && selection.contains(each))
    };
    for item in selection.iter().filter(|item| item.link().is_some()).filter(is_outermost) {
        match steps[index].moves.iter_mut().find(|own| moves(own, item)) {
            Some(own) => own.translation += by,
            None => steps[index].moves.push(ExplodeMove::new(item.clone(), by)),
        }
    }
    appearance.clone().exploded(&explosion, explosion.amount_after(begun.max(1)))
}
