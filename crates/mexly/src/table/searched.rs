//! The columns that have searches of their own: remoteness and genus.

use mexly_context::{ByPlayer, Context, Result};
use mexly_rules::{Play, Position, Sum};
use mexly_solve::genus::{CompiledGenera, GenusSearch};
use mexly_solve::search::{Remoteness, remoteness};
use mexly_solve::{Fate, Outcome};
use mexly_values::MisereForms;

use super::filter::Visit;
use super::{Table, TableEntry, TableRow};

/// The answer, and a cell of the compiled search.
pub(super) const LEAST_BYTES_PER_CELL: u128 = 20;

impl Table<'_> {
    /// Returns the name of the method, as does the next.
    pub(super) fn search_remoteness(&self, offer: &mut Visit<'_>, context: &Context) -> Result<String> {
        let present = &mut self.layout.region.positions(self.rules, context).filter_map(|position| {
            let kept =
                |position: Position| Ok(self.rules.has_position(&position, context)?.then(|| Sum::from(position)));
            position.and_then(kept).transpose()
        });
        let (found, method) = remoteness(self.rules, present, true, context)?;
        let mut found = found.into_iter();
        self.offer_each(offer, context, |_| {
            let ByPlayer([own, _]) = found.next().unwrap_or_default();
            let entry = match own {
                Remoteness::Win(moves) | Remoteness::Loss(moves) => TableEntry::Number(moves.into()),
                Remoteness::Draw => TableEntry::Outcome(Outcome::D),
                Remoteness::Unknown => TableEntry::Unknown,
            };
            Ok((entry, own.fate()))
        })?;
        Ok(method.to_owned())
    }

    pub(super) fn search_genera(&self, offer: &mut Visit<'_>, context: &Context) -> Result<String> {
        let (mut search, mut forms) = (GenusSearch::default(), MisereForms::default());
        let mut compiled = CompiledGenera::new(self.rules);
        forms.set_context(context);
        self.offer_each(offer, context, |position| {
            let genus = search.genus(&mut compiled, position, &mut forms)?;
            let value = if self.rules.play == Play::Misere { genus.exponent(0) } else { genus.grundy() };
            Ok((TableEntry::Genus(genus), Fate::from_win(value != 0)))
        })?;
        Ok("search of genera".to_owned())
    }

    /// `entry_of` is asked about each position that exists, in order.
    fn offer_each(
        &self,
        offer: &mut Visit<'_>,
        context: &Context,
        mut entry_of: impl FnMut(&Position) -> Result<(TableEntry, Fate)>,
    ) -> Result<()> {
        let mut ticker = context.ticker();
        for position in self.layout.region.positions(self.rules, context) {
            ticker.tick()?;
            let position = &position?;
            let (entry, fate) = match self.rules.has_position(position, context)? {
                true => entry_of(position)?,
                false if self.is_filtered() => continue,
                false => (TableEntry::Absent, Fate::Unknown),
            };
            if !self.p_positions || matches!(fate, Fate::Lose | Fate::Unknown) {
                offer(TableRow { position, entry, outcome: Outcome::from_fates(ByPlayer::both(fate)) })?;
            }
        }
        Ok(())
    }
}
