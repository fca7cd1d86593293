//! Games in the form that the search for stops wants: scores are integers and are earned move by move, so games that
//! differ by a number are one node.

use std::hash::{BuildHasher, Hash};
use std::ops::{Add, Neg, Sub};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use smallvec::SmallVec;

use crate::scoring::facts::Probes;
use crate::store::map_bytes;
use crate::{ScoringForm, ScoringForms, favouring};

/// No amount in a search is 2^8 times the span, so a span of this size leaves `i64` enough room.
pub const MOST_BITS_IN_A_WORD: usize = 54;

/// A score times the common denominator.
pub trait Amount:
    Clone + Ord + Hash + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self> + From<i8> + TryFrom<Int> + Into<Int>
{
    fn of(amount: Int) -> Self {
        Self::try_from(amount).ok().expect("the kind of amount is chosen to fit")
    }
}

impl Amount for i64 {}
impl Amount for Int {}

/// A node plus a number.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shifted<A> {
    pub node: u32,
    pub offset: A,
}

/// What a player secures in one game, in their own favour.
pub struct Secured<A> {
    /// Beside each of the embedded games of [`Probes`], without ever running out of moves.
    pub outlasting: [A; 4],
    /// If the opponent may pass. Where the terms are not guaranteed, it is the worst score of all.
    pub guarded: A,
}

/// A game, up to a number.
pub struct SumNode<A> {
    moves: ByPlayer<(u32, u32)>,
    /// By starter. Left's is 0.
    pub stops: ByPlayer<A>,
    /// By player, then by starter.
    pub secured: ByPlayer<ByPlayer<Secured<A>>>,
}

type MoveLists<A> = ByPlayer<SmallVec<[Shifted<A>; 8]>>;
type Atoms<A> = ByPlayer<Option<A>>;

/// The subgames of the two halves of a sum.
pub struct SumGraph<A> {
    nodes: Vec<SumNode<A>>,
    edges: Vec<Shifted<A>>,
    /// Each node with its hash.
    index: HashTable<(u64, u32)>,
    hasher: RandomState,
    loaded: HashMap<ScoringForm, Shifted<A>>,
    scale: Int,
    /// What a player gets for running out of moves. No gains elsewhere make it as good as a real score.
    ruin: A,
    /// What one amount may hold outside itself.
    pub digit_bytes: usize,
    pub guaranteed: bool,
}

impl<A: Amount> SumGraph<A> {
    /// `span` must exceed every scaled score of every sum that is formed.
    pub fn new(scale: &Int, span: &Int, guaranteed: bool) -> Self {
        let (nodes, edges, index, hasher, loaded) = Default::default();
        let (scale, ruin, digit_bytes) = (scale.clone(), A::of(span * -16), bit_length(span) / 120 * 32);
        Self { nodes, edges, index, hasher, loaded, scale, ruin, digit_bytes, guaranteed }
    }

    #[inline]
    pub fn node(&self, node: u32) -> &SumNode<A> {
        &self.nodes[node as usize]
    }

    #[inline]
    fn moves(&self, node: u32, player: Player) -> &[Shifted<A>] {
        let (start, end) = self.node(node).moves[player];
        &self.edges[start as usize..end as usize]
    }

    /// The moves in a sum of two nodes, each with what it adds to the score.
    #[inline]
    pub fn moves_in(&self, [a, b]: [u32; 2], player: Player) -> impl Iterator<Item = ([u32; 2], &A)> {
        let in_a = self.moves(a, player).iter().map(move |option| ([option.node, b], &option.offset));
        in_a.chain(self.moves(b, player).iter().map(move |option| ([a, option.node], &option.offset)))
    }

    /// The score if the game ends here, on the turn of `stuck`.
    #[inline]
    pub fn ending(&self, [a, b]: [u32; 2], stuck: Player) -> Option<A> {
        let is_over = self.moves(a, stuck).is_empty() && self.moves(b, stuck).is_empty();
        is_over.then(|| self.node(a).stops[stuck].clone() + self.node(b).stops[stuck].clone())
    }

    pub fn bytes(&self) -> usize {
        let amounts = self.nodes.len() * size_of::<SumNode<A>>() / size_of::<A>() + self.edges.len();
        self.nodes.capacity() * size_of::<SumNode<A>>()
            + self.edges.capacity() * size_of::<Shifted<A>>()
            + self.index.allocation_size()
            + map_bytes(&self.loaded)
            + amounts * self.digit_bytes
    }

    /// The sum of one or more forms.
    pub fn total(&mut self, forms: &mut ScoringForms, terms: &[ScoringForm]) -> Result<Shifted<A>> {
        let (mut total, mut sums) = (self.load(forms, terms[0])?, HashMap::default());
        for &term in &terms[1..] {
            let term = self.load(forms, term)?;
            let sum = forms.resolve(&mut sums, [total.node, term.node], |forms, pair, sums| {
                let options = sums.sides(|player| self.moves_in(pair, player).map(|(pair, _)| pair));
                let Some(mut options): Option<MoveLists<A>> = options else { return Ok(None) };
                for player in Player::BOTH {
                    for (option, (_, gain)) in options[player].iter_mut().zip(self.moves_in(pair, player)) {
                        option.offset = option.offset.clone() + gain.clone();
                    }
                }
                self.game(forms, options, ByPlayer::from_fn(|player| self.ending(pair, player))).map(Some)
            })?;
            total = Shifted { node: sum.node, offset: sum.offset + total.offset + term.offset };
        }
        Ok(total)
    }

    fn load(&mut self, forms: &mut ScoringForms, game: ScoringForm) -> Result<Shifted<A>> {
        let mut loaded = std::mem::take(&mut self.loaded);
        let result = forms.resolve(&mut loaded, game, |forms, game, known| {
            let options = known.sides(|player| forms.moves(game, player).iter().copied());
            let Some(options) = options else { return Ok(None) };
            let scaled = |atom| Some(A::of((forms.leaf(atom)? * &self.scale).floor()));
            let atoms = ByPlayer::from_fn(|player| forms.atom_of(game, player).and_then(scaled));
            self.game(forms, options, atoms).map(Some)
        });
        self.loaded = loaded;
        result
    }

    /// Each player has either options or an atom.
    fn game(&mut self, forms: &mut ScoringForms, mut options: MoveLists<A>, atoms: Atoms<A>) -> Result<Shifted<A>> {
        let stops = ByPlayer::from_fn(|player| {
            let stop =
                |option: &Shifted<A>| option.offset.clone() + self.node(option.node).stops[player.opponent()].clone();
            let best = options[player].iter().map(|option| favouring(player, stop(option))).max();
            best.map(|best| favouring(player, best)).or(atoms[player].clone()).expect("a side is never empty")
        });
        let offset = stops[Player::Left].clone();
        let stops = ByPlayer::from_fn(|player| stops[player].clone() - offset.clone());
        for player in Player::BOTH {
            let side = &mut options[player];
            side.iter_mut().for_each(|option| option.offset = option.offset.clone() - offset.clone());
            // Of the moves to one node, only the best is ever wanted.
            side.sort_unstable_by_key(|option| (option.node, favouring(player.opponent(), option.offset.clone())));
            side.dedup_by_key(|option| option.node);
        }
        let hash = self.hasher.hash_one((&options, &stops));
        let is_alike = |&(other, node): &(u64, u32)| {
            other == hash
                && self.node(node).stops == stops
                && Player::BOTH.iter().all(|&player| self.moves(node, player) == &*options[player])
        };
        if let Some(&(_, node)) = self.index.find(hash, is_alike) {
            return Ok(Shifted { node, offset });
        }
        let count = options.0.iter().map(SmallVec::len).sum::<usize>();
        if self.nodes.len().max(self.edges.len() + count) >= u32::MAX as usize {
            return Err(Error::too_large("half of the sum has more than 2^32 subgames or options"));
        }
        let node = self.nodes.len() as u32;
        forms.count_steps_holding((8 + self.digit_bytes as u64) * count as u64, self.bytes())?;
        let secured = ByPlayer::from_fn(|player| self.secured(player, &options, &stops));
        let moves = ByPlayer::from_fn(|player| {
            let start = self.edges.len() as u32;
            self.edges.extend(options[player].drain(..));
            (start, self.edges.len() as u32)
        });
        self.nodes.push(SumNode { moves, stops, secured });
        self.index.insert_unique(hash, (hash, node), |&(hash, _)| hash);
        Ok(Shifted { node, offset })
    }

    /// By starter.
    fn secured(&self, player: Player, options: &MoveLists<A>, stops: &ByPlayer<A>) -> ByPlayer<Secured<A>> {
        let opponent = player.opponent();
        let choose = |mover: Player, a: A, b: A| if mover == player { a.max(b) } else { a.min(b) };
        let mut secured = ByPlayer::from_fn(|mover| {
            let offers = options[mover].iter().map(|option| {
                let after = &self.node(option.node).secured[player][mover.opponent()];
                let plus_gain = |amount: &A| amount.clone() + favouring(player, option.offset.clone());
                Secured { outlasting: after.outlasting.each_ref().map(plus_gain), guarded: plus_gain(&after.guarded) }
            });
            let best = offers.reduce(|a, b| Secured {
                outlasting: std::array::from_fn(|at| choose(mover, a.outlasting[at].clone(), b.outlasting[at].clone())),
                guarded: choose(if self.guaranteed { mover } else { opponent }, a.guarded, b.guarded),
            });
            best.unwrap_or_else(|| {
                let atom = favouring(player, stops[mover].clone());
                let ending = if mover == player { &self.ruin } else { &atom };
                Secured { outlasting: std::array::from_fn(|_| ending.clone()), guarded: atom.clone() }
            })
        });
        for (at, has_move) in Probes::HAS_MOVE.into_iter().enumerate() {
            for mover in Player::BOTH.into_iter().filter(|&mover| has_move[mover]) {
                let beside_zero = secured[mover.opponent()].outlasting[0].clone();
                let own = &mut secured[mover].outlasting[at];
                *own = if options[mover].is_empty() { beside_zero } else { choose(mover, own.clone(), beside_zero) };
            }
        }
        // The opponent passes or moves. Their atom, in a guaranteed game, is no better for them than a pass.
        secured[opponent].guarded = secured[opponent].guarded.clone().min(secured[player].guarded.clone());
        if !self.guaranteed {
            secured[player].guarded = secured[opponent].guarded.clone();
        }
        secured
    }
}
