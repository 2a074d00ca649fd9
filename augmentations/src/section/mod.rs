mod cap_cache;
mod caps;
mod polylines;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Aabb, Color, Material, MeshBuilder, Plane, Topology};
use pleach_scene::Scene;
use pleach_view::{
    Appearance, Augmentation, AugmentationError, Context, Response, Segment, Signal, Snap, Snapping,
    StandIns, Update, Watch,
};

use crate::manipulators::handles::{Handle, HandleStyle, Handles, Offer, Seen, Stand, Step};
use cap_cache::Survey;

const HANDLES: [Handle; 3] = [Handle::Ring(0), Handle::Ring(1), Handle::Arrow(2)];

/// Cuts away what lies behind a plane, and closes the cut solids with caps in their own colours.
///
/// The caps and their outlines are [`StandIn`](pleach_view::StandIn)s, so they are picked as their parts and can be
/// snapped to. Several sections in one view cut each other's caps. Moving the plane is no edit of the document.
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
    /// What lies in front of it is kept.
    pub plane: Plane,
    /// The colour of the line along which it cuts, if not that of the view's edges.
    pub outline_color: Option<Color>,
    /// The colour of a rectangle that shows the plane, if there is to be one.
    pub border_color: Option<Color>,
    /// How the handles look that move and tilt it, if there are to be any.
    pub handles: Option<HandleStyle>,
    /// What their drags snap to.
    pub snapping: Snapping,
    /// Whether it is shown. A hidden one cuts nothing.
    pub is_visible: bool,
    grips: Handles,
    /// The plane as it was when a handle was grabbed.
    first: Option<Plane>,
    survey: Survey,
    cut: Watch<(Plane, Vec<Plane>, Option<Color>, Appearance)>,
    bordered: Watch<Option<([DVec3; 4], Color)>>,
    drawn: Watch<Seen>,
    /// For the caps, the border and the handles.
    segments: [Segment; 3],
}

impl Section {
    /// A section with a border and handles.
    pub fn new(plane: Plane) -> Self {
        let (snapping, grips, first, survey, cut, bordered, drawn, segments) = Default::default();
        let accent = Color::hex(0x6fc3ff);
        let mut handles = HandleStyle { size: 64.0, ..HandleStyle::default() };
        handles.axis_colors[2] = accent;
        let outline_color = None;
        let border_color = Some(accent);
        let handles = Some(handles);
        Self {
            plane,
            outline_color,
            border_color,
            handles,
            snapping,
            is_visible: true,
            grips,
            first,
            survey,
            cut,
            bordered,
            drawn,
            segments,
        }
    }

    /// Whether every solid that it cut in the last frame got its cap. It caps up to 20,000 parts and 50 million
    /// triangles, and looks at up to 2 million instances.
    pub fn is_complete(&self) -> bool {
        !self.survey.has_given_up
    }

    /// In the plane, over the middle of the scene. Its z points away from what is kept.
    fn stand(&self, scene: &Scene) -> Stand {
        let aabb = aabb_of(scene);
        let outward = -self.plane.normal();
        let middle = if aabb.is_empty() { self.plane.point() } else { aabb.center() };
        let across = scene.up_axis().up().cross(outward).try_normalize().unwrap_or(DVec3::X);
        let axes = DMat3::from_cols(across, outward.cross(across), outward);
        Stand { pivot: middle + outward * self.plane.distance_to(middle), axes }
    }

    fn border(&self, scene: &Scene) -> Option<[DVec3; 4]> {
        let Stand { pivot, axes } = self.stand(scene);
        let aabb = Some(aabb_of(scene)).filter(|aabb| !aabb.is_empty())?;
        let reach = DVec2::from([axes.x_axis, axes.y_axis].map(|axis| axis.abs().dot(aabb.size()) * 0.5));
        let reach = reach + reach.max_element() * 0.06;
        Some(
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|at| pivot + axes * (DVec2::from(at) * reach).extend(0.0)),
        )
    }

    /// Nothing is held once there are no handles.
    fn stand_of_handles(&mut self, scene: &Scene) -> (Option<Stand>, HandleStyle) {
        let style = self.handles.filter(|_| self.is_visible);
        if style.is_none() {
            self.grips.let_go();
        }
        (style.map(|_| self.stand(scene)), style.unwrap_or_default())
    }
}

impl Augmentation for Section {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let others: Vec<_> =
            update.lens.clip_planes().iter().copied().filter(|other| *other != self.plane).collect();
        let seen = (self.plane, others.clone(), self.outline_color, update.lens.appearance().clone());
        if self.cut.has_changed(update, seen) || update.changes.affect_geometry() {
            let all = self.survey.cut(update, self.plane, &others, self.outline_color)?;
            // Most edits are elsewhere, and picks then keep what they have built.
            if all != self.segments[0].stand_ins.as_slice() {
                self.segments[0].stand_ins = StandIns::new(all)?;
            }
        }
        let border = self.border(update.scene).zip(self.border_color);
        if self.bordered.has_changed(update, border) {
            self.segments[1] = Segment::default();
            self.segments[1].hidden_opacity = 0.15;
            if let Some((corners, color)) = border {
                let mesh = MeshBuilder::from_f64(Topology::Lines, &corners)
                    .indices(vec![0, 1, 1, 2, 2, 3, 3, 0])
                    .build()?;
                self.segments[1].add("Border", mesh, Material::unlit(color), DAffine3::IDENTITY)?;
            }
        }
        let (stand, style) = self.stand_of_handles(update.scene);
        let offer = offer(stand, &style, &self.snapping);
        if self.drawn.has_changed(update, self.grips.seen(&offer, update.lens)) {
            self.segments[2] = self.grips.draw(&offer, update)?;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn clip_planes(&self) -> &[Plane] {
        std::slice::from_ref(&self.plane)
    }

    fn snap(&self) -> Option<&Snap> {
        self.grips.snap()
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let (stand, style) = self.stand_of_handles(context.document.scene());
        let (response, step) = self.grips.handle(&offer(stand, &style, &self.snapping), signal, context)?;
        match (step, self.grips.held()) {
            (Some(Step::Propose(motion)), Some((_, stand))) => {
                let first = *self.first.get_or_insert(self.plane);
                let transform = stand.transform(motion);
                self.plane = Plane::new(
                    transform.transform_point3(stand.pivot),
                    transform.transform_vector3(first.normal()),
                )?;
                self.grips.accept(motion);
            }
            (Some(Step::Cancel), _) => self.plane = self.first.take().unwrap_or(self.plane),
            (_, None) => self.first = None,
            _ => {}
        }
        Ok(response)
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn offer<'a>(stand: Option<Stand>, style: &'a HandleStyle, snapping: &'a Snapping) -> Offer<'a> {
    Offer { stand, handles: &HANDLES, style, snapping, leave_out: |_, options| options.stand_ins = false }
}

fn aabb_of(scene: &Scene) -> Aabb {
    scene.bounds(scene.root()).map_or(Aabb::EMPTY, |bounds| bounds.aabb())
}
