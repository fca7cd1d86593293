//! The data that automata are learned from: a game's P-positions, or its values, in a box.

use mexly_check::ProvedQuantity;
use mexly_check::automatic::ValueCoding;
use mexly_context::{Context, Error, Result, Work};
use mexly_rules::Rules;
use mexly_solve::Fate;
use mexly_solve::table::{Cell, Cells, Plan, Quantity, Region};

use super::Sample;
use crate::automata::{Bounds, Dfa, DfaBuilder, Linear, Logic, Meaning, Predicate, Var};

/// Sets with more members than this take too long to sort and merge.
const MOST_MEMBERS: usize = 1 << 22;
/// A sample lists the numeral of every number on an axis.
const BYTES_PER_NUMERAL: u128 = 80;

/// The solved positions of a box, from which automata are learned.
pub(crate) struct LearningTable {
    /// Coordinates without a bound of their own are below this.
    pub side: u64,
    tracks: usize,
    /// The P-positions, or every position followed by its value, end to end.
    numbers: Vec<u32>,
    /// The largest number on each axis.
    lasts: Vec<u64>,
    /// How many positions do not exist, by their largest coordinate.
    absent: Vec<u64>,
}

impl LearningTable {
    /// `bounds` limits some coordinates further.
    pub fn compute(rules: &Rules, what: ProvedQuantity, side: u32, bounds: &Bounds, context: &Context) -> Result<Self> {
        let mut lasts = vec![u64::from(side) - 1; rules.coordinates.len()];
        bounds.iter().for_each(|&(axis, bound)| lasts[axis] = lasts[axis].min(bound.into()));
        let has_values = what == ProvedQuantity::Values;
        let tracks = lasts.len() + usize::from(has_values);
        let for_numerals = BYTES_PER_NUMERAL * u128::from(side);
        context.check_memory(for_numerals)?;
        let (mut numbers, mut absent, mut passed) = (Vec::new(), vec![0; side as usize], 0);
        let peel = |(index, largest): (u64, u64), last: &u64| (index / (last + 1), largest.max(index % (last + 1)));
        let mut keep = |cells: Cells<'_>| {
            let mut push = |offset: usize, value: Option<u32>| {
                let (first, mut index) = (numbers.len(), passed + offset as u64);
                for last in lasts.iter().rev() {
                    numbers.push((index % (last + 1)) as u32);
                    index /= last + 1;
                }
                numbers[first..].reverse();
                numbers.extend(value);
            };
            if let Cells::Losing { words, .. } = cells {
                for (word, &bits) in words.iter().enumerate() {
                    let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
                    let lowest = rests.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize);
                    lowest.for_each(|bit| push(word * 64 + bit, None));
                }
            } else {
                for (offset, cell) in cells.iter().enumerate() {
                    match cell {
                        Cell::Absent => {
                            absent[lasts.iter().rev().fold((passed + offset as u64, 0), peel).1 as usize] += 1
                        }
                        Cell::Grundy(value) if has_values => push(offset, Some(value.min(u32::MAX.into()) as u32)),
                        Cell::Fates(fates) if has_values || matches!(fates.0[0], Fate::Draw | Fate::Unknown) => {
                            return Err(Error::too_large("play need not end"));
                        }
                        _ if cell.is_losing() => push(offset, None),
                        _ => {}
                    }
                }
            }
            let work = if let Cells::Losing { words, .. } = cells { words.len() } else { 10 * cells.len() };
            context.count(Work(work as u64));
            // The kernel has paid in advance, and so will not stop for the work that is done here.
            context.check()?;
            passed += cells.len() as u64;
            if numbers.len() > MOST_MEMBERS * tracks {
                return Err(Error::too_large("the table is too large to learn from"));
            }
            // A sample adds a word for each member, and its suffixes at worst several times that.
            context.check_memory(for_numerals + (numbers.len() * 8 + numbers.len() / tracks * 96) as u128)
        };
        let want = if has_values { Quantity::Values } else { Quantity::Outcomes };
        Plan::new(rules, &Region::up_to(&lasts), want, context)?.stream(&mut keep, context)?;
        Ok(Self { side: side.into(), tracks, numbers, lasts, absent })
    }

    /// The P-positions, or every position followed by its value.
    pub fn members(&self) -> impl Iterator<Item = &[u32]> {
        self.numbers.chunks(self.tracks)
    }

    /// How many of its positions have no coordinate above `reach`.
    pub fn positions_within(&self, reach: u64) -> u128 {
        let cells: u128 = self.lasts.iter().map(|&last| u128::from(last.min(reach)) + 1).product();
        cells - self.absent.iter().take(reach as usize + 1).map(|&count| u128::from(count)).sum::<u128>()
    }

    /// A guess fits its sample, but that leaves out the values above `reach`. Whether it has those right too.
    pub fn has_large_values_of(&self, engine: DfaBuilder<'_>, guess: &Dfa, reach: u64) -> Result<bool> {
        let axes = self.lasts.len() as Var;
        if self.tracks == self.lasts.len() {
            return Ok(true);
        }
        let is_small = |var| Logic::at_most(&Linear::var(var), &Linear::int(reach));
        let (graph, [large, other]) = (Predicate::new("guess", Meaning::Automaton(guess.clone())), [axes, axes + 1]);
        let gives = |value| graph.of(&Vec::from_iter((0..axes).chain([value])));
        let gives_large = engine.compile(&(gives(large) & Logic::all((0..axes).map(is_small)) & !is_small(large)))?;
        let differs = !Logic::equal(&Linear::var(large), &Linear::var(other));
        if engine.is_satisfiable(&(Logic::from(gives_large) & gives(other) & differs))? {
            return Ok(false);
        }
        let mut ticker = engine.context.ticker();
        for member in self.members() {
            ticker.tick()?;
            let is_unsampled = member.iter().position(|&n| u64::from(n) > reach) == Some(self.lasts.len());
            if is_unsampled && !engine.accepts(guess, &Vec::from_iter(member.iter().map(|&n| n.into()))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// How many digits the table covers in full.
    pub fn length(&self, engine: DfaBuilder<'_>) -> usize {
        let length = engine.system.places().skip(1).take_while(|place| *place <= self.side.into()).count();
        Sample::fitting(engine, self.tracks, length)
    }

    /// It leaves out the values that reach a cap.
    pub fn sample<'a>(&self, engine: DfaBuilder<'a>, coding: ValueCoding) -> Sample<'a> {
        let (system, radix, length) = (engine.system, u128::from(engine.radix()), self.length(engine));
        // Valid numerals come in the order of their values. Each is spread out to make room for the other tracks.
        let (mut numerals, letters) = (vec![(0, 0)], radix.saturating_pow(self.tracks as u32));
        let states = system.numerals();
        for _ in 0..length {
            let longer = |(spread, state): (u128, u8)| {
                let edges = states[usize::from(state)].next.iter().zip(0..);
                edges.map(move |(&next, digit)| (spread * letters + digit, next))
            };
            numerals = numerals.into_iter().flat_map(longer).collect();
        }
        numerals.retain(|&(_, state)| states[usize::from(state)].may_end);
        let code = |value: u32| match coding {
            ValueCoding::Numeral => Some(value),
            ValueCoding::Ones(width) => (0..value)
                .try_fold(0u32, |ones, _| ones.checked_mul(engine.radix().checked_pow(width)?)?.checked_add(1)),
            ValueCoding::Capped(cap) => (value < cap).then_some(value),
        };
        let word = |member: &[u32]| {
            let (position, value) = member.split_at(self.lasts.len());
            let mut numbers = position.iter().map(|&n| Some(n)).chain(value.iter().map(|&value| code(value))).rev();
            numbers.try_fold(0, |word, n| Some(word * radix + numerals.get(n? as usize)?.0))
        };
        engine.count(20 * self.numbers.len() + 20 * numerals.len());
        let mut words: Vec<u128> = self.members().filter_map(word).collect();
        words.sort_unstable();
        Sample { engine, tracks: self.tracks, length, words }
    }
}
