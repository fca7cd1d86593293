//! The theories whose values are forms in a store.

use mexly_context::{ByPlayer, Result};
use mexly_numbers::Int;
use mexly_values::{Reduction, Scoring, ScoringForm, ScoringForms, Side, Value, Values};

use crate::search::{Ends, Theory};

pub type Terms = Side<Scoring>;

/// Canonical forms.
#[derive(Default)]
pub struct Canonical;

impl Theory for Canonical {
    type Value = Value;
    type Store = Values;

    fn of_options(values: &mut Values, options: ByPlayer<&[Value]>, _: Ends<'_>) -> Result<Value> {
        values.game(options)
    }

    fn of_sum(values: &mut Values, parts: impl Iterator<Item = (Value, u64)>) -> Result<Value> {
        let mut total = None;
        for (value, copies) in parts {
            let part = if copies == 1 { value } else { values.multiple(value, &copies.into())? };
            total = Some(total.map_or(Ok(part), |total| values.sum(total, part))?);
        }
        total.map_or_else(|| values.zero(), Ok)
    }

    fn to_numbers(value: &Value) -> impl AsRef<[Int]> {
        [value.index().into()]
    }

    fn from_numbers(values: &Values, numbers: &[Int]) -> Option<Value> {
        values.game_at(numbers.first()?)
    }
}

/// Reduced canonical forms, each with the side of its stops on which the position lies. They do not add.
#[derive(Default)]
pub struct Reduced;

impl Theory for Reduced {
    type Value = Reduction;
    type Store = Values;

    fn of_options(values: &mut Values, options: ByPlayer<&[Reduction]>, _: Ends<'_>) -> Result<Reduction> {
        values.reduction(options)
    }

    fn to_numbers(reduction: &Reduction) -> impl AsRef<[Int]> {
        [reduction.index().into()]
    }

    fn from_numbers(values: &Values, numbers: &[Int]) -> Option<Reduction> {
        Reduction::at(numbers.first()?.try_into().ok()?, values)
    }
}

/// Scoring forms, with nothing simplified.
impl Theory for Scoring {
    type Value = ScoringForm;
    type Store = ScoringForms;

    fn of_options(forms: &mut ScoringForms, options: ByPlayer<&[ScoringForm]>, ends: Ends<'_>) -> Result<ScoringForm> {
        let sides = ByPlayer::try_from_fn(|player| match options[player] {
            [] => forms.integer_atom((ends.final_score)(player)?).map(|atom| Side::from_slice(&[atom])),
            options => Ok(Side::from_slice(options)),
        })?;
        forms.form(sides)
    }

    fn of_sum(forms: &mut ScoringForms, mut parts: impl Iterator<Item = (ScoringForm, u64)>) -> Result<ScoringForm> {
        let mut terms = Side::new();
        parts.try_for_each(|(form, copies)| push_copies(&mut terms, form, copies))?;
        forms.total(&terms)
    }

    fn with_lead(forms: &mut ScoringForms, form: ScoringForm, lead: Int) -> Result<ScoringForm> {
        forms.integer(lead).and_then(|lead| forms.sum(form, lead))
    }

    fn to_numbers(form: &ScoringForm) -> impl AsRef<[Int]> {
        [form.index().into()]
    }

    fn from_numbers(forms: &ScoringForms, numbers: &[Int]) -> Option<ScoringForm> {
        forms.game_at(numbers.first()?).filter(|&form| !forms.is_atom(form))
    }
}

pub fn push_copies(terms: &mut Terms, form: ScoringForm, copies: u64) -> Result<()> {
    ScoringForms::check_term_count(usize::try_from(copies).unwrap_or(usize::MAX).saturating_add(terms.len()))?;
    terms.extend((0..copies).map(|_| form));
    Ok(())
}
