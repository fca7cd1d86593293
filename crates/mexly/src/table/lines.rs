//! How far a list that is read line by line is sure to miss nothing.
//!
//! A line is the positions that differ only in the last coordinate that runs. Larger bounds would put
//! more positions at the end of each, so a sequence may go on to the next line only once it is shown
//! that none of those would be listed.

use std::collections::BTreeSet;

use mexly_context::{Context, Error, Result, message};
use mexly_numbers::Int;
use mexly_rules::{
    Cond, Expr, Fold, Function, Loop, LoopSource, MoveRule, Operator, Play, PositionBox, RowExpr, Rules, Set,
};
use mexly_solve::table::Axis;

use super::{Content, Table, TableEntry};

pub(super) struct Lines<'a> {
    table: &'a Table<'a>,
    /// The value of each run but the last.
    line: Vec<u64>,
    /// What the line has held, if every position on it can move to all the earlier ones.
    seen: Option<Seen>,
    /// The first run whose bound hides what might be listed, and whether a larger bound could settle that.
    cut: Option<(usize, bool)>,
}

#[derive(Default)]
struct Seen {
    p_positions: u64,
    /// The least Grundy value that has not occurred, and so the least that still can.
    mex: u64,
    above_mex: BTreeSet<u64>,
}

impl<'a> Lines<'a> {
    /// `None` if the table is one line.
    pub fn new(table: &'a Table<'a>) -> Option<Self> {
        let (last, earlier) = table.layout.runs.split_last().filter(|(_, earlier)| !earlier.is_empty())?;
        let reads_grundy = table.content == Content::Grundy && table.condition.iter().any(|own| own.reads_value);
        let counts = (table.p_positions || reads_grundy)
            && !table.layout.region.axes.contains(&Axis::Fresh)
            && is_nim_heap(table.rules, last.axis);
        let line = earlier.iter().map(|run| run.first).collect();
        Some(Self { table, line, seen: counts.then(Seen::default), cut: None })
    }

    /// The table whose rows [`Lines::visit`] needs, if that has more rows than the one that is listed.
    pub fn wider_table(&self) -> Option<Table<'a>> {
        self.seen.as_ref()?;
        let mut table = Table { condition: None, ..self.table.clone() };
        table.layout.set_run(self.line.len(), 0, table.layout.runs[self.line.len()].last);
        Some(table)
    }

    /// Takes the next row, at which the runs have these `numbers`.
    pub fn visit(&mut self, numbers: &[u64], entry: &TableEntry, context: &Context) -> Result<()> {
        while self.cut.is_none() && !numbers.starts_with(&self.line) {
            context.check()?;
            self.leave_line(context)?;
        }
        let Some(seen) = self.seen.as_mut().filter(|_| self.cut.is_none()) else { return Ok(()) };
        if self.table.p_positions {
            seen.p_positions += 1;
        } else if let TableEntry::Number(value) = entry {
            seen.above_mex.insert(*value);
            while seen.above_mex.remove(&seen.mex) {
                seen.mex += 1;
            }
        }
        context.check_memory(32 * seen.above_mex.len() as u128)
    }

    /// Why the row visited last can be no term, if it cannot. Fails if no bound would change that.
    pub fn obstacle(&self) -> Result<Option<String>> {
        let Some((run, may_move)) = self.cut else { return Ok(None) };
        let layout = &self.table.layout;
        let fixed = layout.runs.iter().zip(&self.line[..run]);
        let line = Vec::from_iter(fixed.map(|(&run, at)| format!("{} = {at}", layout.name_of(run)))).join(", ");
        let (name, last) = (layout.name_of(layout.runs[run]), layout.runs[run].last);
        if may_move {
            return Ok(Some(format!("the sequence stops at {line}, where {name} > {last} may give the next term")));
        }
        let message = format!("the positions with {line} may give endlessly many terms, so no later one has an index");
        let how = format!("by a number or by the coordinates before it, or fix it as in {name}=3");
        Err(Error::input(message).help(message!("bound {} in {Filter}, {}", name, how)))
    }

    fn leave_line(&mut self, context: &Context) -> Result<()> {
        let runs = &self.table.layout.runs;
        let mut seen = self.seen.as_mut().map(std::mem::take);
        for run in (1..runs.len()).rev() {
            if self.may_list(run, Int::from(runs[run].last) + 1, seen.as_ref(), context)? {
                let far = seen.map(|_| Seen { p_positions: u64::MAX, mex: u64::MAX, ..Seen::default() });
                let may_move = !self.may_list(run, u64::MAX.into(), far.as_ref(), context)?;
                self.cut = Some((run, may_move));
                break;
            } else if self.line[run - 1] < runs[run - 1].last {
                self.line[run - 1] += 1;
                break;
            }
            (self.line[run - 1], seen) = (runs[run - 1].first, None);
        }
        Ok(())
    }

    /// Whether a position may be listed at which `run` is at least `start`, and the runs before it are as now.
    fn may_list(&self, run: usize, start: Int, seen: Option<&Seen>, context: &Context) -> Result<bool> {
        let Table { rules, layout, condition, .. } = self.table;
        // Every later position has more good moves than can be blocked.
        if self.table.p_positions && seen.is_some_and(|seen| seen.p_positions > rules.block) {
            return Ok(false);
        }
        let only = |number: u64| (Int::from(number), Some(Int::from(number)));
        let of_axis = |axis: &Axis| if let Axis::Range { first, .. } = *axis { only(first) } else { (Int::ZERO, None) };
        let mut ranges = Vec::from_iter(layout.region.axes.iter().map(of_axis));
        for (index, each) in layout.runs.iter().enumerate() {
            ranges[each.axis] = if index < run { only(self.line[index]) } else { (each.first.into(), None) };
        }
        ranges[layout.runs[run].axis] = (start, None);
        let least_value = seen.filter(|_| !self.table.p_positions).map(|seen| seen.mex.into());
        let beyond = PositionBox { ranges, has_any_row: false, variable: Some((rules.slots, least_value)) };
        // Requirements see a sorted row in another order.
        let requirements = rules.requirements.iter().filter(|_| rules.row.iter().all(|row| !row.sorted));
        for condition in condition.iter().map(|own| &own.compiled.term).chain(requirements.map(|each| &each.condition))
        {
            if !beyond.may_satisfy(condition, rules, context)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether either player may lower this number of the position by any amount, and only moves decide who wins.
fn is_nim_heap(rules: &Rules, axis: usize) -> bool {
    let is_plain =
        rules.endings.is_empty() && rules.play != Play::Scoring && rules.moves.iter().all(|rule| rule.player.is_none());
    is_plain && rules.moves.iter().any(|rule| takes_any_amount(rule, axis).unwrap_or(false))
}

fn takes_any_amount(rule: &MoveRule, axis: usize) -> Option<bool> {
    let [part] = &rule.result[..] else { return None };
    let mut coordinates = Vec::from_iter((0..part.coordinates.len()).map(Expr::Coordinate));
    let mut row = part.row.as_ref().map(|_| RowExpr::Heaps);
    match (&rule.loops[..], coordinates.get_mut(axis)) {
        ([amounts], Some(heap)) => {
            *heap = Expr::binary(Operator::Subtract, heap.clone(), counter_up_to(amounts, heap)?)
        }
        ([places, amounts], None) => {
            let index = counter_up_to(places, &Expr::Fold(Fold::Len, Box::new(RowExpr::Heaps)))?;
            let taken = counter_up_to(amounts, &Expr::Element(Box::new(RowExpr::Heaps), Box::new(index.clone())))?;
            let amount = Expr::Unary(Function::Negate, Box::new(taken));
            row = Some(RowExpr::Adjusted { row: Box::new(RowExpr::Heaps), index, amount });
        }
        _ => return None,
    }
    let is_always = rule.guard == Cond::Constant(true) && !rule.splits();
    Some(is_always && part.coordinates == coordinates && part.row == row)
}

/// The loop's variable, if it runs from 1 to `last`, or without end.
fn counter_up_to(each: &Loop, last: &Expr) -> Option<Expr> {
    let (&[slot], LoopSource::Set(Set::Ranges(ranges))) = (&each.slots[..], &each.source) else { return None };
    let covers =
        |range: &mexly_rules::Range| range.first == Int::ONE.into() && range.last.iter().all(|own| own == last);
    ranges.iter().any(covers).then_some(Expr::Variable(slot))
}
