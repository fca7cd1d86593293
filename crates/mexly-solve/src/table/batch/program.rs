//! One move rule, compiled to list the cells that it leads to.

use mexly_context::Player;
use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, LoopSource, MoveRule, Operator, Range, Relation, Set};

use super::loops::{MOST_TURNS, Turns};
use super::machine::{Active, Machine, Operand};
use super::options::{Matrix, OptionLists};
use super::strided::Strided;
use super::{LaneTerm, least_of, room_to_list};
use crate::table::bounding_box::BoundingBox;

/// Added to a cell's number for each coordinate past the box.
const OUTSIDE: i64 = BoundingBox::MOST_CELLS as i64;
/// Added for a negative coordinate or a failed guard. No sum of `OUTSIDE`s reaches it.
const NO_MOVE: i64 = OUTSIDE << 5;

pub struct MoveProgram {
    pub player: Option<Player>,
    /// The rule has so few turns, all fixed, that its lanes are the positions of a row.
    pub is_wide: bool,
    outer: Vec<Turns>,
    tail: LastLoop,
}

enum LastLoop {
    Single(CompiledMove),
    /// The lanes are the turns of the last loop.
    Batch(Box<Turns>, CompiledMove),
    Strided(Strided),
}

struct CompiledMove {
    guard: LaneTerm,
    coordinates: Vec<LaneTerm>,
    extra: ScoreOrPart,
}

enum ScoreOrPart {
    None,
    Score(LaneTerm),
    SecondPart(Vec<LaneTerm>),
}

impl MoveProgram {
    /// `None` for the rules that are left to the plain evaluator.
    pub fn new(rule: &MoveRule, scored: bool, bbox: &BoundingBox, machine: &Machine) -> Option<Self> {
        let rules = machine.rules;
        let strided = Strided::new(rule, rules).filter(|_| !scored);
        // Lanes should be whichever there are more of: turns, or positions in a row.
        let few = if strided.is_some() { 8 } else { bbox.width().clamp(8, 256) };
        let fixed = strided.is_none().then(|| with_fixed_range(rule, few)).flatten();
        let rule = fixed.as_ref().unwrap_or(rule);
        if rule.result.iter().any(|part| part.copies.constant() != Some(&Int::ONE)) {
            return None;
        }
        let terms = |part: usize| rule.result[part].coordinates.iter().map(|expr| LaneTerm::new(expr, rules)).collect();
        let extra = match (rule.result.len(), scored) {
            (1, false) => ScoreOrPart::None,
            (1, true) => ScoreOrPart::Score(LaneTerm::new(&rule.score, rules)),
            (2, false) => ScoreOrPart::SecondPart(terms(1)),
            _ => return None,
        };
        let step = CompiledMove { guard: LaneTerm::condition(&rule.guard, rules), coordinates: terms(0), extra };
        let turns = rule.loops.iter().zip(&rule.cutoffs).map(|(each, cutoffs)| Turns::new(each, cutoffs, few, machine));
        let mut outer = turns.collect::<Option<Vec<_>>>()?;
        let tail = match (outer.pop_if(|last| last.fixed_count().is_none() && !last.is_vector()), strided) {
            (None, _) => LastLoop::Single(step),
            (Some(_), Some(strided)) => LastLoop::Strided(strided),
            (Some(last), None) => LastLoop::Batch(Box::new(last), step),
        };
        let fixed_turns = outer.iter().try_fold(1usize, |count, each| count.checked_mul(each.fixed_count()?));
        let has_few_turns = fixed_turns.is_some_and(|count| count <= 1024);
        let is_wide = has_few_turns && !matches!(tail, LastLoop::Batch(..)) && Matrix::holds(bbox);
        Some(Self { player: rule.player, is_wide, outer, tail })
    }

    /// Whether all its options go to the matrix.
    pub fn fills_matrix(&self) -> bool {
        self.is_wide && matches!(self.tail, LastLoop::Single(CompiledMove { extra: ScoreOrPart::None, .. }))
    }

    /// For a wide rule, adds the options of each lane of the machine's batch, or marks the lane.
    pub fn run_wide(&self, machine: &mut Machine, bbox: &BoundingBox, matrix: &mut Matrix, lists: &mut [OptionLists]) {
        let finished = Turns::nest(&self.outer, machine, &mut |machine| {
            match &self.tail {
                LastLoop::Single(step) if self.fills_matrix() => {
                    step.write(machine, bbox, || matrix.next_turn(), |cell| cell as u32)
                }
                LastLoop::Single(step) => step.run(machine, bbox, lists),
                LastLoop::Strided(strided) => strided.run(machine, bbox, lists),
                LastLoop::Batch(..) => unreachable!("such a rule is not wide"),
            }
            Some(())
        });
        if finished.is_none() {
            (0..machine.len).for_each(|lane| machine.fault(lane));
        }
    }

    /// Adds the options of the position in the machine's slots. `None` is a fault.
    pub fn run(&self, machine: &mut Machine, bbox: &BoundingBox, options: &mut OptionLists) -> Option<()> {
        let options = std::slice::from_mut(options);
        let (mut turns, mut sweep_at, mut ticker) = (0, 1 << 16, machine.context.ticker());
        let room = room_to_list(machine.context);
        let mut account = |machine: &Machine, options: &mut OptionLists| {
            turns += machine.len;
            // Turns that make no move are cheaper to read than to remove, until they are very many.
            if options.cells.len() > sweep_at {
                options.cells.retain(|&cell| cell != bbox.nowhere());
                sweep_at = sweep_at.max(2 * options.cells.len());
            }
            let is_sound = !machine.has_faults && turns <= MOST_TURNS && options.listed() <= room;
            (is_sound && ticker.tick().is_ok()).then_some(())
        };
        Turns::nest(&self.outer, machine, &mut |machine| {
            machine.single();
            match &self.tail {
                LastLoop::Single(step) => step.run(machine, bbox, options),
                LastLoop::Strided(strided) => strided.run(machine, bbox, options),
                LastLoop::Batch(last, step) => last.batches(machine, |machine| {
                    step.run(machine, bbox, options);
                    account(machine, &mut options[0])
                })?,
            }
            account(machine, &mut options[0])
        })
    }
}

impl CompiledMove {
    /// Writes each lane's cell, if any lane can move. There is no branch on the guard, which is hard to predict.
    fn write<'t, T: Copy + 't>(
        &self,
        machine: &mut Machine,
        bbox: &BoundingBox,
        target: impl FnOnce() -> &'t mut [T],
        narrow: impl Fn(i64) -> T,
    ) {
        let guard = machine.evaluate(&self.guard, &Active::All);
        if !matches!(guard, Operand::Same(0)) {
            let cells = locate(&self.coordinates, machine, bbox, &Active::Where(&guard, true, &Active::All));
            let (outside, nowhere) = (bbox.outside() as i64, bbox.nowhere() as i64);
            machine.zip_into(target(), cells, guard, move |cell, holds| {
                narrow(if (holds != 0) & (cell < NO_MOVE) { cell.min(outside) } else { nowhere })
            });
        }
    }

    /// `options` has one entry for each lane, or one for all.
    fn run(&self, machine: &mut Machine, bbox: &BoundingBox, options: &mut [OptionLists]) {
        if let ScoreOrPart::None = self.extra {
            let (listed, len) = (&mut options[0].cells, machine.len);
            let (start, end) = (listed.len(), listed.len() + machine.padded_len());
            let target = move || {
                let listed = listed;
                listed.resize(end, 0);
                &mut listed[start..]
            };
            self.write(machine, bbox, target, |cell| cell as usize);
            return options[0].cells.truncate(start + len);
        }
        let guard = machine.evaluate(&self.guard, &Active::All);
        let active = Active::Where(&guard, true, &Active::All);
        let cells = locate(&self.coordinates, machine, bbox, &active);
        let (extra, is_score) = match &self.extra {
            ScoreOrPart::SecondPart(coordinates) => (locate(coordinates, machine, bbox, &active), false),
            ScoreOrPart::Score(score) => (machine.evaluate(score, &active), true),
            ScoreOrPart::None => unreachable!("that case has returned"),
        };
        let (outside, last) = (bbox.outside() as i64, options.len() - 1);
        for lane in (0..machine.len).filter(|&lane| guard.at(lane) != 0 && cells.at(lane) < NO_MOVE) {
            let (options, cell, extra) =
                (&mut options[lane.min(last)], cells.at(lane).min(outside) as usize, extra.at(lane));
            if is_score {
                options.scored.push((cell, extra));
            } else if extra < NO_MOVE {
                options.pairs.push([cell, extra.min(outside) as usize]);
            }
        }
        [guard, cells, extra].into_iter().for_each(|value| machine.recycle(value));
    }
}

/// The numbers of the cells at `coordinates`, with the two flags added where they apply.
fn locate(coordinates: &[LaneTerm], machine: &mut Machine, bbox: &BoundingBox, active: &Active<'_>) -> Operand {
    let (mut cells, mut stride) = (Operand::Same(0), 1i64);
    for (term, &size) in coordinates.iter().zip(bbox.sizes()).rev() {
        let (coordinate, size) = (machine.evaluate(term, active), size as i64);
        let (least, most) = coordinate.bounds();
        cells = if stride == 1 && least >= 0 && most < size && matches!(cells, Operand::Same(0)) {
            coordinate
        } else {
            machine.zip(cells, coordinate, (0, i64::MAX), move |cell, coordinate| {
                let inside = if coordinate < size { coordinate.wrapping_mul(stride) } else { OUTSIDE };
                cell.wrapping_add(if coordinate < 0 { NO_MOVE } else { inside })
            })
        };
        stride *= size;
    }
    cells
}

/// Rewrites a last loop `for k in 1..min(9, n)` as `for k in 1..9 if k <= n`, whose turns are fixed.
fn with_fixed_range(rule: &MoveRule, few: usize) -> Option<MoveRule> {
    let each = rule.loops.last()?;
    let Range { first, last: Some(last @ Expr::Binary(Operator::Min, ..)) } = each.only_range()? else { return None };
    let (least, most) = (first.constant()?, least_of(last).into_iter().find_map(Expr::constant)?);
    usize::try_from(most - least).ok().filter(|&steps| steps < few)?;
    let within = Cond::Compare(Relation::LessOrEqual, Expr::Variable(each.slots[0]), last.clone());
    let mut fixed = MoveRule { guard: Cond::And(vec![within, rule.guard.clone()]), ..rule.clone() };
    let range = Range { first: first.clone(), last: Some(most.clone().into()) };
    fixed.loops.last_mut()?.source = LoopSource::Set(Set::Ranges([range].into()));
    Some(fixed)
}
