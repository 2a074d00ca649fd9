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
    /// The scene that the frame will show.
    pub scene: &'a Scene,
    /// What has changed in it since this augmentation's last update.
    pub changes: &'a Changes,
    /// How the frame will see it.
    pub lens: &'a Lens,
    /// As [`View::hover`](crate::View::hover).
    pub hover: Option<&'a Hit>,
    /// As [`View::hover_triggers`](crate::View::hover_triggers).
    pub hover_triggers: &'a [(Instance, Trigger)],
    /// As [`View::band`](crate::View::band).
    pub band: Option<&'a Region>,
    /// What any visible augmentation has snapped to.
    pub snap: Option<&'a Snap>,
    /// As [`View::input`](crate::View::input).
    pub input: &'a Input,
    /// What the last frames took to draw, oldest first, if the host has [told](crate::View::note_drawn).
    pub drawn: &'a [Drawn],
    /// As [`View::input_latency`](crate::View::input_latency).
    pub input_latency: Option<Duration>,
    /// As [`View::background`](crate::View::background).
    pub background: Color,
    pub(crate) fonts: &'a Fonts,
}

/// What drawing one frame took.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// The renderer's counts.
    pub stats: DrawStats,
    /// The time, as the host has measured it.
    pub time: Duration,
    /// The placed parts of the scene that were not culled. The renderer's counts include edges and segments.
    pub placed_parts: u64,
    /// Their triangles.
    pub triangles: u64,
}
