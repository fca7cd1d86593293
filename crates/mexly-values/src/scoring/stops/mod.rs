//! The stops of a long sum, without the sum. Its form grows several times over with each term, while a search that
//! only asks whether some score can be reached sees a small part of it. The search plays two halves side by side.

mod graph;
mod search;

use foldhash::HashMap;
use mexly_context::{Player, Result};
use mexly_numbers::integer::bit_length;
use mexly_numbers::ops::Abs;
use mexly_numbers::{Int, Rational};

use super::{ScoringForm, ScoringForms};
use graph::SumGraph;

/// A half of more terms is reduced as it grows, whatever that costs: many terms are tractable only if they cancel.
const MOST_UNREDUCED_TERMS: usize = 6;
/// Past this many pairs of subpositions, reducing a sum costs more than it saves.
const MOST_REDUCED_PAIRS: usize = 2000;

impl ScoringForms {
    /// The final score of a sum of any forms under best play, if `starter` moves first.
    pub fn stop_of_sum(&mut self, terms: &[ScoringForm], starter: Player) -> Result<Rational> {
        if terms.len() < 2 {
            return self.total(terms).map(|total| self.stop(total, starter).clone());
        }
        // A reduced term need not act like the original beside a game that is not guaranteed.
        let guaranteed = terms.iter().all(|&term| self.is_guaranteed(term));
        let terms = if guaranteed { self.reduced_by_size(terms)? } else { terms.to_vec() };
        let mut half = |first: usize| {
            let terms: Vec<_> = terms[first..].iter().step_by(2).copied().collect();
            if guaranteed { self.partly_added(&terms) } else { Ok(terms) }
        };
        let halves = [half(0)?, half(1)?];
        let parts = halves.concat();
        let scale = self.common_denominator(&parts)?;
        let size = |&part: &ScoringForm| self.facts(part).worst.0.map(|score| self.score(score).clone().abs());
        let span = parts.iter().flat_map(size).fold(Rational::ONE, |span, size| span + size * &scale).floor();
        let stop = if bit_length(&span) <= graph::MOST_BITS_IN_A_WORD {
            SumGraph::<i64>::new(&scale, &span, guaranteed).stop(self, &halves, starter)?
        } else {
            SumGraph::<Int>::new(&scale, &span, guaranteed).stop(self, &halves, starter)?
        };
        Ok(Rational::from(stop) / Rational::from(scale))
    }

    /// Games with the same sum as these reduced ones.
    fn partly_added(&mut self, terms: &[ScoringForm]) -> Result<Vec<ScoringForm>> {
        let (mut parts, is_long) = (Vec::new(), terms.len() > MOST_UNREDUCED_TERMS);
        for &term in terms {
            if let Some(last) = parts.last_mut()
                && (is_long || self.node_count(*last)?.saturating_mul(self.node_count(term)?) <= MOST_REDUCED_PAIRS)
            {
                *last = self.reduced_sum(*last, term)?;
            } else {
                parts.push(term);
            }
        }
        Ok(parts)
    }

    fn common_denominator(&mut self, games: &[ScoringForm]) -> Result<Int> {
        let (mut scale, mut seen) = (Int::ONE, HashMap::default());
        for &game in games {
            let mut include = |forms: &mut Self, game| {
                let Some(score) = forms.leaf(game) else { return Ok(None) };
                scale *= (score * &scale).into_parts().1;
                forms.count_steps(bit_length(&scale) as u64).map(Some)
            };
            self.fold(&mut seen, game, &mut include, |_, _, _| Ok(()))?;
        }
        Ok(scale)
    }
}
