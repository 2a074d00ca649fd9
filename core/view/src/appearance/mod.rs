//! What one view changes about how a scene looks: isolation, ghosting, colouring and proxy geometry.

mod coloring;
mod fine_meshes;
mod isolation;
mod proxy_geometry;

use std::borrow::Borrow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pleach_scene::{ChangeKind, Instance, Listener, Scene, SceneError};

pub use coloring::Coloring;
pub(crate) use coloring::InstanceColors;
pub(crate) use fine_meshes::{FineMesh, FineMeshes};
pub(crate) use isolation::InstanceFilter;
pub use proxy_geometry::{StandIn, StandIns};

/// The isolation, ghosting and colouring of one view. They are no part of the document, and follow its edits.
///
/// The default changes nothing. Cloning is cheap. An appearance is equal only to its clones, except that all defaults
/// are equal.
///
/// ```
/// use pleach::{Appearance, View};
///
/// let car = pleach::sample::car();
/// let mut view = View::new([800, 600]);
/// view.set_appearance(Appearance::default().isolating([car.find("/Front axle")?]));
/// assert!(!view.lens().shows(&car, &car.find("/Rear axle")?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Appearance {
    isolated: Option<Arc<[Instance]>>,
    unghosted: Option<Arc<[Instance]>>,
    coloring: Option<Coloring>,
    cache: Arc<Mutex<Cache>>,
}

/// The appearance, resolved for the scene that it was last used with.
#[derive(Debug, Default)]
struct Cache {
    listener: Listener,
    filter: Option<Arc<InstanceFilter>>,
    colors: Option<Arc<InstanceColors>>,
}

impl Appearance {
    /// Isolates: shows only these instances and what lies below them. The rest is not drawn, picked or fitted.
    #[must_use]
    pub fn isolating(self, instances: impl IntoIterator<Item: Borrow<Instance>>) -> Self {
        Self { isolated: Some(to_list(instances)), cache: Arc::default(), ..self }
    }

    /// Ghosts all but these instances: the rest is drawn faintly, and picks pass through it.
    #[must_use]
    pub fn ghosting_all_but(self, instances: impl IntoIterator<Item: Borrow<Instance>>) -> Self {
        Self { unghosted: Some(to_list(instances)), cache: Arc::default(), ..self }
    }

    /// Colours parts by an attribute.
    #[must_use]
    pub fn colored(self, coloring: Coloring) -> Self {
        Self { coloring: Some(coloring), cache: Arc::default(), ..self }
    }

    /// `None` if the appearance neither isolates nor ghosts.
    pub(crate) fn instance_filter(&self, scene: &Scene) -> Option<Arc<InstanceFilter>> {
        if self.isolated.is_none() && self.unghosted.is_none() {
            return None;
        }
        let resolve =
            || Arc::new(InstanceFilter::new(scene, self.isolated.as_deref(), self.unghosted.as_deref()));
        Some(Arc::clone(self.cache_for(scene).filter.get_or_insert_with(resolve)))
    }

    pub(crate) fn colors(&self, scene: &Scene) -> Result<Option<Arc<InstanceColors>>, SceneError> {
        let Some(coloring) = &self.coloring else { return Ok(None) };
        let mut cache = self.cache_for(scene);
        if cache.colors.is_none() {
            cache.colors = Some(Arc::new(InstanceColors::new(scene, coloring)?));
        }
        Ok(cache.colors.clone())
    }

    fn cache_for(&self, scene: &Scene) -> MutexGuard<'_, Cache> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let changes = cache.listener.read(scene);
        if changes.includes(ChangeKind::Structure) {
            cache.filter = None;
            cache.colors = None;
        } else if changes.includes(ChangeKind::Attribute) {
            cache.colors = None;
        }
        cache
    }

    fn is_default(&self) -> bool {
        self.isolated.is_none() && self.unghosted.is_none() && self.coloring.is_none()
    }
}

impl PartialEq for Appearance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cache, &other.cache) || (self.is_default() && other.is_default())
    }
}

fn to_list(instances: impl IntoIterator<Item: Borrow<Instance>>) -> Arc<[Instance]> {
    instances.into_iter().map(|instance| instance.borrow().clone()).collect()
}
