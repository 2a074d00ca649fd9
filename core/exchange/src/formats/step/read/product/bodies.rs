//! The bodies of a definition.

use rustc_hash::FxHashSet;

use super::Reader;
use crate::formats::step::read::geometry::{Declared, Geometry};
use crate::formats::step::read::syntax::Entity;
use crate::formats::step::read::topology::{self, Rank, rank};
use crate::reader::Fault;

impl<'a> Reader<'a> {
    pub(super) fn add_bodies(
        &mut self,
        at: usize,
        shapes: &[Entity<'a>],
        is_assembly: bool,
    ) -> Result<(), Fault> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut has_curves = false;
        let mut hidden = FxHashSet::default();
        for &shape in shapes {
            if self.styles.is_hidden(shape) {
                hidden.extend(shape.as_a("REPRESENTATION", 0).get(1).entities().map(Entity::id));
            }
            for listed in shape.as_a("REPRESENTATION", 0).get(1).list().into_iter().flatten() {
                match listed.entity() {
                    Ok(item) if !seen.insert(item.id()) => {}
                    Ok(item) if rank(item).is_some() => found.push((rank(item), item, shape)),
                    Ok(item) if is_unread_solid(item) => {
                        self.tolerate(at, item, Err(item.unknown("a solid")))?
                    }
                    Ok(item) => {
                        has_curves |=
                            item.kind().ends_with("CURVE_SET") || item.kind().ends_with("WIREFRAME_MODEL")
                    }
                    Err(fault) => self.warn(at, format_args!("an item is left out: {}", fault.message)),
                }
            }
        }
        found.sort_by_key(|&(rank, ..)| rank);
        let has_exact = found.first().is_some_and(|first| first.0 < Some(Rank::Facets));
        found.retain(|&(rank, ..)| !has_exact || rank < Some(Rank::Facets));
        if found.is_empty() && has_curves && !is_assembly {
            self.warn(at, "it has curves but no faces, and curves are not read");
        }

        let mut taken = FxHashSet::default();
        for &(rank, item, shape) in &found {
            let added = self.add_body(at, item, shape, rank == Some(Rank::Solid), &mut taken);
            self.tolerate(at, item, added)?;
        }
        let is_hidden = |&(_, item, _): &(_, Entity<'a>, Entity<'a>)| {
            self.styles.is_hidden(item) || hidden.contains(&item.id())
        };
        self.model.definitions[at].is_hidden = !found.is_empty() && found.iter().all(is_hidden);
        Ok(())
    }

    /// `taken` holds the faces of the definition's earlier bodies. Solids that touch may share one.
    fn add_body(
        &mut self,
        at: usize,
        item: Entity<'a>,
        shape: Entity<'a>,
        is_solid: bool,
        taken: &mut FxHashSet<u64>,
    ) -> Result<(), Fault> {
        let none = FxHashSet::default();
        let left_out = if is_solid { &none } else { &*taken };
        let body = match *self.items.entry(item.id()).or_default() {
            Some(known) if left_out.is_empty() => known,
            _ => {
                let declared = Declared::by(shape)?;
                if declared.length.is_none() && self.model.unit.is_some() {
                    self.warn(at, "it has no unit of length, and is taken to have that of the rest");
                }
                let scale = declared.scale_to(self.model.unit);
                let geometry = self.geometries.entry([scale.length, scale.angle].map(f64::to_bits));
                let reader = topology::Reader::new(
                    geometry.or_insert_with(|| Geometry::new(scale)),
                    self.styles,
                    left_out,
                );
                let body = reader.read(item, self.styles.paint(shape))?;
                if body.paints.is_empty() && body.faults.is_empty() {
                    return if is_solid { Err(item.fault("has no faces")) } else { Ok(()) };
                }
                self.items.insert(item.id(), left_out.is_empty().then_some(self.model.bodies.len()));
                self.model.bodies.push(body);
                self.model.bodies.len() - 1
            }
        };
        item.file().spend(self.model.bodies[body].paints.len())?;
        taken.extend(self.model.bodies[body].paints.keys());
        self.model.definitions[at].bodies.push(body);
        Ok(())
    }
}

/// Such as constructive and swept solids, which the common protocols allow but modellers hardly write.
pub(super) fn is_unread_solid(item: Entity<'_>) -> bool {
    item.types().any(|kind| {
        (kind.contains("SOLID") && !kind.contains("SOLID_ANGLE"))
            || (kind.contains("BREP") && !kind.ends_with("REPRESENTATION"))
            || kind.starts_with("RIGHT_")
    }) || matches!(item.kind(), "BLOCK" | "SPHERE" | "TORUS" | "BOOLEAN_RESULT")
}
