//! Finds an element's properties by their conventional names.

use super::header::{Element, ScalarType};
use super::rows::{Row, Rows};
use crate::progress::Progress;
use crate::reader::text::quoted;
use crate::warnings::Warnings;

/// Looks up the properties of an element, and remembers which were used.
pub(super) struct PropertyFinder<'a> {
    element: &'a Element,
    is_used: Vec<bool>,
}

pub(super) struct ColorProperties {
    channels: [Option<usize>; 4],
    /// For each channel, the value of full intensity.
    full_scale: [f64; 4],
}

impl<'a> PropertyFinder<'a> {
    pub(super) fn new(element: &'a Element) -> Self {
        Self { element, is_used: vec![false; element.properties.len()] }
    }

    pub(super) fn list(&mut self, names: &[&str]) -> Option<usize> {
        let property = names.iter().find_map(|name| self.find(name, true))?;
        self.is_used[property] = true;
        Some(property)
    }

    /// The indices of the first set of names whose scalar properties all exist.
    pub(super) fn values<const N: usize>(&mut self, sets: &[[&str; N]]) -> Option<[usize; N]> {
        let properties = sets
            .iter()
            .find_map(|names| names.iter().map(|name| self.find(name, false)).collect::<Option<Vec<_>>>())?;
        for &property in &properties {
            self.is_used[property] = true;
        }
        properties.try_into().ok()
    }

    /// The colour properties. `rows` must be at this element; they are scanned if the types leave the range of values
    /// open.
    pub(super) fn color(&mut self, rows: &Rows<'_>) -> Option<ColorProperties> {
        let sets =
            [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
        let [red, green, blue] = self.values(&sets)?.map(Some);
        let channels =
            [red, green, blue, self.values(&[["alpha"], ["a"], ["diffuse_alpha"]]).map(|[alpha]| alpha)];
        let mut full_scale =
            channels.map(|property| match property.map(|property| self.element.properties[property].value) {
                Some(ScalarType::Float(_)) => 1.0,
                Some(ScalarType::Unsigned(2)) => 65_535.0,
                _ => 255.0,
            });
        // Some programs write 0 to 255 in any type. An error in this scan is reported when the rows are read.
        let mut max = [0.0_f64; 4];
        if full_scale != [255.0; 4] {
            _ = rows.clone().visit(self.element, &Progress::new(None), |row| {
                for at in 0..4 {
                    max[at] = max[at].max(channels[at].map_or(0.0, |property| row.value(property)));
                }
                Ok(())
            });
        }
        let declared = full_scale;
        for (at, full_scale) in full_scale.iter_mut().enumerate() {
            let same_type = if at < 3 { 0..3 } else { 3..4 }.filter(|&other| declared[other] == *full_scale);
            let max = same_type.map(|other| max[other]).fold(0.0, f64::max);
            if max >= 2.0 && (*full_scale == 1.0 || max <= 255.0) {
                *full_scale = 255.0;
            }
        }
        Some(ColorProperties { channels, full_scale })
    }

    pub(super) fn warn_of_unused(self, warnings: &mut Warnings) {
        for (property, is_used) in self.element.properties.iter().zip(self.is_used) {
            if is_used {
                continue;
            }
            let name = quoted(property.name.as_bytes());
            let element = &self.element.name;
            warnings.add(format!("the {element} property {name} is left out"));
        }
    }

    fn find(&self, name: &str, is_list: bool) -> Option<usize> {
        self.element
            .properties
            .iter()
            .position(|property| property.name == name && property.length.is_some() == is_list)
    }
}

impl ColorProperties {
    pub(super) fn of(&self, row: &Row) -> [u8; 4] {
        let byte = |at: usize, property| (row.value(property) / self.full_scale[at] * 255.0).round() as u8;
        std::array::from_fn(|at| self.channels[at].map_or(u8::MAX, |property| byte(at, property)))
    }
}
