//! What is shown of random expressions must hold in the turns that the plain evaluator visits.

use fastrand::Rng;
use mexly_context::Context;

use super::*;
use crate::Rules;

fn term(random: &mut Rng, names: &[&str], depth: u32) -> String {
    if depth == 0 || random.u8(..6) == 0 {
        let constants = ["0", "1", "2", "3", "7", "40", "(-2)", "n"];
        let leaves = if random.bool() { names } else { &constants };
        return random.choice(leaves).unwrap().to_string();
    }
    let forms = "(A + B); (A + B); (A - B); (A - B); (A * B); (A / B); (A / 3); (A / -2); (A % B); (A % -5); (A xor B); \
        bitand(A, B); bitor(A, B); min(A, B); max(A, B); gcd(A, B); abs(A); isqrt(A); bit_length(A); valuation(A, 2); \
        digit_sum(A, 3); (A)**2; (A)**3; (A)**17; 2^X; 3^X; 20^X; (-1)**X; 2^(2*X); 3^(X/2); X**X; X**isqrt(X); fib(X); fib(X/2); \
        (fib(X + 3) - fib(X)); fib(2*X + 1); (2^X - 9*X*X); (A / (X + 1)); \
        floor(floor(A)*phi); floor(sqrt(floor(A))*3); floor(phi**X); floor(floor(A)*(1 - sqrt(2))); \
        (A if X < 30 else B); (A if X % 2 == 0 or X > 9 else B); (A if not (X != 25 and X >= n) else B); \
        sum(I*X - 3 for I in 1..X); sum(I*Ij for I in 1..X/4, Ij in I..X % 7 + 3); sum(I for I in X/2..X if I in primes); count(X % I == 0 for I in 1..X); \
        sum(digits(A)); max([X, A, 4]); len(divisors(X)); min(I + X for I in {1..3, 8}); [A, 5, X][X % 3 + 1]";
    let mut text = random.choice(Vec::from_iter(forms.split(';'))).unwrap().trim().replace('I', &format!("i{depth}"));
    text = text.replace('X', names[random.usize(..names.len())]);
    for hole in ['A', 'B'] {
        text = text.replace(hole, &term(random, names, depth - 1));
    }
    text
}

#[test]
fn bounds_hold_in_later_turns() {
    let (mut random, context, mut shown) = (Rng::with_seed(14), Context::default(), 0);
    for _ in 0..6000 {
        let sign = if random.u8(..3) == 0 { "-" } else { "" };
        let text = format!("game g(n); move ({sign}({})) for k in 0..n", term(&mut random, &["k"], 3));
        let rules = Rules::parse(&text).unwrap();
        let (slots, expr) = (&rules.moves[0].loops[0].slots, &rules.moves[0].result[0].coordinates[0]);
        let (position, start) = ([Int::from(random.u8(..9))], random.i32(-3..40));
        let mut evaluator = Evaluator::new(&rules, &position, &context);
        // Some powers are then too long to be worked out in full.
        let most_bits = [20, MOST_BITS][random.usize(..2)];
        let mut encloser = Encloser { most_bits, ..Encloser::from_turn(&mut evaluator, slots, &[start.into()]) };
        let Some(least) = encloser.least(expr) else { continue };
        shown += 1;
        for turn in (start..start + 45).chain([128, 257]) {
            evaluator.set(slots[0], turn.into());
            let value = evaluator.int(expr);
            assert!(!value.is_ok_and(|value| value < least), "{text} at {position:?}: {least} from {start}, {turn}");
        }
    }
    assert!(shown > 2000, "{shown}");
}

#[test]
fn recurrences_stay_where_they_are_shown_to() {
    let (mut random, context, mut shown) = (Rng::with_seed(15), Context::default(), 0);
    for _ in 0..6000 {
        let [f, g] = ["g", "f + 2*g"].map(|usual| match random.u8(..3) {
            0 => usual.to_owned(),
            1 => format!("{}*f + {}*g + {}", random.i8(-2..3), random.i8(-1..4), random.i8(-9..9)),
            _ => format!("g + {}", term(&mut random, &["f", "g"], 1).replace("..f", "..9").replace("..g", "..9")),
        });
        let text = format!("game g0(n); lose if (n, n) in {{(f, g) from (n, 1) then ({f}, {g})}}");
        let rules = Rules::parse(&text).unwrap();
        let Cond::Member(_, Set::Recurrence(recurrence)) = &rules.endings[0].condition else { panic!("{text}") };
        let (position, first) = ([Int::from(3)], [(); 2].map(|()| Int::from(random.i8(-3..12))));
        let mut evaluator = Evaluator::new(&rules, &position, &context);
        if !Encloser::from_turn(&mut evaluator, &[], &[]).stays_above(recurrence, &first) {
            continue;
        }
        shown += 1;
        let mut member = first.to_vec();
        for _ in 0..30 {
            assert!(member[0] >= first[0] && member[1] >= first[1], "{text} from {first:?} reaches {member:?}");
            recurrence.slots.iter().zip(&member).for_each(|(&slot, value)| evaluator.set(slot, value.clone()));
            let is_small = member.iter().all(|number| bit_length(number) < 12);
            let Some(Ok(next)) = is_small.then(|| evaluator.ints(&recurrence.step)) else { break };
            member = next;
        }
    }
    assert!(shown > 500, "{shown}");
}
