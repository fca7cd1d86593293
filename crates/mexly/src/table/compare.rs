//! Holds a table against a known sequence.

use mexly_context::{Cause, Context, Error, Result, message};
use mexly_engine::Basis;

use super::saved::is_losing;
use super::{Comparison, Difference, Reading, Table, Terms};

impl Table<'_> {
    /// Compares with known terms, or with a table that was saved with its coordinates. Messages call the text `origin`.
    pub fn compare_text(&self, text: &str, origin: &str, reading: &Reading, context: &Context) -> Result<Comparison> {
        let is_plain = reading.term.is_none() && reading.offset.is_none();
        let saved = if is_plain { self.parse_saved(text, context) } else { Ok(None) };
        let Some(saved) = saved.map_err(|error| error.in_text(origin, text)).transpose() else {
            return self.compare(&Terms::parse(text, origin, context)?, reading, context);
        };
        // Under the heading `n,value`, n may also number the terms of a filtered list.
        let is_own_list = self.p_positions && saved.as_ref().is_ok_and(|saved| saved.values().all(|it| is_losing(it)));
        if self.is_filtered()
            && !self.has_forms()
            && !is_own_list
            && let Ok(terms) = Terms::parse(text, origin, context)
            // Losing heaps rise, so a column that does not is one of values.
            && (!self.p_positions || terms.values.is_sorted_by(|first, next| first < next))
        {
            return self.compare(&terms, reading, context);
        }
        self.compare_saved(saved?, context)
    }

    /// Terms are matched by index where both sides have a natural one, and otherwise first with first.
    pub fn compare(&self, known: &Terms, reading: &Reading, context: &Context) -> Result<Comparison> {
        let has_own_index = reading.offset.is_some() || self.is_indexed_by_heap();
        let mut start = known.offset.filter(|_| has_own_index);
        let (mut agreeing, mut difference, mut is_decided, mut basis) = (0, None, false, Basis::Search);
        let compared = self.for_each_term(reading, context, &mut |term| {
            basis = term.basis;
            let Ok(place) = usize::try_from(term.index - *start.get_or_insert(term.index)) else { return Ok(()) };
            match known.values.get(place) {
                Some(expected) if *expected == term.value => agreeing += 1,
                Some(expected) => {
                    difference = Some(Difference {
                        index: known.offset.map_or(term.index, |offset| offset + place as i128),
                        position: self.show(&self.layout.position(self.rules, term.numbers, context)?),
                        computed: term.value.to_string(),
                        expected: expected.to_string(),
                    });
                }
                None => {}
            }
            is_decided = difference.is_some() || place + 1 >= known.values.len();
            // The rest of the table could change nothing.
            if is_decided { Err(Error::limit(Cause::Cancelled)) } else { Ok(()) }
        });
        if !is_decided {
            compared?;
        }
        if agreeing == 0 && difference.is_none() {
            return Err(Error::input("the table and the known terms have no index in common")
                .help(message!("widen the table, or number its first term with {Offset}")));
        }
        let unreached = if difference.is_some() { 0 } else { known.values.len() - agreeing };
        Ok(Comparison { agreeing, difference, unreached, basis })
    }
}
