//! Decides conditions that have the same truth at all the positions of a box, or in all the turns of a loop.

use mexly_context::{Context, Result};
use mexly_numbers::Int;

use super::Encloser;
use super::polynomial::Enclosure;
use crate::{Cond, Evaluator, Expr, Node, Position, Range, Relation, Rules, Set};

/// For the loops in a condition. Callers try many boxes, most of which lie far out.
const SPARE_STEPS: u64 = 2000;

/// The positions whose numbers each lie in a range, which may be endless.
pub struct PositionBox {
    /// The first and perhaps the last value of each number.
    pub ranges: Vec<(Int, Option<Int>)>,
    /// The ranges are those of the single coordinates only, and the row may be any.
    pub has_any_row: bool,
    /// The slot of a further unknown number, and its least value if it has one.
    pub variable: Option<(usize, Option<Int>)>,
}

impl PositionBox {
    /// False only if the condition is shown to fail at all these positions.
    pub fn may_satisfy(&self, condition: &Cond, rules: &Rules, context: &Context) -> Result<bool> {
        let corner: Position = self.ranges.iter().map(|(first, _)| first.clone()).collect();
        let steps = SPARE_STEPS + 4 * Node::Cond(condition).descendants().count() as u64;
        let truth = Evaluator::new(rules, &corner, context).within_steps(steps, |evaluator| {
            self.truth(condition, &mut Encloser::from_turn(evaluator, &[], &[]).probing())
        });
        // An enclosure that a limit cut short shows nothing.
        context.check().map(|()| truth != Some(false))
    }

    fn truth(&self, condition: &Cond, encloser: &mut Encloser<'_, '_>) -> Option<bool> {
        encloser.has_any_row = self.has_any_row;
        for (first, last) in self.ranges.iter().cloned() {
            let number = match last {
                Some(last) => (last != first).then(|| Enclosure::between(first, last)),
                None => Some(encloser.upward_from(first.into())?),
            };
            encloser.moving_position.push(number);
        }
        if let Some((slot, least)) = self.variable.clone() {
            let least = least.map(Enclosure::from).or_else(|| Some(encloser.at_least(Int::ZERO)?.negated()))?;
            let variable = encloser.upward_from(least)?;
            encloser.moving.push((slot, variable));
        }
        encloser.truth(condition)
    }
}

impl Encloser<'_, '_> {
    /// The truth of a condition, if it is the same in all turns.
    pub(super) fn truth(&mut self, condition: &Cond) -> Option<bool> {
        match condition {
            _ if !self.moves(Node::Cond(condition)) => self.evaluator.holds(condition).ok(),
            Cond::Compare(relation, a, b) => self.compare(a, *relation, b),
            Cond::Sign(relation, real) => {
                let real = self.real(real)?;
                // `least` rounds up, and what rounds up to 1 or more is positive.
                let is_positive = real.least().is_some_and(|least| least > Int::ZERO);
                let is_negative = real.greatest().is_some_and(|greatest| greatest < Int::ZERO);
                (is_positive || is_negative).then(|| relation.accepts(is_positive.cmp(&is_negative)))
            }
            Cond::Not(inner) => self.truth(inner).map(|holds| !holds),
            Cond::And(parts) => joined(parts.iter().map(|part| self.truth(part)), false),
            Cond::Or(parts) => joined(parts.iter().map(|part| self.truth(part)), true),
            Cond::Member(member, Set::Ranges(ranges)) if member.len() == 1 => {
                joined(ranges.iter().map(|range| self.is_within(&member[0], range)), true)
            }
            Cond::Member(member, Set::Vectors(vectors)) => {
                let is_equal = |vector: &Vec<Expr>| {
                    joined(member.iter().zip(vector).map(|(a, b)| self.compare(a, Relation::Equal, b)), false)
                };
                joined(vectors.iter().map(is_equal), true)
            }
            _ => None,
        }
    }

    fn compare(&mut self, a: &Expr, relation: Relation, b: &Expr) -> Option<bool> {
        let excess = self.int(a)?.minus(self.int(b)?)?;
        let lowest = excess.least().map_or(-1, |least| least.cmp(&Int::ZERO) as i8);
        let highest = excess.greatest().map_or(1, |greatest| greatest.cmp(&Int::ZERO) as i8);
        let holds = |sign: i8| relation.accepts(sign.cmp(&0));
        (lowest..=highest).all(|sign| holds(sign) == holds(lowest)).then(|| holds(lowest))
    }

    fn is_within(&mut self, number: &Expr, Range { first, last }: &Range) -> Option<bool> {
        let ends = [(first, number)].into_iter().chain(last.as_ref().map(|last| (number, last)));
        joined(ends.map(|(low, high)| self.compare(low, Relation::LessOrEqual, high)), false)
    }
}

/// `or` if the decisive truth is true, and `and` if it is false.
fn joined(truths: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let truths = Vec::from_iter(truths);
    if truths.contains(&Some(decisive)) { Some(decisive) } else { (!truths.contains(&None)).then_some(!decisive) }
}
