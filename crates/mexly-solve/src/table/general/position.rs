//! Solves a position by compiled moves and a hash table, so that only what play reaches is looked at.

use mexly_compile::NumericRules;
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Ruleset, Sum};

use super::order::Order;
use super::search::CellSearch;
use super::send::cell_of;
use super::table::{CodeTable, Scope};
use crate::Solution;
use crate::table::bounding_box::Point;
use crate::table::codes::Coding;
use crate::table::failure::{out_of_reach, unless_too_large};
use crate::table::question::{box_of, solve_by_cells};
use crate::table::{Cell, Quantity};

/// What it has found serves later positions of the same game, as far as its box holds them.
#[derive(Default)]
pub struct CompiledSearch(Option<CellSearch>);

impl CompiledSearch {
    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, CellSearch::bytes)
    }

    /// `None` if the position must be left to the plain solver. After a limit it keeps what it has found.
    pub fn solve(&mut self, ruleset: &dyn Ruleset, sum: &Sum, meter: &Context) -> Result<Option<Solution>> {
        let (want, context) = (Quantity::Values.attainable(ruleset), &meter.clone().unmetered());
        let Some((rules, core)) = box_of(ruleset, sum, want, context) else { return Ok(None) };
        let Some(coding) = Coding::for_rules(&rules, want) else { return Ok(None) };
        let scope = Scope { rules: &rules, context, meter };
        let holds = |kept: &CellSearch| {
            let sizes = kept.table.core.sizes();
            sizes.len() == core.sizes().len() && sizes.iter().zip(core.sizes()).all(|(old, new)| old >= new)
        };
        let search = match self.0.take().filter(holds) {
            Some(kept) => self.0.insert(kept),
            None => self.0.insert(CellSearch::new(
                CodeTable::new(coding, &core, &Order::natural(core.sizes().len()), None, scope)?,
                false,
                scope,
            )),
        };
        search.is_lazy = true;
        let solution = unless_too_large(solve_in(search, sum, want, scope))?;
        self.0.take_if(|_| solution.is_none());
        Ok(solution)
    }
}

pub fn solve_in(search: &mut CellSearch, sum: &Sum, want: Quantity, scope: Scope) -> Result<Solution> {
    let Scope { rules, context, .. } = scope;
    solve_by_cells(rules.source, sum, want, context, |position| cell_at(search, position, want, scope))
}

fn cell_at(search: &mut CellSearch, position: &[Int], want: Quantity, scope: Scope) -> Result<Cell> {
    let rules: &NumericRules = scope.rules;
    let point: Option<Point> = position.iter().map(|number| number.try_into().ok()).collect();
    let cell = search
        .settle(&point.filter(|point| point.len() == rules.coordinates.len()).ok_or_else(out_of_reach)?, scope)?;
    let (planes, table) = (search.table.planes(), &mut search.table);
    cell_of(table.coding, want, [0, planes - 1].map(|plane| table.store.code(cell * planes + plane)))
        .ok_or_else(out_of_reach)
}
