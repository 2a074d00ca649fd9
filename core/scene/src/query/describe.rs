//! Describes instances and selections in English, for status lines and screen readers.

use std::fmt::Write;

use pleach_geometry::glam::{DAffine3, DMat3, DQuat};

use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{format_length, format_number};
use crate::scene::{Scene, display_name};

/// How many subshapes a description names. The rest are only counted.
const MAX_NAMED: usize = 3;

/// # In words
///
/// The wording is for people, and may improve from one release to the next.
impl Scene {
    /// Describes an instance and the position of its origin: "Bolt 2 in Right wheel in Front axle, at x 1350, y -870, z
    /// 390 mm".
    pub fn describe(&self, instance: &Instance) -> Result<String, SceneError> {
        let links = Vec::from_iter(self.entries_of(instance)?);
        let names = links.iter().rev().map(|link| {
            let name = display_name(&self.graph, link);
            let mut same_name = self
                .graph
                .children(link.parent)
                .filter(|(_, other)| display_name(&self.graph, other) == name);
            let earlier = same_name.by_ref().take_while(|(_, other)| other.id != link.id).count();
            if earlier > 0 || same_name.next().is_some() {
                format!("{name} {}", earlier + 1)
            } else {
                name.to_owned()
            }
        });
        let name = names.reduce(|inner, outer| inner + " in " + &outer).unwrap_or("The whole model".into());

        let origin = self.world_transform(instance)?.translation;
        let noise = origin.abs().max_element().max(1.0) * 1e-12;
        // Six digits, or two decimals far from the origin.
        let digits = |each: f64| (each.abs().log10().floor() + 3.0).clamp(6.0, 15.0) as usize;
        let [x, y, z] = origin
            .to_array()
            .map(|each| format_number(if each.abs() < noise { 0.0 } else { each }, digits(each)));
        let unit = self.unit().map(|unit| format!(" {unit}")).unwrap_or_default();
        let hidden = if self.look(instance)?.visible { "" } else { ", hidden" };
        Ok(format!("{name}, at x {x}, y {y}, z {z}{unit}{hidden}"))
    }

    /// Names a transform of some instances, for its undo step: "Move bolt_1 by 5 mm", or "Rotate 3 items by 90°". Of a
    /// rotation or a scale, the pivot is not named.
    pub fn describe_transform<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Instance>,
        by: DAffine3,
    ) -> String {
        let mut items = items.into_iter();
        let first = items.next().and_then(|first| self.name_of(self.follow(first).ok()?.link()?).ok());
        let what = match (first, items.count()) {
            (Some(name), 0) => name.to_owned(),
            (None, 0) => "an item".into(),
            (_, more) => format!("{} items", more + 1),
        };
        let matrix = by.matrix3;
        let is_identity = |matrix: DMat3| matrix.abs_diff_eq(DMat3::IDENTITY, 1e-9);
        if is_identity(matrix) {
            format!("Move {what} by {}", format_length(by.translation.length(), self.unit()))
        } else if is_identity(matrix * matrix.transpose()) && matrix.determinant() > 0.0 {
            let angle = DQuat::from_mat3(&matrix).angle_between(DQuat::IDENTITY);
            format!("Rotate {what} by {}°", format_number(angle.to_degrees(), 5))
        } else if is_identity(matrix / matrix.x_axis.x) {
            format!("Scale {what} by {}", format_number(matrix.x_axis.x, 6))
        } else {
            format!("Scale {what}")
        }
    }

    /// Describes the selection: its size, its active item, and any selected faces, edges and vertices of that item.
    pub fn describe_selection(&self) -> String {
        let selection = self.selection();
        let Some((active, whole)) =
            selection.active().and_then(|active| Some((active, self.describe(active).ok()?)))
        else {
            return "Nothing is selected.".into();
        };
        let mut words = match selection.len() {
            1 => "Selected: ".to_owned(),
            count => format!("{count} items are selected. Active: "),
        };
        let mut subshapes = selection.subshapes(active).rev();
        let named = Vec::from_iter(subshapes.by_ref().take(MAX_NAMED).map(|subshape| subshape.to_string()));
        if !named.is_empty() {
            _ = write!(words, "{}{} of ", named.join(", "), and_more(subshapes.count()));
        }
        words + &whole + "."
    }
}

pub(crate) fn and_more(count: usize) -> String {
    if count == 0 { String::new() } else { format!(", and {count} more") }
}
