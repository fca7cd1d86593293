//! The options of each heap, as lists of smaller heaps.

use mexly_check::periodic::{HeapMoves, Split};
use mexly_check::quotient::MOST_PARTS;
use mexly_context::{Context, Error, Player, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Rules, Ruleset};

#[derive(Clone, Copy)]
pub struct Heaps<'a> {
    pub rules: &'a Rules,
    /// The moves of large heaps, if they have a window.
    pub shape: Option<&'a HeapMoves>,
}

impl Heaps<'_> {
    /// An option may come more than once. A heap that does not exist has none.
    #[inline]
    pub fn for_each_option(self, heap: usize, context: &Context, mut visit: impl FnMut(&[usize])) -> Result<()> {
        let Some(HeapMoves { takes, splits, .. }) = self.shape.filter(|shape| heap as u64 >= shape.settled) else {
            return self.by_rules(heap, context, &mut visit);
        };
        for take in &takes[Player::Left] {
            let amounts = take.first..=take.last.min(heap as u64);
            context.count(Work(2 * amounts.clone().count() as u64));
            amounts.for_each(|taken| visit(&[heap - taken as usize]));
        }
        for &Split { taken, parts, least_part } in splits {
            let (rest, least) = (heap - taken as usize, least_part as usize);
            if parts == 2 {
                context.count(Work(rest as u64));
                (least..rest / 2 + 1).for_each(|part| visit(&[part, rest - part]));
                continue;
            }
            for first in least..rest / 3 + 1 {
                context.count(Work(rest as u64));
                context.check()?;
                (first..(rest - first) / 2 + 1).for_each(|second| visit(&[first, second, rest - first - second]));
            }
        }
        context.check()
    }

    fn by_rules(self, heap: usize, context: &Context, visit: &mut dyn FnMut(&[usize])) -> Result<()> {
        let (rules, position, mut parts) = (self.rules, [Int::from(heap)], Vec::new());
        context.check()?;
        if !rules.has_position(&position, context)? || rules.ending(&position, context)?.is_some() {
            return Ok(());
        }
        rules.for_each_move(&position, Player::Left, context, &mut |option| {
            parts.clear();
            for part in &option.to.parts {
                let Some(size) = usize::try_from(&part.position[0]).ok().filter(|&size| size < heap) else {
                    return Err(Error::too_large("a move leaves a heap that is no smaller"));
                };
                if part.copies > MOST_PARTS {
                    return Err(Error::too_large(format!("a move leaves more than {MOST_PARTS} copies of a heap")));
                }
                parts.extend(std::iter::repeat_n(size, part.copies as usize));
            }
            context.count(Work(100));
            visit(&parts);
            Ok(())
        })
    }
}
