//! Misere quotients of games on one heap.

mod bit_set;
mod children;
mod diagram;
mod fit;
mod heaps;
mod monoid;
mod search;
mod uses;

use std::sync::Arc;

use mexly_check::periodic::{ClaimTest, HeapMoves};
use mexly_check::quotient::Quotient;
use mexly_check::{Claim, Failure, Proof};
use mexly_context::{Context, Result, Work};

pub use self::diagram::MOST_LEVELS;
pub use self::heaps::Heaps;
use self::monoid::Products;
pub use self::monoid::{Presentation, Word};
pub use self::search::Search;
use self::uses::ProvedQuotient;
use crate::Finding;
use crate::periodic::refutation;

/// About what the checker will spend on the sums of a quotient.
pub fn checking_work(quotient: &Quotient) -> Work {
    let images = foldhash::HashSet::from_iter(&quotient.pretension).len() as u64;
    Work(quotient.order() as u64 * quotient.order() as u64 * (8 + 2 * images))
}

/// A quotient as a proof; or what it says of a claim about single heaps.
pub fn finding(heaps: Heaps<'_>, quotient: Quotient, claim: Option<&Claim>, context: &Context) -> Result<Finding> {
    let (rules, shape): (_, Option<HeapMoves>) = (heaps.rules, heaps.shape.cloned());
    if let Some(claim) = claim {
        let nothing = |obstacle| Ok(Finding::Nothing { checked_to: None, obstacle: Some(obstacle) });
        let Some(sequence) = quotient.single_heaps() else { return nothing("The quotient has no period.".into()) };
        match sequence.test(rules, &claim.compile(rules, context)?, context) {
            Ok(ClaimTest::Holds { .. }) => {}
            Ok(ClaimTest::FailsAt(heap, reason)) => return Ok(refutation(heap, reason)),
            Err(Failure::Rejected(clause)) => return nothing(format!("The game repeats, but {clause}.")),
            Err(Failure::Error(error)) => return Err(error),
        }
    }
    let (checked_to, proof) = (quotient.pretension.len() as u64 - 1, Proof::Quotient(quotient.clone().into()));
    let pattern = Arc::new(ProvedQuotient { products: Products::of(&quotient, context)?, quotient, shape });
    Ok(Finding::Proof { proof, pattern, checked_to })
}
