//! Reasoning backward from the ends of play, which tells who wins where play may repeat, and how soon.

use std::collections::VecDeque;

use mexly_context::{Context, Error, Result};
use mexly_rules::{Conventions, Play};

use crate::Fate;

/// How many of a position's options decide it. With no options, one of the two is 0.
#[derive(Clone, Copy)]
pub struct Quota {
    /// The mover wins when this many options lose for the opponent.
    pub to_win: u64,
    /// The mover loses when this many options win for the opponent.
    pub to_lose: u64,
}

impl Quota {
    pub fn new(Conventions { play, block, .. }: Conventions, options: usize) -> Self {
        let (options, unblocked) = (options as u64, block.saturating_add(1));
        // In misere play, blocking every option would hand the mover the win.
        let to_win = if play == Play::Misere { options.min(unblocked) } else { unblocked };
        Self { to_win, to_lose: (options + 1).saturating_sub(to_win) }
    }
}

/// A position with a player to move.
#[derive(Clone, Copy, Default)]
struct TurnRecord {
    fate: Fate,
    remoteness: u32,
    /// How many more options must turn out lost, or won, for the opponent. One is 0 unless it waits for them.
    needs: [u32; 2],
    /// The first link in the list of the turns that wait for it.
    parents: u32,
}

/// An entry in a list of turns. Links are numbered from 1, and 0 ends a list.
#[derive(Clone, Copy)]
struct ParentLink {
    parent: u32,
    next: u32,
}

/// Wins and losses among turns that the caller numbers from 0 and describes, each once, in any order. It may describe
/// only some. If it describes all that play can reach, those that stay [`Fate::Unknown`] are draws.
#[derive(Default)]
pub struct Retrograde {
    turns: Vec<TurnRecord>,
    links: Vec<ParentLink>,
    /// The list of the links that are no longer needed.
    free: u32,
    /// Turns whose fates follow from those settled so far, in order of remoteness.
    decided: VecDeque<(u32, Fate)>,
}

impl Retrograde {
    /// For the player to move.
    pub fn fate(&self, turn: u32) -> Fate {
        self.record(turn).fate
    }

    /// How many moves a won or lost game lasts, if the winner hurries and the loser delays. This needs every turn to
    /// have been described before any was settled.
    pub fn remoteness(&self, turn: u32) -> Option<u32> {
        matches!(self.fate(turn), Fate::Win | Fate::Lose).then(|| self.record(turn).remoteness)
    }

    /// Describes a turn at which play is over, or whose fate is known in another way.
    pub fn add_end(&mut self, turn: u32, fate: Fate) {
        self.record_mut(turn).needs = [0; 2];
        self.decided.push_back((turn, fate));
    }

    /// Describes a turn by the turns that it can lead to.
    pub fn add_options(&mut self, turn: u32, options: &[u32], quota: Quota) -> Result<()> {
        if self.links.len() + options.len() > u32::MAX as usize {
            return Err(Error::too_large("a search backward from the ends holds at most 2^32 moves"));
        }
        let still_needed = |needed: u64, fate| {
            let found = options.iter().filter(|&&option| self.fate(option) == fate).count();
            u32::try_from(needed.saturating_sub(found as u64)).unwrap_or(u32::MAX)
        };
        let needs = [still_needed(quota.to_win, Fate::Lose), still_needed(quota.to_lose, Fate::Win)];
        self.record_mut(turn).needs = needs;
        if needs.contains(&0) {
            self.add_end(turn, Fate::from_win(needs[0] == 0));
            return Ok(());
        }
        for &option in options {
            if let TurnRecord { fate: Fate::Unknown, parents: next, .. } = self.record(option) {
                self.record_mut(option).parents = self.store_link(ParentLink { parent: turn, next });
            }
        }
        Ok(())
    }

    /// Settles every turn whose fate follows from those described.
    pub fn settle(&mut self, context: &Context) -> Result<()> {
        let mut ticker = context.ticker();
        std::iter::from_fn(|| self.settle_next()).try_for_each(|_| ticker.tick())
    }

    /// Settles one such turn, if there is one.
    pub(super) fn settle_next(&mut self) -> Option<u32> {
        let (turn, fate) = self.decided.pop_front()?;
        let record = self.record_mut(turn);
        let (remoteness, mut place) = (record.remoteness, std::mem::take(&mut record.parents));
        record.fate = fate;
        while place != 0 {
            let link = &mut self.links[place as usize - 1];
            let (parent, next) = (link.parent, std::mem::replace(&mut link.next, self.free));
            (self.free, place) = (place, next);
            let waiting = &mut self.turns[parent as usize];
            if fate != Fate::Draw && !waiting.needs.contains(&0) {
                waiting.needs[usize::from(fate == Fate::Win)] -= 1;
                if waiting.needs.contains(&0) {
                    waiting.remoteness = remoteness + 1;
                    self.decided.push_back((parent, Fate::from_win(fate == Fate::Lose)));
                }
            }
        }
        Some(turn)
    }

    /// How many more options of a turn that waits must turn out lost, or won.
    pub(super) fn needs(&self, turn: u32) -> [u32; 2] {
        self.record(turn).needs
    }

    /// The turns that have this unsettled one as an option.
    pub(super) fn parents(&self, turn: u32) -> impl Iterator<Item = u32> {
        let link = |place: u32| place.checked_sub(1).map(|place| self.links[place as usize]);
        std::iter::successors(link(self.record(turn).parents), move |before| link(before.next)).map(|link| link.parent)
    }

    pub fn bytes(&self) -> usize {
        self.turns.capacity() * size_of::<TurnRecord>() + self.links.capacity() * size_of::<ParentLink>()
    }

    fn record(&self, turn: u32) -> TurnRecord {
        self.turns.get(turn as usize).copied().unwrap_or_default()
    }

    fn record_mut(&mut self, turn: u32) -> &mut TurnRecord {
        self.turns.resize(self.turns.len().max(turn as usize + 1), TurnRecord::default());
        &mut self.turns[turn as usize]
    }

    fn store_link(&mut self, link: ParentLink) -> u32 {
        let Some(unused) = self.free.checked_sub(1) else {
            self.links.push(link);
            return self.links.len() as u32;
        };
        self.free = std::mem::replace(&mut self.links[unused as usize], link).next;
        unused + 1
    }
}
