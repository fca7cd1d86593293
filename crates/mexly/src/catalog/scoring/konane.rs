//! Scoring Konane and Diskonnect, which differ only in how play ends.

use std::sync::Arc;

use foldhash::HashSet;
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Argument, Conventions, Move, Play, Position, Ruleset, Sum};
use mexly_values::favouring;

use crate::catalog::partizan::board::{self, Board, Cells, Direction, Pictures, each};

const PICTURES: Pictures<2> = Pictures {
    marks: ['x', 'o'],
    unmarked: &['.'],
    help: "write a picture such as xo./.ox, with x for Left, o for Right, . for an empty cell and / between rows",
};

type Stones = ByPlayer<Cells>;

struct Konane {
    forfeits_insecure: bool,
}

pub(super) fn build_konane(_: &[Argument], misere: bool) -> Result<Arc<dyn Ruleset>> {
    build(Konane { forfeits_insecure: false }, misere)
}

pub(super) fn build_diskonnect(_: &[Argument], misere: bool) -> Result<Arc<dyn Ruleset>> {
    build(Konane { forfeits_insecure: true }, misere)
}

fn build(game: Konane, misere: bool) -> Result<Arc<dyn Ruleset>> {
    if misere {
        return Err(Error::input("a scoring game has no misere form").help("leave out --misere"));
    }
    Ok(Arc::new(game))
}

/// Visits the stones after each move of `player`, a stop after every jump included.
#[inline]
fn for_each_jump(
    board: Board,
    stones: Stones,
    player: Player,
    mut visit: impl FnMut(Stones) -> Result<()>,
) -> Result<()> {
    let (enemy, empty) = (stones[player.opponent()], !(stones[player] | stones[player.opponent()]));
    let has_room =
        |way: &Direction| (if matches!(way, Direction::Up | Direction::Down) { board.height } else { board.width }) > 2;
    for direction in Direction::ALL.into_iter().filter(has_room) {
        let landings = |from| board.step(board.step(from, direction) & enemy, direction) & empty;
        if landings(stones[player]) == 0 {
            continue;
        }
        for mut stone in each(stones[player]) {
            let mut after = stones;
            while let landing @ 1.. = landings(stone) {
                after[player] ^= stone | landing;
                after[player.opponent()] ^= board.step(stone, direction);
                stone = landing;
                visit(after)?;
            }
        }
    }
    Ok(())
}

/// The stones of `owner` that some run of the opponent's moves captures.
fn insecure(board: Board, stones: Stones, owner: Player, context: &Context) -> Result<Cells> {
    let (mut pending, mut seen) = (Vec::new(), HashSet::default());
    let (mut next, mut captured, mut ticker) = (Some(stones), 0, context.ticker());
    while let Some(before) = next.filter(|_| captured != stones[owner]) {
        ticker.tick()?;
        context.check_memory((4 * seen.len() * size_of::<Stones>()) as u128)?;
        for_each_jump(board, before, owner.opponent(), |after| {
            captured |= stones[owner] ^ after[owner];
            pending.extend(seen.insert(after).then_some(after));
            Ok(())
        })?;
        next = pending.pop();
    }
    Ok(captured)
}

impl Ruleset for Konane {
    fn conventions(&self) -> Conventions {
        Conventions { play: Play::Scoring, partizan: true, ..Conventions::default() }
    }

    fn for_each_move(
        &self,
        position: &[Int],
        player: Player,
        _: &Context,
        visit: &mut dyn FnMut(Move) -> Result<()>,
    ) -> Result<()> {
        let (board, stones) = Board::of(position);
        for_each_jump(board, ByPlayer(stones), player, |after| {
            let captured = ByPlayer(stones)[player.opponent()] ^ after[player.opponent()];
            visit(Move { to: board.position(after.0).into(), score: captured.count_ones().into() })
        })
    }

    fn final_score(&self, position: &[Int], stuck: Player, context: &Context) -> Result<Int> {
        let (board, stones) = Board::of(position);
        let lost = if self.forfeits_insecure { insecure(board, ByPlayer(stones), stuck, context)? } else { 0 };
        Ok(favouring(stuck.opponent(), Int::from(lost.count_ones())))
    }

    fn normalize(&self, position: &mut Position) {
        Board::normalize::<2>(position);
    }

    fn parse_position(&self, text: &str, _: &Context) -> Result<Sum> {
        PICTURES.read(text, |_| None)
    }

    fn format_position(&self, sum: &Sum) -> String {
        PICTURES.write(sum)
    }

    fn describe_move(&self, from: &Sum, to: &Sum) -> Option<String> {
        board::describe(from, to, |position| {
            let (board, stones) = Board::of(position);
            let (stones, mut moves) = (ByPlayer(stones), Vec::new());
            let listed = Player::BOTH.into_iter().try_for_each(|player| {
                for_each_jump(board, stones, player, |after| {
                    let [start, end] = [stones[player] & !after[player], after[player] & !stones[player]];
                    let words = format!("jump from {} to {}", board.place(start), board.place(end));
                    moves.push((board.position(after.0).into(), words));
                    Ok(())
                })
            });
            listed.map(|()| moves).unwrap_or_default()
        })
    }
}
