//! A number plus ups plus a nimber: the values that stay compact at any size.

use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::ops::Abs;
use mexly_numbers::{Int, Natural};
use smallvec::smallvec;

use super::cuts::Cut;
use super::{Facts, Normal, Value, Values};
use crate::favouring;
use crate::store::{Options, Side};

/// The largest nimber whose options are ever listed.
const MOST_LISTED_STAR: u32 = 4096;
/// The latest birthday of a simple value whose whole tree is ever walked.
const MOST_WALKED_DAYS: u32 = 1_000_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Simple {
    pub number: Dyadic,
    pub ups: Int,
    /// Never negative.
    pub star: Int,
}

impl Simple {
    pub fn is_number(&self) -> bool {
        self.ups.is_zero() && self.star.is_zero()
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self { number: &self.number + &other.number, ups: &self.ups + &other.ups, star: &self.star ^ &other.star }
    }

    pub fn negative(&self) -> Self {
        Self { number: -&self.number, ups: -&self.ups, star: self.star.clone() }
    }

    /// The same number with another infinitesimal.
    pub fn with(&self, ups: impl Into<Int>, star: impl Into<Int>) -> Self {
        Self { number: self.number.clone(), ups: ups.into(), star: star.into() }
    }

    /// Whether `player` wins the infinitesimal part when the opponent starts.
    pub fn infinitesimal_suits(&self, player: Player) -> bool {
        match favouring(player, self.ups.clone()) {
            ups if ups.is_zero() => self.star.is_zero(),
            ups if ups.is_one() => !self.star.is_one(),
            ups => ups > Int::ZERO,
        }
    }

    /// The nimber that is left when the ups have been played out one by one. Where this is 0 and there
    /// were ups, the last of them is up-star, whose form is the exception.
    pub fn last_star(&self) -> Int {
        &self.star ^ (&self.ups & Int::ONE)
    }

    pub fn birthday(&self) -> Int {
        let exponent = self.number.exponent();
        let number = self.number.abs().floor() + exponent + usize::from(exponent > 0);
        let star = if self.ups.is_zero() { self.star.clone() } else { self.last_star().max(Int::ONE) };
        number + (&self.ups).abs() + star
    }

    /// The canonical options of `player`.
    fn options(&self, player: Player) -> Result<Vec<Self>> {
        let lead = favouring(player, self.ups.clone());
        Ok(if self.is_number() {
            let step = Dyadic::new(favouring(player, Int::ONE), self.number.exponent());
            let has_move = self.number.exponent() > 0 || favouring(player, self.number.floor()) > Int::ZERO;
            has_move.then(|| Self::from(&self.number - &step)).into_iter().collect()
        } else if lead.is_zero() {
            let count = u32::try_from(&self.star).ok().filter(|&count| count <= MOST_LISTED_STAR).ok_or_else(|| {
                Error::too_large(format!("this needs the options of a nimber above *{MOST_LISTED_STAR} one by one"))
                    .help("nimbers of any size can be compared, and added to numbers, ups and switches")
            })?;
            (0..count).map(|star| self.with(0, star)).collect()
        } else if lead.is_one() && self.star.is_one() {
            vec![self.with(0, 0), self.with(0, 1)]
        } else if lead > Int::ZERO {
            vec![self.with(0, 0)]
        } else {
            vec![self.with(&self.ups + favouring(player, Int::ONE), &self.star ^ Int::ONE)]
        })
    }
}

impl From<Dyadic> for Simple {
    fn from(number: Dyadic) -> Self {
        Self { number, ..Self::default() }
    }
}

impl Values {
    pub fn zero(&mut self) -> Result<Value> {
        self.number(Dyadic::ZERO)
    }

    pub fn number(&mut self, number: Dyadic) -> Result<Value> {
        self.simple(number.into())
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
    pub fn options(&mut self, game: Value) -> Result<Options<Normal>> {
        self.unfold(game)?;
        Ok(self.sides(game))
    }

    pub(crate) fn simple(&mut self, simple: Simple) -> Result<Value> {
        let number = if simple.is_number() { None } else { Some(self.number(simple.number.clone())?) };
        self.intern_leaf(simple, |simple, game| Facts {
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

    /// The simple value that has these options, if there is one other than a number.
    pub(super) fn recognize(&self, options: &Options<Normal>) -> Option<Simple> {
        let base = self.leaf(*options[Player::Left].first()?)?;
        let leaves = ByPlayer::try_from_fn(|player| {
            let mut side: smallvec::SmallVec<[&Simple; 4]> = smallvec![];
            for &option in &options[player] {
                side.push(self.leaf(option).filter(|simple| simple.number == base.number).ok_or(())?);
            }
            Ok::<_, ()>(side)
        })
        .ok()?;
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
