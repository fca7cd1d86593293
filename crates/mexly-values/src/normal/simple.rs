//! A number plus ups plus a nimber: the values that stay compact at any size.

use mexly_context::{Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::ops::Abs;

use crate::favouring;

/// The largest nimber whose options are ever listed.
const MOST_LISTED_STAR: u32 = 4096;

/// A number plus a multiple of up plus a nimber.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Simple {
    pub number: Dyadic,
    pub ups: Int,
    /// Never negative.
    pub star: Int,
}

impl Simple {
    pub(crate) fn is_number(&self) -> bool {
        self.ups.is_zero() && self.star.is_zero()
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self { number: &self.number + &other.number, ups: &self.ups + &other.ups, star: &self.star ^ &other.star }
    }

    pub(crate) fn negative(&self) -> Self {
        Self { number: -&self.number, ups: -&self.ups, star: self.star.clone() }
    }

    /// The same number with another infinitesimal.
    pub(crate) fn with(&self, ups: impl Into<Int>, star: impl Into<Int>) -> Self {
        Self { number: self.number.clone(), ups: ups.into(), star: star.into() }
    }

    /// Whether `player` wins the infinitesimal part when the opponent starts.
    pub(crate) fn infinitesimal_suits(&self, player: Player) -> bool {
        match favouring(player, self.ups.clone()) {
            ups if ups.is_zero() => self.star.is_zero(),
            ups if ups.is_one() => !self.star.is_one(),
            ups => ups > Int::ZERO,
        }
    }

    /// The nimber that is left when the ups have been played out one by one. Where this is 0 and there
    /// were ups, the last of them is up-star, whose form is the exception.
    pub(crate) fn last_star(&self) -> Int {
        &self.star ^ (&self.ups & Int::ONE)
    }

    pub(crate) fn birthday(&self) -> Int {
        let exponent = self.number.exponent();
        let number = self.number.abs().floor() + exponent + usize::from(exponent > 0);
        let star = if self.ups.is_zero() { self.star.clone() } else { self.last_star().max(Int::ONE) };
        number + (&self.ups).abs() + star
    }

    /// The canonical options of `player`.
    pub(super) fn options(&self, player: Player) -> Result<Vec<Self>> {
        let lead = favouring(player, self.ups.clone());
        Ok(if self.is_number() {
            let step = Dyadic::new(favouring(player, Int::ONE), self.number.exponent());
            let has_move = self.number.exponent() > 0 || favouring(player, self.number.floor()) > Int::ZERO;
            has_move.then(|| Self { number: &self.number - &step, ..Self::default() }).into_iter().collect()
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
