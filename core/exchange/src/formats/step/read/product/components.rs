//! What a definition places. A usage gets its transform from a relationship or, in AP203, from a mapped item.

use std::collections::VecDeque;

use pleach_geometry::affine;
use pleach_geometry::glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::index::{ends_of, is_transforming, related};
use crate::formats::step::read::model::Use;
use crate::formats::step::read::syntax::Entity;
use crate::reader::Fault;

/// What some writers call every usage.
const NO_NAMES: [&str; 4] = ["Next assembly relationship", "NONE", "=>", "NAUO"];

/// A mapped item, the representation that holds it, and what it places.
#[derive(Clone, Copy)]
struct Mapping<'a> {
    item: Entity<'a>,
    holder: Entity<'a>,
    placed: Entity<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn add_uses(
        &mut self,
        at: usize,
        owner: Entity<'a>,
        shapes: &[Entity<'a>],
    ) -> Result<(), Fault> {
        let mut mappings = Vec::new();
        let mut spent = FxHashSet::default();
        for &holder in shapes {
            let items = holder.as_a("REPRESENTATION", 0).get(1).entities();
            for item in items.filter(|item| item.kind() == "MAPPED_ITEM" && spent.insert(item.id())) {
                let placed =
                    item.entity(1).and_then(|map| map.entity(1)).map(|source| self.stands_for(source));
                self.tolerate(
                    at,
                    item,
                    placed.map(|placed| mappings.push(Mapping { item, holder, placed })),
                )?;
            }
        }
        let mut waiting = FxHashMap::<u64, VecDeque<Mapping<'a>>>::default();
        mappings
            .iter()
            .for_each(|mapping| waiting.entry(mapping.placed.id()).or_default().push_back(*mapping));
        let by_id = FxHashMap::from_iter(mappings.iter().map(|mapping| (mapping.item.id(), *mapping)));

        // A relationship that has lost its tie to a usage still places that one, and no further copy.
        let inlays = Vec::from_iter(shapes.iter().flat_map(|&shape| self.index.inlays(shape)).copied());
        let mut untied = FxHashMap::<u64, VecDeque<Entity<'a>>>::default();
        for &inlay in &inlays {
            untied.entry(self.stands_for(related(inlay)?[0]).id()).or_default().push_back(inlay);
        }

        spent.clear();
        let own = FxHashSet::from_iter(shapes.iter().map(|shape| shape.id()));
        for &usage in self.index.usages(owner) {
            let added = ends_of(usage).and_then(|[_, component]| {
                let listed = self.index.own_shapes(usage).iter().flat_map(|shape| shape.get(1).entities());
                let mut candidates = listed
                    .filter_map(|item| by_id.get(&item.id()).copied())
                    .chain(std::iter::from_fn(|| waiting.get_mut(&component.id())?.pop_front()));
                let mapping = candidates.find(|mapping| spent.insert(mapping.item.id()));
                let spare = || untied.get_mut(&component.id()).filter(|_| mapping.is_none())?.pop_front();
                let relationship = self.index.placements.get(&usage.id()).copied().or_else(spare);
                spent.extend(relationship.map(Entity::id));
                let transform = match (relationship, mapping) {
                    (Some(relationship), _) => self.transform_in(relationship, &own)?,
                    (None, Some(mapping)) => self.transform_of(mapping)?,
                    (None, None) => {
                        self.warn(
                            at,
                            format_args!("#{} has no placement, and is put at the origin", usage.id()),
                        );
                        DAffine3::IDENTITY
                    }
                };
                self.add_use(
                    at,
                    [Some(usage), mapping.map(|mapping| mapping.item)],
                    component,
                    name_of(usage),
                    transform,
                )
            });
            self.tolerate(at, usage, added)?;
        }
        for mapping in mappings.into_iter().filter(|mapping| !spent.contains(&mapping.item.id())) {
            let added = self.transform_of(mapping).and_then(|transform| {
                self.add_use(at, [Some(mapping.item), None], mapping.placed, mapping.item.text(0), transform)
            });
            self.tolerate(at, mapping.item, added)?;
        }
        for inlay in inlays.into_iter().filter(|inlay| !spent.contains(&inlay.id())) {
            let added = self.transform_in(inlay, &own).and_then(|transform| {
                self.add_use(at, [Some(inlay), None], self.stands_for(related(inlay)?[0]), "", transform)
            });
            self.tolerate(at, inlay, added)?;
        }
        Ok(())
    }

    /// The product that a representation belongs to, or else itself.
    fn stands_for(&self, representation: Entity<'a>) -> Entity<'a> {
        self.index.owners.get(&representation.id()).copied().unwrap_or(representation)
    }

    fn add_use(
        &mut self,
        at: usize,
        known_as: [Option<Entity<'a>>; 2],
        placed: Entity<'a>,
        name: &str,
        transform: DAffine3,
    ) -> Result<(), Fault> {
        if affine::invertible(&transform) != Some(transform)
            || transform.translation.abs().max_element() > 1e30
        {
            return Err(Fault::malformed("its placement is flat or endless"));
        }
        let definition = self.definition(placed);
        let name = if name == self.model.definitions[definition].name { "" } else { name };
        let uses = &mut self.model.definitions[at].uses;
        self.uses.extend(known_as.into_iter().flatten().map(|entity| (entity.id(), (at, uses.len()))));
        uses.push(Use { definition, name: name.into(), transform });
        Ok(())
    }

    fn transform_of(&self, Mapping { item, holder, .. }: Mapping<'a>) -> Result<DAffine3, Fault> {
        let map = item.entity(1)?;
        let origin = self.scale(map.entity(1)?)?.frame(map.entity(0)?)?;
        Ok(self.scale(holder)?.transformation(item.entity(2)?)? * origin.inverse())
    }

    /// Into the assembly, whose representations are `own`. Writers mix up the order of both the representations and
    /// their frames, so each goes by where it is listed.
    fn transform_in(&mut self, relationship: Entity<'a>, own: &FxHashSet<u64>) -> Result<DAffine3, Fault> {
        if !is_transforming(relationship) {
            return Ok(DAffine3::IDENTITY);
        }
        let [first, second] = related(relationship)?;
        let operator = relationship.as_a("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION", 4).entity(0)?;
        let onward = if operator.kind() == "ITEM_DEFINED_TRANSFORMATION" {
            let mut frames = [operator.entity(2)?, operator.entity(3)?];
            let mut both_listed = |[a, b]: [Entity<'a>; 2]| [self.lists(first, a), self.lists(second, b)];
            if both_listed(frames) == [false; 2] && both_listed([frames[1], frames[0]]) != [false; 2] {
                frames.reverse();
            }
            self.scale(second)?.transformation(frames[1])?
                * self.scale(first)?.transformation(frames[0])?.inverse()
        } else {
            self.scale(second)?.transformation(operator)?
        };
        Ok(if own.contains(&first.id()) && !own.contains(&second.id()) { onward.inverse() } else { onward })
    }

    fn lists(&mut self, representation: Entity<'a>, item: Entity<'a>) -> bool {
        let items = || representation.as_a("REPRESENTATION", 0).get(1).entities().map(Entity::id).collect();
        self.members.entry(representation.id()).or_insert_with(items).contains(&item.id())
    }
}

/// Its name, its description or its reference designator, whichever first says something.
fn name_of(usage: Entity<'_>) -> &str {
    let own = usage.as_a("PRODUCT_DEFINITION_RELATIONSHIP", 0);
    let is_filler = |name: &str, filler: &str| {
        name.strip_prefix(filler).is_some_and(|rest| !rest.contains(char::is_alphabetic))
    };
    let mut names = [own.text(1), own.text(2), usage.as_a("ASSEMBLY_COMPONENT_USAGE", 5).text(0)].into_iter();
    names
        .find(|name| !name.is_empty() && !NO_NAMES.iter().any(|filler| is_filler(name, filler)))
        .unwrap_or("")
}
