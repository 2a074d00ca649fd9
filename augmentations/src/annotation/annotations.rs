//! Shows the document's annotations, and lets the user pick and place them.

use std::collections::BTreeSet;

use pleach_geometry::glam::{DMat3, DVec2, DVec3};
use pleach_geometry::{Aabb, Color};
use pleach_scene::{Anchor, AnnotationId, Graphics, Scene, Unit};
use pleach_view::{
    Appearance, Augmentation, AugmentationError, Context, Drag, EditDrag, Lens, Painter, Response, Segment,
    Signal, TextStyle, Update, View, ViewError, ViewState, Watch, actions,
};

use super::placed::{Cache, Choice, Drawing, Placed, shown_uses};
use crate::common::style::{broken_color, marked_subshapes};

/// Draws the document's [`Annotation`](pleach_scene::Annotation)s. A click on one selects it and lights its faces. Dragging
/// the text of a dimension or a note places it, as one undo step.
///
/// Imported graphics lie in the world, where parts hide them. Dimensions and notes lie over the picture.
#[derive(Debug)]
#[non_exhaustive]
pub struct Annotations {
    /// If set, these are shown and no others, whether or not they are switched off.
    pub only: Option<BTreeSet<AnnotationId>>,
    /// The annotation that was clicked last. It is always shown. Esc, or a click elsewhere, clears it.
    pub selected: Option<AnnotationId>,
    /// The colour of the lines. With `None`, it is a blue that suits the background.
    pub color: Option<Color>,
    /// The colour of the selected annotation and its faces, and of the annotation under the pointer.
    pub selected_color: Color,
    /// The style of the text of dimensions and notes.
    pub text: TextStyle,
    /// The unit in which dimensions are shown, or `None` for the scene's own.
    pub unit: Option<Unit>,
    /// How many significant digits are shown: 6 by default.
    pub digits: usize,
    /// Whether the annotations are drawn.
    pub is_visible: bool,
    cache: Cache,
    placed: Vec<Placed>,
    /// The texts of the last frame, from the bottom up.
    texts: Vec<DrawnText>,
    hovered: Option<AnnotationId>,
    drag: Option<TextDrag>,
    choice_watch: Watch<(Choice, Appearance, Option<Unit>, usize)>,
    color_watch: Watch<([Color; 2], Option<AnnotationId>)>,
    lens_watch: Watch<(Lens, TextStyle)>,
    /// The lit faces, the graphics, and the callouts.
    segments: [Segment; 3],
}

#[derive(Debug)]
struct DrawnText {
    /// The index among the placed annotations.
    index: usize,
    corners: [DVec2; 2],
    place: DVec3,
}

#[derive(Debug)]
struct TextDrag {
    drag: EditDrag,
    id: AnnotationId,
    /// The pixel of the text's place, before the drag.
    pixel: DVec2,
    /// The point and the normal of the plane in which the text moves.
    plane: [DVec3; 2],
    world_to_own: DMat3,
}

impl Annotations {
    /// Flies a view to an annotation, and leaves room for what that points at.
    pub fn fly_to(id: AnnotationId, view: &mut View, scene: &Scene) {
        let alone = Self { only: Some([id].into()), selected: Some(id), ..Self::default() };
        let Aabb { min, max } = Aabb::around(alone.points_to_fit(scene, view.lens()));
        let (margin, size) = ((max - min).max(DVec3::ZERO) * 0.4, view.size().as_dvec2());
        let around = Aabb { min: min - margin, max: max + margin };
        view.fly_to(view.camera().fitted(&around.into(), size.x / size.y));
    }

    /// The annotation that the last frame showed at a pixel.
    pub fn pick(&self, scene: &Scene, lens: &Lens, pixel: DVec2) -> Result<Option<AnnotationId>, ViewError> {
        if let Some(text) = self.text_at(pixel) {
            return Ok(Some(self.placed[text.index].id));
        }
        let mut near = Vec::from_iter(self.placed.iter().filter_map(|placed| match &placed.drawing {
            Drawing::Graphics(meshes) => Some((meshes.near(lens, &placed.world, pixel)?, placed.id)),
            Drawing::Callout { .. } => None,
        }));
        near.sort_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
        for ((_, point), id) in near {
            // A section does not cut the graphics, but the lens would take a point beyond it for hidden.
            let is_cut_away = lens.project(point).is_some_and(|at| !at.is_visible);
            if is_cut_away || lens.sees(scene, point)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn text_at(&self, pixel: DVec2) -> Option<&DrawnText> {
        self.texts
            .iter()
            .rev()
            .find(|text| pixel.cmpge(text.corners[0]).all() && pixel.cmple(text.corners[1]).all())
    }

    fn choice(&self) -> Choice {
        Choice { only: self.only.clone(), selected: self.selected }
    }

    fn drag_of(&self, drag: Drag, lens: &Lens) -> Option<TextDrag> {
        let text = self.text_at(drag.origin())?;
        let Placed { id, world, drawing: Drawing::Callout { callout, .. }, .. } = &self.placed[text.index]
        else {
            return None;
        };
        let axes = [world.x_axis, world.y_axis, world.z_axis];
        Some(TextDrag {
            drag: EditDrag::new("Place an annotation", drag),
            id: *id,
            pixel: lens.project(text.place)?.pixel,
            plane: [callout.base(), callout.drag_normal(lens.sight(text.place), axes)],
            world_to_own: world.matrix3.inverse(),
        })
    }

    fn color_of(&self, placed: &Placed, [color, selected_color]: [Color; 2]) -> Color {
        match placed.is_broken {
            _ if [self.selected, self.hovered].contains(&Some(placed.id)) => selected_color,
            true => broken_color(),
            false => color,
        }
    }

    fn rebuild_world_segments(&mut self, scene: &Scene, colors: [Color; 2]) -> Result<(), AugmentationError> {
        let selected = self.placed.iter().filter(|placed| Some(placed.id) == self.selected);
        let anchors = selected.flat_map(|placed| &placed.anchors);
        let subshapes =
            anchors.filter_map(|anchor| Some((anchor.instance().clone(), anchor.subshape(scene)?)));
        self.segments[0].echoes = marked_subshapes(scene, subshapes.collect(), self.selected_color).into();
        self.segments[0].hidden_opacity = 0.3;
        let mut graphics = Segment::default();
        for placed in &self.placed {
            if let Drawing::Graphics(meshes) = &placed.drawing {
                meshes.add_to(&mut graphics, &placed.name, placed.world, self.color_of(placed, colors))?;
            }
        }
        self.segments[1] = graphics;
        Ok(())
    }

    fn redraw_callouts(&mut self, update: &Update<'_>, colors: [Color; 2]) -> Result<(), ViewError> {
        let mut painter = Painter::new(update);
        self.texts.clear();
        for (index, placed) in self.placed.iter().enumerate() {
            let Drawing::Callout { callout, place, middle } = &placed.drawing else { continue };
            let place = place.unwrap_or_else(|| callout.default_place(update.lens, Some(*middle)));
            let corners =
                callout.draw(&mut painter, update.lens, place, self.color_of(placed, colors), &self.text);
            self.texts.extend(corners.map(|corners| DrawnText { index, corners, place }));
        }
        self.segments[2] = painter.finish()?;
        Ok(())
    }
}

impl TextDrag {
    fn track(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let [base, normal] = self.plane;
        self.drag.track(signal, context, |edit, drag, lens| {
            let ray = lens.ray(self.pixel + drag.offset())?;
            let place = ray.at((base - ray.origin()).dot(normal) / ray.direction().dot(normal));
            // Beyond the plane's horizon, the text stays where it was.
            if lens.project(place).is_some() {
                edit.change_annotation(self.id, |own| own.offset = Some(self.world_to_own * (place - base)))?;
            }
            Ok(())
        })
    }
}

impl Default for Annotations {
    fn default() -> Self {
        Self {
            only: None,
            selected: None,
            color: None,
            selected_color: Color::hex(0xffae1f),
            text: TextStyle::default(),
            unit: None,
            digits: 6,
            is_visible: true,
            cache: Cache::default(),
            placed: Vec::new(),
            texts: Vec::new(),
            hovered: None,
            drag: None,
            choice_watch: Watch::default(),
            color_watch: Watch::default(),
            lens_watch: Watch::default(),
            segments: Default::default(),
        }
    }
}

impl Augmentation for Annotations {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let choice = (self.choice(), update.lens.appearance().clone(), self.unit, self.digits);
        let is_outdated = self.choice_watch.has_changed(update, choice)
            | self.cache.read(update.scene, update.changes)
            | update.changes.affect_geometry();
        let had_any = !self.placed.is_empty();
        if is_outdated {
            let choice = self.choice();
            self.placed = self.cache.place(update, &choice, self.unit, self.digits);
        }
        let color =
            self.color.unwrap_or(Color::hex(if update.background.is_light() { 0x0b57d0 } else { 0x8fd3ff }));
        // Thin lines need more contrast than a face does.
        let shade = if update.background.is_light() { 0.35 } else { 1.0 };
        let colors = [color, Color::BLACK.mixed(self.selected_color, shade)];
        let is_repainted = self.color_watch.has_changed(update, (colors, self.hovered)) | is_outdated;
        let is_moved = self.lens_watch.has_changed(update, (update.lens.clone(), self.text));
        if !had_any && self.placed.is_empty() {
            return Ok(());
        }
        if is_repainted {
            self.rebuild_world_segments(update.scene, colors)?;
        }
        if is_repainted || is_moved {
            self.redraw_callouts(update, colors)?;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        if self.placed.is_empty() { &[] } else { &self.segments }
    }

    fn report_segments(&self) -> &[Segment] {
        self.segments().get(1..).unwrap_or_default()
    }

    fn save_state(&self, scene: &Scene, state: &mut ViewState) {
        let choice = Choice { only: self.only.clone(), selected: None };
        let is_shown = |&id: &AnnotationId| {
            self.is_visible && scene.annotation(id).is_ok_and(|own| choice.shows(id, &own))
        };
        state.annotations.get_or_insert_default().extend(scene.annotations().into_iter().filter(is_shown));
    }

    fn restore_state(&mut self, state: &mut ViewState) {
        self.only = state.annotations.as_ref().map(|ids| ids.iter().copied().collect());
        self.is_visible |= self.only.as_ref().is_some_and(|only| !only.is_empty());
    }

    fn points_to_fit(&self, scene: &Scene, lens: &Lens) -> Vec<DVec3> {
        let choice = self.choice();
        let mut points = Vec::new();
        for id in scene.annotations() {
            let Some(annotation) = scene.annotation(id).ok().filter(|own| choice.shows(id, own)) else {
                continue;
            };
            let aabb = Aabb::around(annotation.graphics.iter().flat_map(Graphics::points));
            for owner in shown_uses(scene, lens, id, &annotation) {
                let world = scene.world_transform(&owner).ok().filter(|_| !aabb.is_empty());
                points.extend(
                    world.iter().flat_map(|world| aabb.corners().map(|at| world.transform_point3(at))),
                );
                // A dimension's text is offset from a point near its first anchor.
                let text_place = |anchor: Anchor| {
                    let world = scene.world_transform(anchor.instance()).ok()?;
                    Some(anchor.position(scene)? + world.transform_vector3(annotation.offset?))
                };
                points.extend(annotation.anchors(scene, &owner).next().and_then(text_place));
            }
        }
        points
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        if let Some(mut drag) = self.drag.take() {
            let response = drag.track(signal, context)?;
            self.drag = Some(drag).filter(|own| !own.drag.drag().is_over());
            return Ok(response);
        }
        let before = [self.selected, self.hovered];
        let pick = |pixel| self.pick(context.document.scene(), context.lens, pixel);
        let is_claimed = match signal {
            Signal::Move { position, is_superseded, .. } if context.input.buttons().held().len() == 0 => {
                self.hovered =
                    if *is_superseded || !self.is_visible { self.hovered } else { pick(*position)? };
                self.hovered.is_some()
            }
            Signal::Press(press)
                if press.starts(actions::SELECT)
                    && let Some(pixel) = press.position =>
            {
                self.selected = pick(pixel)?;
                self.drag = Drag::new(press, context.input).and_then(|drag| self.drag_of(drag, context.lens));
                if self.selected.is_some() {
                    context.document.selection_mut().clear();
                }
                self.selected.is_some()
            }
            Signal::Press(press) if press.starts(actions::CANCEL) => self.selected.take().is_some(),
            Signal::Leave | Signal::Cancel => {
                self.hovered = None;
                false
            }
            _ => false,
        };
        if before != [self.selected, self.hovered] {
            context.request_frame();
        }
        Ok(Response::claim_if(is_claimed))
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}
