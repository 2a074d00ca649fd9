//! Lays out the parts list of a drawing. Lengths are millimetres.

use pleach_geometry::glam::DVec2;
use pleach_scene::{PartsLayout, Scene, SceneError};

/// For the item number, the quantity and the name.
const CELL_WIDTHS: [f64; 3] = [9.0, 9.0, 48.0];
/// The rows shrink before the table gets another column.
const ROW_HEIGHTS: [f64; 2] = [2.8, 4.6];

/// A text, its size, and the corners around it.
pub(super) type Cell = (String, f32, [DVec2; 2]);

pub(super) struct PartsTable {
    rows: Vec<[String; 3]>,
    /// Without the heading.
    rows_in_column: usize,
    row_height: f64,
}

impl PartsTable {
    /// The table takes at most half the width of the room. If that is too little, its last row says how many are left out.
    pub(super) fn new(scene: &Scene, room: DVec2) -> Result<Self, SceneError> {
        let list = scene.parts_list(scene.root_instance(), PartsLayout::Flat)?;
        let most_in_column = (room.y / ROW_HEIGHTS[0]) as usize - 1;
        let most = most_in_column * ((room.x * 0.5 / column_width()) as usize).max(1);
        let shown = if list.rows().len() > most { most - 1 } else { most };
        let rows = list.rows().iter().take(shown);
        let mut rows = Vec::from_iter(
            rows.map(|row| [row.item.to_string(), row.quantity.to_string(), row.name.replace('\n', " ")]),
        );
        if let rest @ 1.. = list.rows().len().saturating_sub(shown) {
            rows.push([String::new(), String::new(), format!("and {rest} more")]);
        }
        let rows_in_column = rows.len().div_ceil(rows.len().div_ceil(most_in_column).max(1)).max(1);
        Ok(Self {
            rows,
            rows_in_column,
            row_height: (room.y / (rows_in_column + 1) as f64).min(ROW_HEIGHTS[1]),
        })
    }

    pub(super) fn width(&self) -> f64 {
        self.rows.len().div_ceil(self.rows_in_column) as f64 * column_width()
    }

    /// `end` is the table's bottom right corner.
    pub(super) fn cells(&self, end: DVec2) -> Vec<Cell> {
        let start = end - DVec2::new(self.width(), (self.rows_in_column + 1) as f64 * self.row_height);
        let (heading, size) =
            (["Item", "Qty", "Name"].map(String::from), (self.row_height as f32 * 0.7).min(2.5));
        let mut cells = Vec::new();
        for (rows, column) in self.rows.chunks(self.rows_in_column).zip(0..) {
            for (row, index) in [&heading].into_iter().chain(rows).zip(0..) {
                let mut corner = start
                    + DVec2::new(f64::from(column) * column_width(), f64::from(index) * self.row_height);
                for (text, width) in row.iter().zip(CELL_WIDTHS) {
                    cells.push((text.clone(), size, [corner, corner + DVec2::new(width, self.row_height)]));
                    corner.x += width;
                }
            }
        }
        cells
    }
}

fn column_width() -> f64 {
    CELL_WIDTHS.iter().sum()
}
