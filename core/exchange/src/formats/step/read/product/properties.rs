//! Product data: descriptions, revisions, materials, densities and user-defined properties.

use pleach_scene::metadata::Property;
use rustc_hash::FxHashMap;

use super::index::is_product;
use crate::formats::step::named_units::NAMED_UNITS;
use crate::formats::step::read::geometry::si_size;
use crate::formats::step::read::syntax::{Entity, File, unless_placeholder};
use crate::product_data::ProductData;

/// For each product, usage and body, the instances that give it data.
#[derive(Default)]
pub(super) struct PropertyIndex<'a>(FxHashMap<u64, Vec<Entity<'a>>>);

/// One factor of a unit.
struct UnitTerm<'a> {
    /// The name of an SI unit, or of a unit without a known size.
    name: &'a str,
    size: Option<f64>,
    power: f64,
}

/// The product and the version of a product definition.
pub(super) fn product_of(definition: Entity<'_>) -> Option<[Entity<'_>; 2]> {
    let version = definition
        .attributes_of("PRODUCT_DEFINITION", 0)
        .entity(2)
        .ok()
        .filter(|_| is_product(definition))?;
    Some([version.entity(2).ok()?, version])
}

impl<'a> PropertyIndex<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        let usages = file.entities_of(|kind| kind == "GEOMETRIC_ITEM_SPECIFIC_USAGE");
        let item_of_aspect =
            FxHashMap::from_iter(usages.filter_map(|usage| usage.get(2).id().zip(usage.get(4).id())));
        let owner_of = |described: Entity<'a>| match described.type_name() {
            "PRODUCT_DEFINITION_SHAPE" => described.get(2).id(),
            "SHAPE_ASPECT" => item_of_aspect.get(&described.id()).copied(),
            _ => Some(described.id()),
        };
        let mut index = Self::default();
        let kinds = ["PROPERTY_DEFINITION_REPRESENTATION", "MAKE_FROM_USAGE_OPTION", "MATERIAL_DESIGNATION"];
        for entity in file.entities_of(|kind| kinds.contains(&kind)) {
            let described = match entity.type_name() {
                "MAKE_FROM_USAGE_OPTION" => Vec::from_iter(entity.entity(3)),
                "MATERIAL_DESIGNATION" => entity.get(1).entities().collect(),
                _ => Vec::from_iter(entity.entity(0).and_then(|property| property.entity(2))),
            };
            for owner in described.into_iter().filter_map(owner_of) {
                index.0.entry(owner).or_default().push(entity);
            }
        }
        index
    }

    /// The data of a product definition, a usage or a body.
    pub(super) fn data_of(&self, owner: Entity<'a>) -> ProductData {
        let mut data = self.properties_of(owner);
        if let Some([product, version]) = product_of(owner) {
            data.part_number = product.text(0).to_owned();
            data.revision = unless_placeholder(version.text(0)).to_owned();
            data.description = unless_placeholder(product.text(2)).to_owned();
        }
        let sources = self.0.get(&owner.id()).into_iter().flatten();
        // The stock that a part is made from is a product of its own.
        for stock in sources
            .filter(|each| each.type_name() == "MAKE_FROM_USAGE_OPTION")
            .flat_map(|each| each.entity(4))
        {
            let names = product_of(stock).map_or([""; 2], |[product, _]| [product.text(1), product.text(0)]);
            let material = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
            data = data.or(&ProductData {
                material,
                density: self.properties_of(stock).density,
                ..ProductData::default()
            });
        }
        data
    }

    fn properties_of(&self, owner: Entity<'a>) -> ProductData {
        let mut data = ProductData::default();
        for &source in self.0.get(&owner.id()).into_iter().flatten() {
            if source.type_name() == "MATERIAL_DESIGNATION" {
                data.material = unless_placeholder(source.text(0)).to_owned();
            } else if let (Ok(property), Ok(representation)) = (source.entity(0), source.entity(1))
                && source.type_name() == "PROPERTY_DEFINITION_REPRESENTATION"
            {
                add_property(&mut data, property, &Vec::from_iter(representation.get(1).entities()));
            }
        }
        data
    }
}

fn add_property(data: &mut ProductData, property: Entity<'_>, items: &[Entity<'_>]) {
    let [kind, description] = [0, 1].map(|index| property.text(index).replace('_', " ").to_ascii_lowercase());
    // Validation properties are checksums of the geometry, which any edit would make wrong.
    if kind.ends_with("validation property") {
        return;
    }
    let is_material = kind == "material property";
    let is_named = items.len() == 1 && !is_material && kind != "user defined attribute";
    for &item in items {
        let own_name = item.attributes_of("REPRESENTATION_ITEM", 0).text(0);
        if is_material && description == "material name" {
            let names = [own_name, item.text(1)].map(unless_placeholder);
            data.material = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
        } else if is_material && description.starts_with("density") {
            data.density = density(item).or(data.density);
        } else {
            let names = [if is_named { property.text(0) } else { "" }, own_name, property.text(1)];
            let name = names.into_iter().find(|name| !name.is_empty());
            data.properties.extend(name.map(str::to_owned).zip(value_of(item)));
        }
    }
}

fn value_of(item: Entity<'_>) -> Option<Property> {
    let value = item.get(1);
    let whole = |number: f64| {
        if number.fract() == 0.0 && number.abs() < 9e15 {
            Property::Integer(number as i64)
        } else {
            Property::Number(number)
        }
    };
    match item.type_name() {
        "DESCRIPTIVE_REPRESENTATION_ITEM" => Some(Property::Text(value.text().to_owned())),
        "BOOLEAN_REPRESENTATION_ITEM" => Some(Property::Bool(value.flag())),
        "INTEGER_REPRESENTATION_ITEM" => value.real().ok().map(whole),
        "REAL_REPRESENTATION_ITEM" | "VALUE_REPRESENTATION_ITEM" => {
            Some(value.real().map_or_else(|_| Property::Text(value.text().to_owned()), Property::Number))
        }
        _ => quantity(item),
    }
}

fn quantity(item: Entity<'_>) -> Option<Property> {
    let (mut value, terms) = measure(item)?;
    let mut symbols = Vec::new();
    for UnitTerm { name, size, power } in terms {
        let known = |size: f64| {
            NAMED_UNITS.iter().find(|unit| unit.si_name == name && (size / unit.size - 1.0).abs() < 1e-4)
        };
        let symbol = match size {
            None => name.replace([' ', '^'], "_"),
            Some(size) if let Some(unit) = known(size) => unit.symbol.to_owned(),
            Some(size) => {
                value *= size.powf(power);
                known(1.0).map_or(name.to_ascii_lowercase(), |unit| unit.symbol.to_owned())
            }
        };
        symbols.push(if power == 1.0 { symbol } else { format!("{symbol}^{power}") });
    }
    let unit = symbols.join(" ");
    value.is_finite().then_some(if unit.is_empty() {
        Property::Number(value)
    } else {
        Property::Quantity { value, unit }
    })
}

/// In kilograms per cubic metre. The powers are ignored, since Open CASCADE writes wrong ones.
fn density(item: Entity<'_>) -> Option<f64> {
    let (value, terms) = measure(item)?;
    let size_of = |name: &str| terms.iter().find(|term| term.name == name)?.size;
    let density = value * (size_of("GRAM")? / 1e3) / size_of("METRE")?.powi(3);
    (density > 0.0 && density.is_finite()).then_some(density)
}

fn measure(item: Entity<'_>) -> Option<(f64, Vec<UnitTerm<'_>>)> {
    let measure = item.attributes_of("MEASURE_WITH_UNIT", 1);
    let value = measure.get(0).real().ok().filter(|_| item.is("MEASURE_REPRESENTATION_ITEM"))?;
    let mut terms = Vec::new();
    if let Ok(unit) = measure.entity(1) {
        add_terms(unit, 1.0, 0, &mut terms);
    }
    Some((value, terms))
}

fn add_terms<'a>(unit: Entity<'a>, power: f64, depth: u32, terms: &mut Vec<UnitTerm<'a>>) {
    if let Ok((name, size)) = si_size(unit) {
        terms.push(UnitTerm { name, size: Some(size), power });
    } else if let Some(kind) =
        ["CONTEXT_DEPENDENT_UNIT", "CONVERSION_BASED_UNIT"].into_iter().find(|kind| unit.is(kind))
    {
        terms.push(UnitTerm { name: unit.attributes_of(kind, 1).text(0), size: None, power });
    } else if depth < 2 {
        for element in unit.attributes_of("DERIVED_UNIT", 0).get(0).entities() {
            if let (Ok(base), Ok(own)) = (element.entity(0), element.get(1).real()) {
                add_terms(base, power * own, depth + 1, terms);
            }
        }
    }
}
