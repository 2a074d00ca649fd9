use pleach_geometry::glam::DVec2;
use pleach_scene::Anchor;
use pleach_view::{Augmentation, AugmentationError, Lens, Painter, Segment, TextStyle, Update, Watch};

use crate::common::anchors::shown_position;
use crate::common::style::SHADOW;

/// If more labels than this are in the viewport, only the nearest are drawn.
const MAX_LABELS: usize = 1000;

/// Text annotations with leader lines, attached to points of instances. Nearer labels cover farther ones.
///
/// A label is hidden while its point is behind the camera, outside the viewport or clipped, or while its instance is
/// hidden.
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
    /// The offset from an anchor to its text, in pixels. A leader line joins them.
    pub offset: DVec2,
    /// Whether the labels are drawn.
    pub is_visible: bool,
    labels: Vec<Label>,
    /// Counts the calls of `labels_mut`, each of which may have changed the labels.
    generation: u64,
    watch: Watch<(u64, TextStyle, DVec2, Lens)>,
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
    /// An overlay of these labels, each drawn above and to the right of its anchor.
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
        let project_label = |label: &Label| {
            let projected = update.lens.project(shown_position(&label.anchor, update.scene, update.lens)?)?;
            projected.is_visible.then(|| (projected, label.anchor.is_broken(update.scene)))
        };
        let mut shown: Vec<_> =
            self.labels.iter().filter_map(|label| Some((project_label(label)?, &label.text))).collect();
        shown.sort_by(|((a, _), _), ((b, _), _)| a.depth.total_cmp(&b.depth));
        shown.truncate(MAX_LABELS);

        let mut painter = Painter::new(update);
        let offset = self.offset;
        let align = if offset.x == 0.0 { 0.5 } else { f64::from(offset.x < 0.0) };
        for ((projected, is_broken), text) in shown.into_iter().rev() {
            let text = if is_broken { &format!("{text} (broken)") } else { text };
            if offset != DVec2::ZERO {
                for (color, extra_width) in [(SHADOW, 1.5), (self.text.color, 0.0)] {
                    painter.line([projected.pixel, projected.pixel + offset], color, 1.0 + extra_width);
                    painter.disc(projected.pixel, 2.5 + f64::from(extra_width) * 0.6, color);
                }
            }
            painter.text(text, projected.pixel + offset, [align, 0.5], &self.text);
        }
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
