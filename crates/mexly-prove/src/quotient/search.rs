//! Finds the quotients of ever more heaps, until their images repeat.
//!
//! While the quotient grows, it is read off the [`Diagram`]. Once it has rested for some heaps, a [`Fit`] takes over,
//! which costs far less for each heap. When that fails, the diagram catches up.

use std::io::{self, Write};

use mexly_check::periodic::HeapNumbers;
use mexly_check::quotient::{Element, Quotient};
use mexly_context::saved::{Saved, write_list, write_number};
use mexly_context::{Context, Error, Result, Work};

use super::diagram::{Diagram, MOST_LEVELS};
use super::fit::Fit;
use super::heaps::Heaps;
use super::monoid::{drop_needless_generators, steps};
use crate::periodic::proved_period;

/// The part of a checkpoint. Another layout must have another name.
const SUBJECT: &str = "misere quotient 1";
/// So many heaps without growth end the use of the diagram.
const REST: usize = 8;
const MOST_HEAPS: usize = 1 << 22;

pub struct Search {
    diagram: Diagram,
    /// For each heap that the diagram has: its level, which is 0 if it has no move, and its value in normal play.
    heaps: Vec<(usize, u32)>,
    /// The last quotient of each order.
    found: Vec<Quotient>,
    fit: Option<Fit>,
    heaps_at_growth: usize,
    is_resumed: bool,
}

impl Default for Search {
    fn default() -> Self {
        let (diagram, heaps, fit, heaps_at_growth, is_resumed) = Default::default();
        let first = Quotient { normal_values: Some(vec![0]), ..Quotient::default() };
        Self { diagram, heaps, found: vec![first], fit, heaps_at_growth, is_resumed }
    }
}

fn mex(values: impl ExactSizeIterator<Item = u32>) -> u32 {
    // No heap has 2^32 options.
    mexly_solve::search::mex(values.map(u64::from)) as u32
}

impl Search {
    pub fn bytes(&self) -> usize {
        let own = |one: &Quotient| 2 * (one.order() * (one.generators.len() + 3) + one.pretension.len());
        self.diagram.bytes + self.fit.as_ref().map_or(0, Fit::bytes) + self.found.iter().map(own).sum::<usize>()
    }

    /// The quotients so far, from the one of the most heaps down, each ready to be checked.
    pub fn found(&self) -> impl Iterator<Item = &Quotient> {
        self.found.iter().rev().filter(|quotient| !quotient.pretension.is_empty())
    }

    /// A quotient that has been found, with no more generators than it needs, and no heap beyond `last`.
    pub fn finished(found: &Quotient, last: u64) -> Quotient {
        let mut quotient = found.clone();
        if quotient.period.is_none() {
            quotient.pretension.truncate(usize::try_from(last.saturating_add(1)).unwrap_or(usize::MAX));
        }
        drop_needless_generators(&mut quotient);
        quotient
    }

    fn latest(&mut self) -> &mut Quotient {
        self.found.last_mut().expect("the trivial quotient is there from the start")
    }

    /// Goes on until there is a period, or heap `last` has its image. After a limit, it can be called again.
    pub fn extend(&mut self, heaps: Heaps<'_>, last: u64, context: &Context) -> Result<()> {
        if !std::mem::replace(&mut self.is_resumed, true)
            && let Some(saved) = Saved::open(SUBJECT, context)?
        {
            self.read(saved)?;
        }
        let mut next_look = 0;
        let result = loop {
            let (count, has_period) = (self.latest().pretension.len(), self.latest().period.is_some());
            if has_period || count as u64 > last {
                break Ok(());
            }
            let mut step = self.add_heap(heaps, count, context);
            if step.is_ok() && (count >= next_look || count as u64 == last) {
                next_look = count + count / 32;
                step = self.look_for_period(heaps, context);
            }
            if step.is_err() {
                break step;
            }
            context
                .checkpoint()
                .filter(|file| file.is_due())
                .inspect(|file| file.save(SUBJECT, &|out| self.write(out)));
        };
        context.checkpoint().inspect(|file| file.save(SUBJECT, &|out| self.write(out)));
        result
    }

    fn add_heap(&mut self, heaps: Heaps<'_>, heap: usize, context: &Context) -> Result<()> {
        if heap == MOST_HEAPS {
            return Err(Error::too_large(format!("no quotient lists more than {MOST_HEAPS} heaps")));
        }
        context.advance("heaps in the quotient", heap as u64, None)?;
        if heap >= self.heaps_at_growth + REST {
            let (fit, quotient) = (self.fit.take(), self.latest());
            let mut fit = fit.map_or_else(|| Fit::new(quotient, heaps, context), Ok)?;
            let options = fit.options(heaps, &quotient.pretension, context)?;
            if let Some(image) = fit.image(&options, context)? {
                let fits = |values: &Vec<u32>| values[usize::from(image)] == mex(options.iter().map(|&x| values[x]));
                quotient.normal_values = quotient.normal_values.take().filter(fits);
                quotient.pretension.push(image);
                self.fit = Some(fit);
                return Ok(());
            }
            self.heaps_at_growth = heap;
        }
        while self.heaps.len() <= heap {
            self.add_level(heaps, heap, context)?;
        }
        let quotient = self.read_off(heap, context)?;
        if quotient.order() == self.latest().order() {
            *self.latest() = quotient;
        } else {
            self.found.push(quotient);
            self.heaps_at_growth = heap;
        }
        Ok(())
    }

    fn top_level(&self, end: usize) -> usize {
        self.heaps[..end].iter().rev().map(|heap| heap.0).find(|&level| level > 0).unwrap_or(0)
    }

    /// Takes the diagram one heap nearer to `goal`.
    fn add_level(&mut self, heaps: Heaps<'_>, goal: usize, context: &Context) -> Result<()> {
        let (mut options, mut values) = (Vec::new(), Vec::new());
        heaps.for_each_option(self.heaps.len(), context, |parts| {
            options.push(Vec::from_iter(parts.iter().map(|&part| self.heaps[part].0).filter(|&level| level > 0)));
            values.push(parts.iter().fold(0, |total, &part| total ^ self.heaps[part].1));
        })?;
        context.count(Work(100 * options.len() as u64));
        options.iter_mut().for_each(|levels| levels.sort_unstable());
        options.sort_unstable();
        options.dedup();
        let level = if options.is_empty() { 0 } else { self.top_level(self.heaps.len()) + 1 };
        // Large heaps all have moves, so there is no use in starting on the levels between.
        let is_settled = heaps.shape.is_some_and(|shape| self.heaps.len() as u64 >= shape.settled + shape.reach());
        if level > 0 && level + if is_settled { goal - self.heaps.len() } else { 0 } > MOST_LEVELS {
            return Err(Error::too_large(format!(
                "a quotient may grow only in the first {MOST_LEVELS} heaps with moves"
            )));
        } else if level > 0 {
            self.diagram.finish(level, options, context)?;
        }
        self.heaps.push((level, mex(values.into_iter())));
        Ok(())
    }

    /// The quotient of the heaps up to `last`. Its generators are the images that no smaller heaps make.
    fn read_off(&mut self, last: usize, context: &Context) -> Result<Quotient> {
        let (top, ticker) = (self.top_level(last + 1), &mut context.ticker_of(Work(70)));
        let mut nodes = vec![self.diagram.root(top)];
        let mut elements = foldhash::HashMap::from_iter([(nodes[0], 0)]);
        let (mut generating, mut quotient) = (Vec::new(), Quotient::default());
        for &(level, value) in &self.heaps[..=last] {
            let image = if level == 0 { nodes[0] } else { self.diagram.shift(top, nodes[0], level, ticker)? };
            if !elements.contains_key(&image) {
                generating.push((level, value));
                let mut next = 0;
                while let Some(&factor) = nodes.get(next) {
                    let (product, number) = (self.diagram.shift(top, factor, level, ticker)?, nodes.len() as Element);
                    nodes.extend((*elements.entry(product).or_insert(number) == number).then_some(product));
                    next += 1;
                }
            }
            quotient.pretension.push(elements[&image]);
        }
        context.count(Work(30 * (nodes.len() * generating.len() + last) as u64));
        for &(level, _) in &generating {
            let product = |&node| Ok(elements[&self.diagram.shift(top, node, level, ticker)?]);
            quotient.generators.push(nodes.iter().map(product).collect::<Result<_>>()?);
        }
        let loses = |&element: &Element| self.diagram.has_empty_sum(top, nodes[usize::from(element)]);
        quotient.losing = (0..nodes.len() as Element).filter(loses).collect();
        let mut values = vec![0; nodes.len()];
        steps(&quotient.generators)
            .iter()
            .for_each(|it| values[it.element] = values[it.factor] ^ generating[it.generator].1);
        let value = |element: &Element| values[usize::from(*element)];
        let adds =
            |(map, (_, own)): (&Vec<Element>, &(_, u32))| map.iter().map(value).eq(values.iter().map(|it| it ^ own));
        let is_faithful = quotient.generators.iter().zip(&generating).all(adds)
            && quotient.pretension.iter().zip(&self.heaps).all(|(image, heap)| value(image) == heap.1);
        Ok(Quotient { normal_values: is_faithful.then_some(values), ..quotient })
    }

    fn look_for_period(&mut self, heaps: Heaps<'_>, context: &Context) -> Result<()> {
        let (Some(shape), quotient, mut runs) = (heaps.shape, self.latest(), Vec::new()) else { return Ok(()) };
        (1..)
            .zip(&quotient.pretension)
            .for_each(|(end, &image)| HeapNumbers::extend_runs(&mut runs, end, image.into()));
        if let Some((start, period)) = proved_period(&runs, shape, context)? {
            let start = HeapNumbers::Runs(runs).repeats_from(start, period, context)?;
            quotient.pretension.truncate((start + period) as usize);
            quotient.period = Some(period as usize);
        }
        Ok(())
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_list(out, &serde_json::to_vec(&self.found)?)?;
        write_number(out, self.heaps_at_growth)?;
        self.diagram.write(out)
    }

    fn read(&mut self, mut saved: Saved<'_>) -> Result<()> {
        let found: Vec<Quotient> = serde_json::from_slice(&saved.whole_list()?).unwrap_or_default();
        let is_sound = |one: &Quotient| {
            let (order, has_order) = (one.order(), |len| len == one.order());
            let mut elements = one.generators.iter().flatten().chain(&one.losing).chain(&one.pretension);
            one.generators.iter().map(Vec::len).chain(one.normal_values.iter().map(Vec::len)).all(has_order)
                && (1..=mexly_check::quotient::MOST_ELEMENTS).contains(&order)
                && elements.all(|&element| usize::from(element) < order)
        };
        saved.require(!found.is_empty() && found.iter().all(is_sound))?;
        let heaps_at_growth = saved.number()?.min(MOST_HEAPS);
        *self =
            Self { diagram: Diagram::read(&mut saved)?, found, heaps_at_growth, is_resumed: true, ..Self::default() };
        Ok(())
    }
}
