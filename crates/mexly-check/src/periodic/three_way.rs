//! The values that splits in three reach, from those that splits in two do.

use std::collections::BTreeMap;

use super::Split;

/// The words of a set of bits that are not 0, each after its index.
type SparseSet = Vec<(usize, u64)>;

/// For each least part, and each total from 0 up, the values of the pairs of heaps with that total.
#[derive(Default)]
pub(super) struct PairValues {
    by_least_part: BTreeMap<usize, Vec<SparseSet>>,
    pub bytes: usize,
}

impl PairValues {
    /// Adds the values that `split` reaches from the heap after `values`. `reached` has a bit for any xor of those.
    pub fn mark_three_way(&mut self, split: &Split, values: &[u32], reached: &mut [u64]) {
        let (rest, least) = (values.len() - split.taken as usize, split.least_part as usize);
        let pairs = self.by_least_part.entry(least).or_default();
        for total in pairs.len()..=rest {
            let mut words = vec![0u64; reached.len()];
            for part in least..=total / 2 {
                let value = (values[part] ^ values[total - part]) as usize;
                words[value / 64] |= 1 << (value % 64);
            }
            pairs.push(words.into_iter().enumerate().filter(|word| word.1 != 0).collect());
            self.bytes += 48 + 2 * size_of_val(pairs[total].as_slice());
        }
        for smallest in least..=rest / 3 {
            let value = values[smallest] as usize;
            for &(index, word) in &pairs[rest - smallest] {
                let target = &mut reached[index ^ (value / 64)];
                if *target != u64::MAX {
                    *target |= each_xor(word, value % 64);
                }
            }
        }
    }
}

/// Moves each bit from its place to that place xor `shift`.
fn each_xor(mut word: u64, shift: usize) -> u64 {
    for width in [1, 2, 4, 8, 16, 32] {
        // The lower half of each stretch of 2*width bits.
        let lower = u64::MAX / ((1 << width) + 1);
        word = if shift & width == 0 { word } else { (word & lower) << width | (word >> width) & lower };
    }
    word
}
