use std::collections::BTreeSet;
use std::time::Duration;

use pleach::{
    AnnotationId, Appearance, Clash, DisplayMode, GizmoKind, GizmoOrientation, GizmoPivot, Instance,
    MeasureKind, Measurement, Orbit, Plane, Scope, SubshapeKind, Theme, Unit,
};

use super::mouse::Mouse;
use crate::gui::command::Command;

pub(crate) const DISPLAY_MODES: [(DisplayMode, &str); 5] = [
    (DisplayMode::ShadedWithEdges, "Shaded with edges"),
    (DisplayMode::Shaded, "Shaded"),
    (DisplayMode::Wireframe, "Wireframe"),
    (DisplayMode::HiddenLine, "Hidden line"),
    (DisplayMode::XRay, "X-ray"),
];
pub(crate) const PICK_MODES: [(Option<SubshapeKind>, &str); 4] = [
    (None, "Parts"),
    (Some(SubshapeKind::Face), "Faces"),
    (Some(SubshapeKind::Edge), "Edges"),
    (Some(SubshapeKind::Vertex), "Vertices"),
];

pub(crate) const THEMES: [(Theme, &str); 2] = [(Theme::Dark, "Dark"), (Theme::Light, "Light")];
pub(crate) const ORBITS: [(Orbit, &str); 2] = [(Orbit::Turntable, "Turntable"), (Orbit::Arcball, "Arcball")];
pub(crate) const GIZMO_AXES: [(GizmoOrientation, &str); 2] =
    [(GizmoOrientation::World, "World"), (GizmoOrientation::Local, "The item's own")];
pub(crate) const GIZMO_PIVOTS: [(GizmoPivot, &str); 3] =
    [(GizmoPivot::Center, "Middle"), (GizmoPivot::Origin, "Origin"), (GizmoPivot::Active, "Active item")];
pub(crate) const DIGITS: [(usize, &str); 5] =
    [(3, "3 digits"), (4, "4 digits"), (5, "5 digits"), (6, "6 digits"), (7, "7 digits")];

/// The settings that all views share. Panels change them freely, and the views follow.
#[derive(Clone, PartialEq)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) scope: Scope,
    pub(crate) orientation: GizmoOrientation,
    pub(crate) pivot: GizmoPivot,
    /// The gizmo's snap increments, in the document's unit and in degrees. With 0, the gizmo moves freely.
    pub(crate) steps: [f64; 2],
    /// Whether the gizmo moves the selected faces, edges and vertices instead of their parts.
    pub(crate) deforms: bool,
    pub(crate) picking: Option<SubshapeKind>,
    pub(crate) selects_through: bool,
    pub(crate) mode: DisplayMode,
    pub(crate) orbit: Orbit,
    pub(crate) mouse: Mouse,
    pub(crate) theme: Theme,
    pub(crate) has_shadows: bool,
    pub(crate) shows_grid: bool,
    pub(crate) shows_shapes: bool,
    pub(crate) shows_statistics: bool,
    pub(crate) shows_section_handles: bool,
    pub(crate) uses_scene_lights: bool,
    pub(crate) appearance: Appearance,
    /// How long the views take to reach the appearance.
    pub(super) transition_time: Duration,
    pub(crate) sections: Vec<Plane>,
    /// The index of the section that has the handles and the fields.
    pub(crate) active_section: usize,
    pub(crate) is_hatched: bool,
    pub(crate) shows_trails: bool,
    pub(crate) shows_balloons: bool,
    pub(crate) measurements: Vec<Measurement>,
    /// The unit in which measures are shown, unless it is the document's own.
    pub(crate) unit: Option<Unit>,
    pub(crate) digits: usize,
    pub(crate) shows_annotations: bool,
    /// Those of a saved view, which are shown in place of the annotations that are switched on.
    pub(crate) only_annotations: Option<BTreeSet<AnnotationId>>,
    pub(crate) selected_annotation: Option<AnnotationId>,
    pub(crate) clash: Option<Clash>,
    pub(crate) mate_offset: f64,
    pub(crate) flips_mate: bool,
    pub(crate) labelled: Vec<Instance>,
    /// The unselected instances that the next edit would change too.
    pub(crate) affected: Vec<Instance>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tool {
    Select,
    Gizmo(GizmoKind),
    Measure(MeasureKind),
    Mate,
    Explode,
}

impl Settings {
    pub(crate) fn change_appearance(&mut self, change: impl FnOnce(Appearance) -> Appearance) {
        self.animate_to(change(self.appearance.clone()), Duration::ZERO);
    }

    pub(crate) fn animate_to(&mut self, appearance: Appearance, time: Duration) {
        (self.appearance, self.transition_time) = (appearance, time);
    }
}

/// The units, after a name for having none.
pub(crate) const fn units(none: &'static str) -> [(Option<Unit>, &'static str); 7] {
    [
        (None, none),
        (Some(Unit::Micrometer), "µm"),
        (Some(Unit::Millimeter), "mm"),
        (Some(Unit::Centimeter), "cm"),
        (Some(Unit::Meter), "m"),
        (Some(Unit::Inch), "in"),
        (Some(Unit::Foot), "ft"),
    ]
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Tool::Gizmo(GizmoKind::Translate),
            scope: Scope::AllUses,
            orientation: GizmoOrientation::World,
            pivot: GizmoPivot::Center,
            steps: [0.0; 2],
            deforms: false,
            picking: None,
            selects_through: false,
            mode: DisplayMode::default(),
            orbit: Orbit::Turntable,
            mouse: Mouse::Pleach,
            theme: Theme::default(),
            has_shadows: true,
            shows_grid: true,
            shows_shapes: false,
            shows_statistics: false,
            shows_section_handles: true,
            uses_scene_lights: false,
            appearance: Appearance::default(),
            transition_time: Duration::ZERO,
            sections: Vec::new(),
            active_section: 0,
            is_hatched: true,
            shows_trails: true,
            shows_balloons: false,
            measurements: Vec::new(),
            unit: None,
            digits: 6,
            shows_annotations: true,
            only_annotations: None,
            selected_annotation: None,
            clash: None,
            mate_offset: 0.0,
            flips_mate: false,
            labelled: Vec::new(),
            affected: Vec::new(),
        }
    }
}

impl Tool {
    pub(crate) fn of(command: Command) -> Option<Self> {
        Some(match command {
            Command::SelectTool => Self::Select,
            Command::MoveTool => Self::Gizmo(GizmoKind::Translate),
            Command::RotateTool => Self::Gizmo(GizmoKind::Rotate),
            Command::ScaleTool => Self::Gizmo(GizmoKind::Scale),
            Command::DistanceTool => Self::Measure(MeasureKind::Distance),
            Command::DiameterTool => Self::Measure(MeasureKind::Diameter),
            Command::AngleTool => Self::Measure(MeasureKind::Angle),
            Command::ThicknessTool => Self::Measure(MeasureKind::Thickness),
            Command::MateTool => Self::Mate,
            Command::ExplodeTool => Self::Explode,
            _ => return None,
        })
    }

    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click a part, or drag a box.",
            Self::Gizmo(_) => "Drag a handle, or click one and type a value.",
            Self::Measure(MeasureKind::Angle) => "Click three points. The second is the corner.",
            Self::Measure(MeasureKind::Diameter) => "Click a hole, a shaft or a round edge.",
            Self::Measure(MeasureKind::Thickness) => "Click a wall.",
            Self::Measure(_) => "Click two points. They snap to corners, edges and the centres of holes.",
            Self::Explode => "Select an item and drag an arrow, to change its way in the exploded view.",
            Self::Mate => "Click a face of the part to move, and then one of the part that stays.",
        }
    }
}
