//! The options of a position or a sum, as a set.

use mexly_context::{Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bytes_of;

use crate::limits::MOST_OPTIONS;
use crate::{Ending, Move, Ruleset, Sum};

/// The distinct moves of `player`, in increasing order of their results. None where play is over.
pub fn options(ruleset: &dyn Ruleset, position: &[Int], player: Player, context: &Context) -> Result<Vec<Move>> {
    sum_options(ruleset, &crate::Position::from(position).into(), player, context)
}

/// The distinct moves of `player` in a sum, with its components kept in their order.
pub fn sum_options(ruleset: &dyn Ruleset, sum: &Sum, player: Player, context: &Context) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    let mut bytes = 0;
    for (index, part) in sum.parts.iter().enumerate() {
        match ruleset.ending(&part.position, context)? {
            None => {}
            Some(Ending::Exhausted) => continue,
            Some(_) => return Ok(Vec::new()),
        }
        ruleset.for_each_move(&part.position, player, context, &mut |mut option| {
            if sum.single().is_none() {
                option.to = sum.replacing(index, &option.to);
            }
            bytes += option.to.bytes();
            moves.push(option);
            check_option_count(moves.len())?;
            context.check_memory(bytes as u128)
        })?;
    }
    Ok(distinct(moves))
}

/// Fails once one position has too many options to list.
pub fn check_option_count(count: usize) -> Result<()> {
    if count > MOST_OPTIONS {
        return Err(Error::too_large(format!("a position has more than {MOST_OPTIONS} options, too many to search")));
    }
    Ok(())
}

/// Sorts moves, and keeps the first of those that differ only in the order of their components.
pub fn distinct(mut moves: Vec<Move>) -> Vec<Move> {
    if moves.iter().any(|option| option.to.parts.len() > 1) {
        let mut keyed: Vec<(Move, Move)> = moves.into_iter().map(|option| (option.clone(), option)).collect();
        keyed.iter_mut().for_each(|(key, _)| key.to.sort());
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        keyed.dedup_by(|a, b| a.0 == b.0);
        moves = keyed.into_iter().map(|(_, option)| option).collect();
    }
    moves.sort_unstable();
    moves.dedup();
    moves
}

impl Sum {
    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let part = |part: &crate::Part| size_of::<crate::Part>() + part.position.iter().map(bytes_of).sum::<usize>();
        self.parts.iter().map(part).sum()
    }
}
