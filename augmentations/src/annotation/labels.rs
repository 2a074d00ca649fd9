use pleach_geometry::glam::DVec2;
use pleach_view::{Augmentation, AugmentationError, Lens, Painter, Segment, TextStyle, Update, Watch};

use crate::annotation::anchor::Anchor;
use crate::common::style::SHADOW;

/// Of more labels than this in the picture, the nearest are shown.
const MAX_SHOWN: usize = 1000;

/// Text that stays with points of instances. Nearer labels lie over farther ones.
///
/// A label is left out while its point is behind the eye, outside the picture or cut away, or its instance is hidden.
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
    /// How the text looks.
    pub text: TextStyle,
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
        Self {
            text: style,
            offset: DVec2::new(18.0, -22.0),
            is_visible: true,
            labels,
            edition,
            watch,
            segment,
        }
    }
}

impl Augmentation for Labels {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let seen = (self.edition, self.text, self.offset, update.lens.clone());
        if !self.watch.has_changed(update, seen) && !update.changes.affect_geometry() {
            return Ok(());
        }
        let place =
            |label: &Label| update.lens.project(label.anchor.shown(update)?).filter(|at| at.is_visible);
        let mut shown: Vec<_> =
            self.labels.iter().filter_map(|label| Some((place(label)?, &label.text))).collect();
        shown.sort_by(|(a, _), (b, _)| a.depth.total_cmp(&b.depth));
        shown.truncate(MAX_SHOWN);

        let mut painter = Painter::new(update);
        let offset = self.offset;
        let align = if offset.x == 0.0 { 0.5 } else { f64::from(offset.x < 0.0) };
        for (at, text) in shown.into_iter().rev() {
            if offset != DVec2::ZERO {
                for (color, wider) in [(SHADOW, 1.5), (self.text.color, 0.0)] {
                    painter.line([at.pixel, at.pixel + offset], color, 1.0 + wider);
                    painter.disc(at.pixel, 2.5 + f64::from(wider) * 0.6, color);
                }
            }
            painter.text(text, at.pixel + offset, [align, 0.5], &self.text);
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
