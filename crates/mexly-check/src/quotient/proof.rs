//! What a certificate holds of misere sums.

use serde::{Deserialize, Serialize};

use super::monoid::Element;
use crate::automatic::AutomatonProof;
use crate::periodic::{HeapNumbers, Measure, PeriodProof, PeriodicSequence};

/// A misere quotient. It is both the evidence and the statement.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quotient {
    /// For each generator, its product with each element.
    pub generators: Vec<Vec<Element>>,
    /// The P-portion.
    pub losing: Vec<Element>,
    /// The images of the heaps from 0 up.
    pub pretension: Vec<Element>,
    /// So many of the last images repeat for ever. Without a period, nothing is said of larger heaps.
    pub period: Option<usize>,
    /// If the image of a sum also tells its Grundy value in normal play: that value for each element.
    pub normal_values: Option<Vec<u32>>,
}

impl Quotient {
    pub fn order(&self) -> usize {
        self.generators.first().map_or(1, Vec::len)
    }

    /// The images as a sequence, if they repeat.
    pub(super) fn repeating(&self, number: impl Fn(Element) -> u32) -> Option<PeriodicSequence> {
        let (heaps, numbers) =
            (self.pretension.len() as u64, Vec::from_iter(self.pretension.iter().map(|&x| number(x))));
        let period = self.period.map(|period| period as u64).filter(|period| (1..=heaps).contains(period))?;
        let table = HeapNumbers::Flat(heaps, Box::new(move |heap| numbers[heap]));
        Some(PeriodicSequence { measure: Measure::Outcome, table, preperiod: heaps - period, period })
    }

    /// Who wins each single heap, if that repeats.
    pub fn single_heaps(&self) -> Option<PeriodicSequence> {
        self.repeating(|image| if self.losing.binary_search(&image).is_ok() { 0 } else { 3 })
    }
}

/// The evidence for the [tame rule](super::tame).
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TameProof {
    /// A condition on one heap.
    pub ones: String,
    /// That it holds exactly where the heap loses in misere play.
    pub misere: HeapProof,
    /// That it holds exactly where the Grundy value is 1.
    pub normal: HeapProof,
}

/// The evidence for a claim about one heap.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HeapProof {
    Periodic(PeriodProof),
    Automatic(Box<AutomatonProof>),
}
