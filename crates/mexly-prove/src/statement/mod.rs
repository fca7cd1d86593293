//! A theorem as it is published: with its hypotheses, in words or in LaTeX.

mod glossary;
mod hypotheses;
mod math;
mod typesetter;

use mexly_check::periodic::Measure;
use mexly_check::{Checked, ProvedQuantity};
use mexly_context::Result;
use mexly_rules::Rules;

pub(crate) use self::glossary::Glossary;
pub use self::hypotheses::{Hypotheses, MISERE_HEAP};
pub(crate) use self::math::Math;
pub use self::typesetter::Typesetter;
use crate::Pattern;

/// The theorem and its hypotheses as LaTeX that needs only amsmath. Lines are ragged, so that any formula fits.
pub fn latex(rules: &Rules, checked: &Checked, pattern: &dyn Pattern) -> Result<String> {
    let glossary = Glossary::of(rules)?;
    let typesetter = Typesetter::new(&glossary);
    let theorem = match &checked.certificate().claim {
        None => pattern.latex(rules, &typesetter),
        Some(claim) => {
            let noun = Measure::of(rules, ProvedQuantity::Values).map_or("value", Measure::noun);
            claim.sentence_with(&format!("the {noun}"), &|text| typesetter.formula(text))
        }
    };
    let remarks = Hypotheses::of_theorem(rules, checked)?.remarks;
    let lines = [theorem].into_iter().chain(typesetter.definitions()).chain(remarks);
    Ok(format!("\\begin{{flushleft}}\n{}\n\\end{{flushleft}}", Vec::from_iter(lines).join("\n").trim_end()))
}
