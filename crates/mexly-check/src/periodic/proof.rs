//! What a certificate holds of a period.

use serde::{Deserialize, Serialize};

use crate::ProvedQuantity;

/// The least preperiod and period. The checker computes the numbers again.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PeriodProof {
    pub about: ProvedQuantity,
    pub preperiod: u64,
    pub period: u64,
    /// By how much the Grundy values rise in each period.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub saltus: u64,
    /// Of the prover's numbers. It is no part of the argument: it shows that two programs agree.
    pub digest: String,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}
