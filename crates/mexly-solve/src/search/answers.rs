//! Finds a position's winning moves, given any way to look up its options.

use foldhash::HashSet;
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Move, Ruleset, Sum, distinct, sum_options};
use mexly_values::favouring;

use crate::{Fate, Solution, WinningMove};

/// Under `block`, every winning move needs all of its own options looked up. Listing stops here.
const MOST_BLOCK_LOOKUPS: usize = 1 << 22;

/// Solves a sum in a game with Grundy values, from the value of any one position.
pub fn by_values(
    ruleset: &dyn Ruleset,
    sum: &Sum,
    context: &Context,
    mut value_of: impl FnMut(&[Int]) -> Result<Int>,
) -> Result<Solution> {
    let mut total_of = |sum: &Sum| -> Result<Int> {
        let mut odd = sum.parts.iter().filter(|part| part.copies % 2 == 1);
        odd.try_fold(Int::ZERO, |total, part| Ok(total ^ value_of(&part.position)?))
    };
    let total = total_of(sum)?;
    let (mut moves, mut more_moves) = (Vec::new(), false);
    let mut tried = HashSet::default();
    for (index, part) in sum.parts.iter().enumerate().filter(|_| !total.is_zero()) {
        let wanted = total_of(&part.position.clone().into())? ^ &total;
        if more_moves || !tried.insert(&part.position) || ruleset.ending(&part.position, context)?.is_some() {
            continue;
        }
        let walk = ruleset.for_each_move(&part.position, Player::Left, context, &mut |option| {
            if total_of(&option.to)? == wanted {
                moves.push(Move::from(sum.replacing(index, &option.to)));
                // Moves may repeat. Each holds a copy of the sum, so a long sum gets fewer listed.
                more_moves = moves.len() * sum.parts.len().max(16) > 64 * Solution::MOST_MOVES;
            }
            if more_moves { Err(Error::too_large("the list of moves is full")) } else { Ok(()) }
        });
        walk.or_else(|error| if more_moves { Ok(()) } else { Err(error) })?;
    }
    let mut solution = Solution::impartial(Fate::from_win(!total.is_zero()), Some(total), Vec::new());
    solution.more_moves = more_moves;
    distinct(moves).into_iter().for_each(|option| solution.add_move(Player::Left, option.to.into()));
    solution.moves[Player::Right] = solution.moves[Player::Left].clone();
    Ok(solution)
}

/// Solves a sum from the fate of the player to move in any sum.
pub fn by_fates(
    ruleset: &dyn Ruleset,
    sum: &Sum,
    context: &Context,
    mut fate_of: impl FnMut(&Sum, Player) -> Result<Fate>,
) -> Result<Solution> {
    let conventions = ruleset.conventions();
    let mut solution = Solution::default();
    for &mover in conventions.players() {
        solution.first[mover] = fate_of(sum, mover)?;
        if solution.first[mover] != Fate::Win {
            continue;
        }
        let mut block_lookups = 0;
        for option in sum_options(ruleset, sum, mover, context)? {
            match fate_of(&option.to, mover.opponent())? {
                Fate::Lose if block_lookups <= MOST_BLOCK_LOOKUPS => {}
                Fate::Lose | Fate::Unknown => {
                    solution.more_moves = true;
                    continue;
                }
                Fate::Win | Fate::Draw => continue,
            }
            let mut block = Vec::new();
            if conventions.block > 0 {
                for reply in sum_options(ruleset, &option.to, mover.opponent(), context)? {
                    block_lookups += 1;
                    block.extend((fate_of(&reply.to, mover)? != Fate::Win).then_some(reply.to));
                }
            }
            solution.add_move(mover, WinningMove { to: option.to, block });
        }
    }
    if !conventions.partizan {
        solution.first = ByPlayer::both(solution.first[Player::Left]);
        solution.moves[Player::Right] = solution.moves[Player::Left].clone();
    }
    Ok(solution)
}

/// Solves a sum in scoring play, from the stops of any sum.
pub fn by_stops(
    ruleset: &dyn Ruleset,
    sum: &Sum,
    context: &Context,
    mut stops_of: impl FnMut(&Sum) -> Result<ByPlayer<Int>>,
) -> Result<Solution> {
    let stops = stops_of(sum)?;
    let first = ByPlayer::from_fn(|starter| Fate::from_lead(starter, &stops[starter]));
    let mut solution = Solution { first, stops: Some(stops), ..Solution::default() };
    for mover in Player::BOTH {
        for option in sum_options(ruleset, sum, mover, context)? {
            let lead = favouring(mover, option.score) + &stops_of(&option.to)?[mover.opponent()];
            solution.add_scored_move(mover, option.to, &lead);
        }
    }
    Ok(solution)
}

/// An option has no value although its position has one, which only moves that are computed outside mexly can cause.
pub(crate) fn moves_changed() -> Error {
    Error::input("the game's moves changed between two looks at a position")
}
