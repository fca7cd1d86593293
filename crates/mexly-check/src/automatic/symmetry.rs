//! Finds the heaps whose order matters neither to a game nor to a set of its positions, however the rules are spelled.

use super::game::{GameAutomata, MoveRelation};
use super::machine::Machine;
use crate::Verdict;

pub struct Symmetry {
    /// Any reordering within these classes of coordinates keeps the game and the set.
    pub classes: Vec<Vec<usize>>,
    /// Every rule is a mirror image of one of these.
    pub rules: Vec<usize>,
}

/// Gives `a` and `b`, and all that have their labels, the lesser of those.
fn join(labels: &mut [usize], a: usize, b: usize) {
    let (kept, dropped) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
    labels.iter_mut().filter(|label| **label == dropped).for_each(|label| *label = kept);
}

impl GameAutomata<'_> {
    /// For a game without splits.
    pub fn symmetry(&self, set: &Machine) -> Verdict<Symmetry> {
        let [mut axes, mut rules] = [self.here.len(), self.moves.len()].map(|count| Vec::from_iter(0..count));
        for (a, b) in (0..axes.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            if axes[a] != axes[b]
                && let Some(images) = self.mirror_images(set, a, b)?
            {
                join(&mut axes, a, b);
                images.into_iter().enumerate().for_each(|(rule, image)| join(&mut rules, rule, image));
            }
        }
        let class = |label| Vec::from_iter((0..axes.len()).filter(|&axis| axes[axis] == label));
        let classes = (0..axes.len()).map(class).filter(|class| class.len() > 1).collect();
        Ok(Symmetry { classes, rules: (0..rules.len()).filter(|&rule| rules[rule] == rule).collect() })
    }

    /// The rule that each becomes when two coordinates are swapped, if that keeps the game and the set.
    fn mirror_images(&self, set: &Machine, a: usize, b: usize) -> Verdict<Option<Vec<usize>>> {
        let (builder, tracks) =
            (self.reader.builder, |a: usize, b: usize| [self.here[a], self.here[b], self.there[a], self.there[b]]);
        let swapped = |machine| builder.moved(machine, &tracks(a, b), &tracks(b, a));
        for positions in [set, &self.domain, &self.open, &self.lost] {
            if !builder.is_same(positions, &swapped(positions))? {
                return Ok(None);
            }
        }
        let (swap, mut images) = (|axis| if axis == a || axis == b { a + b - axis } else { axis }, Vec::new());
        for MoveRelation { relation, sure, multiple, .. } in &self.moves {
            // That the larger bounds mirror each other says nothing of the moves.
            if !sure.is_empty() {
                return Ok(None);
            }
            let (relation, multiple) = (swapped(relation), multiple.map(|(x, y)| (swap(x), swap(y))));
            let may_be = |other: &MoveRelation| {
                other.multiple == multiple && other.relation.states.len() == relation.states.len()
            };
            let mut likely = self.moves.iter().enumerate().filter(|(_, other)| may_be(other));
            let image = likely.find_map(|(rule, other)| {
                builder.is_same(&relation, &other.relation).map(|is| is.then_some(rule)).transpose()
            });
            let Some(image) = image else { return Ok(None) };
            images.push(image?);
        }
        Ok(Some(images))
    }
}
