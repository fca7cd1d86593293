//! The least box around the positions that a condition admits, as far as bounds on its terms can tell.

use mexly_context::{Context, Result};
use mexly_rules::{Cond, PositionBox, Rules};

/// A bound on one coordinate may tighten another's, as in `x > 9 and y > x`.
const ROUNDS: usize = 4;

/// The first and perhaps the last value of one coordinate.
pub type Bound = (u64, Option<u64>);

/// `None` if the condition holds nowhere.
pub fn bounds(condition: &Cond, rules: &Rules, context: &Context) -> Result<Option<Vec<Bound>>> {
    let mut bounds = vec![(0, None); rules.coordinates.len()];
    for axis in (0..ROUNDS).flat_map(|_| 0..rules.coordinates.len()) {
        if !may_hold(condition, &bounds, rules, context)? {
            return Ok(None);
        }
        let (first, last) = bounds[axis];
        let holds_in =
            |bound| may_hold(condition, &[&bounds[..axis], &[bound], &bounds[axis + 1..]].concat(), rules, context);
        let first = least(first, last.unwrap_or(u64::MAX), |end| holds_in((first, Some(end))))?;
        let is_past = |start| Ok(last.is_some_and(|last| start > last) || !holds_in((start, last))?);
        let beyond = least(first, u64::MAX, is_past)?;
        bounds[axis] = (first, (beyond < u64::MAX).then(|| beyond.saturating_sub(1).max(first)));
    }
    Ok(Some(bounds))
}

/// The least number in the range from which on `holds`, or else `last`.
fn least(mut first: u64, mut last: u64, holds: impl Fn(u64) -> Result<bool>) -> Result<u64> {
    // The answer is mostly small, and large numbers are slow to try.
    let start = first;
    while first < last {
        let middle = first.midpoint(last).min(first.saturating_add(first - start));
        if holds(middle)? { last = middle } else { first = middle + 1 }
    }
    Ok(first)
}

/// False only if the condition holds nowhere within the bounds.
pub fn may_hold(condition: &Cond, bounds: &[Bound], rules: &Rules, context: &Context) -> Result<bool> {
    let ranges = bounds.iter().map(|&(first, last)| (first.into(), last.map(Into::into))).collect();
    PositionBox { ranges, has_any_row: true, variable: None }.may_satisfy(condition, rules, context)
}

#[cfg(test)]
mod tests {
    use mexly_numbers::Int;

    use super::*;

    fn term(random: &mut fastrand::Rng, depth: u32) -> String {
        let forms = ["(@ + @)", "(@ - @)", "(@*@)", "(@/#)", "(@ % #)", "min(@, @)", "max(@, @)", "abs(@)", "(-@)"];
        let form = if depth == 0 {
            ["x", "y", "#", "x", "y", "#", "sum(h)"][random.usize(..7)]
        } else {
            forms[random.usize(..forms.len())]
        };
        let fill = |letter| match letter {
            '@' => {
                let depth = random.u32(..depth);
                term(random, depth)
            }
            '#' => random.u32(1..12).to_string(),
            _ => letter.to_string(),
        };
        form.chars().map(fill).collect()
    }

    #[test]
    fn no_position_that_meets_a_condition_is_left_out() {
        let (rules, context) = (Rules::parse("game g(x, y, h[]); move (x - 1, y, h)").unwrap(), Context::default());
        let (mut random, mut narrowed) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..400 {
            let [a, b, c, d] = [2, 0, 1, 0].map(|depth| term(&mut random, depth));
            let [first, second] = [0, 1].map(|_| ["==", "<", ">=", "!=", "in 3..4 +"][random.usize(..5)]);
            let link = ["and", "or", "and not"][random.usize(..3)];
            let text = format!("{a} {first} {b} {link} {c} {second} {d}");
            let condition = rules.compile_condition(&text, "test", &[], &context).unwrap();
            let found = bounds(&condition.term, &rules, &context).unwrap();
            narrowed += usize::from(found != Some(vec![(0, None); 2]));
            for position in (0..15u64).flat_map(|x| (0..15).map(move |y| [x, y, (x + 2 * y) % 5])) {
                let is_within = |(&n, &(first, last)): (&u64, &Bound)| first <= n && last.is_none_or(|last| n <= last);
                let is_inside = found.as_ref().is_some_and(|found| position.iter().zip(found).all(is_within));
                let holds = condition.holds(&rules, &position.map(Int::from), &[], &context).unwrap();
                assert!(is_inside || !holds, "{text} at {position:?}: {found:?}");
            }
        }
        assert!(narrowed > 80, "{narrowed}");
    }
}
