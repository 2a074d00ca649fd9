//! The meaning of dimensions, geometric tolerances and datums.

use pleach_scene::{
    Datum, DatumReference, Dimension, DimensionKind, GeometricTolerance, Modifier, Requirement,
    ToleranceKind, ToleranceZone, Unit, format_number,
};

use super::index::{PmiIndex, is_datum, items_of, name_of};
use crate::formats::step::read::geometry::{si_size, unit_of_size};
use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::ReadError;

const TOLERANCE_KINDS: [(&str, ToleranceKind); 15] = [
    ("STRAIGHTNESS", ToleranceKind::Straightness),
    ("FLATNESS", ToleranceKind::Flatness),
    ("ROUNDNESS", ToleranceKind::Roundness),
    ("CYLINDRICITY", ToleranceKind::Cylindricity),
    ("LINE_PROFILE", ToleranceKind::LineProfile),
    ("SURFACE_PROFILE", ToleranceKind::SurfaceProfile),
    ("PARALLELISM", ToleranceKind::Parallelism),
    ("PERPENDICULARITY", ToleranceKind::Perpendicularity),
    ("ANGULARITY", ToleranceKind::Angularity),
    ("POSITION", ToleranceKind::Position),
    ("CONCENTRICITY", ToleranceKind::Concentricity),
    ("COAXIALITY", ToleranceKind::Coaxiality),
    ("SYMMETRY", ToleranceKind::Symmetry),
    ("CIRCULAR_RUNOUT", ToleranceKind::CircularRunout),
    ("TOTAL_RUNOUT", ToleranceKind::TotalRunout),
];
/// The types that add one length to a tolerance, with its attribute and the name of its modifier.
const TOLERANCE_LENGTHS: [(&str, usize, &str); 4] = [
    ("UNEQUALLY_DISPOSED_GEOMETRIC_TOLERANCE", 0, "unequally disposed"),
    ("GEOMETRIC_TOLERANCE_WITH_MAXIMUM_TOLERANCE", 0, "maximum tolerance"),
    ("GEOMETRIC_TOLERANCE_WITH_DEFINED_UNIT", 0, "per"),
    ("GEOMETRIC_TOLERANCE_WITH_DEFINED_AREA_UNIT", 1, "by"),
];

/// Reads the measures of one requirement. Its first length decides its unit.
#[derive(Default)]
struct Measures(Option<Unit>);

pub(super) fn is_dimension_type(kind: &str) -> bool {
    let kind = kind.trim_start_matches("DIRECTED_");
    ["DIMENSIONAL_SIZE", "DIMENSIONAL_LOCATION", "ANGULAR_SIZE", "ANGULAR_LOCATION"]
        .iter()
        .any(|own| kind.starts_with(own))
}

pub(super) fn is_tolerance_type(kind: &str) -> bool {
    tolerance_kind(kind).is_some() || kind == "GEOMETRIC_TOLERANCE"
}

pub(super) fn is_target_type(kind: &str) -> bool {
    matches!(kind, "DATUM_TARGET" | "PLACED_DATUM_TARGET_FEATURE")
}

/// The shape aspects that a dimension, a tolerance or a property applies to. Anything else stands for itself.
pub(super) fn aspects_of(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let subject = match entity.type_name() {
        "PROPERTY_DEFINITION" => entity.entity(2).unwrap_or(entity),
        _ if entity.types().any(is_tolerance_type) => {
            entity.attributes_of("GEOMETRIC_TOLERANCE", 0).entity(3).unwrap_or(entity)
        }
        _ => entity,
    };
    if !subject.types().any(is_dimension_type) {
        return vec![subject];
    }
    let (own, is_size) = dimension_attributes(subject);
    let indices = if is_size { 0..1 } else { 2..4 };
    indices.filter_map(|index| own.entity(index).ok()).collect()
}

/// A size can be a datum feature too. `is_symbol` says that a datum's symbol shows it.
pub(super) fn read<'a>(
    index: &PmiIndex<'a>,
    entity: Entity<'a>,
    is_symbol: bool,
) -> Result<Requirement, ReadError> {
    if entity.types().any(is_dimension_type) && !(is_symbol && index.datum_of(entity).is_some()) {
        dimension(index, entity).map(Requirement::Dimension)
    } else if entity.types().any(is_tolerance_type) {
        tolerance(index, entity).map(Requirement::Tolerance)
    } else {
        datum(index, entity).map(Requirement::Datum)
    }
}

/// The datum that a datum, a datum feature or a target stands for.
fn datum<'a>(index: &PmiIndex<'a>, entity: Entity<'a>) -> Result<Datum, ReadError> {
    let mut datum = Datum::default();
    datum.label = label_of(index.datum_of(entity).ok_or_else(|| entity.error("belongs to no datum"))?);
    if entity.types().any(is_target_type) {
        let number = entity.attributes_of("DATUM_TARGET", 4).text(0);
        datum.target = Some(number.strip_prefix(&datum.label).unwrap_or(number).to_owned());
        datum.modifiers.extend(modifier(entity.attributes_of("SHAPE_ASPECT", 0).text(1)));
        let mut measures = Measures::default();
        for size in
            index.properties_of(entity).into_iter().filter(|item| item.is("MEASURE_REPRESENTATION_ITEM"))
        {
            if let Some(name) = name_of(size).strip_prefix("target ") {
                datum.modifiers.push(measures.modifier(name, size)?);
            }
        }
        datum.unit = measures.0;
    }
    Ok(datum)
}

/// The attributes of a size or of a location, and which of the two it is.
fn dimension_attributes(entity: Entity<'_>) -> (Entity<'_>, bool) {
    let is_size = entity.types().any(|kind| is_dimension_type(kind) && kind.contains("_SIZE"));
    // Such a type is a shape aspect first.
    let inherited = if entity.type_name().ends_with("WITH_DATUM_FEATURE") { 4 } else { 0 };
    (
        entity
            .attributes_of(if is_size { "DIMENSIONAL_SIZE" } else { "SHAPE_ASPECT_RELATIONSHIP" }, inherited),
        is_size,
    )
}

fn dimension<'a>(index: &PmiIndex<'a>, entity: Entity<'a>) -> Result<Dimension, ReadError> {
    let (own, is_size) = dimension_attributes(entity);
    let mut dimension = Dimension::default();
    dimension.kind = match words(own.text(usize::from(is_size))).as_str() {
        _ if entity.types().any(|kind| kind.starts_with("ANGULAR_")) => DimensionKind::Angle,
        "" | "linear distance" => DimensionKind::Distance,
        "diameter" => DimensionKind::Diameter,
        "radius" => DimensionKind::Radius,
        other => DimensionKind::Other(other.to_owned()),
    };
    let mut measures = Measures::default();
    let mut limits = [None; 2];
    let representations =
        index.about(entity, "DIMENSIONAL_CHARACTERISTIC").filter_map(|each| each.entity(1).ok());
    for item in representations.flat_map(items_of) {
        match (item.type_name(), words(name_of(item)).as_str()) {
            ("DESCRIPTIVE_REPRESENTATION_ITEM", _) => dimension.modifiers.extend(remark(item.text(1))),
            ("COMPOUND_REPRESENTATION_ITEM", _) => {
                dimension.modifiers.extend(item.get(1).entities().filter_map(|note| remark(note.text(1))));
            }
            // The direction of an oriented dimension shows in its graphics.
            _ if !item.is("MEASURE_REPRESENTATION_ITEM") => {}
            (_, "lower limit") => limits[0] = Some(measures.read(item)?),
            (_, "upper limit") => limits[1] = Some(measures.read(item)?),
            _ => {
                dimension.value = Some(measures.read(item)?);
                let qualifiers = item.attributes_of("QUALIFIED_REPRESENTATION_ITEM", 3).get(0).entities();
                let bounds = qualifiers.filter(|each| each.is("TYPE_QUALIFIER")).map(|each| each.text(0));
                dimension.modifiers.extend(bounds.filter(|&name| name != "designed").filter_map(modifier));
            }
        }
    }
    match limits {
        [Some(a), Some(b)] => dimension.limits = Some([a.min(b), a.max(b)]),
        _ => dimension.modifiers.extend(
            ["lower limit", "upper limit"]
                .into_iter()
                .zip(limits)
                .filter_map(|(name, value)| value.map(|_| Modifier { name: name.into(), value })),
        ),
    }
    for range in index.about(entity, "PLUS_MINUS").map(|each| each.entity(0)) {
        let range = range?;
        if range.is("LIMITS_AND_FITS") {
            dimension.fit = format!("{}{}", range.text(0), range.text(2).trim_start_matches("IT"));
        } else {
            let [a, b] = [measures.read(range.entity(0)?)?, measures.read(range.entity(1)?)?];
            match dimension.value {
                Some(value) => dimension.limits = Some([value + a.min(b), value + a.max(b)]),
                // The nominal value is then that of the model.
                None => dimension.modifiers.extend(
                    [("lower deviation", a.min(b)), ("upper deviation", a.max(b))].map(|(name, value)| {
                        match dimension.kind {
                            DimensionKind::Angle => Modifier {
                                name: format!("{name} in degrees"),
                                value: Some(value.to_degrees()),
                            },
                            _ => Modifier { name: name.into(), value: Some(value) },
                        }
                    }),
                ),
            }
        }
    }
    dimension.unit = measures.0;
    Ok(dimension)
}

fn tolerance<'a>(index: &PmiIndex<'a>, entity: Entity<'a>) -> Result<GeometricTolerance, ReadError> {
    let part = |kind| Some(entity.attributes_of(kind, 4)).filter(|_| entity.is(kind));
    let own = entity.attributes_of("GEOMETRIC_TOLERANCE", 0);
    let mut measures = Measures::default();
    let mut tolerance = GeometricTolerance::default();
    tolerance.kind =
        entity.types().find_map(tolerance_kind).ok_or_else(|| entity.unsupported_as("a tolerance"))?;
    tolerance.value = own.get(2).is_set().then(|| measures.read(own.entity(2)?)).transpose()?;

    let modifiers = &mut tolerance.modifiers;
    let listed =
        part("GEOMETRIC_TOLERANCE_WITH_MODIFIERS").into_iter().flat_map(|own| own.get(0).list()).flatten();
    modifiers.extend(
        listed
            .chain(part("MODIFIED_GEOMETRIC_TOLERANCE").map(|own| own.get(0)))
            .filter_map(|each| modifier(each.text())),
    );
    for (kind, attribute, name) in TOLERANCE_LENGTHS {
        if let Some(length) = part(kind).and_then(|own| own.entity(attribute).ok()) {
            modifiers.push(measures.modifier(name, length)?);
        }
    }
    let area = part("GEOMETRIC_TOLERANCE_WITH_DEFINED_AREA_UNIT").map(|own| format!("{} area", own.text(0)));
    modifiers.extend(area.as_deref().and_then(modifier));
    // Many writers repeat the kind as the description.
    modifiers.extend(
        remark(own.text(1)).filter(|own| !words(&own.name).contains(&words(&tolerance.kind.to_string()))),
    );
    let subject = own.entity(3)?;
    for (kind, name) in [
        ("ALL_AROUND_SHAPE_ASPECT", "all around"),
        ("BETWEEN_SHAPE_ASPECT", "between"),
        ("PRODUCT_DEFINITION_SHAPE", "all over"),
    ] {
        modifiers.extend(modifier(name).filter(|_| subject.is(kind)));
    }
    for zone in index.about(entity, "TOLERANCE_ZONE") {
        match words(zone.entity(5)?.text(0)).as_str() {
            "cylindrical or circular" | "cylindrical" | "within a cylinder" | "within a circle" => {
                tolerance.zone = ToleranceZone::Cylindrical;
            }
            "spherical" | "within a sphere" => tolerance.zone = ToleranceZone::Spherical,
            "unknown" => {}
            other => modifiers.extend(modifier(other)),
        }
        for runout in index.about(zone, "RUNOUT_ZONE") {
            let angle = measures.read(runout.entity(2)?.entity(0)?)?;
            modifiers.extend(remark(&format!("at {}°", format_number(angle.to_degrees(), 6))));
        }
        for projection in index.about(zone, "PROJECTED_ZONE") {
            modifiers.push(measures.modifier("projected", projection.entity(3)?)?);
        }
    }

    let systems = entity.attributes_of("GEOMETRIC_TOLERANCE_WITH_DATUM_REFERENCE", 4).get(0);
    let mut systems = if systems.is_set() { systems.map(Value::entity)? } else { Vec::new() };
    // Files from before AP242 list references with their precedence, in place of one system.
    systems.sort_by_key(|each| each.get(0).count().unwrap_or(0));
    for system in systems {
        if system.is("DATUM_SYSTEM") {
            for compartment in system.attributes_of("DATUM_SYSTEM", 4).get(0).map(Value::entity)? {
                tolerance.datums.push(datum_reference(compartment, &mut measures)?);
            }
        } else {
            let mut reference = DatumReference::default();
            reference.labels.push(label_of(system.entity(1)?));
            reference.modifiers.extend(modifier(system.text(2)));
            tolerance.datums.push(reference);
        }
    }
    tolerance.unit = measures.0;
    Ok(tolerance)
}

fn datum_reference(compartment: Entity<'_>, measures: &mut Measures) -> Result<DatumReference, ReadError> {
    let mut holders = vec![compartment.attributes_of("GENERAL_DATUM_REFERENCE", 4)];
    // A common datum lists its elements, each with modifiers of its own.
    if holders[0].get(0).id().is_none() {
        let elements = holders[0].get(0).members()?;
        holders
            .extend(elements.into_iter().map(|element| element.attributes_of("GENERAL_DATUM_REFERENCE", 4)));
    }
    let mut reference = DatumReference::default();
    for holder in &holders[usize::from(holders.len() > 1)..] {
        let base = holder.entity(0)?;
        reference.labels.push(if is_datum(base) {
            label_of(base)
        } else {
            return Err(base.unsupported_as("a datum"));
        });
    }
    for listed in holders.iter().flat_map(|holder| holder.get(1).list()).flatten() {
        reference.modifiers.extend(match listed.entity() {
            Ok(with_value) => Some(measures.modifier(with_value.text(0), with_value.entity(1)?)?),
            Err(_) => modifier(listed.text()),
        });
    }
    Ok(reference)
}

impl Measures {
    /// A length in the requirement's unit, or an angle in radians.
    fn read(&mut self, measure: Entity<'_>) -> Result<f64, ReadError> {
        let own = measure
            .attributes_of("MEASURE_WITH_UNIT", usize::from(measure.is("MEASURE_REPRESENTATION_ITEM")));
        let (name, size) = si_size(own.entity(1)?)?;
        let factor = match name {
            "METRE" => size / self.0.get_or_insert(unit_of_size(size)).length_in(Unit::Meter),
            "RADIAN" => size,
            _ => return Err(measure.error("is neither a length nor an angle")),
        };
        let value = own.get(0).real()? * if (factor - 1.0).abs() < 1e-6 { 1.0 } else { factor };
        if value.abs() < 1e100 { Ok(value) } else { Err(measure.error("is too large")) }
    }

    fn modifier(&mut self, name: &str, length: Entity<'_>) -> Result<Modifier, ReadError> {
        Ok(Modifier { name: words(name), value: Some(self.read(length)?) })
    }
}

fn tolerance_kind(kind: &str) -> Option<ToleranceKind> {
    let name = kind.strip_suffix("_TOLERANCE")?;
    TOLERANCE_KINDS.iter().find(|&&(own, _)| own == name).map(|&(_, kind)| kind)
}

fn label_of(datum: Entity<'_>) -> String {
    datum.attributes_of("DATUM", 4).text(0).to_owned()
}

/// For a name from one of the standard's enumerations.
fn modifier(name: &str) -> Option<Modifier> {
    remark(&words(name))
}

/// For a designer's own text, in which case matters: M8-6H is not M8-6h.
fn remark(text: &str) -> Option<Modifier> {
    (!text.is_empty()).then(|| Modifier { name: text.into(), value: None })
}

fn words(name: &str) -> String {
    name.replace('_', " ").to_lowercase()
}
