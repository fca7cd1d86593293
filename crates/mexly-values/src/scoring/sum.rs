//! Sums, conjugates, waiting moves and the embedding of normal play.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::{Int, Rational};
use smallvec::smallvec;

use super::{ScoringForm, ScoringForms};
use crate::store::Operation;
use crate::{Value, Values};

const MOST_TERMS: usize = 100_000;
const MOST_WAITING_MOVES: u64 = 1_000_000;

impl ScoringForms {
    /// Fails if a sum would have too many terms to list.
    pub fn check_term_count(count: usize) -> Result<()> {
        if count > MOST_TERMS {
            return Err(Error::too_large(format!("a sum of scoring games can have {MOST_TERMS} terms")));
        }
        Ok(())
    }

    /// The game with the players exchanged. It is the negative where there is one.
    pub fn conjugate(&mut self, game: ScoringForm) -> Result<ScoringForm> {
        let of_atom = |forms: &mut Self, game| forms.leaf(game).map(|score| -score).map(|score| forms.atom(score));
        self.fold_kept(Operation::Negative, game, |forms, game| of_atom(forms, game).transpose(), Self::mirrored)
    }

    /// The sum of any two forms, with nothing simplified.
    pub fn sum(&mut self, a: ScoringForm, b: ScoringForm) -> Result<ScoringForm> {
        if let Some(shift) = self.shift_of(a, b) {
            return self.shifted(shift);
        }
        self.add(Operation::Sum, a, b)
    }

    /// The reduced form of the sum of two guaranteed games, reduced at every step.
    pub fn reduced_sum(&mut self, a: ScoringForm, b: ScoringForm) -> Result<ScoringForm> {
        let (a, b) = (self.reduced(a)?, self.reduced(b)?);
        self.add(Operation::ReducedSum, a, b)
    }

    /// The sum of any forms, with nothing simplified.
    pub fn total(&mut self, terms: &[ScoringForm]) -> Result<ScoringForm> {
        let Some((&first, rest)) = terms.split_first() else { return self.number(Rational::ZERO) };
        rest.iter().try_fold(first, |total, &term| self.sum(total, term))
    }

    /// The reduced form of a sum that is guaranteed, and any other sum as it is.
    pub fn simplest_total(&mut self, terms: &[ScoringForm]) -> Result<ScoringForm> {
        // A reduced term need not act like the original beside a game that is not guaranteed.
        if terms.len() > 1 && terms.iter().all(|&term| self.is_guaranteed(term)) {
            let terms = self.reduced_by_size(terms)?;
            return terms[1..].iter().try_fold(terms[0], |total, &term| self.reduced_sum(total, term));
        }
        self.total(terms).and_then(|total| self.simplest(total))
    }

    /// The reduced form of a game that is guaranteed, and any other game as it is.
    #[inline]
    pub fn simplest(&mut self, game: ScoringForm) -> Result<ScoringForm> {
        if self.is_guaranteed(game) { self.reduced(game) } else { Ok(game) }
    }

    /// Whether some game added to this guaranteed one gives 0.
    pub fn is_invertible(&mut self, game: ScoringForm) -> Result<bool> {
        let conjugate = self.reduced(game).and_then(|game| self.conjugate(game))?;
        let total = self.reduced_sum(game, conjugate)?;
        Ok(self.as_number(total).is_some_and(Rational::is_zero))
    }

    /// `count` moves for Left, or as many for Right if it is negative, that score nothing.
    pub fn waiting(&mut self, count: &Int) -> Result<ScoringForm> {
        let count = i64::try_from(count).ok().filter(|count| count.unsigned_abs() <= MOST_WAITING_MOVES);
        let count = count.ok_or_else(|| Error::too_large(format!("the most waiting moves is {MOST_WAITING_MOVES}")))?;
        self.waiting_at(if count > 0 { Player::Left } else { Player::Right }, count.unsigned_abs(), Rational::ZERO)
    }

    /// The canonical form of a normal-play game, with the atom 0 wherever a player has no move.
    pub fn embed(&mut self, values: &mut Values, game: Value) -> Result<ScoringForm> {
        let zero = self.atom(Rational::ZERO)?;
        values.fold(&mut HashMap::default(), game, Values::walk_on, |_, _, sides| {
            self.intern(ByPlayer(sides.0.map(|side| if side.is_empty() { smallvec![zero] } else { side })))
        })
    }

    pub(super) fn waiting_at(&mut self, player: Player, count: u64, score: Rational) -> Result<ScoringForm> {
        let atom = self.atom(score.clone())?;
        (0..count).try_fold(self.number(score)?, |wait, _| self.with_wait(player, wait, atom))
    }

    /// The game in which `player` can move to `rest` and the opponent has `atom`.
    pub(super) fn with_wait(&mut self, player: Player, rest: ScoringForm, atom: ScoringForm) -> Result<ScoringForm> {
        self.intern(ByPlayer::from_fn(|mover| smallvec![if mover == player { rest } else { atom }]))
    }

    /// The reduced forms of the terms, the smallest first: a large sum is then built once, not after every term.
    pub(super) fn reduced_by_size(&mut self, terms: &[ScoringForm]) -> Result<Vec<ScoringForm>> {
        let mut terms = terms.iter().map(|&term| self.reduced(term)).collect::<Result<Vec<_>>>()?;
        let mut sizes = HashMap::default();
        for &term in &terms {
            if let Entry::Vacant(size) = sizes.entry(term) {
                size.insert(self.node_count(term)?);
            }
        }
        terms.sort_by_key(|term| sizes[term]);
        Ok(terms)
    }

    /// The distinct subpositions and atoms.
    pub(super) fn node_count(&mut self, game: ScoringForm) -> Result<usize> {
        let mut seen = HashMap::default();
        self.fold(&mut seen, game, |_, _| Ok(None), |_, _, _| Ok(()))?;
        Ok(seen.len())
    }

    fn add(&mut self, operation: Operation, a: ScoringForm, b: ScoringForm) -> Result<ScoringForm> {
        self.resolve_kept(operation, (a.min(b), a.max(b)), |forms, (a, b), sums| {
            if let (Some(a), Some(b)) = (forms.leaf(a), forms.leaf(b)) {
                return forms.atom(a + b).map(Some);
            }
            // Adding a number to every atom leaves a reduced form reduced.
            let reduces = operation == Operation::ReducedSum && forms.as_number(a).or(forms.as_number(b)).is_none();
            let options = sums.sides(|player| {
                let in_a = forms.moves(a, player).iter().map(move |&option| (option, b));
                let in_b = forms.moves(b, player).iter().map(move |&option| (a, option));
                let atoms = forms.atom_of(a, player).zip(forms.atom_of(b, player));
                in_a.chain(in_b).chain(atoms).map(|(a, b)| (a.min(b), a.max(b)))
            });
            options.map(|options| if reduces { forms.reduce_root(options) } else { forms.intern(options) }).transpose()
        })
    }
}
