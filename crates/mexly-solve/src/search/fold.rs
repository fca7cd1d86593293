//! Values the positions of a game from its ends upward, with an explicit stack.

use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Ending, Ruleset, check_option_count};
use smallvec::SmallVec;

use super::effort::Effort;
use super::findings::{Findings, Numbers, Visit};
use super::space::Space;
use super::store::{Id, Store, horizon, magnitude};

/// The longest line of play that the search follows.
const LONGEST_LINE: usize = 1 << 22;
/// How many options beyond the horizon are followed before play is taken to be open-ended.
const FIRST_ALLOWANCE: u64 = 1 << 21;
const LEAST_ALLOWANCE: u64 = 1 << 8;

/// The value of each of a player's distinct options, with the score of the move to it.
pub type Options<V> = Vec<(V, Int)>;

/// A kind of value that positions take from their options.
pub trait Algebra {
    type Value: Clone;

    /// In an impartial game both players get the same options. Where play is over, neither has any.
    fn of_position(
        &mut self,
        position: &[Int],
        ending: Option<Ending>,
        options: ByPlayer<&Options<Self::Value>>,
    ) -> Result<Self::Value>;

    /// The value of an option that is not one single position, from its parts and their copies.
    fn of_sum(&mut self, parts: &[(Self::Value, u64)]) -> Result<Self::Value>;
}

#[derive(Clone)]
enum State<V> {
    Unvisited,
    /// On the current line of play.
    Open,
    Valued(V),
    /// Some line of play from here comes back to a position.
    Cyclic,
}

/// An option. Sorting puts small positions first, which keeps the stack shallow.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    player: Player,
    magnitude: u64,
    parts: SmallVec<[(Id, u64); 1]>,
    score: Int,
}

/// A position on the current line of play.
struct Frame {
    id: Id,
    ending: Option<Ending>,
    /// Its edges are those from here to the top of the edge stack.
    first_edge: usize,
    /// The edges before this one are valued.
    next_edge: usize,
}

/// Remembers every value that it finds, so it must always be used with the same game.
pub struct Fold<A: Algebra> {
    pub algebra: A,
    store: Store,
    states: Vec<State<A::Value>>,
    frames: Vec<Frame>,
    edges: Vec<Edge>,
    pub(super) effort: Effort,
    /// Shrinks each time it runs out, so that a table of an open-ended game does not pay it per cell.
    allowance: u64,
}

impl<A: Algebra> Fold<A> {
    pub fn new(algebra: A) -> Self {
        let (states, frames, edges) = Default::default();
        let store = Store::default();
        Self { algebra, store, states, frames, edges, effort: Effort::default(), allowance: FIRST_ALLOWANCE }
    }

    /// Makes the search fail as too large once it has looked at this many more options.
    pub fn limit_effort(&mut self, options: u64) {
        self.effort.limit(options);
    }

    pub fn positions(&self) -> usize {
        self.store.len()
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes()
            + self.states.capacity() * size_of::<State<A::Value>>()
            + self.frames.capacity() * size_of::<Frame>()
            + self.edges.capacity() * size_of::<Edge>()
    }

    /// `None` if play from here may go on for ever: it can repeat a position, or it grows on and on.
    pub fn value(&mut self, ruleset: &dyn Ruleset, position: &[Int], context: &Context) -> Result<Option<A::Value>> {
        let mut normal = position.into();
        ruleset.normalize(&mut normal);
        self.value_in(Space { ruleset, of_wholes: false }, &normal, context)
    }

    pub(super) fn value_in(
        &mut self,
        space: Space<'_>,
        position: &[Int],
        context: &Context,
    ) -> Result<Option<A::Value>> {
        let root = self.intern(position)?;
        if let Some(value) = self.known(root) {
            return Ok(Some(value.clone()));
        }
        let result = self.search(space, root, horizon(position), context);
        let is_cyclic = matches!(result, Ok(Stop::Cycle));
        for frame in self.frames.drain(..) {
            self.states[frame.id as usize] = if is_cyclic { State::Cyclic } else { State::Unvisited };
        }
        self.edges.clear();
        if let Stop::Runaway = result.map_err(|error| error.reached(format!("{} positions seen", self.store.len())))? {
            self.allowance = (self.allowance / 4).max(LEAST_ALLOWANCE);
        }
        Ok(self.known(root).cloned())
    }

    fn known(&self, id: Id) -> Option<&A::Value> {
        match &self.states[id as usize] {
            State::Valued(value) => Some(value),
            _ => None,
        }
    }

    fn intern(&mut self, position: &[Int]) -> Result<Id> {
        let id = self.store.intern(position)?;
        self.states.resize(self.store.len(), State::Unvisited);
        Ok(id)
    }

    fn search(&mut self, space: Space<'_>, root: Id, horizon: u64, context: &Context) -> Result<Stop> {
        let mut allowance =
            self.allowance * if context.is_patient() && self.allowance == FIRST_ALLOWANCE { 8 } else { 1 };
        let mut next = Some(root);
        loop {
            match next {
                Some(id) if !matches!(self.states[id as usize], State::Unvisited) => return Ok(Stop::Cycle),
                Some(id) => {
                    let position = self.store.position(id);
                    let (is_far, before) = (magnitude(&position) > horizon, self.effort.spent);
                    match self.open(space, id, &position, context) {
                        Err(error) if is_far && error.is_out_of_reach() && !self.effort.is_used_up() => {
                            return Ok(Stop::Runaway);
                        }
                        result => result?,
                    }
                    if is_far {
                        let Some(left) = allowance.checked_sub(self.effort.spent - before) else {
                            return Ok(Stop::Runaway);
                        };
                        allowance = left;
                    }
                }
                None => self.close(space)?,
            }
            if self.frames.is_empty() {
                return Ok(Stop::Done);
            }
            next = self.first_unvalued();
        }
    }

    /// Puts a position on the line of play, with its options.
    fn open(&mut self, space: Space<'_>, id: Id, position: &[Int], context: &Context) -> Result<()> {
        if self.frames.len() == LONGEST_LINE {
            return Err(Error::too_large(format!("play can last more than {LONGEST_LINE} moves, too long to search")));
        }
        let (ending, first_edge) = (space.ending(position, context)?, self.edges.len());
        self.states[id as usize] = State::Open;
        self.frames.push(Frame { id, ending, first_edge, next_edge: first_edge });
        self.count_work(1, context)?;
        let players = if space.ruleset.conventions().partizan { &Player::BOTH[..] } else { &[Player::Left] };
        for &player in players.iter().filter(|_| ending.is_none()) {
            space.for_each_move(position, player, context, &mut |mut option| {
                let weight = 1 + option.to.bytes() as u64 / 1024;
                let mut edge = Edge { player, magnitude: 0, parts: SmallVec::new(), score: option.score };
                option.to.sort();
                for part in option.to.parts {
                    edge.magnitude = edge.magnitude.max(magnitude(&part.position));
                    edge.parts.push((self.intern(&part.position)?, part.copies));
                }
                self.edges.push(edge);
                check_option_count(self.edges.len() - first_edge)?;
                self.count_work(weight, context)
            })?;
        }
        self.edges[first_edge..].sort_unstable();
        Ok(())
    }

    fn count_work(&mut self, work: u64, context: &Context) -> Result<()> {
        self.effort.spend(work, self.store.len(), self.bytes(), context)
    }

    fn first_unvalued(&mut self) -> Option<Id> {
        let Self { frames, edges, states, .. } = self;
        let frame = frames.last_mut()?;
        for edge in &edges[frame.next_edge..] {
            if let Some(&(id, _)) = edge.parts.iter().find(|(id, _)| !matches!(states[*id as usize], State::Valued(_)))
            {
                return Some(id);
            }
            frame.next_edge += 1;
        }
        None
    }

    /// Values the last position on the line, all of whose options are valued.
    fn close(&mut self, space: Space<'_>) -> Result<()> {
        let Some(&Frame { id, ending, first_edge, .. }) = self.frames.last() else { return Ok(()) };
        let mut options: ByPlayer<Options<A::Value>> = ByPlayer::default();
        for run in self.edges[first_edge..].chunk_by(Edge::eq) {
            let Edge { player, parts, score, .. } = &run[0];
            let parts: SmallVec<[_; 2]> =
                parts.iter().filter_map(|&(id, copies)| Some((self.known(id)?.clone(), copies))).collect();
            let value = if let [(only, 1)] = &parts[..] { only.clone() } else { self.algebra.of_sum(&parts)? };
            options[*player].push((value, score.clone()));
        }
        let is_partizan = space.ruleset.conventions().partizan;
        let options = ByPlayer::from_fn(|player| &options[if is_partizan { player } else { Player::Left }]);
        self.states[id as usize] =
            State::Valued(self.algebra.of_position(&self.store.position(id), ending, options)?);
        self.edges.truncate(first_edge);
        self.frames.pop();
        Ok(())
    }
}

impl<A: Algebra<Value: Numbers>> Findings for Fold<A> {
    fn for_each(&self, visit: &mut Visit<'_>) -> std::io::Result<()> {
        (0..).zip(&self.states).try_for_each(|(id, state)| match state {
            State::Valued(value) => visit(&self.store.position(id), value.numbers().as_ref()),
            State::Cyclic => visit(&self.store.position(id), &[]),
            State::Unvisited | State::Open => Ok(()),
        })
    }

    fn learn(&mut self, position: &[Int], numbers: &[Int]) -> Result<bool> {
        let (id, value) = (self.intern(position)?, Numbers::from_numbers(numbers));
        let is_sound = value.is_some() || numbers.is_empty();
        self.states[id as usize] = value.map_or(State::Cyclic, State::Valued);
        Ok(is_sound)
    }
}

enum Stop {
    Done,
    Cycle,
    Runaway,
}
