//! The public face of the camera and the viewport: projecting, unprojecting and pick rays.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Camera, GeometryError, Mesh, Plane, Projection, Ray, Stamp, affine};
use pleach_scene::{Instance, Scene, SceneError};

use super::viewport::Viewport;
use crate::appearance::{
    Appearance, FineMesh, FineMeshes, InstanceColors, InstanceFilter, ResolvedAppearance, Shown, StandIns,
};

/// A point this many pixels behind a clip plane is not yet clipped, since rounding puts the points of a section cap on
/// either side.
const CLIP_TOLERANCE_PIXELS: f64 = 0.01;

/// The viewport and picker of a view at one moment: its camera, picture, clip planes and appearance. A lens converts
/// between pixels and the world, and picks.
///
/// Positions are in logical pixels, from the top left of the view, with y downward. Depth is the distance in front of
/// the eye, along the line of sight and in world units.
///
/// Two lenses are equal if they show a scene alike, whatever their proxy geometry.
///
/// ```
/// let car = pleach::sample::car();
/// let mut view = pleach::View::new([800, 600]);
/// view.fit_all(&car)?;
/// let lens = view.lens();
/// let hit = lens.pick(&car, lens.center(), &pleach::PickOptions::default())?.ok_or("a miss")?;
/// assert!(lens.project(hit.point).is_some_and(|point| point.pixel.distance(lens.center()) < 0.01));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Lens {
    camera: Camera,
    pub(crate) clip_planes: Arc<[Plane]>,
    appearance: Appearance,
    resolved: ResolvedAppearance,
    pub(crate) shift: DVec2,
    /// While frames for other eyes are made: how far those lie from the camera, and how much more they see beyond each side
    /// of the picture, in half sizes of it.
    pub(crate) eye_reach: (f64, DVec2),
    /// The proxy geometry of the last frame. None of the sets is empty.
    pub(crate) stand_ins: Arc<[StandIns]>,
    pub(crate) fine_meshes: FineMeshes,
    viewport: Viewport,
    /// The picture's top left and bottom right corners.
    corners: [DVec2; 2],
    /// The world size of a pixel at the target's depth. It is cached because picks need it for every vertex.
    pixel_at_target: f64,
}

/// A point of the world, projected to the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Projected {
    /// The pixel, which may lie outside the picture.
    pub pixel: DVec2,
    /// The depth. In an orthographic view it can be negative.
    pub depth: f64,
    /// Whether the point is in the picture and not clipped. [`Lens::sees`] also tests for occlusion.
    pub is_visible: bool,
}

impl Lens {
    pub(crate) fn new(viewport: Viewport) -> Self {
        let mut lens = Self {
            camera: Camera::default(),
            clip_planes: Arc::default(),
            appearance: Appearance::default(),
            resolved: ResolvedAppearance::default(),
            shift: DVec2::ZERO,
            eye_reach: (0.0, DVec2::ZERO),
            stand_ins: Arc::default(),
            fine_meshes: FineMeshes::default(),
            viewport,
            corners: [DVec2::ZERO; 2],
            pixel_at_target: 0.0,
        };
        lens.set_viewport(viewport);
        lens
    }

    /// The mesh that the view draws for this one in a close-up: a finer one, if the view has made any.
    pub fn finest<'a>(&'a self, mesh: &'a Arc<Mesh>) -> &'a Arc<Mesh> {
        self.fine_meshes.get(mesh).and_then(FineMesh::mesh).unwrap_or(mesh)
    }

    /// Changes whenever [`finest`](Self::finest) gives other meshes.
    pub fn fine_meshes_stamp(&self) -> Option<Stamp> {
        self.fine_meshes.stamp
    }

    /// The camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The planes behind which the scene is cut away.
    pub fn clip_planes(&self) -> &[Plane] {
        &self.clip_planes
    }

    /// The view's own layer over the scene.
    pub fn appearance(&self) -> &Appearance {
        &self.appearance
    }

    /// The scene with the view's hidden instances, layers and displacements applied. The lens's own methods do this by
    /// themselves, and take either scene.
    pub fn shown<'a>(&self, scene: &'a Scene) -> Shown<'a> {
        self.resolved.shown(&self.appearance, scene)
    }

    /// The transform from an instance's place in the assembled scene to its place in this view.
    pub fn displacement(&self, assembled: &Scene, instance: &Instance) -> Result<DAffine3, SceneError> {
        let [from, to] =
            [assembled.world_transform(instance)?, self.shown(assembled).world_transform(instance)?];
        Ok(if from.matrix3 == to.matrix3 {
            DAffine3::from_translation(to.translation - from.translation)
        } else {
            affine::invertible(&from).map_or(DAffine3::IDENTITY, |from| to * from.inverse())
        })
    }

    /// Whether an instance is alive, and hidden neither in the scene nor by the view's appearance.
    pub fn shows(&self, scene: &Scene, instance: &Instance) -> bool {
        let scene = &*self.shown(scene);
        scene.look(instance).is_ok_and(|look| look.visible)
            && self.instance_filter(scene).is_none_or(|filter| filter.shows(instance))
    }

    /// The [lens shift](crate::View::set_lens_shift).
    pub fn shift(&self) -> DVec2 {
        self.shift
    }

    /// The top left and the bottom right corner of the picture, which is the view without any letterbox bars.
    pub fn picture(&self) -> [DVec2; 2] {
        self.corners
    }

    /// The centre of the picture.
    pub fn center(&self) -> DVec2 {
        self.corners[0].midpoint(self.corners[1])
    }

    /// The device pixel ratio: device pixels for each logical pixel.
    #[doc(alias = "device pixel ratio")]
    pub fn scale_factor(&self) -> f64 {
        self.viewport.scale_factor
    }

    /// The frame's pixels for each logical pixel. This is the scale factor, unless the view limits it.
    pub fn pixel_ratio(&self) -> f64 {
        self.viewport.pixel_ratio()
    }

    /// Whether the pixel is in the picture.
    pub fn contains(&self, pixel: impl Into<DVec2>) -> bool {
        let pixel = pixel.into();
        !self.viewport.is_empty() && pixel.cmpge(self.corners[0]).all() && pixel.cmplt(self.corners[1]).all()
    }

    /// The size of one pixel in world units, at a depth.
    pub fn pixel_size(&self, depth: f64) -> f64 {
        self.pixel_at_target * if self.is_perspective() { depth / self.camera.distance() } else { 1.0 }
    }

    /// The pick ray through a pixel, starting at depth zero. An orthographic view also shows what lies behind that, and
    /// [`pick`](Self::pick) allows for it.
    pub fn ray(&self, pixel: impl Into<DVec2>) -> Result<Ray, GeometryError> {
        self.camera.ray_through(self.off_center(pixel.into()) * 2.0 / self.picture_size().y)
    }

    /// Projects a point of the world to the screen. In perspective, a point that is not in front of the eye gives
    /// `None`.
    pub fn project(&self, point: DVec3) -> Option<Projected> {
        let view_point = self.to_view(point);
        let pixel = self.pixel_of(view_point);
        let depth = -view_point.z;
        let is_visible = self.contains(pixel)
            && self.camera.depth_range().is_none_or(|(near, far)| (near..=far).contains(&depth))
            && self
                .clip_planes
                .iter()
                .all(|plane| plane.distance_to(point) >= -CLIP_TOLERANCE_PIXELS * self.pixel_size(depth));
        (pixel.is_finite() && self.pixel_size(depth) > 0.0).then_some(Projected { pixel, depth, is_visible })
    }

    /// The point that appears at a pixel and a depth.
    pub fn unproject(&self, pixel: impl Into<DVec2>, depth: f64) -> DVec3 {
        self.to_world(self.view_point_at(pixel.into(), depth))
    }

    /// The depth of a point.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        -self.to_view(point).z
    }

    /// The unit direction of the view ray through a point.
    pub fn sight(&self, point: DVec3) -> DVec3 {
        let from_eye = self.camera.rotation() * self.to_view(point);
        if self.is_perspective() { from_eye.normalize_or(self.forward()) } else { self.forward() }
    }

    /// The instances that "fit all" fits: the isolated ones, or else the root.
    pub(crate) fn fit_all_instances(&self, scene: &Scene) -> Vec<Instance> {
        let isolated = self
            .instance_filter(scene)
            .and_then(|all| Some(all.isolated.as_ref()?.ranges.instances().to_vec()));
        isolated.unwrap_or_else(|| vec![scene.root_instance().clone()])
    }

    pub(crate) fn set_appearance(&mut self, appearance: Appearance) {
        self.resolved.trim(&appearance);
        self.appearance = appearance;
    }

    /// `None` if the view neither isolates nor ghosts.
    pub(crate) fn instance_filter(&self, shown: &Scene) -> Option<Arc<InstanceFilter>> {
        self.resolved.filter(&self.appearance, shown)
    }

    pub(crate) fn instance_colors(&self, shown: &Scene) -> Result<Option<Arc<InstanceColors>>, SceneError> {
        self.resolved.colors(&self.appearance, shown)
    }

    pub(crate) fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub(crate) fn set_viewport(&mut self, viewport: Viewport) {
        let picture = viewport.picture();
        self.corners = [picture.origin, picture.origin + picture.size]
            .map(|corner| corner.as_dvec2() / viewport.frame_scale());
        self.viewport = viewport;
        self.set_camera(self.camera);
    }

    pub(crate) fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
        self.pixel_at_target = camera.height() / self.picture_size().y;
    }

    pub(crate) fn picture_size(&self) -> DVec2 {
        self.corners[1] - self.corners[0]
    }

    pub(crate) fn aspect(&self) -> f64 {
        self.picture_size().x / self.picture_size().y
    }

    pub(crate) fn is_perspective(&self) -> bool {
        self.camera.projection() == Projection::Perspective
    }

    pub(crate) fn forward(&self) -> DVec3 {
        self.camera.rotation() * DVec3::NEG_Z
    }

    pub(crate) fn to_view(&self, point: DVec3) -> DVec3 {
        self.camera.rotation().inverse() * (point - self.camera.target()) - DVec3::Z * self.camera.distance()
    }

    pub(crate) fn to_world(&self, view_point: DVec3) -> DVec3 {
        self.camera.target() + self.camera.rotation() * (view_point + DVec3::Z * self.camera.distance())
    }

    /// Projects a point in view space.
    pub(crate) fn pixel_of(&self, view_point: DVec3) -> DVec2 {
        self.principal_point() + DVec2::new(view_point.x, -view_point.y) / self.pixel_size(-view_point.z)
    }

    /// Unprojects a pixel and a depth to view space.
    pub(crate) fn view_point_at(&self, pixel: DVec2, depth: f64) -> DVec3 {
        (self.off_center(pixel) * self.pixel_size(depth)).extend(-depth)
    }

    /// Perspective-correct interpolation between two points in view space. `fraction` is measured on the screen.
    pub(crate) fn lerp_on_screen(&self, start: DVec3, end: DVec3, fraction: f64) -> DVec3 {
        let before = fraction * self.pixel_size(-start.z);
        let after = (1.0 - fraction) * self.pixel_size(-end.z);
        start.lerp(end, before / (before + after))
    }

    /// The world offset, parallel to the picture, that moves a point at `depth` by `pixels`.
    pub(crate) fn pan_offset(&self, pixels: DVec2, depth: f64) -> DVec3 {
        self.camera.rotation() * DVec3::new(pixels.x, -pixels.y, 0.0) * self.pixel_size(depth)
    }

    /// Whether the frustum is that of the camera alone.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.shift == DVec2::ZERO && self.eye_reach == (0.0, DVec2::ZERO)
    }

    /// The pixel on the line of sight.
    fn principal_point(&self) -> DVec2 {
        self.center() - self.shift * self.picture_size() * DVec2::new(1.0, -1.0)
    }

    /// The offset from the line of sight, with y upward.
    fn off_center(&self, pixel: DVec2) -> DVec2 {
        (pixel - self.principal_point()) * DVec2::new(1.0, -1.0)
    }
}

/// Proxy geometry is not compared. Otherwise an augmentation that rebuilds its own when the lens changes would never
/// come to rest.
impl PartialEq for Lens {
    fn eq(&self, other: &Self) -> bool {
        (self.camera, self.shift, self.viewport, &self.clip_planes, &self.appearance)
            == (other.camera, other.shift, other.viewport, &other.clip_planes, &other.appearance)
    }
}
