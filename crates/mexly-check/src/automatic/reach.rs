//! The positions that have a move into a set, where following every path at once would take too many states.
//!
//! The proof needs only positions that surely have such a move. So paths may be dropped, on any grounds.

use foldhash::{HashMap, HashSet};
use mexly_context::Result;

use super::machine::{AutomatonBuilder, Letter, Machine, Paths, Track};

/// From this many edges on, dropping paths is worth its cost.
const LARGE: usize = 200_000;
/// So many tracks or more, with so many edges or more, are hidden one at a time.
const MANY_TRACKS: usize = 4;
const SIZEABLE: usize = 20_000;
const MOST_TRIED_SETS: usize = 5000;

/// Finds those of some states that are enough to accept whatever follows.
struct Sufficient {
    /// Whether each state can read on whatever comes, and its edges to those that can, by the digits that stay.
    lasts: Vec<bool>,
    lasting: Vec<Vec<(Letter, u32)>>,
    accepts: Vec<bool>,
    verdicts: HashMap<Vec<u32>, bool>,
}

impl AutomatonBuilder<'_> {
    /// Holds only where some numbers on `tracks` satisfy `machine`; and as a rule, wherever some do.
    pub fn surely_exists(self, tracks: &[Track], machine: &Machine) -> Result<Machine> {
        let edges: usize = machine.states.iter().map(|state| state.edges.len()).sum();
        if tracks.len() >= MANY_TRACKS && edges >= SIZEABLE {
            return tracks.iter().rev().try_fold(machine.clone(), |rest, &track| self.surely_exists(&[track], &rest));
        } else if edges < LARGE {
            return self.exists(tracks, machine);
        }
        let mut sufficient = Sufficient::new(self, machine, machine.mask & !self.mask(tracks))?;
        self.counting_paths(1, tracks, machine, &mut |paths| sufficient.thin(self, paths))
    }
}

impl Sufficient {
    fn new(builder: AutomatonBuilder<'_>, machine: &Machine, kept: Letter) -> Result<Self> {
        // States are numbered as they are reached. Each is paired with the state of the numerals that first led to it.
        let numerals = builder.widened(&Machine::constant(true), kept)?;
        let (mut paired, mut lasting) = (vec![None; machine.states.len()], Vec::new());
        paired[0] = Some(0);
        for (source, state) in machine.states.iter().enumerate() {
            let mut edges = Vec::from_iter(state.edges.iter().map(|&(letter, target)| (letter & kept, target)));
            edges.sort_unstable();
            for &(letter, target) in &edges {
                paired[target as usize] = paired[target as usize].or_else(|| numerals.step(paired[source], letter));
            }
            lasting.push(edges);
        }
        let (mut lasts, mut is_changed) = (vec![true; lasting.len()], true);
        while std::mem::take(&mut is_changed) {
            builder.context.check()?;
            for (state, edges) in lasting.iter_mut().enumerate().rev() {
                edges.retain(|edge| lasts[edge.1 as usize]);
                if lasts[state] && edges.chunk_by(|a, b| a.0 == b.0).count() < numerals.edges(paired[state]).len() {
                    (lasts[state], is_changed) = (false, true);
                    edges.clear();
                }
            }
        }
        let accepts = machine.states.iter().map(|state| state.accepts).collect();
        Ok(Self { lasts, lasting, accepts, verdicts: HashMap::default() })
    }

    fn thin(&mut self, builder: AutomatonBuilder<'_>, paths: &mut Paths) {
        let states = Vec::from_iter(paths.iter().map(|path| path.0).filter(|&state| self.lasts[state as usize]));
        if states.len() < paths.len() && self.accept_all(builder, states) {
            paths.retain(|path| self.lasts[path.0 as usize]);
        }
    }

    /// Whether every set of lasting states that these lead to holds one that accepts.
    fn accept_all(&mut self, builder: AutomatonBuilder<'_>, first: Vec<u32>) -> bool {
        if let Some(&verdict) = self.verdicts.get(&first) {
            return verdict;
        }
        let (mut seen, mut queue) = (HashSet::default(), std::collections::VecDeque::from([first.clone()]));
        while let Some(states) = queue.pop_front() {
            let known = self.verdicts.get(&states).copied();
            if known == Some(true) || seen.contains(&states) {
                continue;
            } else if known.is_some()
                || seen.len() > MOST_TRIED_SETS
                || !states.iter().any(|&at| self.accepts[at as usize])
            {
                self.verdicts.insert(first, false);
                return false;
            }
            let mut edges = Vec::from_iter(states.iter().flat_map(|&at| &self.lasting[at as usize]).copied());
            builder.count_paths(edges.len());
            edges.sort_unstable();
            edges.dedup();
            queue.extend(edges.chunk_by(|a, b| a.0 == b.0).map(|same| Vec::from_iter(same.iter().map(|edge| edge.1))));
            seen.insert(states);
        }
        self.verdicts.extend(seen.into_iter().map(|states| (states, true)));
        true
    }
}
