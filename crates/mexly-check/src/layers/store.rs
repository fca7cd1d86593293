//! The cell on each diagonal c >= 0. Regular stretches are kept as a rule, and not cell by cell.
//!
//! "Regular stretches" in `docs/games/n-heap-wythoff.md` proves what this relies on.

use std::ops::Range;

use super::cell::{Cell, Extremes, floor_phi};

/// The row of a diagonal that has no cell.
pub const NO_CELL: i64 = i64::MAX;

/// Some consecutive diagonals, of which the last has a cell.
pub struct DiagonalSpan {
    pub start: i64,
    pub last: Cell,
    /// Exact, over the cells of this span alone.
    pub extremes: Extremes,
    /// No diagonal was passed over. So its y's increase, and no other y lies among them.
    pub is_quiet: bool,
    form: SpanStorage,
}

enum SpanStorage {
    /// Each offset's excess over the lowest, or 255 for no cell.
    Narrow(Box<[u8]>),
    Wide(Box<[i64]>),
    Ruled(RowRule),
}

/// x(c) = c + j + `shift`. Here j starts at `least`, and rises past each later diagonal of the span `parent`
/// whose row is below c + `shift`.
#[derive(Clone, Copy)]
struct RowRule {
    parent: usize,
    least: i64,
    shift: i64,
}

impl DiagonalSpan {
    pub fn end(&self) -> i64 {
        self.last.c + 1
    }
}

/// The row of each diagonal's cell, in one layer.
#[derive(Default)]
pub struct RowStore {
    spans: Vec<DiagonalSpan>,
    listed_bytes: usize,
}

impl RowStore {
    pub fn len(&self) -> i64 {
        self.spans.last().map_or(0, DiagonalSpan::end)
    }

    pub fn last(&self) -> Option<Cell> {
        self.spans.last().map(|span| span.last)
    }

    pub fn bytes(&self) -> usize {
        self.listed_bytes + self.spans.capacity() * size_of::<DiagonalSpan>()
    }

    /// Adds the next diagonals, given the row of each. The last must have one.
    pub fn list(&mut self, rows: &[i64], is_quiet: bool) {
        let start = self.len();
        let Some(extremes) = Extremes::of(cells(start, rows)) else { return };
        let lowest = extremes.bottom.offset();
        let form = if extremes.top.offset() - lowest < 255 {
            let excess = |(c, &x)| if x == NO_CELL { u8::MAX } else { (Cell { c, x }.offset() - lowest) as u8 };
            self.listed_bytes += rows.len();
            SpanStorage::Narrow((start..).zip(rows).map(excess).collect())
        } else {
            self.listed_bytes += size_of_val(rows);
            SpanStorage::Wide(rows.into())
        };
        let last = Cell { c: start + rows.len() as i64 - 1, x: rows[rows.len() - 1] };
        self.spans.push(DiagonalSpan { start, last, extremes, is_quiet, form });
    }

    /// The span in which the free rows after `from`, the last cell, take the next diagonals in order.
    ///
    /// `next` is the cell with the least y above that row. The y's from there on must be those of the rest of
    /// its span, in order. The result ends in the row after the last of them.
    pub fn follow(&self, from: Cell, next: Cell) -> DiagonalSpan {
        let parent = self.spans.partition_point(|span| span.end() <= next.c);
        let rule = RowRule { parent, least: next.c - 1, shift: from.x - from.c - (next.c - 1) };
        let first = Cell { c: from.c + 1, x: from.x + 1 + i64::from(next.y() == from.x + 1) };
        let last = after_column(self.spans[parent].last, rule.shift);
        let extremes = self.ruled_extremes([first, last], rule);
        DiagonalSpan { start: first.c, last, extremes, is_quiet: true, form: SpanStorage::Ruled(rule) }
    }

    /// Adds the diagonals below `end` of what [`RowStore::follow`] gave. There must be some.
    pub fn append(&mut self, mut span: DiagonalSpan, end: i64) {
        if end < span.end() {
            let last = Cell { c: end - 1, x: self.rows_in(&span, end - 1..end)[0] };
            (span.extremes, span.last) = (self.extremes_in(&span, span.start..end).expect("it has cells"), last);
        }
        self.spans.push(span);
    }

    /// The spans that hold any of `diagonals`.
    pub fn spans(&self, diagonals: Range<i64>) -> impl Iterator<Item = &DiagonalSpan> {
        let first = self.spans.partition_point(|span| span.end() <= diagonals.start);
        self.spans[first..].iter().take_while(move |span| span.start < diagonals.end)
    }

    /// The rows on those of `diagonals` that are stored.
    pub fn rows(&self, diagonals: Range<i64>) -> Vec<i64> {
        let mut rows = Vec::new();
        self.spans(diagonals.clone()).for_each(|span| rows.extend(self.rows_in(span, diagonals.clone())));
        rows
    }

    pub fn cell(&self, c: i64) -> Option<Cell> {
        cells(c, &self.rows(c..c + 1)).next()
    }

    /// The rows on those of `diagonals` that are in `span`.
    pub fn rows_in(&self, span: &DiagonalSpan, diagonals: Range<i64>) -> Vec<i64> {
        let (start, end) = (diagonals.start.max(span.start), diagonals.end.min(span.end()));
        if start >= end {
            return Vec::new();
        }
        let places = || (start - span.start) as usize..(end - span.start) as usize;
        let lowest = span.extremes.bottom.offset();
        match span.form {
            SpanStorage::Wide(ref rows) => rows[places()].to_vec(),
            SpanStorage::Narrow(ref excesses) => {
                let row = |(c, &more)| if more == u8::MAX { NO_CELL } else { floor_phi(c) + lowest + i64::from(more) };
                (start..end).zip(&excesses[places()]).map(row).collect()
            }
            SpanStorage::Ruled(RowRule { parent, least, shift }) => {
                // j = x - c - shift, so the extreme offsets tell which j to expect.
                let j_at = |c: i64, offset: i64| floor_phi(c) + offset - c - shift;
                let parent = &self.spans[parent];
                let mut j = j_at(start, lowest).max(least);
                let later = self.rows_in(parent, j + 1..j_at(end - 1, span.extremes.top.offset()) + 1);
                let mut later = later.into_iter().peekable();
                let row = |c: i64| {
                    while later.next_if(|&x| x < c + shift).is_some() {
                        j += 1;
                    }
                    c + j + shift
                };
                (start..end).map(row).collect()
            }
        }
    }

    /// Over the stored cells on `diagonals`, exactly.
    pub fn extremes(&self, diagonals: Range<i64>) -> Option<Extremes> {
        self.spans(diagonals.clone()).filter_map(|span| self.extremes_in(span, diagonals.clone())).reduce(Extremes::and)
    }

    fn extremes_in(&self, span: &DiagonalSpan, diagonals: Range<i64>) -> Option<Extremes> {
        if diagonals.contains(&span.extremes.top.c) && diagonals.contains(&span.extremes.bottom.c) {
            return Some(span.extremes);
        }
        let (start, end) = (diagonals.start.max(span.start), diagonals.end.min(span.end()));
        match span.form {
            SpanStorage::Ruled(rule) if start < end => {
                let ends = [start, end - 1].map(|c| Cell { c, x: self.rows_in(span, c..c + 1)[0] });
                Some(self.ruled_extremes(ends, rule))
            }
            _ => Extremes::of(cells(start, &self.rows_in(span, start..end))),
        }
    }

    /// Along consecutive rows x - c*phi falls. So its extremes are at the ends or beside a y, where it is the
    /// higher, the lower the cell of that y.
    fn ruled_extremes(&self, [first, last]: [Cell; 2], RowRule { parent, shift, .. }: RowRule) -> Extremes {
        let ends = Extremes { top: first, bottom: last };
        let between = first.x - first.c - shift + 1..last.x - last.c - shift + 1;
        self.extremes_in(&self.spans[parent], between).map_or(ends, |Extremes { top, bottom }| {
            ends.and(Extremes { top: after_column(bottom, shift), bottom: Cell { c: top.x - shift, x: top.y() - 1 } })
        })
    }
}

/// The ruled cell in the row after the y of `parent`.
fn after_column(parent: Cell, shift: i64) -> Cell {
    Cell { c: parent.x - shift + 1, x: parent.y() + 1 }
}

/// The cells of the diagonals from `start` on, given their rows.
pub fn cells(start: i64, rows: &[i64]) -> impl Iterator<Item = Cell> {
    (start..).zip(rows).filter(|&(_, &x)| x != NO_CELL).map(|(c, &x)| Cell { c, x })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// The rows are the least unused numbers, and at first some are skipped and some diagonals left out.
    #[test]
    fn ruled_spans_have_the_rows_and_extremes_of_the_mex_rule() {
        let mut random = fastrand::Rng::with_seed(1);
        for jump in [1, 4, 400] {
            let (mut rows, mut used, mut x) = (Vec::new(), HashSet::new(), -1);
            for c in 0..30_000 {
                if c < 40 && random.bool() {
                    rows.push(NO_CELL);
                    continue;
                }
                x = (x + if c < 40 { random.i64(1..=jump) } else { 1 }..).find(|x| !used.contains(x)).unwrap();
                used.insert(x + c);
                rows.push(x);
            }
            let mut store = RowStore::default();
            // Only what follows the next y has to be in order.
            store.list(&rows[..rows.iter().position(|&x| x != NO_CELL && x > rows[40] + 40).unwrap() + 1], false);
            while store.len() < 30_000 {
                let from = store.last().unwrap();
                let span = store.follow(from, cells(0, &rows).find(|cell| cell.y() > from.x).unwrap());
                store.append(span, (from.c + random.i64(2..from.c)).min(30_000));
            }
            for _ in 0..300 {
                let start = random.usize(..rows.len()) >> random.u32(..10);
                let end = start + (random.usize(..=rows.len() - start) >> random.u32(..15));
                assert_eq!(store.rows(start as i64..end as i64), rows[start..end]);
                assert_eq!(
                    store.extremes(start as i64..end as i64),
                    Extremes::of(cells(start as i64, &rows[start..end]))
                );
            }
        }
    }
}
