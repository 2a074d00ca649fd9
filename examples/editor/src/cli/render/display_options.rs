//! The options of `render` that say how the model is drawn, and what is drawn with it.

use anyhow::Result;
use clap::ValueEnum;
use clap::error::ErrorKind;
use pleach::frame::Pass;
use pleach::glam::DVec3;
use pleach::{
    Annotations, Axes, Balloons, ClashCheck, ClashKind, ClashMarkers, ClashOptions, Color, DisplayMode,
    DisplayStyle, Exposure, Gizmo, GizmoKind, Grid, Highlight, NodeShapes, Plane, Scene, Scope, Section,
    Statistics, Trails, View, ViewCube, ViewState,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// What is drawn of each part [default: shaded-with-edges, or the saved view's]
    #[arg(long, ignore_case = true)]
    mode: Option<Mode>,
    /// A colour such as white or #1e90ff, or transparent. The grid, the axes and the view cube are then left out
    #[arg(long, value_name = "COLOUR")]
    pub(super) background: Option<Color>,
    /// Cut away one side of a plane: x, y or z through the middle, x=12.5 at a place, or a normal as in 1,1,0=5. The
    /// side that the axis points to goes, so -x takes the other; may be repeated
    #[arg(long, value_name = "PLANE", value_parser = parse_section, allow_hyphen_values = true)]
    section: Vec<SectionPlane>,
    /// Light the model with the file's own lights, if it has any
    #[arg(long)]
    scene_lights: bool,
    /// The augmentations to show, separated by commas [default: highlight,annotations,trails,grid,axes,view-cube]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    show: Option<Vec<Overlay>>,
    /// Draw only the model and the highlight, on one colour
    #[arg(long, conflicts_with = "show")]
    plain: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Shaded,
    ShadedWithEdges,
    Wireframe,
    HiddenLine,
    #[value(alias = "xray")]
    XRay,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Overlay {
    None,
    Highlight,
    Annotations,
    Trails,
    Balloons,
    Interferences,
    Grid,
    Axes,
    ViewCube,
    Statistics,
    Shapes,
    SectionHandles,
    Translate,
    Rotate,
    Scale,
}

/// A section plane, which clips everything beyond a point in a direction.
#[derive(Clone, Copy)]
struct SectionPlane {
    direction: DVec3,
    /// `None` for the middle of the model.
    point: Option<DVec3>,
}

impl Options {
    /// Exits with a usage error if there are too many sections.
    pub(crate) fn check(&self) {
        if self.section.len() > Pass::MAX_CLIP_PLANES {
            clap::Error::raw(ErrorKind::TooManyValues, "--section can be given at most six times\n").exit();
        }
    }

    pub(crate) fn shows_statistics(&self) -> bool {
        self.shows(Overlay::Statistics)
    }

    pub(crate) fn shows_balloons(&self) -> bool {
        self.shows(Overlay::Balloons)
    }

    /// Shows a state in the view, with these options on top of it.
    pub(crate) fn apply(&self, view: &mut View, scene: &Scene, mut state: ViewState) -> Result<()> {
        view.set_display(
            DisplayStyle::default().with_scene_lights(self.scene_lights.then_some(Exposure::Automatic)),
        )?;
        view.set_background(self.background.unwrap_or(view.background()))?;
        view.set_appearance(state.appearance(scene));
        state.mode = self.mode.map(DisplayMode::from).or(state.mode);
        for SectionPlane { direction, point } in &self.section {
            let (shown, root) = (view.lens().shown(scene), scene.root_instance());
            let aabb =
                shown.tight_bounds(root).or_else(|_| shown.world_bounds(root).map(|bounds| bounds.aabb()))?;
            let middle = if aabb.is_empty() { DVec3::ZERO } else { aabb.center() };
            state.sections.push(Plane::new(point.unwrap_or(middle), -direction)?);
        }
        let augmentations = view.augmentations_mut();
        for &plane in &state.sections {
            let mut section = Section::new(plane);
            if !self.shows(Overlay::SectionHandles) {
                section.border_color = None;
                section.handles = None;
            }
            augmentations.add(section);
        }
        for &overlay in Overlay::value_variants().iter().filter(|&&overlay| self.shows(overlay)) {
            match overlay {
                Overlay::None | Overlay::SectionHandles => {}
                Overlay::Highlight => _ = augmentations.add(Highlight::default()),
                Overlay::Annotations => _ = augmentations.add(Annotations::default()),
                Overlay::Trails => _ = augmentations.add(Trails::default()),
                Overlay::Balloons => _ = augmentations.add(Balloons::default()),
                Overlay::Interferences => {
                    let report =
                        ClashCheck::among(scene, [scene.root_instance()], &ClashOptions::default())?.run()?;
                    let found = report.clashes().iter().filter(|clash| clash.kind == ClashKind::Interference);
                    augmentations.add(ClashMarkers::new(scene, found.cloned()));
                }
                Overlay::Grid => _ = augmentations.add(Grid::default()),
                Overlay::Axes => _ = augmentations.add(Axes::default()),
                Overlay::ViewCube => _ = augmentations.add(ViewCube::default()),
                Overlay::Statistics => _ = augmentations.add(Statistics::default()),
                Overlay::Shapes => _ = augmentations.add(NodeShapes::default()),
                Overlay::Translate => {
                    _ = augmentations.add(Gizmo::new(GizmoKind::Translate, Scope::ThisInstance))
                }
                Overlay::Rotate => _ = augmentations.add(Gizmo::new(GizmoKind::Rotate, Scope::ThisInstance)),
                Overlay::Scale => _ = augmentations.add(Gizmo::new(GizmoKind::Scale, Scope::ThisInstance)),
            }
        }
        Ok(view.set_state(scene, &state)?)
    }

    fn shows(&self, overlay: Overlay) -> bool {
        use Overlay::*;
        match &self.show {
            Some(chosen) => chosen.contains(&overlay),
            _ if self.plain => overlay == Highlight,
            _ if self.background.is_some() => [Highlight, Annotations, Trails].contains(&overlay),
            _ => [Highlight, Annotations, Trails, Grid, Axes, ViewCube].contains(&overlay),
        }
    }
}

fn parse_section(text: &str) -> Result<SectionPlane, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let parse = || {
        let (name, offset) = text.split_once('=').map_or((text, None), |(name, offset)| (name, Some(offset)));
        let name = name.trim().to_ascii_lowercase();
        let (direction, offset_axis) =
            match ["x", "y", "z"].iter().position(|&axis| axis == name.trim_start_matches(['+', '-'])) {
                Some(axis) => {
                    (DVec3::AXES[axis] * if name.starts_with('-') { -1.0 } else { 1.0 }, DVec3::AXES[axis])
                }
                None => {
                    let components: [f64; 3] =
                        name.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
                    DVec3::from(components).try_normalize().map(|normal| (normal, normal))?
                }
            };
        Some(SectionPlane {
            direction,
            point: if let Some(offset) = offset { Some(offset_axis * number(offset)?) } else { None },
        })
    };
    parse().ok_or("give an axis or a normal, and perhaps a place along it, as in x, -y=12.5 or 1,1,0=5")
}

impl From<Mode> for DisplayMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Shaded => Self::Shaded,
            Mode::ShadedWithEdges => Self::ShadedWithEdges,
            Mode::Wireframe => Self::Wireframe,
            Mode::HiddenLine => Self::HiddenLine,
            Mode::XRay => Self::XRay,
        }
    }
}
