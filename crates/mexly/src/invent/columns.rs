//! Which columns of a list hold heaps, by its heading.

use mexly_context::{Error, Result};

use crate::table::spreadsheet::{Heading, names_an_entry, names_an_index, span_in};

/// These may number the rows, or be coordinates.
const LABEL_NAMES: [&str; 6] = ["id", "row", "line", "no", "no.", "nr"];
/// What people work out about a position.
const MEASURE_NAMES: &str = "left_stop right_stop remoteness suspense depth mex val winner sum total diff difference";
/// The names of the invented game's heaps, so columns that have them are taken in this order.
const HEAP_NAMES: [&str; 4] = ["x", "y", "z", "w"];

pub(super) struct ListColumns<'a> {
    pub heading: Heading<'a>,
    pub heaps: Vec<usize>,
    /// These say whether the row is wanted.
    pub entries: Vec<usize>,
    /// These have no name, and must be empty.
    pub blank: Vec<usize>,
}

/// Such as `x`, `h2`, `a(n)` or `heap 1`.
pub(super) fn looks_like_heap(name: &str) -> bool {
    name.split(['(', '_']).next().unwrap_or(name).chars().count() == 1 || is_surely_heap(name)
}

/// Such as `h2` or `left pile`, which can be nothing else.
fn is_surely_heap(name: &str) -> bool {
    name.ends_with(|last: char| last.is_ascii_digit())
        || ["heap", "pile"].iter().any(|word| name.to_lowercase().contains(word))
}

impl<'a> ListColumns<'a> {
    /// Refuses a column that may not be a heap. The heading is a slice of `text`.
    pub fn new(heading: Heading<'a>, text: &str) -> Result<Self> {
        let names = Vec::from_iter(heading.names.iter().map(|name| name.to_lowercase()));
        let is_index = |column: usize| column == 0 && names[0].is_empty() || names_an_index(&names[column]);
        let (blank, named): (Vec<_>, Vec<_>) =
            (0..names.len()).filter(|&column| !is_index(column)).partition(|&column| names[column].is_empty());
        let (entries, mut heaps): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|&column| names_an_entry(&names[column]));
        // mexly's own tables end in `value` or `outcome`, and their coordinates may have any names.
        let is_own = matches!(entries[..], [last] if last + 1 == names.len() && ["value", "outcome"].contains(&names[last].as_str()));
        let has_plain_heap = heaps.iter().any(|&column| looks_like_heap(&names[column]));
        let has_x_and_y = ["x", "y"].iter().all(|own| names.iter().any(|name| name == own));
        // Two words may be a title.
        let is_table = heading.separator.is_some() || names.len() > 2;
        let is_doubtful = |name: &str| match name {
            _ if MEASURE_NAMES.split(' ').any(|measure| measure == name) && heaps.len() > 1 => true,
            _ if has_x_and_y && !HEAP_NAMES.contains(&name) && !is_surely_heap(name) => true,
            _ if LABEL_NAMES.contains(&name) && has_plain_heap => true,
            _ if is_own => false,
            "g" | "v" => heaps.len() > 1,
            _ => is_table && has_plain_heap && (!looks_like_heap(name) || name.starts_with("g(")),
        };
        if let Some(&column) = heaps.iter().find(|&&column| is_doubtful(&names[column])) {
            let name = heading.names[column];
            return Err(Error::input(format!("the column `{name}` may not be a heap")).at(span_in(text, name)).help(
                "remove it; or call it `value` if it holds Grundy values, `index` if it is to be skipped, or `h1`, `h2`, ... if it is a heap",
            ));
        }
        let place = |column: &usize| HEAP_NAMES.iter().position(|name| *name == names[*column]);
        if heaps.iter().all(|column| place(column).is_some()) {
            heaps.sort_by_key(place);
        }
        Ok(Self { heading, heaps, entries, blank })
    }

    /// Whether the first heap is named as the index of a sequence would be, in a table that is not mexly's own.
    pub fn may_start_with_index(&self) -> bool {
        let name = self.heaps.first().map(|&column| self.heading.names[column].to_lowercase());
        self.entries.is_empty()
            && name.is_some_and(|name| ["n", "i", "k"].contains(&name.as_str()) || !looks_like_heap(&name))
    }
}
