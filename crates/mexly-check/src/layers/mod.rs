//! Proofs of Fraenkel's conjectures for layers of N-heap Wythoff.
//!
//! Each layer is recomputed from the rules up to its window, and put to the finite test of
//! `docs/games/n-heap-wythoff.md`.

mod cell;
mod finite_test;
mod lower;
mod recognise;
mod recompute;
mod store;

use std::collections::BTreeMap;

use mexly_context::Context;
use mexly_rules::Rules;
use serde::{Deserialize, Serialize};

pub use self::finite_test::{LayerClaim, layer_name};
use self::lower::{LowerLayers, WayDown};
pub use self::recognise::is_n_heap_wythoff;
use crate::{Claim, Failure, ProvedQuantity, Statement, Theorem, Verdict, ensure};

pub const MOST_HEAPS: usize = 100;

/// The most ways to lower the fixed heaps of a layer: the product of each size plus 1.
pub const MOST_DESCENTS: u64 = 100_000;

/// Rows and columns are at most a few times this, which leaves all the arithmetic on them far from wrapping.
const MOST_DIAGONALS: u64 = 1 << 50;

/// The layers of the game on so many heaps.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayersProof {
    pub heaps: usize,
    /// Each layer comes after all those below it.
    pub layers: Vec<LayerClaim>,
}

pub(crate) fn verify(proof: &LayersProof, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    ensure!(is_n_heap_wythoff(rules), "its rules are not those of N-heap Wythoff in normal play");
    ensure!(claim.is_none(), "a proof of layers establishes no claim but its own");
    ensure!((3..=MOST_HEAPS).contains(&proof.heaps), "layers need from 3 to {MOST_HEAPS} heaps");
    ensure!(!proof.layers.is_empty(), "it lists no layer");
    let mut proved = Vec::new();
    let mut index = BTreeMap::new();
    for claim in &proof.layers {
        context.advance("checking layers", proved.len() as u64, Some(proof.layers.len() as u64))?;
        let (fixed, name) = (&claim.fixed, layer_name(&claim.fixed));
        let is_layer = fixed.len() == proof.heaps - 2 && fixed.is_sorted();
        ensure!(is_layer, "layer {name} must fix all heaps but two, in order");
        ensure!(claim.window[1] <= MOST_DIAGONALS, "the window of layer {name} is beyond 2^50");
        let lower = lower_layers(fixed, &index)?;
        let layer = match finite_test::apply(claim, LowerLayers::new(&mut proved, lower, context)) {
            Err(Failure::Rejected(reason)) => return Err(Failure::Rejected(format!("in layer {name}, {reason}"))),
            tested => tested?,
        };
        ensure!(index.insert(fixed.clone(), proved.len()).is_none(), "layer {name} is listed twice");
        proved.push(layer);
    }
    Ok(Theorem { about: ProvedQuantity::Outcomes, statement: statement(proof.heaps, &index), is_vacuous: false })
}

/// One entry for every way to take something from the fixed heaps.
fn lower_layers(fixed: &[u32], index: &BTreeMap<Vec<u32>, usize>) -> Verdict<Vec<WayDown>> {
    let name = layer_name(fixed);
    let ways = fixed.iter().fold(1u64, |ways, &heap| ways.saturating_mul(u64::from(heap) + 1));
    ensure!(ways <= MOST_DESCENTS, "layer {name} has more than {MOST_DESCENTS} layers below it");
    let way_down = |mut digits: u32| {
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
        Ok(WayDown { layer: index[&left], xor, one_heap: changed == 1, reach: i64::MIN })
    };
    (1..ways as u32).map(way_down).collect()
}

/// The layers are closed downwards, so the highest ones describe them all.
fn statement(heaps: usize, layers: &BTreeMap<Vec<u32>, usize>) -> Statement {
    let is_highest = |fixed: &&Vec<u32>| {
        (0..fixed.len()).all(|place| {
            let mut higher = fixed.to_vec();
            higher[place] += 1;
            !layers.contains_key(&higher)
        })
    };
    Statement::Layers { heaps, highest: layers.keys().filter(is_highest).cloned().collect() }
}
