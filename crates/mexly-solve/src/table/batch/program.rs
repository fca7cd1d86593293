//! One move rule, compiled to list the cells that it leads to.

use mexly_context::Player;
use mexly_numbers::Int;
use mexly_rules::MoveRule;

use super::loops::Turns;
use super::machine::{Active, Machine, Value};
use super::strided::Strided;
use super::{MOST_LISTED, Options, Term};
use crate::table::board::Board;

/// Added to a cell's number for each coordinate past the board.
const OFF_BOARD: i64 = Board::MOST_CELLS as i64;
/// Added for a negative coordinate or a failed guard. No sum of `OFF_BOARD`s reaches it.
const NO_MOVE: i64 = OFF_BOARD << 5;
/// Loop turns at one position, after which the plain evaluator takes over and reports its limit.
const MOST_TURNS: usize = 1 << 26;

pub struct Program {
    pub player: Option<Player>,
    /// The rule has so few turns, all fixed, that its lanes are the positions of a row.
    pub is_wide: bool,
    outer: Vec<Turns>,
    tail: Tail,
}

enum Tail {
    Single(Step),
    /// The lanes are the turns of the last loop.
    Batch(Box<Turns>, Step),
    Strided(Strided),
}

struct Step {
    guard: Term,
    coordinates: Vec<Term>,
    extra: Extra,
}

enum Extra {
    None,
    Score(Term),
    SecondPart(Vec<Term>),
}

impl Program {
    /// `None` for the rules that are left to the plain evaluator.
    pub fn new(rule: &MoveRule, scored: bool, machine: &Machine<'_>) -> Option<Self> {
        let rules = machine.rules;
        if rule.result.iter().any(|part| part.copies.constant() != Some(&Int::ONE)) {
            return None;
        }
        let terms = |part: usize| rule.result[part].coordinates.iter().map(|expr| Term::new(expr, rules)).collect();
        let extra = match (rule.result.len(), scored) {
            (1, false) => Extra::None,
            (1, true) => Extra::Score(Term::new(&rule.score, rules)),
            (2, false) => Extra::SecondPart(terms(1)),
            _ => return None,
        };
        let step = Step { guard: Term::condition(&rule.guard, rules), coordinates: terms(0), extra };
        let turns = rule.loops.iter().zip(&rule.cutoffs).map(|(each, cutoffs)| Turns::new(each, cutoffs, machine));
        let mut outer = turns.collect::<Option<Vec<_>>>()?;
        let strided = Strided::new(rule, rules).filter(|_| !scored);
        let tail = match (outer.pop_if(|last| last.fixed_count().is_none() && !last.is_vector()), strided) {
            (None, _) => Tail::Single(step),
            (Some(_), Some(strided)) => Tail::Strided(strided),
            (Some(last), None) => Tail::Batch(Box::new(last), step),
        };
        let fixed_turns = outer.iter().try_fold(1usize, |count, each| count.checked_mul(each.fixed_count()?));
        let is_wide = !matches!(tail, Tail::Batch(..)) && fixed_turns.is_some_and(|count| count <= 1024);
        Some(Self { player: rule.player, is_wide, outer, tail })
    }

    /// For a wide rule, adds the options of each lane of the machine's batch, or marks the lane.
    pub fn run_wide(&self, machine: &mut Machine<'_>, board: &Board, options: &mut [Options]) {
        self.turns(0, machine, &mut |machine| {
            match &self.tail {
                Tail::Single(step) => step.run(machine, board, options),
                Tail::Strided(strided) => strided.run(machine, board, options),
                Tail::Batch(..) => unreachable!("such a rule is not wide"),
            }
            Some(())
        });
    }

    /// Adds the options of the position in the machine's slots. `None` is a fault.
    pub fn run(&self, machine: &mut Machine<'_>, board: &Board, options: &mut Options) -> Option<()> {
        let options = std::slice::from_mut(options);
        let (mut turns, mut ticker) = (0, machine.context.ticker());
        let mut account = |machine: &Machine<'_>, options: &Options| {
            turns += machine.len();
            let is_sound = !machine.has_faults() && turns <= MOST_TURNS && options.listed() <= MOST_LISTED;
            (is_sound && ticker.tick().is_ok()).then_some(())
        };
        self.turns(0, machine, &mut |machine| {
            machine.single();
            match &self.tail {
                Tail::Single(step) => step.run(machine, board, options),
                Tail::Strided(strided) => strided.run(machine, board, options),
                Tail::Batch(last, step) => last.batches(machine, |machine| {
                    step.run(machine, board, options);
                    account(machine, &options[0])
                })?,
            }
            account(machine, &options[0])
        })
    }

    fn turns(
        &self,
        depth: usize,
        machine: &mut Machine<'_>,
        body: &mut dyn FnMut(&mut Machine<'_>) -> Option<()>,
    ) -> Option<()> {
        let Some(each) = self.outer.get(depth) else { return body(machine) };
        // An inner loop may be empty at every turn, so this one counts for itself.
        let mut ticker = machine.context.ticker();
        each.each(machine, &mut |machine| {
            ticker.tick().ok().filter(|()| ticker.steps() <= MOST_TURNS as u64)?;
            self.turns(depth + 1, machine, body)
        })
    }
}

impl Step {
    /// `options` has one entry for each lane, or one for all.
    fn run(&self, machine: &mut Machine<'_>, board: &Board, options: &mut [Options]) {
        let guard = machine.evaluate(&self.guard, &Active::All);
        if let Value::Same(0) = guard {
            return;
        }
        let active = Active::Where(&guard, true, &Active::All);
        let cells = locate(&self.coordinates, machine, board, &active);
        let extra = match &self.extra {
            Extra::None => Value::Same(0),
            Extra::Score(score) => machine.evaluate(score, &active),
            Extra::SecondPart(coordinates) => locate(coordinates, machine, board, &active),
        };
        let cells = machine.zip(cells, guard, (0, i64::MAX), |cell, holds| cell | NO_MOVE & (holds - 1));
        let (cells, off_board, len) = (machine.spread(cells), board.cells() as i64, machine.len());
        let cell = |number: i64| number.min(off_board) as usize;
        let lanes = cells.0[..len].iter().copied().enumerate();
        let last = options.len() - 1;
        match &self.extra {
            // Guards are hard to predict, so the commonest case does without branches.
            Extra::None if last == 0 => {
                let listed = &mut options[0].cells;
                let start = listed.len();
                listed.resize(start + len, 0);
                let (room, mut count) = (&mut listed[start..], 0);
                for &number in &cells.0[..len] {
                    room[count] = cell(number);
                    count += usize::from(number < NO_MOVE);
                }
                listed.truncate(start + count);
            }
            Extra::None => options.iter_mut().zip(lanes).for_each(|(options, (_, number))| {
                options.cells.push(cell(number));
                options.cells.truncate(options.cells.len() - usize::from(number >= NO_MOVE));
            }),
            Extra::Score(_) => lanes.filter(|&(_, number)| number < NO_MOVE).for_each(|(lane, number)| {
                options[lane.min(last)].scored.push((cell(number), extra.at(lane)));
            }),
            Extra::SecondPart(_) => {
                lanes.filter(|&(lane, number)| number | extra.at(lane) < NO_MOVE).for_each(|(lane, number)| {
                    options[lane.min(last)].pairs.push([cell(number), cell(extra.at(lane))]);
                });
            }
        }
        machine.recycle(Value::Lanes(cells, (0, 0)));
        machine.recycle(extra);
    }
}

/// The numbers of the cells at `coordinates`, with the two flags added where they apply.
fn locate(coordinates: &[Term], machine: &mut Machine<'_>, board: &Board, active: &Active<'_>) -> Value {
    let mut cells = Value::Same(0);
    for (axis, term) in coordinates.iter().enumerate() {
        let (size, stride) = (board.sizes()[axis] as i64, board.stride(axis) as i64);
        let coordinate = machine.evaluate(term, active);
        cells = machine.zip(cells, coordinate, (0, i64::MAX), |cell, coordinate| {
            let on_board = if coordinate < size { coordinate.max(0) * stride } else { OFF_BOARD };
            cell + if coordinate < 0 { NO_MOVE } else { on_board }
        });
    }
    cells
}
