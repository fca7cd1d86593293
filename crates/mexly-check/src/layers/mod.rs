//! Proofs of Fraenkel's conjectures for layers of N-heap Wythoff.
//!
//! Each layer is recomputed from the rules up to its window, and put to the finite test of
//! `docs/games/n-heap-wythoff.md`.

mod cell;
mod finite_test;
mod lower;
mod recompute;
mod shape;
mod store;

use std::collections::BTreeMap;

use mexly_context::Context;
use mexly_rules::Rules;
use serde::{Deserialize, Serialize};

use self::lower::{Board, Lower};
pub use self::shape::is_n_heap_wythoff;
use crate::{Claim, ProvedQuantity, Theorem, Verdict, ensure};

pub const MOST_HEAPS: usize = 100;

/// The most ways to lower the fixed heaps of a layer: the product of each size plus 1.
pub const MOST_DESCENTS: u64 = 100_000;

/// Rows and columns are at most a few times this, which leaves all the arithmetic on them far from wrapping.
const MOST_DIAGONALS: u64 = 1 << 50;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    pub heaps: usize,
    /// Each layer comes after all those below it.
    pub layers: Vec<LayerClaim>,
}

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

pub(crate) fn verify(proof: &Proof, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    ensure!(is_n_heap_wythoff(rules), "its rules are not those of N-heap Wythoff in normal play");
    ensure!(claim.is_none(), "a proof of layers establishes no claim but its own");
    ensure!((3..=MOST_HEAPS).contains(&proof.heaps), "layers need from 3 to {MOST_HEAPS} heaps");
    ensure!(!proof.layers.is_empty(), "it lists no layer");
    let mut proved = Vec::new();
    let mut index = BTreeMap::new();
    for claim in &proof.layers {
        context.advance("checking layers", proved.len() as u64, Some(proof.layers.len() as u64))?;
        let (fixed, name) = (&claim.fixed, layer_name(&claim.fixed));
        ensure!(
            fixed.len() == proof.heaps - 2 && fixed.is_sorted(),
            "layer {name} must fix all heaps but two, in order"
        );
        ensure!(claim.window[1] <= MOST_DIAGONALS, "the window of layer {name} is beyond 2^50");
        let lower = lower_layers(fixed, &index)?;
        let layer = finite_test::apply(claim, Board::new(&mut proved, lower, context))?;
        ensure!(index.insert(fixed.clone(), proved.len()).is_none(), "layer {name} is listed twice");
        proved.push(layer);
    }
    Ok(Theorem { about: ProvedQuantity::Outcomes, statement: statement(proof.heaps, &index), is_vacuous: false })
}

/// One entry for every way to take something from the fixed heaps.
fn lower_layers(fixed: &[u32], index: &BTreeMap<Vec<u32>, usize>) -> Verdict<Vec<Lower>> {
    let name = layer_name(fixed);
    let ways = fixed.iter().fold(1u64, |ways, &heap| ways.saturating_mul(u64::from(heap) + 1));
    ensure!(ways <= MOST_DESCENTS, "layer {name} has more than {MOST_DESCENTS} layers below it");
    (1..ways as u32)
        .map(|mut digits| {
            let (mut left, mut xor, mut changed) = (Vec::new(), 0, 0);
            for &heap in fixed {
                let amount = digits % (heap + 1);
                digits /= heap + 1;
                left.push(heap - amount);
                xor ^= i64::from(amount);
                changed += u32::from(amount > 0);
            }
            left.sort_unstable();
            ensure!(index.contains_key(&left), "layer {name} comes before layer {}", layer_name(&left));
            Ok(Lower { layer: index[&left], xor, one_heap: changed == 1, reach: i64::MIN })
        })
        .collect()
}

/// The layers are closed downwards, so the highest ones describe them all.
fn statement(heaps: usize, layers: &BTreeMap<Vec<u32>, usize>) -> String {
    let is_highest = |fixed: &&Vec<u32>| {
        (0..fixed.len()).all(|place| {
            let mut higher = fixed.to_vec();
            higher[place] += 1;
            !layers.contains_key(&higher)
        })
    };
    let highest = layers.keys().filter(is_highest).map(|fixed| layer_name(fixed));
    let range = if heaps == 3 {
        format!("the smallest heap is at most {}", highest.collect::<String>())
    } else {
        let bounds: Vec<String> = highest.map(|name| format!("({name})")).collect();
        format!("the {} smallest heaps, in increasing order, are at most {}", heaps - 2, bounds.join(" or "))
    };
    format!(
        "Both of Fraenkel's conjectures hold for Wythoff's game on {heaps} heaps whenever {range}.\n\
         Fix all heaps but the two largest, x <= y, and list the P-positions by increasing x.\n\
         From index N1 on, y - x rises by 1 at each step.\n\
         From index N2 on, x is within 1 of floor((y - x)*phi) + alpha.\n\
         The certificate lists alpha, N1 and N2 for each layer, with its missing heaps T and differences S."
    )
}
