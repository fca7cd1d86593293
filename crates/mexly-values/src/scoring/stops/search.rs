//! Finds a stop by bisection. Each step asks whether the starter can reach a target, and keeps the bounds it proves.

use foldhash::HashMap;
use mexly_context::{Player, Result};
use mexly_numbers::Int;

use super::graph::{Amount, SumGraph};
use crate::scoring::facts::Probes;
use crate::store::map_bytes;
use crate::{ScoringForm, ScoringForms, favouring};

/// The two halves, and the player to move.
type Turn = ([u32; 2], Player);

/// On the score that is still to come, in favour of the player to move.
#[derive(Clone)]
struct ScoreBounds<A> {
    low: A,
    high: A,
}

/// A move in one of the halves.
struct HalfMove<A> {
    promise: A,
    halves: [u32; 2],
    /// In the mover's favour.
    gain: A,
}

/// A turn on the line of play.
struct OpenTurn<A> {
    turn: Turn,
    target: A,
    known: ScoreBounds<A>,
    /// Once it reaches the target, the mover secures it. Otherwise none of the moves tried gives more.
    best: A,
    /// Where its untried moves start. The move that is being tried is the last.
    first_move: usize,
}

struct StopSearch<'a, A> {
    graph: &'a SumGraph<A>,
    proved: HashMap<Turn, ScoreBounds<A>>,
    line: Vec<OpenTurn<A>>,
    moves: Vec<HalfMove<A>>,
}

impl<A: Amount> SumGraph<A> {
    /// The scaled stop of the sum of two lists of terms.
    pub fn stop(mut self, forms: &mut ScoringForms, terms: &[Vec<ScoringForm>; 2], starter: Player) -> Result<Int> {
        let (a, b) = (self.total(forms, &terms[0])?, self.total(forms, &terms[1])?);
        let mut search = StopSearch { graph: &self, proved: HashMap::default(), line: Vec::new(), moves: Vec::new() };
        let turn = ([a.node, b.node], starter);
        loop {
            let ScoreBounds { low, high } = search.bounds(turn);
            if low == high {
                return Ok((favouring(starter, low) + a.offset + b.offset).into());
            }
            search.decide(forms, turn, A::of(((low + high).into() + 1u8) >> 1))?;
        }
    }
}

impl<A: Amount> StopSearch<'_, A> {
    /// Proves bounds that leave `target` on one side.
    fn decide(&mut self, forms: &mut ScoringForms, turn: Turn, target: A) -> Result<()> {
        let mut result = self.open(forms, turn, target)?;
        while let Some(frame) = self.line.last_mut() {
            if let Some(reply) = result.take() {
                let tried = self.moves.pop().expect("a result is that of the last move");
                frame.best = frame.best.clone().max(tried.gain - reply);
            }
            result = match self.moves[frame.first_move..].last() {
                Some(next) if frame.best < frame.target => {
                    // The opponent refutes the move by holding it to one less than the target.
                    let target = next.gain.clone() - frame.target.clone() + A::from(1);
                    let turn = (next.halves, frame.turn.1.opponent());
                    self.open(forms, turn, target)?
                }
                _ => self.close(),
            };
        }
        Ok(())
    }

    /// A bound that decides the target, if one is known. Otherwise the turn joins the line of play.
    fn open(&mut self, forms: &mut ScoringForms, turn: Turn, target: A) -> Result<Option<A>> {
        let known = self.bounds(turn);
        if known.low >= target || known.high < target {
            return Ok(Some(if known.low >= target { known.low } else { known.high }));
        }
        let ((halves, mover), first_move, mut best) = (turn, self.moves.len(), known.low.clone());
        for (halves, gain) in self.graph.moves_in(halves, mover) {
            let (gain, reply) = (favouring(mover, gain.clone()), self.bounds((halves, mover.opponent())));
            let (least, most) = (gain.clone() - reply.high, gain.clone() - reply.low);
            if least >= target {
                best = least;
                break;
            } else if most < target {
                best = best.max(most);
            } else {
                // What the move secures, and the mean of the stops, count alike. Only speed depends on this.
                let stops = halves.iter().flat_map(|&half| self.graph.node(half).stops.0.clone());
                let sure = least + gain.clone();
                let promise = stops.fold(sure.clone() + sure, |promise, stop| promise + favouring(mover, stop));
                self.moves.push(HalfMove { promise, halves, gain });
            }
        }
        self.moves[first_move..].sort_unstable_by(|a, b| a.promise.cmp(&b.promise));
        self.line.push(OpenTurn { turn, target, known, best, first_move });
        forms.count_steps_holding(64 + self.graph.digit_bytes as u64, self.bytes())?;
        Ok(None)
    }

    fn close(&mut self) -> Option<A> {
        let OpenTurn { turn, target, mut known, best, first_move } = self.line.pop()?;
        self.moves.truncate(first_move);
        *(if best >= target { &mut known.low } else { &mut known.high }) = best.clone();
        self.proved.insert(turn, known);
        Some(best)
    }

    #[inline]
    fn bounds(&self, turn @ (halves, mover): Turn) -> ScoreBounds<A> {
        if let Some(ending) = self.graph.ending(halves, mover) {
            let score = favouring(mover, ending);
            return ScoreBounds { low: score.clone(), high: score };
        }
        self.proved.get(&turn).cloned().unwrap_or_else(|| {
            let ([a, b], opponent) = (halves, mover.opponent());
            let starting = |halves| self.secured(halves, mover, mover);
            ScoreBounds { low: starting([a, b]).max(starting([b, a])), high: -self.secured(halves, opponent, mover) }
        })
    }

    /// What `player` secures by answering each move in its own half, if `starter` moves first and `player` would
    /// start in the first half. Either of two strategies gives a bound.
    ///
    /// One treats a move in the other half as a pass. The other makes sure of the last move in both halves, so that
    /// the opponent's atoms count. It may add an embedded game to one half and its negative to the other, since among
    /// guaranteed games those two sum to 0.
    #[inline]
    fn secured(&self, [a, b]: [u32; 2], player: Player, starter: Player) -> A {
        let secured = |half| &self.graph.node(half).secured[player];
        let (a, b) = (&secured(a)[starter], &secured(b)[player.opponent()]);
        let probes = if self.graph.guaranteed { Probes::NEGATIVES.len() } else { 1 };
        let outlasting = (0..probes).map(|at| a.outlasting[at].clone() + b.outlasting[Probes::NEGATIVES[at]].clone());
        outlasting.fold(a.guarded.clone() + b.guarded.clone(), A::max)
    }

    fn bytes(&self) -> usize {
        let amounts = 2 * self.proved.len() + 4 * self.line.len() + 2 * self.moves.len();
        self.graph.bytes()
            + map_bytes(&self.proved)
            + self.line.capacity() * size_of::<OpenTurn<A>>()
            + self.moves.capacity() * size_of::<HalfMove<A>>()
            + amounts * self.graph.digit_bytes
    }
}
