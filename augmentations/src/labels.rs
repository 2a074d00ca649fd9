use pleach_geometry::glam::DVec2;
use pleach_view::{Augmentation, AugmentationError, Lens, Segment, Sketch, TextStyle, Update, Watch};

use crate::{Anchor, SHADOW};

/// Of more labels than this in the picture, the nearest are shown.
const MOST_SHOWN: usize = 1000;

/// Text that stays with points of instances. Nearer labels lie over farther ones.
///
/// A label is left out while its point is behind the eye, outside the picture or cut away, or its instance is hidden.
#[derive(Debug)]
#[non_exhaustive]
pub struct Labels {
    /// How the text looks.
    pub style: TextStyle,
    /// The pixels from a point to its text. A line leads there.
    pub offset: DVec2,
    /// Whether they are shown.
    pub is_visible: bool,
    labels: Vec<Label>,
    /// Counts the chances that the application has had to change them.
    edition: u64,
    watch: Watch<(u64, TextStyle, DVec2, Lens)>,
    segment: [Segment; 1],
}

/// One of some [`Labels`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// What it points at.
    pub anchor: Anchor,
    /// What it says.
    pub text: String,
}

impl Label {
    /// A label.
    pub fn new(anchor: Anchor, text: impl Into<String>) -> Self {
        Self { anchor, text: text.into() }
    }
}

impl Labels {
    /// These labels, up and to the right of their points.
    pub fn new(labels: impl IntoIterator<Item = Label>) -> Self {
        Self { labels: labels.into_iter().collect(), ..Self::default() }
    }

    /// The labels.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The labels, to add, change or remove some.
    pub fn labels_mut(&mut self) -> &mut Vec<Label> {
        self.edition += 1;
        &mut self.labels
    }
}

impl Default for Labels {
    fn default() -> Self {
        let (style, labels, edition, watch, segment) = Default::default();
        Self { style, offset: DVec2::new(18.0, -22.0), is_visible: true, labels, edition, watch, segment }
    }
}

impl Augmentation for Labels {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let seen = (self.edition, self.style, self.offset, update.lens.clone());
        if !self.watch.has_changed(update, seen) && !update.changes.affect_geometry() {
            return Ok(());
        }
        let place =
            |label: &Label| update.lens.project(label.anchor.shown(update)?).filter(|at| at.is_visible);
        let mut shown: Vec<_> =
            self.labels.iter().filter_map(|label| Some((place(label)?, &label.text))).collect();
        shown.sort_by(|(a, _), (b, _)| a.depth.total_cmp(&b.depth));
        shown.truncate(MOST_SHOWN);

        let (mut sketch, offset) = (Sketch::new(update), self.offset);
        let align = if offset.x == 0.0 { 0.5 } else { f64::from(offset.x < 0.0) };
        for (at, text) in shown.into_iter().rev() {
            if offset != DVec2::ZERO {
                for (color, wider) in [(SHADOW, 1.5), (self.style.color, 0.0)] {
                    sketch.line([at.pixel, at.pixel + offset], color, 1.0 + wider);
                    sketch.disc(at.pixel, 2.5 + f64::from(wider) * 0.6, color);
                }
            }
            sketch.text(text, at.pixel + offset, [align, 0.5], &self.style);
        }
        self.segment = [sketch.finish()?];
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}
