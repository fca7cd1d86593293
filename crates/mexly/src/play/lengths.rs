//! How long each option makes the game last, when the winner hurries and the loser delays.
//!
//! Lengths only rank options that the solver has already judged.

use std::collections::VecDeque;

use foldhash::HashMap;
use mexly_context::{Context, Player, Result};
use mexly_rules::{Ending, Move, Play, Ruleset, Sum};

use super::options::{COPIES_OF_OPTIONS, bytes_of, listed};

#[derive(Default)]
struct Node {
    parents: Vec<usize>,
    /// How many more options must prove lost, or won, for the opponent.
    needs: [u64; 2],
    length: Option<u32>,
}

struct Search<'a> {
    ruleset: &'a dyn Ruleset,
    ids: HashMap<(Sum, Player), usize>,
    nodes: Vec<Node>,
    unexplored: VecDeque<(Sum, Player)>,
}

/// The length after each of `options`, if looking at about `budget` further moves shows it.
pub(super) fn lengths(
    ruleset: &dyn Ruleset,
    options: &[Move],
    replier: Player,
    mut budget: usize,
    context: &Context,
) -> Result<Vec<Option<u32>>> {
    let mut search = Search { ruleset, ids: HashMap::default(), nodes: Vec::new(), unexplored: VecDeque::new() };
    // Each node is held by the table and by the queue, and both double as they grow.
    let mut bytes = u64::try_from(3 * bytes_of(options)).unwrap_or(u64::MAX);
    context.check_memory(bytes.into())?;
    let mut ticker = context.ticker();
    let roots = options.iter().map(|option| ticker.tick().map(|()| search.id(option.to.clone(), replier)));
    let roots = roots.collect::<Result<Vec<usize>>>()?;
    let conventions = ruleset.conventions();
    // Each decided node, with whether its mover wins, in order of length.
    let mut decided = VecDeque::new();
    for id in 0.. {
        let Some((sum, mover)) = search.unexplored.pop_front().filter(|_| budget > 0) else { break };
        context.check()?;
        let room = context.memory_limit().saturating_sub(bytes).min(256 * COPIES_OF_OPTIONS * budget as u64);
        let moves = match listed(ruleset, &sum, mover, &context.clone().with_memory_limit(room)) {
            Err(error) if error.is_out_of_reach() => break,
            moves => moves?,
        };
        budget = budget.saturating_sub(1 + moves.len());
        let count = moves.len() as u64;
        for option in moves {
            ticker.tick()?;
            let size = 3 * bytes_of(std::slice::from_ref(&option)) as u64;
            let child = search.id(option.to, mover.opponent());
            bytes += if search.nodes[child].parents.is_empty() { size } else { 16 };
            search.nodes[child].parents.push(id);
        }
        let (to_win, to_lose) = (conventions.block.saturating_add(1), count.saturating_sub(conventions.block));
        let needs =
            if conventions.play == Play::Misere { [to_win.min(count), to_lose.max(1)] } else { [to_win, to_lose] };
        search.nodes[id].needs = needs;
        if needs.contains(&0) {
            let endings = sum.parts.iter().map(|part| ruleset.ending(&part.position, context));
            let endings = endings.collect::<Result<Vec<_>>>()?;
            let ending = endings.into_iter().flatten().find(|&ending| ending != Ending::Exhausted);
            search.nodes[id].length = Some(0);
            decided.push_back((id, 0, ending.unwrap_or(Ending::Exhausted).is_win_for(mover, conventions.play)));
        }
    }
    while let Some((id, length, wins)) = decided.pop_front() {
        ticker.tick()?;
        for parent in std::mem::take(&mut search.nodes[id].parents) {
            let node = &mut search.nodes[parent];
            if node.length.is_none() {
                node.needs[usize::from(wins)] -= 1;
                if node.needs.contains(&0) {
                    node.length = Some(length + 1);
                    decided.push_back((parent, length + 1, !wins));
                }
            }
        }
    }
    Ok(roots.into_iter().map(|root| search.nodes[root].length).collect())
}

impl Search<'_> {
    /// Ids are given in the order in which nodes are explored.
    fn id(&mut self, mut sum: Sum, mover: Player) -> usize {
        sum.parts.iter_mut().for_each(|part| self.ruleset.normalize(&mut part.position));
        sum.sort();
        let mover = if self.ruleset.conventions().partizan { mover } else { Player::Left };
        *self.ids.entry((sum, mover)).or_insert_with_key(|key| {
            self.unexplored.push_back(key.clone());
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }
}
