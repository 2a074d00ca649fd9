//! Product structure: adds the product definitions of a file, with their bodies and components, to the model.

mod bodies;
mod components;
mod construction;
mod external_references;
mod index;
mod occurrences;
mod properties;

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{DeclaredUnits, GeometryReader, Scale};
use super::model::{Definition, StepModel};
use super::pmi;
use super::styles::Styles;
use super::syntax::{Entity, File};
use super::topology::{is_solid_type, item_kind};
use crate::reader::{ImportJob, ReadError};
pub(super) use external_references::read_model;
use index::{Index, assembly_and_component};
use properties::{PropertyIndex, product_of};

struct ProductReader<'a> {
    index: &'a Index<'a>,
    styles: &'a Styles<'a>,
    properties: PropertyIndex<'a>,
    model: &'a mut StepModel,
    job: &'a mut ImportJob,
    /// The index in the model of each product and mapped representation.
    definitions: FxHashMap<u64, usize>,
    /// The products and representations whose definitions are not filled in yet.
    pending: Vec<Entity<'a>>,
    /// For each usage and mapped item: the parent definition, and the index of the component in it.
    components_by_id: FxHashMap<u64, (usize, usize)>,
    /// Keyed by the bits of the scale, since the geometry depends on nothing else.
    geometries: FxHashMap<[u64; 2], GeometryReader>,
    /// The items with faces that have been read, each with its body if no face was left to an earlier body.
    items: FxHashMap<u64, Option<usize>>,
    /// The items that each representation lists.
    representation_items: FxHashMap<u64, FxHashSet<u64>>,
}

/// Returns the file's top-level definitions. The first file decides the model's unit.
fn read(file: &File, model: &mut StepModel, job: &mut ImportJob) -> Result<Vec<usize>, ReadError> {
    let index = Index::new(file, &mut job.warnings);
    let styles = Styles::read(file, |context| index.usage_named_by(context).is_some(), &mut job.warnings);
    let top_level = top_level_products(file, &index)?;
    if model.file_bytes == 0 {
        let description = file.header().find(|entity| entity.type_name() == "FILE_DESCRIPTION");
        let lines = description.into_iter().flat_map(|own| own.get(0).list()).flatten();
        model.description = lines.map(|line| line.text().to_owned()).collect();
    }
    model.file_bytes += file.bytes;
    job.has_geometry |= has_geometry(file);
    if model.unit.is_none() {
        let shapes = top_level.iter().chain(&index.products).flat_map(|&top| index.shapes(top)).flatten();
        model.unit =
            shapes.filter_map(|shape| DeclaredUnits::of(shape).ok()).find_map(|declared| declared.unit());
    }
    let mut reader = ProductReader {
        index: &index,
        styles: &styles,
        properties: PropertyIndex::new(file),
        model,
        job,
        definitions: FxHashMap::default(),
        pending: Vec::new(),
        components_by_id: FxHashMap::default(),
        geometries: FxHashMap::default(),
        items: FxHashMap::default(),
        representation_items: FxHashMap::default(),
    };
    let mut roots = Vec::from_iter(top_level.iter().map(|&top| reader.definition(top)));
    // Products that no top-level product reaches form a cycle, which is reported when the scene is built.
    for &product in &index.products {
        reader.definition(product);
    }
    reader.fill_all()?;
    if reader.items.is_empty() && reader.model.definitions.iter().all(|each| each.documents.is_empty()) {
        roots.extend(orphan_shapes(file, &index)?.into_iter().map(|shape| reader.definition(shape)));
        reader.fill_all()?;
    }
    let mut unplaced =
        file.entities_of(is_solid_type).filter(|entity| !reader.items.contains_key(&entity.id()));
    if let Some(first) = unplaced.next() {
        let count = 1 + unplaced.count();
        reader
            .job
            .warnings
            .add(format!("solids that belong to no product are left out: {count}, first #{}", first.id()));
    }
    reader.add_occurrence_styles();
    file.charge(1)?;
    let used = FxHashSet::from_iter(
        reader
            .components_by_id
            .values()
            .map(|&(parent, at)| reader.model.definitions[parent].components[at].definition),
    );
    roots.retain(|root| !used.contains(root));
    if let Some(&top) = roots.first().filter(|_| pmi::has_any(file)) {
        let mut definitions = reader.definitions;
        for &product in &index.products {
            let at = definitions[&product.id()];
            definitions.extend(index.shapes(product)?.into_iter().map(|shape| (shape.id(), at)));
        }
        pmi::read(file, &styles, (&definitions, top), model, job)?;
    }
    Ok(roots)
}

/// Whether the file has a shape of any kind. A product without a shape still has the point of its axis placement.
fn has_geometry(file: &File) -> bool {
    let count = |matches: fn(&str) -> bool| file.entities_of(matches).count();
    let may_have_faces = |kind: &str| ["FACE", "SHELL", "SET"].iter().any(|word| kind.contains(word));
    file.entities_of(bodies::is_any_solid_type).next().is_some()
        || file.entities_of(may_have_faces).any(|entity| item_kind(entity).is_some())
        || count(|kind| kind == "CARTESIAN_POINT") > count(|kind| kind.starts_with("AXIS"))
}

fn top_level_products<'a>(file: &File, index: &Index<'a>) -> Result<Vec<Entity<'a>>, ReadError> {
    file.charge(1)?;
    let usages = index.products.iter().flat_map(|&product| index.usages(product));
    let used =
        FxHashSet::from_iter(usages.filter_map(|&usage| Some(assembly_and_component(usage).ok()?[1].id())));
    Ok(index.products.iter().copied().filter(|product| !used.contains(&product.id())).collect())
}

/// The representations with faces, for a file whose products have none. Several representations may list the same item.
fn orphan_shapes<'a>(file: &'a File, index: &Index<'a>) -> Result<Vec<Entity<'a>>, ReadError> {
    let mut orphans = Vec::new();
    let mut seen = FxHashSet::default();
    let items =
        |shape: Entity<'a>| shape.get(1).entities().filter(|&item| item_kind(item).is_some()).map(Entity::id);
    for shape in file.entities_of(|kind| kind.ends_with("SHAPE_REPRESENTATION")) {
        if items(shape).any(|item| !seen.contains(&item)) {
            seen.extend(index.shapes(shape)?.into_iter().flat_map(items));
            orphans.push(shape);
        }
    }
    Ok(orphans)
}

impl<'a> ProductReader<'a> {
    /// The index of the definition for a product or a representation, which is filled in later if it is new.
    fn definition(&mut self, entity: Entity<'a>) -> usize {
        *self.definitions.entry(entity.id()).or_insert_with(|| {
            let data = self.properties.data_of(entity);
            let name = match product_of(entity) {
                Some([product, _]) => product.text(1),
                None => entity.attributes_of("REPRESENTATION", 0).text(0),
            };
            let name = if name.is_empty() { &data.part_number } else { name };
            self.pending.push(entity);
            self.model.definitions.push(Definition { name: name.into(), data, ..Definition::default() });
            self.model.definitions.len() - 1
        })
    }

    fn fill_all(&mut self) -> Result<(), ReadError> {
        while let Some(entity) = self.pending.pop() {
            let at = self.definitions[&entity.id()];
            let shapes = self.index.shapes(entity)?;
            if self.model.unit.is_none() {
                self.model.unit = shapes.iter().find_map(|&shape| DeclaredUnits::of(shape).ok()?.unit());
            }
            self.add_bodies(at, &shapes)?;
            self.add_construction(at, &shapes)?;
            self.add_components(at, entity, &shapes)?;
            let definition = &mut self.model.definitions[at];
            definition.data.layers = self.styles.layers(&shapes);
            if definition.bodies.is_empty() && definition.components.is_empty() {
                definition.documents = self.index.documents(entity);
            }
        }
        Ok(())
    }

    fn scale(&self, representation: Entity<'_>) -> Result<Scale, ReadError> {
        Ok(DeclaredUnits::of(representation)?.scale_to(self.model.unit))
    }

    /// The reader for the geometry of a representation.
    fn geometry_in(&mut self, representation: Entity<'_>) -> Result<&mut GeometryReader, ReadError> {
        let scale = self.scale(representation)?;
        let known = self.geometries.entry([scale.length, scale.angle].map(f64::to_bits));
        Ok(known.or_insert_with(|| GeometryReader::new(scale)))
    }

    /// Turns an error in one piece of a definition into a warning. Cancellation and an exhausted budget still end the
    /// import.
    fn warn_on_error(
        &mut self,
        at: usize,
        piece: Entity<'_>,
        result: Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        piece.file().charge(1)?;
        self.job.progress.report(1, 1)?;
        if let Err(error) = result {
            self.warn(at, format_args!("#{} is left out: {}", piece.id(), error.message));
        }
        Ok(())
    }

    fn warn(&mut self, at: usize, warning: impl std::fmt::Display) {
        self.job.warnings.add(format!("{}: {warning}", self.model.definitions[at].label()));
    }
}
