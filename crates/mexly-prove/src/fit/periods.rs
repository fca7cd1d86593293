//! Fits a table of one heap with a period, where no short formula will do: its first values, and then a list that repeats.

use mexly_context::{Context, Result};
use mexly_rules::Relation;
use mexly_solve::repeat::{Repeat, find_repeat};

use super::data::Data;
use super::term::{Clause, Condition, Fitted, Map, Term, Test, axis, choice};
use super::vocabulary::Vocabulary;

/// The most numbers that a formula lists before the period, and in it.
const LONGEST_LIST: usize = 1000;

/// The labels along the one axis that varies.
struct Line<'a> {
    vocabulary: &'a Vocabulary,
    heap: Term,
    first: i32,
    labels: &'a [i32],
}

/// For values, the period may rise by a constant. It must be seen three times over.
pub fn periodic(vocabulary: &Vocabulary, data: &Data, is_set: bool, context: &Context) -> Result<Option<Fitted>> {
    let is_line = |at: &usize| data.axes[*at].windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let Some(along) = (0..data.axes.len()).find(is_line).filter(|_| data.count() > 1) else { return Ok(None) };
    let line = Line { vocabulary, heap: axis(along), first: data.axes[along][0], labels: &data.labels };
    let rises = Vec::from_iter(data.labels.windows(2).map(|pair| pair[1] - pair[0]));
    let (steps, most) = (if is_set { &data.labels } else { &rises }, LONGEST_LIST.min(data.count() / 4));
    let found = find_repeat(steps, |step| step as u64, most, 0, || context.check())?;
    let found = found.filter(|repeat| repeat.preperiod.max(repeat.period) <= most);
    Ok(found.map(|repeat| if is_set { Fitted::Set(line.set(repeat)) } else { Fitted::Values(line.values(repeat)) }))
}

impl Line<'_> {
    fn heap_at(&self, place: usize) -> i32 {
        self.first + place as i32
    }

    fn condition(&self, clauses: impl IntoIterator<Item = Vec<Test>>) -> Condition {
        let cost = |tests: &[Test]| tests.iter().map(|test| test.cost(self.vocabulary)).sum();
        Condition(clauses.into_iter().map(|tests| Clause { cost: cost(&tests), tests, orders: Vec::new() }).collect())
    }

    fn set(&self, Repeat { preperiod, period }: Repeat) -> Condition {
        let members =
            |places: std::ops::Range<usize>| places.filter(|&at| self.labels[at] != 0).map(|at| self.heap_at(at));
        let early = Vec::from_iter(members(0..preperiod));
        let mut residues = Vec::from_iter(members(preperiod..preperiod + period).map(|heap| heap % period as i32));
        residues.sort_unstable();
        let is_late = (preperiod > 0)
            .then(|| Test::Compare(self.heap.clone(), Relation::GreaterOrEqual, self.heap_at(preperiod)));
        let residue = self.vocabulary.map(Map::Remainder(period as i32), &self.heap);
        let late = (!residues.is_empty())
            .then(|| is_late.into_iter().chain((period > 1).then(|| Test::Among(residue, residues))).collect());
        let early = (!early.is_empty()).then(|| vec![Test::Among(self.heap.clone(), early)]);
        self.condition(early.into_iter().chain(late))
    }

    fn values(&self, Repeat { preperiod, period }: Repeat) -> Term {
        let Self { vocabulary, heap, labels, .. } = self;
        let (modulus, saltus) = (period as i32, labels[preperiod + period] - labels[preperiod]);
        // The heap itself accounts for a rise of one for each step.
        let (times, over) = if saltus % modulus == 0 { (saltus / modulus, 1) } else { (saltus, modulus) };
        let mut cycle = vec![0; period];
        for (heap, label) in (self.heap_at(preperiod)..).zip(&labels[preperiod..preperiod + period]) {
            cycle[(heap % modulus) as usize] = label - times * (heap / over);
        }
        let rising = if over == 1 { heap.clone() } else { vocabulary.map(Map::Quotient(over), heap) };
        let late = match cycle[..] {
            [only] => vocabulary.sum([(times, &rising)], only),
            _ => {
                let listed = vocabulary.map(Map::Listed(cycle), &vocabulary.map(Map::Remainder(modulus), heap));
                vocabulary.sum([(times, &rising), (1, &listed)], 0)
            }
        };
        let (relation, edge, early) = match labels[..preperiod] {
            [] => return late,
            [only] => (Relation::Equal, self.first, vocabulary.sum([], only)),
            ref all => {
                let listed = vocabulary.map(Map::Listed(all.into()), &vocabulary.plus(heap, -self.first));
                (Relation::Less, self.heap_at(preperiod), listed)
            }
        };
        choice(vec![(self.condition([vec![Test::Compare(heap.clone(), relation, edge)]]), early)], late)
    }
}
