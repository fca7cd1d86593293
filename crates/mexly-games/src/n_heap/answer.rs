//! Positions of any size, answered from their layers.

use mexly_check::layers::{LayerClaim, layer_name};
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_prove::layers::{AcceptedLayers, Reading, read_position};
use mexly_rules::{Position, Sum};
use mexly_solve::{Fate, Solution, WinningMove};

use super::report::certify;
use mexly_engine::{Answer, Basis, Question, Session};

/// With no more positions below it than this, the plain solver is as quick and also finds the Grundy value.
const FEW_POSITIONS: u64 = 1000;

/// Many small heaps have too many layers, but up to here the plain solver may still manage.
const SEARCHABLE_POSITIONS: u64 = 10_000_000;

fn positions_below(heaps: &[Int]) -> u64 {
    heaps.iter().map(|heap| u64::try_from(heap + Int::ONE).unwrap_or(u64::MAX)).fold(1, u64::saturating_mul)
}

pub fn is_small(position: &Sum) -> bool {
    position.single().is_none_or(|heaps| positions_below(heaps) <= FEW_POSITIONS)
}

/// The session keeps the layers that the checker has accepted.
pub fn answer_by_layers(session: &Session, question: Question<'_>) -> Result<Option<Answer>> {
    let Question { game, position, explain, context, .. } = question;
    let (Some(rules), Some(heaps)) = (game.rules(), position.single()) else { return Ok(None) };
    let mut accepted: AcceptedLayers = session.memory().with(std::mem::take);
    let reading = read_position(heaps, &mut accepted, |proof| certify(rules, proof, context).map(drop), context);
    session.memory().with(|kept| *kept = accepted);
    let reading = match reading {
        Err(error) if error.is_out_of_reach() && positions_below(heaps) <= SEARCHABLE_POSITIONS => return Ok(None),
        reading => reading?,
    };
    let name = layer_name(&reading.fixed);
    let (basis, method) = match reading.claim {
        Some(_) => (Basis::Proof, format!("Layer {name} and those below it continue as Wythoff's sequences")),
        None => (Basis::Search, "Wythoff layers".to_owned()),
    };
    let wins = !reading.winning_moves.is_empty();
    let targets = reading.winning_moves.iter().take(Solution::MOST_MOVES);
    let moves = targets.map(|heaps| WinningMove::from(Sum::from(Position::from(&heaps[..])))).collect();
    let mut solution = Solution::impartial(Fate::from_win(wins), (!wins).then_some(Int::ZERO), moves);
    solution.more_moves = reading.winning_moves.len() > Solution::MOST_MOVES;
    let why = Some(format!("the two largest heaps are {}a pair of layer {name}.", if wins { "not " } else { "" }));
    let explanation = if explain { explanation(&reading) } else { Vec::new() };
    Ok(Some(Answer { why, explanation, ..Answer::new(solution, basis, method) }))
}

fn explanation(reading: &Reading) -> Vec<String> {
    let Reading { fixed, pair: [x, y], balanced, claim, .. } = reading;
    let name = layer_name(fixed);
    let layer = format!("Layer {name} is the set of pairs (x, y) for which ({name},x,y) is a P-position.");
    let mut lines = vec![layer + " No two share a heap or a difference."];
    if let Some(LayerClaim { within_one_from: from, alpha, .. }) = claim {
        let bound = format!("x is within 1 of floor((y - x)*phi) + alpha, with alpha = {alpha}");
        lines.push(format!("It is proved that from its pair number {from} on, {bound}."));
    }
    lines.push(format!("Here x = {x}, and the difference y - x is {}.", y - x));
    let paired = balanced.as_ref().map(|row| format!("The layer's pair with that difference has x = {row}."));
    lines.push(paired.unwrap_or("No pair with that difference has an x this small.".into()));
    lines
}
