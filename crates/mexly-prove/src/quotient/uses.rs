//! The uses of a proved quotient: sums of any number of heaps, with their winning moves.

use mexly_check::periodic::{HeapMoves, Split};
use mexly_check::quotient::{Element, Quotient};
use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{MoveVisitor, Position, Rules, Ruleset, Sum};
use mexly_solve::search::{Images, by_images};
use mexly_solve::table::Cell;
use mexly_solve::{Fate, Outcome, Solution};

use super::monoid::Products;
use crate::{CountQuery, Counts, Pattern, Period};

/// All the options of a heap up to this size are tried.
const LISTED_IN_FULL: usize = 1000;

pub struct ProvedQuotient {
    pub quotient: Quotient,
    pub products: Products,
    pub shape: Option<HeapMoves>,
}

impl ProvedQuotient {
    fn image(&self, heap: &Int) -> Option<Element> {
        let images = &self.quotient.pretension;
        usize::try_from(heap).ok().and_then(|heap| images.get(heap)).copied().or_else(|| {
            let period = self.quotient.period?;
            let past = usize::try_from((heap - images.len()) % Int::from(period)).ok()?;
            Some(images[images.len() - period + past])
        })
    }
}

struct InPlay<'a>(&'a ProvedQuotient, &'a Rules);

impl Images for InPlay<'_> {
    type Image = Element;
    const IDENTITY: Element = 0;

    fn image(&self, position: &[Int], _: &Context) -> Result<Option<Element>> {
        Ok(self.0.image(&position[0]))
    }

    fn times(&self, x: Element, y: Element) -> Element {
        self.0.products.times(x, y)
    }

    fn loses(&self, image: Element) -> bool {
        self.0.quotient.losing.binary_search(&image).is_ok()
    }

    fn for_each_move(&self, position: &[Int], context: &Context, visit: MoveVisitor<'_>) -> Result<bool> {
        let (Self(proved, rules), heap) = (self, &position[0]);
        let is_large = |shape: &&HeapMoves| *heap > LISTED_IN_FULL.into() && *heap >= shape.settled.into();
        let Some(HeapMoves { takes, splits, .. }) = proved.shape.as_ref().filter(is_large) else {
            let is_over = rules.ending(position, context)?.is_some();
            return if is_over {
                Ok(true)
            } else {
                rules.for_each_move(position, Player::Left, context, visit).map(|()| true)
            };
        };
        let mut leave =
            |heaps: &[Int]| visit(Sum::from_iter(heaps.iter().map(|heap| Position::from(&[heap.clone()][..]))).into());
        for taken in
            takes[Player::Left].iter().flat_map(|take| take.first..=take.last).take_while(|&it| *heap >= it.into())
        {
            leave(&[heap - taken])?;
        }
        let mut is_whole = true;
        for &Split { taken, parts, least_part } in splits {
            // Only the largest part need be larger than this, since the others can pass it a period.
            let (end, rest) = (least_part + proved.quotient.pretension.len() as u64, heap - taken);
            for first in (least_part..end).take_while(|first| Int::from(parts * first) <= rest) {
                if parts == 2 {
                    leave(&[first.into(), &rest - first])?;
                    continue;
                }
                for second in (first..end).take_while(|second| Int::from(first + 2 * second) <= rest) {
                    leave(&[first.into(), second.into(), &rest - first - second])?;
                }
            }
            is_whole &= Int::from(2 * end) > rest;
        }
        Ok(is_whole)
    }
}

impl Pattern for ProvedQuotient {
    fn explain(&self, _: &Rules, _: &Context) -> Result<Vec<String>> {
        let last = match (self.period(), &self.shape) {
            (Some(Period { preperiod, period, .. }), Some(shape)) => shape.window_end(preperiod, period) + period - 1,
            _ => self.quotient.pretension.len() as u64 - 1,
        };
        let mut lines = vec![
            format!("The proof is by induction on play. For all sums of heaps up to {last}, the checker has verified:"),
            "1. A sum without moves has the image 1, which is not in the P-portion.".into(),
            "2. No move leads from a sum whose image is in the P-portion to another.".into(),
            "3. Every other sum has a move to such a sum.".into(),
            "4. For any two elements, some factor takes just one of them into the P-portion. So no smaller monoid will do."
                .into(),
        ];
        lines.extend(self.period().map(|Period { period, .. }| {
            format!(
                "A heap above {last} has the same image as the heap {period} below it. So have their options, since the \
                 largest part of each can lose {period} and keep its image. So 1 to 3 hold for all sums."
            )
        }));
        Ok(lines)
    }

    fn period(&self) -> Option<Period> {
        let (heaps, period) = (self.quotient.pretension.len() as u64, self.quotient.period? as u64);
        Some(Period { preperiod: heaps - period, period, saltus: 0 })
    }

    fn solve(&self, rules: &Rules, position: &Sum, context: &Context) -> Result<Option<Solution>> {
        by_images(&InPlay(self, rules), position, context)
    }

    fn outcome(&self, rules: &Rules, sum: &Sum, context: &Context) -> Result<Option<Outcome>> {
        let images = InPlay(self, rules);
        Ok(images.of_sum(sum, context)?.map(|image| if images.loses(image) { Outcome::P } else { Outcome::N }))
    }

    fn cell(&self, position: &[Int], _: &Context) -> Result<Option<Cell>> {
        let fate = |image| Fate::from_win(self.quotient.losing.binary_search(&image).is_err());
        Ok(self.image(&position[0]).map(|image| Cell::Fates(ByPlayer::both(fate(image)))))
    }

    fn count(&self, rules: &Rules, census: &CountQuery<'_>, context: &Context) -> Result<Option<Counts>> {
        let Some((heaps, shape)) = self.quotient.single_heaps().zip(self.shape.clone()) else { return Ok(None) };
        crate::periodic::count(heaps, shape, rules, census, context)
    }
}
