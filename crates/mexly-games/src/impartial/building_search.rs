//! A search of Building Nim's first stage, on stacks in order of height.
//!
//! With an even number of tokens the first player, the spoiler, opens the Nim stage and wants a
//! xor other than 0. The second player places the last token and wants 0.

use hashbrown::HashMap;
use mexly_context::{Context, Error, Result, Ticker};

pub struct BuildingSearch<'a> {
    tokens: u32,
    stacks: usize,
    /// Whether the spoiler wins, by the outline of the stacks.
    settled: HashMap<Outline, bool>,
    ticker: Ticker<'a>,
}

/// The staircase that the sorted stacks form, as a path: a bit is 1 for a stack and 0 for a step up.
/// Two halves pack more tightly in the table than a `u128`.
type Outline = [u64; 2];

fn outline(tallest_first: &[u32]) -> Outline {
    let bits = tallest_first.iter().rev().zip(0..).fold(0u128, |bits, (height, place)| bits | 1 << (height + place));
    [bits as u64, (bits >> 64) as u64]
}

impl<'a> BuildingSearch<'a> {
    /// The most that half the tokens and the stacks may add up to. It also bounds the recursion.
    pub const MOST_SIZE: u64 = 128;

    pub fn new(tokens: u64, stacks: usize, context: &'a Context) -> Result<Self> {
        if tokens % 2 == 1 || stacks < 2 {
            return Err(Error::input("the search needs an even number of tokens and at least two stacks"));
        }
        if (tokens / 2).saturating_add(stacks as u64) > Self::MOST_SIZE {
            let most = Self::MOST_SIZE;
            return Err(Error::too_large(format!("half the tokens and the stacks may add up to at most {most}")));
        }
        Ok(Self { tokens: tokens as u32, stacks, settled: HashMap::new(), ticker: context.ticker() })
    }

    /// Whether the player to move wins, once `heights` are built.
    pub fn mover_wins(&mut self, heights: &[u32]) -> Result<bool> {
        let placed: u64 = heights.iter().copied().map(u64::from).sum();
        if heights.len() != self.stacks || placed > self.tokens.into() {
            return Err(Error::input("the stacks do not belong to this game"));
        }
        let mut heights = heights.to_vec();
        heights.sort_unstable_by(|a, b| b.cmp(a));
        let unplaced = self.tokens - placed as u32;
        Ok(self.spoiler_wins(&mut heights, unplaced)? == unplaced.is_multiple_of(2))
    }

    /// How many positions the search has stored.
    pub fn settled(&self) -> usize {
        self.settled.len()
    }

    fn spoiler_wins(&mut self, heights: &mut [u32], unplaced: u32) -> Result<bool> {
        if unplaced == 0 {
            return Ok(heights.iter().fold(0, |xor, height| xor ^ height) != 0);
        }
        // By building only on the tallest stack, the spoiler may give it a bit that no other reaches,
        // or make it outweigh all the others.
        let (tallest, rival) = (heights[0] + unplaced / 2, heights[1] + unplaced.div_ceil(2));
        if tallest.leading_zeros() < rival.leading_zeros() || tallest > self.tokens / 2 {
            return Ok(true);
        }
        let key = outline(heights);
        if let Some(&known) = self.settled.get(&key) {
            return Ok(known);
        }
        self.ticker.tick()?;
        let spoiler_moves = unplaced.is_multiple_of(2);
        let mut wins = !spoiler_moves;
        // Of equal stacks only the first is built on, which keeps them in order.
        for place in 0..heights.len() {
            if place > 0 && heights[place] == heights[place - 1] {
                continue;
            }
            heights[place] += 1;
            wins = self.spoiler_wins(heights, unplaced - 1)?;
            heights[place] -= 1;
            if wins == spoiler_moves {
                break;
            }
        }
        if self.settled.len() == self.settled.capacity() {
            // While the table doubles, the old one is still held.
            self.ticker.context().check_memory(3 * self.settled.allocation_size() as u128)?;
        }
        self.settled.insert(key, wins);
        Ok(wins)
    }
}
