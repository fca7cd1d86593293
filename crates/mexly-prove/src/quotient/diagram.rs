//! The exact P-positions among all sums of the first heaps, as a decision diagram.
//!
//! Each heap that has moves gets a level, from 1 up. A node of level j is a set of sums of the heaps up to that level.
//! Its children say which sums of the lower heaps it holds together with 0, 1, 2, ... copies of heap j. Equal sets are
//! one node. So the nodes that adding heaps makes of the set of all P-positions are the elements of the quotient.

use std::io::{self, Write};

use foldhash::HashMap;
use mexly_check::quotient::MOST_ELEMENTS;
use mexly_context::saved::{Saved, write_list, write_number};
use mexly_context::{Context, Error, Result, Ticker, Work};

use super::bit_set::BitSet;
use super::children::{Children, Node, common_period};

/// This bounds the depth of every recursion here.
pub const MOST_LEVELS: usize = 1000;
/// No list of children is longer.
const MOST_COPIES: usize = 200;
const UNKNOWN: Node = Node::MAX;
/// The two nodes of level 0, where the only sum is the empty one.
const NO_SUM: Node = 0;
const EMPTY_SUM: Node = 1;
const WORK_PER_SHIFT: Work = Work(70);

#[derive(Default)]
struct Level {
    /// The options of its heap, each as the levels of its parts.
    options: Vec<Vec<usize>>,
    nodes: Vec<Children>,
    index: HashMap<Children, Node>,
    /// What [`Diagram::shift`] has found, for each node and level.
    shifts: Vec<Node>,
    /// For each node, those that have a sum in common with it.
    meets: Vec<BitSet>,
    /// For each node, lists of nodes that between them hold all its unexplained wins: the sums outside it that have no
    /// move into it.
    reasons: Vec<Vec<Vec<Node>>>,
    /// What [`Diagram::after_moves`] has found, for each node of the level below.
    after_moves: Vec<Option<BitSet>>,
}

pub struct Diagram {
    levels: Vec<Level>,
    /// The P-positions of each level that is finished.
    roots: Vec<Node>,
    pub bytes: usize,
}

impl Default for Diagram {
    fn default() -> Self {
        let meets = vec![BitSet::default(), BitSet::from_iter([EMPTY_SUM as usize])];
        Self { levels: vec![Level { meets, ..Level::default() }], roots: vec![NO_SUM], bytes: 0 }
    }
}

fn never_repeats() -> Error {
    Error::too_large(format!("{MOST_COPIES} copies of one heap show no period, so the quotient may be infinite"))
}

impl Diagram {
    pub fn root(&self, level: usize) -> Node {
        self.roots[level]
    }

    pub fn has_empty_sum(&self, level: usize, node: Node) -> bool {
        self.levels[1..level + 1].iter().rfold(node, |node, own| own.nodes[node as usize].nodes[0]) == EMPTY_SUM
    }

    /// Finds the P-positions of `level`, unless they are known. Those of the level below must be.
    pub fn finish(&mut self, level: usize, options: Vec<Vec<usize>>, context: &Context) -> Result<()> {
        self.levels.resize_with(self.levels.len().max(level + 1), Level::default);
        if self.levels[level].options.is_empty() {
            self.bytes += options.iter().map(|parts| size_of_val(&parts[..]) + 2 * size_of_val(parts)).sum::<usize>();
            self.levels[level].options = options;
        }
        if level == self.roots.len() {
            let ticker = &mut context.ticker_of(WORK_PER_SHIFT);
            let (children, _) = self.children(level, Some(self.roots[level - 1]), &[], ticker)?;
            let root = self.node(level, children, context)?;
            self.roots.push(root);
        }
        Ok(())
    }

    /// The sums that are in `node` once a heap of level `heap` is added to them.
    #[inline]
    pub fn shift(&mut self, level: usize, node: Node, heap: usize, ticker: &mut Ticker<'_>) -> Result<Node> {
        match self.levels[level].shifts[node as usize * level + heap - 1] {
            UNKNOWN => self.new_shift(level, node, heap, ticker),
            known => Ok(known),
        }
    }

    fn new_shift(&mut self, level: usize, node: Node, heap: usize, ticker: &mut Ticker<'_>) -> Result<Node> {
        ticker.tick()?;
        let old = &self.levels[level].nodes[node as usize];
        let mut children = Children { nodes: old.nodes[..].into(), start: old.start };
        if heap == level {
            children = children.rest();
        } else {
            for child in &mut children.nodes {
                *child = self.shift(level - 1, *child, heap, ticker)?;
            }
        }
        let shifted = self.node(level, children, ticker.context())?;
        self.levels[level].shifts[node as usize * level + heap - 1] = shifted;
        Ok(shifted)
    }

    /// The shifts of a node of the level below by each option of this level's heap.
    fn after_moves(&mut self, level: usize, node: Node, ticker: &mut Ticker<'_>) -> Result<BitSet> {
        if let Some(Some(known)) = self.levels[level].after_moves.get(node as usize) {
            return Ok(known.clone());
        }
        let (options, mut shifts) = (std::mem::take(&mut self.levels[level].options), BitSet::default());
        ticker.context().count(Work(8 * options.len() as u64));
        let done = options.iter().try_for_each(|parts| {
            let shifted = parts.iter().try_fold(node, |node, &heap| self.shift(level - 1, node, heap, ticker));
            shifted.map(|shifted| _ = shifts.insert(shifted as usize))
        });
        let own = &mut self.levels[level];
        own.options = options;
        done?;
        own.after_moves.resize(own.after_moves.len().max(node as usize + 1), None);
        own.after_moves[node as usize] = Some(shifts.clone());
        Ok(shifts)
    }

    /// The P-positions of this level, if the sums in the `barred` nodes are won whatever their moves; and a few of those
    /// nodes that hold all its unexplained wins.
    fn losing(&mut self, level: usize, barred: &BitSet, ticker: &mut Ticker<'_>) -> Result<(Node, Vec<Node>)> {
        if level == 0 {
            return Ok(if barred.has(EMPTY_SUM as usize) {
                (NO_SUM, vec![EMPTY_SUM])
            } else {
                (EMPTY_SUM, Vec::new())
            });
        }
        let (own, members) = (&self.levels[level], Vec::from_iter(barred.members()));
        ticker.context().count(Work(300 + (members.len() * (own.nodes.len() / 64 + 40)) as u64));
        // A known set is the answer if none of its sums is barred, and all its unexplained wins are.
        let mut met = BitSet::default();
        members.iter().for_each(|&node| met.add_all(&own.meets[node]));
        for node in met.others(own.nodes.len()) {
            ticker.context().count(Work(5 + 5 * own.reasons[node].len() as u64));
            let is_barred = |reason: &&Vec<Node>| reason.iter().all(|&each| barred.has(each as usize));
            if let Some(reason) = own.reasons[node].iter().find(is_barred) {
                return Ok((node as Node, reason.clone()));
            }
        }
        ticker.context().check()?;
        let (children, mut needs) = self.children(level, None, &members, ticker)?;
        let (nodes, mut reason) = (&self.levels[level].nodes, Vec::new());
        let serves = |node: usize, &(copies, child): &(usize, Node)| nodes[node].at(copies) == child as usize;
        while let Some(first) = needs.first().copied() {
            let best = members.iter().copied().find(|&node| serves(node, &first));
            let best = best.expect("each need is the child of a barred node");
            needs.retain(|need| !serves(best, need));
            reason.push(best as Node);
        }
        let node = self.node(level, children, ticker.context())?;
        self.bytes += size_of_val(&reason[..]) + 2 * size_of_val(&reason);
        self.levels[level].reasons[node as usize].push(reason.clone());
        Ok((node, reason))
    }

    /// The children of those P-positions, from the `first` on if that is known; and which children of barred nodes
    /// they rest on, by the number of copies. A sum is also won if a move in one copy leads into the child before.
    fn children(
        &mut self,
        level: usize,
        first: Option<Node>,
        barred: &[usize],
        ticker: &mut Ticker<'_>,
    ) -> Result<(Children, Vec<(usize, Node)>)> {
        let lists = barred.iter().map(|&node| &self.levels[level].nodes[node]);
        let (start, period) =
            lists.fold((0, 1), |(start, period), list| (list.start.max(start), common_period(period, list.period())));
        let (mut nodes, mut needs) = (Vec::from_iter(first), Vec::new());
        for copies in nodes.len()..=MOST_COPIES {
            let by_moves = nodes.last().map(|&before| self.after_moves(level, before, ticker));
            let by_moves = by_moves.transpose()?.unwrap_or_default();
            let mut below = by_moves.clone();
            barred.iter().for_each(|&node| _ = below.insert(self.levels[level].nodes[node].at(copies)));
            let (next, reason) = self.losing(level - 1, &below, ticker)?;
            needs.extend(reason.into_iter().filter(|&node| !by_moves.has(node as usize)).map(|node| (copies, node)));
            let is_repeat = |&earlier: &usize| nodes[earlier] == next && (copies - earlier).is_multiple_of(period);
            if let Some(start) = (start..copies).find(is_repeat) {
                return Ok((Children { nodes: nodes.into(), start }, needs));
            }
            nodes.push(next);
        }
        Err(never_repeats())
    }

    #[inline]
    fn node(&mut self, level: usize, children: Children, context: &Context) -> Result<Node> {
        let children = children.shortest();
        match self.levels[level].index.get(&children) {
            Some(&node) => Ok(node),
            None => self.new_node(level, children, context),
        }
    }

    fn new_node(&mut self, level: usize, new: Children, context: &Context) -> Result<Node> {
        let (lower, upper) = self.levels.split_at_mut(level);
        let (below, own) = (&lower[level - 1], &mut upper[0]);
        let node = own.nodes.len();
        // Each node of any level stands for other elements of the quotient.
        if node == MOST_ELEMENTS {
            return Err(Error::too_large(format!("the quotient has more than {MOST_ELEMENTS} elements")));
        }
        context.count(Work(300 + 12 * node as u64));
        context.check().and_then(|()| context.check_memory(self.bytes as u128))?;
        self.bytes += own.push(level, new);
        let new = &own.nodes[node];
        for (other, old) in own.nodes.iter().enumerate() {
            let end = new.start.max(old.start) + common_period(new.period(), old.period());
            if (0..end).any(|copies| below.meets[new.at(copies)].has(old.at(copies))) {
                own.meets[node].insert(other);
                own.meets[other].insert(node);
            }
        }
        Ok(node as Node)
    }

    /// All but the options, which [`Diagram::finish`] must be given again.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_list(out, &self.roots)?;
        write_number(out, self.levels.len() - 1)?;
        for own in &self.levels[1..] {
            write_number(out, own.nodes.len())?;
            for ((children, meets), reasons) in own.nodes.iter().zip(&own.meets).zip(&own.reasons) {
                write_list(out, &children.nodes)?;
                write_number(out, children.start)?;
                write_list(out, &meets.0)?;
                write_number(out, reasons.len())?;
                reasons.iter().try_for_each(|reason| write_list(out, reason))?;
            }
            write_list(out, &own.shifts)?;
        }
        Ok(())
    }

    pub fn read(saved: &mut Saved<'_>) -> Result<Self> {
        let mut diagram = Self { roots: saved.whole_list()?, ..Self::default() };
        let (levels, is_below) = (saved.number()?, |list: &[Node], end| list.iter().all(|&it| (it as usize) < end));
        saved.require(levels <= MOST_LEVELS)?;
        for level in 1..=levels {
            let (count, mut own) = (saved.number()?, Level::default());
            for node in 0..count {
                let (nodes, start) = (saved.whole_list::<Node>()?, saved.number()?);
                let fits = count <= MOST_ELEMENTS && start < nodes.len() && nodes.len() <= MOST_COPIES + 1;
                saved.require(fits && is_below(&nodes, diagram.levels[level - 1].meets.len()))?;
                diagram.bytes += own.push(level, Children { nodes: nodes.into(), start });
                own.meets[node] = BitSet(saved.whole_list()?);
                for _ in 0..saved.number()? {
                    own.reasons[node].push(saved.whole_list()?);
                }
            }
            own.shifts = saved.whole_list()?;
            let is_shift = |&shift: &Node| shift == UNKNOWN || (shift as usize) < count;
            saved.require(own.shifts.len() == count * level && own.shifts.iter().all(is_shift))?;
            diagram.levels.push(own);
        }
        let has_root = |(&root, level): (&Node, &Level)| (root as usize) < level.meets.len();
        let roots = diagram.roots.iter().zip(&diagram.levels).filter(|&pair| has_root(pair)).count();
        saved.require(roots > 0 && roots == diagram.roots.len()).map(|()| diagram)
    }
}

impl Level {
    /// Returns about how many bytes the node will take.
    fn push(&mut self, level: usize, children: Children) -> usize {
        self.index.insert(children.clone(), self.nodes.len() as Node);
        self.nodes.push(children);
        self.shifts.resize(self.nodes.len() * level, UNKNOWN);
        self.reasons.push(Vec::new());
        self.meets.push(BitSet::default());
        300 + 2 * level * size_of::<Node>() + self.nodes.len() / 2
    }
}
