//! Misere sums of heaps of any size, where they are played like misere Nim.

use std::sync::Arc;

use mexly_check::quotient::{HeapProof, TameProof, in_normal_play};
use mexly_check::{Proof, ProvedQuantity};
use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_prove::{CountQuery, Counts, Finding, Pattern};
use mexly_rules::{Cond, Evaluator, Move, Part, Position, Rules, Sum, distinct};
use mexly_solve::table::Cell;
use mexly_solve::{Fate, Solution};

use super::judge::judge;
use super::{Automata, ClaimTable, Periodicity};
use crate::strategies::{ByProof, Kernels, PlainSearch};
use crate::tunables::THEOREM;
use crate::{Analysis, Attempt, Cost, Need, Offer, Purpose, Question, Session, Status, Strategy, TheoremQuery};

/// The first heap of value 1 is sought this far.
const FARTHEST_UNIT: u64 = 1 << 20;

const IN_NORMAL_PLAY: [&dyn Strategy; 6] =
    [&PlainSearch, &ByProof, &Kernels, &ClaimTable::First, &Periodicity, &Automata];

/// The rule, once it has been proved in this session.
#[derive(Default)]
struct Known(Option<Analysis>);

/// Answers misere sums from the same sums in normal play.
struct TameRule {
    normal: Session,
    rules: Arc<Rules>,
    ones: Cond,
}

pub(super) fn offer<'a>(session: &'a Session, query: TheoremQuery<'a>) -> Offer<'a, Analysis> {
    Offer::new("the tame rule", Cost::InTurn { usual: THEOREM / 2, share: (1, 2) }, move |budget, _| {
        if let Some(known) = session.memory().with(|known: &mut Known| known.0.clone()) {
            return Ok(Attempt::Done(known));
        }
        let (about, context) = (Some(ProvedQuantity::Outcomes), &budget.clone().without_checkpoint());
        let of_one_heap = TheoremQuery { sums: None, about, context, ..query };
        let single = session.theorem(of_one_heap)?;
        let Some(ones) = single.statement.filter(|_| single.status == Status::Proved).and_then(|it| it.formula())
        else {
            return Ok(Attempt::GaveUp("No formula was proved for the single heaps that lose.".into()));
        };
        let rules = Arc::new(in_normal_play(query.rules));
        let (normal, [losing, of_value_1]) = (Session::new(rules.clone(), IN_NORMAL_PLAY), TameProof::claims(&ones));
        // Only an analysis keeps to its claim: a mere means to an answer takes any proof that is at hand.
        let (values, of_one_heap) =
            (Some(ProvedQuantity::Values), TheoremQuery { purpose: Purpose::Analysis, ..of_one_heap });
        let both = [
            session.theorem(TheoremQuery { claim: Some(&losing), ..of_one_heap })?,
            normal.theorem(TheoremQuery { rules: &rules, claim: Some(&of_value_1), about: values, ..of_one_heap })?,
        ];
        let [Some(misere), Some(in_normal_play)] = both.each_ref().map(heap_proof) else {
            return Ok(Attempt::GaveUp("The heaps that lose were not proved to be those of Grundy value 1.".into()));
        };
        let condition = rules.compile_condition(&ones, "the formula", &[], context)?.term;
        let proof = Proof::Tame(TameProof { ones, misere, normal: in_normal_play }.into());
        let pattern = Arc::new(TameRule { normal, rules, ones: condition });
        let reply = judge(query, ProvedQuantity::Outcomes, Finding::Proof { proof, pattern, checked_to: 0 })?;
        if !reply.is_settled() {
            return Ok(Attempt::GaveUp(reply.obstacle.unwrap_or_default()));
        }
        session.memory().with(|known: &mut Known| known.0 = Some(reply.clone()));
        Ok(Attempt::Done(reply))
    })
}

fn heap_proof(analysis: &Analysis) -> Option<HeapProof> {
    match analysis.certificate()?.proof.clone() {
        Proof::Periodic(proof) => Some(HeapProof::Periodic(proof)),
        Proof::Automatic(proof) => Some(HeapProof::Automatic(proof)),
        _ => None,
    }
}

impl TameRule {
    fn in_normal_play(&self, position: &Sum, context: &Context) -> Result<Solution> {
        let (game, context) = (self.normal.ruleset(), &context.clone().without_checkpoint());
        Ok(self.normal.position(Question { game, position, need: Need::Grundy, explain: false, context })?.solution)
    }

    fn has_value_1(&self, position: &[Int], context: &Context) -> Result<bool> {
        Ok(self.rules.has_position(position, context)?
            && Evaluator::new(&self.rules, position, context).holds(&self.ones)?)
    }

    /// The moves to a sum whose values xor to 1: those that win in normal play beside a heap of value 1, if one is found.
    fn moves_to_1(&self, sum: &Sum, context: &Context) -> Result<Option<(Vec<Sum>, bool)>> {
        for unit in (0..FARTHEST_UNIT).map(|heap| Position::from_iter([heap.into()])) {
            if self.has_value_1(&unit, context)? {
                let mut larger = sum.clone();
                larger.parts.push(Part { position: unit.clone(), copies: 1 });
                let Solution { moves: ByPlayer([moves, _]), more_moves, .. } = self.in_normal_play(&larger, context)?;
                let without =
                    |to: Sum| Some(to.replacing(to.parts.iter().rposition(|it| it.position == unit)?, &Sum::default()));
                return Ok(Some((moves.into_iter().filter_map(|winning| without(winning.to)).collect(), more_moves)));
            }
        }
        Ok(None)
    }
}

impl Pattern for TameRule {
    fn explain(&self, _: &Rules, _: &Context) -> Result<Vec<String>> {
        let lines = [
            "The checker has verified that a single heap loses exactly when its Grundy value in normal play is 1.",
            "So every heap of value 0 that has a move has one to value 1. Call a sum good if its values xor to 1 and \
             none is above 1, or if they xor to 0 and some are above 1. No move joins two good sums. From any other sum:",
            "- With no value above 1, move one heap between the values 0 and 1. With no move at all, you have won.",
            "- With one value above 1, take that heap to 0 or 1, so that an odd number of values are 1.",
            "- With more, move as in normal play.",
        ];
        Ok(lines.map(String::from).into())
    }

    fn solve(&self, _: &Rules, sum: &Sum, context: &Context) -> Result<Option<Solution>> {
        let (mut firm, mut total) = (Vec::new(), Int::ZERO);
        for part in &sum.parts {
            let Some(value) = self.in_normal_play(&part.position.clone().into(), context)?.grundy else {
                return Ok(None);
            };
            if value > Int::ONE {
                firm.extend(std::iter::repeat_n(&part.position, part.copies.min(2) as usize));
            }
            total ^= value * (part.copies % 2);
        }
        if total == Int::from(u8::from(firm.is_empty())) {
            return Ok(Some(Solution::impartial(Fate::Lose, None, Vec::new())));
        }
        let is_firm = |to: &Sum| firm.len() > 1 || to.parts.iter().any(|part| firm.contains(&&part.position));
        let to_1 = if firm.len() < 2 { self.moves_to_1(sum, context)? } else { Some(Default::default()) };
        let Some((mut moves, mut more_moves)) = to_1 else { return Ok(None) };
        // A heap of value 0 or 1 may have a move to a larger value.
        moves.retain(|to| !is_firm(to));
        if !firm.is_empty() {
            let normal = self.in_normal_play(sum, context)?;
            moves.extend(normal.moves[Player::Left].iter().map(|winning| winning.to.clone()).filter(is_firm));
            more_moves |= normal.more_moves;
        }
        let moves = distinct(moves.into_iter().map(Move::from).collect()).into_iter().map(|option| option.to.into());
        Ok(Some(Solution { more_moves, ..Solution::impartial(Fate::Win, None, moves.collect()) }))
    }

    fn cell(&self, position: &[Int], context: &Context) -> Result<Option<Cell>> {
        Ok(Some(Cell::Fates(ByPlayer::both(Fate::from_win(!self.has_value_1(position, context)?)))))
    }

    fn count(&self, _: &Rules, _: &CountQuery<'_>, _: &Context) -> Result<Option<Counts>> {
        Ok(None)
    }
}
