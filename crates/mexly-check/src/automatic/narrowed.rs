//! Outside the classical systems, a move is too large to be read whole. But who wins in normal play turns only on the
//! moves into the P-positions, and those are few. What holds of all moves is shown in base 2.

use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Expr, MoveRule, Play, Rules};

use super::game::{GameAutomata, existing};
use super::machine::{AutomatonBuilder, Machine, Track};
use super::reader::ExprReader;
use crate::Verdict;

pub fn can_be_narrowed(rules: &Rules, system: Numeration) -> bool {
    let is_loop_free = |rule: &MoveRule| !rule.splits() && rule.loop_free().is_some();
    !system.is_classical() && rules.play == Play::Normal && rules.moves.iter().all(is_loop_free)
}

impl<'a> GameAutomata<'a> {
    /// With only the moves into `losing`, once `ranks` have shown that play ends.
    pub fn narrowed(
        reader: &'a ExprReader<'a>,
        rules: &'a Rules,
        here: &'a [Track],
        losing: &Machine,
        ranks: &[Expr],
    ) -> Verdict<Self> {
        let (builder, everywhere) = (reader.builder, Machine::constant(true));
        let binary = ExprReader::new(AutomatonBuilder { system: Numeration::BINARY, ..builder }, Vec::new());
        let tracks = binary.fresh_tracks(here.len())?;
        let whole = GameAutomata::new(&binary, rules, &tracks, &everywhere)?;
        whole.check_termination(ranks)?;

        let existing = existing(reader, rules, here)?;
        let (mut game, parts) = Self::without_moves(reader, rules, here, &existing)?;
        let targets = builder.moved(&builder.and(losing, &existing)?, here, &game.there);
        let within = builder.and(&game.open, &targets)?;
        'rules: for (index, rule) in rules.moves.iter().enumerate() {
            // Mirror images are often the same moves in other words.
            for earlier in &whole.moves[..index] {
                if binary.builder.is_same(&earlier.relation, &whole.moves[index].relation)? {
                    continue 'rules;
                }
            }
            game.moves.push(game.read_moves_within(rule, &parts, &within)?);
        }
        Ok(game)
    }
}
