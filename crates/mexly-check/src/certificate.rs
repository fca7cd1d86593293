//! The envelope of every proof: the rules, the statement, and the evidence.

use mexly_context::Context;
use mexly_rules::{Rules, Statement};
use serde::{Deserialize, Serialize};

use crate::{Theorem, Verdict, periodic};

const FORMAT: &str = "mexly certificate";
const VERSION: u64 = 1;

/// The evidence for a theorem. None of it is believed before it is verified.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Periodic(periodic::Proof),
}

/// A user's own conjecture, in the rule language. It has `losing`, `value` or both.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// A condition that holds exactly at the P-positions.
    pub losing: Option<String>,
    /// A formula for the Grundy value, or for the first player's lead in a scoring game.
    pub value: Option<String>,
    /// Restricts both to the positions that meet this condition.
    #[serde(rename = "where")]
    pub restriction: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u64,
    rules: StoredRules,
    pub claim: Option<Claim>,
    pub theorem: Theorem,
    pub proof: Proof,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRules {
    text: String,
    /// Each parameter's name, if one was given, and its value.
    arguments: Vec<(Option<String>, String)>,
    misere: bool,
}

/// A certificate that the checker has accepted. There is no other way to get one.
#[derive(Debug, Clone)]
pub struct Checked(Certificate);

impl Proof {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(_) => "periodic",
        }
    }

    /// With a claim, the theorem must establish it and say so.
    fn verify(&self, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
        match self {
            Self::Periodic(proof) => periodic::verify(proof, rules, claim, context),
        }
    }
}

impl Claim {
    /// The claim as a sentence. `value` names what the formula gives, such as "the Grundy value".
    pub fn sentence(&self, value: &str) -> String {
        let one_line = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let losing = self.losing.iter().map(|text| format!("the player to move loses exactly when {}", one_line(text)));
        let formula = self.value.iter().map(|text| format!("{value} is {}", one_line(text)));
        let scope = self.restriction.as_ref().map(|text| format!("Wherever {}", one_line(text)));
        let clauses = losing.chain(formula).collect::<Vec<_>>().join(", and ");
        format!("{}, {clauses}.", scope.as_deref().unwrap_or("In every position"))
    }
}

impl Checked {
    /// Verifies a fresh proof, and writes its certificate.
    pub fn new(rules: &Rules, claim: Option<&Claim>, proof: Proof, context: &Context) -> Verdict<Self> {
        let theorem = proof.verify(rules, claim, context)?;
        let Statement { text, arguments, misere } = rules.statement.clone();
        let arguments = arguments.into_iter().map(|argument| (argument.name, argument.value)).collect();
        let rules = StoredRules { text, arguments, misere };
        Ok(Self(Certificate { format: FORMAT.into(), version: VERSION, rules, claim: claim.cloned(), theorem, proof }))
    }

    pub fn certificate(&self) -> &Certificate {
        &self.0
    }

    pub fn theorem(&self) -> &Theorem {
        &self.0.theorem
    }
}
