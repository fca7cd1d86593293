//! Theories from outside the crate, and the two searches against each other.

use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Conventions, Position, Rules, options};
use mexly_solve::Fate;
use mexly_solve::search::{DepthFirst, Ends, Quota, Retrograde, Theory};

/// How long normal play lasts if the winner hurries and the loser delays. It is odd where the player to move wins.
struct Remoteness;

impl Theory for Remoteness {
    type Value = u32;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[u32]>, _: Ends<'_>) -> Result<u32> {
        let options = || options[Player::Left].iter();
        Ok(options().filter(|&length| length % 2 == 0).min().or(options().max()).map_or(0, |length| length + 1))
    }

    fn to_numbers(length: &u32) -> impl AsRef<[Int]> {
        [Int::from(*length)]
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<u32> {
        numbers.first()?.try_into().ok()
    }
}

#[test]
fn remoteness_is_the_same_from_the_start_and_from_the_ends() {
    let (mut random, context, mut longest) = (fastrand::Rng::with_seed(1), Context::default(), 0);
    for _ in 0..50 {
        let [a, b, c] = [(); 3].map(|()| random.u8(1..9));
        let text = format!("game g(n); move (n - k) for k in {{{a}, {b}}}; move (n/2) if n % 9 == {c}");
        let (rules, mut heaps) = (Rules::parse(&text).unwrap(), Vec::from_iter(0..60u32));
        let (mut forward, mut backward) = (DepthFirst::<Remoteness>::default(), Retrograde::default());
        random.shuffle(&mut heaps);
        for &heap in &heaps {
            let moves = options(&rules, &[heap.into()], Player::Left, &context).unwrap();
            let turns = Vec::from_iter(moves.iter().map(|to| u32::try_from(&to.to.parts[0].position[0]).unwrap()));
            backward.add_options(heap, &turns, Quota::new(Conventions::default(), turns.len())).unwrap();
        }
        backward.settle(&context).unwrap();
        for heap in heaps {
            let length = forward.value(&rules, &[heap.into()], &mut (), &context).unwrap().unwrap();
            let expected = (Fate::from_win(length % 2 == 1), Some(length));
            assert_eq!((backward.fate(heap), backward.remoteness(heap)), expected, "{text} at {heap}");
            longest = longest.max(length);
        }
    }
    assert!(longest > 20);
}

/// The value of a position at which play is over is its final score.
struct FinalScore;

impl Theory for FinalScore {
    type Value = Int;
    type Store = ();

    fn of_options((): &mut (), _: ByPlayer<&[Int]>, ends: Ends<'_>) -> Result<Int> {
        (ends.final_score)(Player::Left)
    }

    fn to_numbers(score: &Int) -> impl AsRef<[Int]> {
        std::slice::from_ref(score)
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<Int> {
        numbers.first().cloned()
    }
}

#[test]
fn positions_of_any_size_are_told_apart_and_come_back_whole() {
    let text = "game g(x, y, z); play scoring; move (x - 1, y, z) if x == y + z + 2^80; end score x + 2^80*y + 2^160*z";
    let (rules, context) = (Rules::parse(text).unwrap(), Context::default());
    let (mut search, mut random) = (DepthFirst::<FinalScore>::default(), fastrand::Rng::with_seed(1));
    for _ in 0..20_000 {
        let most_bits = [1, 12, 30, 70][random.usize(..4)];
        let position: Position =
            (0..3).map(|_| Int::from(random.u128(..) >> 1 >> (127 - random.usize(..=most_bits)))).collect();
        let expected = &position[0] + (&position[1] << 80) + (&position[2] << 160);
        assert_eq!(search.value(&rules, &position, &mut (), &context).unwrap(), Some(expected));
    }
}
