//! What an augmentation gets before a frame.

use std::time::Duration;

use pleach_frame::DrawStats;
use pleach_geometry::Color;
use pleach_scene::{Changes, Hit, Instance, Scene};

use super::text::Fonts;
use crate::camera::Lens;
use crate::input::{Input, Trigger};
use crate::picking::{Region, Snap};

/// What an [`Augmentation`](crate::Augmentation) is handed before a frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct Update<'a> {
    /// The scene as the frame will [show](Lens::shown) it.
    pub scene: &'a Scene,
    /// The same scene without the view's appearance. Measurements tell its values.
    pub assembled: &'a Scene,
    /// What has changed in the scene since this augmentation's last update.
    pub changes: &'a Changes,
    /// The frame's camera and viewport.
    pub lens: &'a Lens,
    /// As [`View::hover`](crate::View::hover).
    pub hover: Option<&'a Hit>,
    /// As [`View::hover_triggers`](crate::View::hover_triggers).
    pub hover_triggers: &'a [(Instance, Trigger)],
    /// As [`View::band`](crate::View::band).
    pub band: Option<&'a Region>,
    /// The point that a visible augmentation has snapped to.
    pub snap: Option<&'a Snap>,
    /// As [`View::input`](crate::View::input).
    pub input: &'a Input,
    /// Statistics of the last frames, oldest first, if the host [reports](crate::View::note_drawn) them.
    pub drawn: &'a [Drawn],
    /// As [`View::input_latency`](crate::View::input_latency).
    pub input_latency: Option<Duration>,
    /// As [`View::background`](crate::View::background).
    pub background: Color,
    /// The screen-space error in pixels that a moving view allows itself, and 0 at rest. An augmentation may leave out
    /// smaller details, since an update with 0 will follow.
    pub allowed_error: f64,
    pub(crate) fonts: &'a Fonts,
    pub(crate) output: Output,
}

/// What a view is making.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Output {
    #[default]
    Screen,
    Picture,
    Drawing,
}

/// The statistics of one drawn frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// The renderer's counts.
    pub stats: DrawStats,
    /// The time that drawing took, as the host has measured it.
    pub time: Duration,
    /// The number of placed parts of the scene that were not culled. The renderer's counts also include edges and
    /// segments.
    pub placed_parts: u64,
    /// The number of triangles drawn for those parts.
    pub triangles: u64,
}
