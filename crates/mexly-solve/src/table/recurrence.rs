//! How a cell of a dense table follows from its options: Grundy values, outcomes and stops.

use mexly_context::{ByPlayer, Context, Player};
use mexly_rules::{Conventions, Play, Rules, Ruleset};

use super::batch::{LANES, OptionCells};
use super::bounding_box::{BoundingBox, position_of};
use super::codes::{ABSENT, CODES, Coding, FIRST_CODE, UNKNOWN};
use super::output::KernelOutput;
use super::{Cell, Cells, Quantity, bits};
use crate::Fate;

/// How the code of a cell follows from the codes of its options.
pub trait Recurrence {
    /// A player's part of a cell's code. `None` if an option is unknown, or a number overflows.
    fn read(&mut self, cell: usize, player: Player, options: impl OptionCells, table: &[u32]) -> Option<u32>;

    /// A player's part where an ending decides the whole game. Only outcomes have such endings.
    fn ended(&mut self, _cell: usize, _wins: bool) -> u32 {
        0
    }

    /// The cells from `start` on, all of the latest batch. What stands for an absent one is ignored.
    fn cells(&mut self, start: usize, codes: &[u32]) -> Cells<'_>;

    /// The form in which positions are recorded, and the largest code that they can have in it.
    fn coding(&self) -> (Coding, u64);

    /// The cells that record a position of the latest batch, as many as the form has.
    fn recorded(&self, _cell: usize, code: u32) -> [u64; 2] {
        [code.into(); 2]
    }

    /// Takes what `recorded` gave for a position that is known and exists. Returns its code.
    fn recall(&mut self, cell: usize, recorded: &[u64]) -> u32;
}

/// Fills `codes`, the cells of a row from `start` on, as far as a checkpoint holds them. Returns how far.
pub fn recall(recurrence: &mut impl Recurrence, start: usize, codes: &mut [u32], output: &mut KernelOutput) -> usize {
    let ((coding, most), mut recorded) = (recurrence.coding(), Vec::new());
    let each = coding.cells_per_position();
    output.known(each * start..each * (start + codes.len()), 0..=most, |code, run| recorded.resize(run.end, code));
    for ((cell, code), recorded) in (start..).zip(codes).zip(recorded.chunks_exact(each)) {
        *code = if recorded[0] < FIRST_CODE.into() { recorded[0] as u32 } else { recurrence.recall(cell, recorded) };
    }
    recorded.len() / each
}

/// Records the latest batch for a checkpoint, if there is one.
pub fn keep(recurrence: &impl Recurrence, start: usize, codes: &[u32], output: &mut KernelOutput) {
    let each = recurrence.coding().0.cells_per_position();
    let Some(record) = output.recording().filter(|record| record.len() < each * (start + codes.len())) else { return };
    for (cell, &code) in (start..).zip(codes) {
        let recorded = if code < FIRST_CODE { [code.into(); 2] } else { recurrence.recorded(cell, code) };
        (each * cell..).zip(&recorded[..each]).for_each(|(at, &code)| record.add(at, code, 1));
    }
}

#[derive(Default)]
pub struct GrundyRecurrence {
    /// Holds `stamp` at the codes of the current options. It covers every xor of the values so far.
    /// It is empty while the values are small enough for one word to do its job.
    seen: Vec<u16>,
    stamp: u16,
    values: Vec<u32>,
}

/// The codes of the options, and of each sum's xor.
#[inline(always)]
fn for_each_code(options: impl OptionCells, table: &[u32], mut visit: impl FnMut(u32)) {
    let add = |a: u32, b: u32| {
        if a.min(b) < FIRST_CODE { a.min(b) } else { ((a - FIRST_CODE) ^ (b - FIRST_CODE)) + FIRST_CODE }
    };
    options.for_each_cell(|cell| visit(table[cell]));
    for list in options.lists() {
        list.pairs.iter().for_each(|&[a, b]| visit(add(table[a], table[b])));
        list.sums.iter().for_each(|sum| visit(sum.iter().map(|&part| table[part]).fold(FIRST_CODE, add)));
    }
}

impl GrundyRecurrence {
    #[inline(always)]
    fn make_room(&mut self, value: usize) {
        if value >= 32 && FIRST_CODE as usize + value >= self.seen.len() {
            self.seen.resize(FIRST_CODE as usize + (2 << value.ilog2()), 0);
        }
    }
}

impl Recurrence for GrundyRecurrence {
    #[inline(always)]
    fn read(&mut self, _: usize, _: Player, options: impl OptionCells, table: &[u32]) -> Option<u32> {
        let (is_unknown, value) = if self.seen.is_empty() {
            let mut codes = 0u64;
            for_each_code(options, table, |code| codes |= 1u64.wrapping_shl(code));
            (codes >> UNKNOWN & 1 == 1, (codes >> FIRST_CODE).trailing_ones() as usize)
        } else {
            self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
                self.seen.fill(0);
                1
            });
            let (seen, stamp) = (&mut self.seen[..], self.stamp);
            for_each_code(options, table, |code| seen[code as usize] = stamp);
            let (chunks, _) = seen[FIRST_CODE as usize..].as_chunks::<32>();
            let full =
                chunks.iter().take_while(|chunk| chunk.iter().fold(0, |odd, last| odd | last ^ stamp) == 0).count();
            let rest = chunks.get(full).map_or(0, |chunk| chunk.iter().take_while(|&&last| last == stamp).count());
            (seen[UNKNOWN as usize] == stamp, 32 * full + rest)
        };
        self.make_room(value);
        (!is_unknown && value < 1 << 31).then_some(value as u32)
    }

    fn cells(&mut self, _: usize, codes: &[u32]) -> Cells<'_> {
        self.values.clear();
        self.values.extend(codes.iter().map(|code| code.saturating_sub(FIRST_CODE)));
        Cells::Grundy(&self.values)
    }

    fn coding(&self) -> (Coding, u64) {
        (Coding::Values, 1 << 31)
    }

    fn recall(&mut self, _: usize, recorded: &[u64]) -> u32 {
        self.make_room(recorded[0] as usize - FIRST_CODE as usize);
        recorded[0] as u32
    }
}

/// A player's part is 1 if they lose when they start.
pub struct OutcomeRecurrence {
    conventions: Conventions,
    want: Quantity,
    /// Where options must be counted, marks those that already were.
    counted: Vec<u64>,
    /// How many options lose, for the latest cells, by cell number modulo `LANES`.
    counts: [u32; LANES],
    numbers: Vec<u32>,
    words: [u64; LANES / 64],
    general: Vec<Cell>,
}

impl OutcomeRecurrence {
    pub fn new(conventions: Conventions, bbox: &BoundingBox, want: Quantity) -> Self {
        let counts = conventions.block > 0 || want == Quantity::LosingOptions;
        let counted = vec![0; if counts { bbox.nowhere() / 64 + 1 } else { 0 }];
        Self { conventions, want, counted, counts: [0; LANES], numbers: Vec::new(), words: [0; _], general: Vec::new() }
    }
}

impl Recurrence for OutcomeRecurrence {
    #[inline(always)]
    fn read(&mut self, cell: usize, player: Player, options: impl OptionCells, table: &[u32]) -> Option<u32> {
        let opponent = if self.conventions.partizan { player.opponent() } else { player };
        // Bit `code` is set if the opponent loses at a cell with that code.
        let good_codes = [0b1010, 0b1100][opponent as usize] << FIRST_CODE;
        let (mut codes, mut good, mut all) = (0u32, 0u64, 0u64);
        if self.counted.is_empty() {
            options.for_each_cell(|option| codes |= 1 << table[option]);
            (good, all) = ((codes & good_codes != 0).into(), (codes >> FIRST_CODE != 0).into());
        } else {
            let count = |option: usize| {
                let (code, is_new) = (table[option], !bits::get(&self.counted, option));
                bits::set(&mut self.counted, option);
                codes |= 1 << code;
                good += u64::from(is_new & (good_codes >> code & 1 == 1));
                all += u64::from(is_new & (code >= FIRST_CODE));
            };
            options.for_each_cell(count);
            options.for_each_cell(|option| self.counted[option / 64] = 0);
            self.counts[cell % LANES] = good.try_into().ok()?;
        }
        (codes >> UNKNOWN & 1 == 0).then(|| loses(self.conventions, good, || all).into())
    }

    fn ended(&mut self, cell: usize, wins: bool) -> u32 {
        self.counts[cell % LANES] = 0;
        (!wins).into()
    }

    fn cells(&mut self, start: usize, codes: &[u32]) -> Cells<'_> {
        let loses = |code: u32, player: Player| code.saturating_sub(FIRST_CODE) >> player as u32 & 1 == 1;
        if self.want == Quantity::LosingOptions {
            self.numbers.clear();
            self.numbers.extend((start..start + codes.len()).map(|cell| self.counts[cell % LANES]));
            Cells::LosingOptions(&self.numbers)
        } else if self.conventions.partizan {
            let fates = |&code| Cell::Fates(ByPlayer::from_fn(|player| Fate::from_win(!loses(code, player))));
            self.general.clear();
            self.general.extend(codes.iter().map(fates));
            Cells::General(&self.general)
        } else {
            for (word, codes) in self.words.iter_mut().zip(codes.chunks(64)) {
                *word = codes.iter().rev().fold(0, |word, &code| word << 1 | u64::from(loses(code, Player::Left)));
            }
            Cells::Losing { words: &self.words[..codes.len().div_ceil(64)], len: codes.len() }
        }
    }

    fn coding(&self) -> (Coding, u64) {
        if self.want == Quantity::LosingOptions { (Coding::LosingOptions, 1 << 33) } else { (Coding::Outcomes, 5) }
    }

    fn recorded(&self, cell: usize, code: u32) -> [u64; 2] {
        let count = if self.want == Quantity::LosingOptions { self.counts[cell % LANES] } else { 0 };
        [u64::from(code) + 2 * u64::from(count); 2]
    }

    fn recall(&mut self, cell: usize, recorded: &[u64]) -> u32 {
        let count = if self.want == Quantity::LosingOptions { (recorded[0] - u64::from(FIRST_CODE)) / 2 } else { 0 };
        self.counts[cell % LANES] = count as u32;
        (recorded[0] - 2 * count) as u32
    }
}

/// Whether the mover loses, when `good` of `all` their options lose for the opponent.
#[inline]
pub fn loses(conventions: Conventions, good: u64, all: impl FnOnce() -> u64) -> bool {
    good <= conventions.block && (conventions.play != Play::Misere || good < all())
}

pub struct StopsRecurrence<'a> {
    rules: &'a Rules,
    bbox: &'a BoundingBox,
    want: Quantity,
    context: &'a Context,
    /// The starter's own final lead.
    leads: Vec<[i64; 2]>,
    general: Vec<Cell>,
}

impl<'a> StopsRecurrence<'a> {
    pub fn new(rules: &'a Rules, bbox: &'a BoundingBox, want: Quantity, context: &'a Context) -> Self {
        Self { rules, bbox, want, context, leads: vec![[0; 2]; bbox.cells()], general: Vec::new() }
    }

    fn final_lead(&self, cell: usize, player: Player) -> Option<i64> {
        let score = self.rules.final_score(&position_of(&self.bbox.point(cell)), player, self.context).ok()?;
        i64::try_from(if player == Player::Left { score } else { -score }).ok()
    }
}

impl Recurrence for StopsRecurrence<'_> {
    #[inline]
    fn read(&mut self, cell: usize, player: Player, options: impl OptionCells, table: &[u32]) -> Option<u32> {
        let mut best = None;
        for &(option, score) in options.lists().iter().flat_map(|list| &list.scored) {
            match table[option] {
                UNKNOWN => return None,
                ABSENT => {}
                _ => best = best.max(Some(score.checked_sub(self.leads[option][player.opponent() as usize])?)),
            }
        }
        self.leads[cell][player as usize] = best.or_else(|| self.final_lead(cell, player))?;
        Some(0)
    }

    fn cells(&mut self, start: usize, codes: &[u32]) -> Cells<'_> {
        let fate = |lead: i64| if lead == 0 { Fate::Draw } else { Fate::from_win(lead > 0) };
        let cell = |&[left, right]: &[i64; 2]| match self.want {
            Quantity::Values => Cell::Stops(ByPlayer([left.into(), (-i128::from(right)).into()])),
            _ => Cell::Fates(ByPlayer([left, right].map(fate))),
        };
        self.general.clear();
        self.general.extend(self.leads[start..start + codes.len()].iter().map(cell));
        Cells::General(&self.general)
    }

    fn coding(&self) -> (Coding, u64) {
        (Coding::Stops, CODES)
    }

    fn recorded(&self, cell: usize, _: u32) -> [u64; 2] {
        let codes = self.leads[cell].map(|lead| ((lead << 1 ^ lead >> 63) as u64).saturating_add(FIRST_CODE.into()));
        // A lead that has no code is left to the plain solver.
        if codes.iter().all(|&code| code < CODES) { codes } else { [UNKNOWN.into(); 2] }
    }

    fn recall(&mut self, cell: usize, recorded: &[u64]) -> u32 {
        let lead = |folded: u64| (folded / 2) as i64 ^ -((folded % 2) as i64);
        self.leads[cell] = [0, 1].map(|player| lead(recorded[player].saturating_sub(FIRST_CODE.into())));
        FIRST_CODE
    }
}
