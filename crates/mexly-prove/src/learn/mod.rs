//! Learns the least automaton that fits a table.
//!
//! Two prefixes are taken for one state when the table shows no suffix that tells them apart
//! (Trakhtenbrot and Barzdin). The result always fits the table, and is the true automaton once
//! the numerals are long enough to reach every state and then to distinguish them.

mod places;
mod table;

use hashbrown::HashMap;
use mexly_context::{Result, Ticker, Work};
use mexly_numbers::Int;

pub(crate) use self::places::GuessedSystem;
pub(crate) use self::table::LearningTable;
use crate::automata::{Dfa, DfaBuilder};

/// Beyond this a guess is a copy of the table, not a pattern.
const MOST_STATES: usize = 3000;
const MOST_DOUBTFUL_STATES: usize = 300;

/// Every member of a set of tuples whose numerals have at most `length` digits.
pub(crate) struct Sample<'a> {
    engine: DfaBuilder<'a>,
    tracks: usize,
    length: usize,
    /// Each is a word, as a number whose digits are letters. Sorted.
    words: Vec<u128>,
}

/// An automaton that fits a sample, and how good the evidence for it is.
pub(crate) struct Guess {
    pub dfa: Dfa,
    pub is_plausible: bool,
    pub is_promising: bool,
    /// A sample two digits shorter gives the same automaton.
    pub is_confirmed: bool,
}

/// The sample's sets of suffixes, each stored once. Node 0 is empty, and node 1 holds the empty word.
struct Suffixes {
    children: Vec<Vec<(u32, u32)>>,
    numbers: HashMap<Vec<(u32, u32)>, u32>,
    letters: u128,
}

impl Suffixes {
    /// The node for the last `length` letters of `words`, which agree on the others.
    fn node(&mut self, words: &[u128], length: usize, ticker: &mut Ticker<'_>) -> Result<u32> {
        ticker.tick()?;
        if words.is_empty() || length == 0 {
            return Ok(u32::from(!words.is_empty()));
        }
        let (unit, mut rest, mut children) = (self.letters.pow(length as u32 - 1), words, Vec::new());
        while let Some(first) = rest.first() {
            let prefix = first / unit;
            let same;
            (same, rest) = rest.split_at(rest.partition_point(|&word| word < (prefix + 1) * unit));
            children.push(((prefix % self.letters) as u32, self.node(same, length - 1, ticker)?));
        }
        Ok(*self.numbers.entry(children).or_insert_with_key(|children| {
            self.children.push(children.clone());
            self.children.len() as u32 - 1
        }))
    }

    fn child(&self, node: u32, letter: u32) -> u32 {
        let children = &self.children[node as usize];
        children.binary_search_by_key(&letter, |child| child.0).map_or(0, |at| children[at].1)
    }
}

impl<'a> Sample<'a> {
    /// The longest numerals, up to `length`, whose words fit in a number.
    fn fitting(engine: DfaBuilder<'_>, tracks: usize, length: usize) -> usize {
        length.min(u128::MAX.ilog(engine.radix().into()) as usize / tracks)
    }

    /// From the first members of a sequence that increases in every coordinate.
    pub fn of_sequence(engine: DfaBuilder<'a>, members: &[Vec<Int>]) -> Self {
        let (system, last) = (engine.system, members.last().expect("a sequence has a first member"));
        let longest = last.iter().map(|n| system.numeral(n).len()).max().unwrap_or(0);
        let (tracks, radix) = (last.len(), u128::from(engine.radix()));
        let length = Self::fitting(engine, tracks, longest.saturating_sub(1));
        let word = |member: &Vec<Int>| {
            member.iter().rev().try_fold(0, |word, n| {
                let numeral = Some(system.numeral(n)).filter(|numeral| numeral.len() <= length)?;
                let spread = |spread, &digit| spread * radix.pow(tracks as u32) + u128::from(digit);
                Some(word * radix + numeral.iter().fold(0, spread))
            })
        };
        let mut words: Vec<u128> = members.iter().map_while(word).collect();
        words.sort_unstable();
        Self { engine, tracks, length, words }
    }

    /// `None` if no automaton of a modest size fits.
    pub fn learn(&self) -> Result<Option<Guess>> {
        let letters = self.engine.letter_count(self.tracks)?.into();
        let mut suffixes = Suffixes { children: vec![Vec::new(); 2], numbers: HashMap::new(), letters };
        let root = suffixes.node(&self.words, self.length, &mut self.engine.context.ticker_of(Work(60)))?;
        let mut start = vec![root; self.length + 1];
        (0..self.length).rev().for_each(|length| start[length] = suffixes.child(start[length + 1], 0));
        let Some((dfa, spare_digits)) = self.merge(&suffixes, &start)? else { return Ok(None) };
        let shorter = if spare_digits > 2 { self.merge(&suffixes, &start[..start.len() - 2])? } else { None };
        let is_confirmed = shorter.is_some_and(|shorter| shorter.0 == dfa);
        let is_plausible = spare_digits >= 2 && dfa.state_count() <= MOST_DOUBTFUL_STATES;
        // A large digit says much more.
        let is_telling = is_plausible && spare_digits == 3 && self.engine.radix() > 4;
        let is_promising = is_confirmed || spare_digits >= 4 || is_telling;
        Ok(Some(Guess { dfa, is_plausible, is_promising, is_confirmed }))
    }

    /// A prefix is known by its accepted suffixes of length 0, 1, and so on, as far as the sample goes.
    /// Also says how many digits of the sample were left over after every state had been reached.
    fn merge(&self, suffixes: &Suffixes, start: &[u32]) -> Result<Option<(Dfa, usize)>> {
        let mut states = vec![start.to_vec()];
        let mut known: HashMap<Vec<u32>, usize> = (1..=start.len()).map(|end| (start[..end].to_vec(), 0)).collect();
        let mut rows = Vec::new();
        while let Some(nodes) = states.get(rows.len()).cloned() {
            self.engine.context.check()?;
            if states.len() > MOST_STATES {
                return Ok(None);
            }
            let mut letters: Vec<u32> =
                nodes.iter().flat_map(|&node| &suffixes.children[node as usize]).map(|child| child.0).collect();
            letters.sort_unstable();
            letters.dedup();
            self.engine.count(letters.len() * (60 + 20 * nodes.len()));
            let edge = |letter| {
                let after: Vec<u32> = nodes[1..].iter().map(|&node| suffixes.child(node, letter)).collect();
                let state = known.get(&after).copied().unwrap_or_else(|| {
                    (1..=after.len()).for_each(|end| _ = known.entry(after[..end].to_vec()).or_insert(states.len()));
                    states.push(after);
                    states.len() - 1
                });
                (letter, state)
            };
            rows.push(Vec::from_iter(letters.into_iter().map(edge)));
        }
        let dfa = self.engine.crawl((0..self.tracks as u32).collect(), 0, |state: usize, row| {
            rows[state].iter().for_each(|&(letter, target)| row.add(letter, target));
            Ok(states[state][0] == 1)
        })?;
        let spare_digits = states.last().map_or(0, |deepest| deepest.len() - 1);
        Ok(Some((self.engine.valid_part(dfa)?, spare_digits)))
    }
}
