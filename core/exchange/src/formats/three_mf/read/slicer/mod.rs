//! What PrusaSlicer, Bambu Studio and OrcaSlicer add to a package: names, filaments, and volumes that are not printed.

mod filaments;
mod overlap;
mod settings;

pub(super) use filaments::{filament_colors, painted_filament};
pub(super) use overlap::overlaps;
pub(super) use settings::{Settings, Volume, VolumeType};
