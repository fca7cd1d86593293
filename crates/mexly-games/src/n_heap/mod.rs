//! Wythoff's game on any number of heaps.

mod answer;
mod report;
mod strategy;
mod table;

pub use mexly_prove::layers::{WythoffSequence, layer_pairs};
pub(crate) use strategy::Layers;

use super::{Definition, Entry};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "n-heap-wythoff",
    summary: "Take from one heap, or amounts from several whose xor is 0",
    definition: Definition::Rules(include_str!("../../games/n-heap-wythoff.game")),
    known: &[
        "With two heaps this is Wythoff's game.",
        "Fraenkel conjectured that, with all heaps but the two largest fixed, the P-positions end as a shifted copy of Wythoff's pairs.",
        "Sun and Zeilberger proved this for three heaps whose smallest is at most 10; `mexly analyze n-heap-wythoff --layers M` proves it up to M.",
    ],
    sources: &[
        "Sun and Zeilberger, On Fraenkel's N-heap Wythoff's conjectures (2004)",
        "Sun, Wythoff's sequence and N-heap Wythoff's conjectures (2005)",
    ],
    examples: &["n-heap-wythoff 3 5 7", "n-heap-wythoff 7 10^100 10^101", "n-heap-wythoff 2 5 10^18 10^19"],
    theorem: None,
}];
