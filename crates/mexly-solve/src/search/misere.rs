//! Misere sums that are solved part by part, where the product of the parts' images tells who wins.

use std::cell::RefCell;

use foldhash::HashSet;
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Move, MoveVisitor, Ruleset, Sum, distinct};

use super::{DepthFirst, Ends, Theory};
use crate::{Fate, Solution};

/// A commutative monoid, with an image for each position.
pub trait Images {
    type Image: Copy;
    const IDENTITY: Self::Image;

    /// `None` if it is not known. If it is, so are those of the position's options.
    fn image(&self, position: &[Int], context: &Context) -> Result<Option<Self::Image>>;

    fn times(&self, x: Self::Image, y: Self::Image) -> Self::Image;

    fn loses(&self, image: Self::Image) -> bool;

    /// Visits an option of each image at least, and returns whether it visited them all.
    fn for_each_move(&self, position: &[Int], context: &Context, visit: MoveVisitor<'_>) -> Result<bool>;

    fn power(&self, image: Self::Image, copies: u64) -> Self::Image {
        let bits = (0..u64::BITS - copies.leading_zeros()).rev().map(|place| copies >> place & 1 == 1);
        let step = |power, bit| self.times(self.times(power, power), if bit { image } else { Self::IDENTITY });
        bits.fold(Self::IDENTITY, step)
    }

    fn of_sum(&self, sum: &Sum, context: &Context) -> Result<Option<Self::Image>> {
        let mut product = Self::IDENTITY;
        for part in &sum.parts {
            let Some(image) = self.image(&part.position, context)? else { return Ok(None) };
            product = self.times(product, self.power(image, part.copies));
        }
        Ok(Some(product))
    }
}

/// `None` if some part has no known image.
pub fn by_images<I: Images>(images: &I, sum: &Sum, context: &Context) -> Result<Option<Solution>> {
    let own = sum.parts.iter().map(|part| images.image(&part.position, context));
    let Some(own) = own.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
    // Nothing cancels, so the product of the other parts comes from those before and those after.
    let mut from = vec![I::IDENTITY; own.len() + 1];
    for (index, part) in sum.parts.iter().enumerate().rev() {
        from[index] = images.times(images.power(own[index], part.copies), from[index + 1]);
    }
    let (wins, room) = (!images.loses(from[0]), Solution::room_for_moves(sum));
    let (mut moves, mut more_moves, mut before) = (Vec::new(), false, I::IDENTITY);
    let (mut tried, mut ticker) = (HashSet::default(), context.ticker());
    for (index, part) in sum.parts.iter().enumerate().filter(|_| wins) {
        before = images.times(before, images.power(own[index], part.copies - 1));
        let others = images.times(before, from[index + 1]);
        before = images.times(before, own[index]);
        if moves.len() >= room {
            more_moves = true;
        } else if tried.insert(&part.position) {
            let is_whole = images.for_each_move(&part.position, context, &mut |option| {
                if images.of_sum(&option.to, context)?.is_some_and(|image| images.loses(images.times(others, image))) {
                    more_moves |= moves.len() >= room;
                    moves.extend((moves.len() < room).then(|| Move::from(sum.replacing(index, &option.to))));
                }
                ticker.tick()
            })?;
            more_moves |= !is_whole;
        }
    }
    let moves = distinct(moves).into_iter().map(|option| option.to.into()).collect();
    Ok(Some(Solution { more_moves, ..Solution::impartial(Fate::from_win(wins), None, moves) }))
}

/// All that matters of a tame position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TameValue {
    /// Its Grundy value in normal play.
    pub grundy: u64,
    /// Whether that is 0 or 1, and misere play has the other one.
    pub is_fickle: bool,
}

impl TameValue {
    const ZERO: Self = Self { grundy: 0, is_fickle: true };

    fn misere(self) -> u64 {
        self.grundy ^ u64::from(self.is_fickle)
    }

    /// A sum of tame games is tame, and is fickle only if all its parts are.
    fn plus(self, other: Self) -> Self {
        Self { grundy: self.grundy ^ other.grundy, is_fickle: self.is_fickle && other.is_fickle }
    }
}

/// Stops at the first position that is not tame.
pub struct Tame;

impl Theory for Tame {
    type Value = TameValue;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[TameValue]>, _: Ends<'_>) -> Result<TameValue> {
        let options = options[Player::Left];
        let mex = |value: fn(TameValue) -> u64| super::theories::mex(options.iter().copied().map(value));
        match (mex(|option| option.grundy), mex(TameValue::misere)) {
            _ if options.is_empty() => Ok(TameValue::ZERO),
            (grundy, misere) if grundy == misere => Ok(TameValue { grundy, is_fickle: false }),
            (grundy, misere) if grundy + misere == 1 => Ok(TameValue { grundy, is_fickle: true }),
            _ => Err(Error::too_large("the game is not tame")),
        }
    }

    fn of_sum((): &mut (), parts: impl Iterator<Item = (TameValue, u64)>) -> Result<TameValue> {
        let repeated = |(value, copies): (TameValue, u64)| if copies % 2 == 1 { value } else { value.plus(value) };
        Ok(parts.map(repeated).fold(TameValue::ZERO, TameValue::plus))
    }

    fn to_numbers(value: &TameValue) -> impl AsRef<[Int]> {
        [Int::from(value.grundy), Int::from(u8::from(value.is_fickle))]
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<TameValue> {
        let [grundy, is_fickle] = numbers.first_chunk()?;
        Some(TameValue { grundy: grundy.try_into().ok()?, is_fickle: is_fickle.is_one() })
    }
}

/// For an impartial game in misere play, without `block` and with no ending that stops a whole sum.
pub struct TameSearch<'a> {
    pub ruleset: &'a dyn Ruleset,
    pub search: RefCell<&'a mut DepthFirst<Tame>>,
}

impl Images for TameSearch<'_> {
    type Image = TameValue;
    const IDENTITY: TameValue = TameValue::ZERO;

    fn image(&self, position: &[Int], context: &Context) -> Result<Option<TameValue>> {
        self.search.borrow_mut().value(self.ruleset, position, &mut (), context)
    }

    fn times(&self, x: TameValue, y: TameValue) -> TameValue {
        x.plus(y)
    }

    fn loses(&self, image: TameValue) -> bool {
        image.misere() == 0
    }

    fn for_each_move(&self, position: &[Int], context: &Context, visit: MoveVisitor<'_>) -> Result<bool> {
        if self.ruleset.ending(position, context)?.is_none() {
            self.ruleset.for_each_move(position, Player::Left, context, visit)?;
        }
        Ok(true)
    }
}

impl DepthFirst<Tame> {
    pub fn bytes_held(&self) -> usize {
        super::memo_table::MemoTable::bytes(self)
    }
}
