//! What the positions of a box are like, judged by a few of them.

use mexly_compile::{Layout, NumericRules, Options, Point, Symmetry};
use mexly_context::{Context, Result};

use super::listers::{Listers, compile};
use super::order::{Change, Order};
use super::shapes::roomy;
use crate::table::bounding_box::BoundingBox;

const POSITIONS: u64 = 32;
/// No further position is tried after this much work.
const ENOUGH_WORK: u64 = 2_000_000;
/// So many of a position's single options, and of its runs, show where it leads.
const FOLLOWED: usize = 24;

/// Its figures are means for one position. Times are rough nanoseconds.
#[derive(Clone)]
pub struct Sample {
    /// The words of the options that are listed one by one, and of the runs.
    pub words: u64,
    pub listing: u64,
    pub reading: u64,
    /// The sizes of a box that holds the core and the options that were followed.
    pub reach: Point,
    pub order: Order,
}

/// Some of the cells that options lead to, spread over them all.
fn followed(options: Options, places: usize) -> impl Iterator<Item = i64> {
    let singles = options.words.chunks(options.width);
    let singles = singles.clone().step_by(singles.len() / FOLLOWED + 1).chain(singles.last());
    let runs = options.runs().step_by(options.runs().count() / FOLLOWED + 1).chain(options.runs().last());
    let ends = runs.flat_map(move |run| {
        (0..places).flat_map(move |place| [0, run.count() - 1].map(|step| run.line(place).at(step)))
    });
    singles.flat_map(move |option| &option[..places]).copied().chain(ends)
}

impl Sample {
    pub fn of(rules: &NumericRules, core: &BoundingBox, context: &Context) -> Result<Self> {
        let (axes, context) = (core.sizes().len(), &context.clone().unmetered());
        let layout = Layout::lexicographic(roomy(core, rules).sizes());
        let mut listers = Listers::new(compile(rules, &layout, Order::natural(axes).step(), Symmetry::Images, context));
        let (mut reach, mut changes) = (Point::from_slice(core.sizes()), Vec::<Change>::new());
        let (mut point, mut random, mut count, mut words, mut in_runs) = (core.corner(), 0u64, 0, 0, 0u64);
        while count < POSITIONS.min(core.cells() as u64) && listers.work() + words < ENOUGH_WORK {
            listers.list_one(&point, usize::MAX, rules.source, context)?;
            for options in
                (0..listers.listings.len()).map(|side| listers.options(side)).filter(|options| options.is_open())
            {
                words += (options.words.len() + options.runs().count() * 4 * options.width) as u64;
                in_runs = in_runs.saturating_add((options.word_count() - options.words.len()) as u64);
                let places = options.width - usize::from(listers.moves[0].has_scores());
                for option in followed(options, places).filter(|&cell| (cell as usize) < layout.cells()) {
                    let option = layout.point(option as usize);
                    reach.iter_mut().zip(&option).for_each(|(size, at)| *size = (*size).max(at + 1));
                    changes.push(option.iter().zip(&point).map(|(&new, &old)| new as i64 - old as i64).collect());
                }
            }
            count += 1;
            for (coordinate, &size) in point.iter_mut().zip(core.sizes()) {
                random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
                *coordinate = ((u128::from(random) * size as u128) >> 64) as usize;
            }
            // Of a sorted row, nearly every position would be an image.
            rules.sorted().filter(|_| count % 8 == 1).into_iter().for_each(|heaps| point[heaps].sort_unstable());
            point.iter_mut().zip(core.sizes()).for_each(|(coordinate, size)| *coordinate = (*coordinate).min(size - 1));
        }
        let listing = 2 + (listers.work() + words / 2) / count;
        let reading = if listers.listings.len() == 1 && !listers.moves[0].has_scores() { 3 } else { 20 }
            + (words / 2 + in_runs / 3) / count;
        Ok(Self { words: words.div_ceil(count), listing, reading, reach, order: Order::of(axes, &changes) })
    }

    pub fn work(&self) -> u64 {
        self.listing + self.reading
    }
}
