use std::time::Duration;

use anyhow::Result;
use pleach::{
    Anchor, Annotations, Appearance, AugmentationId, Axes, Bindings, ClashMarkers, Coloring, Detail,
    DisplayStyle, Exposure, Gizmo, GizmoKind, Grid, HandleStyle, Highlight, Label, Labels, MateTool, Measure,
    MeasureKind, NodeShapes, Occlusion, PickOptions, Pivot, Plane, RubberBand, Scene, Scope, Section,
    Selector, SnapMarker, Statistics, Tooltips, View, ViewCube, ViewId, ViewStack, actions,
};

use super::settings::{Isolation, Settings, Tool};

/// A little under a thirtieth of a second.
const FRAME_TIME: Duration = Duration::from_millis(30);

/// One view of the stack, with its augmentations.
pub(super) struct Pane {
    pub(super) id: ViewId,
    /// The settings that were last applied to the view.
    applied: Option<Settings>,
    grid: AugmentationId<Grid>,
    shapes: AugmentationId<NodeShapes>,
    section: AugmentationId<Section>,
    labels: AugmentationId<Labels>,
    annotations: AugmentationId<Annotations>,
    clash: AugmentationId<ClashMarkers>,
    gizmo: AugmentationId<Gizmo>,
    mate: AugmentationId<MateTool>,
    measure: AugmentationId<Measure>,
    statistics: AugmentationId<Statistics>,
    cube: AugmentationId<ViewCube>,
}

impl Pane {
    pub(super) fn add_to(stack: &mut ViewStack) -> Self {
        let mut view = View::new([1, 1]);
        view.set_detail(Detail::default().with_frame_time(FRAME_TIME)).expect("the time is more than zero");
        let augmentations = view.augmentations_mut();
        let grid = augmentations.add(Grid::default());
        let shapes = augmentations.add(NodeShapes::default());
        let section = augmentations.add(Section::new(
            Plane::new(Default::default(), pleach::glam::DVec3::X).expect("an axis is a direction"),
        ));
        augmentations.add(Highlight::default());
        let labels = augmentations.add(Labels::default());
        let annotations = augmentations.add(Annotations::default());
        let clash = augmentations.add(ClashMarkers::default());
        let gizmo = augmentations.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
        let mate = augmentations.add(MateTool::new(Scope::AllUses));
        let measure = augmentations.add(Measure::new(MeasureKind::Distance));
        augmentations.add(SnapMarker::default());
        augmentations.add(RubberBand::default());
        augmentations.add(Tooltips::default());
        augmentations.add(Axes::default());
        let statistics = augmentations.add(Statistics::default());
        let cube = augmentations.add(ViewCube::default());
        let id = stack.add(view, [0.0, 0.0], [0.0, 0.0]).expect("zero is a share of the window");
        Self {
            id,
            applied: None,
            grid,
            shapes,
            section,
            labels,
            annotations,
            clash,
            gizmo,
            mate,
            measure,
            statistics,
            cube,
        }
    }

    pub(super) fn view<'a>(&self, stack: &'a mut ViewStack) -> &'a mut View {
        stack.get_mut(self.id).expect("a pane's view is in the stack")
    }

    pub(super) fn holds_a_handle(&self, stack: &ViewStack) -> bool {
        stack.get(self.id).and_then(|view| view.augmentations().get(self.gizmo)?.held()).is_some()
    }

    /// In a quarter of the viewport, a view cube of full size would hide much of the model.
    pub(super) fn size_cube(&self, stack: &mut ViewStack, is_quarter: bool) {
        if let Some(cube) = self.view(stack).augmentations_mut().get_mut(self.cube) {
            let full = ViewCube::default().inset.side;
            cube.inset.side = if is_quarter { full * 2 / 3 } else { full };
        }
    }

    /// Copies the changes that the user has made with this view's own tools into the settings.
    pub(super) fn read_back(&mut self, stack: &mut ViewStack, settings: &mut Settings) {
        let (augmentations, Some(applied)) = (self.view(stack).augmentations(), &mut self.applied) else {
            return;
        };
        if let Some(section) = augmentations
            .get(self.section)
            .filter(|section| applied.section.is_some_and(|plane| plane != section.plane))
        {
            applied.section = Some(section.plane);
            settings.section = Some(section.plane);
        }
        if let Some(measure) =
            augmentations.get(self.measure).filter(|measure| measure.measurements != applied.measurements)
        {
            applied.measurements = measure.measurements.clone();
            settings.measurements = measure.measurements.clone();
        }
        if let Some(annotations) =
            augmentations.get(self.annotations).filter(|own| own.selected != applied.selected_annotation)
        {
            applied.selected_annotation = annotations.selected;
            settings.selected_annotation = annotations.selected;
        }
    }

    pub(super) fn apply(&mut self, stack: &mut ViewStack, settings: &Settings, scene: &Scene) -> Result<()> {
        if self.applied.as_ref() == Some(settings) {
            return Ok(());
        }
        let view = self.view(stack);
        let before = self.applied.replace(settings.clone());
        self.apply_to_augmentations(view, settings, scene).expect("a pane's augmentations are in its view");
        if before.as_ref().is_none_or(|before| before.clash != settings.clash)
            && let Some(markers) = view.augmentations_mut().get_mut(self.clash)
        {
            *markers = ClashMarkers::new(scene, settings.clash.clone());
        }
        if before.is_none_or(|before| {
            (&before.isolation, &before.coloring) != (&settings.isolation, &settings.coloring)
        }) {
            let appearance = match &settings.isolation {
                Some((Isolation::HideOthers, instances)) => Appearance::default().isolating(instances.iter()),
                Some((Isolation::GhostOthers, instances)) => {
                    Appearance::default().ghosting_all_but(instances.iter())
                }
                None => Appearance::default(),
            };
            view.set_appearance(if settings.coloring.is_empty() {
                appearance
            } else {
                appearance.colored(Coloring::by(&settings.coloring))
            });
        }

        let mut bindings =
            if settings.has_blender_mouse { Bindings::blender() } else { Bindings::two_buttons() };
        // These are the editor's commands, so that they work in the outliner too.
        bindings.unbind(actions::SELECT_ALL);
        bindings.unbind(actions::FIT_SELECTION);
        *view.bindings_mut() = bindings;
        let occlusion = if settings.selects_through { Occlusion::Through } else { Occlusion::VisibleOnly };
        view.set_selector(Selector::default().with_picking(
            PickOptions::default().with_subshapes(settings.picking).with_occlusion(occlusion),
        ))?;
        view.set_navigation(view.navigation().clone().with_orbit(settings.orbit).with_pivot(Pivot::Pointer))?;
        Ok(view.set_display(
            DisplayStyle::from(settings.mode)
                .with_scene_lights(settings.uses_scene_lights.then_some(Exposure::Automatic)),
        )?)
    }

    fn apply_to_augmentations(&self, view: &mut View, settings: &Settings, scene: &Scene) -> Option<()> {
        let augmentations = view.augmentations_mut();
        augmentations.get_mut(self.grid)?.is_visible = settings.shows_grid;
        augmentations.get_mut(self.shapes)?.is_visible = settings.shows_shapes;
        augmentations.get_mut(self.statistics)?.is_visible = settings.shows_statistics;

        let section = augmentations.get_mut(self.section)?;
        section.is_visible = settings.section.is_some();
        section.plane = settings.section.unwrap_or(section.plane);
        section.handles = settings.shows_section_handles.then(HandleStyle::default);

        let gizmo = augmentations.get_mut(self.gizmo)?;
        gizmo.is_visible = matches!(settings.tool, Tool::Gizmo(_));
        if let Tool::Gizmo(kind) = settings.tool {
            gizmo.kind = kind;
        }
        gizmo.scope = settings.scope;
        gizmo.orientation = settings.orientation;
        gizmo.pivot = settings.pivot;
        gizmo.deforms = settings.deforms;
        let [length, angle] = settings.steps.map(|step| (step > 0.0).then_some(step));
        gizmo.snapping.grid = length;
        gizmo.snapping.angle = angle.map(f64::to_radians);

        let measure = augmentations.get_mut(self.measure)?;
        measure.kind = if let Tool::Measure(kind) = settings.tool { Some(kind) } else { None };
        measure.measurements.clone_from(&settings.measurements);
        (measure.unit, measure.digits) = (settings.unit, settings.digits);

        let annotations = augmentations.get_mut(self.annotations)?;
        annotations.is_visible = settings.shows_annotations;
        annotations.only.clone_from(&settings.only_annotations);
        annotations.selected = settings.selected_annotation;
        (annotations.unit, annotations.digits) = (settings.unit, settings.digits);

        let mate = augmentations.get_mut(self.mate)?;
        mate.is_visible = settings.tool == Tool::Mate;
        (mate.scope, mate.offset, mate.is_flipped) =
            (settings.scope, settings.mate_offset, settings.flips_mate);

        let labels = settings.labelled.iter().filter_map(|instance| {
            let center = scene
                .bounds(instance.node())
                .ok()
                .filter(|bounds| !bounds.is_empty())
                .map(|bounds| bounds.aabb().center());
            Some(Label::new(
                Anchor::new(instance.clone(), center.unwrap_or_default()),
                scene.name_of(instance.link()?).ok()?,
            ))
        });
        *augmentations.get_mut(self.labels)?.labels_mut() = labels.collect();
        Some(())
    }
}
