//! The values of the parameters that a restriction admits, from the least.

use mexly_context::{Context, Control, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Node, Rules};

use super::scales::holds;

/// So many tuples are tried for the restriction.
const MOST_TRIED: usize = 200_000;

pub struct ParameterRange {
    count: usize,
    /// The parts of the restriction that are about the parameters alone.
    conditions: Vec<Cond>,
    /// Whether it has other parts.
    pub restricts_positions: bool,
}

impl ParameterRange {
    pub fn new(rules: &Rules, restriction: Option<&str>, context: &Context) -> Result<Self> {
        let compile = |text| rules.compile_condition(text, context.name(Control::Filter), &[], context);
        let whole = restriction.map(compile).transpose()?.map_or(Cond::Constant(true), |formula| formula.term);
        let (others, conditions): (Vec<_>, _) =
            whole.conjuncts().into_iter().cloned().partition(|each| Node::Cond(each).reads_position());
        Ok(Self { count: rules.unknowns.names.len(), conditions, restricts_positions: !others.is_empty() })
    }

    /// A tuple for which a condition has no meaning is left out.
    pub fn contains(&self, values: &[Int], context: &Context) -> bool {
        self.conditions.iter().all(|condition| holds(condition, values, context))
    }

    /// The first of them, by their total and then in dictionary order.
    pub fn tuples<'a>(&'a self, context: &'a Context) -> impl Iterator<Item = Vec<Int>> + 'a {
        let all = std::iter::successors(Some(vec![0; self.count]), |tuple| Some(next(tuple))).take(MOST_TRIED);
        let all = all.map(|tuple| Vec::from_iter(tuple.into_iter().map(Int::from)));
        all.take_while(|_| context.check().is_ok()).filter(|values| self.contains(values, context))
    }
}

fn next(tuple: &[u64]) -> Vec<u64> {
    let (mut next, last) = (tuple.to_vec(), tuple.len() - 1);
    match tuple.iter().rposition(|&value| value > 0).filter(|&at| at > 0) {
        Some(at) => {
            (next[at - 1], next[at]) = (tuple[at - 1] + 1, 0);
            next[last] = tuple[at] - 1;
        }
        None => {
            next[0] = 0;
            next[last] = tuple[0] + 1;
        }
    }
    next
}
