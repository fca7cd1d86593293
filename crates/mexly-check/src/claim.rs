//! What a user conjectures about a game.

use mexly_context::{Context, Control, Error, Result, message};
use mexly_numbers::Int;
use mexly_rules::{Cond, Evaluator, Expr, Position, Rules, Ruleset};
use serde::{Deserialize, Serialize};

use crate::{Formula, ProvedQuantity};

/// A user's own conjecture, in the rule language. It has `losing`, `value` or both.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim<F = String> {
    /// A condition that holds exactly at the P-positions.
    pub losing: Option<F>,
    /// A formula for the Grundy value, or for the first player's lead in a scoring game.
    pub value: Option<F>,
    /// Restricts both to the positions that meet this condition.
    #[serde(rename = "where")]
    pub restriction: Option<F>,
    /// Makes `losing` a condition for the positions of this Grundy value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grundy: Option<u64>,
}

/// A claim, compiled against its rules.
#[derive(Debug, Clone)]
pub struct Conjecture {
    pub losing: Option<Cond>,
    pub value: Option<Expr>,
    pub restriction: Option<Cond>,
    /// The Grundy value that `losing` is about, if that is not 0.
    pub grundy: Option<u64>,
}

impl<F: AsRef<str>> Claim<F> {
    /// What must be known of a game to settle the claim.
    pub fn about(&self) -> ProvedQuantity {
        if self.value.is_some() || self.grundy > Some(0) { ProvedQuantity::Values } else { ProvedQuantity::Outcomes }
    }

    pub fn compile(&self, rules: &Rules, context: &Context) -> Result<Conjecture> {
        if self.grundy.is_some() && !rules.conventions().has_grundy_values() {
            return Err(Error::input(format!("the positions of {} have no Grundy values", rules.name))
                .help(message!("for who wins, leave out {GrundyValue}")));
        }
        let condition = |text: &Option<F>, origin| -> Result<_> {
            text.as_ref().map(|text| Ok(rules.compile_condition(text.as_ref(), origin, &[], context)?.term)).transpose()
        };
        let formula =
            |text: &F| rules.compile_expression(text.as_ref(), context.name(Control::ValueClaim), &[], context);
        Ok(Conjecture {
            losing: condition(&self.losing, context.name(Control::Claim))?,
            value: self.value.as_ref().map(formula).transpose()?.map(|formula| formula.term),
            restriction: condition(&self.restriction, context.name(Control::Filter))?,
            grundy: self.grundy.filter(|&value| value > 0),
        })
    }
}

impl Claim {
    /// For a claim that compiles. Comments are dropped, since they would hide a line or pass for part of a theorem.
    pub fn parsed(&self) -> Result<Claim<Formula>> {
        let parse = |text: &String| {
            let code = text.lines().map(|line| line.split('#').next().unwrap_or(line));
            Formula::parse(&Vec::from_iter(code.flat_map(str::split_whitespace)).join(" "))
        };
        let [losing, value, restriction] =
            [&self.losing, &self.value, &self.restriction].map(|text| text.as_ref().map(parse).transpose());
        Ok(Claim { losing: losing?, value: value?, restriction: restriction?, grundy: self.grundy })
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
        let is_member = match (self.grundy, &value) {
            (None, _) => losing,
            (Some(wanted), Some((_, value))) => *value == wanted.into(),
            (Some(_), None) => return Err(Error::too_large("the Grundy value of a position is not known")),
        };
        let fault = || {
            if let Some(condition) = &self.losing
                && evaluator.holds(condition)? != is_member
            {
                let truth = match (self.grundy, is_member) {
                    (None, true) => "the player to move loses".into(),
                    (None, false) => "the player to move does not lose".into(),
                    (Some(wanted), true) => format!("the Grundy value is {wanted}"),
                    (Some(wanted), false) => format!("the Grundy value is not {wanted}"),
                };
                return Ok(Some(format!("{truth}, but the condition is {}", !is_member)));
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
        .help(message!("leave such positions out with {Filter}"))
}
