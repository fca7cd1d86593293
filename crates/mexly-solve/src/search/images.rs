//! Misere sums that are solved part by part, where the product of the parts' images tells who wins.

use foldhash::HashSet;
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Move, MoveVisitor, Sum, distinct};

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
