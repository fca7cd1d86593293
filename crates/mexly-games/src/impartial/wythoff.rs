//! The a-Wythoff game, and the games that add moves to it: Fraenkel-Ozery and the Beatty games.

use std::iter::successors;

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::ops::Abs;

use super::moves::Moves;
use super::pairs::Pairs;
use super::valued::{self, Valued};
use super::words::{brief, pair};
use super::{integer_parameter, range_from_one};
use mexly_engine::{Answer, Question};

/// Up to this heap, every adjoined P-position is tried as a move.
const LARGEST_LISTED: u32 = 100_000;

pub(super) fn wythoff(question: Question) -> Result<Option<Answer>> {
    answer(question, positive_parameter(question, "a").and_then(Queen::wythoff))
}

pub(super) fn fraenkel_ozery(question: Question) -> Result<Option<Answer>> {
    answer(question, Queen::fraenkel_ozery(question))
}

pub(super) fn beatty_invariant(question: Question) -> Result<Option<Answer>> {
    answer(question, positive_parameter(question, "k").and_then(Queen::beatty_invariant))
}

pub(super) fn answer(question: Question, queen: Option<Queen>) -> Result<Option<Answer>> {
    queen.map_or(Ok(None), |queen| valued::answer(question, &queen, queen.theorem))
}

fn positive_parameter<'a>(question: Question<'a>, name: &str) -> Option<&'a Int> {
    integer_parameter(question, name).filter(|&value| *value >= Int::ONE)
}

pub(super) struct Queen {
    losing: Pairs,
    /// The amounts taken from both heaps differ by less than this.
    band: Int,
    extra: Extra,
    theorem: &'static str,
}

/// The moves beyond those of the a-Wythoff game.
enum Extra {
    None,
    FirstPair,
    AllPairs(Box<Pairs>),
    Recurrences,
}

impl Queen {
    pub fn wythoff(a: &Int) -> Option<Self> {
        let general = "The Beatty pairs of the a-Wythoff game (Fraenkel, 1982)";
        let theorem = if a.is_one() { "The Wythoff pairs (Wythoff, 1907)" } else { general };
        Some(Self { losing: Pairs::wythoff(a)?, band: a.clone(), extra: Extra::None, theorem })
    }

    fn beatty_invariant(k: &Int) -> Option<Self> {
        let theorem = "The Beatty pairs of [1; k, 1, k, ...] (Larsson and Weimerskirch, arXiv:1302.0271)";
        Some(Self { losing: Pairs::alternating(k)?, band: k.clone(), extra: Extra::Recurrences, theorem })
    }

    fn fraenkel_ozery(question: Question) -> Option<Self> {
        let a = positive_parameter(question, "a").filter(|a| !a.is_one())?;
        let range = range_from_one(question, "pairs")?;
        let extra = match &range.last {
            Some(last) if *last == range.first => Extra::FirstPair,
            None if *a == 2.into() => Extra::AllPairs(Box::new(Pairs::wythoff(a)?)),
            _ => return None,
        };
        let theorem = "The P-positions of a-Wythoff with adjoined moves (our reading of Fraenkel and Ozery, 1998)";
        Some(Self { losing: Pairs::with_upper((a + 2u8).into())?, band: a.clone(), extra, theorem })
    }

    /// Adds the moves that take `s` from one heap and `t` from the other, if they win.
    fn try_vector(&self, position: &[Int], s: &Int, t: &Int, moves: &mut Moves) {
        for (from_x, from_y) in [(s, t), (t, s)] {
            let (x, y) = (&position[0] - from_x, &position[1] - from_y);
            if x >= Int::ZERO && y >= Int::ZERO && self.losing.contains(&x, &y) {
                moves.add([x, y]);
            }
        }
    }

    fn extra_moves(&self, position: &[Int], moves: &mut Moves) -> Result<()> {
        let (smaller, larger) = ((&position[0]).min(&position[1]), (&position[0]).max(&position[1]));
        let fits = |s: &Int, t: &Int| s <= smaller && t <= larger;
        let k = &self.band;
        match &self.extra {
            Extra::None => {}
            Extra::AllPairs(pairs) if *smaller <= LARGEST_LISTED.into() => {
                for [s, t] in (1u32..).map(|n| pairs.nth(&n.into())).take_while(|[s, t]| fits(s, t)) {
                    self.try_vector(position, &s, &t, moves);
                }
            }
            // The game with the first pair alone has the same P-positions, so a win needs no other.
            Extra::FirstPair | Extra::AllPairs(_) => {
                self.try_vector(position, &Int::ONE, &(k + Int::ONE), moves);
                moves.incomplete |= matches!(self.extra, Extra::AllPairs(_));
            }
            Extra::Recurrences => {
                for i in (1u64..).map(Int::from).take_while(|i| i < k) {
                    let step = |(f, g): &(Int, Int)| (f + g, k * (f + g) + g + &i);
                    let sums = successors(Some(step(&(Int::ZERO, &i + Int::ONE))), |last| Some(step(last)));
                    let mut vectors = sums.map(|(f, g)| (f, g - Int::ONE)).take_while(|(s, t)| fits(s, t)).peekable();
                    // Later families start with larger moves still.
                    if vectors.peek().is_none() {
                        break;
                    }
                    for (s, t) in vectors {
                        if moves.are_enough()? {
                            return Ok(());
                        }
                        self.try_vector(position, &s, &t, moves);
                    }
                }
            }
        }
        Ok(())
    }

    fn formula(&self) -> String {
        let Pairs { lower, upper, .. } = &self.losing;
        match (&self.extra, lower.is_rational()) {
            (_, true) => format!("(n + floor((n - 1)/{}), {upper}*n) for n >= 1, and (0, 0)", &self.band + Int::ONE),
            (Extra::None, _) if self.band.is_one() => "(floor(n*phi), floor(n*phi) + n) for n >= 0".into(),
            _ => format!("(floor(n*alpha), floor(n*beta)) for n >= 0, with alpha = {lower} and beta = {upper}"),
        }
    }
}

impl Valued for Queen {
    fn value(&self, position: &[Int]) -> Result<Option<Int>> {
        Ok(self.losing.contains(&position[0], &position[1]).then_some(Int::ZERO))
    }

    fn moves_to(&self, position: &[Int], _: &Int, moves: &mut Moves) -> Result<()> {
        let (x, y) = (&position[0], &position[1]);
        let partner = |heap| moves.question.context.check().map(|()| self.losing.partner(heap).1);
        let (with_x, with_y) = (partner(x)?, partner(y)?);
        if with_x < *y {
            moves.add([x.clone(), with_x]);
        }
        if with_y < *x {
            moves.add([with_y, y.clone()]);
        }
        for [smaller, larger] in self.losing.near_difference(&(x - y).abs()) {
            moves.question.context.check()?;
            for (to_x, to_y) in [(&smaller, &larger), (&larger, &smaller)] {
                if to_x < x && to_y < y && ((x - to_x) - (y - to_y)).abs() < self.band {
                    moves.add([to_x.clone(), to_y.clone()]);
                }
            }
        }
        self.extra_moves(position, moves)
    }

    fn why(&self, position: &[Int], value: Option<&Int>) -> String {
        let (x, y) = (&position[0], &position[1]);
        let (n, partner) = self.losing.partner(x);
        match value {
            Some(_) => format!("{} is losing pair number {}.", pair(x, y), brief(&n)),
            None => format!("{} is not a losing pair: {} goes with {}.", pair(x, y), brief(x), brief(&partner)),
        }
    }

    fn explain(&self, position: &[Int], value: Option<&Int>) -> Result<Vec<String>> {
        let mut lines = vec![
            format!("The losing pairs are {}, in either order.", self.formula()),
            "Every number is in exactly one pair, and no move leads from one pair to another.".into(),
        ];
        let (x, y) = (&position[0], &position[1]);
        for (heap, other) in [(x, y), (y, x)].into_iter().take(if value.is_some() || x == y { 1 } else { 2 }) {
            let (n, partner) = self.losing.partner(heap);
            let [smaller, larger] = self.losing.nth(&n);
            let consequence = match partner.cmp(other) {
                std::cmp::Ordering::Less => format!("so {} can be lowered to {}", brief(other), brief(&partner)),
                std::cmp::Ordering::Equal => "which is this position, so every move leaves the pairs".into(),
                std::cmp::Ordering::Greater => format!("but {} cannot be raised to {}", brief(other), brief(&partner)),
            };
            let both = pair(&smaller, &larger);
            lines.push(format!("{} is in pair {}, {both}, {consequence}.", brief(heap), brief(&n)));
        }
        if value.is_some() {
            return Ok(lines);
        }
        let (smaller, larger) = (x.min(y), x.max(y));
        let difference = larger - smaller;
        let reached = |[a, b]: &[Int; 2]| a < smaller && b < larger && (b - a - &difference).abs() < self.band;
        let rest = self.losing.near_difference(&difference).find(reached).map(|[a, b]| {
            format!(" and the pair {} by {}, so taking from both heaps reaches it", pair(&a, &b), brief(&(&b - &a)))
        });
        let rest = rest.as_deref().unwrap_or(", and no smaller pair matches that");
        lines.push(format!("The heaps differ by {}{rest}.", brief(&difference)));
        if !matches!(self.extra, Extra::None) {
            lines.push("Where those moves all fail, one of the added moves reaches a pair.".into());
        }
        Ok(lines)
    }
}
