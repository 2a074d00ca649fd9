//! A reverse index of the product structure, since STEP's references point from the detail to the whole.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::step::read::syntax::{Entity, File};
use crate::reader::ReadError;
use crate::warnings::Warnings;

/// Every type that the index holds has one of these in its name.
const STRUCTURE_WORDS: [&str; 6] = [
    "PRODUCT_DEFINITION",
    "REPRESENTATION_RELATIONSHIP",
    "_REPRESENTATION",
    "_OCCURRENCE",
    "_REFERENCE",
    "_ASSIGNMENT",
];

type ById<T> = FxHashMap<u64, Vec<T>>;

#[derive(Default)]
pub(super) struct Index<'a> {
    /// The product definitions.
    pub(super) products: Vec<Entity<'a>>,
    /// The representations of each product and usage.
    shapes: ById<Entity<'a>>,
    /// The first product or usage that each representation belongs to.
    pub(super) owners: FxHashMap<u64, Entity<'a>>,
    /// For each representation, those related to it without a transformation, which share its coordinate system.
    same_space: ById<Entity<'a>>,
    /// For each representation, those that hold its datum axes and points.
    supplements: ById<Entity<'a>>,
    /// The usages in each assembly.
    usages: ById<Entity<'a>>,
    /// The relationship that places each usage.
    pub(super) placements: FxHashMap<u64, Entity<'a>>,
    /// For each representation, the relationships that place another in it and belong to no usage.
    nested_shapes: ById<Entity<'a>>,
    /// For each instance that helps to describe a usage, that usage.
    aliases: FxHashMap<u64, Entity<'a>>,
    /// The external documents of each product.
    documents: ById<Entity<'a>>,
    locations: FxHashMap<u64, Entity<'a>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(file: &'a File, warnings: &mut Warnings) -> Self {
        let mut index = Self::default();
        let mut relationships = Vec::new();
        for entity in file.entities_of(|kind| STRUCTURE_WORDS.iter().any(|word| kind.contains(word))) {
            if entity.is("SHAPE_REPRESENTATION_RELATIONSHIP") || is_transforming(entity) {
                relationships.push(entity);
            } else if let Err(error) = index.add(entity) {
                warnings.add(format!("a piece of the product structure is left out: {}", error.message));
            }
        }
        let of_usages = FxHashSet::from_iter(index.placements.values().map(|relationship| relationship.id()));
        for relationship in relationships.into_iter().filter(|each| !of_usages.contains(&each.id())) {
            match related_representations(relationship) {
                Ok([_, outer]) if is_transforming(relationship) => {
                    push(&mut index.nested_shapes, outer, relationship)
                }
                Ok([a, b]) => {
                    push(&mut index.same_space, a, b);
                    push(&mut index.same_space, b, a);
                }
                Err(error) => warnings.add(format!("a shape is left out: {}", error.message)),
            }
        }
        index
    }

    pub(super) fn usages(&self, assembly: Entity<'_>) -> &[Entity<'a>] {
        listed(&self.usages, assembly)
    }

    pub(super) fn nested_shapes(&self, representation: Entity<'_>) -> &[Entity<'a>] {
        listed(&self.nested_shapes, representation)
    }

    pub(super) fn supplements(&self, representation: Entity<'_>) -> &[Entity<'a>] {
        listed(&self.supplements, representation)
    }

    pub(super) fn own_shapes(&self, owner: Entity<'_>) -> &[Entity<'a>] {
        listed(&self.shapes, owner)
    }

    /// The representations of a product, or a representation itself, with all that share their coordinate system and
    /// belong to no other product.
    pub(super) fn shapes(&self, owner: Entity<'a>) -> Result<Vec<Entity<'a>>, ReadError> {
        let mut found = if is_product(owner) { self.own_shapes(owner).to_vec() } else { vec![owner] };
        let mut seen = FxHashSet::default();
        let mut done = 0;
        found.retain(|shape| seen.insert(shape.id()));
        while let Some(&shape) = found.get(done) {
            let same_space = listed(&self.same_space, shape);
            owner.file().charge(1 + same_space.len())?;
            found.extend(
                same_space
                    .iter()
                    .filter(|other| !self.owners.contains_key(&other.id()) && seen.insert(other.id())),
            );
            done += 1;
        }
        Ok(found)
    }

    /// The usage or mapped item that a style's context identifies.
    pub(super) fn usage_named_by(&self, context: Entity<'a>) -> Option<Entity<'a>> {
        let is_own = is_usage(context)
            || matches!(context.type_name(), "SPECIFIED_HIGHER_USAGE_OCCURRENCE" | "MAPPED_ITEM");
        if is_own { Some(context) } else { self.aliases.get(&context.id()).copied() }
    }

    /// The names of the files that a product refers to.
    pub(super) fn documents(&self, product: Entity<'a>) -> Vec<String> {
        let associated =
            product.attributes_of("PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS", 4).get(0).entities();
        let all = listed(&self.documents, product).iter().copied().chain(associated);
        let name = |document: Entity<'a>| {
            let location = self.locations.get(&document.id());
            let source =
                location.and_then(|location| location.entity(2).ok()).map_or("", |source| source.text(0));
            let given =
                [location.map_or("", |location| location.text(0)), document.text(0), document.text(1)];
            match given.into_iter().find(|name| !name.is_empty()) {
                // The source is a folder, or in older files the name itself.
                Some(name) if source.is_empty() || source.ends_with(name) => name.to_owned(),
                Some(name) => format!("{source}/{name}"),
                None => source.to_owned(),
            }
        };
        all.filter(|document| document.is("DOCUMENT_FILE")).map(name).collect()
    }

    fn add(&mut self, entity: Entity<'a>) -> Result<(), ReadError> {
        match entity.type_name() {
            _ if is_product(entity) => self.products.push(entity),
            _ if is_usage(entity) => push(&mut self.usages, assembly_and_component(entity)?[0], entity),
            "SHAPE_DEFINITION_REPRESENTATION" => {
                let mut owner = entity.entity(0)?.entity(2)?;
                let shape = entity.entity(1)?;
                // Older files attach further bodies to a `SHAPE_ASPECT` of the product's shape.
                let is_aspect = owner.type_name() == "SHAPE_ASPECT";
                if is_aspect {
                    owner = owner.entity(2)?.entity(2)?;
                }
                push(&mut self.shapes, owner, shape);
                if is_product(owner) && !is_aspect {
                    self.owners.entry(shape.id()).or_insert(owner);
                } else if !is_aspect && self.usage_named_by(owner).is_some() {
                    self.aliases.insert(shape.id(), owner);
                }
            }
            "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION" => {
                let relationship = entity.entity(0)?;
                let shape = entity.entity(1)?;
                let usage = shape.entity(2)?;
                self.placements.insert(usage.id(), relationship);
                self.aliases.extend([entity, relationship, shape].map(|alias| (alias.id(), usage)));
            }
            "CONSTRUCTIVE_GEOMETRY_REPRESENTATION_RELATIONSHIP" => {
                let [shape, supplement] = related_representations(entity)?;
                push(&mut self.supplements, shape, supplement);
            }
            "APPLIED_DOCUMENT_REFERENCE" | "CC_DESIGN_SPECIFICATION_REFERENCE" => {
                if let Ok(document) = entity.entity(0) {
                    for item in entity.get(2).entities() {
                        push(&mut self.documents, item, document);
                    }
                }
            }
            "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT" => {
                self.locations.extend(entity.get(3).entities().map(|document| (document.id(), entity)));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn is_product(entity: Entity<'_>) -> bool {
    entity
        .types()
        .any(|kind| matches!(kind, "PRODUCT_DEFINITION" | "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"))
}

fn is_usage(entity: Entity<'_>) -> bool {
    entity.is("NEXT_ASSEMBLY_USAGE_OCCURRENCE")
}

pub(super) fn is_transforming(relationship: Entity<'_>) -> bool {
    relationship.is("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")
}

/// The assembly and the component of a usage.
pub(super) fn assembly_and_component(usage: Entity<'_>) -> Result<[Entity<'_>; 2], ReadError> {
    let own = usage.attributes_of("PRODUCT_DEFINITION_RELATIONSHIP", 0);
    Ok([own.entity(3)?, own.entity(4)?])
}

/// The two representations of a relationship. The first should be the one that is placed.
pub(super) fn related_representations(relationship: Entity<'_>) -> Result<[Entity<'_>; 2], ReadError> {
    let own = relationship.attributes_of("REPRESENTATION_RELATIONSHIP", 0);
    Ok([own.entity(2)?, own.entity(3)?])
}

fn push<'a>(lists: &mut ById<Entity<'a>>, key: Entity<'_>, value: Entity<'a>) {
    lists.entry(key.id()).or_default().push(value);
}

fn listed<'a, T>(lists: &'a ById<T>, key: Entity<'_>) -> &'a [T] {
    lists.get(&key.id()).map_or(&[], Vec::as_slice)
}
