//! A user's own conjecture: refuted from a table if it is false, and otherwise proved if it can be.

use std::time::Duration;

use mexly_check::periodic::Measure;
use mexly_check::{Claim, Conjecture, ProvedQuantity};
use mexly_context::{Error, Result};
use mexly_prove::Finding;
use mexly_rules::{Expr, Node, Rules};

use super::effort::Effort;
use super::methods::Prover;
use super::scan::{Budget, Scan};
use super::{Analysis, Status};

/// How much is tried before a proof is, and how much if there is none.
const FIRST_LOOK: Budget = Budget { cells: 5_000, cells_below: 100_000 };
const LONG_LOOK: Budget = Budget { cells: 4_000_000, cells_below: u64::MAX as u128 };

pub(super) fn settle(rules: &Rules, claim: &Claim, effort: &Effort) -> Result<Analysis> {
    if claim.losing.is_none() && claim.value.is_none() {
        return Err(Error::input("--where restricts a claim, and there is none").help("add --claim or --value"));
    }
    let fresh = unmentioned_defaults(rules, &claim.compile(rules, &effort.check)?);
    let claim = &restricted(rules, claim, &fresh);
    let about = if claim.value.is_some() { ProvedQuantity::Values } else { ProvedQuantity::Outcomes };
    let prover = Prover { rules, claim: Some(claim), effort };
    let mut scan = Scan::new(rules, claim.compile(rules, &effort.check)?, about, &fresh, &effort.search)?;

    scan.widen(FIRST_LOOK, &effort.briefly(1, 8, Duration::from_secs(1)))?;
    let mut obstacle = None;
    if scan.least.is_none() {
        let analysis = prover.find(Some(about), false)?;
        if analysis.is_settled() {
            return analysis.with_hypotheses(rules, Some(claim));
        }
        obstacle = analysis.obstacle;
    }
    let budget = if effort.check.is_patient() { Budget { cells: u64::MAX.into(), ..LONG_LOOK } } else { LONG_LOOK };
    let is_refuted = scan.least.is_some();
    scan.widen(budget, &effort.afterwards(Duration::from_secs(3)))?;
    // A proof finds the least counterexample where a table cannot.
    if is_refuted && !scan.is_certain() {
        let analysis = prover.find(Some(about), false)?;
        if analysis.status == Status::Refuted {
            return analysis.with_hypotheses(rules, Some(claim));
        }
    }
    report(&scan, prover, claim, Analysis::nothing(about, None, obstacle))?.with_hypotheses(rules, Some(claim))
}

/// What the tables alone have shown.
fn report(scan: &Scan<'_>, prover: Prover<'_>, claim: &Claim, nothing: Analysis) -> Result<Analysis> {
    let (checked_to, reach) = (scan.checked_to(), scan.reach());
    if let Some(least) = &scan.least {
        let finding = Finding::Refuted { counterexample: least.position.clone(), reason: least.reason.clone() };
        let refuted = prover.judge(nothing.about, finding)?;
        return Ok(if scan.is_certain() {
            Analysis { reach: scan.rows(), ..refuted }
        } else if least.is_stray {
            Analysis { is_least: false, checked_to, ..refuted }
        } else {
            Analysis { checked_to, reach, ..refuted }
        });
    }
    if scan.tested > 0 {
        let noun = Measure::of(prover.rules, ProvedQuantity::Values).map_or("value", Measure::noun);
        let (kind, statement, tested) = (Some("claim"), claim.sentence(&format!("the {noun}")), Some(scan.tested));
        return Ok(Analysis { status: Status::Observed, kind, statement, checked_to, reach, tested, ..nothing });
    }
    let cause = match (&scan.stop, reach) {
        _ if scan.is_complete() => "there is none that it is about".into(),
        // Longer rows are never tried, so more time may not help.
        (_, Some(reach)) if scan.rows().is_some() => format!("it is about none with {reach}"),
        (Some(clause), _) => format!("before the table reached one that it is about, {clause}"),
        (None, _) => "no table reaches one that it is about".into(),
    };
    let untested = format!("The claim was tested on no position: {cause}.");
    let obstacle = Vec::from_iter([untested].into_iter().chain(nothing.obstacle.clone())).join("\n");
    Ok(Analysis { obstacle: Some(obstacle), ..nothing })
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
