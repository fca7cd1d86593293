//! Guesses from the P-positions of a table which numeration system, beyond the classical ones, a game is about.

use mexly_numbers::ostrowski::Numeration;

use super::LearningTable;

/// A set with more members for each unit of the table's side lies along no few rays.
const MOST_DENSITY: usize = 4;
const FEWEST_PAIRS: usize = 5;
/// A slope is taken for a root, with no other evidence, only if it is measured this far out.
const FAR: u32 = 100;
/// How far the P-positions may stray from a ray, in multiples of its slope.
const MOST_SPREAD: f64 = 2.0;
/// For each order of recurrence, the largest coefficient that is tried.
const LARGEST_COEFFICIENTS: [(usize, i8); 4] = [(2, 15), (3, 4), (4, 2), (5, 1)];
const MOST_ORDER: usize = 8;
/// A recurrence that is read off some places must hold for so many of them.
const FEWEST_CONFIRMATIONS: usize = 4;

pub struct GuessedSystem {
    pub system: Numeration,
    /// If not, no automaton adds in it.
    pub is_pisot: bool,
}

impl LearningTable {
    /// For a table of P-positions.
    pub fn guess_system(&self) -> Option<GuessedSystem> {
        let guess = self.system_of_ray().or_else(|| (0..2).find_map(|axis| system_of_places(&self.records(axis))));
        guess.filter(|guess| !guess.system.is_classical())
    }

    /// Where the largest heap is about a multiple of the next, the recurrence with that root.
    fn system_of_ray(&self) -> Option<GuessedSystem> {
        let top_two = |member: &[u32]| {
            let mut heaps = member.to_vec();
            heaps.sort_unstable();
            heaps.last_chunk::<2>().copied()
        };
        let most = MOST_DENSITY * self.side as usize;
        let is_thin = self.members().nth(most).is_none();
        let mut pairs = is_thin.then(|| self.members().map(top_two).collect::<Option<Vec<_>>>())??;
        pairs.sort_unstable();
        pairs.dedup();
        // The first few may be exceptions.
        let pairs = &pairs[pairs.len() / 4..];
        let &[small, large] = pairs.last().filter(|last| pairs.len() >= FEWEST_PAIRS && last[0] > 0)?;
        let slope = f64::from(large) / f64::from(small);
        let judged = |coefficients: Vec<i8>| {
            let is_near = |bound: f64| value_at(&coefficients, bound * slope) * (bound - 1.0) > 0.0;
            let error = MOST_SPREAD * 2.0 / f64::from(small);
            let root = (is_near(1.0 + error) && (error > 0.2 || is_near(1.0 - error)))
                .then(|| pisot_root(&coefficients))??;
            let system = usual_system(&coefficients)?;
            let shifted = |n: u32| system.value(&[system.numeral(&n.into()), vec![0]].concat());
            let is_told = system.places().nth(system.order() - 1)? < small.into();
            let is_exact = is_told && pairs.iter().all(|pair| shifted(pair[0]) == pair[1].into());
            let strays = pairs.iter().map(|pair| f64::from(pair[1]) / root - f64::from(pair[0]));
            let spread = strays.clone().fold(f64::MIN, f64::max) - strays.fold(f64::MAX, f64::min);
            (is_exact || small >= FAR && spread <= MOST_SPREAD).then_some((if is_exact { 0.0 } else { spread }, system))
        };
        let (_, system) = small_recurrences().filter_map(judged).min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Ostrowski's systems serve the quadratic units, and Beatty sequences say more than digits.
        let is_unit = system.order() == 2 && system.recurrence().1.abs() == 1;
        (!is_unit).then_some(GuessedSystem { system, is_pisot: true })
    }

    /// In a game of two coordinates, the numbers on `axis` at which the other's largest P-position sets a record short
    /// of the table's edge. In games like Fibonacci nim those are the places.
    fn records(&self, axis: usize) -> Vec<i64> {
        let mut heights = vec![None; self.side as usize];
        for member in self.members().take_while(|member| member.len() == 2) {
            let height: &mut Option<u32> = &mut heights[member[axis] as usize];
            *height = (*height).max(Some(member[1 - axis]));
        }
        let start = heights.iter().position(|&height| height == Some(self.side as u32 - 1)).unwrap_or(0);
        let mut highest = None;
        let mut is_record = |height| height > highest && std::mem::replace(&mut highest, height) != height;
        (1..).zip(&heights[start + 1..]).filter(|pair| is_record(*pair.1)).map(|pair| pair.0).collect()
    }
}

/// The coefficients are the digits of the last place in the earlier ones.
fn system_of_places(places: &[i64]) -> Option<GuessedSystem> {
    let (&(mut rest), earlier) = places.split_last()?;
    let mut coefficients = Vec::new();
    for place in earlier.iter().rev().take(MOST_ORDER) {
        coefficients.extend((rest > 0).then_some(i8::try_from(rest / place).ok()?));
        rest %= place;
    }
    let obeys = |&at: &usize| {
        places[..at].iter().rev().zip(&coefficients).map(|(u, &c)| u * i64::from(c)).sum::<i64>() == places[at]
    };
    let confirmations = (coefficients.len()..places.len()).rev().take_while(obeys).count();
    let first = places[..places.len() - confirmations].iter().map(|&place| place.try_into().ok());
    let first = first.collect::<Option<Vec<u16>>>().filter(|_| confirmations >= FEWEST_CONFIRMATIONS)?;
    let system = Numeration::with_places(&first, &coefficients)?;
    Some(GuessedSystem { system, is_pisot: pisot_root(&coefficients).is_some() })
}

/// Those of the lowest order first. Only the last coefficient of a quadratic may be negative.
fn small_recurrences() -> impl Iterator<Item = Vec<i8>> {
    LARGEST_COEFFICIENTS.into_iter().flat_map(|(order, largest)| {
        let longer = move |start: Vec<i8>| {
            let least = if order == 2 { 2 - start[0] } else { 0 };
            (least..=start[0]).map(move |next| [&start[..], &[next]].concat())
        };
        let firsts = Vec::from_iter((1..=largest).map(|first| vec![first]));
        let all = (1..order).fold(firsts, |starts, _| starts.into_iter().flat_map(longer).collect());
        all.into_iter().filter(|coefficients| coefficients.last() != Some(&0))
    })
}

/// The system in which a numeral stays valid when a 0 is appended or taken away.
fn usual_system(coefficients: &[i8]) -> Option<Numeration> {
    let (mut first, spare) = (vec![1], u16::from(coefficients.last()? > &0));
    while first.len() < coefficients.len() {
        let terms = first.iter().rev().zip(coefficients).map(|(place, &by)| place * u16::from(by.unsigned_abs()));
        first.push(terms.sum::<u16>() + spare);
    }
    Numeration::with_places(&first, coefficients)
}

/// Of x^d - c1*x^(d - 1) - ... - cd.
fn value_at(coefficients: &[i8], x: f64) -> f64 {
    coefficients.iter().fold(1.0, |value, &by| value * x - f64::from(by))
}

/// The root above 1, if all the others lie inside the unit circle. A mistake here costs only time.
fn pisot_root(coefficients: &[i8]) -> Option<f64> {
    let halved = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if value_at(coefficients, middle) > 0.0 { (low, middle) } else { (middle, high) }
    };
    let (root, _) = (0..60).fold((1.0, 128.0), halved);
    let mut others = Vec::from_iter((0..coefficients.len()).map(|end| value_at(&coefficients[..end], root)));
    // Schur and Cohn's test.
    while let [first, .., last] = others[..] {
        let ratio = Some(last / first).filter(|ratio| ratio.abs() < 1.0 - 1e-6)?;
        others = others.iter().zip(others[1..].iter().rev()).map(|(own, mirrored)| own - ratio * mirrored).collect();
    }
    Some(root)
}
