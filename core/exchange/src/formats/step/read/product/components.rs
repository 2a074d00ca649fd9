//! The components of a definition. A usage gets its transform from a relationship or, in AP203, from a mapped item.

use std::collections::VecDeque;

use pleach_geometry::affine;
use pleach_geometry::glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ProductReader;
use super::index::{assembly_and_component, is_transforming, related_representations};
use crate::formats::step::read::model::Component;
use crate::formats::step::read::syntax::Entity;
use crate::reader::ReadError;

/// Names that some writers give to every usage.
const PLACEHOLDER_NAMES: [&str; 4] = ["Next assembly relationship", "NONE", "=>", "NAUO"];

/// A mapped item, the representation that holds it, and what it places.
#[derive(Clone, Copy)]
struct MappedItem<'a> {
    item: Entity<'a>,
    parent: Entity<'a>,
    placed: Entity<'a>,
}

impl<'a> ProductReader<'a> {
    pub(super) fn add_components(
        &mut self,
        at: usize,
        owner: Entity<'a>,
        shapes: &[Entity<'a>],
    ) -> Result<(), ReadError> {
        let mut mappings = Vec::new();
        let mut used = FxHashSet::default();
        for &parent in shapes {
            let items = parent.attributes_of("REPRESENTATION", 0).get(1).entities();
            for item in items.filter(|item| item.type_name() == "MAPPED_ITEM" && used.insert(item.id())) {
                let placed =
                    item.entity(1).and_then(|map| map.entity(1)).map(|source| self.owner_or_self(source));
                self.warn_on_error(
                    at,
                    item,
                    placed.map(|placed| mappings.push(MappedItem { item, parent, placed })),
                )?;
            }
        }
        let mut waiting = FxHashMap::<u64, VecDeque<MappedItem<'a>>>::default();
        for mapping in &mappings {
            waiting.entry(mapping.placed.id()).or_default().push_back(*mapping);
        }
        let by_id = FxHashMap::from_iter(mappings.iter().map(|mapping| (mapping.item.id(), *mapping)));

        // A relationship that is not connected to its usage still places that usage, and not a further copy.
        let nested_shapes =
            Vec::from_iter(shapes.iter().flat_map(|&shape| self.index.nested_shapes(shape)).copied());
        let mut detached = FxHashMap::<u64, VecDeque<Entity<'a>>>::default();
        for &relationship in &nested_shapes {
            detached
                .entry(self.owner_or_self(related_representations(relationship)?[0]).id())
                .or_default()
                .push_back(relationship);
        }

        used.clear();
        let own = FxHashSet::from_iter(shapes.iter().map(|shape| shape.id()));
        for &usage in self.index.usages(owner) {
            let added = assembly_and_component(usage).and_then(|[_, component]| {
                let listed = self.index.own_shapes(usage).iter().flat_map(|shape| shape.get(1).entities());
                let mut candidates = listed
                    .filter_map(|item| by_id.get(&item.id()).copied())
                    .chain(std::iter::from_fn(|| waiting.get_mut(&component.id())?.pop_front()));
                let mapping = candidates.find(|mapping| used.insert(mapping.item.id()));
                let spare = || detached.get_mut(&component.id()).filter(|_| mapping.is_none())?.pop_front();
                let relationship = self.index.placements.get(&usage.id()).copied().or_else(spare);
                used.extend(relationship.map(Entity::id));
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
                self.add_component(
                    at,
                    [Some(usage), mapping.map(|mapping| mapping.item)],
                    component,
                    name_of(usage),
                    transform,
                )
            });
            self.warn_on_error(at, usage, added)?;
        }
        for mapping in mappings.into_iter().filter(|mapping| !used.contains(&mapping.item.id())) {
            let added = self.transform_of(mapping).and_then(|transform| {
                self.add_component(
                    at,
                    [Some(mapping.item), None],
                    mapping.placed,
                    mapping.item.text(0),
                    transform,
                )
            });
            self.warn_on_error(at, mapping.item, added)?;
        }
        for relationship in
            nested_shapes.into_iter().filter(|relationship| !used.contains(&relationship.id()))
        {
            let added = self.transform_in(relationship, &own).and_then(|transform| {
                self.add_component(
                    at,
                    [Some(relationship), None],
                    self.owner_or_self(related_representations(relationship)?[0]),
                    "",
                    transform,
                )
            });
            self.warn_on_error(at, relationship, added)?;
        }
        Ok(())
    }

    /// The product that a representation belongs to, or else the representation itself.
    fn owner_or_self(&self, representation: Entity<'a>) -> Entity<'a> {
        self.index.owners.get(&representation.id()).copied().unwrap_or(representation)
    }

    fn add_component(
        &mut self,
        at: usize,
        entities: [Option<Entity<'a>>; 2],
        placed: Entity<'a>,
        name: &str,
        transform: DAffine3,
    ) -> Result<(), ReadError> {
        if affine::invertible(&transform) != Some(transform)
            || transform.translation.abs().max_element() > 1e30
        {
            return Err(ReadError::malformed("its placement is flat or endless"));
        }
        let definition = self.definition(placed);
        let name = if name == self.model.definitions[definition].name { "" } else { name };
        let data = entities[0].map(|usage| self.properties.data_of(usage).with_identity_from_properties());
        let data = data.filter(|data| !data.is_empty()).map(Box::new);
        let components = &mut self.model.definitions[at].components;
        self.components_by_id
            .extend(entities.into_iter().flatten().map(|entity| (entity.id(), (at, components.len()))));
        components.push(Component { definition, name: name.into(), transform, data });
        Ok(())
    }

    fn transform_of(&self, MappedItem { item, parent, .. }: MappedItem<'a>) -> Result<DAffine3, ReadError> {
        let map = item.entity(1)?;
        let origin = self.scale(map.entity(1)?)?.placement(map.entity(0)?)?;
        Ok(self.scale(parent)?.transformation(item.entity(2)?)? * origin.inverse())
    }

    /// The transform from the component into the assembly, whose representations are `own`. Writers swap both the
    /// representations and their axis placements, so each placement is matched to the representation that lists it.
    fn transform_in(
        &mut self,
        relationship: Entity<'a>,
        own: &FxHashSet<u64>,
    ) -> Result<DAffine3, ReadError> {
        if !is_transforming(relationship) {
            return Ok(DAffine3::IDENTITY);
        }
        let [first, second] = related_representations(relationship)?;
        let operator =
            relationship.attributes_of("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION", 4).entity(0)?;
        let forward = if operator.type_name() == "ITEM_DEFINED_TRANSFORMATION" {
            let mut placements = [operator.entity(2)?, operator.entity(3)?];
            let mut both_listed = |[a, b]: [Entity<'a>; 2]| [self.lists(first, a), self.lists(second, b)];
            if both_listed(placements) == [false; 2]
                && both_listed([placements[1], placements[0]]) != [false; 2]
            {
                placements.reverse();
            }
            self.scale(second)?.transformation(placements[1])?
                * self.scale(first)?.transformation(placements[0])?.inverse()
        } else {
            self.scale(second)?.transformation(operator)?
        };
        Ok(if own.contains(&first.id()) && !own.contains(&second.id()) { forward.inverse() } else { forward })
    }

    fn lists(&mut self, representation: Entity<'a>, item: Entity<'a>) -> bool {
        let items =
            || representation.attributes_of("REPRESENTATION", 0).get(1).entities().map(Entity::id).collect();
        self.representation_items.entry(representation.id()).or_insert_with(items).contains(&item.id())
    }
}

/// The first of a usage's name, description and reference designator that is not a placeholder.
fn name_of(usage: Entity<'_>) -> &str {
    let own = usage.attributes_of("PRODUCT_DEFINITION_RELATIONSHIP", 0);
    let is_placeholder = |name: &str, placeholder: &str| {
        name.strip_prefix(placeholder).is_some_and(|rest| !rest.contains(char::is_alphabetic))
    };
    let mut names =
        [own.text(1), own.text(2), usage.attributes_of("ASSEMBLY_COMPONENT_USAGE", 5).text(0)].into_iter();
    names
        .find(|name| {
            !name.is_empty() && !PLACEHOLDER_NAMES.iter().any(|placeholder| is_placeholder(name, placeholder))
        })
        .unwrap_or("")
}
