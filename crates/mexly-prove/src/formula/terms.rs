//! The quantities that formulas are built from.

use mexly_check::automatic::index_names;
use mexly_numbers::ostrowski::Numeration;
use mexly_numbers::{Int, Quadratic};
use mexly_rules::Rules;

use crate::automata::times;
use crate::statement::Glossary;

/// Sums and differences of pairs use multipliers up to this.
const LARGEST_MULTIPLIER: i64 = 3;

/// A sampled position.
pub type Point = Vec<i64>;

type Evaluate = dyn Fn(&[i64]) -> i64;

/// A number made from the coordinates, with its formula.
pub struct Feature {
    /// The term is `text`, less `less` if there is one. Comparisons put the two on opposite sides.
    pub text: String,
    pub less: Option<String>,
    pub value: Box<Evaluate>,
}

impl Feature {
    fn new(text: String, value: impl Fn(&[i64]) -> i64 + 'static) -> Self {
        Self { text, less: None, value: Box::new(value) }
    }

    pub fn whole(&self) -> String {
        self.less.as_ref().map_or(self.text.clone(), |less| format!("{} - {less}", self.text))
    }

    /// Fit to be an operand of any operator.
    pub fn operand(&self) -> String {
        let text = self.whole();
        let is_call = text.split_once('(').is_some_and(|(name, _)| ["min", "max", "abs"].contains(&name));
        if is_call || !text.contains([' ', '/']) { text } else { format!("({text})") }
    }

    pub fn is_xor(&self) -> bool {
        self.text.contains(" xor ")
    }
}

/// `text` plus a constant.
pub fn offset(text: &str, by: i64) -> String {
    match by {
        0 => text.into(),
        1.. => format!("{text} + {by}"),
        _ => format!("{text} - {}", -by),
    }
}

/// An irrational as a factor of a product.
pub fn factor(number: &Quadratic, glossary: &Glossary) -> String {
    let text = glossary.spell(number);
    if text.contains(' ') && !text.starts_with('(') { format!("({text})") } else { text }
}

/// A name for an index that is none of the rules' own, if one is left.
pub fn free_index(glossary: &Glossary) -> String {
    let names = || index_names(&glossary.coordinates);
    names().find(|name| !glossary.has(name)).or(names().next()).unwrap_or_default()
}

/// The irrationals between 1 and 2 that go most naturally with a system.
pub fn slopes(system: Numeration) -> Vec<Quadratic> {
    let Some(root) = system.root() else { return Vec::new() };
    let half = Quadratic::from(Int::from(2)).reciprocal().expect("2 is not 0");
    let above_one = |number: Quadratic| number.plus(&(Int::ONE - number.floor()).into());
    let halves = [root.times(&half), root.plus(&Int::ONE.into()).and_then(|next| next.times(&half))];
    let related = [root.scaled(&2.into())].into_iter().chain(halves.into_iter().flatten());
    [root.clone()].into_iter().chain(related).filter_map(above_one).collect()
}

/// The plainest first.
pub fn terms(rules: &Rules, system: Numeration) -> Vec<Feature> {
    let names = Vec::from_iter(rules.coordinates.iter().map(|coordinate| coordinate.name.as_str()));
    let size = names.len();
    let mut terms: Vec<Feature> = (0..size).map(|i| Feature::new(names[i].into(), move |at| at[i])).collect();
    if size == 1 {
        terms.extend([2, 3].map(|by| Feature::new(format!("{}/{by}", names[0]), move |at| at[0] / by)));
        return terms;
    }
    terms.push(Feature::new(names.join(" + "), |at| at.iter().sum()));
    terms.push(Feature::new(format!("min({})", names.join(", ")), |at| at.iter().fold(i64::MAX, |a, &b| a.min(b))));
    terms.push(Feature::new(format!("max({})", names.join(", ")), |at| at.iter().fold(0, |a, &b| a.max(b))));
    let largest = if size == 2 { LARGEST_MULTIPLIER } else { 2 };
    for (i, j) in (0..size).flat_map(|i| (i + 1..size).map(move |j| (i, j))) {
        let (x, y) = (names[i], names[j]);
        let multipliers = (1..=largest).flat_map(|a| (1..=largest).map(move |b| (a, b)));
        for (a, b) in multipliers.filter(|&(a, b)| a != b || a == 1) {
            let value = Box::new(move |at: &[i64]| a * at[i] - b * at[j]);
            terms.push(Feature { text: times(a, x), less: Some(times(b, y)), value });
            terms.push(Feature::new(format!("{} + {}", times(a, x), times(b, y)), move |at| a * at[i] + b * at[j]));
        }
        terms.push(Feature::new(format!("abs({x} - {y})"), move |at| (at[i] - at[j]).abs()));
        for k in (0..size).filter(|&k| k != i && k != j && size == 3) {
            let value = Box::new(move |at: &[i64]| at[i] + at[j] - at[k]);
            terms.push(Feature { text: format!("{x} + {y}"), less: Some(names[k].into()), value });
        }
    }
    if system == Numeration::BINARY {
        terms.extend(nim_sums(&names));
    }
    terms
}

/// The xor of some heaps, and of all heaps after the same change to each.
fn nim_sums(names: &[&str]) -> Vec<Feature> {
    let xor = |chosen: usize, text: &dyn Fn(&str) -> String, change: Box<dyn Fn(i64) -> i64>| {
        let is_chosen = move |axis: &usize| chosen >> axis & 1 == 1;
        let text = Vec::from_iter((0..names.len()).filter(is_chosen).map(|axis| text(names[axis]))).join(" xor ");
        Feature::new(text, move |at| (0..at.len()).filter(is_chosen).fold(0, |sum, axis| sum ^ change(at[axis])))
    };
    let all = (1 << names.len()) - 1;
    let subsets = (1..=all).rev().filter(|chosen: &usize| chosen.count_ones() > 1);
    let mut terms: Vec<Feature> = subsets.map(|chosen| xor(chosen, &str::to_owned, Box::new(|n| n))).collect();
    terms.extend([1, 2, -1].map(|by| xor(all, &|name| format!("({})", offset(name, by)), Box::new(move |n| n + by))));
    terms.extend((2..=4).map(|by| xor(all, &|name| format!("({name}/{by})"), Box::new(move |n| n / by))));
    terms.extend((3..=11).map(|by| xor(all, &|name| format!("({name} % {by})"), Box::new(move |n| n % by))));
    terms
}
