use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use pleach_geometry::Stamp;
use pleach_geometry::glam::DAffine3;

use crate::draw::Draw;

/// The draws of a [`Pass`](crate::Pass). They are read and changed as a `Vec<Draw>`.
///
/// Most draws of a large model come in [`Bundle`]s. Using the list as a `Vec` unpacks the bundles, at a cost for each
/// draw in them. A renderer that keeps bundles from frame to frame reads [`items`](Self::items) instead.
#[derive(Debug, Clone, Default)]
pub struct Draws {
    singles: Vec<Draw>,
    /// Each with the number of single draws before it.
    bundles: Vec<(usize, PlacedBundle)>,
    unpacked: OnceLock<Vec<Draw>>,
}

/// An entry of [`Draws`].
#[derive(Debug, Clone, Copy)]
pub enum DrawItem<'a> {
    /// A draw by itself.
    Single(&'a Draw),
    /// A bundle of draws.
    Bundle(&'a PlacedBundle),
}

/// Draws that stay the same from frame to frame, and may be drawn in any order. A backend merges them into a few calls,
/// and keeps those for as long as the bundle lives.
#[derive(Debug)]
pub struct Bundle {
    stamp: Stamp,
    draws: Box<[Draw]>,
}

/// One use of a [`Bundle`] in a frame.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlacedBundle {
    /// The bundle.
    pub bundle: Arc<Bundle>,
    /// From the bundle's space to view space. It applies after each draw's own `to_view`, and counts in its `mirrored`.
    pub to_view: DAffine3,
}

impl Bundle {
    /// A bundle of draws whose `to_view` leads into the bundle's own space. Draws merge only if it is equal.
    pub fn new(draws: impl Into<Box<[Draw]>>) -> Arc<Self> {
        Arc::new(Self { stamp: Stamp::fresh(), draws: draws.into() })
    }

    /// The bundle's unique identity, for keying caches.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The draws.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }
}

impl PlacedBundle {
    /// The draws, with their transforms into view space.
    pub fn draws(&self) -> impl Iterator<Item = Draw> {
        self.bundle.draws.iter().map(|draw| Draw { to_view: self.to_view * draw.to_view, ..draw.clone() })
    }
}

impl Draws {
    /// The single draws and the bundles, in order.
    pub fn items(&self) -> impl Iterator<Item = DrawItem<'_>> {
        let mut singles = self.singles.iter().enumerate().peekable();
        let mut bundles = self.bundles.iter().peekable();
        std::iter::from_fn(move || {
            let next_single = singles.peek().map_or(usize::MAX, |&(index, _)| index);
            match bundles.next_if(|(before, _)| *before <= next_single) {
                Some((_, placed)) => Some(DrawItem::Bundle(placed)),
                None => singles.next().map(|(_, draw)| DrawItem::Single(draw)),
            }
        })
    }

    /// Whether there are no draws.
    pub fn is_empty(&self) -> bool {
        self.singles.is_empty() && self.bundles.is_empty()
    }

    /// Adds a draw, and leaves the bundles packed.
    pub fn push(&mut self, draw: Draw) {
        self.unpacked.take();
        self.singles.push(draw);
    }

    /// Adds a bundle.
    pub fn push_bundle(&mut self, bundle: Arc<Bundle>, to_view: DAffine3) {
        if !bundle.draws.is_empty() {
            self.unpacked.take();
            self.bundles.push((self.singles.len(), PlacedBundle { bundle, to_view }));
        }
    }

    /// Adds the draws of another list, and leaves the bundles packed.
    pub fn join(&mut self, other: Self) {
        self.unpacked.take();
        let start = self.singles.len();
        self.bundles.extend(other.bundles.into_iter().map(|(before, placed)| (start + before, placed)));
        self.singles.extend(other.singles);
    }

    /// Applies a transform in view space to every draw, and leaves the bundles packed.
    #[doc(hidden)]
    pub fn transform(&mut self, by: DAffine3) {
        self.unpacked.take();
        let bundles = self.bundles.iter_mut().map(|(_, placed)| &mut placed.to_view);
        for to_view in self.singles.iter_mut().map(|draw| &mut draw.to_view).chain(bundles) {
            *to_view = by * *to_view;
        }
    }

    fn unpack(&self) -> Vec<Draw> {
        let mut draws = Vec::new();
        for item in self.items() {
            match item {
                DrawItem::Single(draw) => draws.push(draw.clone()),
                DrawItem::Bundle(placed) => draws.extend(placed.draws()),
            }
        }
        draws
    }
}

impl Deref for Draws {
    type Target = Vec<Draw>;

    fn deref(&self) -> &Vec<Draw> {
        if self.bundles.is_empty() { &self.singles } else { self.unpacked.get_or_init(|| self.unpack()) }
    }
}

impl DerefMut for Draws {
    fn deref_mut(&mut self) -> &mut Vec<Draw> {
        if !self.bundles.is_empty() {
            *self = self.unpack().into();
        }
        &mut self.singles
    }
}

impl From<Vec<Draw>> for Draws {
    fn from(singles: Vec<Draw>) -> Self {
        Self { singles, ..Self::default() }
    }
}

impl FromIterator<Draw> for Draws {
    fn from_iter<I: IntoIterator<Item = Draw>>(draws: I) -> Self {
        Vec::from_iter(draws).into()
    }
}

impl<'a> IntoIterator for &'a Draws {
    type Item = &'a Draw;
    type IntoIter = std::slice::Iter<'a, Draw>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut Draws {
    type Item = &'a mut Draw;
    type IntoIter = std::slice::IterMut<'a, Draw>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
