//! Items that are narrowed to some of their faces, edges and vertices.

use std::sync::Arc;

use hashlink::LinkedHashSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Selection;
use super::editing::SelectionMut;
use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{Node, NodeId, Subshape};
use crate::scene::Scene;

/// The subshapes of one item, in the order in which they were selected. It is `None` for a whole item, and never an
/// empty set.
pub(crate) type SubshapeSet = Option<Arc<LinkedHashSet<Subshape, FxBuildHasher>>>;

impl Selection {
    /// The faces, edges and vertices to which an item is narrowed, in the order in which they were selected. A
    /// whole item has none.
    pub fn subshapes(&self, item: &Instance) -> impl DoubleEndedIterator<Item = Subshape> + use<'_> {
        self.items.get(item).into_iter().flatten().flat_map(|subshapes| subshapes.iter().copied())
    }

    /// Whether the instance is an item that is narrowed to this subshape, and perhaps to others too.
    pub fn contains_subshape(&self, item: &Instance, subshape: Subshape) -> bool {
        self.items.get(item).and_then(Option::as_ref).is_some_and(|subshapes| subshapes.contains(&subshape))
    }

    pub(crate) fn insert_subshape(&mut self, item: Instance, subshape: Subshape) {
        let items = Arc::make_mut(&mut self.items);
        if !items.contains_key(&item) {
            items.insert(item.clone(), None);
        }
        Arc::make_mut(items[&item].get_or_insert_default()).replace(subshape);
    }

    /// Removing an item's last subshape removes the item.
    fn remove_subshape(&mut self, item: &Instance, subshape: Subshape) {
        if self.contains_subshape(item, subshape) {
            let items = Arc::make_mut(&mut self.items);
            let subshapes = Arc::make_mut(items[item].get_or_insert_default());
            subshapes.remove(&subshape);
            if subshapes.is_empty() {
                items.remove(item);
            }
        }
    }

    /// The selection with only the subshapes that `keeps` accepts. It gets each with its part's id and its part.
    pub(super) fn pruned(&self, scene: &Scene, keeps: impl Fn(NodeId, &Node, Subshape) -> bool) -> Self {
        let mut pruned = self.clone();
        for (item, subshapes) in self.items.iter().filter_map(|(item, each)| Some((item, each.as_ref()?))) {
            let Ok(part) = scene.node(item.node()) else { continue };
            for &subshape in subshapes.iter() {
                if !keeps(item.node(), part, subshape) {
                    pruned.remove_subshape(item, subshape);
                }
            }
        }
        pruned.activate(self.active.clone());
        pruned
    }
}

/// # Faces, edges and vertices
///
/// These methods narrow items, and refuse a subshape that its part does not have. A narrowed item is still an item, so
/// an edit that is given the selection acts on the whole instance.
impl SelectionMut<'_> {
    /// Selects these subshapes and nothing else.
    pub fn set_subshapes(
        &mut self,
        subshapes: impl IntoIterator<Item = (Instance, Subshape)>,
    ) -> Result<(), SceneError> {
        self.change_subshapes(Selection::default(), subshapes, |_| true)
    }

    /// Adds these subshapes. An item that was whole is narrowed to them.
    pub fn add_subshapes(
        &mut self,
        subshapes: impl IntoIterator<Item = (Instance, Subshape)>,
    ) -> Result<(), SceneError> {
        self.change_subshapes(self.scene.selection.clone(), subshapes, |_| true)
    }

    /// Deselects these subshapes, and each item that has none left.
    pub fn remove_subshapes(
        &mut self,
        subshapes: impl IntoIterator<Item = (Instance, Subshape)>,
    ) -> Result<(), SceneError> {
        self.change_subshapes(self.scene.selection.clone(), subshapes, |_| false)
    }

    /// Deselects those of these subshapes that are selected, and adds the others.
    pub fn toggle_subshapes(
        &mut self,
        subshapes: impl IntoIterator<Item = (Instance, Subshape)>,
    ) -> Result<(), SceneError> {
        self.change_subshapes(self.scene.selection.clone(), subshapes, |was_selected| !was_selected)
    }

    fn change_subshapes(
        &mut self,
        mut selection: Selection,
        subshapes: impl IntoIterator<Item = (Instance, Subshape)>,
        becomes_selected: impl Fn(bool) -> bool,
    ) -> Result<(), SceneError> {
        let mut active = selection.active.clone();
        let mut handled = FxHashSet::default();
        for (instance, subshape) in subshapes {
            let item = self.scene.follow(&instance)?;
            self.scene.check_subshape(item.node(), subshape)?;
            if !handled.insert((item.clone(), subshape)) {
                continue;
            }
            if becomes_selected(selection.contains_subshape(&item, subshape)) {
                selection.insert_subshape(item.clone(), subshape);
                active = Some(item);
            } else {
                selection.remove_subshape(&item, subshape);
            }
        }
        selection.activate(active);
        self.replace(selection);
        Ok(())
    }
}
