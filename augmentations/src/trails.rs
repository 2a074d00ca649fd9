use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material, Plane, primitives};
use pleach_view::{Appearance, Augmentation, AugmentationError, Segment, Update, Watch};

const MAX_TRAILS: usize = 2000;
/// In pixels, within half an octave.
const DASH_LENGTH: f64 = 7.0;

/// Dashed lines along the paths that instances have taken in the view's [explosion](Appearance::exploded). Parts hide them.
/// The latest 2,000 are drawn.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trails {
    /// With `None`, the colour stands out from the background.
    pub color: Option<Color>,
    /// Whether the trails are drawn.
    pub is_visible: bool,
    watch: Watch<(Appearance, Vec<Plane>, Color, f64)>,
    segment: Option<Segment>,
}

impl Default for Trails {
    fn default() -> Self {
        Self { color: None, is_visible: true, watch: Watch::default(), segment: None }
    }
}

impl Augmentation for Trails {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let Update { scene, assembled, lens, .. } = *update;
        let color =
            self.color.unwrap_or(Color::hex(if update.background.is_light() { 0x30343b } else { 0xe4e8ee }));
        // In steps, so that zooming seldom makes new dashes.
        let dash =
            (((DASH_LENGTH * lens.pixel_size(lens.camera().distance())).log2() * 2.0).round() / 2.0).exp2();
        if !self
            .watch
            .has_changed(update, (lens.appearance().clone(), lens.clip_planes().into(), color, dash))
            && !update.changes.affect_geometry()
        {
            return Ok(());
        }
        let is_kept = |point| lens.clip_planes().iter().all(|plane| plane.distance_to(point) > -dash);
        let all = lens
            .appearance()
            .explosion()
            .into_iter()
            .flat_map(|(own, amount)| own.trails(assembled, scene, amount));
        let lines = Vec::from_iter(
            all.filter(|trail| is_kept(trail.ends[1]) && lens.shows(scene, &trail.instance))
                .take(MAX_TRAILS)
                .map(|trail| trail.ends),
        );
        self.segment = None;
        if !lines.is_empty() {
            let mut material = Material::unlit(color);
            material.line_width = 1.2;
            self.segment.insert(Segment::default()).add(
                "Trails",
                primitives::dashed_lines(lines, dash)?,
                material,
                DAffine3::IDENTITY,
            )?;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        self.segment.as_slice()
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}
