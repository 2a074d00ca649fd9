//! Units, and the materials and properties of products, usages and bodies.

use pleach_scene::metadata::Property;
use rustc_hash::FxHashMap;

use super::part21::{Flag, Id, Instances, List, Real, Text, add};
use crate::formats::step::named_units::{NAMED_UNITS, NamedUnit, PREFIXES};
use crate::product_data::ProductData;

/// Writes each unit once.
#[derive(Default)]
pub(super) struct Units(FxHashMap<String, Id>);

impl Units {
    /// The unit with these symbols and powers, as [`Property::Quantity`] has them.
    pub(super) fn get(&mut self, out: &mut Instances<'_>, symbols: &str) -> Id {
        if let Some(&known) = self.0.get(symbols) {
            return known;
        }
        let term = |term: &str| {
            let (symbol, power) = term.split_once('^').unwrap_or((term, "1"));
            power
                .parse::<f64>()
                .ok()
                .filter(|power| power.is_finite())
                .map(|power| (symbol.to_owned(), power))
        };
        let terms =
            symbols.split(' ').map(term).collect::<Option<Vec<_>>>().filter(|_| symbols.contains([' ', '^']));
        let id = if let Some(terms) = terms {
            let mut element = |(symbol, power): (String, f64)| {
                let unit = self.get(out, &symbol);
                add!(out, "DERIVED_UNIT_ELEMENT({unit},{})", Real(power))
            };
            let elements = Vec::from_iter(terms.into_iter().map(&mut element));
            add!(out, "DERIVED_UNIT({})", List(&elements))
        } else if let Some(unit) = NAMED_UNITS.iter().find(|unit| unit.symbol == symbols) {
            self.named(out, unit)
        } else {
            let dimensions = add!(out, "DIMENSIONAL_EXPONENTS(0.,0.,0.,0.,0.,0.,0.)");
            add!(out, "CONTEXT_DEPENDENT_UNIT({dimensions},{})", Text(symbols))
        };
        *self.0.entry(symbols.to_owned()).or_insert(id)
    }

    fn named(&mut self, out: &mut Instances<'_>, unit: &NamedUnit) -> Id {
        let (quantity, base, dimensions) = quantity_of(unit);
        // The parts of a complex instance are in alphabetical order.
        let mut parts = vec![format!("{quantity}_UNIT()")];
        if let Some(name) = unit.conversion {
            let base_size = NAMED_UNITS.iter().find(|own| own.symbol == base).map_or(1.0, |own| own.size);
            let base = self.get(out, base);
            let size = add!(
                out,
                "{quantity}_MEASURE_WITH_UNIT({quantity}_MEASURE({}),{base})",
                Real(unit.size / base_size)
            );
            let dimensions = add!(out, "DIMENSIONAL_EXPONENTS({dimensions})");
            parts.extend([
                format!("CONVERSION_BASED_UNIT('{name}',{size})"),
                format!("NAMED_UNIT({dimensions})"),
            ]);
        } else {
            let power = unit.size.log10().round() as i32;
            let prefix = PREFIXES.iter().find(|&&(_, own)| own == power && power != 0);
            let prefix = prefix.map_or("$".to_owned(), |(name, _)| format!(".{name}."));
            parts.extend(["NAMED_UNIT(*)".to_owned(), format!("SI_UNIT({prefix},.{}.)", unit.si_name)]);
        }
        parts.sort();
        add!(out, "({})", parts.concat())
    }

    /// Writes the material and the properties of what `owner` defines.
    pub(super) fn write_properties(
        &mut self,
        out: &mut Instances<'_>,
        owner: Id,
        data: &ProductData,
        context: Id,
    ) {
        let attach = |out: &mut Instances<'_>, name: &str, description: &str, item: Id| {
            let property = add!(out, "PROPERTY_DEFINITION({},'{description}',{owner})", Text(name));
            let representation = add!(out, "REPRESENTATION('{description}',({item}),{context})");
            add!(out, "PROPERTY_DEFINITION_REPRESENTATION({property},{representation})");
            property
        };
        if !data.material.is_empty() {
            let item = add!(out, "DESCRIPTIVE_REPRESENTATION_ITEM({0},{0})", Text(&data.material));
            attach(out, "material property", "material name", item);
        }
        if let Some(density) = data.density {
            let unit = self.get(out, "kg m^-3");
            let item = add!(
                out,
                "MEASURE_REPRESENTATION_ITEM('density measure',POSITIVE_RATIO_MEASURE({}),{unit})",
                Real(density)
            );
            attach(out, "material property", "density", item);
        }
        for (name, value) in &data.properties {
            let Some(item) = self.item(out, Text(name), value) else { continue };
            let property = attach(out, name, "user defined attribute", item);
            let general = add!(out, "GENERAL_PROPERTY('',{},$)", Text(name));
            add!(out, "GENERAL_PROPERTY_ASSOCIATION('',$,{general},{property})");
        }
    }

    fn item(&mut self, out: &mut Instances<'_>, name: Text<'_>, value: &Property) -> Option<Id> {
        Some(match *value {
            Property::Bool(flag) => add!(out, "BOOLEAN_REPRESENTATION_ITEM({name},{})", Flag(flag)),
            Property::Integer(integer) => add!(out, "INTEGER_REPRESENTATION_ITEM({name},{integer}.)"),
            Property::Number(number) => add!(out, "REAL_REPRESENTATION_ITEM({name},{})", Real(number)),
            Property::Text(ref text) => add!(out, "DESCRIPTIVE_REPRESENTATION_ITEM({name},{})", Text(text)),
            Property::Quantity { value, ref unit } => {
                let known = NAMED_UNITS.iter().find(|known| known.symbol == unit);
                let measure = known.map_or("NUMERIC", |known| quantity_of(known).0);
                let unit = self.get(out, unit);
                add!(out, "MEASURE_REPRESENTATION_ITEM({name},{measure}_MEASURE({}),{unit})", Real(value))
            }
            _ => return None,
        })
    }
}

/// What a unit measures, the symbol of the unit by which others of that quantity are defined, and its dimensions.
fn quantity_of(unit: &NamedUnit) -> (&'static str, &'static str, &'static str) {
    match unit.si_name {
        "METRE" => ("LENGTH", "mm", "1.,0.,0.,0.,0.,0.,0."),
        "GRAM" => ("MASS", "kg", "0.,1.,0.,0.,0.,0.,0."),
        "SECOND" => ("TIME", "s", "0.,0.,1.,0.,0.,0.,0."),
        "KELVIN" => ("THERMODYNAMIC_TEMPERATURE", "K", "0.,0.,0.,0.,1.,0.,0."),
        _ => ("PLANE_ANGLE", "rad", "0.,0.,0.,0.,0.,0.,0."),
    }
}
