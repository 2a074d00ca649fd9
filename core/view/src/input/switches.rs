//! The held, pressed and released state of keys, buttons and actions.

use std::borrow::Borrow;
use std::hash::Hash;

use hashlink::LinkedHashSet;
use rustc_hash::FxBuildHasher;

/// The state of keys, buttons or actions: which are held, and which were pressed or released in the last tick. A quick
/// tap is both pressed and released, and not held.
///
/// Each test takes constant time, and each list is in the order of the events.
#[derive(Debug)]
pub struct Switches<T> {
    held: LinkedHashSet<T, FxBuildHasher>,
    pressed: LinkedHashSet<T, FxBuildHasher>,
    presses: Vec<T>,
    released: LinkedHashSet<T, FxBuildHasher>,
}

impl<T: Hash + Eq + Clone> Switches<T> {
    /// Whether the switch is down.
    pub fn is_held<Q: Hash + Eq + ?Sized>(&self, switch: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.held.contains(switch)
    }

    /// Whether the switch went down in the last tick.
    pub fn was_pressed<Q: Hash + Eq + ?Sized>(&self, switch: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.pressed.contains(switch)
    }

    /// Whether the switch came up in the last tick.
    pub fn was_released<Q: Hash + Eq + ?Sized>(&self, switch: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.released.contains(switch)
    }

    /// All switches that are down.
    pub fn held(&self) -> impl ExactSizeIterator<Item = &T> {
        self.held.iter()
    }

    /// All switches that went down in the last tick, once for each time, so that a slow frame loses no press.
    pub fn pressed(&self) -> impl ExactSizeIterator<Item = &T> {
        self.presses.iter()
    }

    /// All switches that came up in the last tick.
    pub fn released(&self) -> impl ExactSizeIterator<Item = &T> {
        self.released.iter()
    }

    /// Returns false if the switch was down already.
    pub(super) fn press(&mut self, switch: T) -> bool {
        let is_new = self.held.replace(switch.clone()).is_none();
        if is_new {
            self.presses.push(switch.clone());
            self.pressed.replace(switch);
        }
        is_new
    }

    /// Returns false if the switch was not down.
    pub(super) fn release(&mut self, switch: T) -> bool {
        let was_held = self.held.remove(&switch);
        if was_held {
            self.released.replace(switch);
        }
        was_held
    }

    pub(super) fn release_all(&mut self) {
        self.released.extend(self.held.drain());
    }

    pub(super) fn begin_tick(&mut self) {
        self.pressed.clear();
        self.presses.clear();
        self.released.clear();
    }
}

impl<T> Default for Switches<T> {
    fn default() -> Self {
        Self {
            held: LinkedHashSet::default(),
            pressed: LinkedHashSet::default(),
            presses: Vec::new(),
            released: LinkedHashSet::default(),
        }
    }
}
