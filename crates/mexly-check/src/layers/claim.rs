//! What a proof says of one layer.

use serde::{Deserialize, Serialize};

/// What is claimed about the P-positions (fixed heaps, x, y) with m <= x <= y, listed by increasing
/// x and counted from 1, where m is the largest fixed heap.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayerClaim {
    /// In increasing order.
    pub fixed: Vec<u32>,
    /// The first and last differences, k and n, of the window that passes the finite test.
    pub window: [u64; 2],
    pub alpha: i64,
    /// The numbers v - m, for each v >= m that is never an x or a y.
    #[serde(rename = "T")]
    pub missing_heaps: Vec<u64>,
    /// The differences y - x that never occur.
    #[serde(rename = "S")]
    pub missing_differences: Vec<u64>,
    /// The least index from which the differences rise by 1.
    #[serde(rename = "N1")]
    pub in_order_from: u64,
    /// The least index, from N1 on, from which x is within 1 of floor((y - x) * phi) + alpha.
    #[serde(rename = "N2")]
    pub within_one_from: u64,
}

/// The fixed heaps as messages name a layer, such as `7` or `1,2`.
pub fn layer_name(fixed: &[u32]) -> String {
    fixed.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}
