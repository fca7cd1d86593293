//! A finite commutative monoid, from what each generator does to each element.

use mexly_context::{Context, Result, Work};

use crate::{Verdict, ensure};

/// Elements are numbered from 0, which is the identity.
pub type Element = u16;

pub const MOST_ELEMENTS: usize = 10_000;

pub(super) struct Monoid {
    rows: Vec<Vec<Element>>,
}

impl Monoid {
    /// Maps that commute generate a commutative monoid of maps. If they lead from 0 to every element, then each element
    /// stands for exactly one map of that monoid: the one that takes 0 to it. Its row is that map.
    pub fn generated_by(generators: &[Vec<Element>], context: &Context) -> Verdict<Self> {
        let order = generators.first().map_or(1, Vec::len);
        ensure!((1..=MOST_ELEMENTS).contains(&order), "a monoid must have 1 to {MOST_ELEMENTS} elements");
        let is_map = |map: &Vec<Element>| map.len() == order && map.iter().all(|&x| usize::from(x) < order);
        ensure!(generators.iter().all(is_map), "a generator does not take each element to an element");
        context.check_memory(BYTES_PER_PAIR * (order * order) as u128)?;
        let after = |a: &[Element], b: &[Element]| Vec::from_iter(b.iter().map(|&x| a[usize::from(x)]));
        for (index, a) in generators.iter().enumerate() {
            for b in &generators[..index] {
                pay(order, context)?;
                ensure!(after(a, b) == after(b, a), "two generators do not commute");
            }
        }
        let (mut rows, mut new) = (vec![Vec::new(); order], vec![0]);
        rows[0] = Vec::from_iter(0..order as Element);
        while let Some(x) = new.pop() {
            pay(order + generators.len(), context)?;
            for generator in generators {
                let product = usize::from(generator[x]);
                if rows[product].is_empty() {
                    rows[product] = after(generator, &rows[x]);
                    new.push(product);
                }
            }
        }
        ensure!(rows.iter().all(|row| !row.is_empty()), "some element is no product of generators");
        Ok(Self { rows })
    }

    pub fn order(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn times(&self, x: usize, y: usize) -> usize {
        self.rows[x][y].into()
    }
}

/// What the whole check holds for each pair of elements, at most.
const BYTES_PER_PAIR: u128 = 9;

/// Counts so many look-ups in a table, and checks the limits.
pub(super) fn pay(steps: usize, context: &Context) -> Result<()> {
    context.count(Work(2 * steps as u64));
    context.check()
}
