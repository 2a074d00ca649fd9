//! A section view: a clipping plane with caps, a border and handles.

mod cap_cache;
mod caps;
mod flipped_loops;
mod hatching;
mod planes;
mod polylines;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Aabb, Color, Material, MeshBuilder, Plane, Stamp, Topology};
use pleach_scene::Scene;
use pleach_view::{
    Appearance, Augmentation, AugmentationError, Context, Response, Segment, Signal, Snap, Snapping,
    StandIns, Update, ViewState, Watch,
};

use crate::manipulators::handles::{
    CoordinateSystem, Handle, HandleAction, HandleSet, HandleState, HandleStyle, RedrawKey,
};
use cap_cache::CapCache;

const HANDLES: [Handle; 3] = [Handle::Ring(0), Handle::Ring(1), Handle::Arrow(2)];

type CapsKey = (Plane, Vec<Plane>, Option<Color>, bool, Appearance, Option<Stamp>);

/// A clipping plane for a section view. It cuts away everything behind the plane, and closes the cut solids with caps
/// in their own colours. The caps are hatched, and neighbours differ in angle and shade.
///
/// The caps and their outlines are proxy geometry ([`StandIn`](pleach_view::StandIn)), so they are picked as their
/// parts and can be snapped to. Several sections in one view clip each other's caps. Moving the plane does not edit the
/// document.
///
/// ```
/// use pleach::{Plane, Section, View, glam::DVec3};
///
/// let (car, mut view) = (pleach::sample::car(), View::new([800, 600]));
/// view.augmentations_mut().add(Section::new(Plane::new(DVec3::ZERO, DVec3::Y)?));
/// view.frame(&car)?;
/// assert_eq!(view.lens().clip_planes().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Section {
    /// The clipping plane. Geometry in front of it is kept.
    pub plane: Plane,
    /// The colour of the cut's outline. With `None`, it is the colour of the view's edges.
    pub outline_color: Option<Color>,
    /// Whether the caps are hatched, as they are by default.
    pub is_hatched: bool,
    /// The colour of the rectangle that shows the plane, or `None` for no rectangle.
    pub border_color: Option<Color>,
    /// The style of the handles that move and tilt the plane, or `None` for no handles.
    pub handles: Option<HandleStyle>,
    /// The snapping of the handles' drags.
    pub snapping: Snapping,
    /// Whether the section is drawn. A hidden section clips nothing.
    pub is_visible: bool,
    handle_state: HandleState,
    /// The plane as it was when a handle was grabbed.
    initial_plane: Option<Plane>,
    cap_cache: CapCache,
    caps_watch: Watch<CapsKey>,
    border_watch: Watch<Option<([DVec3; 4], Color)>>,
    handles_watch: Watch<RedrawKey>,
    /// One segment each for the caps, the border and the handles.
    segments: [Segment; 3],
}

impl Section {
    /// A section with a border and handles.
    pub fn new(plane: Plane) -> Self {
        let accent = Color::hex(0x6fc3ff);
        let mut handles = HandleStyle { size: 64.0, ..HandleStyle::default() };
        handles.axis_colors[2] = accent;
        Self {
            plane,
            outline_color: None,
            is_hatched: true,
            border_color: Some(accent),
            handles: Some(handles),
            snapping: Snapping::default(),
            is_visible: true,
            handle_state: HandleState::default(),
            initial_plane: None,
            cap_cache: CapCache::default(),
            caps_watch: Watch::default(),
            border_watch: Watch::default(),
            handles_watch: Watch::default(),
            segments: Default::default(),
        }
    }

    /// Whether every solid that was cut in the last frame got its cap. A section caps up to 20,000 parts and 50 million
    /// triangles, among up to 200,000 parts whose boxes reach the plane.
    pub fn is_complete(&self) -> bool {
        !self.cap_cache.is_over_limit
    }

    /// The origin is the centre of the scene, projected onto the plane. The z axis points to the clipped side.
    fn coordinate_system(&self, scene: &Scene) -> CoordinateSystem {
        let aabb = aabb_of(scene);
        let outward = -self.plane.normal();
        let center = if aabb.is_empty() { self.plane.point() } else { aabb.center() };
        let across = scene.up_axis().up().cross(outward).try_normalize().unwrap_or(DVec3::X);
        let axes = DMat3::from_cols(across, outward.cross(across), outward);
        CoordinateSystem { pivot: center + outward * self.plane.distance_to(center), axes }
    }

    fn border(&self, scene: &Scene) -> Option<[DVec3; 4]> {
        let CoordinateSystem { pivot, axes } = self.coordinate_system(scene);
        let aabb = Some(aabb_of(scene)).filter(|aabb| !aabb.is_empty())?;
        let half_size = DVec2::from([axes.x_axis, axes.y_axis].map(|axis| axis.abs().dot(aabb.size()) * 0.5));
        let half_size = half_size + half_size.max_element() * 0.06;
        Some(
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|at| pivot + axes * (DVec2::from(at) * half_size).extend(0.0)),
        )
    }

    /// The coordinate system and the style of the handles. If they are hidden, this releases any held handle.
    fn handle_placement(&mut self, scene: &Scene) -> (Option<CoordinateSystem>, HandleStyle) {
        let style = self.handles.filter(|_| self.is_visible);
        if style.is_none() {
            self.handle_state.release();
        }
        (style.map(|_| self.coordinate_system(scene)), style.unwrap_or_default())
    }
}

impl Augmentation for Section {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let others: Vec<_> =
            update.lens.clip_planes().iter().copied().filter(|other| *other != self.plane).collect();
        let key = (
            self.plane,
            others.clone(),
            self.outline_color,
            self.is_hatched,
            update.lens.appearance().clone(),
            update.lens.fine_meshes_stamp(),
        );
        let owes_caps = self.cap_cache.lacks_small_caps && update.allowed_error == 0.0;
        if self.caps_watch.has_changed(update, key) || update.changes.affect_geometry() || owes_caps {
            let mut stand_ins = self.cap_cache.update(update, self.plane, &others, self.outline_color)?;
            if self.is_hatched {
                let size = aabb_of(update.assembled).size().length();
                hatching::hatch(&mut stand_ins, self.coordinate_system(update.scene).axes, size);
            }
            // Most edits leave the caps unchanged, and picking then keeps its caches.
            if stand_ins != self.segments[0].stand_ins.as_slice() {
                self.segments[0].stand_ins = StandIns::new(stand_ins)?;
            }
        }
        let border = self.border(update.scene).zip(self.border_color);
        if self.border_watch.has_changed(update, border) {
            self.segments[1] = Segment::default();
            self.segments[1].hidden_opacity = 0.15;
            if let Some((corners, color)) = border {
                let mesh = MeshBuilder::from_f64(Topology::Lines, &corners)
                    .indices(vec![0, 1, 1, 2, 2, 3, 3, 0])
                    .build()?;
                self.segments[1].add("Border", mesh, Material::unlit(color), DAffine3::IDENTITY)?;
            }
        }
        let (system, style) = self.handle_placement(update.scene);
        let set = handle_set(system, &style, &self.snapping);
        if self.handles_watch.has_changed(update, self.handle_state.redraw_key(&set, update.lens)) {
            self.segments[2] = self.handle_state.draw(&set, update)?;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn report_segments(&self) -> &[Segment] {
        &self.segments[..1]
    }

    fn save_state(&self, _scene: &Scene, state: &mut ViewState) {
        state.sections.extend(self.is_visible.then_some(self.plane));
    }

    fn restore_state(&mut self, state: &mut ViewState) {
        self.is_visible = !state.sections.is_empty();
        if self.is_visible {
            self.plane = state.sections.remove(0);
        }
    }

    fn clip_planes(&self) -> &[Plane] {
        std::slice::from_ref(&self.plane)
    }

    fn snap(&self) -> Option<&Snap> {
        self.handle_state.snap()
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let (system, style) = self.handle_placement(&context.lens.shown(context.document.scene()));
        let (response, action) =
            self.handle_state.handle(&handle_set(system, &style, &self.snapping), signal, context)?;
        match (action, self.handle_state.held()) {
            (Some(HandleAction::Propose(motion)), Some((_, system))) => {
                let initial_plane = *self.initial_plane.get_or_insert(self.plane);
                let transform = system.transform(motion);
                self.plane = Plane::new(
                    transform.transform_point3(system.pivot),
                    transform.transform_vector3(initial_plane.normal()),
                )?;
                self.handle_state.accept(motion);
            }
            (Some(HandleAction::Cancel), _) => self.plane = self.initial_plane.take().unwrap_or(self.plane),
            (_, None) => self.initial_plane = None,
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
        exclude_from_snapping: |_, options| options.stand_ins = false,
    }
}

fn aabb_of(scene: &Scene) -> Aabb {
    scene.bounds(scene.root()).map_or(Aabb::EMPTY, |bounds| bounds.aabb())
}
