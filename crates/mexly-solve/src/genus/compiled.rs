//! Genera from compiled moves, for as long as no sum has a wild part.

use foldhash::HashMap;
use mexly_compile::Options;
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Ending, Ruleset};
use mexly_values::Genus;

use crate::cell_memo::{ABSENT, CellMemo, CodeRule, Derived, FIRST_CODE};

/// Below this, a code is [`FIRST_CODE`] plus twice the Grundy value of a tame game, plus 1 if that is firm.
const FIRST_WILD: u32 = 1 << 31;

/// The genera of positions of one length.
pub struct CompiledGenera<'a> {
    pub(super) ruleset: &'a dyn Ruleset,
    memo: CellMemo<'a, GenusCodes>,
}

#[derive(Default)]
struct GenusCodes {
    splits: bool,
    wild: Vec<Genus>,
    wild_codes: HashMap<Genus, u32>,
    /// For each tame code less [`FIRST_CODE`], and each wild genus, the last listing that had such an option.
    tame_stamps: Vec<u64>,
    wild_stamps: Vec<u64>,
    stamp: u64,
}

impl<'a> CompiledGenera<'a> {
    pub fn new(ruleset: &'a dyn Ruleset) -> Self {
        let codes = GenusCodes { splits: ruleset.conventions().splits, tame_stamps: vec![0; 4], ..Default::default() };
        Self { ruleset, memo: CellMemo::new(ruleset, codes) }
    }

    pub(super) fn genus(&mut self, position: &[Int], context: &Context) -> Result<Option<Genus>> {
        Ok(self.memo.code(position, context)?.map(|code| self.memo.rule.decode(code)))
    }
}

impl GenusCodes {
    fn decode(&self, code: u32) -> Genus {
        match code.checked_sub(FIRST_WILD) {
            Some(place) => self.wild[place as usize].clone(),
            None => Genus::tame((code - FIRST_CODE) / 2, (code - FIRST_CODE) % 2 == 1),
        }
    }

    fn encode(&mut self, genus: Genus) -> Derived {
        match genus.as_tame() {
            Some((grundy, is_firm)) => {
                // There is room for every nim-sum.
                let room = 2 * (grundy as usize + 1).next_power_of_two();
                self.tame_stamps.resize(self.tame_stamps.len().max(room), 0);
                Derived::Code(FIRST_CODE + 2 * grundy + u32::from(is_firm))
            }
            // An option tells only whether it has an odd number of a part, which is not enough for a wild one.
            None if self.splits => Derived::GivesUp,
            None => Derived::Code(*self.wild_codes.entry(genus).or_insert_with_key(|genus| {
                self.wild.push(genus.clone());
                self.wild_stamps.push(0);
                FIRST_WILD + self.wild.len() as u32 - 1
            })),
        }
    }

    /// Stamps the genus of the sum of `cells`, or lowers `needed`. A wild genus goes on `wild` when it is first seen.
    #[inline(always)]
    fn stamp(&mut self, cells: impl Iterator<Item = i64>, codes: &[u32], needed: &mut usize, wild: &mut Vec<u32>) {
        let mut total = 0;
        for cell in cells {
            match codes[cell as usize] {
                code @ FIRST_CODE..FIRST_WILD => {
                    total = (total ^ ((code - FIRST_CODE) & !1)) | ((code - FIRST_CODE) & 1)
                }
                ..FIRST_CODE => return *needed = (cell as usize).min(*needed),
                ABSENT => return,
                code => {
                    let stamp = std::mem::replace(&mut self.wild_stamps[(code - FIRST_WILD) as usize], self.stamp);
                    return wild.extend((stamp != self.stamp).then_some(code - FIRST_WILD));
                }
            }
        }
        self.tame_stamps[total as usize] = self.stamp;
    }
}

impl CodeRule for GenusCodes {
    const NOTHING: u32 = FIRST_CODE;

    fn of_ending(&self, _: Ending) -> Derived {
        Derived::Code(Self::NOTHING)
    }

    fn of_options(&mut self, options: Options<'_>, codes: &[u32]) -> Derived {
        let (mut needed, mut wild) = (usize::MAX, Vec::new());
        self.stamp += 1;
        for option in options.words.chunks(options.width) {
            self.stamp(option.iter().copied(), codes, &mut needed, &mut wild);
        }
        for run in options.runs() {
            for turn in 0..run.count() {
                match options.width {
                    1 => self.stamp([run.line(0).at(turn)].into_iter(), codes, &mut needed, &mut wild),
                    width => {
                        self.stamp((0..width).map(|place| run.line(place).at(turn)), codes, &mut needed, &mut wild)
                    }
                }
            }
        }
        if needed < usize::MAX {
            return Derived::Needs(needed);
        }
        let has = |grundy: u32, is_firm: bool| {
            self.tame_stamps.get(2 * grundy as usize + usize::from(is_firm)) == Some(&self.stamp)
        };
        let grundy = (0..).take_while(|&value| has(value, true) || has(value, false)).count() as u32;
        // The misere value of a game that is not firm differs from its Grundy value in the lowest bit.
        let misere = (0..).take_while(|&value| has(value, true) || has(value ^ 1, false)).count() as u32;
        // Both values are 0 where there is no option, but that game is not firm.
        let quick = Genus::tame_with(grundy, misere).filter(|_| wild.is_empty() && grundy + misere > 0);
        let genus = quick.unwrap_or_else(|| {
            let stamped = (FIRST_CODE..).zip(&self.tame_stamps).filter(|(_, stamp)| **stamp == self.stamp);
            let tame = Vec::from_iter(stamped.map(|(code, _)| self.decode(code)));
            Genus::of_options(tame.iter().chain(wild.iter().map(|&place| &self.wild[place as usize])))
        });
        self.encode(genus)
    }
}
