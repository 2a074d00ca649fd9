//! The built-in augmentations, of which a [`SharedView`](super::SharedView) has one each.

use pleach_augmentations::{
    Annotations, Axes, Balloons, ClashMarkers, Gizmo, GizmoKind, Grid, Highlight, Labels, MateTool, Measure,
    NodeShapes, RubberBand, Section, SnapMarker, Statistics, Tooltips, Trails, ViewCube,
};
use pleach_frame::Pass;
use pleach_geometry::Plane;
use pleach_geometry::glam::DVec3;
use pleach_scene::{MeasureKind, Scope};
use pleach_view::{Augmentation, AugmentationId, Augmentations};

/// A built-in augmentation that is simply shown or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// The [`Grid`].
    Grid,
    /// The [`NodeShapes`] of cameras and lights.
    NodeShapes,
    /// The [`Trails`] of an explosion.
    Trails,
    /// The [`Highlight`] of the selection.
    Highlight,
    /// The [`Balloons`] of the parts list.
    Balloons,
    /// The document's [`Annotations`].
    Annotations,
    /// The [`Axes`].
    Axes,
    /// The [`Statistics`].
    Statistics,
    /// The [`ViewCube`].
    ViewCube,
}

type Switch = Box<dyn Fn(&mut Augmentations, bool) + Send>;

pub(super) struct Builtins {
    overlays: Vec<(Overlay, bool, Switch)>,
    pub(super) sections: [AugmentationId<Section>; Pass::MAX_CLIP_PLANES],
    pub(super) labels: AugmentationId<Labels>,
    pub(super) annotations: AugmentationId<Annotations>,
    pub(super) clashes: AugmentationId<ClashMarkers>,
    pub(super) gizmo: AugmentationId<Gizmo>,
    pub(super) mate: AugmentationId<MateTool>,
    pub(super) measure: AugmentationId<Measure>,
    pub(super) view_cube: AugmentationId<ViewCube>,
}

impl Builtins {
    /// Adds the augmentations in the order in which they are drawn.
    pub(super) fn add_to(all: &mut Augmentations) -> Self {
        let mut overlays = Vec::new();
        macro_rules! overlay {
            ($kind:ident, $is_shown:literal) => {{
                let id = all.add($kind::default());
                let switch: Switch = Box::new(move |all, is_shown| own(all, id).is_visible = is_shown);
                switch(all, $is_shown);
                overlays.push((Overlay::$kind, $is_shown, switch));
                id
            }};
        }
        macro_rules! hidden {
            ($new:expr) => {{
                let id = all.add($new);
                own(all, id).is_visible = false;
                id
            }};
        }
        overlay!(Grid, true);
        overlay!(NodeShapes, false);
        let plane = Plane::new(DVec3::ZERO, DVec3::X).expect("an axis is a direction");
        let sections = std::array::from_fn(|_| hidden!(Section::new(plane)));
        overlay!(Trails, true);
        overlay!(Highlight, true);
        let labels = all.add(Labels::default());
        overlay!(Balloons, false);
        let annotations = overlay!(Annotations, true);
        let clashes = all.add(ClashMarkers::default());
        let gizmo = hidden!(Gizmo::new(GizmoKind::Translate, Scope::ThisInstance));
        let mate = hidden!(MateTool::new(Scope::ThisInstance));
        let measure = hidden!(Measure::new(MeasureKind::Distance));
        all.add(SnapMarker::default());
        all.add(RubberBand::default());
        all.add(Tooltips::default());
        overlay!(Axes, true);
        overlay!(Statistics, false);
        let view_cube = overlay!(ViewCube, true);
        Self { overlays, sections, labels, annotations, clashes, gizmo, mate, measure, view_cube }
    }

    pub(super) fn overlays(&self) -> Vec<Overlay> {
        self.overlays.iter().filter(|(_, is_shown, _)| *is_shown).map(|(overlay, ..)| *overlay).collect()
    }

    pub(super) fn show(&mut self, all: &mut Augmentations, overlay: Overlay, is_shown: bool) {
        for (_, own, switch) in self.overlays.iter_mut().filter(|(kind, ..)| *kind == overlay) {
            *own = is_shown;
            switch(all, is_shown);
        }
    }
}

pub(super) fn own<A: Augmentation>(all: &mut Augmentations, id: AugmentationId<A>) -> &mut A {
    all.get_mut(id).expect("a shared view keeps its built-in augmentations")
}
