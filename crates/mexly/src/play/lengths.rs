//! How long each option makes the game last, when the winner hurries and the loser delays.
//!
//! Lengths only rank options that the solver has already judged.

use std::collections::VecDeque;

use foldhash::HashMap;
use mexly_context::{Context, Player, Result};
use mexly_rules::{Ending, Move, Ruleset, Sum};
use mexly_solve::Fate;
use mexly_solve::search::{Quota, Retrograde};

use super::options::{COPIES_OF_OPTIONS, bytes_of, listed, normalized};

/// Positions with a player to move, numbered in the order in which they are explored.
#[derive(Default)]
struct TurnNumbers {
    numbers: HashMap<(Sum, Player), u32>,
    unexplored: VecDeque<(Sum, Player)>,
    bytes: u64,
}

/// The length after each of `options`, if looking at about `budget` further moves shows it.
pub(super) fn lengths(
    ruleset: &dyn Ruleset,
    options: &[Move],
    replier: Player,
    mut budget: usize,
    context: &Context,
) -> Result<Vec<Option<u32>>> {
    context.check_memory(3 * bytes_of(options))?;
    let (mut turns, mut solved, conventions) = (TurnNumbers::default(), Retrograde::default(), ruleset.conventions());
    let roots = turns.number(ruleset, options, replier, context)?;
    for turn in 0.. {
        let Some((sum, mover)) = turns.unexplored.pop_front().filter(|_| budget > 0) else { break };
        context.check()?;
        let room = context.memory_limit().saturating_sub(turns.bytes).min(256 * COPIES_OF_OPTIONS * budget as u64);
        let moves = match listed(ruleset, &sum, mover, &context.clone().with_memory_limit(room)) {
            Err(error) if error.is_out_of_reach() => break,
            moves => turns.number(ruleset, &moves?, mover.opponent(), context)?,
        };
        budget = budget.saturating_sub(1 + moves.len());
        let endings = sum.parts.iter().filter(|_| moves.is_empty()).map(|part| ruleset.ending(&part.position, context));
        match endings.collect::<Result<Vec<_>>>()?.into_iter().flatten().find(|&ending| ending != Ending::Exhausted) {
            Some(ending) => solved.add_end(turn, Fate::from_win(ending.is_win_for(mover, conventions.play))),
            None => solved.add_options(turn, &moves, Quota::new(conventions, moves.len()))?,
        }
    }
    solved.settle(context)?;
    Ok(roots.into_iter().map(|root| solved.remoteness(root)).collect())
}

impl TurnNumbers {
    fn number(&mut self, ruleset: &dyn Ruleset, moves: &[Move], mover: Player, context: &Context) -> Result<Vec<u32>> {
        let (mover, mut ticker) = (if ruleset.conventions().partizan { mover } else { Player::Left }, context.ticker());
        let number = |option: &Move| {
            let (sum, next) = (normalized(ruleset, &option.to), self.numbers.len() as u32);
            self.bytes += 16;
            let number = *self.numbers.entry((sum, mover)).or_insert_with_key(|turn| {
                // The table and the queue both hold it, and both double as they grow.
                self.bytes += 3 * bytes_of(std::slice::from_ref(option)) as u64;
                self.unexplored.push_back(turn.clone());
                next
            });
            ticker.tick().map(|()| number)
        };
        moves.iter().map(number).collect()
    }
}
