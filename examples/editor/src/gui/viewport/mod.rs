//! One view or four, in the area that the panels leave.

mod affected;
mod mouse;
mod pane;
mod reports;
mod routing;
mod sections;
mod settings;
mod views;

use std::time::Instant;

use anyhow::Result;
use egui::{EventFilter, Id, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use pleach::glam::DVec2;
use pleach::{
    Appearance, Camera, Document, Event, Hit, Instance, PickOptions, Projection, Scene, StandardView, UpAxis,
    View, ViewStack,
};

use super::workspace::Workspace;
pub(crate) use mouse::Mouse;
use pane::Pane;
pub(crate) use reports::ReportSettings;
use routing::EventRouter;
pub(crate) use settings::{
    DIGITS, DISPLAY_MODES, GIZMO_AXES, GIZMO_PIVOTS, ORBITS, PICK_MODES, Settings, THEMES, Tool, units,
};

/// The three orthographic views of a split viewport, each with the top left corner of its quarter. The first view keeps
/// the top right.
const SIDE_VIEWS: [(StandardView, [f32; 2]); 3] =
    [(StandardView::Top, [0.0, 0.0]), (StandardView::Front, [0.0, 0.5]), (StandardView::Right, [0.5, 0.5])];

pub(crate) struct Viewport {
    pub(crate) stack: ViewStack,
    pub(crate) settings: Settings,
    pub(crate) report: ReportSettings,
    /// Whether the views had the keyboard focus at the end of the last pass.
    pub(crate) has_keyboard_focus: bool,
    /// The viewport's rectangle, in fractions of the window.
    pub(crate) area: Rect,
    panes: Vec<Pane>,
    /// The rectangle of each pane, in fractions of the window.
    pane_areas: Vec<Rect>,
    /// The panes from this one on are fitted to the scene once they have a size.
    first_unfitted: usize,
    /// The one that the cameras were set up for.
    up_axis: UpAxis,
    /// The camera node whose field of view the views have, for as long as it is selected.
    looked_through: Option<Instance>,
    router: EventRouter,
    events: Vec<(Event, Instant)>,
}

impl Viewport {
    pub(crate) fn id() -> Id {
        Id::unique("viewport")
    }

    pub(crate) fn new(scene: &Scene, settings: Settings) -> Self {
        let mut stack = ViewStack::new([0, 0]);
        let panes = vec![Pane::add_to(&mut stack)];
        let mut viewport = Self {
            stack,
            settings,
            report: ReportSettings::default(),
            has_keyboard_focus: true,
            area: Rect::ZERO,
            panes,
            pane_areas: Vec::new(),
            first_unfitted: 0,
            up_axis: scene.up_axis(),
            looked_through: None,
            router: EventRouter::default(),
            events: Vec::new(),
        };
        viewport.reset(scene);
        viewport
    }

    /// Resets the views for another document.
    pub(crate) fn reset(&mut self, scene: &Scene) {
        self.settings.sections.clear();
        self.settings.measurements.clear();
        self.settings.only_annotations = None;
        self.settings.selected_annotation = None;
        self.settings.clash = None;
        self.settings.labelled.clear();
        self.settings.change_appearance(|_| Appearance::default());
        self.settings.affected.clear();
        self.look_from_home(scene);
    }

    /// Puts the cameras where a model is first seen from.
    fn look_from_home(&mut self, scene: &Scene) {
        self.up_axis = scene.up_axis();
        self.first_unfitted = 0;
        for (index, pane) in self.panes.iter_mut().enumerate() {
            // A failure is reported at the next change of the settings.
            _ = pane.apply(&mut self.stack, &self.settings, scene);
            reset_camera(pane, &mut self.stack, index, scene);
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

    /// Takes the rest of the window.
    pub(crate) fn allocate(ui: &mut Ui) -> Response {
        let response = ui.interact(ui.available_rect_before_wrap(), Self::id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        response
    }

    /// What a click at a point of the window would select.
    pub(crate) fn pick(&mut self, scene: &Scene, point: Pos2, window: Rect) -> Result<Option<Hit>> {
        let fraction = (point.to_vec2() / window.size()).to_pos2();
        let mut panes = self.panes.iter().zip(&self.pane_areas);
        let Some((pane, area)) = panes.find(|(_, area)| area.contains(fraction)) else { return Ok(None) };
        let lens = pane.view(&mut self.stack).lens();
        let within = (fraction - area.min) / area.size();
        let pixel = DVec2::new(within.x.into(), within.y.into()) * lens.picture()[1];
        Ok(lens.pick(scene, pixel, &PickOptions::default().with_subshapes(self.settings.picking))?)
    }

    /// `response` is from [`allocate`](Self::allocate).
    pub(crate) fn show(&mut self, ui: &mut Ui, response: &Response, workspace: &mut Workspace) -> Result<()> {
        let document = &mut workspace.document;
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
            let has_keyboard_focus = self.has_keyboard_focus || self.is_dragging();
            if let Some(event) = self.router.route(event, is_over, has_keyboard_focus) {
                self.stack.push_at(event, time)?;
            }
        }
        if self.up_axis != document.scene().up_axis() {
            self.look_from_home(document.scene());
        }
        if self.looked_through.take_if(|camera| !document.scene().selection().contains(camera)).is_some() {
            for pane in &self.panes {
                let view = pane.view(&mut self.stack);
                view.fly_to(view.destination().with_field_of_view(Camera::default().field_of_view())?);
            }
        }
        self.arrange(ui, response.rect)?;
        self.settings.scope = workspace.scope;
        self.apply(document.scene())?;
        if self.stack.needs_tick(document.scene()) {
            let changeable = |own: &Settings| {
                (
                    own.sections.clone(),
                    own.measurements.len(),
                    own.selected_annotation,
                    own.appearance.clone(),
                )
            };
            let before = changeable(&self.settings);
            self.stack.tick(document, Instant::now())?;
            for pane in &mut self.panes {
                pane.read_back(&mut self.stack, &mut self.settings);
            }
            if before != changeable(&self.settings) {
                ui.ctx().request_repaint();
            }
        }
        if self.views().all(|view| view.size().min_element() > 0) {
            let unfitted = std::mem::replace(&mut self.first_unfitted, self.panes.len());
            for pane in self.panes.iter().skip(unfitted) {
                pane.view(&mut self.stack).fit_all(document.scene())?;
            }
            if unfitted < self.panes.len() {
                self.match_side_view_scales()?;
            }
        }
        Ok(())
    }

    /// Gives the orthographic views one scale, so that they line up as the views of a drawing do.
    fn match_side_view_scales(&mut self) -> Result<()> {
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
        for pane in &self.panes {
            act(pane.view(&mut self.stack));
        }
    }

    /// Makes each view ask for a frame, as any change to its augmentations does.
    pub(crate) fn invalidate_views(&mut self) {
        self.for_each_view(|view| _ = view.augmentations_mut());
    }

    /// The view that gets the keyboard's events.
    pub(crate) fn active_view(&mut self) -> &mut View {
        let pane = self.panes.iter().find(|pane| Some(pane.id) == self.stack.active());
        pane.unwrap_or(&self.panes[0]).view(&mut self.stack)
    }

    pub(crate) fn activate_next(&mut self) {
        let active = self.panes.iter().position(|pane| Some(pane.id) == self.stack.active());
        self.stack.activate(self.panes[active.map_or(0, |active| (active + 1) % self.panes.len())].id);
    }

    pub(crate) fn fly_to_all(&mut self, scene: &Scene) -> Result<()> {
        self.apply(scene)?;
        for pane in &self.panes {
            pane.view(&mut self.stack).fly_to_all(scene)?;
        }
        Ok(())
    }

    pub(crate) fn fly_to_selection(&mut self, scene: &Scene) -> Result<()> {
        for pane in &self.panes {
            pane.view(&mut self.stack).fly_to_selection(scene)?;
        }
        Ok(())
    }

    pub(crate) fn look_through(&mut self, node: &Instance, camera: Camera) {
        self.active_view().fly_to(camera);
        self.looked_through = Some(node.clone());
    }

    /// Fits the model into the views once they have their next size.
    pub(crate) fn refit(&mut self) {
        self.first_unfitted = 0;
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        let active = self.stack.active().and_then(|id| self.stack.get(id)).or(self.views().next());
        active.is_some_and(|view| view.camera().projection() == Projection::Orthographic)
    }

    pub(crate) fn switch_projection(&mut self) {
        let projection =
            if self.is_orthographic() { Projection::Perspective } else { Projection::Orthographic };
        let view = self.active_view();
        view.set_camera(view.camera().with_projection(projection));
    }

    pub(crate) fn is_split(&self) -> bool {
        self.panes.len() > 1
    }

    pub(crate) fn toggle_split(&mut self, document: &mut Document) -> Result<()> {
        if self.is_split() {
            for pane in self.panes.drain(1..) {
                _ = self.stack.remove(pane.id, document);
            }
        } else {
            for index in 1..=SIDE_VIEWS.len() {
                reset_camera(
                    self.panes.push_mut(Pane::add_to(&mut self.stack)),
                    &mut self.stack,
                    index,
                    document.scene(),
                );
            }
            self.stack.activate(self.panes[0].id);
        }
        self.first_unfitted = self.first_unfitted.min(1);
        self.apply(document.scene())
    }

    fn apply(&mut self, scene: &Scene) -> Result<()> {
        for pane in &mut self.panes {
            pane.apply(&mut self.stack, &self.settings, scene)?;
        }
        Ok(())
    }

    fn arrange(&mut self, ui: &Ui, rect: Rect) -> Result<()> {
        let quarter = |corner: [f32; 2]| Rect::from_min_size(rect.lerp_inside(corner), rect.size() / 2.0);
        let rects = if self.is_split() {
            Vec::from_iter([[0.5, 0.0]].into_iter().chain(SIDE_VIEWS.map(|(_, corner)| corner)).map(quarter))
        } else {
            vec![rect]
        };
        let window = ui.ctx().viewport_rect().size().max(egui::Vec2::splat(1.0));
        let relative = |rect: &Rect| {
            let [min, max] = [rect.min, rect.max.max(rect.min)].map(|corner| {
                (corner.to_vec2() / window).to_pos2().clamp(egui::Pos2::ZERO, [1.0, 1.0].into())
            });
            Rect { min, max }
        };
        let areas = Vec::from_iter(rects.iter().map(relative));
        self.area = relative(&rect);
        if self.pane_areas != areas {
            for (pane, area) in self.panes.iter().zip(&areas) {
                let [from, to] =
                    [area.min, area.max].map(|corner| DVec2::new(corner.x.into(), corner.y.into()));
                self.stack.place(pane.id, from, to)?;
                pane.size_cube(&mut self.stack, rects[0].size().min_elem() < 480.0);
            }
            self.pane_areas = areas;
        }
        if !self.is_split() {
            return Ok(());
        }
        for (pane, rect) in self.panes.iter().zip(rects) {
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

fn reset_camera(pane: &Pane, stack: &mut ViewStack, index: usize, scene: &Scene) {
    let view = pane.view(stack);
    let side = index.checked_sub(1).map(|index| SIDE_VIEWS[index].0);
    view.set_camera(Camera::default().with_projection(if side.is_some() {
        Projection::Orthographic
    } else {
        Projection::Perspective
    }));
    match side {
        Some(side) => view.look_from(side, scene.up_axis()),
        None => view.look_from_home(scene),
    }
    pane.set_home(stack);
}
