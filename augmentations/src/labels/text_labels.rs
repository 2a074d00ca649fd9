use pleach_geometry::Color;
use pleach_geometry::glam::DVec2;
use pleach_scene::Anchor;
use pleach_view::{
    Augmentation, AugmentationError, Lens, Painter, Segment, TextStyle, Update, ViewError, Watch,
};

use super::arrangement::{MAX_LABELS, PlacedLabel, arrange};
use super::tips::Tips;
use crate::common::anchors::shown_position;
use crate::common::style::halo_of;

/// Text with leader lines to points of instances. Labels lay themselves out beside the model, and never overlap.
///
/// If something hides an anchor, the leader goes to a point of its instance that shows. A label is left out if there is no
/// such point, if its anchor is outside the picture, cut away or on a face or edge that is hidden, or if there is no room. The nearest
/// 200 are shown, in a few draws.
///
/// ```
/// use pleach::{Anchor, Label, Labels, View, glam::DVec3};
///
/// let car = pleach::sample::car();
/// let hub = Anchor::new(car.find("/Front axle/Left wheel")?, DVec3::ZERO);
/// View::new([800, 600]).augmentations_mut().add(Labels::new([Label::new(hub, "120 Nm")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Labels {
    /// The style of the text.
    pub text: TextStyle,
    /// Its length is that of the shortest leader, in pixels. With zero, each text lies on its anchor.
    pub offset: DVec2,
    /// Whether the labels are drawn.
    pub is_visible: bool,
    labels: Vec<Label>,
    /// Counts the calls of `labels_mut`, each of which may have changed the labels.
    generation: u64,
    watch: Watch<(u64, TextStyle, DVec2, Lens)>,
    tips: Tips,
    placed: Vec<PlacedLabel>,
    segment: [Segment; 1],
}

/// One text annotation of a [`Labels`] overlay.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// The point that the label is attached to.
    pub anchor: Anchor,
    /// The label's text.
    pub text: String,
}

impl Label {
    /// A label with this text, attached to an anchor.
    pub fn new(anchor: Anchor, text: impl Into<String>) -> Self {
        Self { anchor, text: text.into() }
    }
}

impl Labels {
    /// An overlay of these labels.
    pub fn new(labels: impl IntoIterator<Item = Label>) -> Self {
        Self { labels: labels.into_iter().collect(), ..Self::default() }
    }

    /// The labels.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The labels, to add, change or remove some.
    pub fn labels_mut(&mut self) -> &mut Vec<Label> {
        self.generation += 1;
        &mut self.labels
    }

    /// The labels that the last frame showed.
    pub fn placed(&self) -> &[PlacedLabel] {
        &self.placed
    }

    /// The nearest labels that have a tip.
    fn with_tips(
        &mut self,
        update: &Update<'_>,
        painter: &mut Painter<'_>,
    ) -> Result<Vec<PlacedLabel>, ViewError> {
        let Update { scene, lens, .. } = *update;
        let mut in_picture = Vec::from_iter(self.labels.iter().filter_map(|label| {
            let point = shown_position(&label.anchor, scene, lens)?;
            Some((lens.project(point).filter(|at| at.is_visible)?.depth, point, label))
        }));
        in_picture.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.tips.begin(update);
        let mut found = Vec::new();
        for (_, point, Label { anchor, text }) in in_picture {
            let instance = scene.follow(anchor.instance())?;
            let names_whole = anchor.subshape(scene).is_none();
            let tip = match self.tips.at(update, point, names_whole.then_some(&instance))? {
                None if names_whole => self.tips.on(update, &instance)?.map(|tip| tip.pixel),
                tip => tip,
            };
            let Some(tip) = tip else { continue };
            let text = if anchor.is_broken(scene) { format!("{text} (broken)") } else { text.clone() };
            let size = painter.text_size(&text, &self.text);
            found.push(PlacedLabel::new(text, instance, tip, size));
            if found.len() == MAX_LABELS {
                break;
            }
        }
        Ok(found)
    }
}

impl Default for Labels {
    fn default() -> Self {
        Self {
            text: TextStyle::default(),
            offset: DVec2::new(18.0, -22.0),
            is_visible: true,
            labels: Vec::new(),
            generation: 0,
            watch: Watch::default(),
            tips: Tips::default(),
            placed: Vec::new(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for Labels {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let key = (self.generation, self.text, self.offset, update.lens.clone());
        if !self.watch.has_changed(update, key) && !update.changes.affect_geometry() {
            return Ok(());
        }
        let mut painter = Painter::new(update);
        self.placed = arrange(update, self.with_tips(update, &mut painter)?, self.offset)?;
        if self.offset != DVec2::ZERO {
            // A dark plate has light letters, which would not show as a line on a light background.
            let color = self
                .text
                .plate
                .filter(|_| update.background.is_light())
                .map_or(self.text.color, |plate| plate.with_alpha(1.0));
            draw_leaders(&mut painter, &Vec::from_iter(self.placed.iter().map(PlacedLabel::leader)), color);
        }
        painter.texts(&Vec::from_iter(self.placed.iter().map(|own| (&*own.text, own.center()))), &self.text);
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

/// Each starts with a dot.
pub(super) fn draw_leaders(painter: &mut Painter<'_>, leaders: &[[DVec2; 2]], color: Color) {
    let tips = Vec::from_iter(leaders.iter().map(|[tip, _]| *tip));
    for (color, extra_width) in [(halo_of(color), 1.5), (color, 0.0)] {
        painter.lines(leaders, color, 1.1 + extra_width);
        painter.discs(&tips, 2.2 + f64::from(extra_width) * 0.6, color);
    }
}
