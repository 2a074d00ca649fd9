use pleach_analysis::{Clash, ClashKind, DimensionGeometry};
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material};
use pleach_scene::{Scene, format_length};
use pleach_view::{Augmentation, AugmentationError, Echo, Lens, Painter, Segment, TextStyle, Update, Watch};

use crate::common::dimension::Callout;
use crate::common::style::SHADOW;

/// Only the first clashes get a marker.
const MAX_MARKERS: usize = 500;

/// Shows clashes on the model. An interference gets a tint on its two parts and a ring, a contact a ring, and a clearance
/// the dimension of its gap. A clash vanishes while one of its parts is away from where it was.
///
/// ```
/// use pleach::{ClashCheck, ClashMarkers, ClashOptions, View};
///
/// let car = pleach::sample::car();
/// let report = ClashCheck::among(&car, [&car.find("/Front axle")?], &ClashOptions::default())?.run()?;
/// View::new([800, 600]).augmentations_mut().add(ClashMarkers::new(&car, report.clashes().to_vec()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct ClashMarkers {
    /// The colours of an interference, a contact and a clearance.
    pub colors: [Color; 3],
    /// The style of the gaps.
    pub text: TextStyle,
    /// Whether the markers are drawn.
    pub is_visible: bool,
    /// Each with the world transforms that its parts had.
    clashes: Vec<(Clash, [Option<DAffine3>; 2])>,
    /// The indices of those that still hold.
    current: Vec<usize>,
    tint_watch: Watch<[Color; 3]>,
    marker_watch: Watch<(Lens, TextStyle)>,
    /// The tints, and the markers.
    segments: [Segment; 2],
}

impl ClashMarkers {
    /// Markers for clashes that were found in the scene as it is now.
    pub fn new(scene: &Scene, clashes: impl IntoIterator<Item = Clash>) -> Self {
        let with_poses = |clash: Clash| {
            let poses = poses_of(scene, &clash);
            (clash, poses)
        };
        Self { clashes: clashes.into_iter().map(with_poses).collect(), ..Self::default() }
    }
}

impl Default for ClashMarkers {
    fn default() -> Self {
        Self {
            colors: [0xff3b3b, 0x5cf29a, 0xffd84d].map(Color::hex),
            text: TextStyle::default(),
            is_visible: true,
            clashes: Vec::new(),
            current: Vec::new(),
            tint_watch: Watch::default(),
            marker_watch: Watch::default(),
            segments: Default::default(),
        }
    }
}

impl Augmentation for ClashMarkers {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let Update { scene, lens, .. } = *update;
        let is_outdated =
            self.tint_watch.has_changed(update, self.colors) || update.changes.affect_geometry();
        if is_outdated {
            let holds = |&index: &usize| poses_of(scene, &self.clashes[index].0) == self.clashes[index].1;
            self.current = (0..self.clashes.len()).filter(holds).collect();
            let all = self.current.iter().map(|&index| &self.clashes[index].0);
            let parts =
                all.filter(|clash| clash.kind == ClashKind::Interference).flat_map(|clash| &clash.parts);
            let tint = Material::new(self.colors[0].with_alpha(0.55));
            self.segments[0].echoes =
                vec![Echo::surface(parts.filter_map(|part| scene.follow(part).ok()), tint)];
        }
        if !self.marker_watch.has_changed(update, (lens.clone(), self.text)) && !is_outdated {
            return Ok(());
        }
        let is_shown = |clash: &&Clash| {
            clash.parts.iter().all(|part| scene.follow(part).is_ok_and(|part| lens.shows(scene, &part)))
        };
        let mut painter = Painter::new(update);
        for clash in
            self.current.iter().take(MAX_MARKERS).map(|&index| &self.clashes[index].0).filter(is_shown)
        {
            let color = self.colors[clash.kind as usize];
            let Some(at) = lens.project(clash.points[0]).filter(|at| at.is_visible) else { continue };
            if clash.kind == ClashKind::Clearance {
                let mark = if clash.is_approximate { "≈ " } else { "" };
                let gap = DimensionGeometry::Linear { ends: clash.points, origins: clash.points };
                let callout =
                    Callout::new(gap, format!("{mark}{}", format_length(clash.distance, scene.unit())));
                callout.draw(&mut painter, lens, callout.default_place(lens, None), color, &self.text);
            } else {
                painter.set_name(clash.kind.to_string());
                painter.circle(at.pixel, 7.0, SHADOW, 4.0);
                painter.circle(at.pixel, 7.0, color, 2.0);
            }
        }
        self.segments[1] = painter.finish()?;
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn poses_of(scene: &Scene, clash: &Clash) -> [Option<DAffine3>; 2] {
    clash.parts.each_ref().map(|part| scene.world_transform(&scene.follow(part).ok()?).ok())
}
