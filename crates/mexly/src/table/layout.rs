//! Which positions a table covers in one game.

use mexly_context::{ByPlayer, Context, Error, Result, message};
use mexly_numbers::Int;
use mexly_rules::{Evaluator, Node, Position, Rules};
use mexly_solve::Fate;
use mexly_solve::table::{Axis, Cell, Cells, Region};

use super::bounds::{Bounds, Extent, check_heap_count, find_coordinate, narrow};

/// A region, with a name for each number of its positions.
#[derive(Debug, Clone)]
pub struct Layout {
    pub region: Region,
    /// In the order of the axes. The heaps of a row `h` are `h1`, `h2` and so on.
    pub names: Vec<String>,
    /// The axes in the order in which the game declares them.
    pub declared: Vec<usize>,
    /// The coordinates that were given a range rather than one value, slowest first.
    pub runs: Vec<RunningAxis>,
}

/// A coordinate that runs over a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RunningAxis {
    pub axis: usize,
    pub first: u64,
    pub last: u64,
}

impl RunningAxis {
    pub fn count(self) -> u128 {
        u128::from(self.last - self.first) + 1
    }
}

impl Layout {
    pub fn new(rules: &Rules, bounds: &Bounds, context: &Context) -> Result<Self> {
        let singles = rules.coordinates.len();
        let mut extents: Vec<Option<Extent>> = vec![None; singles];
        let mut row = None;
        check_heap_count(bounds.to.len())?;
        for (name, own) in &bounds.coordinates {
            check_heap_count(own.len())?;
            let is_empty = |extent: &&Extent| matches!(extent, Extent::Range(first, last) if last < first);
            if let Some(Extent::Range(first, last)) = own.iter().find(is_empty) {
                let help = format!("did you mean {last}..{first}?");
                return Err(Error::input(format!("the range {first}..{last} is empty")).help(help));
            }
            let was_set = match (find_coordinate(rules, name, "VALUE")?, &own[..]) {
                (Some(index), &[extent]) => extents[index].replace(extent).is_some(),
                (Some(_), _) => return Err(Error::input(format!("the coordinate {name} takes one number or range"))),
                (None, _) => row.replace(own).is_some(),
            };
            if was_set {
                return Err(Error::input(format!("the coordinate {name} is set twice")));
            }
        }

        let is_open = |&index: &usize| extents[index].is_none() && rules.coordinates[index].default.is_none();
        let mut open: Vec<usize> = (0..singles).filter(is_open).collect();
        let open_row = rules.row.as_ref().filter(|declared| row.is_none() && declared.default.is_none());
        let mut open_names: Vec<&str> = open.iter().map(|&index| rules.coordinates[index].name.as_str()).collect();
        open_names.extend(open_row.map(|row| row.name.as_str()));
        let lasts = spread(bounds, &open_names, open_row.is_some())?;
        extents.extend(row.into_iter().flatten().copied().map(Some));
        if let Some(row) = open_row {
            let heaps = lasts.len() - open.len();
            let place = open.partition_point(|&index| index < row.place);
            open.splice(place..place, singles..singles + heaps);
            extents.resize(singles + heaps, None);
        }
        for (index, last) in open.into_iter().zip(lasts) {
            extents[index] = Some(Extent::Range(0, last));
        }

        if row.is_none() {
            extents.extend(default_heaps(rules, &extents, context)?.into_iter().map(Some));
        }
        Ok(Self::of_extents(rules, &extents))
    }

    /// A coordinate with no extent keeps its default.
    fn of_extents(rules: &Rules, extents: &[Option<Extent>]) -> Self {
        let singles = rules.coordinates.len();
        let mut names: Vec<String> = rules.coordinates.iter().map(|coordinate| coordinate.name.clone()).collect();
        let mut declared: Vec<usize> = (0..singles).collect();
        if let Some(row) = &rules.row {
            names.extend((1..=extents.len() - singles).map(|heap| format!("{}{heap}", row.name)));
            declared.splice(row.place..row.place, singles..extents.len());
        }
        let axes = extents.iter().map(|extent| match *extent {
            Some(Extent::Fixed(value)) => Axis::Range { first: value, last: value },
            Some(Extent::Range(first, last)) => Axis::Range { first, last },
            None => Axis::Fresh,
        });
        let runs = extents.iter().enumerate().filter_map(|(axis, extent)| match *extent {
            Some(Extent::Range(first, last)) => Some(RunningAxis { axis, first, last }),
            _ => None,
        });
        Self { region: Region { axes: axes.collect() }, names, declared, runs: runs.collect() }
    }

    pub fn name_of(&self, run: RunningAxis) -> &str {
        &self.names[run.axis]
    }

    /// Narrows or moves the run at `index`.
    pub(crate) fn set_run(&mut self, index: usize, first: u64, last: u64) {
        let axis = self.runs[index].axis;
        self.runs[index] = RunningAxis { axis, first, last };
        self.region.axes[axis] = Axis::Range { first, last };
    }

    /// The value of each run at the first cell.
    pub(crate) fn first_numbers(&self) -> Vec<u64> {
        self.runs.iter().map(|run| run.first).collect()
    }

    /// The position at which the runs have these values.
    pub fn position(&self, rules: &Rules, numbers: &[u64], context: &Context) -> Result<Position> {
        let mut single = self.region.clone();
        for (run, &number) in self.runs.iter().zip(numbers) {
            single.axes[run.axis] = Axis::Range { first: number, last: number };
        }
        single.position(0, rules, context)
    }

    /// The coordinates that were given one value, as `x = 3`.
    pub(crate) fn fixed_values(&self) -> impl Iterator<Item = String> {
        self.declared.iter().filter(|&&axis| self.runs.iter().all(|run| run.axis != axis)).filter_map(|&axis| {
            let Axis::Range { first, .. } = self.region.axes[axis] else { return None };
            Some(format!("{} = {first}", self.names[axis]))
        })
    }
}

/// The heaps of the row's default, if it has one. They must be the same throughout the table.
fn default_heaps(rules: &Rules, singles: &[Option<Extent>], context: &Context) -> Result<Vec<Extent>> {
    let Some(row) = &rules.row else { return Ok(Vec::new()) };
    let Some(default) = &row.default else { return Ok(Vec::new()) };
    let mut position = Position::from_elem(Int::ZERO, singles.len());
    for (index, extent) in singles[..row.place].iter().enumerate() {
        position[index] = match *extent {
            Some(Extent::Range(..)) if Node::Row(default).reads_position() => {
                return Err(Error::input(format!("the default of the row {} changes across this table", row.name))
                    .help(format!("set its heaps, as in {}=0,0,0, or fix the coordinates before it", row.name)));
            }
            Some(Extent::Fixed(first) | Extent::Range(first, _)) => first.into(),
            None => rules.default_at(index, &position, context)?.unwrap_or_default(),
        };
    }
    let heaps = Evaluator::new(rules, &position, context).row(default)?;
    check_heap_count(heaps.len())?;
    heaps.iter().map(|heap| narrow(heap, "a heap of the row's default").map(Extent::Fixed)).collect()
}

/// One bound for each open coordinate, and for each heap of an open row.
fn spread(asked: &Bounds, open: &[&str], has_row: bool) -> Result<Vec<u64>> {
    let (bounds, names) = (&asked.to[..], open.join(", "));
    match (bounds, open) {
        (&[bound], _) => Ok(vec![bound; open.len()]),
        _ if bounds.len() == open.len() || has_row && bounds.len() > open.len() => Ok(bounds.to_vec()),
        ([], [name, ..]) => Err(Error::input(format!("there is no bound for {names}"))
            .help(message!("add {Bound} 20, or give a range such as {}=0..20", name))),
        _ => {
            let wanted = if open.is_empty() { "none is needed".into() } else { format!("it is for {names}") };
            Err(Error::input(message!("{Bound} has {} bounds, but {}", bounds.len(), wanted)).help(match open {
                _ if asked.has_thousands => {
                    message!("for one number, write {Bound} {}", String::from_iter(bounds.iter().map(u64::to_string)))
                }
                [_] => message!("to count sums of several heaps, use {HeapCount}"),
                _ => "give one bound for all, or one for each; NAME=A..B sets any coordinate".into(),
            }))
        }
    }
}

/// Pairs a kernel's stream of cells with their coordinates.
pub(crate) struct Cursor<'a> {
    runs: &'a [RunningAxis],
    /// The value of each run at the next cell.
    numbers: Vec<u64>,
    skips_wins: bool,
}

impl<'a> Cursor<'a> {
    /// With `skips_wins`, N-positions that come packed in bits are passed over, a word at a time.
    pub fn new(layout: &'a Layout, skips_wins: bool) -> Self {
        Self { runs: &layout.runs, numbers: layout.first_numbers(), skips_wins }
    }

    pub fn visit(&mut self, cells: Cells<'_>, mut visit: impl FnMut(&[u64], &Cell) -> Result<()>) -> Result<()> {
        let skips_wins = self.skips_wins;
        let mut step = |cell: &Cell| visit(&self.numbers, cell).map(|()| self.advance(1));
        match cells {
            Cells::General(cells) => cells.iter().try_for_each(step),
            Cells::Losing { words, len } if skips_wins => {
                let losing = Cell::Fates(ByPlayer::both(Fate::Lose));
                let mut reached = 0;
                for (start, mut word) in (0..).step_by(64).zip(words.iter().copied()) {
                    while word != 0 {
                        let index = start + u64::from(word.trailing_zeros());
                        self.advance(index - reached);
                        visit(&self.numbers, &losing)?;
                        (reached, word) = (index, word & (word - 1));
                    }
                }
                self.advance(len as u64 - reached);
                Ok(())
            }
            _ => cells.iter().try_for_each(|cell| step(&cell)),
        }
    }

    #[inline]
    pub fn advance(&mut self, mut cells: u64) {
        for (number, run) in self.numbers.iter_mut().zip(self.runs).rev() {
            if cells <= run.last - *number {
                *number += cells;
                return;
            }
            let offset = u128::from(*number - run.first) + u128::from(cells);
            *number = run.first + (offset % run.count()) as u64;
            cells = (offset / run.count()) as u64;
        }
    }
}
