//! The bodies of a definition.

use rustc_hash::FxHashSet;

use super::ProductReader;
use crate::formats::step::MESH_BODIES;
use crate::formats::step::read::geometry::DeclaredUnits;
use crate::formats::step::read::syntax::Entity;
use crate::formats::step::read::topology::{self, ItemKind, item_kind};
use crate::reader::ReadError;

impl<'a> ProductReader<'a> {
    pub(super) fn add_bodies(&mut self, at: usize, shapes: &[Entity<'a>]) -> Result<(), ReadError> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut hidden = FxHashSet::default();
        for &shape in shapes {
            if self.styles.is_hidden(shape) {
                hidden.extend(shape.attributes_of("REPRESENTATION", 0).get(1).entities().map(Entity::id));
            }
            for listed in shape.attributes_of("REPRESENTATION", 0).get(1).list().into_iter().flatten() {
                match listed.entity() {
                    Ok(item) if !seen.insert(item.id()) => {}
                    Ok(item) if item_kind(item).is_some() => found.push((item_kind(item), item, shape)),
                    Ok(item) if is_unsupported_solid(item) => {
                        self.warn_on_error(at, item, Err(item.unsupported_as("a solid")))?
                    }
                    Ok(_) => {}
                    Err(error) => self.warn(at, format_args!("an item is left out: {}", error.message)),
                }
            }
        }
        found.sort_by_key(|&(kind, ..)| kind);
        let has_exact = found.first().is_some_and(|first| first.0 < Some(ItemKind::Tessellated));
        found.retain(|&(kind, _, shape)| {
            !has_exact || kind < Some(ItemKind::Tessellated) || shape.text(0) == MESH_BODIES
        });

        let is_hidden = |item: Entity<'_>| self.styles.is_hidden(item) || hidden.contains(&item.id());
        let hidden = Vec::from_iter(found.iter().map(|&(_, item, _)| is_hidden(item)));
        let are_all_hidden = !hidden.is_empty() && !hidden.contains(&false);
        self.model.definitions[at].is_hidden |= are_all_hidden;
        let mut taken = FxHashSet::default();
        for ((kind, item, shape), is_hidden) in found.into_iter().zip(hidden) {
            let index = self.model.definitions[at].bodies.len();
            let is_solid = kind == Some(ItemKind::Solid);
            let added = self.add_body(at, item, shape, is_solid, &mut taken);
            self.warn_on_error(at, item, added)?;
            let definition = &mut self.model.definitions[at];
            if is_solid && is_hidden && !are_all_hidden && definition.bodies.len() > index {
                definition.hidden_solids.push(index);
            }
        }
        Ok(())
    }

    /// `taken` holds the faces of the definition's earlier bodies. Solids that touch may share a face.
    fn add_body(
        &mut self,
        at: usize,
        item: Entity<'a>,
        shape: Entity<'a>,
        is_solid: bool,
        taken: &mut FxHashSet<u64>,
    ) -> Result<(), ReadError> {
        let none = FxHashSet::default();
        let left_out = if is_solid { &none } else { &*taken };
        let body = match *self.items.entry(item.id()).or_default() {
            Some(known) if left_out.is_empty() => known,
            _ => {
                if DeclaredUnits::of(shape)?.length.is_none() && self.model.unit.is_some() {
                    self.warn(at, "it has no unit of length, and is taken to have that of the rest");
                }
                let styles = self.styles;
                let reader = topology::BodyReader::new(self.geometry_in(shape)?, styles, left_out);
                let mut body = reader.read(item, styles.color(shape))?;
                body.data = body.data.or(&self.properties.data_of(item).with_identity_from_properties());
                if body.face_colors.is_empty() && body.face_errors.is_empty() {
                    return if is_solid { Err(item.error("has no faces")) } else { Ok(()) };
                }
                self.items.insert(item.id(), left_out.is_empty().then_some(self.model.bodies.len()));
                self.model.bodies.push(body);
                self.model.bodies.len() - 1
            }
        };
        item.file().charge(self.model.bodies[body].face_colors.len())?;
        taken.extend(self.model.bodies[body].face_colors.keys());
        self.model.definitions[at].bodies.push(body);
        Ok(())
    }
}

/// Whether the item is a solid that is not read, such as a CSG or swept solid. The common protocols allow these, but
/// modellers hardly write them.
fn is_unsupported_solid(item: Entity<'_>) -> bool {
    item.types().any(is_any_solid_type)
}

pub(super) fn is_any_solid_type(kind: &str) -> bool {
    (kind.contains("SOLID") && !kind.contains("SOLID_ANGLE"))
        || (kind.contains("BREP") && !kind.ends_with("REPRESENTATION"))
        || kind.starts_with("RIGHT_")
        || matches!(kind, "BLOCK" | "SPHERE" | "TORUS" | "BOOLEAN_RESULT")
}
