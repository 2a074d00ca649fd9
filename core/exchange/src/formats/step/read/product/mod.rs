//! Adds the definitions of one file to the model.

mod bodies;
mod components;
mod external_references;
mod index;
mod occurrences;

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{Declared, Geometry, Scale};
use super::model::{Definition, Model};
use super::styles::Styles;
use super::syntax::{Entity, File};
use super::topology::{is_solid, rank};
use crate::reader::{Fault, Job};
pub(super) use external_references::gather;
use index::{Index, ends_of, is_product};

struct Reader<'a> {
    index: &'a Index<'a>,
    styles: &'a Styles<'a>,
    model: &'a mut Model,
    job: &'a mut Job,
    /// The index in the model of each product and mapped representation.
    definitions: FxHashMap<u64, usize>,
    /// Those that are yet to be filled in.
    pending: Vec<Entity<'a>>,
    /// The definition and the index of the use that each usage and mapped item has become.
    uses: FxHashMap<u64, (usize, usize)>,
    /// By the bits of the scale, since that is all that they depend on.
    geometries: FxHashMap<[u64; 2], Geometry>,
    /// The items with faces that some definition has come across, and the body of each that is whole.
    items: FxHashMap<u64, Option<usize>>,
    /// The items that each representation lists.
    members: FxHashMap<u64, FxHashSet<u64>>,
}

/// Gives the definitions that nothing in the file uses. The first file decides the model's unit.
fn read(file: &File, model: &mut Model, job: &mut Job) -> Result<Vec<usize>, Fault> {
    let index = Index::new(file, &mut job.warnings);
    let styles = Styles::read(file, |context| index.usage_named_by(context).is_some(), &mut job.warnings);
    let tops = tops(file, &index)?;
    job.has_geometry |= has_geometry(file);
    if model.unit.is_none() {
        let shapes = tops.iter().chain(&index.products).flat_map(|&top| index.shapes(top)).flatten();
        model.unit = shapes.filter_map(|shape| Declared::by(shape).ok()).find_map(|declared| declared.unit());
    }
    let mut reader = Reader {
        index: &index,
        styles: &styles,
        model,
        job,
        definitions: FxHashMap::default(),
        pending: Vec::new(),
        uses: FxHashMap::default(),
        geometries: FxHashMap::default(),
        items: FxHashMap::default(),
        members: FxHashMap::default(),
    };
    let mut roots = Vec::from_iter(tops.iter().map(|&top| reader.definition(top)));
    // Products that no top reaches use each other in a circle, which the model's own check names.
    index.products.iter().for_each(|&product| _ = reader.definition(product));
    reader.fill_all()?;
    if reader.items.is_empty() && reader.model.definitions.iter().all(|each| each.documents.is_empty()) {
        roots.extend(loose_shapes(file, &index)?.into_iter().map(|shape| reader.definition(shape)));
        reader.fill_all()?;
    }
    let mut unplaced =
        file.entities().filter(|&entity| is_solid(entity) && !reader.items.contains_key(&entity.id()));
    if let Some(first) = unplaced.next() {
        let count = 1 + unplaced.count();
        reader
            .job
            .warnings
            .add(format!("solids that belong to no product are left out: {count}, first #{}", first.id()));
    }
    reader.add_occurrences();
    file.spend(1)?;
    let used = FxHashSet::from_iter(
        reader.uses.values().map(|&(parent, at)| reader.model.definitions[parent].uses[at].definition),
    );
    roots.retain(|root| !used.contains(root));
    Ok(roots)
}

/// Whether it has any shape, of whatever kind. A product without one still has the point of its placement.
fn has_geometry(file: &File) -> bool {
    let count = |is_it: fn(&str) -> bool| file.entities().filter(|entity| entity.types().any(is_it)).count();
    file.entities().any(|entity| rank(entity).is_some() || bodies::is_unread_solid(entity))
        || count(|kind| kind == "CARTESIAN_POINT") > count(|kind| kind.starts_with("AXIS"))
}

fn tops<'a>(file: &File, index: &Index<'a>) -> Result<Vec<Entity<'a>>, Fault> {
    file.spend(1)?;
    let usages = index.products.iter().flat_map(|&product| index.usages(product));
    let used = FxHashSet::from_iter(usages.filter_map(|&usage| Some(ends_of(usage).ok()?[1].id())));
    Ok(index.products.iter().copied().filter(|product| !used.contains(&product.id())).collect())
}

/// The representations with faces, for a file whose products have none. Several may list the same.
fn loose_shapes<'a>(file: &'a File, index: &Index<'a>) -> Result<Vec<Entity<'a>>, Fault> {
    let mut loose = Vec::new();
    let mut seen = FxHashSet::default();
    let items =
        |shape: Entity<'a>| shape.get(1).entities().filter(|&item| rank(item).is_some()).map(Entity::id);
    for shape in file.entities().filter(|entity| entity.kind().ends_with("SHAPE_REPRESENTATION")) {
        if items(shape).any(|item| !seen.contains(&item)) {
            seen.extend(index.shapes(shape)?.into_iter().flat_map(items));
            loose.push(shape);
        }
    }
    Ok(loose)
}

impl<'a> Reader<'a> {
    /// The index of the definition for a product or a representation, which is filled in later if it is new.
    fn definition(&mut self, entity: Entity<'a>) -> usize {
        *self.definitions.entry(entity.id()).or_insert_with(|| {
            let product =
                entity.as_a("PRODUCT_DEFINITION", 0).entity(2).and_then(|version| version.entity(2));
            let [number, name] = match product {
                Ok(product) if is_product(entity) => [product.text(0), product.text(1)],
                _ => ["", entity.as_a("REPRESENTATION", 0).text(0)],
            };
            let name = if name.is_empty() { number } else { name };
            self.pending.push(entity);
            self.model.definitions.push(Definition {
                name: name.into(),
                number: number.into(),
                ..Definition::default()
            });
            self.model.definitions.len() - 1
        })
    }

    fn fill_all(&mut self) -> Result<(), Fault> {
        while let Some(entity) = self.pending.pop() {
            let at = self.definitions[&entity.id()];
            let shapes = self.index.shapes(entity)?;
            if self.model.unit.is_none() {
                self.model.unit = shapes.iter().find_map(|&shape| Declared::by(shape).ok()?.unit());
            }
            self.add_bodies(at, &shapes, !self.index.usages(entity).is_empty())?;
            self.add_uses(at, entity, &shapes)?;
            let definition = &mut self.model.definitions[at];
            if definition.bodies.is_empty() && definition.uses.is_empty() {
                definition.documents = self.index.documents(entity);
            }
        }
        Ok(())
    }

    fn scale(&self, representation: Entity<'_>) -> Result<Scale, Fault> {
        Ok(Declared::by(representation)?.scale_to(self.model.unit))
    }

    /// What is wrong with one piece of a definition does not stop the others, unless the whole import is to end.
    fn tolerate(&mut self, at: usize, piece: Entity<'_>, result: Result<(), Fault>) -> Result<(), Fault> {
        piece.file().spend(1)?;
        self.job.progress.step(1, 1)?;
        if let Err(fault) = result {
            self.warn(at, format_args!("#{} is left out: {}", piece.id(), fault.message));
        }
        Ok(())
    }

    fn warn(&mut self, at: usize, warning: impl std::fmt::Display) {
        self.job.warnings.add(format!("{}: {warning}", self.model.definitions[at].label()));
    }
}
