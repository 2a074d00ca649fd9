//! Highlights selected items with bounding boxes.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{GeometryError, Material, Mesh, MeshBuilder, Topology};
use pleach_scene::{Body, Change, Edit, Instance, LinkId, MaterialId, NodeId, Scene, SceneError};
use pleach_view::Update;
use rustc_hash::FxHashMap;

/// Keeps one instance of a unit box in a segment's scene for each selected item that has visible geometry.
#[derive(Debug)]
pub(super) struct Boxes {
    unit_box: NodeId,
    links: FxHashMap<Instance, LinkId>,
    active_material: MaterialId,
    active: Option<LinkId>,
}

impl Boxes {
    pub(super) fn new(
        segment: &mut Scene,
        update: &Update<'_>,
        [material, active]: [Material; 2],
    ) -> Result<Self, SceneError> {
        let scene = update.scene;
        segment.edit(|edit| {
            let body = Body::new(unit_box()?, edit.add_material(material)?);
            let unit_box = edit.add_part("Box", [body])?;
            let active_material = edit.add_material(active)?;
            let mut boxes = Self { unit_box, links: FxHashMap::default(), active_material, active: None };
            for item in scene.selection() {
                boxes.refresh(edit, update, item)?;
            }
            boxes.mark_active(edit, scene).map(|()| boxes)
        })
    }

    pub(super) fn update(
        &mut self,
        segment: &mut Scene,
        update: &Update<'_>,
        has_subshapes: bool,
    ) -> Result<(), SceneError> {
        let scene = update.scene;
        let changes = update.changes;
        if changes.is_empty() {
            return Ok(());
        }
        segment.edit(|edit| {
            for change in changes.iter() {
                if let Change::SelectionChanged { added, removed, .. } = change {
                    for item in added.iter().chain(removed) { self.refresh(edit, update, item)?; }
                }
            }
            // An edit of an ancestor moves an item's box, and an edit of a descendant resizes it. A change of the
            // selected subshapes names no items.
            let only_changes_items = |change: &Change| {
                matches!(change, Change::SelectionChanged { added, removed, .. } if added.len() + removed.len() > 0)
            };
            if has_subshapes || !changes.iter().all(only_changes_items) {
                for item in scene.selection() { self.refresh(edit, update, item)?; }
            }
            self.mark_active(edit, scene)
        })
    }

    fn mark_active(&mut self, edit: &mut Edit<'_>, scene: &Scene) -> Result<(), SceneError> {
        let active = scene.selection().active().and_then(|item| self.links.get(item).copied());
        let last = std::mem::replace(&mut self.active, active);
        edit.assign_material(last.filter(|&last| Some(last) != active && edit.link(last).is_ok()), None)?;
        edit.assign_material(active, self.active_material)
    }

    fn refresh(
        &mut self,
        edit: &mut Edit<'_>,
        update: &Update<'_>,
        item: &Instance,
    ) -> Result<(), SceneError> {
        match (self.links.get(item).copied(), placement(update, item)?) {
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

/// The transform from the unit box to an item's box, or `None` if the item gets no box.
fn placement(update: &Update<'_>, item: &Instance) -> Result<Option<DAffine3>, SceneError> {
    let scene = update.scene;
    let is_whole = scene.selection().contains(item) && scene.selection().subshapes(item).next().is_none();
    if !(is_whole && update.lens.shows(scene, item)) {
        return Ok(None);
    }
    let aabb = scene.local_bounds(item)?.aabb();
    let world = scene.world_transform(item)?;
    let fitted = || world * DAffine3::from_translation(aabb.center()) * DAffine3::from_scale(aabb.size());
    Ok((!aabb.is_empty()).then(fitted))
}

fn unit_box() -> Result<Arc<Mesh>, GeometryError> {
    let corners = (0..8).map(|corner| DVec3::from([1, 2, 4].map(|bit| f64::from(corner & bit != 0))) - 0.5);
    let sides = (0..8)
        .flat_map(|corner| [1, 2, 4].map(|bit| [corner, corner | bit]))
        .filter(|[start, end]| start != end);
    MeshBuilder::from_f64(Topology::Lines, &Vec::from_iter(corners))
        .indices(sides.flatten().collect())
        .build()
}
