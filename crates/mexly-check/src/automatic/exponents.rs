//! Picks the loop variables to read as counts of ones, which may be exponents and still be compared.
//!
//! Any natural number can be read in that way, so a poor choice only leaves the rules unreadable. That is why the
//! prover may share this.

use mexly_numbers::Int;
use mexly_rules::{Expr, Loop, Node, Operator};

/// The slot of each range's variable that is an exponent and is also compared, with the base of its power. The end of
/// a finite range is such a comparison. `nodes` are all that reads the variables.
pub fn compared_exponents(loops: &[Loop], nodes: &[Node<'_>]) -> Vec<(usize, Int)> {
    let with_base = |each: &Loop| {
        let (range, slot) = (each.only_range()?, *each.slots.first()?);
        let (mut pending, mut base, mut is_compared) = (nodes.to_vec(), None, range.last.is_some());
        while let Some(node) = pending.pop() {
            match node {
                Node::Expr(Expr::Binary(Operator::Power, own, power))
                    if node.reads_any(&[slot]) && !matches!(**power, Expr::Binary(Operator::Valuation, ..)) =>
                {
                    base = own.constant()
                }
                Node::Expr(Expr::Variable(read)) => is_compared |= *read == slot,
                _ => pending.extend(node.children()),
            }
        }
        Some((slot, base.filter(|_| is_compared)?.clone()))
    };
    loops.iter().filter_map(with_base).collect()
}
