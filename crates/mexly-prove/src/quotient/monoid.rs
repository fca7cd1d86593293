//! The products of a quotient's elements, and the words that name them.

use mexly_check::quotient::{Element, Quotient};
use mexly_context::{Context, Result, Work};

pub struct Products {
    pub order: usize,
    table: Vec<Element>,
}

impl Products {
    pub fn of(quotient: &Quotient, context: &Context) -> Result<Self> {
        let order = quotient.order();
        context.check_memory((order * order * size_of::<Element>()) as u128)?;
        context.count(Work((order * order) as u64));
        let mut table = vec![0; order * order];
        table[..order].iter_mut().zip(0..).for_each(|(product, element)| *product = element);
        for Step { element, factor, generator } in steps(&quotient.generators) {
            context.check()?;
            for other in 0..order {
                table[element * order + other] =
                    quotient.generators[generator][usize::from(table[factor * order + other])];
            }
        }
        Ok(Self { order, table })
    }

    #[inline]
    pub fn times(&self, x: Element, y: Element) -> Element {
        self.table[usize::from(x) * self.order + usize::from(y)]
    }
}

/// How an element is made from an earlier one.
pub struct Step {
    pub element: usize,
    pub factor: usize,
    pub generator: usize,
}

/// Every product of the generators but the empty one, by its least word. Words are compared by their powers of the last
/// generator, then of the one before, and so on.
pub fn steps(generators: &[Vec<Element>]) -> Vec<Step> {
    let mut is_made = vec![false; generators.first().map_or(1, Vec::len)];
    let (mut made, mut steps) = (vec![0], Vec::new());
    is_made[0] = true;
    for (generator, products) in generators.iter().enumerate() {
        let mut next = 0;
        while let Some(&factor) = made.get(next) {
            let element = usize::from(products[factor]);
            if !std::mem::replace(&mut is_made[element], true) {
                made.push(element);
                steps.push(Step { element, factor, generator });
            }
            next += 1;
        }
    }
    steps
}

/// Leaves out each generator that is a product of others.
pub fn drop_needless_generators(quotient: &mut Quotient) {
    let order = quotient.order();
    // Each is no product of those before it, so the last is needed.
    for index in (0..quotient.generators.len().saturating_sub(1)).rev() {
        let generator = quotient.generators.remove(index);
        if steps(&quotient.generators).len() + 1 < order {
            quotient.generators.insert(index, generator);
        }
    }
}

/// The generators of a product in increasing order, each with its power.
pub type Word = Vec<(usize, u32)>;

/// A monoid as papers give it.
pub struct Presentation {
    /// Each element's least word.
    pub words: Vec<Word>,
    /// The elements in the order of those words.
    pub elements: Vec<usize>,
    /// Each word that is not least, though all its factors are, with its element. Replacing such a factor of any word,
    /// for as long as it has one, ends in the least word. So these are a full set of relations.
    pub relations: Vec<(Word, usize)>,
}

impl Presentation {
    pub fn of(quotient: &Quotient) -> Self {
        let longer = |word: &Word, generator| {
            let mut word = word.clone();
            match word.last_mut() {
                Some((last, power)) if *last == generator => *power += 1,
                _ => word.push((generator, 1)),
            }
            word
        };
        let (mut words, mut elements) = (vec![Word::new(); quotient.order()], vec![0]);
        for Step { element, factor, generator } in steps(&quotient.generators) {
            words[element] = longer(&words[factor], generator);
            elements.push(element);
        }
        let least = foldhash::HashSet::from_iter(&words);
        let is_least_without = |word: &Word, place: usize| {
            let mut factor = word.clone();
            factor[place].1 -= 1;
            factor.retain(|&(_, power)| power > 0);
            least.contains(&factor)
        };
        let mut relations = Vec::new();
        for (generator, products) in quotient.generators.iter().enumerate() {
            for &element in elements.iter().filter(|&&it| words[it].last().is_none_or(|last| last.0 <= generator)) {
                let word = longer(&words[element], generator);
                if !least.contains(&word) && (0..word.len()).all(|place| is_least_without(&word, place)) {
                    relations.push((word, usize::from(products[element])));
                }
            }
        }
        Self { words, elements, relations }
    }
}
