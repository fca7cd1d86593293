//! Which positions are asked for: as numbers, and as people type them.

use mexly_context::{Context, Error, Result, closest, message};
use mexly_numbers::Int;
use mexly_rules::{Rules, parse_number};

use crate::Game;

const MOST_HEAPS: usize = 64;

/// The positions of a table or a picture, as in `Bounds::up_to([20]).with("limit", Extent::Range(1, 5))`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bounds {
    /// Each coordinate with no default and no extent runs from 0 to its bound here. One bound serves for all.
    pub to: Vec<u64>,
    /// `to` was typed like one number with commas between its thousands.
    pub has_thousands: bool,
    /// A coordinate's name and its one extent, or a row's name and an extent for each heap.
    pub coordinates: Vec<(String, Vec<Extent>)>,
}

/// The values of one coordinate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Fixed(u64),
    /// The first and the last. Even a range of one value is a dimension of the table.
    Range(u64, u64),
}

impl Bounds {
    pub fn up_to(to: impl Into<Vec<u64>>) -> Self {
        Self { to: to.into(), ..Self::default() }
    }

    pub fn with(mut self, coordinate: &str, extent: Extent) -> Self {
        self.coordinates.push((coordinate.to_owned(), vec![extent]));
        self
    }

    /// Reads `to`, which is `N` or `N,M`, and settings such as `x=3`, `limit=1..5` or `h=2,0..9`.
    pub fn parse(game: &Game, to: Option<&str>, settings: &[String], context: &Context) -> Result<Self> {
        let rules = rules_of(game)?;
        let coordinate = |setting: &String| {
            let (name, text) = setting.split_once('=').ok_or_else(|| not_a_setting(rules, setting))?;
            let extents = match find_coordinate(rules, name.trim(), text)? {
                Some(_) => vec![text],
                None => items(text.trim().trim_start_matches('[').trim_end_matches(']'))?,
            };
            Ok((name.trim().to_owned(), extents.iter().map(|text| parse_extent(text, context)).collect::<Result<_>>()?))
        };
        let coordinates = settings.iter().map(coordinate).collect::<Result<_>>()?;
        let Some(text) = to else { return Ok(Self { coordinates, ..Self::default() }) };
        let written = items(text)?;
        let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        let has_thousands = written.len() > 1 && written[1..].iter().all(is_group);
        if has_thousands && written[1..].iter().any(|group| group.starts_with('0')) {
            return Err(Error::input(message!("{Bound} {} may be one number or several bounds", text)).help(message!(
                "write {Bound} {} for one number, and bounds without leading zeros",
                written.concat()
            )));
        }
        let to = written.iter().map(|bound| parse_size(bound, context)).collect::<Result<_>>()?;
        Ok(Self { to, has_thousands, coordinates })
    }
}

pub(crate) fn rules_of(game: &Game) -> Result<&Rules> {
    game.rules().ok_or_else(|| {
        Error::input("the positions of this game have no coordinates to run over")
            .help(message!("{Solve} answers each one"))
    })
}

/// The place of a single coordinate, or `None` for the row. `value` is for the advice on any other name.
pub(super) fn find_coordinate(rules: &Rules, name: &str, value: &str) -> Result<Option<usize>> {
    let singles = rules.coordinates.iter().map(|coordinate| coordinate.name.as_str());
    let known: Vec<&str> = singles.clone().chain(rules.row.iter().map(|row| row.name.as_str())).collect();
    let help = match closest(name, known.iter().copied()) {
        _ if known.contains(&name) => return Ok(singles.into_iter().position(|single| single == name)),
        _ if rules.parameter(name).is_some() => format!("a parameter goes with the game's name: GAME:{name}={value}"),
        Some(near) => format!("did you mean {near}?"),
        None => format!("its coordinates are {}", known.join(", ")),
    };
    Err(Error::input(format!("this game has no coordinate named {name}")).help(help))
}

pub(super) fn check_heap_count(count: usize) -> Result<()> {
    if count > MOST_HEAPS { Err(Error::input(format!("a table has at most {MOST_HEAPS} heaps"))) } else { Ok(()) }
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
    let Some((first, last)) = text.split_once("..") else { return parse_size(text, context).map(Extent::Fixed) };
    if first.trim().is_empty() || last.trim().is_empty() {
        return Err(Error::input(format!("the range {text} needs both its ends")).help("write it like 0..20"));
    }
    Ok(Extent::Range(parse_size(first, context)?, parse_size(last, context)?))
}

/// A number as users write heap sizes, which must fit a table.
fn parse_size(text: &str, context: &Context) -> Result<u64> {
    narrow(&parse_number(text.trim(), "the bound", context)?, text)
}

pub(super) fn narrow(number: &Int, text: &str) -> Result<u64> {
    u64::try_from(number).map_err(|_| match *number < Int::ZERO {
        true => Error::input(format!("{text} is negative, and sizes start at 0")),
        false => Error::too_large(format!("{text} is past 2^64 - 1, the largest size in a table"))
            .help(message!("{Solve} answers single positions of any size")),
    })
}

fn not_a_setting(rules: &Rules, word: &str) -> Error {
    let name = rules.coordinates.first().map_or("h", |coordinate| &coordinate.name);
    let help = message!("write {Bound} {} for a bound, or {}={} to set one coordinate", word, name, word);
    Error::input(format!("expected NAME=VALUE or NAME=A..B, but found `{word}`")).help(help)
}
