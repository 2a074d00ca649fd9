//! An appearance, resolved for the scene that it was last used with.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pleach_scene::{ChangeKind, Listener, Scene, SceneError, ShownScene};

use super::coloring::InstanceColors;
use super::isolation::InstanceFilter;
use super::settings::Appearance;

/// A scene as one view shows it, from [`Lens::shown`](crate::Lens::shown). It is read as a [`Scene`], with the same
/// instances.
///
/// Ask it about instances. What it says of a shared node or link by its id holds for only one of the uses. Do not keep it:
/// while it lives, the view must copy the graph for each change.
#[derive(Debug)]
pub struct Shown<'a> {
    assembled: &'a Scene,
    adjusted: Option<Arc<Scene>>,
}

/// Belongs to a view and not to its appearance, so that a new appearance redoes only what differs. Clones share it.
#[derive(Debug, Clone, Default)]
pub(crate) struct ResolvedAppearance(Arc<Mutex<Cache>>);

#[derive(Debug, Default)]
struct Cache {
    shown: Option<ShownScene>,
    listener: Listener,
    /// What `filter` and `colors` were made from.
    source: Appearance,
    filter: Option<Arc<InstanceFilter>>,
    colors: Option<Arc<InstanceColors>>,
}

impl ResolvedAppearance {
    pub(crate) fn shown<'a>(&self, appearance: &Appearance, scene: &'a Scene) -> Shown<'a> {
        let adjustments = appearance.adjustments().filter(|_| !ShownScene::is_shown(scene));
        let adjusted = adjustments.map(|own| self.lock().shown.get_or_insert_default().update(scene, own));
        Shown { assembled: scene, adjusted }
    }

    /// Frees the shown scene, unless the appearance needs one.
    pub(crate) fn trim(&self, appearance: &Appearance) {
        if appearance.adjustments().is_none() && appearance.explosion().is_none() {
            self.lock().shown = None;
        }
    }

    /// `None` if the appearance neither isolates nor ghosts.
    pub(crate) fn filter(&self, appearance: &Appearance, shown: &Scene) -> Option<Arc<InstanceFilter>> {
        appearance.isolated().or(appearance.unghosted())?;
        let resolve = || Arc::new(InstanceFilter::new(shown, appearance.isolated(), appearance.unghosted()));
        Some(Arc::clone(self.cache_for(appearance, shown).filter.get_or_insert_with(resolve)))
    }

    pub(crate) fn colors(
        &self,
        appearance: &Appearance,
        shown: &Scene,
    ) -> Result<Option<Arc<InstanceColors>>, SceneError> {
        if !appearance.is_tinted() {
            return Ok(None);
        }
        let mut cache = self.cache_for(appearance, shown);
        if cache.colors.is_none() {
            let colors = InstanceColors::new(
                shown,
                appearance.coloring(),
                appearance.colors(),
                appearance.opacities(),
            )?;
            cache.colors = Some(Arc::new(colors));
        }
        Ok(cache.colors.clone())
    }

    fn cache_for(&self, new: &Appearance, shown: &Scene) -> MutexGuard<'_, Cache> {
        let mut cache = self.lock();
        let changes = cache.listener.read(shown);
        let is_restructured = changes.includes(ChangeKind::Structure);
        let old = &cache.source;
        let sets = |own: &Appearance| [own.isolated(), own.unghosted()].map(|set| set.map(identity));
        let tints = |own: &Appearance| {
            (own.coloring().map(|own| own.stamp), identity(own.colors()), identity(own.opacities()))
        };
        let [has_same_sets, has_same_tints] = [sets(old) == sets(new), tints(old) == tints(new)];
        cache.filter.take_if(|_| is_restructured || !has_same_sets);
        cache
            .colors
            .take_if(|_| is_restructured || !has_same_tints || changes.includes(ChangeKind::Attribute));
        if cache.source != *new {
            cache.source = new.clone();
        }
        cache
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Equal for clones of one shared list, and for all empty ones.
fn identity<T>(list: &[T]) -> Option<usize> {
    list.first().map(|first| std::ptr::from_ref(first).addr())
}

impl Deref for Shown<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.adjusted.as_deref().unwrap_or(self.assembled)
    }
}
