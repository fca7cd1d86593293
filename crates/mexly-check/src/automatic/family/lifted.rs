//! Makes every law one about who wins an impartial game, which has one more coordinate.

use mexly_context::{Context, Player};
use mexly_rules::{
    Cond, Coordinate, Ending, EndingRule, Expr, Loop, LoopSource, MoveRule, Operator, PartRule, Play, Range, Relation,
    Requirement, Rules, Ruleset, Set,
};

use super::Law;
use crate::automatic::statements::{condition, expression};
use crate::{Verdict, ensure};

/// The name of the last coordinate of a game [`with_turns`]. No formula can spell it.
pub const TURN: &str = "the turn";

/// The game, and the condition that is said to hold exactly at its P-positions.
pub fn lift(rules: &Rules, law: &Law, context: &Context) -> Verdict<(Rules, Cond)> {
    let conventions = rules.conventions();
    ensure!(rules.row.is_none(), "a proof for a family needs a fixed number of heaps");
    ensure!(rules.play != Play::Scoring, "a proof for a family cannot follow scores");
    ensure!(!conventions.splits, "a proof for a family cannot follow moves that split a heap");
    let extra = Expr::Coordinate(rules.coordinates.len());
    Ok(match law {
        Law::Losing(text) => {
            ensure!(!conventions.partizan, "a partizan game needs a condition for each player");
            (rules.clone(), condition(rules, text, context)?)
        }
        Law::Value(text) => {
            ensure!(conventions.has_grundy_values(), "the game has no Grundy values");
            let losing = Cond::Compare(Relation::Equal, extra.clone(), expression(rules, text, context)?);
            (beside_a_nim_heap(rules, &extra), losing)
        }
        Law::Starters(texts) => {
            let loses = |player| {
                Ok(Cond::And(vec![is_turn_of(player, &extra), condition(rules, &texts[player as usize], context)?]))
            };
            (with_turns(rules), Cond::Or(Player::BOTH.into_iter().map(loses).collect::<Verdict<_>>()?))
        }
    })
}

fn number(n: usize) -> Expr {
    Expr::Int(n.into())
}

fn is_turn_of(player: Player, turn: &Expr) -> Cond {
    Cond::Compare(Relation::Equal, turn.clone(), number(player as usize))
}

/// The same rules with one more coordinate, which each move sets to `after`.
fn widened(rules: &Rules, after: &Expr) -> Rules {
    let mut rules = rules.clone();
    let span = Default::default();
    rules.coordinates.push(Coordinate { name: String::new(), default: None, default_span: None, span });
    rules.moves.iter_mut().for_each(|rule| rule.result[0].coordinates.push(after.clone()));
    rules
}

/// A position has the Grundy value g just if its sum with a Nim heap of g is lost (Sprague and Grundy).
fn beside_a_nim_heap(rules: &Rules, heap: &Expr) -> Rules {
    let mut sum = widened(rules, heap);
    // An ending stops only the moves of its own component.
    let ended = Cond::Or(sum.endings.drain(..).map(|rule| rule.condition).collect());
    for rule in &mut sum.moves {
        rule.guard = Cond::And(vec![Cond::Not(ended.clone().into()), rule.guard.clone()]);
    }
    let amounts = Set::Ranges([Range { first: number(1), last: Some(heap.clone()) }].into());
    let smaller = Expr::Binary(Operator::Subtract, heap.clone().into(), Expr::Variable(rules.slots).into());
    let coordinates = (0..rules.coordinates.len()).map(Expr::Coordinate).chain([smaller]).collect();
    sum.moves.push(MoveRule {
        player: None,
        loops: vec![Loop { slots: vec![rules.slots], source: LoopSource::Set(amounts) }],
        guard: Cond::Constant(true),
        result: vec![PartRule { copies: number(1).into(), coordinates, row: None }],
        score: number(0),
        repeats: false,
        span: Default::default(),
        cutoffs: vec![Vec::new()],
    });
    sum
}

/// Whose turn it is becomes the last coordinate, which is 0 for Left. No move may split the position.
pub fn with_turns(rules: &Rules) -> Rules {
    let turn = &Expr::Coordinate(rules.coordinates.len());
    let mut game = widened(rules, &Expr::Binary(Operator::Subtract, number(1).into(), turn.clone().into()));
    game.coordinates[rules.coordinates.len()].name = TURN.into();
    let condition = Cond::Compare(Relation::LessOrEqual, turn.clone(), number(1));
    game.requirements.push(Requirement { condition, span: Default::default() });
    for rule in &mut game.moves {
        if let Some(player) = rule.player.take() {
            rule.guard = Cond::And(vec![is_turn_of(player, turn), rule.guard.clone()]);
        }
    }
    let for_each_mover = |rule: &EndingRule| {
        Player::BOTH.map(|mover| {
            let is_as_without_a_move =
                rule.ending.is_win_for(mover, rules.play) == Ending::Exhausted.is_win_for(mover, rules.play);
            let ending = if is_as_without_a_move { Ending::Exhausted } else { Ending::Sudden };
            let condition = Cond::And(vec![is_turn_of(mover, turn), rule.condition.clone()]);
            EndingRule { condition, ending, span: rule.span }
        })
    };
    game.endings = rules.endings.iter().flat_map(for_each_mover).collect();
    game
}
