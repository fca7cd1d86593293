//! Gives a further heap an image in a quotient that does not have to grow for it.
//!
//! This keeps the pairs (x, z) of the checker's search for a sum without a winning move, so that each heap costs only
//! the pairs that it adds.

use mexly_check::quotient::{Element, Quotient};
use mexly_context::{Context, Result, Work};

use super::bit_set::BitSet;
use super::heaps::Heaps;
use super::monoid::Products;

const WORK_PER_PAIR: Work = Work(10);

pub struct Fit {
    products: Products,
    /// For each x, the z for which x*z loses.
    loses_with: Vec<BitSet>,
    /// For each image, the z beside which all of its heaps have a winning move.
    wins_beside: Vec<Option<BitSet>>,
    pairs: Vec<(Element, Element)>,
    is_pair: Vec<bool>,
}

impl Fit {
    pub fn new(quotient: &Quotient, heaps: Heaps<'_>, context: &Context) -> Result<Self> {
        let order = quotient.order();
        context.check_memory(7 * (order * order) as u128)?;
        let (products, elements) = (Products::of(quotient, context)?, 0..order as Element);
        let losing = BitSet::from_iter(quotient.losing.iter().map(|&x| x.into()));
        let loses_with = |x| (0..order).filter(|&z| losing.has(products.times(x, z as Element).into())).collect();
        context.count(Work(3 * (order * order) as u64));
        let (loses_with, wins_beside) = (elements.map(loses_with).collect(), vec![None; order]);
        let pairs = losing.others(order).map(|z| (0, z as Element)).collect();
        let mut fit = Self { products, loses_with, wins_beside, pairs, is_pair: vec![false; order * order] };
        for (heap, &image) in quotient.pretension.iter().enumerate() {
            let options = fit.options(heaps, &quotient.pretension[..heap], context)?;
            if !options.is_empty() {
                fit.note(image, &fit.wins(&options));
            }
        }
        for image in 0..order {
            if let Some(wins) = fit.wins_beside[image].clone() {
                fit.passes(image as Element, &wins, context)?;
            }
        }
        Ok(fit)
    }

    pub fn bytes(&self) -> usize {
        4 * self.is_pair.len() + size_of_val(&self.pairs[..])
    }

    /// The images of the options of the heap that follows those of `smaller`.
    pub fn options(&self, heaps: Heaps<'_>, smaller: &[Element], context: &Context) -> Result<Vec<usize>> {
        let mut is_option = vec![false; self.products.order];
        heaps.for_each_option(smaller.len(), context, |parts| {
            let images = parts.iter().map(|&part| smaller[part]);
            is_option[usize::from(images.reduce(|x, y| self.products.times(x, y)).unwrap_or(0))] = true;
        })?;
        let options = Vec::from_iter((0..is_option.len()).filter(|&element| is_option[element]));
        context.count(Work(300 + (is_option.len() * (3 + options.len() / 64)) as u64));
        Ok(options)
    }

    /// The image of a heap with these options, if it has one. After an error the fit is of no more use.
    pub fn image(&mut self, options: &[usize], context: &Context) -> Result<Option<Element>> {
        if options.is_empty() {
            return Ok(Some(0));
        }
        let wins = self.wins(options);
        let mut candidates = Vec::from_iter((0..self.products.order).filter(|&x| !self.loses_with[x].meets(&wins)));
        // A heap that wins wherever the others of some image do adds no pair, so it is spared the search.
        let is_within = |old: &BitSet| old.0.iter().zip(&wins.0).all(|(old, new)| old & !new == 0);
        if let Some(&image) = candidates.iter().find(|&&x| self.wins_beside[x].as_ref().is_some_and(is_within)) {
            return Ok(Some(image as Element));
        }
        // The right one loses in the most sums.
        candidates.sort_by_cached_key(|&x| std::cmp::Reverse(self.loses_with[x].members().count()));
        for image in candidates.into_iter().map(|x| x as Element) {
            if self.passes(image, &wins, context)? {
                self.note(image, &wins);
                return Ok(Some(image));
            }
        }
        Ok(None)
    }

    fn wins(&self, options: &[usize]) -> BitSet {
        let mut wins = BitSet(vec![0; self.products.order.div_ceil(64)]);
        options.iter().for_each(|&option| wins.add_all(&self.loses_with[option]));
        wins
    }

    fn note(&mut self, image: Element, wins: &BitSet) {
        let all = self.wins_beside[usize::from(image)].get_or_insert_with(|| wins.clone());
        all.0.iter_mut().zip(&wins.0).for_each(|(all, own)| *all &= own);
    }

    /// Adds the pairs that such heaps lead to, unless one of them is a sum without a winning move.
    fn passes(&mut self, image: Element, wins: &BitSet, context: &Context) -> Result<bool> {
        let (products, order, before) = (&self.products, self.products.order, self.pairs.len());
        let mut rests = vec![Vec::new(); order];
        (0..order as Element).for_each(|rest| rests[usize::from(products.times(image, rest))].push(rest));
        context.count(Work(30 * order as u64));
        let place = |(x, z): (Element, Element)| usize::from(x) * order + usize::from(z);
        // Most wrong images fail with one such heap.
        let is_done =
            |x: usize| x == 0 && !self.loses_with[0].has(image.into()) || self.is_pair[place((x as Element, image))];
        if wins.others(order).any(is_done) {
            return Ok(false);
        }
        let (mut next, mut ticker) = (0, context.ticker_of(WORK_PER_PAIR));
        while let Some(&(x, z)) = self.pairs.get(next) {
            for &rest in rests[usize::from(z)].iter().filter(|&&rest| !wins.has(products.times(x, rest).into())) {
                if rest == 0 {
                    self.pairs.drain(before..).for_each(|pair| self.is_pair[place(pair)] = false);
                    return Ok(false);
                }
                let pair = (products.times(image, x), rest);
                if !std::mem::replace(&mut self.is_pair[place(pair)], true) {
                    self.pairs.push(pair);
                }
            }
            ticker.tick()?;
            next += 1;
        }
        Ok(true)
    }
}
