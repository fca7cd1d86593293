//! Reads phrases such as "take 3 from the second heap and 1 from x".

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::parse_number;

const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
const FILLERS: [&str; 19] = [
    "i", "the", "of", "away", "token", "tokens", "match", "matches", "stone", "stones", "coin", "coins", "counter",
    "counters", "pin", "pins", "heaps", "piles", "them",
];

/// One change to the heaps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Clause {
    pub adds: bool,
    /// `None` is the whole heap.
    pub amount: Option<Int>,
    pub place: NamedHeap,
}

/// Which heap a clause is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum NamedHeap {
    Unsaid,
    Every,
    /// Counted from 0.
    Index(usize),
    /// A heap that holds this many.
    Size(Int),
}

/// The changes that `text` asks for, or `None` if it does not start with a verb. `names` has one for each heap.
pub(super) fn clauses(text: &str, names: &[String], context: &Context) -> Result<Option<Vec<Clause>>> {
    // Names keep their letter case, since two may differ in nothing else.
    let lower = |word: &str| if names.iter().any(|name| name == word) { word.to_owned() } else { word.to_lowercase() };
    let spaced: Vec<String> = text.replace(',', " and ").split_whitespace().map(lower).collect();
    let is_name = |word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let words: Vec<&str> =
        spaced.iter().map(String::as_str).filter(|word| !FILLERS.contains(word) || is_name(word)).collect();
    let verb = |word: &str| match word {
        "take" | "remove" | "subtract" => Some(false),
        "add" | "put" | "give" => Some(true),
        _ => None,
    };
    let Some(mut adds) = words.first().and_then(|word| verb(word)) else { return Ok(None) };
    let mut clauses = Vec::new();
    for mut words in words.split(|&word| word == "and").filter(|words| !words.is_empty()) {
        if let Some(own) = verb(words[0]) {
            (adds, words) = (own, &words[1..]);
        }
        let [amount, place @ ..] = words else { return Err(Error::input("say how many, as in `take 3`")) };
        let amount = if ["all", "everything"].contains(amount) { None } else { Some(number(amount, context)?) };
        let place = if let ["from" | "to" | "on", rest @ ..] = place { rest } else { place };
        clauses.push(Clause { adds, amount, place: read_place(place, names, context)? });
    }
    Ok(Some(clauses))
}

fn number(word: &str, context: &Context) -> Result<Int> {
    let spelled = NUMBERS.iter().position(|&known| known == word).map(|index| Int::from(index + 1));
    let number = spelled.or_else(|| parse_number(word, "the move", context).ok()).filter(|number| *number >= Int::ZERO);
    number.ok_or_else(|| Error::input(format!("`{word}` is not a number of tokens")))
}

fn read_place(words: &[&str], names: &[String], context: &Context) -> Result<NamedHeap> {
    let is_heap = |word: &&str| ["heap", "pile", "row", "stack"].contains(word);
    let index = match words {
        [] => return Ok(NamedHeap::Unsaid),
        ["both" | "each" | "all" | "every", ..] => return Ok(NamedHeap::Every),
        [name] if names.iter().any(|known| known.eq_ignore_ascii_case(name)) => {
            let exact = names.iter().position(|known| known == name);
            exact.or_else(|| names.iter().position(|known| known.eq_ignore_ascii_case(name)))
        }
        [heap] if is_heap(heap) => return Ok(NamedHeap::Unsaid),
        ["last", rest @ ..] if rest.iter().all(is_heap) => names.len().checked_sub(1),
        [ordinal, rest @ ..] if rest.iter().all(is_heap) && ORDINALS.contains(ordinal) => {
            ORDINALS.iter().position(|known| known == ordinal)
        }
        [heap, index] if is_heap(heap) => usize::try_from(number(index, context)? - Int::ONE).ok(),
        [size] => match number(size, context) {
            Ok(size) => return Ok(NamedHeap::Size(size)),
            Err(_) => None,
        },
        _ => None,
    };
    index.filter(|&index| index < names.len()).map(NamedHeap::Index).ok_or_else(|| {
        Error::input(format!("there is no heap `{}`", words.join(" ")))
            .help(format!("say `the first heap`, or `heap 1` up to `heap {}`, or `both`", names.len()))
    })
}

impl Clause {
    /// Whether this describes changing the heap at `index`, which holds `size`, by `change`.
    pub fn fits(&self, index: usize, size: &Int, change: &Int) -> bool {
        let amount = self.amount.as_ref().unwrap_or(size);
        self.place.covers(index, size) && *change == if self.adds { amount.clone() } else { -amount }
    }
}

impl NamedHeap {
    pub fn covers(&self, index: usize, size: &Int) -> bool {
        match self {
            Self::Unsaid | Self::Every => true,
            Self::Index(own) => *own == index,
            Self::Size(own) => own == size,
        }
    }
}
