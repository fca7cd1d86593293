//! How many moves a game lasts, if the winner hurries and the loser delays.

mod compiled;
mod graph;
mod value;

use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Play, Ruleset, Sum};

use self::compiled::RemotenessCodes;
use self::graph::TurnGraph;
pub use self::value::Remoteness;
use super::space::{Grain, PositionSpace};
use super::{DepthFirst, Ends, Quota, Theory};
use crate::Fate;
use crate::cell_memo::CellMemo;

pub fn check_remoteness(ruleset: &dyn Ruleset) -> Result<()> {
    match ruleset.conventions().play {
        Play::Scoring => Err(Error::input("a scoring game has no remoteness, since its players want points")),
        Play::Normal | Play::Misere => Ok(()),
    }
}

/// The remoteness of each of `sums`, and the name of the method. Either all are single positions of one length, or
/// `are_single` is false.
pub fn remoteness(
    ruleset: &dyn Ruleset,
    sums: &mut dyn Iterator<Item = Result<Sum>>,
    are_single: bool,
    context: &Context,
) -> Result<(Vec<ByPlayer<Remoteness>>, &'static str)> {
    check_remoteness(ruleset)?;
    let conventions = ruleset.conventions();
    let grain = if are_single && !conventions.splits { Grain::Component } else { Grain::WholeSum };
    let space = PositionSpace { ruleset, grain, context };
    let may_compile = grain == Grain::Component && !conventions.partizan && conventions.block == 0;
    let mut compiled = may_compile.then(|| CellMemo::new(ruleset, RemotenessCodes::new(conventions.play)));
    let (mut ending, mut endless) = (DepthFirst::<Lengths>::default(), TurnGraph::new(space));
    let (mut found, mut open, mut method) = (Vec::new(), Vec::new(), "compiled moves");
    for sum in sums {
        let sum = sum?;
        if let (Some(memo), Some(position)) = (&mut compiled, sum.single())
            && let Some(code) = memo.code(position, context)?
        {
            found.push(ByPlayer::both(RemotenessCodes::decode(code)));
            continue;
        }
        let position = space.encode(sum)?;
        let known = ending.value_of_encoded(space, &position)?;
        if known.is_none() {
            open.push((found.len(), endless.turns_at(&position)?));
        }
        found.push(known.unwrap_or_default());
        method = "plain search";
    }
    if !open.is_empty() {
        drop(ending);
        let all = endless.solve(&Vec::from_iter(open.iter().flat_map(|(_, turns)| turns.0)))?;
        open.into_iter().for_each(|(place, turns)| found[place] = ByPlayer(turns.0.map(|turn| all[turn as usize])));
        method = "search backward from the ends";
    }
    Ok((found, method))
}

/// Remoteness where every line of play ends.
struct Lengths;

impl Theory for Lengths {
    type Value = ByPlayer<Remoteness>;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[Self::Value]>, ends: Ends<'_>) -> Result<Self::Value> {
        let of = |mover: Player| {
            if let Some(ending) = ends.ending {
                return Remoteness::new(ending.is_win_for(mover, ends.conventions.play), 0);
            }
            let replies =
                |fate| options[mover].iter().map(|it| it[mover.opponent()]).filter(move |it| it.fate() == fate);
            let quota = Quota::new(ends.conventions, options[mover].len());
            let is_win = replies(Fate::Lose).count() as u64 >= quota.to_win;
            let (fate, needed) = if is_win { (Fate::Lose, quota.to_win) } else { (Fate::Win, quota.to_lose) };
            // The game lasts until the last of the options that decide it, taken from the shortest up.
            let mut lengths = Vec::from_iter(replies(fate).filter_map(Remoteness::moves));
            let last = (needed as usize).checked_sub(1).map(|last| *lengths.select_nth_unstable(last).1);
            Remoteness::new(is_win, last.map_or(0, |moves| moves + 1))
        };
        Ok(if ends.conventions.partizan { ByPlayer::from_fn(of) } else { ByPlayer::both(of(Player::Left)) })
    }

    fn to_numbers(value: &Self::Value) -> impl AsRef<[Int]> {
        value.0.map(|own| Int::from(own.moves().unwrap_or(0)) * 2 + u8::from(own.fate() == Fate::Win))
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<Self::Value> {
        let read = |number: &Int| u32::try_from(number / 2).ok().map(|moves| Remoteness::new(number % 2u8 == 1, moves));
        Some(ByPlayer([read(numbers.first()?)?, read(numbers.get(1)?)?]))
    }
}
