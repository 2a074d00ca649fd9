//! Product and manufacturing information: joins each callout's graphics with its meaning and its faces, and reads the saved views.

mod callout;
mod camera;
mod graphics;
mod index;
mod requirements;

use pleach_scene::{Annotation, Requirement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{DeclaredUnits, GeometryReader, Scale};
use super::model::{StepAnnotation, StepModel, StepView};
use super::styles::Styles;
use super::syntax::{Entity, File, unless_placeholder};
use super::topology::item_kind;
use crate::reader::{ImportJob, ReadError};
use callout::{
    annotation_of, is_datum_symbol, is_occurrence_type, is_only_numbers, occurrences_of, plain_text, shown_in,
};
use graphics::{Drawing, is_placeholder};
use index::{ASSOCIATION, PmiIndex, is_datum, items_of, name_of, subshape_kind};
use requirements::{aspects_of, is_dimension_type, is_target_type, is_tolerance_type};

struct PmiReader<'a, 'b> {
    index: PmiIndex<'a>,
    styles: &'b Styles<'a>,
    /// The definition of each product and representation.
    definitions: &'b FxHashMap<u64, usize>,
    /// The definition that owns what names no other.
    top: usize,
    /// The definition whose shape each draughting model shows.
    shown_by: FxHashMap<u64, usize>,
    model: &'b mut StepModel,
    job: &'b mut ImportJob,
    /// The first draughting model that lists each callout.
    listed_in: FxHashMap<u64, Entity<'a>>,
    /// The index of the annotation for each callout, occurrence, dimension, tolerance, target and datum.
    read: FxHashMap<u64, usize>,
}

/// Whether the file has anything for [`read`].
pub(super) fn has_any(file: &File) -> bool {
    let is_pmi = |kind: &str| is_statement_type(kind) || is_occurrence_type(kind) || is_camera_type(kind);
    file.entities_of(is_pmi).next().is_some()
}

pub(super) fn read<'a>(
    file: &'a File,
    styles: &Styles<'a>,
    (definitions, top): (&FxHashMap<u64, usize>, usize),
    model: &mut StepModel,
    job: &mut ImportJob,
) -> Result<(), ReadError> {
    let draughting_models = Vec::from_iter(file.entities_of(|kind| kind == "DRAUGHTING_MODEL"));
    let listed =
        draughting_models.iter().rev().flat_map(|&own| shown_in(own).map(move |item| (item.id(), own)));
    let (index, listed_in, read) = (PmiIndex::new(file), listed.collect(), FxHashMap::default());
    let shown = |&own: &Entity<'_>| {
        let mut mapped = items_of(own).filter(|item| item.is("MAPPED_ITEM"));
        Some((own.id(), *mapped.find_map(|item| definitions.get(&item.entity(1).ok()?.get(1).id()?))?))
    };
    let shown_by = draughting_models.iter().filter_map(shown).collect();
    let mut reader = PmiReader { index, styles, definitions, top, shown_by, model, job, listed_in, read };

    let mut callouts = Vec::from_iter(file.entities_of(|kind| kind.ends_with("_CALLOUT")));
    let inside =
        FxHashSet::from_iter(callouts.iter().flat_map(|&callout| occurrences_of(callout)).map(Entity::id));
    callouts.extend(file.entities_of(is_occurrence_type).filter(|each| !inside.contains(&each.id())));
    // A file may have both graphics and a placeholder for one annotation.
    callouts.sort_by_key(|&callout| occurrences_of(callout).into_iter().all(is_placeholder));
    for callout in callouts {
        reader.add_callout(callout, draughting_models.first().copied())?;
    }
    let mut statements = Vec::from_iter(file.entities_of(is_statement_type));
    statements.sort_by_key(|&each| is_datum(each));
    statements.extend(
        file.entities_of(|kind| kind == "PROPERTY_DEFINITION").filter(|own| own.text(0) == "semantic text"),
    );
    for statement in statements {
        reader.add_without_callout(statement)?;
    }
    for draughting_model in draughting_models {
        reader.add_views(draughting_model);
    }
    for (kind, what) in [
        ("SHAPE_ASPECT_ASSOCIATIVITY", "the links from notes to their faces are"),
        ("CAMERA_MODEL_D3_MULTI_CLIPPING", "the section planes of saved views are"),
        ("SURFACE_TEXTURE_REPRESENTATION", "the values of surface textures are"),
    ] {
        if file.entities_of(|own| own.starts_with(kind)).next().is_some() {
            reader.job.warnings.add(format!("{what} left out"));
        }
    }
    file.charge(1)
}

impl<'a> PmiReader<'a, '_> {
    fn add_callout(
        &mut self,
        callout: Entity<'a>,
        default_model: Option<Entity<'a>>,
    ) -> Result<(), ReadError> {
        let occurrences = occurrences_of(callout);
        let pieces = || [callout].into_iter().chain(occurrences.iter().copied());
        let associations = Vec::from_iter(pieces().flat_map(|piece| self.index.about(piece, ASSOCIATION)));
        let named_model = associations.iter().find_map(|association| association.entity(3).ok());
        let draughting_model = named_model.or(self.listed_in.get(&callout.id()).copied()).or(default_model);

        let mut drawing = Drawing::default();
        let mut geometry = GeometryReader::new(self.scale_of(draughting_model));
        for &occurrence in &occurrences {
            let added = drawing.add(&mut geometry, occurrence);
            self.warn_on_error(occurrence, added)?;
        }
        let is_symbol = is_datum_symbol(callout);
        let (meanings, aspects) = self.meanings_in(&associations, is_symbol);
        let twin = meanings.iter().find_map(|each| self.read.get(&each.id()).copied());
        let at = match twin.filter(|_| drawing.is_empty()) {
            Some(twin) => twin,
            None if drawing.is_empty() && meanings.is_empty() => return Ok(()),
            None => {
                let mut annotation = annotation_of(drawing);
                annotation.name = unless_placeholder(name_of(callout)).to_owned();
                let mut drawn = occurrences
                    .iter()
                    .filter(|&&each| !is_placeholder(each) || annotation.graphics.is_none());
                annotation.is_hidden =
                    self.styles.is_hidden(callout) || drawn.all(|&each| self.styles.is_hidden(each));
                let at = self.push(annotation, meanings.iter().chain(&aspects).copied(), draughting_model);
                meanings.iter().try_for_each(|&meaning| self.add_meaning(at, meaning, is_symbol))?;
                self.drop_repeated_values(at);
                if self.model.annotations[at].subshapes.is_empty() {
                    self.attach(at, &aspects);
                }
                at
            }
        };
        self.read.extend(pieces().map(|piece| (piece.id(), at)));
        Ok(())
    }

    /// The statements and texts that a callout shows, and the shape aspects that its leaders point to.
    fn meanings_in(
        &self,
        associations: &[Entity<'a>],
        is_symbol: bool,
    ) -> (Vec<Entity<'a>>, Vec<Entity<'a>>) {
        let mut seen = FxHashSet::default();
        let linked = associations.iter().filter_map(|association| association.entity(2).ok());
        let is_meaning = |each: &Entity<'_>| {
            each.is("PROPERTY_DEFINITION")
                || each.types().any(|kind| is_statement_type(kind) && kind != "DATUM")
        };
        let (mut meanings, aspects): (Vec<_>, Vec<_>) =
            linked.filter(|each| seen.insert(each.id())).partition(is_meaning);
        // Any callout may point to a datum feature. The one that is named so, or says nothing else, is the datum's symbol.
        if meanings.is_empty() || (is_symbol && meanings.iter().all(|each| each.is("PROPERTY_DEFINITION"))) {
            let is_feature = |each: &&Entity<'a>| each.is("DATUM_FEATURE") || is_datum(**each);
            meanings
                .extend(aspects.iter().filter(is_feature).find(|&&each| self.index.datum_of(each).is_some()));
        }
        (meanings, aspects)
    }

    /// Adds a dimension, a tolerance, a target, a datum or a text, unless a callout has shown it.
    fn add_without_callout(&mut self, statement: Entity<'a>) -> Result<(), ReadError> {
        if self.read.contains_key(&statement.id()) {
            return Ok(());
        }
        let rows =
            self.index.about(statement, "TOLERANCE_RELATIONSHIP").filter(|each| each.text(0) == "composite");
        let frame =
            rows.flat_map(|each| [2, 3].map(|end| each.get(end).id())).find_map(|id| self.read.get(&id?));
        if let Some(&at) = frame {
            return self.add_meaning(at, statement, false);
        }
        let at = self.push(Annotation::default(), [statement], None);
        self.add_meaning(at, statement, false)?;
        self.model
            .annotations
            .pop_if(|own| own.annotation.requirements.is_empty() && own.annotation.text.is_empty());
        Ok(())
    }

    fn push(
        &mut self,
        annotation: Annotation,
        subjects: impl IntoIterator<Item = Entity<'a>>,
        draughting_model: Option<Entity<'a>>,
    ) -> usize {
        let owner = |aspect: Entity<'_>| {
            let is_whole = aspect.is("PRODUCT_DEFINITION_SHAPE");
            let shape =
                if is_whole { aspect } else { aspect.attributes_of("SHAPE_ASPECT", 0).entity(2).ok()? };
            self.definitions.get(&shape.get(2).id()?).copied()
        };
        let named = subjects.into_iter().flat_map(aspects_of).find_map(owner);
        let definition = named.unwrap_or_else(|| self.definition_in(draughting_model));
        self.model.annotations.push(StepAnnotation { definition, annotation, subshapes: Vec::new() });
        self.model.annotations.len() - 1
    }

    fn add_meaning(&mut self, at: usize, meaning: Entity<'a>, is_symbol: bool) -> Result<(), ReadError> {
        if meaning.is("PROPERTY_DEFINITION") {
            let values = self.index.values_of(meaning);
            let lines = values
                .iter()
                .filter(|item| item.is("DESCRIPTIVE_REPRESENTATION_ITEM"))
                .map(|item| plain_text(item.text(1)));
            let text = &mut self.model.annotations[at].annotation.text;
            *text = Vec::from_iter([text.clone()].into_iter().chain(lines)).join("\n").trim().to_owned();
            self.read.insert(meaning.id(), at);
        } else {
            let read = requirements::read(&self.index, meaning, is_symbol).map(|requirement| {
                let is_datum = matches!(requirement, Requirement::Datum(_));
                let annotation = &mut self.model.annotations[at].annotation;
                // Each dimension and tolerance counts once, but a datum's symbol may be repeated.
                if is_datum || !self.read.contains_key(&meaning.id()) {
                    annotation.requirements.push(requirement);
                } else {
                    annotation.text = format!("{}\n{requirement}", annotation.text).trim().to_owned();
                }
                // A size that is a datum feature too has yet to be read as a size.
                let own = Some(meaning).filter(|own| !(is_datum && own.types().any(is_dimension_type)));
                let datum = self.index.datum_of(meaning).filter(|_| is_datum);
                self.read.extend(own.into_iter().chain(datum).map(|each| (each.id(), at)));
            });
            self.warn_on_error(meaning, read)?;
        }
        self.attach(at, &aspects_of(meaning));
        Ok(())
    }

    fn drop_repeated_values(&mut self, at: usize) {
        let annotation = &mut self.model.annotations[at].annotation;
        if annotation.requirements.iter().any(|own| matches!(own, Requirement::Dimension(_))) {
            annotation.text =
                Vec::from_iter(annotation.text.lines().filter(|line| !is_only_numbers(line))).join("\n");
        }
    }

    fn attach(&mut self, at: usize, aspects: &[Entity<'a>]) {
        let subshapes = &mut self.model.annotations[at].subshapes;
        let known = FxHashSet::from_iter(subshapes.iter().map(|&(_, id)| id));
        for item in self.index.geometry_of(aspects).into_iter().filter(|item| !known.contains(&item.id())) {
            match subshape_kind(item) {
                Some(kind) => subshapes.push((kind, item.id())),
                // It applies to a whole body, and so to its owner.
                None if item_kind(item).is_some() => {}
                None => {
                    self.job.warnings.add("the links from annotations to construction geometry are left out")
                }
            }
        }
    }

    fn add_views(&mut self, draughting_model: Entity<'a>) {
        let mut annotations =
            Vec::from_iter(shown_in(draughting_model).filter_map(|item| self.read.get(&item.id()).copied()));
        annotations.sort_unstable();
        annotations.dedup();
        for item in items_of(draughting_model).filter(|item| item.types().any(is_camera_type)) {
            let names = [name_of(item), draughting_model.attributes_of("REPRESENTATION", 0).text(0), "View"];
            let name =
                names.map(unless_placeholder).into_iter().find(|name| !name.is_empty()).unwrap_or_default();
            let camera = item
                .file()
                .charge(annotations.len())
                .and_then(|()| camera::read(item, self.scale_of(Some(draughting_model))));
            match camera {
                Ok(camera) => self.model.views.push(StepView {
                    definition: self.definition_in(Some(draughting_model)),
                    name: name.to_owned(),
                    camera,
                    annotations: annotations.clone(),
                }),
                Err(error) => self.job.warnings.add(format!(
                    "the saved view #{} is left out: {}",
                    item.id(),
                    error.message
                )),
            }
        }
    }

    fn definition_in(&self, draughting_model: Option<Entity<'a>>) -> usize {
        draughting_model.and_then(|own| self.shown_by.get(&own.id()).copied()).unwrap_or(self.top)
    }

    fn scale_of(&self, draughting_model: Option<Entity<'a>>) -> Scale {
        let declared = draughting_model.and_then(|own| DeclaredUnits::of(own).ok());
        declared.map_or(Scale { length: 1.0, angle: 1.0 }, |own| own.scale_to(self.model.unit))
    }

    /// Turns an error into a warning. Cancellation and an exhausted budget still end the import.
    fn warn_on_error(&mut self, piece: Entity<'_>, result: Result<(), ReadError>) -> Result<(), ReadError> {
        piece.file().charge(1)?;
        self.job.progress.report(1, 1)?;
        if let Err(error) = result {
            self.job.warnings.add(format!("#{} of an annotation is left out: {}", piece.id(), error.message));
        }
        Ok(())
    }
}

/// A dimension, a tolerance, a datum target or a datum.
fn is_statement_type(kind: &str) -> bool {
    is_dimension_type(kind) || is_tolerance_type(kind) || is_target_type(kind) || kind == "DATUM"
}

fn is_camera_type(kind: &str) -> bool {
    kind.starts_with("CAMERA_MODEL_D3")
}
