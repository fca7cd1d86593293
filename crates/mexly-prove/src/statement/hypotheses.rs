//! What a statement takes for granted about its game, and so must say.

use mexly_check::automatic::{Description, Formula, LastDigits, Values};
use mexly_check::{Checked, Claim, Proof};
use mexly_context::Result;
use mexly_rules::syntax::on_one_line;
use mexly_rules::{Play, Rules, Ruleset};

use super::glossary::{Definition, Glossary, words};

/// The remark on a game of one heap in misere play.
pub const MISERE_HEAP: &str = "Play is misere, and this is about one heap, not about sums of heaps.";

const FOREIGN_NAMES: &str =
    "The list of positions uses none of the rules' own names: phi there is the golden ratio, and the index is free.";

/// The sentences that follow a statement.
#[derive(Debug, Clone, Default)]
pub struct Hypotheses {
    /// The value of each parameter, and each set and helper that is named.
    pub definitions: Option<String>,
    /// Plain words, which are LaTeX too.
    pub remarks: Vec<String>,
}

impl Hypotheses {
    /// For an observation or a refutation, perhaps of a claim.
    pub fn of(rules: &Rules, claim: Option<&Claim>) -> Result<Self> {
        Self::new(rules, claim, &Description::default())
    }

    pub fn of_theorem(rules: &Rules, checked: &Checked) -> Result<Self> {
        let certificate = checked.certificate();
        let mut hypotheses = match &certificate.proof {
            Proof::Automatic(proof) => Self::new(rules, certificate.claim.as_ref(), &proof.description)?,
            _ => Self::of(rules, certificate.claim.as_ref())?,
        };
        if checked.theorem().is_vacuous {
            hypotheses.remarks.push("There is no such position, so this is true only vacuously.".into());
        }
        Ok(hypotheses)
    }

    fn new(rules: &Rules, claim: Option<&Claim>, description: &Description) -> Result<Self> {
        let (mut formulas, families) = texts_of(description);
        formulas.extend(claim.iter().flat_map(|claim| [&claim.losing, &claim.value, &claim.restriction]).flatten());
        let formulas = formulas.into_iter().map(|text| on_one_line(text)).collect::<Result<Vec<_>>>()?;
        let is_plain = rules.parameters.is_empty() && formulas.is_empty() && families.is_empty();
        let glossary = if is_plain { Glossary::default() } else { Glossary::of(rules)? };

        let needed = Vec::from_iter(glossary.needed_by(&formulas).into_iter().map(equation));
        let mut remarks = Vec::from_iter(remark_on_play(rules).map(String::from));
        if claim.is_some() && !rules.requirements.is_empty() {
            remarks.push("Only positions that meet the rules' requirements are meant.".into());
        }
        if families.iter().flat_map(|text| words(text)).any(|word| glossary.has(word)) {
            remarks.push(FOREIGN_NAMES.into());
        }
        Ok(Self { definitions: (!needed.is_empty()).then(|| format!("Here {}.", needed.join("; "))), remarks })
    }

    /// The statement, and then these.
    pub fn after(&self, statement: &str) -> String {
        let own = self.definitions.iter().chain(&self.remarks).map(String::as_str);
        Vec::from_iter([statement].into_iter().chain(own)).join("\n")
    }
}

/// Without Grundy values, what is known of each heap does not decide a sum.
fn remark_on_play(rules: &Rules) -> Option<&'static str> {
    let is_one_heap = rules.coordinates.len() == 1 && rules.row.is_none();
    match (rules.play, is_one_heap) {
        (Play::Misere, true) => Some(MISERE_HEAP),
        (Play::Misere, false) => Some("Play is misere."),
        (_, true) if !rules.conventions().has_grundy_values() => {
            Some("This is about one heap, not about sums of heaps.")
        }
        _ => None,
    }
}

fn equation(Definition { name, formals, text, .. }: &Definition) -> String {
    if formals.is_empty() { format!("{name} = {text}") } else { format!("{name}({}) = {text}", formals.join(", ")) }
}

/// The formulas in the names of the rules, and those of families, which see none of those names.
fn texts_of(description: &Description) -> (Vec<&String>, Vec<&String>) {
    let (mut formulas, mut listed, mut sets) = (Vec::new(), Vec::new(), Vec::from_iter(&description.losing));
    match &description.values {
        Some(Values::Expression(text)) => formulas.push(text),
        Some(Values::Classes(classes)) => sets.extend(classes),
        None => {}
    }
    for set in sets {
        match set {
            Formula::Families { families, .. } => listed.extend(families.iter().flatten()),
            Formula::Cases(cases) => cases.iter().for_each(|case| {
                formulas.extend(&case.condition);
                match &case.digits {
                    Some(LastDigits::PlaceAbove { number, bound }) => formulas.extend([number, bound]),
                    Some(LastDigits::Zeros { number, .. }) => formulas.push(number),
                    None => {}
                }
            }),
        }
    }
    (formulas, listed)
}
