//! One view or four, in the room that the panels leave.

mod pane;
mod routing;
mod settings;

use std::time::Instant;

use anyhow::Result;
use egui::{EventFilter, Id, Rect, Role, Sense, Ui, WidgetInfo};
use pleach::glam::{DVec2, DVec3};
use pleach::{Aabb, Camera, Document, Event, Plane, Projection, Scene, StandardView, View, ViewStack};

use super::workspace::Work;
use pane::Pane;
use routing::Router;
pub(crate) use settings::{Emphasis, MODES, PICKINGS, Settings, Tool};

/// The further three, each with its top left corner among the quarters. The first view keeps the top right.
const SIDES: [(StandardView, [f32; 2]); 3] =
    [(StandardView::Top, [0.0, 0.0]), (StandardView::Front, [0.0, 0.5]), (StandardView::Right, [0.5, 0.5])];

pub(crate) struct Viewport {
    pub(crate) stack: ViewStack,
    pub(crate) settings: Settings,
    /// Whether keys go to the views, as the last pass left it.
    pub(crate) has_keys: bool,
    /// In shares of the window.
    pub(crate) area: Rect,
    panes: Vec<Pane>,
    /// The shares that the panes have.
    placed: Vec<Rect>,
    /// The panes from this one on are fitted to the scene once they have a size.
    fitted: usize,
    router: Router,
    events: Vec<(Event, Instant)>,
}

impl Viewport {
    pub(crate) fn id() -> Id {
        Id::unique("viewport")
    }

    pub(crate) fn new(scene: &Scene) -> Self {
        let mut stack = ViewStack::new([0, 0]);
        let panes = vec![Pane::add_to(&mut stack)];
        let (settings, placed, router, events) = Default::default();
        let mut viewport = Self {
            stack,
            settings,
            has_keys: true,
            area: Rect::ZERO,
            panes,
            placed,
            fitted: 0,
            router,
            events,
        };
        viewport.start_over(scene);
        viewport
    }

    /// For another document.
    pub(crate) fn start_over(&mut self, scene: &Scene) {
        let Settings { section, measurements, labelled, emphasis, .. } = &mut self.settings;
        (*section, *measurements, *labelled, *emphasis, self.fitted) = Default::default();
        for (index, pane) in self.panes.iter_mut().enumerate() {
            // A failure shows at the next change.
            _ = pane.apply(&mut self.stack, &self.settings, scene);
            aim(pane.view(&mut self.stack), index, scene);
        }
    }

    /// Takes an event of the window, for the next pass.
    pub(crate) fn push(&mut self, event: Event) {
        self.events.push((event, Instant::now()));
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.router.is_dragging()
    }

    /// Whether a gizmo's handle is dragged, or waits for a typed value.
    pub(crate) fn holds_a_handle(&self) -> bool {
        self.panes.iter().any(|pane| pane.holds_a_handle(&self.stack))
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, work: &mut Work) -> Result<()> {
        let rect = ui.available_rect_before_wrap();
        let document = &mut work.document;
        let response = ui.interact(rect, Self::id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        if response.is_pointer_button_down_on() {
            response.request_focus();
        }
        let filter = EventFilter {
            tab: document.has_gesture(),
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(Self::id(), filter));

        let is_over =
            (response.hovered() || response.is_pointer_button_down_on()) && !ui.ctx().any_popup_open();
        for (event, time) in std::mem::take(&mut self.events) {
            let has_keys = self.has_keys || self.is_dragging();
            self.router
                .route(event, is_over, has_keys)
                .map_or(Ok(()), |event| self.stack.push_at(event, time))?;
        }
        self.arrange(ui, rect)?;
        self.settings.scope = work.scope;
        self.apply(document.scene())?;
        if self.stack.needs_tick(document.scene()) {
            let before = (self.settings.section, self.settings.measurements.len());
            self.stack.tick(document, Instant::now())?;
            self.panes.iter_mut().for_each(|pane| pane.read_back(&mut self.stack, &mut self.settings));
            if before != (self.settings.section, self.settings.measurements.len()) {
                ui.ctx().request_repaint();
            }
        }
        if self.views().all(|view| view.size().min_element() > 0) {
            let unfitted = std::mem::replace(&mut self.fitted, self.panes.len());
            self.panes
                .iter()
                .skip(unfitted)
                .try_for_each(|pane| pane.view(&mut self.stack).fit_all(document.scene()))?;
            if unfitted < self.panes.len() {
                self.give_sides_one_scale()?;
            }
        }
        Ok(())
    }

    /// So that they line up, as the views of a drawing do.
    fn give_sides_one_scale(&mut self) -> Result<()> {
        let sides = &self.panes[1..];
        let farthest =
            sides.iter().map(|pane| pane.view(&mut self.stack).camera().distance()).fold(0.0, f64::max);
        for pane in sides {
            let view = pane.view(&mut self.stack);
            let camera = view.camera();
            view.set_camera(camera.with_pose(camera.target(), camera.rotation(), farthest)?);
        }
        Ok(())
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = &View> {
        self.stack.iter().map(|(_, view)| view)
    }

    pub(crate) fn for_each_view(&mut self, mut act: impl FnMut(&mut View)) {
        self.panes.iter().for_each(|pane| act(pane.view(&mut self.stack)));
    }

    /// Makes each ask for a frame, as any change to its augmentations does.
    pub(crate) fn outdate_views(&mut self) {
        self.for_each_view(|view| _ = view.augmentations_mut());
    }

    /// The one that keys go to.
    pub(crate) fn active_view(&mut self) -> &mut View {
        let pane = self.panes.iter().find(|pane| Some(pane.id) == self.stack.active());
        pane.unwrap_or(&self.panes[0]).view(&mut self.stack)
    }

    pub(crate) fn activate_next(&mut self) {
        let here = self.panes.iter().position(|pane| Some(pane.id) == self.stack.active());
        self.stack.activate(self.panes[here.map_or(0, |here| (here + 1) % self.panes.len())].id);
    }

    pub(crate) fn fly_to_all(&mut self, scene: &Scene) -> Result<()> {
        self.panes.iter().try_for_each(|pane| Ok(pane.view(&mut self.stack).fly_to_all(scene)?))
    }

    pub(crate) fn fly_to_selection(&mut self, scene: &Scene) -> Result<()> {
        self.panes.iter().try_for_each(|pane| Ok(pane.view(&mut self.stack).fly_to_selection(scene)?))
    }

    pub(crate) fn is_split(&self) -> bool {
        self.panes.len() > 1
    }

    pub(crate) fn switch_split(&mut self, document: &mut Document) -> Result<()> {
        if self.is_split() {
            self.panes.drain(1..).for_each(|pane| _ = self.stack.remove(pane.id, document));
        } else {
            for index in 1..=SIDES.len() {
                aim(
                    self.panes.push_mut(Pane::add_to(&mut self.stack)).view(&mut self.stack),
                    index,
                    document.scene(),
                );
            }
            self.stack.activate(self.panes[0].id);
        }
        self.fitted = self.fitted.min(1);
        self.apply(document.scene())
    }

    /// A new section goes through the middle of the active item, and opens toward the eye.
    pub(crate) fn switch_section(&mut self, scene: &Scene) -> Result<()> {
        if self.settings.section.take().is_none() {
            let sight = self.active_view().camera().rotation() * DVec3::NEG_Z;
            // Upright cuts tell more, so they win a tie.
            let axis = (sight.abs() * (1.0 - 0.2 * scene.up_axis().up())).max_position();
            self.settings.section =
                Some(Plane::new(middle(scene)?, DVec3::AXES[axis] * sight[axis].signum())?);
        }
        Ok(())
    }

    fn apply(&mut self, scene: &Scene) -> Result<()> {
        self.panes.iter_mut().try_for_each(|pane| pane.apply(&mut self.stack, &self.settings, scene))
    }

    fn arrange(&mut self, ui: &Ui, rect: Rect) -> Result<()> {
        let quarter = |corner: [f32; 2]| Rect::from_min_size(rect.lerp_inside(corner), rect.size() / 2.0);
        let rects = if self.is_split() {
            Vec::from_iter([[0.5, 0.0]].into_iter().chain(SIDES.map(|(_, corner)| corner)).map(quarter))
        } else {
            vec![rect]
        };
        let window = ui.ctx().viewport_rect().size().max(egui::Vec2::splat(1.0));
        let share = |rect: &Rect| {
            let [min, max] = [rect.min, rect.max.max(rect.min)].map(|corner| {
                (corner.to_vec2() / window).to_pos2().clamp(egui::Pos2::ZERO, [1.0, 1.0].into())
            });
            Rect { min, max }
        };
        let shares = Vec::from_iter(rects.iter().map(share));
        self.area = share(&rect);
        if self.placed != shares {
            for (pane, share) in self.panes.iter().zip(&shares) {
                let [from, to] =
                    [share.min, share.max].map(|corner| DVec2::new(corner.x.into(), corner.y.into()));
                self.stack.place(pane.id, from, to)?;
                pane.size_cube(&mut self.stack, shares.len() > 1);
            }
            self.placed = shares;
        }
        for (pane, rect) in self.panes.iter().zip(rects).filter(|_| self.is_split()) {
            let color = if Some(pane.id) == self.stack.active() {
                ui.visuals().weak_text_color()
            } else {
                ui.visuals().panel_fill
            };
            ui.painter().rect_stroke(rect, 0.0, (1.0, color), egui::StrokeKind::Inside);
        }
        Ok(())
    }
}

/// That of the active item, or else of the model.
pub(crate) fn middle(scene: &Scene) -> Result<DVec3> {
    let instance = scene.selection().active().unwrap_or(scene.root_instance());
    let aabb =
        scene.tight_bounds(instance).or_else(|_| scene.world_bounds(instance).map(|bounds| bounds.aabb()))?;
    Ok(Some(aabb).filter(|aabb| !aabb.is_empty()).as_ref().map_or(DVec3::ZERO, Aabb::center))
}

fn aim(view: &mut View, index: usize, scene: &Scene) {
    let side = index.checked_sub(1).map(|index| SIDES[index].0);
    view.set_camera(Camera::default().with_projection(if side.is_some() {
        Projection::Orthographic
    } else {
        Projection::Perspective
    }));
    view.look_from(side.unwrap_or(StandardView::Isometric), scene.up_axis());
}
