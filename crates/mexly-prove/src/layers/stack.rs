//! The layers of one number of heaps, each computed once and after those below it.

use std::collections::BTreeMap;

use mexly_check::layers::{LayerClaim, MOST_DESCENTS};
use mexly_context::{Context, Error, Result};

use super::journal::Journal;
use super::layer::{FailedCondition, Layer};
use super::rays::{Descent, Rays};
use super::scan::LayerSearch;

pub struct Layers {
    layers: Vec<Layer>,
    index: BTreeMap<Vec<u32>, usize>,
    last_row: i64,
    /// Replace it before the first layer, and save it after the last, to make the work resumable.
    pub journal: Journal,
    /// After a limit, the condition that the unfinished layer had last failed.
    pub latest_failure: Option<FailedCondition>,
}

impl Layers {
    /// A layer that has not passed the test by `last_row` is left unproved, and known only that far.
    pub fn up_to_row(last_row: u64) -> Self {
        let last_row = last_row.try_into().unwrap_or(i64::MAX);
        Self { layers: Vec::new(), index: BTreeMap::new(), last_row, journal: Journal::default(), latest_failure: None }
    }

    /// Tests a layer, unless one below it is unproved. All those must have been offered before.
    pub fn prove(&mut self, fixed: &[u32], context: &Context) -> Result<Result<LayerClaim, FailedCondition>> {
        let is_proved = |lower: &[u32]| self.index.get(lower).is_some_and(|&index| self.layers[index].proof.is_ok());
        if let Some(lower) = below(fixed).map(|lower| key(&lower)).find(|lower| lower != fixed && !is_proved(lower)) {
            return Ok(Err(FailedCondition::LowerUnproved(lower)));
        }
        let index = self.compute(fixed.to_vec(), context)?;
        Ok(self.layers[index].proof.clone().map(|(_, claim)| claim))
    }

    /// Computes a layer and all below it, whether or not they can be proved.
    pub fn compute_below(&mut self, fixed: &[u32], context: &Context) -> Result<()> {
        sorted_below(fixed)?.into_iter().try_for_each(|lower| self.compute(lower, context).map(drop))
    }

    /// Whether the layer of `fixed`, which is sorted, has been computed.
    pub fn has(&self, fixed: &[u32]) -> bool {
        self.index.contains_key(fixed)
    }

    /// A layer that has been computed.
    pub fn layer(&mut self, fixed: &[u32]) -> &mut Layer {
        &mut self.layers[self.index[&key(fixed)]]
    }

    /// `None` unless every layer that was computed is proved.
    pub fn claims(&self) -> Option<Vec<LayerClaim>> {
        self.layers.iter().map(|layer| layer.proof.as_ref().ok().map(|(_, claim)| claim.clone())).collect()
    }

    /// The layers below `fixed`, which is sorted, must have been computed.
    fn compute(&mut self, fixed: Vec<u32>, context: &Context) -> Result<usize> {
        if let Some(&index) = self.index.get(&fixed) {
            return Ok(index);
        }
        let descent = |lower: Vec<u32>| {
            let (xor, one_heap) = amounts(&fixed, &lower);
            Descent { layer: self.index[&key(&lower)], xor, one_heap }
        };
        let mut descents = Vec::from_iter(below(&fixed).filter(|lower| *lower != fixed).map(descent));
        descents.sort_unstable();
        descents.dedup();
        self.latest_failure = None;
        let rays = Rays::new(&mut self.layers, descents, context);
        self.journal.begin(&fixed);
        let scan = LayerSearch::new(fixed.clone(), rays, &mut self.journal, context);
        let layer = scan.run(self.last_row, &mut self.latest_failure);
        self.journal.end();
        self.layers.push(layer?);
        self.index.insert(fixed, self.layers.len() - 1);
        Ok(self.layers.len() - 1)
    }
}

fn key(fixed: &[u32]) -> Vec<u32> {
    let mut sorted = fixed.to_vec();
    sorted.sort_unstable();
    sorted
}

/// The xor of the amounts that lower `fixed` to `lower`, and whether exactly one heap changes.
pub fn amounts(fixed: &[u32], lower: &[u32]) -> (i64, bool) {
    let taken = || fixed.iter().zip(lower).map(|(from, to)| from - to);
    (taken().fold(0, |xor, amount| xor ^ amount).into(), taken().filter(|&amount| amount > 0).count() == 1)
}

/// Every row of heaps that is nowhere above `fixed`, in dictionary order.
pub fn below(fixed: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    std::iter::successors(Some(vec![0; fixed.len()]), move |heaps| {
        let place = (0..fixed.len()).rfind(|&place| heaps[place] < fixed[place])?;
        let mut next = heaps.clone();
        next[place] += 1;
        next[place + 1..].fill(0);
        Some(next)
    })
}

/// The layers up to `fixed`, each after all that are below it.
pub fn sorted_below(fixed: &[u32]) -> Result<Vec<Vec<u32>>> {
    let ways = fixed.iter().fold(1u64, |ways, &heap| ways.saturating_mul(u64::from(heap) + 1));
    if ways > MOST_DESCENTS {
        let message = format!("the heaps besides the two largest can be lowered in more than {MOST_DESCENTS} ways");
        return Err(Error::too_large(message).help("make those heaps smaller or fewer; the two largest may be huge"));
    }
    Ok(below(&key(fixed)).filter(|heaps| heaps.is_sorted()).collect())
}
