use std::collections::BTreeSet;
use std::time::Duration;

use pleach::{
    AnnotationId, Appearance, Clash, DisplayMode, GizmoKind, GizmoOrientation, GizmoPivot, Instance,
    MeasureKind, Measurement, Orbit, Plane, Scope, SubshapeKind, Unit,
};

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
    pub(crate) has_blender_mouse: bool,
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
            has_blender_mouse: false,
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
            Self::Measure(MeasureKind::Thickness) => "Click a wall.",
            Self::Measure(_) => {
                "Click two points. They snap to vertices, centres, perpendiculars, edges, axes and faces."
            }
            Self::Explode => "Select an item and drag an arrow, to change its way in the exploded view.",
            Self::Mate => {
                "Click a face, an edge or a vertex of the part to move, and then one of the part that stays."
            }
        }
    }
}
