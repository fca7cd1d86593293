//! Rules whose positions are a fixed number of coordinates.

use std::ops::{Deref, Range};
use std::sync::Arc;

use mexly_context::Context;
use mexly_rules::{MoveRule, Rules};

/// Dereferences to rules without a row. Cheap to clone.
#[derive(Clone)]
pub struct NumericRules<'a> {
    /// The rules as they were written, which alone say what an error is.
    pub source: &'a Rules,
    written_out: Option<Arc<Rules>>,
}

impl<'a> NumericRules<'a> {
    /// For positions of `len` numbers. `None` if a move may change the length of the row, or sums over loops.
    pub fn new(source: &'a Rules, len: usize, context: &Context) -> Option<Self> {
        if source.moves.iter().any(MoveRule::sums_over_loops) {
            return None;
        }
        let heaps = len.checked_sub(source.coordinates.len())?;
        match source.row {
            None => (heaps == 0).then_some(Self { source, written_out: None }),
            Some(_) => Some(Self { source, written_out: Some(Arc::new(source.with_heaps(heaps, context)?)) }),
        }
    }

    /// The coordinates of a sorted row. The rules then hold only where those are in increasing order.
    pub fn sorted(&self) -> Option<Range<usize>> {
        let heaps = self.source.coordinates.len()..self.coordinates.len();
        self.source.row.as_ref().filter(|row| row.sorted && heaps.len() > 1).map(|_| heaps)
    }

    /// The classes of coordinates that the rules call interchangeable, a sorted row among them.
    pub fn classes(&self) -> impl Iterator<Item = Vec<usize>> {
        self.symmetry.iter().cloned().chain(self.sorted().map(Vec::from_iter))
    }
}

impl Deref for NumericRules<'_> {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        self.written_out.as_deref().unwrap_or(self.source)
    }
}
