//! The uses of the document's annotations that one view shows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pleach_analysis::{DimensionGeometry, Measurement};
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::{
    Anchor, Annotation, AnnotationId, Change, ChangeKind, Changes, Holder, Instance, Scene, Unit,
};
use pleach_view::{Lens, Update};

use super::graphics::GraphicsMeshes;
use crate::common::anchors::{Remeasured, shown_position};
use crate::common::dimension::Callout;

/// A view takes no further annotation once it shows this many uses, and no more uses of one.
const MAX_PLACED: usize = 2000;

/// The annotations that a view shows.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Choice {
    pub(super) only: Option<BTreeSet<AnnotationId>>,
    pub(super) selected: Option<AnnotationId>,
}

/// Keeps the annotations parsed, meshed and measured between updates.
#[derive(Debug, Default)]
pub(super) struct Cache {
    /// `None` for an annotation that cannot be read.
    entries: BTreeMap<AnnotationId, Option<Entry>>,
}

#[derive(Debug)]
struct Entry {
    annotation: Annotation,
    meshes: Option<Arc<GraphicsMeshes>>,
    /// One for each use.
    results: Vec<Remeasured>,
}

/// One use of an annotation.
#[derive(Debug)]
pub(super) struct Placed {
    pub(super) id: AnnotationId,
    pub(super) name: String,
    pub(super) anchors: Vec<Anchor>,
    pub(super) is_broken: bool,
    /// The world transform of the owner for graphics, and of the first anchor's instance for a callout.
    pub(super) world: DAffine3,
    pub(super) drawing: Drawing,
}

#[derive(Debug)]
pub(super) enum Drawing {
    Graphics(Arc<GraphicsMeshes>),
    Callout {
        callout: Callout,
        /// Where the text was dragged to.
        place: Option<DVec3>,
        /// The middle of the first anchor's instance.
        middle: DVec3,
    },
}

impl Choice {
    pub(super) fn shows(&self, id: AnnotationId, annotation: &Annotation) -> bool {
        self.selected == Some(id)
            || self.only.as_ref().map_or(!annotation.is_hidden, |only| only.contains(&id))
    }
}

/// The instances of its owner in which a view shows an annotation.
pub(super) fn shown_uses(
    scene: &Scene,
    lens: &Lens,
    id: AnnotationId,
    annotation: &Annotation,
) -> Vec<Instance> {
    let mut uses = annotation.uses(scene, id.owner()).unwrap_or_default();
    // An isolation does not show the groups above what it isolates, so a group's annotations go by their anchors.
    let is_shown = |owner: &Instance| {
        let mut anchors = annotation.anchors(scene, owner).peekable();
        if anchors.peek().is_none() {
            lens.shows(scene, owner)
        } else {
            anchors.all(|each| lens.shows(scene, each.instance()))
        }
    };
    uses.retain(is_shown);
    uses.truncate(MAX_PLACED);
    uses
}

impl Cache {
    /// Reads the annotations that have changed. Returns whether any has.
    pub(super) fn read(&mut self, scene: &Scene, changes: &Changes) -> bool {
        let changed = BTreeSet::from_iter(changes.iter().filter_map(|change| match change {
            Change::AttributeChanged { holder: Holder::Node(owner), key, .. } => {
                AnnotationId::of_attribute(*owner, key)
            }
            _ => None,
        }));
        if changed.is_empty() && !changes.includes(ChangeKind::Structure) {
            return false;
        }
        let mut old = std::mem::take(&mut self.entries);
        for id in scene.annotations() {
            let entry = match old.remove(&id) {
                Some(entry) if !changed.contains(&id) && !changes.needs_resync() => entry,
                // A dimension that is being dragged keeps its measured value.
                entry => scene.annotation(id).ok().map(|annotation| Entry {
                    annotation,
                    meshes: None,
                    results: entry.flatten().map_or(Vec::new(), |entry| entry.results),
                }),
            };
            self.entries.insert(id, entry);
        }
        true
    }

    pub(super) fn place(
        &mut self,
        update: &Update<'_>,
        choice: &Choice,
        unit: Option<Unit>,
        digits: usize,
    ) -> Vec<Placed> {
        let mut placed = Vec::new();
        for (&id, entry) in self.entries.iter_mut().filter_map(|(id, entry)| Some((id, entry.as_mut()?))) {
            let is_wanted = placed.len() < MAX_PLACED && choice.shows(id, &entry.annotation);
            let uses = if is_wanted {
                shown_uses(update.scene, update.lens, id, &entry.annotation)
            } else {
                Vec::new()
            };
            entry.results.resize_with(uses.len(), Remeasured::default);
            placed.extend(
                uses.iter().enumerate().filter_map(|each| entry.place(id, each, update, unit, digits)),
            );
        }
        placed
    }
}

impl Entry {
    fn place(
        &mut self,
        id: AnnotationId,
        (index, owner): (usize, &Instance),
        update: &Update<'_>,
        unit: Option<Unit>,
        digits: usize,
    ) -> Option<Placed> {
        let (scene, annotation) = (update.scene, &self.annotation);
        let anchors = Vec::from_iter(annotation.anchors(scene, owner));
        let mut is_broken = annotation.is_broken(scene, owner);
        let (instance, drawing) = if let Some(graphics) = &annotation.graphics {
            self.meshes = self.meshes.take().or_else(|| GraphicsMeshes::new(graphics).ok().map(Arc::new));
            (owner, Drawing::Graphics(self.meshes.clone()?))
        } else {
            let measurement = Measurement::of_annotation(scene, annotation, owner);
            let measured = measurement.and_then(|own| self.results[index].get(&own, update));
            is_broken |= annotation.measures.is_some() && measured.is_none();
            let text =
                annotation.caption(measured.map(|own| own.format(scene.unit(), unit, digits)), is_broken);
            let first = anchors.first()?;
            let callout = match measured {
                Some(measured) => Callout::of(&measured, text),
                None => {
                    Callout::new(DimensionGeometry::Leader(shown_position(first, scene, update.lens)?), text)
                }
            };
            let world = scene.world_transform(first.instance()).ok()?;
            let place = annotation.offset.map(|offset| callout.base() + world.transform_vector3(offset));
            let middle = scene.world_bounds(first.instance()).ok()?.sphere().center;
            (first.instance(), Drawing::Callout { callout, place, middle })
        };
        let world = scene.world_transform(instance).ok()?;
        Some(Placed { id, name: annotation.name.clone(), anchors, is_broken, world, drawing })
    }
}
