use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{GeometryError, Material, Mesh, primitives};
use pleach_scene::{Body, Change, ChangeKind, Changes, Edit, Instance, LinkId, NodeId, Scene, SceneError};
use rustc_hash::FxHashMap;

/// Keeps a segment's scene to one use of a unit box for each selected item that shows anything.
#[derive(Debug)]
pub(super) struct Boxes {
    unit_box: NodeId,
    links: FxHashMap<Instance, LinkId>,
}

impl Boxes {
    pub(super) fn new(segment: &mut Scene, scene: &Scene, material: Material) -> Result<Self, SceneError> {
        segment.edit(|edit| {
            let body = Body::new(unit_box()?, edit.add_material(material)?);
            let mut boxes = Self { unit_box: edit.add_part("Box", [body])?, links: FxHashMap::default() };
            scene.selection().iter().try_for_each(|item| boxes.refresh(edit, scene, item))?;
            Ok(boxes)
        })
    }

    pub(super) fn follow(
        &mut self,
        segment: &mut Scene,
        scene: &Scene,
        changes: &Changes,
    ) -> Result<(), SceneError> {
        if changes.is_empty() {
            return Ok(());
        }
        segment.edit(|edit| {
            for change in changes.iter() {
                if let Change::SelectionChanged { added, removed, .. } = change {
                    added.iter().chain(removed).try_for_each(|item| self.refresh(edit, scene, item))?;
                }
            }
            // An edit above an item moves its box, and one below it resizes the box.
            if changes.iter().any(|change| !change.is(ChangeKind::Selection)) {
                scene.selection().iter().try_for_each(|item| self.refresh(edit, scene, item))?;
            }
            Ok(())
        })
    }

    fn refresh(&mut self, edit: &mut Edit<'_>, scene: &Scene, item: &Instance) -> Result<(), SceneError> {
        match (self.links.get(item).copied(), placement(scene, item)?) {
            (Some(link), Some(placement)) if edit.link(link)?.transform() != placement => {
                edit.set_transform(link, placement)?;
            }
            (Some(link), None) => {
                self.links.remove(item);
                edit.remove_link(link)?;
            }
            (None, Some(placement)) => {
                self.links.insert(item.clone(), edit.add_child(edit.root(), self.unit_box, placement)?);
            }
            _ => {}
        }
        Ok(())
    }
}

/// From the unit box to the box of an item, if it should have one.
fn placement(scene: &Scene, item: &Instance) -> Result<Option<DAffine3>, SceneError> {
    if !(scene.selection().contains(item) && scene.look(item)?.visible) {
        return Ok(None);
    }
    let (aabb, world) = (scene.bounds(item.node())?.aabb(), scene.world_transform(item)?);
    let fitted = || world * DAffine3::from_translation(aabb.center()) * DAffine3::from_scale(aabb.size());
    Ok((!aabb.is_empty()).then(fitted))
}

fn unit_box() -> Result<Arc<Mesh>, GeometryError> {
    Ok(primitives::cuboid(DVec3::ONE)?.wireframe().expect("a cube has edges").clone())
}
