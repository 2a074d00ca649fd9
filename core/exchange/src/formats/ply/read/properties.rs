//! Finds what an element's properties mean by their names.

use super::header::{Element, Scalar};
use super::rows::{Row, Rows};
use crate::progress::Progress;
use crate::reader::text::quoted;
use crate::warnings::Warnings;

/// Hands out the properties of an element, and knows which nobody took.
pub(super) struct Columns<'a> {
    element: &'a Element,
    is_taken: Vec<bool>,
}

pub(super) struct ColorColumns {
    channels: [Option<usize>; 4],
    /// For each, what stands for a full channel.
    full: [f64; 4],
}

impl<'a> Columns<'a> {
    pub(super) fn new(element: &'a Element) -> Self {
        Self { element, is_taken: vec![false; element.properties.len()] }
    }

    pub(super) fn list(&mut self, names: &[&str]) -> Option<usize> {
        let column = names.iter().find_map(|name| self.find(name, true))?;
        self.is_taken[column] = true;
        Some(column)
    }

    /// The first of the sets of names that is all there.
    pub(super) fn values<const N: usize>(&mut self, sets: &[[&str; N]]) -> Option<[usize; N]> {
        let columns = sets
            .iter()
            .find_map(|names| names.iter().map(|name| self.find(name, false)).collect::<Option<Vec<_>>>())?;
        columns.iter().for_each(|&column| self.is_taken[column] = true);
        columns.try_into().ok()
    }

    /// The rows are those of this element, and are looked through if the types leave the range open.
    pub(super) fn color(&mut self, rows: &Rows<'_>) -> Option<ColorColumns> {
        let sets =
            [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
        let [red, green, blue] = self.values(&sets)?.map(Some);
        let channels =
            [red, green, blue, self.values(&[["alpha"], ["a"], ["diffuse_alpha"]]).map(|[alpha]| alpha)];
        let mut full =
            channels.map(|column| match column.map(|column| self.element.properties[column].value) {
                Some(Scalar::Float(_)) => 1.0,
                Some(Scalar::Unsigned(2)) => 65_535.0,
                _ => 255.0,
            });
        // Some programs write 0 to 255 in any type. A fault will be met again.
        let mut most = [0.0_f64; 4];
        if full != [255.0; 4] {
            _ = rows.clone().visit(self.element, &Progress::new(None), |row| {
                (0..4).for_each(|at| {
                    most[at] = most[at].max(channels[at].map_or(0.0, |column| row.value(column)))
                });
                Ok(())
            });
        }
        let declared = full;
        for (at, full) in full.iter_mut().enumerate() {
            let alike = if at < 3 { 0..3 } else { 3..4 }.filter(|&other| declared[other] == *full);
            let most = alike.map(|other| most[other]).fold(0.0, f64::max);
            if most >= 2.0 && (*full == 1.0 || most <= 255.0) {
                *full = 255.0;
            }
        }
        Some(ColorColumns { channels, full })
    }

    pub(super) fn warn_of_the_rest(self, warnings: &mut Warnings) {
        for (property, _) in
            self.element.properties.iter().zip(self.is_taken).filter(|(_, is_taken)| !is_taken)
        {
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

impl ColorColumns {
    pub(super) fn of(&self, row: &Row) -> [u8; 4] {
        let byte = |at: usize, column| (row.value(column) / self.full[at] * 255.0).round() as u8;
        std::array::from_fn(|at| self.channels[at].map_or(u8::MAX, |column| byte(at, column)))
    }
}
