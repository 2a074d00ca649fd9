//! Allocates ranges of one resource on the device, which grows and shrinks with them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::transfers::ArenaUpdate;

#[derive(Debug)]
pub(super) struct Arena<T> {
    /// Sizes are multiples of this.
    granularity: u32,
    max_size: u32,
    /// Nothing is allocated from here on.
    top: u32,
    /// The start and the end of each hole below the top.
    holes: BTreeMap<u32, u32>,
    /// Their lengths and starts.
    holes_by_length: BTreeSet<(u32, u32)>,
    pending: ArenaUpdate<T>,
}

impl<T> Arena<T> {
    pub(super) fn new(granularity: u32, max_size: u32) -> Self {
        let pending = ArenaUpdate { size: 0, elements: Vec::new(), destinations: Vec::new() };
        Self {
            granularity,
            max_size,
            top: 0,
            holes: BTreeMap::new(),
            holes_by_length: BTreeSet::new(),
            pending,
        }
    }

    /// Finds the best fit for the elements that `fill` appends. `None` if there is no room.
    pub(super) fn insert(&mut self, fill: impl FnOnce(&mut Vec<T>)) -> Option<Range<u32>> {
        let before = self.pending.elements.len();
        fill(&mut self.pending.elements);
        let range =
            u32::try_from(self.pending.elements.len() - before).ok().and_then(|length| self.allocate(length));
        match (&range, self.pending.destinations.last_mut()) {
            (None, _) => self.pending.elements.truncate(before),
            (Some(range), Some(last)) if last.end == range.start => last.end = range.end,
            (Some(range), _) => self.pending.destinations.extend((!range.is_empty()).then(|| range.clone())),
        }
        range
    }

    /// No write to the range may be pending.
    pub(super) fn free(&mut self, Range { mut start, mut end }: Range<u32>) {
        if start == end {
            return;
        }
        if let Some((&earlier, _)) = self.holes.range(..start).next_back().filter(|&(_, &last)| last == start)
        {
            self.take_hole(earlier);
            start = earlier;
        }
        end = self.take_hole(end).unwrap_or(end);
        if end == self.top { self.top = start } else { self.add_hole(start..end) }
    }

    /// The writes since the last update, and a size that has room for them.
    pub(super) fn take_update(&mut self) -> ArenaUpdate<T> {
        let ArenaUpdate { size, elements, destinations } = &mut self.pending;
        if self.top > *size {
            *size = self.top.max(*size + *size / 2);
        } else if self.top <= *size / 4 {
            *size = self.top * 2;
        }
        *size = size.next_multiple_of(self.granularity).min(self.max_size);
        ArenaUpdate {
            size: *size,
            elements: std::mem::take(elements),
            destinations: std::mem::take(destinations),
        }
    }

    fn allocate(&mut self, length: u32) -> Option<Range<u32>> {
        let Some(&(_, start)) = self.holes_by_length.range((length, 0)..).next() else {
            let end = self.top.checked_add(length).filter(|&end| end <= self.max_size)?;
            return Some(std::mem::replace(&mut self.top, end)..end);
        };
        let end = self.take_hole(start)?;
        self.add_hole(start + length..end);
        Some(start..start + length)
    }

    /// Returns the end of the hole, if one starts there.
    fn take_hole(&mut self, start: u32) -> Option<u32> {
        self.holes.remove(&start).inspect(|end| _ = self.holes_by_length.remove(&(end - start, start)))
    }

    fn add_hole(&mut self, Range { start, end }: Range<u32>) {
        if start < end {
            self.holes.insert(start, end);
            self.holes_by_length.insert((end - start, start));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::transfers::ARENA_WIDTH;
    use super::*;

    #[test]
    fn a_texture_that_follows_the_updates_holds_every_live_range_and_ends_empty() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut arena = Arena::new(ARENA_WIDTH, 20 * ARENA_WIDTH);
        let mut texture = Vec::<[u32; 4]>::new();
        let mut live = Vec::<(Range<u32>, u32)>::new();
        let mut refusals = 0;
        for round in 0..200 {
            for (range, _) in live.extract_if(.., |_| rng.usize(..5) == 0) {
                arena.free(range);
            }
            for mark in round * 8..round * 8 + rng.u32(..8) {
                let length = rng.u32(..3 * ARENA_WIDTH) >> rng.u32(..2);
                let range = arena.insert(|texels| texels.extend((0..length).map(|at| [mark, at, 0, 0])));
                refusals += u32::from(range.is_none());
                live.extend(range.map(|range| (range, mark)));
            }
            let update = arena.take_update();
            texture.resize(update.size as usize, [u32::MAX; 4]);
            for (rect, bytes) in update.rectangles() {
                let rows = bytemuck::cast_slice(&update.bytes()[bytes]).chunks(rect.size.x as usize);
                for (y, row) in (rect.origin.y..).zip(rows) {
                    texture[(y * ARENA_WIDTH + rect.origin.x) as usize..][..row.len()].copy_from_slice(row);
                }
            }
            for (range, mark) in &live {
                assert!(range.clone().all(|at| texture[at as usize] == [*mark, at - range.start, 0, 0]));
            }
        }
        live.into_iter().for_each(|(range, _)| arena.free(range));
        assert!(refusals > 0 && arena.take_update().size == 0);
    }
}
