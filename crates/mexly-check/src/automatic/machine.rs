//! Plain automata that read several numerals side by side, most significant digit first.

use std::hash::Hash;

use foldhash::HashMap;
use mexly_context::{Context, Error, Result, Work};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;

/// A numbered field of bits in a letter, which holds one numeral's digit.
pub type Track = u32;
pub type Letter = u64;
/// States in order, each with the number of paths that lead to it.
pub type Paths = Vec<(u32, u32)>;

/// Several automata are alive at once, so each may take only this fraction of the memory.
const MEMORY_SHARES: u128 = 6;
/// For an edge that is made, for one that is sorted to follow many paths at once, and for one that is compared.
const WORK_PER_NEW_EDGE: Work = Work(40);
const WORK_PER_PATH: Work = Work(20);
const WORK_PER_OLD_EDGE: Work = Work(4);

/// A relation between natural numbers. The automaton is minimal, starts at state 0, accepts valid
/// numerals only, and ignores leading zeros. A missing edge rejects.
#[derive(Debug, Clone)]
pub struct Machine {
    /// The bits of the tracks that it reads.
    pub mask: Letter,
    pub states: Vec<MachineState>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct MachineState {
    pub accepts: bool,
    /// Sorted by letter.
    pub edges: Vec<(Letter, u32)>,
}

/// Makes and combines the automata of one numeration system.
#[derive(Clone, Copy)]
pub struct AutomatonBuilder<'a> {
    pub system: Numeration,
    pub context: &'a Context,
}

impl Machine {
    pub fn constant(truth: bool) -> Self {
        let edges = if truth { vec![(0, 0)] } else { Vec::new() };
        Self { mask: 0, states: vec![MachineState { accepts: truth, edges }] }
    }

    pub fn is_empty(&self) -> bool {
        self.states.iter().all(|state| !state.accepts)
    }

    pub fn step(&self, state: Option<u32>, letter: Letter) -> Option<u32> {
        let edges = &self.states[state? as usize].edges;
        edges.binary_search_by_key(&(letter & self.mask), |edge| edge.0).ok().map(|at| edges[at].1)
    }

    fn accepts(&self, state: Option<u32>) -> bool {
        state.is_some_and(|state| self.states[state as usize].accepts)
    }

    pub fn edges(&self, state: Option<u32>) -> &[(Letter, u32)] {
        state.map_or(&[], |state| &self.states[state as usize].edges)
    }
}

impl AutomatonBuilder<'_> {
    fn width(self) -> u32 {
        u32::from(self.system.digits()).next_power_of_two().ilog2()
    }

    /// How many tracks fit in a letter.
    pub fn capacity(self) -> Track {
        Letter::BITS / self.width()
    }

    pub fn put(self, digit: u8, track: Track) -> Letter {
        Letter::from(digit) << (track * self.width())
    }

    pub fn digit(self, letter: Letter, track: Track) -> u8 {
        (letter >> (track * self.width())) as u8 & ((1 << self.width()) - 1)
    }

    pub fn mask(self, tracks: &[Track]) -> Letter {
        tracks.iter().fold(0, |mask, &track| mask | self.put((1 << self.width()) - 1, track))
    }

    pub fn tracks(self, mask: Letter) -> Vec<Track> {
        (0..self.capacity()).filter(|&track| self.digit(mask, track) != 0).collect()
    }

    /// The automaton whose states are the keys that `expand` reaches from `start`. It lists a key's
    /// edges, each letter at most once, and says whether the key accepts. `size` counts a key's bytes.
    pub fn explore<K: Clone + Eq + Hash>(
        self,
        mask: Letter,
        start: K,
        size: impl Fn(&K) -> usize,
        mut expand: impl FnMut(&K, &mut Vec<(Letter, K)>) -> Result<bool>,
    ) -> Result<Machine> {
        let mut numbers = HashMap::from_iter([(start.clone(), 0)]);
        let (mut keys, mut states, mut found, mut bytes) = (vec![start], Vec::new(), Vec::new(), 0);
        let mut ticker = self.context.ticker_of(WORK_PER_NEW_EDGE);
        while let Some(key) = keys.get(states.len()) {
            let accepts = expand(key, &mut found)?;
            let mut edges = Vec::with_capacity(found.len());
            for (letter, target) in found.drain(..) {
                ticker.tick()?;
                let next =
                    u32::try_from(keys.len()).map_err(|_| Error::too_large("an automaton has too many states"))?;
                let number = *numbers.entry(target).or_insert_with_key(|target| {
                    bytes += 2 * size(target) + 160;
                    keys.push(target.clone());
                    next
                });
                edges.push((letter, number));
            }
            edges.sort_unstable();
            bytes += size_of_val(edges.as_slice());
            self.check_size(bytes)?;
            states.push(MachineState { accepts, edges });
        }
        drop((numbers, keys));
        Ok(Machine { mask, states: self.minimal(without_dead_ends(states))? })
    }

    pub fn check_size(self, bytes: usize) -> Result<()> {
        self.context.check_memory(bytes as u128 * MEMORY_SHARES)
    }

    /// Moore's algorithm: splits classes of states until all in a class behave alike.
    fn minimal(self, states: Vec<MachineState>) -> Result<Vec<MachineState>> {
        let (mut class, mut count) = (vec![0; states.len()], 0);
        let (mut behaviour, mut ticker) = (MachineState::default(), self.context.ticker());
        let edges: usize = states.iter().map(|state| state.edges.len()).sum();
        loop {
            self.context.count(WORK_PER_OLD_EDGE * edges as u64);
            self.context.check()?;
            let mut classes: HashMap<MachineState, u32> = HashMap::default();
            let mut refined = Vec::with_capacity(states.len());
            for state in &states {
                ticker.tick()?;
                behaviour.accepts = state.accepts;
                behaviour.edges.clear();
                behaviour.edges.extend(state.edges.iter().map(|&(letter, target)| (letter, class[target as usize])));
                let next = classes.len() as u32;
                refined.push(classes.get(&behaviour).copied().unwrap_or_else(|| {
                    classes.insert(behaviour.clone(), next);
                    next
                }));
            }
            // Classes are numbered by their first state, so a round that splits none renumbers none.
            if classes.len() == count {
                let mut merged = vec![MachineState::default(); count];
                classes.into_iter().for_each(|(state, number)| merged[number as usize] = state);
                return Ok(merged);
            }
            (class, count) = (refined, classes.len());
        }
    }

    pub fn and(self, a: &Machine, b: &Machine) -> Result<Machine> {
        if a.mask == 0 && !a.is_empty() {
            return Ok(b.clone());
        }
        let shared = a.mask & b.mask;
        let mut b_states = b.states.clone();
        b_states.iter_mut().for_each(|state| state.edges.sort_unstable_by_key(|edge| edge.0 & shared));
        self.explore(a.mask | b.mask, (0u32, 0u32), size_of_val, |&(p, q), found| {
            let (p, q) = (&a.states[p as usize], &b_states[q as usize]);
            for &(letter, target) in &p.edges {
                let first = q.edges.partition_point(|edge| edge.0 & shared < letter & shared);
                let matching = q.edges[first..].iter().take_while(|edge| edge.0 & shared == letter & shared);
                found.extend(matching.map(|&(other, other_target)| (letter | other, (target, other_target))));
                self.check_size(size_of_val(found.as_slice()))?;
            }
            Ok(p.accepts && q.accepts)
        })
    }

    /// The same relation, reading the tracks of `mask` as well.
    pub fn widened(self, machine: &Machine, mask: Letter) -> Result<Machine> {
        let missing = self.tracks(mask & !machine.mask);
        missing.into_iter().try_fold(machine.clone(), |wider, track| self.and(&wider, &self.any_number(track)?))
    }

    pub fn or(self, a: &Machine, b: &Machine) -> Result<Machine> {
        if a.is_empty() || b.is_empty() {
            return Ok(if a.is_empty() { b } else { a }.clone());
        }
        let (a, b) = (self.widened(a, b.mask)?, self.widened(b, a.mask)?);
        self.explore(a.mask, (Some(0), Some(0)), size_of_val, |&(p, q), found| {
            let only_in_b = b.edges(q).iter().filter(|edge| a.step(p, edge.0).is_none());
            let letters = a.edges(p).iter().chain(only_in_b).map(|edge| edge.0);
            found.extend(letters.map(|letter| (letter, (a.step(p, letter), b.step(q, letter)))));
            Ok(a.accepts(p) || b.accepts(q))
        })
    }

    pub fn minus(self, a: &Machine, b: &Machine) -> Result<Machine> {
        let a = self.widened(a, b.mask)?;
        self.explore(a.mask, (0u32, Some(0)), size_of_val, |&(p, q), found| {
            let p = &a.states[p as usize];
            found.extend(p.edges.iter().map(|&(letter, target)| (letter, (target, b.step(q, letter)))));
            Ok(p.accepts && !b.accepts(q))
        })
    }

    pub fn not(self, machine: &Machine) -> Result<Machine> {
        self.minus(&Machine::constant(true), machine)
    }

    pub fn is_within(self, a: &Machine, b: &Machine) -> Result<bool> {
        Ok(self.minus(a, b)?.is_empty())
    }

    pub fn is_same(self, a: &Machine, b: &Machine) -> Result<bool> {
        Ok(self.is_within(a, b)? && self.is_within(b, a)?)
    }

    /// Holds where some numbers on `tracks` satisfy `machine`.
    pub fn exists(self, tracks: &[Track], machine: &Machine) -> Result<Machine> {
        if machine.mask & self.mask(tracks) == 0 { Ok(machine.clone()) } else { self.at_least(1, tracks, machine) }
    }

    /// Holds where at least `count` choices of numbers on `tracks` satisfy `machine`. Each choice is
    /// one path, so a state is the number of paths, up to `count`, that lead to each old state.
    pub fn at_least(self, count: u32, tracks: &[Track], machine: &Machine) -> Result<Machine> {
        self.counting_paths(count, tracks, machine, &mut |_| {})
    }

    pub fn count_paths(self, paths: usize) {
        self.context.count(WORK_PER_PATH * paths as u64);
    }

    /// The same, without the paths that `thin` drops.
    pub fn counting_paths(
        self,
        count: u32,
        tracks: &[Track],
        machine: &Machine,
        thin: &mut dyn FnMut(&mut Paths),
    ) -> Result<Machine> {
        let kept = machine.mask & !self.mask(tracks);
        let mut steps = Vec::new();
        let mut successors = |paths: &Paths, found: &mut Vec<(Letter, Paths)>| {
            steps.clear();
            for &(state, ways) in paths {
                steps.extend(machine.edges(Some(state)).iter().map(|&(letter, target)| (letter & kept, target, ways)));
            }
            steps.sort_unstable();
            self.count_paths(steps.len());
            for same_letter in steps.chunk_by(|a, b| a.0 == b.0) {
                let total = |same: &[(Letter, u32, u32)]| same.iter().fold(0, |sum, step| step.2.saturating_add(sum));
                let paths = same_letter.chunk_by(|a, b| a.1 == b.1).map(|same| (same[0].1, total(same).min(count)));
                found.push((same_letter[0].0, paths.collect()));
            }
        };
        // The hidden numbers may be longer than the others, so start after any number of zeros.
        // State 0 loops on zeros: the counts only grow, and settle.
        let mut start = vec![(0, 1)];
        loop {
            self.context.check()?;
            let mut found = Vec::new();
            successors(&start, &mut found);
            match found.into_iter().find(|edge| edge.0 == 0) {
                Some((_, longer)) if longer != start => start = longer,
                _ => break,
            }
        }
        let size = |paths: &Paths| size_of_val(paths.as_slice());
        self.explore(kept, start.clone(), size, |paths, found| {
            successors(paths, found);
            found.iter_mut().filter(|edge| edge.1 != start).for_each(|edge| thin(&mut edge.1));
            let accepted = paths.iter().filter(|path| machine.accepts(Some(path.0)));
            Ok(accepted.map(|path| u64::from(path.1)).sum::<u64>() >= count.into())
        })
    }

    pub fn holds(self, machine: &Machine, numbers: &[(Track, Int)]) -> bool {
        let mut word: Vec<Letter> = Vec::new();
        for (track, number) in numbers {
            let numeral = self.system.numeral(number);
            word.resize(word.len().max(numeral.len()), 0);
            word.iter_mut().zip(numeral.iter().rev()).for_each(|(letter, &digit)| *letter |= self.put(digit, *track));
        }
        machine.accepts(word.iter().rev().try_fold(0, |state, &letter| machine.step(Some(state), letter)))
    }

    /// Moves each track of `from` to the same place in `to`, whose tracks are distinct and otherwise unused.
    pub fn moved(self, machine: &Machine, from: &[Track], to: &[Track]) -> Machine {
        let (others, pairs) = (!self.mask(from), || from.iter().zip(to));
        let relabel = |letter: Letter| {
            pairs().fold(letter & others, |moved, (&from, &to)| moved | self.put(self.digit(letter, from), to))
        };
        let mut states = machine.states.clone();
        for state in &mut states {
            state.edges.iter_mut().for_each(|edge| edge.0 = relabel(edge.0));
            state.edges.sort_unstable();
        }
        Machine { mask: relabel(machine.mask), states }
    }
}

/// Drops the states from which nothing is accepted, but keeps the start.
fn without_dead_ends(states: Vec<MachineState>) -> Vec<MachineState> {
    let mut sources = vec![Vec::new(); states.len()];
    for (source, state) in states.iter().enumerate() {
        state.edges.iter().for_each(|edge| sources[edge.1 as usize].push(source as u32));
    }
    let mut alive: Vec<bool> = states.iter().map(|state| state.accepts).collect();
    let mut pending: Vec<usize> = (0..states.len()).filter(|&state| alive[state]).collect();
    while let Some(state) = pending.pop() {
        for &source in &sources[state] {
            if !std::mem::replace(&mut alive[source as usize], true) {
                pending.push(source as usize);
            }
        }
    }
    if !alive[0] {
        return vec![MachineState::default()];
    }
    let alive_before = |count: &mut u32, &alive: &bool| Some(std::mem::replace(count, *count + u32::from(alive)));
    let numbers: Vec<u32> = alive.iter().scan(0, alive_before).collect();
    let mut kept = Vec::from_iter(states.into_iter().zip(&alive).filter(|pair| *pair.1).map(|pair| pair.0));
    for state in &mut kept {
        state.edges.retain(|edge| alive[edge.1 as usize]);
        state.edges.iter_mut().for_each(|edge| edge.1 = numbers[edge.1 as usize]);
    }
    kept
}
