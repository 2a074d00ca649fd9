//! Finds a place for each label: beside the model if there is room, and never over another label or a tip.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use pleach_geometry::glam::{DVec2, IVec2};
use pleach_scene::Instance;
use pleach_view::{PickOptions, Update, ViewError};

/// A picture has no room for more.
pub(super) const MAX_LABELS: usize = 200;
/// In pixels.
const CELL: f64 = 8.0;
const SPACING: f64 = 3.0;
const CROWD_RADIUS: f64 = 60.0;
const ROOM_PER_NEIGHBOUR: f64 = 10.0;
const MAX_CROWD: usize = 16;

/// From the best to the worst: how much longer than the shortest a leader is, and its turn from the outward direction.
static CANDIDATES: LazyLock<Vec<(f64, DVec2)>> = LazyLock::new(|| {
    let turns = || (0..64).map(|step| DVec2::from_angle(f64::from(step) / 64.0 * TAU));
    let mut all = Vec::from_iter(
        (0..36).flat_map(|ring| turns().map(move |turn| (f64::from(ring * (ring + 40)) / 4.0, turn))),
    );
    let cost = |&(length, turn): &(f64, DVec2)| (length + 30.0) * (1.4 - 0.4 * turn.x);
    all.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    all
});

/// A label or a balloon, where the last frame showed it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PlacedLabel {
    /// Its text.
    pub text: String,
    /// The instance that it names.
    pub instance: Instance,
    /// The pixel at which its leader ends.
    pub tip: DVec2,
    /// Its top left and bottom right corners.
    pub corners: [DVec2; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Unknown,
    Background,
    Model,
    Taken,
}

struct Arrangement<'a> {
    update: &'a Update<'a>,
    picking: PickOptions,
    columns_and_rows: IVec2,
    cells: Vec<Cell>,
    placed: Vec<PlacedLabel>,
}

impl PlacedLabel {
    /// One of this size that is not placed yet.
    pub(super) fn new(text: String, instance: Instance, tip: DVec2, size: DVec2) -> Self {
        Self { text, instance, tip, corners: [tip - size * 0.5, tip + size * 0.5] }
    }

    pub(super) fn center(&self) -> DVec2 {
        self.corners[0].midpoint(self.corners[1])
    }

    /// From the tip to the label's border.
    pub(super) fn leader(&self) -> [DVec2; 2] {
        leader_to(self.corners, self.tip)
    }
}

/// Leaves out the labels for which there is no room. `offset` gives the shortest leader. With none, labels lie on their tips.
pub(super) fn arrange(
    update: &Update<'_>,
    labels: Vec<PlacedLabel>,
    offset: DVec2,
) -> Result<Vec<PlacedLabel>, ViewError> {
    // A very large picture gets its labels in the top left.
    let columns_and_rows = (update.lens.picture()[1] / CELL).ceil().as_ivec2().min(IVec2::splat(4096));
    let cells =
        vec![Cell::Unknown; if labels.is_empty() { 0 } else { columns_and_rows.element_product() as usize }];
    let picking = PickOptions::default().with_tolerance(0.0);
    let mut own = Arrangement { update, picking, columns_and_rows, cells, placed: Vec::new() };
    for label in labels.iter().filter(|_| offset != DVec2::ZERO) {
        own.take([label.tip - SPACING, label.tip + SPACING]);
    }
    let bounds = update.scene.bounds(update.scene.root())?;
    let middle = update.lens.project(bounds.sphere().center).map_or(update.lens.center(), |at| at.pixel);
    let tips = Vec::from_iter(labels.iter().map(|label| label.tip));
    for label in labels {
        let outward = (label.tip - middle).normalize_or(offset.normalize_or_zero());
        // Labels close to a crowd of tips would wall the rest of it in.
        let neighbours =
            tips.iter().filter(|tip| tip.distance(label.tip) < CROWD_RADIUS).count().saturating_sub(1);
        let room =
            if offset == DVec2::ZERO { 0.0 } else { neighbours.min(MAX_CROWD) as f64 * ROOM_PER_NEIGHBOUR };
        if let Some(corners) = own.find_place(&label, outward, offset.length() + room)? {
            own.add(PlacedLabel { corners, ..label });
        }
    }
    Ok(own.placed)
}

impl Arrangement<'_> {
    fn find_place(
        &mut self,
        label: &PlacedLabel,
        outward: DVec2,
        shortest: f64,
    ) -> Result<Option<[DVec2; 2]>, ViewError> {
        if shortest == 0.0 {
            return Ok(self.is_free(label.corners, false)?.then_some(label.corners));
        }
        let half_size = (label.corners[1] - label.corners[0]) * 0.5;
        // Leaders that cross are better than a label over the model.
        for avoids_model in [true, false] {
            let mut with_crossing = None;
            for &(length, turn) in CANDIDATES.iter() {
                let direction = outward.rotate(turn);
                let center =
                    label.tip + direction * (shortest + length + (half_size / direction.abs()).min_element());
                let corners = [center - half_size, center + half_size];
                if !self.is_free(corners, avoids_model)? {
                    continue;
                }
                let leader = leader_to(corners, label.tip);
                let crosses = self.placed.iter().any(|other| intersect(leader, other.leader()));
                if (crosses && with_crossing.is_some())
                    || self.placed.iter().any(|other| passes_through(leader, other.corners))
                {
                    continue;
                }
                if !crosses {
                    return Ok(Some(corners));
                }
                with_crossing = Some(corners);
            }
            if with_crossing.is_some() {
                return Ok(with_crossing);
            }
        }
        Ok(None)
    }

    fn is_free(&mut self, [min, max]: [DVec2; 2], avoids_model: bool) -> Result<bool, ViewError> {
        let Update { scene, lens, .. } = *self.update;
        let is_blocked = |cell: Cell| cell == Cell::Taken || (cell == Cell::Model && avoids_model);
        // Most places fail at their middle, and that needs no pick.
        let middle = || cells_in([min.midpoint(max); 2], self.columns_and_rows);
        let is_in_grid = (max + SPACING).cmplt(self.columns_and_rows.as_dvec2() * CELL).all();
        if !is_in_grid || middle().any(|(index, _)| is_blocked(self.cells[index])) {
            return Ok(false);
        }
        if !(lens.contains(min - SPACING) && lens.contains(max + SPACING)) {
            return Ok(false);
        }
        for (index, pixel) in cells_in([min - SPACING, max + SPACING], self.columns_and_rows) {
            if self.cells[index] == Cell::Unknown && avoids_model {
                let hit = lens.pick(scene, pixel, &self.picking)?;
                self.cells[index] = if hit.is_some() { Cell::Model } else { Cell::Background };
            }
            if is_blocked(self.cells[index]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add(&mut self, label: PlacedLabel) {
        self.take(label.corners);
        let [start, end] = label.leader();
        let steps = (start.distance(end) / CELL * 2.0).ceil();
        for step in 0..steps as u32 {
            self.take([start.lerp(end, f64::from(step) / steps); 2]);
        }
        self.placed.push(label);
    }

    fn take(&mut self, corners: [DVec2; 2]) {
        cells_in(corners, self.columns_and_rows).for_each(|(index, _)| self.cells[index] = Cell::Taken);
    }
}

/// The index and the middle of each cell that a rectangle touches.
fn cells_in(corners: [DVec2; 2], count: IVec2) -> impl Iterator<Item = (usize, DVec2)> {
    let [first, last] = corners.map(|corner| (corner / CELL).as_ivec2().clamp(IVec2::ZERO, count - 1));
    let cell = move |x: i32, y: i32| ((y * count.x + x) as usize, (IVec2::new(x, y).as_dvec2() + 0.5) * CELL);
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| cell(x, y)))
}

fn leader_to([min, max]: [DVec2; 2], tip: DVec2) -> [DVec2; 2] {
    let center = min.midpoint(max);
    [tip, center.lerp(tip, ((max - center) / (tip - center).abs()).min_element().min(1.0))]
}

fn passes_through(line: [DVec2; 2], [min, max]: [DVec2; 2]) -> bool {
    intersect(line, [min, max]) || intersect(line, [min.with_x(max.x), max.with_x(min.x)])
}

fn intersect(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    separates(first, second) && separates(second, first)
}

/// Whether the ends lie on different sides of the line.
fn separates([start, end]: [DVec2; 2], ends: [DVec2; 2]) -> bool {
    let [first, second] = ends.map(|point| (end - start).perp_dot(point - start));
    first * second < 0.0
}
