//! Canonical forms of impartial games in misere play.

mod genus;
mod write;

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::{Context, Error, Result, Work};
use mexly_numbers::Int;

pub use self::genus::Genus;

/// The ids below this are the Nim heaps of those sizes.
const HEAPS: u32 = 1 << 24;
const MOST_COPIES: u32 = 1 << 20;
const WORK_PER_OPTION: Work = Work(30);
const OPTIONS_BETWEEN_CHECKS: u64 = 1 << 14;

/// A canonical form in one [`MisereForms`]. Equal games are equal ids, and a form's options are less than it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MisereForm(u32);

/// A form that is no Nim heap.
struct Node {
    /// Where its options end in the store's list.
    end: usize,
    birthday: u32,
    is_lost: bool,
}

/// Keeps each form once, and remembers sums.
#[derive(Default)]
pub struct MisereForms {
    nodes: Vec<Node>,
    /// Those of each node in turn, in increasing order.
    options: Vec<MisereForm>,
    by_options: HashTable<MisereForm>,
    sums: HashMap<[MisereForm; 2], MisereForm>,
    /// Of the first nodes.
    genera: Vec<Genus>,
    context: Context,
    unchecked: u64,
}

impl MisereForm {
    /// The game with no move.
    pub const ZERO: Self = Self(0);

    pub fn heap(size: &Int) -> Result<Self> {
        let form = u32::try_from(size).ok().filter(|&size| size < HEAPS).map(Self);
        form.ok_or_else(|| Error::too_large(format!("in misere play a Nim heap must be below {HEAPS}")))
    }

    /// Its place among the nodes, unless it is a Nim heap.
    fn node(self) -> Option<usize> {
        self.0.checked_sub(HEAPS).map(|place| place as usize)
    }
}

fn listed<'a>(nodes: &[Node], options: &'a [MisereForm], node: usize) -> &'a [MisereForm] {
    &options[node.checked_sub(1).map_or(0, |before| nodes[before].end)..nodes[node].end]
}

impl MisereForms {
    pub fn set_context(&mut self, context: &Context) {
        self.context = context.clone();
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Drops what can be worked out again.
    pub fn forget(&mut self) {
        (self.sums, self.genera) = Default::default();
    }

    pub fn options(&self, form: MisereForm) -> impl DoubleEndedIterator<Item = MisereForm> + Clone {
        let heaps = if form.node().is_some() { 0 } else { form.0 };
        (0..heaps).map(MisereForm).chain(self.listed(form).iter().copied())
    }

    pub fn birthday(&self, form: MisereForm) -> u32 {
        form.node().map_or(form.0, |node| self.nodes[node].birthday)
    }

    /// The canonical form of the game with these options.
    pub fn game(&mut self, options: &[MisereForm]) -> Result<MisereForm> {
        self.count(options.len())?;
        let mut options = options.to_vec();
        options.sort_unstable();
        options.dedup();
        self.reversal(&options).map_or_else(|| self.intern(&options), Ok)
    }

    pub fn sum(&mut self, a: MisereForm, b: MisereForm) -> Result<MisereForm> {
        if let Some(known) = self.known_sum(a, b) {
            return Ok(known);
        }
        // The sums under way, each with where its options start in `found`.
        let (mut open, mut found) = (vec![(a, b, 0)], Vec::new());
        while let Some(&(a, b, start)) = open.last() {
            let done = found.len() - start;
            let next = match self.option(a, done) {
                Some(option) => Some((option, b)),
                None => self.option(b, done - self.option_count(a)).map(|option| (a, option)),
            };
            if let Some((a, b)) = next {
                match self.known_sum(a, b) {
                    Some(known) => found.push(known),
                    None => open.push((a, b, found.len())),
                }
                continue;
            }
            let total = self.game(&found[start..])?;
            self.sums.insert([a.min(b), a.max(b)], total);
            found.truncate(start);
            found.push(total);
            open.pop();
        }
        Ok(found[0])
    }

    pub fn multiple(&mut self, form: MisereForm, copies: &Int) -> Result<MisereForm> {
        // Only these cancel themselves.
        let copies = if form.0 <= 1 { &Int::from(copies % 2u8) } else { copies };
        let copies = u32::try_from(copies).ok().filter(|&copies| copies <= MOST_COPIES);
        let refusal = || Error::too_large(format!("a misere form can be made of at most {MOST_COPIES} copies"));
        (0..copies.ok_or_else(refusal)?).try_fold(MisereForm::ZERO, |total, _| self.sum(total, form))
    }

    pub fn genus(&mut self, form: MisereForm) -> Result<Genus> {
        let Some(node) = form.node() else { return Ok(Genus::of_heap(form.0)) };
        while self.genera.len() <= node {
            let options = listed(&self.nodes, &self.options, self.genera.len());
            let (heaps, others) = options.split_at(options.partition_point(|option| option.0 < HEAPS));
            let heaps = Vec::from_iter(heaps.iter().map(|heap| Genus::of_heap(heap.0)));
            let others = others.iter().map(|option| &self.genera[(option.0 - HEAPS) as usize]);
            let (genus, count) = (Genus::of_options(heaps.iter().chain(others)), options.len());
            self.genera.push(genus);
            self.count(count)?;
        }
        Ok(self.genera[node].clone())
    }

    /// Of a Nim heap, none are listed.
    fn listed(&self, form: MisereForm) -> &[MisereForm] {
        form.node().map_or(&[], |node| listed(&self.nodes, &self.options, node))
    }

    fn option_count(&self, form: MisereForm) -> usize {
        if form.node().is_some() { self.listed(form).len() } else { form.0 as usize }
    }

    fn option(&self, form: MisereForm, index: usize) -> Option<MisereForm> {
        match form.node() {
            Some(_) => self.listed(form).get(index).copied(),
            None => (index < form.0 as usize).then_some(MisereForm(index as u32)),
        }
    }

    fn has_option(&self, form: MisereForm, option: MisereForm) -> bool {
        if form.node().is_some() { self.listed(form).binary_search(&option).is_ok() } else { option < form }
    }

    fn is_lost(&self, form: MisereForm) -> bool {
        form.node().map_or(form.0 == 1, |node| self.nodes[node].is_lost)
    }

    fn known_sum(&self, a: MisereForm, b: MisereForm) -> Option<MisereForm> {
        match [a.min(b), a.max(b)] {
            [MisereForm(small @ 0..=1), MisereForm(heap @ ..HEAPS)] => Some(MisereForm(heap ^ small)),
            [MisereForm::ZERO, other] => Some(other),
            pair => self.sums.get(&pair).copied(),
        }
    }

    /// The form H that a game equals because it has all the options of H, and each of its others has a move to H. Those
    /// others are greater than H, so they end the sorted list, and H is an option of the last.
    fn reversal(&self, options: &[MisereForm]) -> Option<MisereForm> {
        let all_reach = |others: &[MisereForm], simpler| others.iter().all(|&other| self.has_option(other, simpler));
        let mex = (0..HEAPS - 1).zip(options).take_while(|&(size, option)| option.0 == size).count();
        // Having no move is a win, so a game can equal 0 only if it is won too.
        let may_end = || options.is_empty() || options.iter().any(|&option| self.is_lost(option));
        if all_reach(&options[mex..], MisereForm(mex as u32)) && (mex > 0 || may_end()) {
            return Some(MisereForm(mex as u32));
        }
        self.listed(*options.last()?).iter().copied().filter(|simpler| simpler.0 >= HEAPS).find(|&simpler| {
            options.strip_prefix(self.listed(simpler)).is_some_and(|others| all_reach(others, simpler))
        })
    }

    fn intern(&mut self, own: &[MisereForm]) -> Result<MisereForm> {
        let hash_of = |options: &[MisereForm]| FixedState::default().hash_one(options);
        let hash = hash_of(own);
        if let Some(&known) = self.by_options.find(hash, |&form| self.listed(form) == own) {
            return Ok(known);
        }
        let id = u32::try_from(HEAPS as usize + self.nodes.len());
        let form = MisereForm(id.map_err(|_| Error::too_large("there are more than 2^32 misere forms"))?);
        let birthday = own.iter().map(|&option| self.birthday(option) + 1).max().unwrap_or(0);
        let is_lost = !own.iter().any(|&option| self.is_lost(option));
        let Self { nodes, options, by_options, .. } = self;
        options.extend_from_slice(own);
        nodes.push(Node { end: options.len(), birthday, is_lost });
        by_options.insert_unique(hash, form, |form| hash_of(listed(nodes, options, (form.0 - HEAPS) as usize)));
        Ok(form)
    }

    fn count(&mut self, options: usize) -> Result<()> {
        self.unchecked += 4 + options as u64;
        if self.unchecked < OPTIONS_BETWEEN_CHECKS {
            return Ok(());
        }
        self.context.count(WORK_PER_OPTION * std::mem::take(&mut self.unchecked));
        let bytes = self.nodes.capacity() * size_of::<Node>()
            + self.options.capacity() * size_of::<MisereForm>()
            + self.by_options.allocation_size()
            + self.sums.capacity() * 4 * size_of::<MisereForm>()
            + self.genera.capacity() * size_of::<Genus>();
        // A table that grows holds its old and new buffers for a moment.
        self.context.check_memory((bytes + bytes / 2) as u128)?;
        self.context.advance("misere forms", self.nodes.len() as u64, None)
    }
}
