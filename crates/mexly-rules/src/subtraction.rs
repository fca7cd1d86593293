//! Rules that only take listed amounts from one heap, for one game or for a whole family at once.

use mexly_context::Context;

use crate::{Cond, Evaluator, Expr, Loop, MoveRule, Node, Operator, Play, Rules, RulesSource, Ruleset, Set, Source};

/// Unicode keeps the 32 characters from here on for a program's own use.
const FIRST_BLANK: u32 = 0xfdd0;
const BLANKS: u32 = 32;

/// The character that stands in a text for the `index`th of some values that are not known yet.
pub fn blank(index: usize) -> char {
    (FIRST_BLANK..FIRST_BLANK + BLANKS).nth(index).and_then(char::from_u32).expect("no text needs so many blanks")
}

pub fn blank_index(letter: char) -> Option<usize> {
    u32::from(letter).checked_sub(FIRST_BLANK).filter(|&index| index < BLANKS).map(|index| index as usize)
}

/// Subtraction games that differ only in some numbers, compiled once for all of them.
#[derive(Clone)]
pub struct SubtractionFamily {
    /// The name of the coordinate.
    pub heap: String,
    pub play: Play,
    /// The values of parameters that depend on the blanks, in order, each with its slot.
    postponed: Vec<(usize, Expr)>,
    ranges: Vec<(Expr, Expr)>,
}

impl Rules {
    /// The first and last amount of each range, if this is an impartial game without scores in which
    /// a move takes any of those amounts from the one heap, and nothing else happens.
    pub fn subtraction_ranges(&self) -> Option<Vec<(Expr, Expr)>> {
        let is_plain = self.coordinates.len() == 1
            && self.row.is_none()
            && self.requirements.is_empty()
            && self.endings.is_empty()
            && self.block == 0
            && self.play != Play::Scoring
            && !self.conventions().partizan;
        let ranges = self.moves.iter().map(amounts).collect::<Option<Vec<_>>>().filter(|_| is_plain)?.concat();
        let reads_heap =
            |(first, last): &(Expr, Expr)| [first, last].iter().any(|end| Node::Expr(end).reads_position());
        (!ranges.iter().any(reads_heap)).then_some(ranges)
    }
}

/// The ranges of `move (n - k) for k in SET`, or the one amount of `move (n - 5)`.
fn amounts(rule: &MoveRule) -> Option<Vec<(Expr, Expr)>> {
    let ([part], Cond::Constant(true), false) = (rule.result.as_slice(), &rule.guard, rule.splits()) else {
        return None;
    };
    let [Expr::Binary(Operator::Subtract, heap, amount)] = part.coordinates.as_slice() else { return None };
    match (&**heap, &**amount, rule.loops.as_slice()) {
        (Expr::Coordinate(0), amount, []) => Some(vec![(amount.clone(), amount.clone())]),
        (Expr::Coordinate(0), &Expr::Variable(slot), [Loop { slots, source: Source::Set(Set::Ranges(ranges)) }])
            if *slots == [slot] =>
        {
            ranges.iter().map(|range| Some((range.first.clone(), range.last.clone()?))).collect()
        }
        _ => None,
    }
}

impl SubtractionFamily {
    /// The text and the arguments may have the first `blanks` of the [`blank`]s in place of numbers.
    /// `None` unless the rules have this shape whatever the numbers are.
    pub fn compile(statement: RulesSource, blanks: usize, context: &Context) -> Option<Self> {
        let (rules, postponed) = Rules::compile_with_blanks(statement, blanks, "rules", context).ok()?;
        let ranges = rules.subtraction_ranges()?;
        Some(Self { heap: rules.coordinates[0].name.clone(), play: rules.play, postponed, ranges })
    }

    /// Lists the amounts, in increasing order, of the game with `numbers` in its blanks. `None` if its
    /// rules fail, or if it has an amount below 1, no amount, or more than `most`.
    pub fn amounts(&self, numbers: &[i64], most: usize, amounts: &mut Vec<usize>, context: &Context) -> Option<()> {
        let mut evaluator = Evaluator::closed(context);
        numbers.iter().enumerate().for_each(|(slot, &number)| evaluator.set(slot, number.into()));
        for (slot, expr) in &self.postponed {
            let value = evaluator.int(expr).ok()?;
            evaluator.set(*slot, value);
        }
        let mut amount = |expr: &Expr| match *expr {
            Expr::Variable(slot) if slot < numbers.len() => usize::try_from(numbers[slot]).ok(),
            _ => usize::try_from(evaluator.int(expr).ok()?).ok(),
        };
        amounts.clear();
        for (first, last) in &self.ranges {
            for amount in amount(first)?..=amount(last)? {
                amounts.push(Some(amount).filter(|&amount| amount > 0 && amounts.len() < most)?);
            }
        }
        amounts.sort_unstable();
        amounts.dedup();
        (!amounts.is_empty()).then_some(())
    }
}
