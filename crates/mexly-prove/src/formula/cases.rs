//! Fits a few cases to a set, each a conjunction of simple tests: comparisons, residues, xor,
//! ratios and last digits.

use hashbrown::{HashMap, HashSet};
use mexly_check::automatic::{Case, LastDigits};
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Rules;

use super::Fitter;
use super::terms::{Feature, Point, factor, free_index, offset, slopes, terms};
use crate::statement::Glossary;

const MOST_CASES: usize = 6;
const MOST_TESTS_IN_A_CASE: usize = 4;
/// How many unfinished cases are extended at each step.
const BEAM: usize = 8;
/// A longer case must cover more: this many characters would have to gain every member. Otherwise
/// contrived tests win by taking in one exception.
const CHARACTERS_FOR_ALL: i64 = 1000;
/// Terms are compared with constants up to this size.
const LARGEST_CONSTANT: i64 = 12;

/// A set of the sample's points.
type Bits = Vec<u64>;

struct SampleTest {
    /// A condition, or else a test of digits.
    says: Case,
    passes: Bits,
    /// Roughly how hard it is to read.
    cost: usize,
}

/// A conjunction of tests, which covers `good` of the wanted points.
struct DraftCase {
    tests: Vec<usize>,
    passes: Bits,
    good: u32,
    cost: usize,
}

/// One more test for a draft, and how many wanted and outside points would still pass.
struct Extension {
    parent: usize,
    test: usize,
    good: u32,
    bad: u32,
    cost: usize,
}

/// The tests from which cases are built.
struct TestPool<'a> {
    sample: &'a [Point],
    inside: Bits,
    tests: Vec<SampleTest>,
    /// Tests that the sample cannot tell apart are kept once.
    known: HashMap<Bits, usize>,
}

fn count(bits: &[u64], within: &[u64]) -> u32 {
    bits.iter().zip(within).map(|(a, b)| (a & b).count_ones()).sum()
}

fn combined(a: &[u64], b: &[u64], operation: fn(u64, u64) -> u64) -> Bits {
    a.iter().zip(b).map(|(&a, &b)| operation(a, b)).collect()
}

fn both(a: &[u64], b: &[u64]) -> Bits {
    combined(a, b, |a, b| a & b)
}

fn keep_needed<T>(items: &mut Vec<T>, suffice: impl Fn(&[T]) -> bool) {
    for index in (0..items.len()).rev() {
        let item = items.remove(index);
        if !suffice(items) {
            items.insert(index, item);
        }
    }
}

impl Fitter<'_> {
    /// Greedily takes the case that covers the most members and no other point.
    pub(super) fn fit(&self, sample: &[Point], members: &HashSet<Point>) -> Result<Option<Vec<Case>>> {
        let (rules, glossary, engine) = (self.model.rules, &self.glossary, self.engine);
        let mut pool = TestPool { sample, inside: Vec::new(), tests: Vec::new(), known: HashMap::new() };
        pool.inside = pool.passing(|point| members.contains(point));
        let outside = pool.passing(|point| !members.contains(point));
        if count(&outside, &outside) == 0 && !members.is_empty() {
            return Ok(Some(vec![Case::default()]));
        }
        let terms = terms(rules, engine.system);
        for term in &terms {
            engine.context.check()?;
            pool.add_comparisons(term);
            pool.add_residues(term, if rules.coordinates.len() == 1 { 64 } else { 10 });
        }
        pool.add_pairs(rules, glossary, engine.system);
        engine.context.check()?;
        pool.add_last_digits(rules, glossary, &terms, engine.system);
        let (mut uncovered, mut chosen) = (pool.inside.clone(), Vec::new());
        while let left @ 1.. = count(&uncovered, &uncovered) {
            engine.context.check()?;
            let Some(DraftCase { tests, passes, .. }) = pool.best_case(&uncovered, &outside) else { return Ok(None) };
            // No later case will cover more than this one.
            if (count(&passes, &uncovered) as usize) * (MOST_CASES - chosen.len()) < left as usize {
                return Ok(None);
            }
            uncovered = combined(&uncovered, &passes, |a, b| a & !b);
            chosen.push(tests);
        }
        let mut chosen: Vec<Case> = pool.pruned(chosen, &outside).into_iter().map(|tests| pool.case(tests)).collect();
        chosen.sort_by_key(|case| (case.digits.is_some(), case.condition.as_ref().map(String::len)));
        Ok(Some(chosen))
    }
}

impl TestPool<'_> {
    fn passing(&self, holds: impl Fn(&Point) -> bool) -> Bits {
        self.classes(2, |point| holds(point).into()).swap_remove(1)
    }

    /// Sorts the sample into `count` classes.
    fn classes(&self, count: i64, class_of: impl Fn(&Point) -> i64) -> Vec<Bits> {
        let mut classes = vec![vec![0; self.sample.len().div_ceil(64)]; count as usize];
        for (at, point) in self.sample.iter().enumerate() {
            classes[class_of(point) as usize][at / 64] |= 1 << (at % 64);
        }
        classes
    }

    fn add(&mut self, says: Case, passes: Bits) {
        let cost = says.condition.as_ref().map_or(40, |text| text.replace("==", "").len() + 5);
        match self.known.get(&passes) {
            Some(&index) if self.tests[index].cost > cost => self.tests[index] = SampleTest { says, passes, cost },
            Some(_) => {}
            None => {
                self.known.insert(passes.clone(), self.tests.len());
                self.tests.push(SampleTest { says, passes, cost });
            }
        }
    }

    fn add_condition(&mut self, text: String, passes: Bits) {
        self.add(Case { condition: Some(text), ..Case::default() }, passes);
    }

    /// Adds a test, and its opposite.
    fn add_both(&mut self, [text, opposite]: [String; 2], passes: Bits) {
        self.add_condition(opposite, passes.iter().map(|word| !word).collect());
        self.add_condition(text, passes);
    }

    fn add_comparisons(&mut self, term: &Feature) {
        let edge = LARGEST_CONSTANT + 1;
        let classes = self.classes(2 * edge + 1, |point| (term.value)(point).clamp(-edge, edge) + edge);
        let mut at_most = classes[0].clone();
        for (constant, equal) in (-LARGEST_CONSTANT..=LARGEST_CONSTANT).zip(&classes[1..]) {
            let right = term.less.as_ref().map_or(constant.to_string(), |less| offset(less, constant));
            let texts = |symbols: [&str; 2]| symbols.map(|symbol| format!("{} {symbol} {right}", term.text));
            self.add_both(texts(["==", "!="]), equal.clone());
            self.add_both(texts(["<", ">="]), at_most.clone());
            at_most = combined(&at_most, equal, |a, b| a | b);
            self.add_both(texts(["<=", ">"]), at_most.clone());
        }
    }

    fn add_residues(&mut self, term: &Feature, largest_modulus: i64) {
        for modulus in (2..=largest_modulus).filter(|_| !term.is_xor()) {
            let classes = self.classes(modulus, |point| (term.value)(point).rem_euclid(modulus));
            let residue = format!("{} % {modulus}", term.operand());
            for (each, class) in classes.iter().enumerate() {
                self.add_condition(format!("{residue} == {each}"), class.clone());
            }
            // The residues that hold any members at all, a fair share of them, or mostly members.
            let members = Vec::from_iter(classes.iter().map(|class| count(class, &self.inside)));
            let fullest = members.iter().copied().max().unwrap_or(0);
            for share in [0, fullest / 4, fullest * 3 / 4] {
                let listed = || (0..classes.len()).filter(|&each| members[each] > share);
                let union = listed().map(|each| classes[each].clone()).reduce(|a, b| combined(&a, &b, |a, b| a | b));
                let Some(passes) = union else { continue };
                let listed = Vec::from_iter(listed().map(|each| each.to_string())).join(", ");
                self.add_condition(format!("{residue} in {{{listed}}}"), passes);
            }
        }
    }

    /// Ratios of two heaps, and their residues compared.
    fn add_pairs(&mut self, rules: &Rules, glossary: &Glossary, system: Numeration) {
        let names = || rules.coordinates.iter().map(|coordinate| &coordinate.name).enumerate();
        let slopes = slopes(system);
        for ((i, x), (j, y)) in names().flat_map(|x| names().map(move |y| (x, y))).filter(|(x, y)| x.0 != y.0) {
            let steeper = slopes.iter().filter_map(|slope| slope.plus(&Int::ONE.into()));
            for slope in slopes.iter().cloned().chain(steeper) {
                let sizes: HashSet<i64> = self.sample.iter().map(|point| point[j]).collect();
                let floors: HashMap<i64, Int> = sizes.into_iter().map(|y| (y, slope.floor_times(&y.into()))).collect();
                let passes = self.passing(|point| point[j] > 0 && floors[&point[j]] >= point[i].into());
                let slope = factor(&slope, glossary);
                let product = if slope.contains('/') { format!("{y}*{slope}") } else { format!("{slope}*{y}") };
                self.add_both(["<", ">="].map(|symbol| format!("{x} {symbol} {product}")), passes);
            }
            let moduli = (2..=8).flat_map(|a| (a + 1..=8).map(move |b| (a, b)));
            for (a, b) in moduli.filter(|_| rules.coordinates.len() == 2) {
                let passes = self.passing(|point| point[i] % a == point[j] % b);
                self.add_condition(format!("{x} % {a} == {y} % {b}"), passes);
            }
        }
    }

    fn add_last_digits(&mut self, rules: &Rules, glossary: &Glossary, terms: &[Feature], system: Numeration) {
        let of_digits = |test| Case { digits: Some(test), ..Case::default() };
        let places: Vec<i64> = system.places().map_while(|place| i64::try_from(place).ok()).collect();
        let others =
            terms.iter().filter(|term| term.text.starts_with("abs(") || term.is_xor() && !term.text.contains('('));
        let heaps = terms[..rules.coordinates.len()].iter().flat_map(|term| [0, 1, -1].map(|shift| (term, shift)));
        for (term, shift) in heaps.chain(others.map(|term| (term, 0))) {
            let (number, value) = (offset(&term.whole(), shift), |point: &Point| (term.value)(point) + shift);
            let zeros_of = |n: i64| (n, system.numeral(&n.into()).iter().rev().position(|&digit| digit != 0));
            let zeros: HashMap<i64, Option<usize>> =
                HashSet::<i64>::from_iter(self.sample.iter().map(value)).into_iter().map(zeros_of).collect();
            let passes = self.passing(|point| places.contains(&value(point)));
            if let Some(base) = system.base() {
                let index = free_index(glossary);
                self.add_condition(format!("{number} in {{{base}^{index} for {index} in 0..}}"), passes);
            } else if system == Numeration::ZECKENDORF {
                self.add_condition(format!("{number} in fibonacci"), passes);
            }
            for odd in [false, true] {
                let passes = self.passing(|point| zeros[&value(point)].is_some_and(|zeros| (zeros % 2 == 1) == odd));
                self.add(of_digits(LastDigits::Zeros { number: number.clone(), odd }), passes);
            }
            for (axis, coordinate) in rules.coordinates.iter().enumerate() {
                let passes = self.passing(|at| zeros[&value(at)].is_some_and(|zeros| places[zeros] > at[axis]));
                let test = LastDigits::PlaceAbove { number: number.clone(), bound: coordinate.name.clone() };
                self.add(of_digits(test), passes);
            }
        }
    }

    /// The case that covers most of `wanted`, for its length, and none of `outside`.
    fn best_case(&self, wanted: &[u64], outside: &[u64]) -> Option<DraftCase> {
        let purity = |good: u32, bad: u32| (f64::from(good) / f64::from(good + bad)).ln();
        let first_purity = purity(count(wanted, wanted), count(outside, outside));
        let gain = |step: &Extension| f64::from(step.good) * (purity(step.good, step.bad) - first_purity);
        let per_character = i64::from(count(wanted, wanted));
        let merit = |good: u32, cost: usize| i64::from(good) * CHARACTERS_FOR_ALL - cost as i64 * per_character;
        let is_beaten = |best: &Option<DraftCase>, good, cost| {
            best.as_ref().is_some_and(|best| merit(good, cost) <= merit(best.good, best.cost))
        };
        let is_digits = |&index: &usize| self.tests[index].says.digits.is_some();
        let mut beam = vec![DraftCase { tests: Vec::new(), passes: vec![u64::MAX; wanted.len()], good: 0, cost: 0 }];
        let mut best: Option<DraftCase> = None;
        for _ in 0..MOST_TESTS_IN_A_CASE {
            let extended = |&Extension { parent, test, good, cost, .. }: &Extension| {
                let passes = both(&beam[parent].passes, &self.tests[test].passes);
                DraftCase { tests: [beam[parent].tests.as_slice(), &[test]].concat(), passes, good, cost }
            };
            let mut unfinished = Vec::new();
            for (parent, draft) in beam.iter().enumerate() {
                let (wanted, outside) = (both(wanted, &draft.passes), both(outside, &draft.passes));
                let (has_digits, bad_before) = (draft.tests.iter().any(is_digits), count(&outside, &outside));
                for test in (0..self.tests.len()).filter(|test| !(has_digits && is_digits(test))) {
                    let SampleTest { passes, cost, .. } = &self.tests[test];
                    let (good, cost) = (count(passes, &wanted), draft.cost + cost);
                    if good == 0 || is_beaten(&best, good, cost) {
                        continue;
                    }
                    let step = Extension { parent, test, good, bad: count(passes, &outside), cost };
                    if step.bad == 0 {
                        best = Some(extended(&step));
                    } else if step.bad < bad_before {
                        unfinished.push((gain(&step), step));
                    }
                }
            }
            unfinished.retain(|(_, step)| !is_beaten(&best, step.good, step.cost));
            unfinished.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cost.cmp(&b.1.cost)));
            unfinished.dedup_by_key(|(_, step)| (step.good, step.bad));
            beam = unfinished.iter().take(BEAM).map(|(_, step)| extended(step)).collect();
        }
        best
    }

    /// Drops the tests that exclude nothing, and then the cases that add nothing.
    fn pruned(&self, mut cases: Vec<Vec<usize>>, outside: &[u64]) -> Vec<Vec<usize>> {
        let within = |points: &[u64], tests: &[usize]| {
            tests.iter().fold(points.to_vec(), |points, &test| both(&points, &self.tests[test].passes))
        };
        let is_empty = |points: Bits| points.iter().all(|&word| word == 0);
        for tests in &mut cases {
            keep_needed(tests, |others| is_empty(within(outside, others)));
        }
        let uncovered = |left: Bits, tests: &Vec<usize>| combined(&left, &within(&left, tests), |a, b| a & !b);
        keep_needed(&mut cases, |others| is_empty(others.iter().fold(self.inside.clone(), uncovered)));
        cases
    }

    fn case(&self, mut tests: Vec<usize>) -> Case {
        tests.sort_unstable();
        let says = || tests.iter().map(|&index| &self.tests[index].says);
        let conditions = Vec::from_iter(says().filter_map(|test| test.condition.as_deref()));
        let digits = says().rev().find_map(|test| test.digits.clone());
        Case { condition: (!conditions.is_empty()).then(|| conditions.join(" and ")), digits, orders: Vec::new() }
    }
}
