//! Which positions a table covers, from `--to` and `NAME=A..B`.

use mexly_context::{Context, Error, Result, closest};
use mexly_numbers::Int;
use mexly_rules::{Evaluator, Node, Position, Rules, parse_number};
use mexly_solve::table::{Axis, Region};

const MOST_HEAPS: usize = 64;

/// A region, with a name for each number of its positions.
#[derive(Debug, Clone)]
pub struct Layout {
    pub region: Region,
    /// In the order of the axes. The heaps of a row `h` are `h1`, `h2` and so on.
    pub names: Vec<String>,
    /// The axes in the order in which the game declares them.
    pub declared: Vec<usize>,
    /// The coordinates that were given a range rather than one value, slowest first.
    pub runs: Vec<Run>,
}

/// A coordinate that runs over a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub axis: usize,
    pub first: u64,
    pub last: u64,
}

#[derive(Debug, Clone, Copy)]
enum Extent {
    Fixed(u64),
    Range(u64, u64),
    Fresh,
}

impl Run {
    pub fn count(self) -> u128 {
        u128::from(self.last - self.first) + 1
    }
}

impl Layout {
    /// `bounds` is the text of `--to`, and each setting is `NAME=VALUE` or `NAME=A..B`.
    pub fn new(rules: &Rules, bounds: Option<&str>, settings: &[String], context: &Context) -> Result<Self> {
        let singles = rules.coordinates.len();
        let mut extents: Vec<Option<Extent>> = vec![None; singles];
        let mut row = None;
        for setting in settings {
            let (name, text) = setting.split_once('=').ok_or_else(|| not_a_setting(rules, setting))?;
            let name = name.trim();
            let was_set = match rules.coordinates.iter().position(|coordinate| coordinate.name == name) {
                Some(index) => extents[index].replace(parse_extent(text, context)?).is_some(),
                None if rules.row.as_ref().is_some_and(|row| row.name == name) => {
                    let heaps = items(text.trim().trim_start_matches('[').trim_end_matches(']'))?;
                    let heaps = heaps.iter().map(|heap| parse_extent(heap, context));
                    row.replace(heaps.collect::<Result<Vec<_>>>()?).is_some()
                }
                None => return Err(unknown_coordinate(rules, name, text)),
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
        let lasts = parse_bounds(bounds, &open_names, open_row.is_some(), context)?;
        extents.extend(row.iter().flatten().copied().map(Some));
        if let Some(row) = open_row {
            let heaps = lasts.len() - open.len();
            let place = open.partition_point(|&index| index < row.place);
            open.splice(place..place, singles..singles + heaps);
            extents.resize(singles + heaps, None);
        }
        for (index, last) in open.into_iter().zip(lasts) {
            extents[index] = Some(Extent::Range(0, last));
        }

        let mut extents: Vec<Extent> = extents.into_iter().map(|extent| extent.unwrap_or(Extent::Fresh)).collect();
        if row.is_none() {
            extents.extend(default_heaps(rules, &extents, context)?);
        }
        Ok(Self::of_extents(rules, &extents))
    }

    fn of_extents(rules: &Rules, extents: &[Extent]) -> Self {
        let singles = rules.coordinates.len();
        let mut names: Vec<String> = rules.coordinates.iter().map(|coordinate| coordinate.name.clone()).collect();
        let mut declared: Vec<usize> = (0..singles).collect();
        if let Some(row) = &rules.row {
            names.extend((1..=extents.len() - singles).map(|heap| format!("{}{heap}", row.name)));
            declared.splice(row.place..row.place, singles..extents.len());
        }
        let axes = extents.iter().map(|extent| match *extent {
            Extent::Fixed(value) => Axis::Range { first: value, last: value },
            Extent::Range(first, last) => Axis::Range { first, last },
            Extent::Fresh => Axis::Fresh,
        });
        let runs = extents.iter().enumerate().filter_map(|(axis, extent)| match *extent {
            Extent::Range(first, last) => Some(Run { axis, first, last }),
            _ => None,
        });
        Self { region: Region { axes: axes.collect() }, names, declared, runs: runs.collect() }
    }

    pub fn name_of(&self, run: Run) -> &str {
        &self.names[run.axis]
    }

    /// Narrows or moves the run at `index`.
    pub(crate) fn set_run(&mut self, index: usize, first: u64, last: u64) {
        let axis = self.runs[index].axis;
        self.runs[index] = Run { axis, first, last };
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
        self.declared.iter().filter_map(|&axis| match self.region.axes[axis] {
            Axis::Range { first, .. } if self.runs.iter().all(|run| run.axis != axis) => {
                Some(format!("{} = {first}", self.names[axis]))
            }
            _ => None,
        })
    }
}

/// The heaps of the row's default, if it has one. They must be the same throughout the table.
fn default_heaps(rules: &Rules, singles: &[Extent], context: &Context) -> Result<Vec<Extent>> {
    let Some((row, default)) = rules.row.as_ref().and_then(|row| Some((row, row.default.as_ref()?))) else {
        return Ok(Vec::new());
    };
    let mut position = Position::from_elem(Int::ZERO, singles.len());
    for (index, extent) in singles[..row.place].iter().enumerate() {
        position[index] = match *extent {
            Extent::Range(..) if Node::Row(default).reads_position() => {
                return Err(Error::input(format!("the default of the row {} changes across this table", row.name))
                    .help(format!("set its heaps, as in {}=0,0,0, or fix the coordinates before it", row.name)));
            }
            Extent::Fixed(first) | Extent::Range(first, _) => first.into(),
            Extent::Fresh => rules.default_at(index, &position, context)?.unwrap_or_default(),
        };
    }
    let heaps = Evaluator::new(rules, &position, context).row(default)?;
    check_heap_count(heaps.len())?;
    heaps.iter().map(|heap| narrow(heap, "a heap of the row's default").map(Extent::Fixed)).collect()
}

fn check_heap_count(count: usize) -> Result<()> {
    if count > MOST_HEAPS { Err(Error::input(format!("a table has at most {MOST_HEAPS} heaps"))) } else { Ok(()) }
}

/// One bound for each open coordinate, and for each heap of an open row.
fn parse_bounds(text: Option<&str>, open: &[&str], has_row: bool, context: &Context) -> Result<Vec<u64>> {
    let names = open.join(", ");
    let Some(text) = text else {
        return match open.first() {
            None => Ok(Vec::new()),
            Some(name) => Err(Error::input(format!("there is no bound for {names}"))
                .help(format!("add --to 20, or give a range such as {name}=0..20"))),
        };
    };
    let written = items(text)?;
    let bounds = written.iter().map(|bound| parse_size(bound, context)).collect::<Result<Vec<u64>>>()?;
    let has_thousands = written.len() > 1
        && written[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
    let joined = written.concat();
    if has_thousands && written[1..].iter().any(|group| group.starts_with('0')) {
        return Err(Error::input(format!("--to {text} may be one number or several bounds"))
            .help(format!("write --to {joined} for one number, and bounds without leading zeros")));
    }
    match bounds[..] {
        [bound] => Ok(vec![bound; open.len()]),
        _ if bounds.len() == open.len() || has_row && bounds.len() > open.len() => Ok(bounds),
        _ => {
            let wanted = if open.is_empty() { "none is needed".into() } else { format!("it is for {names}") };
            Err(Error::input(format!("--to has {} bounds, but {wanted}", bounds.len())).help(match open {
                _ if has_thousands => format!("for one number, write --to {joined}"),
                [_] => "to count sums of several heaps, use --heaps K with --summary".into(),
                _ => "give one bound for all, or one for each; NAME=A..B sets any coordinate".into(),
            }))
        }
    }
}

/// Splits at the commas that are outside parentheses.
fn items(text: &str) -> Result<Vec<&str>> {
    let mut depth = 0isize;
    let is_separator = |letter| {
        depth += isize::from(letter == '(') - isize::from(letter == ')');
        letter == ',' && depth == 0
    };
    let items: Vec<&str> = text.split(is_separator).map(str::trim).take(MOST_HEAPS + 1).collect();
    check_heap_count(items.len()).map(|()| items)
}

fn parse_extent(text: &str, context: &Context) -> Result<Extent> {
    let Some((first, last)) = text.split_once("..") else {
        return parse_size(text, context).map(Extent::Fixed);
    };
    if first.trim().is_empty() || last.trim().is_empty() {
        return Err(Error::input(format!("the range {text} needs both its ends")).help("write it like 0..20"));
    }
    let (first, last) = (parse_size(first, context)?, parse_size(last, context)?);
    if last < first {
        return Err(Error::input(format!("the range {text} is empty")).help(format!("did you mean {last}..{first}?")));
    }
    Ok(Extent::Range(first, last))
}

/// A number as users write heap sizes, which must fit a table.
fn parse_size(text: &str, context: &Context) -> Result<u64> {
    narrow(&parse_number(text.trim(), "the bound", context)?, text)
}

fn narrow(number: &Int, text: &str) -> Result<u64> {
    u64::try_from(number).map_err(|_| match *number < Int::ZERO {
        true => Error::input(format!("{text} is negative, and sizes start at 0")),
        false => Error::too_large(format!("{text} is past 2^64 - 1, the largest size in a table"))
            .help("`mexly solve` answers single positions of any size"),
    })
}

fn not_a_setting(rules: &Rules, word: &str) -> Error {
    let name = rules.coordinates.first().map_or("h", |coordinate| &coordinate.name);
    Error::input(format!("expected NAME=VALUE or NAME=A..B, but found `{word}`"))
        .help(format!("write --to {word} for a bound, or {name}={word} to set one coordinate"))
}

fn unknown_coordinate(rules: &Rules, name: &str, value: &str) -> Error {
    let singles = rules.coordinates.iter().map(|coordinate| coordinate.name.as_str());
    let known: Vec<&str> = singles.chain(rules.row.iter().map(|row| row.name.as_str())).collect();
    let help = match closest(name, known.iter().copied()) {
        _ if rules.parameter(name).is_some() => format!("a parameter goes with the game's name: GAME:{name}={value}"),
        Some(near) => format!("did you mean {near}?"),
        None => format!("its coordinates are {}", known.join(", ")),
    };
    Error::input(format!("this game has no coordinate named {name}")).help(help)
}
