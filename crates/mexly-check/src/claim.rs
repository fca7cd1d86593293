//! What a user conjectures about a game.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Evaluator, Expr, Position, Rules, Ruleset};
use serde::{Deserialize, Serialize};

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

/// A claim, compiled against its rules.
#[derive(Debug, Clone)]
pub struct Conjecture {
    pub losing: Option<Cond>,
    pub value: Option<Expr>,
    pub restriction: Option<Cond>,
}

impl Claim {
    pub fn compile(&self, rules: &Rules, context: &Context) -> Result<Conjecture> {
        let condition = |text: &Option<String>, origin| -> Result<_> {
            text.as_deref().map(|text| Ok(rules.compile_condition(text, origin, &[], context)?.term)).transpose()
        };
        let formula = |text: &str| rules.compile_expression(text, "--value", &[], context).map(|formula| formula.term);
        Ok(Conjecture {
            losing: condition(&self.losing, "--claim")?,
            value: self.value.as_deref().map(formula).transpose()?,
            restriction: condition(&self.restriction, "--where")?,
        })
    }

    /// The claim as a sentence. `value` names what the formula gives, such as "the Grundy value".
    pub fn sentence(&self, value: &str) -> String {
        // Without its comments, which would hide the next line or pass for part of the theorem.
        self.sentence_with(value, &|text| {
            let code = text.lines().map(|line| line.split('#').next().unwrap_or(line));
            code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
        })
    }

    /// The same, with each formula as `set` writes it.
    pub fn sentence_with(&self, value: &str, set: &dyn Fn(&str) -> String) -> String {
        let losing = self.losing.iter().map(|text| format!("the player to move loses exactly when {}", set(text)));
        let formula = self.value.iter().map(|text| format!("{value} is {}", set(text)));
        let scope = self.restriction.as_ref().map(|text| format!("Wherever {}", set(text)));
        let clauses = losing.chain(formula).collect::<Vec<_>>().join(", and ");
        format!("{}, {clauses}.", scope.as_deref().unwrap_or("In every position"))
    }
}

impl Conjecture {
    /// Whether the claim says anything about a position.
    pub fn covers(&self, rules: &Rules, position: &[Int], context: &Context) -> Result<bool> {
        let Some(restriction) = &self.restriction else { return Ok(true) };
        Evaluator::new(rules, position, context).holds(restriction).map_err(|error| senseless(error, rules, position))
    }

    /// How the claim goes wrong at a position that it covers, which is `losing` or not, and has `value`, called `noun`.
    pub fn fault_at(
        &self,
        rules: &Rules,
        position: &[Int],
        losing: bool,
        value: Option<(&str, Int)>,
        context: &Context,
    ) -> Result<Option<String>> {
        let mut evaluator = Evaluator::new(rules, position, context);
        let fault = || {
            if let Some(condition) = &self.losing
                && evaluator.holds(condition)? != losing
            {
                let (truth, claimed) = if losing { ("loses", "false") } else { ("does not lose", "true") };
                return Ok(Some(format!("the player to move {truth}, but the condition is {claimed}")));
            }
            let (Some(formula), Some((noun, value))) = (&self.value, value) else { return Ok(None) };
            let claimed = evaluator.int(formula)?;
            Ok((claimed != value).then(|| format!("the {noun} is {value}, but the formula gives {claimed}")))
        };
        fault().map_err(|error| senseless(error, rules, position))
    }
}

fn senseless(error: Error, rules: &Rules, position: &[Int]) -> Error {
    let Error::Input(bad) = error else { return error };
    let position = rules.format_position(&Position::from(position).into());
    Error::input(format!("the claim has no meaning at {position}: {}", bad.message))
        .help("leave such positions out with --where")
}
