//! Hanoi as a [`Ruleset`].
//!
//! In scoring play the lead is part of the position, since whether a player wants the game to end
//! depends on it. The game is then one of wins and losses, like normal play.

use mexly_context::{Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Conventions, Ending, MoveVisitor, Pieces, Play, Position, Ruleset, Sum};

use super::board::{DiskState, Hanoi, HanoiPosition};

/// What an answer holds for each disk: a position, two moves for each player, and the plans.
const BYTES_PER_DISK: u128 = 7 * size_of::<Int>() as u128;

/// A taller tower is shown in its notation.
const MOST_DISKS_DRAWN: usize = 12;

/// A position is the last disk or 0, whether the largest must move, the mover's lead as its
/// positive and negative parts, and then the peg of each disk.
impl From<&HanoiPosition> for Sum {
    fn from(HanoiPosition { state, lead }: &HanoiPosition) -> Self {
        let (ahead, behind) = (lead.clone().max(Int::ZERO), (-lead).max(Int::ZERO));
        let head = [state.last.unwrap_or(0).into(), state.largest_must_move.into(), ahead, behind];
        head.into_iter().chain(state.pegs.iter().map(|&peg| peg.into())).collect::<Position>().into()
    }
}

impl From<&[Int]> for HanoiPosition {
    fn from(position: &[Int]) -> Self {
        const OWN: &str = "a Hanoi position comes from its own ruleset";
        let ([last, largest_must_move, ahead, behind], pegs) = position.split_first_chunk().expect(OWN);
        let state = DiskState {
            pegs: pegs.iter().map(|peg| peg.try_into().expect(OWN)).collect(),
            last: last.try_into().ok().filter(|&disk| disk > 0),
            largest_must_move: largest_must_move.is_one(),
        };
        Self { state, lead: ahead - behind }
    }
}

impl HanoiPosition {
    pub(super) fn of(sum: &Sum) -> Option<Self> {
        sum.single().map(|position| position.as_slice().into())
    }
}

impl Ruleset for Hanoi {
    fn conventions(&self) -> Conventions {
        let play = if self.misere { Play::Misere } else { Play::Normal };
        Conventions { play, ends_whole_sum: true, ..Conventions::default() }
    }

    fn ending(&self, position: &[Int], _context: &Context) -> Result<Option<Ending>> {
        let HanoiPosition { state, lead } = position.into();
        let is_tie = lead.is_zero() && self.weights.is_some();
        let ending = if lead > Int::ZERO { Ending::Sudden } else { Ending::Exhausted };
        Ok((state.is_over() && !is_tie).then_some(ending))
    }

    fn for_each_move(&self, position: &[Int], _: Player, _: &Context, visit: MoveVisitor) -> Result<()> {
        let turn = HanoiPosition::from(position);
        if turn.state.is_over() {
            // A tie. No ending says that nobody has won, so the position repeats, which is a draw.
            return visit(Sum::from(&turn).into());
        }
        self.moves(&turn.state).try_for_each(|(step, _)| visit(Sum::from(&self.play(&turn, step)).into()))
    }

    fn parse_position(&self, text: &str, context: &Context) -> Result<Sum> {
        context.check_memory(self.disks as u128 * BYTES_PER_DISK)?;
        self.parse_turn(text).map(|turn| Sum::from(&turn)).map_err(|error| error.in_text("position", text))
    }

    fn format_position(&self, sum: &Sum) -> String {
        let copies = sum.parts.iter().flat_map(|part| (0..part.copies).map(|_| part.position.as_slice()));
        copies.map(|position| self.format_turn(&position.into())).collect::<Vec<_>>().join(" + ")
    }

    fn pieces(&self, sum: &Sum) -> Pieces {
        let sizes = |stack: Vec<u32>| stack.into_iter().map(|disk| disk as usize).collect();
        match HanoiPosition::of(sum).filter(|_| self.disks <= MOST_DISKS_DRAWN) {
            Some(turn) => Pieces::Pegs(turn.state.stacks(self.pegs).into_iter().map(sizes).collect()),
            None => Pieces::Rows(vec![self.format_position(sum)]),
        }
    }

    fn describe_move(&self, from: &Sum, to: &Sum, _mover: Player) -> Option<String> {
        let (from, to) = (HanoiPosition::of(from)?.state, HanoiPosition::of(to)?.state);
        if from.is_over() {
            return Some("accept the tie".to_owned());
        }
        self.moves(&from).find(|(_, next)| *next == to).map(|(step, _)| format!("move {step}"))
    }
}
