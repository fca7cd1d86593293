//! Sums of tame positions, whose genus follows from those of their parts.

use std::cell::RefCell;

use mexly_context::{Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{MoveVisitor, Ruleset};

use super::{CompiledGenera, Genera};
use crate::search::{DepthFirst, Images};

/// For a game that has genera. A wild position has no image. After an error it is of no more use.
pub struct TameSearch<'a> {
    ruleset: &'a dyn Ruleset,
    compiled: Option<RefCell<CompiledGenera<'a>>>,
    plain: RefCell<DepthFirst<Genera>>,
}

impl<'a> TameSearch<'a> {
    pub fn new(ruleset: &'a dyn Ruleset) -> Self {
        let has_one_length = ruleset.rules().is_some_and(|rules| rules.row.is_none());
        Self {
            ruleset,
            compiled: has_one_length.then(|| CompiledGenera::new(ruleset).into()),
            plain: RefCell::default(),
        }
    }
}

impl Images for TameSearch<'_> {
    /// The Grundy value, and whether the position is firm.
    type Image = (u32, bool);
    const IDENTITY: Self::Image = (0, false);

    fn image(&self, position: &[Int], context: &Context) -> Result<Option<Self::Image>> {
        let compiled = self.compiled.as_ref().map(|compiled| compiled.borrow_mut().genus(position, context));
        let genus = match compiled.transpose()?.flatten() {
            None => self.plain.borrow_mut().value(self.ruleset, position, &mut (), context)?.flatten(),
            found => found,
        };
        Ok(genus.and_then(|genus| genus.as_tame()))
    }

    fn times(&self, x: Self::Image, y: Self::Image) -> Self::Image {
        (x.0 ^ y.0, x.1 || y.1)
    }

    fn loses(&self, (grundy, is_firm): Self::Image) -> bool {
        grundy == u32::from(!is_firm)
    }

    fn for_each_move(&self, position: &[Int], context: &Context, visit: MoveVisitor<'_>) -> Result<bool> {
        if self.ruleset.ending(position, context)?.is_none() {
            self.ruleset.for_each_move(position, Player::Left, context, visit)?;
        }
        Ok(true)
    }
}
