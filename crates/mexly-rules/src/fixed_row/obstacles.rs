//! Why the positions of so many heaps may be no game of their own.

use mexly_context::Span;

use crate::Rules;

/// A sentence that says so.
pub(super) type Obstacle = String;

pub(super) fn heaps_in_words(count: usize) -> String {
    format!("{count} heap{}", if count == 1 { "" } else { "s" })
}

pub(super) fn adds_heaps(rules: &Rules, span: Span, count: usize) -> Obstacle {
    let (line, heaps) = (rules.line_of(span), heaps_in_words(count));
    format!("The move in line {line} can add heaps, so play does not stay among the positions of at most {heaps}.")
}

pub(super) fn too_large(count: usize) -> Obstacle {
    format!("Written out for {}, the rules are too large.", heaps_in_words(count))
}
