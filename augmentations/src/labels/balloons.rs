use pleach_geometry::Color;
use pleach_geometry::glam::DVec2;
use pleach_scene::{ChangeKind, Instance, PartsLayout, Scene, SceneError, Subset};
use pleach_view::{
    Augmentation, AugmentationError, Lens, Painter, Segment, TextStyle, Update, ViewError, Watch,
};
use rustc_hash::FxHashSet;

use super::arrangement::{MAX_LABELS, PlacedLabel, arrange};
use super::text_labels::draw_leaders;
use super::tips::Tips;

/// So many instances of a row are tried for one that shows.
const MAX_TRIED_INSTANCES: usize = 24;
const SHORTEST_LEADER: DVec2 = DVec2::new(20.0, -20.0);

/// Circles with the item numbers of the flat [parts list](Scene::parts_list), one for each row of which a part shows. They
/// lay themselves out as [`Labels`](crate::Labels) do.
#[derive(Debug)]
#[non_exhaustive]
pub struct Balloons {
    /// If set, only the parts in these instances get balloons.
    pub only: Option<Vec<Instance>>,
    /// The size of the numbers, in pixels.
    pub text_size: f32,
    /// Whether the balloons are drawn.
    pub is_visible: bool,
    /// The item number of each row, and some of its instances that the view shows.
    rows: Vec<(usize, Vec<Instance>)>,
    rows_watch: Watch<([Option<Vec<Instance>>; 3], Subset)>,
    lens_watch: Watch<(f32, Lens)>,
    tips: Tips,
    placed: Vec<PlacedLabel>,
    segment: [Segment; 1],
}

impl Balloons {
    /// The balloons that the last frame showed.
    pub fn placed(&self) -> &[PlacedLabel] {
        &self.placed
    }

    fn list_rows(&mut self, scene: &Scene, lens: &Lens) -> Result<(), SceneError> {
        let only = self
            .only
            .as_ref()
            .map(|all| FxHashSet::from_iter(all.iter().filter_map(|own| scene.follow(own).ok())));
        let is_wanted = |part: &Instance| {
            only.as_ref().is_none_or(|only| part.ancestors().any(|each| only.contains(each)))
        };
        let list = scene.parts_list(scene.root_instance(), PartsLayout::Flat)?;
        self.rows.clear();
        for row in list.rows() {
            let mut all = list.instances(scene, row)?;
            all.retain(|part| is_wanted(part) && lens.shows(scene, part));
            let step = all.len() / MAX_TRIED_INSTANCES + 1;
            self.rows.extend((!all.is_empty()).then(|| (row.item, all.into_iter().step_by(step).collect())));
            if self.rows.len() == 4 * MAX_LABELS {
                break;
            }
        }
        Ok(())
    }

    fn with_tips(&mut self, update: &Update<'_>, size: DVec2) -> Result<Vec<PlacedLabel>, ViewError> {
        self.tips.begin(update);
        let mut found = Vec::new();
        for (item, instances) in &mut self.rows {
            // The nearest is the likeliest to show well.
            let depth = |own: &Instance| {
                update.scene.world_transform(own).map_or(0.0, |world| update.lens.depth_of(world.translation))
            };
            instances.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            let mut best = None;
            for instance in &*instances {
                let Some(tip) = self.tips.on(update, instance)? else { continue };
                if best.is_none() || tip.is_good {
                    best = Some(PlacedLabel::new(item.to_string(), instance.clone(), tip.pixel, size));
                }
                if tip.is_good {
                    break;
                }
            }
            found.extend(best);
            if found.len() == MAX_LABELS {
                break;
            }
        }
        Ok(found)
    }
}

impl Default for Balloons {
    fn default() -> Self {
        Self {
            only: None,
            text_size: 13.0,
            is_visible: true,
            rows: Vec::new(),
            rows_watch: Watch::default(),
            lens_watch: Watch::default(),
            tips: Tips::default(),
            placed: Vec::new(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for Balloons {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        // Displacements do not matter here, and change in every frame of an explosion.
        let appearance = update.lens.appearance();
        let lists = [self.only.as_deref(), appearance.isolated(), Some(appearance.hidden())]
            .map(|list| list.map(Vec::from));
        let is_relisted = self.rows_watch.has_changed(update, (lists, appearance.subset()))
            || [ChangeKind::Structure, ChangeKind::Appearance, ChangeKind::Attribute]
                .into_iter()
                .any(|kind| update.changes.includes(kind));
        if is_relisted {
            self.list_rows(update.assembled, update.lens)?;
        }
        let is_moved = self.lens_watch.has_changed(update, (self.text_size, update.lens.clone()));
        if !(is_relisted || is_moved || update.changes.affect_geometry()) {
            return Ok(());
        }
        let digits = self.rows.last().map_or(1, |(item, _)| item.to_string().len());
        let radius = f64::from(self.text_size) * (0.3 * digits.max(2) as f64 + 0.35);
        self.placed = arrange(update, self.with_tips(update, DVec2::splat(2.0 * radius))?, SHORTEST_LEADER)?;

        let ink = Color::hex(0x16191f);
        let centers = Vec::from_iter(self.placed.iter().map(PlacedLabel::center));
        let leaders = Vec::from_iter(
            self.placed.iter().map(|own| [own.tip, own.center().move_towards(own.tip, radius)]),
        );
        let mut painter = Painter::new(update);
        draw_leaders(&mut painter, &leaders, if update.background.is_light() { ink } else { Color::WHITE });
        painter.discs(&centers, radius, Color::WHITE);
        painter.circles(&centers, radius, ink, 1.3);
        let texts = Vec::from_iter(self.placed.iter().map(|own| (&*own.text, own.center())));
        painter.texts(&texts, &TextStyle::plain(ink).with_size(self.text_size));
        self.segment = [painter.finish()?];
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}
