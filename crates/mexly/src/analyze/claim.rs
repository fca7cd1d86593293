//! A user's own conjecture: refuted from a table if it is false, and otherwise proved if it can be.

use std::time::Duration;

use mexly_check::periodic::Measure;
use mexly_check::{About, Claim, Conjecture};
use mexly_context::{Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_prove::Finding;
use mexly_prove::periodic::limit_clause;
use mexly_rules::{Expr, Node, Position, Rules};
use mexly_solve::Fate;
use mexly_solve::table::{Axis, Cell, Cells, Plan, Region, Want};

use super::effort::Effort;
use super::methods::Prover;
use super::{Analysis, Status};

/// The longest row of heaps that is searched for a counterexample.
const LONGEST_ROW: usize = 4;

/// How many positions are tried before a proof is, and how many more if there is none.
const FIRST_LOOK: u128 = 5_000;
const LONG_LOOK: u128 = 4_000_000;

pub(super) fn settle(rules: &Rules, claim: &Claim, effort: &Effort) -> Result<Analysis> {
    if claim.losing.is_none() && claim.value.is_none() {
        return Err(Error::input("--where restricts a claim, and there is none").help("add --claim or --value"));
    }
    let conjecture = claim.compile(rules, &effort.check)?;
    let fresh = unmentioned_defaults(rules, &conjecture);
    let claim = &restricted(rules, claim, &fresh);
    let about = if claim.value.is_some() { About::Values } else { About::Outcomes };
    let prover = Prover { rules, claim: Some(claim), effort };
    let mut scan = Scan { rules, conjecture, fresh, about, checked_to: None, least: None };

    scan.widen(FIRST_LOOK, &effort.briefly(1, 8, Duration::from_secs(1)))?;
    let mut obstacle = None;
    if scan.least.is_none() {
        let analysis = prover.find(Some(about), false)?;
        if analysis.is_settled() {
            return Ok(analysis);
        }
        obstacle = analysis.obstacle;
    }
    let most = if effort.check.is_patient() { u128::from(u64::MAX) } else { LONG_LOOK };
    scan.widen(most, &effort.afterwards(Duration::from_secs(3)))?;

    let checked_to = scan.checked_to.filter(|_| !scan.is_certain());
    let Some((_, counterexample, reason)) = scan.least else {
        let Some(checked_to) = checked_to else { return Ok(Analysis::nothing(about, None, obstacle)) };
        let noun = Measure::of(rules, About::Values).map_or("value", Measure::noun);
        let mut statement = claim.sentence(&format!("the {noun}"));
        if rules.row.is_some() {
            statement += &format!("\nOnly rows of at most {LONGEST_ROW} heaps were tried.");
        }
        let nothing = Analysis::nothing(about, Some(checked_to), obstacle);
        return Ok(Analysis { status: Status::Observed, kind: Some("claim"), statement, ..nothing });
    };
    Ok(Analysis { checked_to, ..prover.judge(about, Finding::Refuted { counterexample, reason })? })
}

/// For each coordinate, whether it has a default and the claim leaves it at that.
fn unmentioned_defaults(rules: &Rules, conjecture: &Conjecture) -> Vec<bool> {
    let conditions = conjecture.losing.iter().chain(&conjecture.restriction).map(Node::Cond);
    let nodes: Vec<_> = conditions.chain(conjecture.value.iter().map(Node::Expr)).flat_map(Node::descendants).collect();
    let is_read = |index| nodes.iter().any(|node| matches!(node, Node::Expr(Expr::Coordinate(read)) if *read == index));
    rules
        .coordinates
        .iter()
        .enumerate()
        .map(|(index, coordinate)| coordinate.default.is_some() && !is_read(index))
        .collect()
}

/// The claim with those defaults written out, so that its theorem says what was meant.
fn restricted(rules: &Rules, claim: &Claim, fresh: &[bool]) -> Claim {
    let defaults = rules.coordinates.iter().zip(fresh).filter(|(_, fresh)| **fresh).filter_map(|(coordinate, _)| {
        Some(format!("{} == ({})", coordinate.name, rules.text_of(coordinate.default_span?)))
    });
    let mut conditions: Vec<_> = defaults.collect();
    if conditions.is_empty() {
        return claim.clone();
    }
    // The line break ends any comment.
    conditions.extend(claim.restriction.iter().map(|restriction| format!("({restriction}\n)")));
    Claim { restriction: Some(conditions.join(" and ")), ..claim.clone() }
}

/// A search for the counterexample with the least total, and of those the first in dictionary order.
struct Scan<'a> {
    rules: &'a Rules,
    conjecture: Conjecture,
    fresh: Vec<bool>,
    about: About,
    checked_to: Option<u64>,
    /// Its total, the position, and how the claim fails there.
    least: Option<(Int, Position, String)>,
}

impl Scan<'_> {
    /// Whether every position with a smaller total than the counterexample has been seen.
    fn is_certain(&self) -> bool {
        matches!((&self.least, self.checked_to), (Some((total, ..)), Some(side)) if *total <= Int::from(side))
    }

    /// Tries ever larger boxes, up to `most` positions, until a limit or the least counterexample.
    fn widen(&mut self, most: u128, context: &Context) -> Result<()> {
        while !self.is_certain() {
            let side = self.checked_to.map_or(1, |side| side.saturating_add(side / 2 + 1));
            let rows = if self.rules.row.is_some() { 1..=LONGEST_ROW } else { 0..=0 };
            let regions: Vec<_> = rows.map(|row| self.region(side, row)).collect();
            if regions.iter().any(|region| region.cell_count() > most) || side == u64::MAX {
                break;
            }
            if let Err(error) = regions.iter().try_for_each(|region| self.try_all(region, context)) {
                return limit_clause(error).map(drop);
            }
            self.checked_to = Some(side);
        }
        Ok(())
    }

    fn region(&self, last: u64, row: usize) -> Region {
        let range = Axis::Range { first: 0, last };
        let singles = self.fresh.iter().map(|&fresh| if fresh { Axis::Fresh } else { range });
        Region { axes: singles.chain(std::iter::repeat_n(range, row)).collect() }
    }

    fn try_all(&mut self, region: &Region, context: &Context) -> Result<()> {
        let rules = self.rules;
        let noun = Measure::of(rules, About::Values).map_or("value", Measure::noun);
        let want = if self.about == About::Values { Want::Values } else { Want::Outcomes };
        let mut positions = region.positions(rules, context);
        let mut ticker = context.ticker();
        let mut sink = |cells: Cells<'_>| {
            for (cell, position) in cells.iter().zip(&mut positions) {
                ticker.tick()?;
                let position = position?;
                let (losing, value) = match cell {
                    Cell::Absent => continue,
                    Cell::Grundy(value) => (value == 0, Some(value.into())),
                    Cell::Stops(stops) => (stops[Player::Left] < Int::ZERO, Some(stops[Player::Left].clone())),
                    Cell::Fates(fates) if want == Want::Outcomes && !fates.0.contains(&Fate::Unknown) => {
                        (cell.is_losing(), None)
                    }
                    _ => return Err(Error::too_large("a position could not be settled")),
                };
                let value = value.map(|value| (noun, value));
                if let Some(reason) = self.conjecture.fault_at(rules, &position, losing, value, context)? {
                    let counted = position.iter().zip(&region.axes).filter(|(_, axis)| **axis != Axis::Fresh);
                    let found = (counted.map(|(number, _)| number).sum(), position, reason);
                    self.least = self.least.take().into_iter().chain([found]).min();
                }
            }
            Ok(())
        };
        Plan::new(rules, region, want, context)?.stream(&mut sink, context).map(drop)
    }
}
