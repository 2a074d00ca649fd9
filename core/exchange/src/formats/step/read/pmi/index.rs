//! A reverse index of PMI, since STEP's references point from the detail to what it describes.

use pleach_geometry::SubshapeKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::step::read::syntax::{Entity, File, Value};

/// For each type of instance, the attributes that name what it describes. A name also stands for the types that start with it.
const SUBJECTS: [(&str, &[usize]); 17] = [
    (ASSOCIATION, &[4]),
    ("GEOMETRIC_ITEM_SPECIFIC_USAGE", &[2]),
    ("CHAIN_BASED_GEOMETRIC_ITEM_SPECIFIC_USAGE", &[2]),
    ("ITEM_IDENTIFIED_REPRESENTATION_USAGE", &[2]),
    ("SHAPE_ASPECT_RELATIONSHIP", &[2, 3]),
    ("SHAPE_ASPECT_DERIVING_RELATIONSHIP", &[2]),
    ("SHAPE_DEFINING_RELATIONSHIP", &[2]),
    ("FEATURE_FOR_DATUM_TARGET_RELATIONSHIP", &[3]),
    ("GEOMETRIC_TOLERANCE_RELATIONSHIP", &[2, 3]),
    ("DIMENSIONAL_CHARACTERISTIC_REPRESENTATION", &[0]),
    ("PLUS_MINUS_TOLERANCE", &[1]),
    ("TOLERANCE_ZONE", &[4]),
    ("PROJECTED_ZONE_DEFINITION", &[0]),
    ("RUNOUT_ZONE_DEFINITION", &[0]),
    ("PROPERTY_DEFINITION_REPRESENTATION", &[0]),
    ("SHAPE_DEFINITION_REPRESENTATION", &[0]),
    ("PROPERTY_DEFINITION", &[2]),
];
/// Links a callout to its meaning, or to its faces.
pub(super) const ASSOCIATION: &str = "DRAUGHTING_MODEL_ITEM_ASSOCIATION";

pub(super) struct PmiIndex<'a>(FxHashMap<u64, Vec<Entity<'a>>>);

impl<'a> PmiIndex<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        let subjects =
            |kind: &str| SUBJECTS.iter().find(|(name, _)| kind.starts_with(name)).map(|(_, own)| *own);
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for entity in file.entities_of(|kind| subjects(kind).is_some()) {
            for &attribute in subjects(entity.type_name()).unwrap_or_default() {
                for subject in one_or_many(entity.get(attribute)) {
                    index.entry(subject.id()).or_default().push(entity);
                }
            }
        }
        Self(index)
    }

    /// The instances that describe this one, and whose type has this in its name.
    pub(super) fn about(
        &self,
        subject: Entity<'_>,
        kind: &'static str,
    ) -> impl Iterator<Item = Entity<'a>> + use<'a, '_> {
        let all = self.0.get(&subject.id()).map_or(&[][..], Vec::as_slice);
        let all = if subject.file().charge(all.len()).is_ok() { all } else { &[] };
        all.iter().copied().filter(move |each| each.type_name().contains(kind))
    }

    /// The items that represent a property.
    pub(super) fn values_of(&self, property: Entity<'_>) -> Vec<Entity<'a>> {
        let representations =
            self.about(property, "DEFINITION_REPRESENTATION").filter_map(|each| each.entity(1).ok());
        representations.flat_map(items_of).collect()
    }

    /// The items of all properties of a shape aspect.
    pub(super) fn properties_of(&self, aspect: Entity<'_>) -> Vec<Entity<'a>> {
        self.about(aspect, "PROPERTY_DEFINITION").flat_map(|property| self.values_of(property)).collect()
    }

    /// The datum that a datum feature or a target establishes.
    pub(super) fn datum_of(&self, feature: Entity<'a>) -> Option<Entity<'a>> {
        let ends = self
            .about(feature, "SHAPE_ASPECT_RELATIONSHIP")
            .flat_map(|each| [each.entity(3), each.entity(2)]);
        [feature].into_iter().chain(ends.flatten()).find(|&each| is_datum(each))
    }

    /// The geometry of some shape aspects and of all their members, in the file's order and without repeats.
    pub(super) fn geometry_of(&self, aspects: &[Entity<'a>]) -> Vec<Entity<'a>> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut pending = Vec::from_iter(aspects.iter().rev().copied());
        while let Some(aspect) = pending.pop() {
            if aspect.is("PRODUCT_DEFINITION_SHAPE") || !seen.insert(aspect.id()) {
                continue;
            }
            let used = self.about(aspect, "_USAGE").flat_map(|usage| one_or_many(usage.get(4)));
            // Files from before AP242 give an aspect a shape of its own.
            let shapes = self.properties_of(aspect).into_iter().filter(|&item| subshape_kind(item).is_some());
            found.extend(used.chain(shapes).filter(|item| seen.insert(item.id())));
            let members = self.about(aspect, "_RELATIONSHIP").filter_map(|relationship| {
                let [relating, related] = [2, 3].map(|index| relationship.entity(index).ok());
                let is_reversed = is_datum(aspect) || relationship.type_name().starts_with("FEATURE_FOR");
                if is_reversed { relating } else { related.filter(|&member| !is_datum(member)) }
            });
            pending.extend(Vec::from_iter(members).into_iter().rev());
        }
        found
    }
}

pub(super) fn is_datum(entity: Entity<'_>) -> bool {
    entity.is("DATUM") || entity.is("COMMON_DATUM")
}

pub(super) fn subshape_kind(item: Entity<'_>) -> Option<SubshapeKind> {
    match item.type_name() {
        "EDGE_CURVE" => Some(SubshapeKind::Edge),
        "VERTEX_POINT" => Some(SubshapeKind::Vertex),
        kind if kind.ends_with("_FACE") || kind == "FACE_SURFACE" => Some(SubshapeKind::Face),
        _ => None,
    }
}

pub(super) fn items_of(representation: Entity<'_>) -> impl Iterator<Item = Entity<'_>> {
    representation.attributes_of("REPRESENTATION", 0).get(1).entities()
}

pub(super) fn name_of(item: Entity<'_>) -> &str {
    item.attributes_of("REPRESENTATION_ITEM", 0).text(0)
}

fn one_or_many(value: Value<'_>) -> impl Iterator<Item = Entity<'_>> {
    value.entity().into_iter().chain(value.entities())
}
