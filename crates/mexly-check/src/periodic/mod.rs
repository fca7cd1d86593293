//! Proofs that a one-heap game repeats for good.

use mexly_context::Context;
use mexly_rules::Rules;
use serde::{Deserialize, Serialize};

use crate::{About, Claim, Failure, Theorem, Verdict};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    pub about: About,
    pub preperiod: u64,
    pub period: u64,
}

pub(crate) fn verify(_: &Proof, _: &Rules, _: Option<&Claim>, _: &Context) -> Verdict<Theorem> {
    Err(Failure::rejected("no periodicity theorem covers these rules"))
}
