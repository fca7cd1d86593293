//! One thread's means to list the options of both players.

use std::sync::Arc;

use mexly_compile::{CompiledMoves, Layout, Lister, Listing, NumericRules, Options, Step, Symmetry, Target};
use mexly_context::{Context, Player, Result};
use mexly_rules::{Play, Rules, Ruleset};

use super::order::Segment;

/// The moves of a game on one box: Left's, and then Right's if they differ.
pub type Moves = Arc<[Arc<CompiledMoves>]>;

pub struct Listers {
    pub moves: Moves,
    listers: Vec<Lister>,
    pub listings: Vec<Listing>,
}

pub fn compile(rules: &NumericRules, layout: &Layout, step: Step, symmetry: Symmetry, context: &Context) -> Moves {
    let (has_scores, sides) = (rules.play == Play::Scoring, 1 + usize::from(rules.conventions().partizan));
    let target = |&player| Target { layout: layout.clone(), step, player: Some(player), has_scores, symmetry };
    Player::BOTH[..sides].iter().map(|player| CompiledMoves::new(rules, target(player), context)).collect()
}

impl Listers {
    pub fn new(moves: Moves) -> Self {
        let (listers, listings) = moves.iter().map(|own| (Lister::new(own.clone()), Listing::default())).unzip();
        Self { moves, listers, listings }
    }

    #[inline]
    pub fn work(&self) -> u64 {
        self.listers.iter().map(Lister::work).sum()
    }

    pub fn bytes(&self) -> usize {
        self.listings.iter().map(Listing::bytes).sum()
    }

    /// Lists one position anew, with its first `most` options at least. Returns whether that is all of them.
    #[inline(always)]
    pub fn list_one(&mut self, point: &[usize], most: usize, source: &Rules, context: &Context) -> Result<bool> {
        let mut sides = self.listers.iter_mut().zip(&mut self.listings);
        sides.try_fold(true, |all, (lister, listing)| {
            Ok(lister.list_start(point, most, listing, source, context)? && all)
        })
    }

    /// Of the position that was listed alone.
    #[inline(always)]
    pub fn options(&self, plane: usize) -> Options<'_> {
        self.listing(plane).position(0)
    }

    #[inline(always)]
    pub fn listing(&self, plane: usize) -> &Listing {
        &self.listings[plane.min(self.listings.len() - 1)]
    }

    /// Lists the first positions of `segments` anew. Returns how many, which is at least one if there is any.
    pub fn list_many(&mut self, segments: &[Segment], source: &Rules, context: &Context) -> Result<usize> {
        let mut count = usize::MAX;
        for (lister, listing) in self.listers.iter_mut().zip(&mut self.listings) {
            listing.clear();
            for Segment { first, len } in segments {
                if !lister.list(first, *len, listing, source, context)? {
                    break;
                }
            }
            count = count.min(listing.len());
        }
        Ok(count)
    }
}
