use pleach_analysis::Element;
use pleach_scene::{Instance, SceneError, SelectionMut, Subshape};

use super::document::SharedDocument;
use super::error::Result;

type Subshapes = Vec<(Instance, Subshape)>;

/// # The selection
impl SharedDocument {
    /// Changes the selection, also while a transaction is open.
    pub fn select<T>(&self, select: impl FnOnce(&mut SelectionMut<'_>) -> Result<T>) -> Result<T> {
        self.change(|document| select(&mut document.selection_mut()))
    }

    /// Replaces the selection by whole instances, and by faces, edges and vertices.
    pub fn set_selection(&self, elements: &[Element]) -> Result<()> {
        let _hold = self.hold();
        let (whole, subshapes) = self.split(elements)?;
        self.select(|own| {
            Ok(if whole.is_empty() {
                own.set_subshapes(subshapes)
            } else {
                own.set(whole).and_then(|()| own.add_subshapes(subshapes))
            }?)
        })
    }

    /// The whole instances among some elements, and the subshapes. All are checked, so that a change can be made whole or not at all.
    pub fn split(&self, elements: &[Element]) -> Result<(Vec<Instance>, Subshapes)> {
        self.read(|document| {
            let (scene, mut whole, mut subshapes) = (document.scene(), Vec::new(), Vec::new());
            for element in elements {
                let instance = scene.follow(&element.instance)?;
                match element.subshape {
                    Some(subshape) if scene.node(instance.node())?.has_subshape(subshape) => {
                        subshapes.push((instance, subshape))
                    }
                    Some(subshape) => {
                        return Err(SceneError::UnknownSubshape { part: instance.node(), subshape }.into());
                    }
                    None => whole.push(instance),
                }
            }
            Ok((whole, subshapes))
        })
    }
}
