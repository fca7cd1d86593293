//! Simple values in a store. Their options are stored only when something needs them.

use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::{Int, Natural};
use smallvec::SmallVec;

use super::Simple;
use super::cuts::{Cut, NormalFacts};
use crate::store::{Side, Sides};
use crate::{Normal, Value, Values, favouring};

/// The latest birthday of a simple value whose whole tree is ever walked.
const MOST_WALKED_DAYS: u32 = 1_000_000;

impl Values {
    pub fn zero(&mut self) -> Result<Value> {
        self.number(Dyadic::ZERO)
    }

    pub fn number(&mut self, number: Dyadic) -> Result<Value> {
        self.simple(Simple { number, ..Simple::default() })
    }

    pub fn nimber(&mut self, star: Natural) -> Result<Value> {
        self.simple(Simple::default().with(0, star))
    }

    /// A multiple of up, or of down if `count` is negative.
    pub fn ups(&mut self, count: Int) -> Result<Value> {
        self.simple(Simple::default().with(count, 0))
    }

    pub fn as_number(&self, game: Value) -> Option<&Dyadic> {
        self.leaf(game).filter(|simple| simple.is_number()).map(|simple| &simple.number)
    }

    /// The canonical options of both players.
    pub fn options(&mut self, game: Value) -> Result<Sides<Normal>> {
        self.unfold(game)?;
        Ok(ByPlayer::from_fn(|player| Side::from_slice(self.side(game, player))))
    }

    pub(crate) fn simple(&mut self, simple: Simple) -> Result<Value> {
        let number = if simple.is_number() { None } else { Some(self.number(simple.number.clone())?) };
        self.intern_leaf(simple, |simple, game| NormalFacts {
            cuts: ByPlayer::from_fn(|player| {
                let starter_loses = simple.infinitesimal_suits(player.opponent());
                Cut::new(&simple.number, number.unwrap_or(game), starter_loses == (player == Player::Right))
            }),
            remote_star: u32::try_from(&simple.star).map_or(u32::MAX, |star| (star | 1).saturating_add(1)),
        })
    }

    /// Stores the options of a leaf.
    #[inline]
    pub(crate) fn unfold(&mut self, game: Value) -> Result<()> {
        match self.leaf(game) {
            Some(simple) if Player::BOTH.iter().all(|&player| self.side(game, player).is_empty()) => {
                self.store_options_of(game, &simple.clone())
            }
            _ => Ok(()),
        }
    }

    fn store_options_of(&mut self, game: Value, simple: &Simple) -> Result<()> {
        let options = ByPlayer::try_from_fn(|player| {
            simple.options(player)?.into_iter().map(|option| self.simple(option)).collect::<Result<Side<Normal>>>()
        })?;
        self.store_options(game, &options)
    }

    /// [`Values::unfold`] for a walk that will go on to the bottom of the leaf.
    pub(crate) fn unfold_to_walk(&mut self, game: Value) -> Result<()> {
        if self.leaf(game).is_some_and(|simple| simple.birthday() > MOST_WALKED_DAYS.into()) {
            let what = format!("a number, nimber or multiple of up that is born after day {MOST_WALKED_DAYS}");
            return Err(Error::too_large(format!("this needs every subposition of {what}")).help("try a smaller one"));
        }
        self.unfold(game)
    }

    /// For a [`Values::fold`] that goes on to the bottom of every leaf.
    pub(crate) fn walk_on<V>(&mut self, game: Value) -> Result<Option<V>> {
        self.unfold_to_walk(game).map(|()| None)
    }

    /// The simple value that has these options, if there is one other than a number.
    pub(super) fn recognize(&self, options: &Sides<Normal>) -> Option<Simple> {
        let base = self.leaf(*options[Player::Left].first()?)?;
        let alike = |&option: &Value| self.leaf(option).filter(|simple| simple.number == base.number);
        let leaves_of = |player: Player| options[player].iter().map(alike).collect::<Option<SmallVec<[_; 4]>>>();
        let leaves = ByPlayer([leaves_of(Player::Left)?, leaves_of(Player::Right)?]);
        // The options are distinct, so n nimbers below *n are all of them.
        let first_nimbers = ByPlayer::from_fn(|player| {
            let count = leaves[player].len();
            leaves[player].iter().all(|simple| simple.ups.is_zero() && simple.star < count.into()).then_some(count)
        });
        Player::BOTH.into_iter().find_map(|player| {
            let up = favouring(player, Int::ONE);
            match (first_nimbers[player]?, first_nimbers[player.opponent()], leaves[player.opponent()].as_slice()) {
                (count, Some(other), _) if count == other => Some(base.with(0, count)),
                (2, Some(1), _) => Some(base.with(up, 1)),
                (1, _, [reply]) if &reply.ups * &up >= Int::ZERO => {
                    Some(base.with(&reply.ups + up, &reply.star ^ Int::ONE))
                }
                _ => None,
            }
        })
    }
}
