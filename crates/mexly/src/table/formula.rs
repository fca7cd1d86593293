//! Users' conditions and expressions about a row, in which `value` names its entry.

use mexly_context::{Context, Control, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Rules};

use super::{TableEntry, TableRow};

#[derive(Clone)]
pub(super) struct RowFormula<T> {
    compiled: mexly_rules::Formula<T>,
    pub reads_value: bool,
    pub text: String,
}

impl<T> RowFormula<T> {
    pub fn term(&self) -> &T {
        &self.compiled.term
    }

    fn value_in(&self, rules: &Rules, row: &TableRow<'_>) -> Result<[Int; 1]> {
        Ok([match &row.entry {
            _ if !self.reads_value => Int::ZERO,
            TableEntry::Number(number) => (*number).into(),
            TableEntry::Stops(stops) => stops[Player::Left].clone(),
            _ => return Err(row.unfit(rules, "read as the number `value`")),
        }])
    }
}

impl RowFormula<Cond> {
    pub fn condition(rules: &Rules, text: &str, context: &Context) -> Result<Self> {
        let compiled = rules.compile_condition(text, context.name(Control::Filter), &["value"], context)?;
        Ok(Self { reads_value: compiled.reads(0), compiled, text: text.to_owned() })
    }

    pub fn holds(&self, rules: &Rules, row: &TableRow<'_>, context: &Context) -> Result<bool> {
        self.compiled.holds(rules, row.position, &self.value_in(rules, row)?, context)
    }
}

impl RowFormula<Expr> {
    pub fn expression(rules: &Rules, text: &str, origin: &str, context: &Context) -> Result<Self> {
        let compiled = rules.compile_expression(text, origin, &["value"], context)?;
        Ok(Self { reads_value: compiled.reads(0), compiled, text: text.to_owned() })
    }

    pub fn evaluate(&self, rules: &Rules, row: &TableRow<'_>, context: &Context) -> Result<Int> {
        self.compiled.value(rules, row.position, &self.value_in(rules, row)?, context)
    }
}
