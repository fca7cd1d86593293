//! What a search can work out for each position.

use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::Int;
use mexly_values::{Form, Forms, Normal, Reduction, Scoring, Side, Store, Theory, Value, Values, favouring};

pub fn push_copies(terms: &mut Side<Scoring>, form: Form, copies: u64) -> Result<()> {
    Forms::check_term_count(usize::try_from(copies).unwrap_or(usize::MAX).saturating_add(terms.len()))?;
    terms.extend((0..copies).map(|_| form));
    Ok(())
}

pub trait Measure: Copy + Ord {
    type Theory: Theory;

    /// That of anything but one position, from each part with its number of copies.
    fn sum(store: &mut Store<Self::Theory>, parts: impl Iterator<Item = (Self, u64)>) -> Result<Self>;

    /// That of an option, once `mover` has scored on the way to it.
    fn with_score(self, _store: &mut Store<Self::Theory>, _mover: Player, _score: &Int) -> Result<Self> {
        Ok(self)
    }

    /// That of a position. `final_score` tells how play ends for a player who has no options.
    fn from_options(
        store: &mut Store<Self::Theory>,
        options: ByPlayer<&[Self]>,
        final_score: impl Fn(Player) -> Result<Int>,
    ) -> Result<Self>;
}

impl Measure for Value {
    type Theory = Normal;

    fn sum(values: &mut Values, parts: impl Iterator<Item = (Self, u64)>) -> Result<Self> {
        let mut total = None;
        for (value, copies) in parts {
            let part = if copies == 1 { value } else { values.multiple(value, &copies.into())? };
            total = Some(total.map_or(Ok(part), |total| values.sum(total, part))?);
        }
        total.map_or_else(|| values.zero(), Ok)
    }

    fn from_options(
        values: &mut Values,
        options: ByPlayer<&[Self]>,
        _: impl Fn(Player) -> Result<Int>,
    ) -> Result<Self> {
        values.game(options)
    }
}

impl Measure for Reduction {
    type Theory = Normal;

    /// Reductions do not add, so they are searched only where the conventions say that no move splits.
    fn sum(_: &mut Values, _: impl Iterator<Item = (Self, u64)>) -> Result<Self> {
        Err(Error::input("a move leads to a sum, although the game's conventions say that none does"))
    }

    fn from_options(
        values: &mut Values,
        options: ByPlayer<&[Self]>,
        _: impl Fn(Player) -> Result<Int>,
    ) -> Result<Self> {
        values.reduction(options)
    }
}

impl Measure for Form {
    type Theory = Scoring;

    fn sum(forms: &mut Forms, parts: impl Iterator<Item = (Self, u64)>) -> Result<Self> {
        let mut terms = Side::new();
        parts.into_iter().try_for_each(|(form, copies)| push_copies(&mut terms, form, copies))?;
        forms.total(&terms)
    }

    fn with_score(self, forms: &mut Forms, mover: Player, score: &Int) -> Result<Self> {
        if score.is_zero() {
            return Ok(self);
        }
        let gain = forms.integer(favouring(mover, score.clone()))?;
        forms.sum(self, gain)
    }

    fn from_options(
        forms: &mut Forms,
        options: ByPlayer<&[Self]>,
        final_score: impl Fn(Player) -> Result<Int>,
    ) -> Result<Self> {
        let sides = ByPlayer::try_from_fn(|player| match options[player] {
            [] => forms.integer_atom(final_score(player)?).map(|atom| Side::from_slice(&[atom])),
            options => Ok(Side::from_slice(options)),
        })?;
        forms.form(sides)
    }
}
