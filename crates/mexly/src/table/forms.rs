//! Tables of canonical, reduced and scoring forms, which are found one position after another.

use std::cell::RefCell;

use mexly_context::{Context, Result};
use mexly_engine::FormQuery;
use mexly_rules::{Ruleset, Sum};
use mexly_solve::search::{Checkpointed, Solver};
use mexly_solve::values::FormSearch;
use mexly_solve::{Outcome, ValueKind};
use mexly_values::GameValue;

use super::{Content, Entry, Row, Table};

impl Table<'_> {
    /// Returns the name of the method. A position that has no form gets its outcome.
    pub(super) fn search_forms(
        &self,
        offer: &mut dyn FnMut(Row<'_>) -> Result<()>,
        context: &Context,
    ) -> Result<String> {
        self.game.session().claim_checkpoint(self.rules, context)?;
        let region = &self.layout.region;
        let mut list = |forms: &mut Checkpointed<'_, FormSearch>, solver: &mut Checkpointed<'_, Solver<'_>>| {
            for (done, position) in (0..).zip(region.positions(self.rules, context)) {
                context.advance("values", done, region.cell_count().try_into().ok())?;
                let sum = Sum::from(position?);
                let position = &sum.parts[0].position;
                let mut outcome = || solver.ask(|solver, context| solver.fates(&sum, context)).map(Outcome::from_fates);
                let entry = match self.rules.exists(position, context)? {
                    false if self.is_filtered() => continue,
                    false => Entry::Absent,
                    true if self.p_positions && outcome()?.is_some_and(|outcome| outcome != Outcome::P) => continue,
                    true => match forms.ask(|search, context| self.form(&sum, search, context))? {
                        Some(form) => Entry::Form(form),
                        None => outcome()?.map_or(Entry::Unknown, Entry::Outcome),
                    },
                };
                offer(Row { position, entry, outcome: None })?;
            }
            Ok("search of canonical forms".to_owned())
        };
        Checkpointed::run(FormSearch::default(), context, |forms| {
            Checkpointed::run(Solver::new(self.rules), context, |solver| list(forms, solver))
        })
    }

    /// `None` if play can go on for ever, or if it is a scoring game that is not guaranteed.
    fn form(&self, position: &Sum, search: &mut FormSearch, context: &Context) -> Result<Option<GameValue>> {
        let (game, FormSearch { valuer, values, forms }) = (self.rules, search);
        if ValueKind::of(game.conventions()) == ValueKind::Score {
            forms.set_context(context);
            let form = valuer.form(game, position, forms)?.filter(|&form| forms.is_guaranteed(form));
            return form.map(|form| forms.export(form)).transpose();
        }
        values.set_context(context);
        let (is_reduced, store) = (self.content == Content::Reduced, &RefCell::new((&mut *values, valuer)));
        let query = FormQuery { game, position, is_reduced, store, context };
        self.game.session().form(query)?.value.map(|value| values.export(value)).transpose()
    }
}
