//! Tests a user's own conjecture on tables, which refute most false ones at once.

use mexly_check::{Claim, Statement};
use mexly_context::{Result, Work};
use mexly_prove::Finding;

use super::judge::judge;
use super::scan::{BoxLimit, Scan};
use crate::tunables::CLAIM_TABLES;
use crate::{Analysis, Attempt, Cost, Offer, Offers, Session, Strategy, TheoremQuery};

const SMALL: BoxLimit = BoxLimit { cells: 5_000, cells_below: 100_000 };
const LARGE: BoxLimit = BoxLimit { cells: 4_000_000, cells_below: u64::MAX as u128 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClaimTable {
    /// A small one, before a proof is sought.
    First,
    /// A large one, if there is no proof.
    Last,
}

impl Strategy for ClaimTable {
    fn theorem<'a>(&'a self, _: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let (TheoremQuery { rules, context, .. }, is_last) = (query, *self == Self::Last);
        let Some(claim) = query.claim else { return Ok(Vec::new()) };
        let (method, share) = if is_last { ("a large table", (1, 2)) } else { ("a small table", (1, 3)) };
        let cost = Cost::InTurn { usual: CLAIM_TABLES[usize::from(is_last)], share };
        let large = if context.is_patient() { BoxLimit { cells: u64::MAX.into(), ..LARGE } } else { LARGE };
        Ok(vec![Offer::new(method, cost, move |budget, _| {
            let about = claim.about();
            let mut scan = Scan::new(rules, claim.compile(rules, context)?, about, budget)?;
            scan.widen(if is_last { large } else { SMALL }, budget)?;
            if !is_last && scan.least.is_some() {
                scan.widen(large, budget)?;
            }
            let reply = Analysis { about, ..report(&scan, query, claim)? };
            // A proof finds the least counterexample where a table cannot.
            Ok(match reply.obstacle.clone().filter(|_| is_last) {
                _ if scan.is_certain() => Attempt::Done(reply),
                reason => Attempt::Partial { reply, worth: Work::UNLIMITED, reason },
            })
        })])
    }
}

/// What the tables alone have shown.
fn report(scan: &Scan<'_>, query: TheoremQuery<'_>, claim: &Claim) -> Result<Analysis> {
    let nothing = Analysis::nothing(query.quantities()[0], None, None);
    let (checked_to, reach) = (scan.checked_to(), scan.reach());
    if let Some(least) = &scan.least {
        let finding = Finding::Refuted { counterexample: least.position.clone(), reason: least.reason.clone() };
        let refuted = judge(query, nothing.about, finding)?;
        return Ok(match least.is_stray {
            _ if scan.is_certain() => Analysis { reach: scan.rows(), ..refuted },
            true => Analysis { is_stray: true, checked_to, ..refuted },
            false => Analysis { checked_to, reach, ..refuted },
        });
    }
    if scan.tested > 0 {
        let ending = scan.stop.as_ref().map_or(String::new(), |clause| format!(", and ended when {clause}"));
        let obstacle = Some(format!("The table has no counterexample{ending}."));
        let observed = nothing.observed(query.rules, Statement::Claim(claim.parsed()?), scan.tested)?;
        return Ok(Analysis { checked_to, reach, obstacle, ..observed });
    }
    let cause = match (&scan.stop, reach) {
        _ if scan.is_complete() => "there is none that it is about".into(),
        // Longer rows are never tried, so more time may not help.
        (_, Some(reach)) if scan.rows().is_some() => format!("it is about none with {reach}"),
        (Some(clause), _) => format!("before the table reached one that it is about, {clause}"),
        (None, _) => "no table reaches one that it is about".into(),
    };
    Ok(Analysis { obstacle: Some(format!("The claim was tested on no position: {cause}.")), ..nothing })
}
