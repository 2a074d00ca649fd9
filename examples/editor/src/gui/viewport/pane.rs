use std::time::Duration;

use anyhow::Result;
use pleach::frame::Pass;
use pleach::{
    Anchor, Annotations, AugmentationId, Axes, Balloons, ClashMarkers, Detail, DisplayStyle, ExplodeTool,
    Exposure, Gizmo, GizmoKind, Grid, HandleStyle, Highlight, Label, Labels, MateTool, Measure, MeasureKind,
    NodeShapes, Occlusion, PickOptions, Pivot, Plane, RubberBand, Scene, Scope, Section, Selector,
    SnapMarker, Statistics, Tooltips, Trails, View, ViewCube, ViewId, ViewStack, actions,
};

use super::affected::Affected;
use super::settings::{Settings, Tool};

/// A little under a thirtieth of a second.
const FRAME_TIME: Duration = Duration::from_millis(30);

/// These are the editor's commands, so that their keys work in every panel.
const COMMAND_ACTIONS: [&str; 10] = {
    use actions::*;
    [
        SELECT_ALL,
        FIT_SELECTION,
        SWITCH_PROJECTION,
        VIEW_ISOMETRIC,
        VIEW_FRONT,
        VIEW_BACK,
        VIEW_LEFT,
        VIEW_RIGHT,
        VIEW_TOP,
        VIEW_BOTTOM,
    ]
};

/// One view of the stack, with its augmentations.
pub(super) struct Pane {
    pub(super) id: ViewId,
    /// The settings that were last applied to the view.
    applied: Option<Settings>,
    grid: AugmentationId<Grid>,
    shapes: AugmentationId<NodeShapes>,
    sections: [AugmentationId<Section>; Pass::MAX_CLIP_PLANES],
    trails: AugmentationId<Trails>,
    balloons: AugmentationId<Balloons>,
    explode: AugmentationId<ExplodeTool>,
    affected: AugmentationId<Affected>,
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
        let plane = Plane::new(Default::default(), pleach::glam::DVec3::X).expect("an axis is a direction");
        let sections = std::array::from_fn(|_| augmentations.add(Section::new(plane)));
        let trails = augmentations.add(Trails::default());
        let affected = augmentations.add(Affected::default());
        augmentations.add(Highlight::default());
        let labels = augmentations.add(Labels::default());
        let balloons = augmentations.add(Balloons::default());
        let annotations = augmentations.add(Annotations::default());
        let clash = augmentations.add(ClashMarkers::default());
        let gizmo = augmentations.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
        let explode = augmentations.add(ExplodeTool::default());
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
            sections,
            trails,
            balloons,
            explode,
            affected,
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
        let all = stack.get(self.id).map(View::augmentations);
        all.and_then(|all| all.get(self.gizmo)?.held().or(all.get(self.explode)?.held())).is_some()
    }

    /// In a small view, a view cube of full size would hide much of the model.
    pub(super) fn size_cube(&self, stack: &mut ViewStack, is_small: bool) {
        if let Some(cube) = self.view(stack).augmentations_mut().get_mut(self.cube) {
            cube.inset.side = if is_small { 76 } else { 100 };
        }
    }

    /// Makes the present camera the one that the view cube's home button returns to.
    pub(super) fn set_home(&self, stack: &mut ViewStack) {
        let view = self.view(stack);
        let home = view.camera().rotation();
        view.augmentations_mut().get_mut(self.cube).into_iter().for_each(|cube| cube.home = Some(home));
    }

    /// Copies the changes that the user has made with this view's own tools into the settings.
    pub(super) fn read_back(&mut self, stack: &mut ViewStack, settings: &mut Settings) {
        let (view, Some(applied)) = (self.view(stack), &mut self.applied) else { return };
        let augmentations = view.augmentations();
        let planes =
            self.sections.iter().filter_map(|&id| augmentations.get(id)).filter(|own| own.is_visible);
        let planes = Vec::from_iter(planes.map(|own| own.plane));
        if planes != applied.sections {
            applied.sections.clone_from(&planes);
            settings.sections = planes;
        }
        if *view.appearance() != applied.appearance {
            applied.change_appearance(|_| view.appearance().clone());
            settings.change_appearance(|_| view.appearance().clone());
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
        if *view.appearance() != settings.appearance {
            view.animate_to(
                settings.appearance.clone(),
                if before.is_some() { settings.transition_time } else { Duration::ZERO },
            );
        }

        let mut bindings = settings.mouse.bindings();
        COMMAND_ACTIONS.into_iter().for_each(|action| bindings.unbind(action));
        *view.bindings_mut() = bindings;
        let occlusion = if settings.selects_through { Occlusion::Through } else { Occlusion::VisibleOnly };
        view.set_selector(Selector::default().with_picking(
            PickOptions::default().with_subshapes(settings.picking).with_occlusion(occlusion),
        ))?;
        view.set_navigation(view.navigation().clone().with_orbit(settings.orbit).with_pivot(Pivot::Pointer))?;
        view.set_background(settings.theme.background())?;
        let style = DisplayStyle::from(settings.mode)
            .with_scene_lights(settings.uses_scene_lights.then_some(Exposure::Automatic));
        Ok(view.set_display(if settings.has_shadows { style } else { style.without_shadows() })?)
    }

    fn apply_to_augmentations(&self, view: &mut View, settings: &Settings, scene: &Scene) -> Option<()> {
        let augmentations = view.augmentations_mut();
        augmentations.get_mut(self.grid)?.is_visible = settings.shows_grid;
        augmentations.get_mut(self.shapes)?.is_visible = settings.shows_shapes;
        augmentations.get_mut(self.statistics)?.is_visible = settings.shows_statistics;

        augmentations.get_mut(self.affected)?.instances.clone_from(&settings.affected);
        augmentations.get_mut(self.trails)?.is_visible = settings.shows_trails;
        augmentations.get_mut(self.balloons)?.is_visible = settings.shows_balloons;
        augmentations.get_mut(self.explode)?.is_visible = settings.tool == Tool::Explode;

        for (index, id) in self.sections.into_iter().enumerate() {
            let section = augmentations.get_mut(id)?;
            section.is_visible = index < settings.sections.len();
            section.plane = settings.sections.get(index).copied().unwrap_or(section.plane);
            section.is_hatched = settings.is_hatched;
            let is_active = index == settings.active_section;
            section.handles = (is_active && settings.shows_section_handles).then(HandleStyle::default);
            section.border_color = Section::new(section.plane).border_color.filter(|_| is_active);
        }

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
