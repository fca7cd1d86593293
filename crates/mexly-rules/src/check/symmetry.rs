//! Writes out the mirror images of moves and endings.

use std::collections::HashSet;
use std::hash::Hash;

use mexly_context::{Result, Span};

use super::Checker;
use crate::{Cond, Expr, MoveRule, NodeMut};

/// Joins `class` with every class that shares a coordinate with it.
pub(super) fn add_class(classes: &mut Vec<Vec<usize>>, mut class: Vec<usize>) {
    let joined: Vec<_> = classes.extract_if(.., |known| known.iter().any(|index| class.contains(index))).collect();
    class.extend(joined.into_iter().flatten());
    class.sort_unstable();
    class.dedup();
    classes.push(class);
}

pub(super) trait Mirror: Clone + Eq + Hash {
    fn swap(&mut self, a: usize, b: usize);
}

fn swap_coordinates(node: NodeMut<'_>, a: usize, b: usize) {
    let swap = |index: usize| (index == a || index == b).then(|| Expr::Coordinate(a + b - index));
    node.substitute(&|expr| if let Expr::Coordinate(index) = *expr { swap(index) } else { None });
}

impl Mirror for Cond {
    fn swap(&mut self, a: usize, b: usize) {
        swap_coordinates(NodeMut::Cond(self), a, b);
    }
}

impl Mirror for MoveRule {
    fn swap(&mut self, a: usize, b: usize) {
        NodeMut::parts_of(self).into_iter().for_each(|node| swap_coordinates(node, a, b));
        self.result.iter_mut().for_each(|part| part.coordinates.swap(a, b));
    }
}

impl Checker<'_> {
    /// `rule` and its distinct images, each of which has `size` nodes.
    pub fn images<T: Mirror>(&mut self, rule: T, classes: &[Vec<usize>], size: usize, span: Span) -> Result<Vec<T>> {
        let mut images = vec![rule];
        let mut seen: HashSet<T> = if classes.is_empty() { HashSet::new() } else { images.iter().cloned().collect() };
        let mut done = 0;
        while done < images.len() {
            // Swaps of neighbours generate every permutation of a class.
            for pair in classes.iter().flat_map(|class| class.windows(2)) {
                self.charge(0, size, span)?;
                let mut image = images[done].clone();
                image.swap(pair[0], pair[1]);
                if seen.insert(image.clone()) {
                    images.push(image);
                }
            }
            done += 1;
        }
        Ok(images)
    }
}
