//! The states of a linear comparison.

use std::array::from_fn;

use hashbrown::HashMap;
use mexly_context::{Error, Result};
use mexly_numbers::ostrowski::{Numeration, Terms};
use mexly_rules::Relation;

use super::Var;

/// The values of a linear form on the digits so far, with the places of those digits raised by 0, 1, and so on.
/// With a Pisot root their conjugate parts stay bounded, and a large value settles the sign, so there are finitely many.
pub struct Carries {
    system: Numeration,
    constant: i64,
    relation: Relation,
    /// For each sign, the total of the factors that work against it.
    pulls: [(i64, i64); 2],
    /// What a letter may add, each once; and which of those each letter does add.
    amounts: Vec<Terms>,
    amount_of: Vec<u32>,
    values: Vec<Terms>,
    numbers: HashMap<Terms, u32>,
    /// The carry after each carry and amount.
    steps: Vec<u32>,
}

impl Carries {
    /// The comparison holds, or fails, whatever follows.
    const HOLDS: u32 = u32::MAX;
    const FAILS: u32 = u32::MAX - 1;
    const UNKNOWN: u32 = u32::MAX - 2;
    pub const START: u32 = 0;
    const LOOKAHEAD: usize = 16;
    /// Only a root that is no Pisot number leads this far.
    const LARGEST: i64 = 1 << 48;

    pub fn new(system: Numeration, terms: &[(Var, i64)], constant: i64, relation: Relation) -> Self {
        let (mut amounts, mut amount_of) = (vec![Terms::default()], vec![0]);
        for &(_, factor) in terms {
            let (mut numbers, mut sums, mut sum_of) = (HashMap::new(), Vec::new(), Vec::new());
            for worth in (0..system.digits()).map(|digit| system.worth(digit)) {
                let number = |amount: &Terms| {
                    *numbers.entry(from_fn(|m| amount[m] + factor * worth[m])).or_insert_with_key(|&sum: &Terms| {
                        sums.push(sum);
                        sums.len() as u32 - 1
                    })
                };
                let renumbered = Vec::from_iter(amounts.iter().map(number));
                sum_of.extend(amount_of.iter().map(|&old: &u32| renumbered[old as usize]));
            }
            (amounts, amount_of) = (sums, sum_of);
        }
        let pulls = [1, -1].map(|sign| (sign, terms.iter().map(|(_, factor)| (-sign * factor).max(0)).sum()));
        let (values, numbers) = (vec![Terms::default()], HashMap::from([(Terms::default(), Self::START)]));
        let steps = vec![Self::UNKNOWN; amounts.len()];
        Self { system, constant, relation, pulls, amounts, amount_of, values, numbers, steps }
    }

    pub fn holds(&self, carry: u32) -> bool {
        carry == Self::HOLDS || self.relation.accepts((self.values[carry as usize][0] + self.constant).cmp(&0))
    }

    /// The digits to come pull the value back by less than `pull` times a place value. The lead over
    /// that obeys the places' recurrence, so it keeps growing once all its terms have begun to.
    fn is_settled(&self, value: &Terms) -> bool {
        let places = self.system.worth(1);
        self.pulls.iter().any(|&(sign, pull)| {
            let lead: Terms = from_fn(|m| sign * value[m] - pull * places[m]);
            let is_ahead = |lead: &Terms| lead[0] + pull + sign * self.constant > 0 && Self::is_modest(lead);
            let later = |lead: &Terms| Some(self.system.shifted(lead)).filter(is_ahead);
            let mut leads = std::iter::successors(Some(lead).filter(is_ahead), later).take(Self::LOOKAHEAD);
            leads.any(|lead| lead[0] >= 0 && lead[..self.system.order()].is_sorted())
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.steps.as_slice()) + 3 * size_of_val(self.values.as_slice())
    }

    fn is_modest(value: &Terms) -> bool {
        value.iter().all(|term| term.abs() <= Self::LARGEST)
    }

    /// `None` if the comparison is sure to fail.
    pub fn after(&mut self, carry: u32, letter: u32) -> Result<Option<u32>> {
        if carry == Self::HOLDS {
            return Ok(Some(carry));
        }
        let amount = self.amount_of[letter as usize] as usize;
        let step = carry as usize * self.amounts.len() + amount;
        if self.steps[step] == Self::UNKNOWN {
            let raised = self.system.shifted(&self.values[carry as usize]);
            let value: Terms = from_fn(|m| raised[m] + self.amounts[amount][m]);
            self.steps[step] = if self.is_settled(&value) {
                if self.relation.accepts((value[0] + self.constant).cmp(&0)) { Self::HOLDS } else { Self::FAILS }
            } else if Self::is_modest(&value) {
                *self.numbers.entry(value).or_insert_with(|| {
                    self.values.push(value);
                    self.values.len() as u32 - 1
                })
            } else {
                return Err(Error::too_large("the carries of a sum grow without bound"));
            };
            self.steps.resize(self.values.len() * self.amounts.len(), Self::UNKNOWN);
        }
        Ok(Some(self.steps[step]).filter(|&next| next != Self::FAILS))
    }
}
