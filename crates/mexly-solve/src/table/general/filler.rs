//! Fills the cells of one batch of a sweep, many from one listing.

use std::ops::Range;
use std::sync::Arc;

use mexly_compile::{Line, Step};
use mexly_context::{Result, Work};

use super::listers::Listers;
use super::order::Segment;
use super::search::CellSearch;
use super::store::UNKNOWN;
use super::table::Scope;

pub struct Filler<'a> {
    pub scope: Scope<'a>,
    pub step: Step,
    /// For the cells beyond the core, which were not paid for in advance.
    pub work_per_cell: u64,
}

impl Filler<'_> {
    /// Lists the first cells of `segments` anew. Returns how many.
    pub fn list(&self, segments: &[Segment], own: &mut Listers) -> Result<usize> {
        own.list_many(segments, self.scope.rules.source, self.scope.context)
    }

    /// The first `listed` of the cells stand in `own`, unless the box has grown since.
    pub fn fill(
        &self,
        mut segments: Vec<Segment>,
        mut listed: usize,
        own: &mut Listers,
        search: &mut CellSearch,
    ) -> Result<()> {
        let beyond: usize =
            segments.iter().map(|segment| segment.len - self.steps_in_core(segment, search).len()).sum();
        self.scope.meter.count(Work(self.work_per_cell) * beyond as u64);
        if listed == 0 {
            for segment in &mut segments {
                while segment.len > 0 && (search.is_lazy || search.table.code_at(&segment.first) != UNKNOWN) {
                    search.settle(&segment.first, self.scope)?;
                    self.skip(segment, 1);
                }
            }
        }
        loop {
            segments.retain(|segment| segment.len > 0);
            if segments.is_empty() {
                return search.check(self.scope);
            } else if !Arc::ptr_eq(&own.moves, &search.table.listers.moves) {
                (*own, listed) = (Listers::new(search.table.listers.moves.clone()), 0);
            }
            if listed == 0 {
                self.scope.context.check()?;
                listed = self.list(&segments, own)?;
            }
            if search.has_met_cycles {
                let cells = segments.iter().flat_map(|segment| {
                    let cells = self.cells(segment, search);
                    (0..segment.len).map(move |step| cells.at(step) as usize)
                });
                let cells = Vec::from_iter(cells.take(listed));
                search.table.recurrences.decide_cycles(&cells, &own.listings, &mut search.table.store);
            }
            self.fill_listed(&mut segments, std::mem::take(&mut listed), own, search)?;
        }
    }

    /// Takes from `segments` the cells that it fills. It stops early if the listing gets out of date.
    fn fill_listed(
        &self,
        segments: &mut [Segment],
        listed: usize,
        own: &Listers,
        search: &mut CellSearch,
    ) -> Result<()> {
        let (mut done, mut waiting) = (0, Vec::new());
        let is_current = |search: &CellSearch| Arc::ptr_eq(&own.moves, &search.table.listers.moves);
        for segment in segments {
            let (first, cells, start) = (segment.first.clone(), self.cells(segment, search), done);
            let (end, in_core) = (listed.min(start + segment.len), self.steps_in_core(segment, search));
            let fill = |search: &mut CellSearch, indices: Range<usize>| {
                let cells = cells.skip(indices.start - start);
                search.table.recurrences.fill(cells, &own.listings, indices, &mut search.table.store)
            };
            let settle = |search: &mut CellSearch, index: usize| {
                let mut point = first.clone();
                self.step.advance(&mut point, index - start);
                search.settle(&point, self.scope).map(drop)
            };
            while done < end && is_current(search) {
                done += fill(search, done..end);
                if done < end {
                    // A lone cell often needs only later ones of its segment, so it waits for them.
                    match waiting.last() {
                        _ if !in_core.contains(&(done - start)) => {}
                        Some(last) if last + 1 == done => settle(search, done)?,
                        _ => waiting.push(done),
                    }
                    done += 1;
                }
            }
            for index in waiting.drain(..) {
                if !is_current(search) || fill(search, index..index + 1) == 0 {
                    settle(search, index)?;
                }
            }
            self.skip(segment, done - start);
        }
        Ok(())
    }

    fn cells(&self, segment: &Segment, search: &CellSearch) -> Line {
        Line { first: search.table.layout.index(&segment.first) as i64, stride: self.step.stride(&search.table.layout) }
    }

    fn skip(&self, segment: &mut Segment, count: usize) {
        self.step.advance(&mut segment.first, count);
        segment.len -= count;
    }

    fn steps_in_core(&self, Segment { first, len }: &Segment, search: &CellSearch) -> Range<usize> {
        let (mut start, mut end) = (0, *len);
        for (axis, (&at, &size)) in first.iter().zip(search.table.core.sizes()).enumerate() {
            match axis {
                _ if axis == self.step.rising => end = end.min(size.saturating_sub(at)),
                _ if Some(axis) == self.step.falling => start = (at + 1).saturating_sub(size),
                _ if at >= size => return 0..0,
                _ => {}
            }
        }
        start..end
    }
}
