//! Domineering. A move leaves the separate regions of free cells, and reflections of a region count as one.

use std::sync::Arc;

use mexly_context::{Context, Player, Result, numbers_in};
use mexly_numbers::Int;
use mexly_rules::{Argument, Conventions, Move, MoveVisitor, Part, Pieces, Play, Position, Ruleset, Sum};

use super::board::{self, Board, Cells, Direction, Pictures, each};

const PICTURES: Pictures<1> = Pictures::new(
    *b".",
    b"#x",
    "write rows by columns, as in 2x3, or a picture such as ..#/... with . for a free cell and / between rows",
);

struct Domineering(Play);

pub(super) fn build(_: &[Argument], misere: bool, _: &Context) -> Result<Arc<dyn Ruleset>> {
    Ok(Arc::new(Domineering(if misere { Play::Misere } else { Play::Normal })))
}

fn dominoes(board: Board, free: Cells, player: Player) -> impl Iterator<Item = Cells> {
    let direction = if player == Player::Left { Direction::Up } else { Direction::Left };
    each(free).map(move |cell| cell | board.step(cell, direction) & free).filter(|domino| !domino.is_power_of_two())
}

/// The connected regions that have room for a domino, each on the least board that holds it.
fn regions(board: Board, mut free: Cells) -> Sum {
    let mut sum = Sum::default();
    while let Some(mut region) = each(free).next() {
        loop {
            let grown = Direction::ALL.iter().fold(region, |grown, &way| grown | board.step(grown, way) & free);
            if std::mem::replace(&mut region, grown) == grown {
                break;
            }
        }
        free ^= region;
        if !region.is_power_of_two() {
            sum.parts.push(Part { position: cropped(board, region), copies: 1 });
        }
    }
    sum
}

/// Every domino that `mover` can lay, though several may leave the same regions.
fn placements(from: &Sum, mover: Player) -> impl Iterator<Item = (Sum, String)> {
    board::in_words(from, move |position| {
        let (board, [free]) = Board::of(position);
        let words = |domino| each(domino).map(|cell| board.place(cell)).collect::<Vec<_>>().join(" and ");
        let placed = dominoes(board, free, mover);
        placed.map(|domino| (regions(board, free ^ domino), format!("cover {}", words(domino)))).collect()
    })
}

/// A connected region has no empty row inside it.
fn cropped(board: Board, region: Cells) -> Position {
    let rows = || board.rows(region).filter(|&row| row != 0);
    let (columns, height) = rows().fold((0, 0), |(columns, height), row| (columns | row, height + 1));
    let (margin, small) = (columns.trailing_zeros(), Board::new(columns.count_ones(), height));
    small.position([small.stacked(rows().rev().map(|row| row >> margin))])
}

/// Reads `ROWSxCOLUMNS`.
fn rectangle(text: &str) -> Option<Result<Position>> {
    let (rows, columns) = text.split_once(['x', 'X', '×'])?;
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let length = |text: &str| is_number(text.trim()).then(|| text.trim().parse().unwrap_or(usize::MAX));
    Some(Board::checked(length(columns)?, length(rows)?).map(|board| board.position([board.all()])))
}

impl Ruleset for Domineering {
    fn conventions(&self) -> Conventions {
        Conventions { play: self.0, partizan: true, splits: true, ..Conventions::default() }
    }

    fn for_each_move(&self, position: &[Int], player: Player, _: &Context, visit: MoveVisitor) -> Result<()> {
        let (board, [free]) = Board::of(position);
        dominoes(board, free, player).try_for_each(|domino| visit(regions(board, free ^ domino).into()))
    }

    fn normalize(&self, position: &mut Position) {
        Board::normalize::<1>(position);
    }

    fn parse_position(&self, text: &str, _: &Context) -> Result<Sum> {
        PICTURES.read(text, rectangle)
    }

    fn format_position(&self, sum: &Sum) -> String {
        PICTURES.write(sum)
    }

    fn pieces(&self, sum: &Sum) -> Pieces {
        board::drawn(&self.format_position(sum))
    }

    fn describe_move(&self, from: &Sum, to: &Sum, mover: Player) -> Option<String> {
        placements(from, mover).find(|(result, _)| result == to).map(|(_, words)| words)
    }

    /// The rows and columns of a domino's two cells.
    fn read_move(&self, from: &Sum, mover: Player, text: &str) -> Option<(Move, String)> {
        let numbers = Some(numbers_in(text)).filter(|numbers| numbers.len() >= 4)?;
        let mut named = placements(from, mover).filter(|(_, words)| numbers_in(words).ends_with(&numbers));
        named.next().filter(|_| named.next().is_none()).map(|(to, words)| (to.into(), words))
    }

    fn as_option(&self, sum: Sum) -> Sum {
        let boards = sum.parts.iter().map(|part| Board::of(&part.position));
        Sum { parts: boards.flat_map(|(board, [free])| regions(board, free).parts).collect() }
    }
}
