//! Conditions and expressions that users ask about a game, such as `--where` and `--claim`.

use std::ops::Range;

use mexly_context::{Context, Error, Result, Span};
use mexly_numbers::Int;

use super::Checker;
use super::scope::Global;
use super::typed::Typed;
use crate::syntax::{Parser, Term};
use crate::{Cond, Evaluator, Expr, Node, NodeMut, Position, RowExpr, Rules, Ruleset};

/// A term over a game's coordinates, parameters, unknowns, sets and functions, and perhaps some extra names.
#[derive(Debug, Clone)]
pub struct Formula<T> {
    pub term: T,
    pub text: String,
    origin: String,
    /// The slots of the extra names.
    extras: Range<usize>,
}

impl Rules {
    /// Messages call the text `origin`. A name of the game hides an extra name that equals it.
    pub fn compile_condition(
        &self,
        text: &str,
        origin: &str,
        extras: &[&str],
        context: &Context,
    ) -> Result<Formula<Cond>> {
        self.formula(text, origin, extras, context, |checker, term| checker.folded_cond(term), |it| NodeMut::Cond(it))
    }

    pub fn compile_expression(
        &self,
        text: &str,
        origin: &str,
        extras: &[&str],
        context: &Context,
    ) -> Result<Formula<Expr>> {
        self.formula(text, origin, extras, context, |checker, term| checker.folded_int(term), |it| NodeMut::Expr(it))
    }

    fn formula<T>(
        &self,
        text: &str,
        origin: &str,
        extras: &[&str],
        context: &Context,
        check: impl for<'t> FnOnce(&mut Checker<'t>, &'t Term) -> Result<T>,
        as_node: impl FnOnce(&mut T) -> NodeMut<'_>,
    ) -> Result<Formula<T>> {
        let rules = Parser::with_unknowns(&self.source.text, self.unknowns.of_text(), context)?.rules()?;
        let slots = self.slots..self.slots + extras.len();
        let compile = || -> Result<T> {
            let written = Parser::new(text, context)?.whole(Parser::choice)?;
            let mut checker = Checker::new(&self.unknowns.names, context);
            checker.declare(&rules, &self.source)?;
            checker.slots = slots.end;
            if let Some(row) = &self.written_row {
                let heaps = Global::Value { value: Typed::Row(RowExpr::Heaps), depth: 0, nodes: 0 };
                checker.globals.insert(row.name.clone(), heaps);
            }
            let unknowns = self.unknowns.names.iter().map(String::as_str).zip((0..).map(Expr::Unknown));
            for (name, expr) in unknowns.chain(extras.iter().copied().zip(slots.clone().map(Expr::Variable))) {
                let global = Global::Value { value: Typed::Int(expr), depth: 0, nodes: 0 };
                checker.globals.entry(name.to_owned()).or_insert(global);
            }
            let mut term = check(&mut checker, &written)?;
            if let Some(row) = &self.written_row {
                row.write_out(as_node(&mut term), checker.slots, context)?;
            }
            Ok(term)
        };
        let term = compile().map_err(|error| error.in_text(origin, text))?;
        Ok(Formula { term, text: text.to_owned(), origin: origin.to_owned(), extras: slots })
    }
}

impl<T> Formula<T> {
    fn evaluator<'a>(&self, rules: &Rules, position: &'a [Int], extras: &[Int], context: &'a Context) -> Evaluator<'a> {
        let mut evaluator = Evaluator::new(rules, position, context);
        self.extras.clone().zip(extras).for_each(|(slot, value)| evaluator.set(slot, value.clone()));
        evaluator
    }

    fn blame(&self, mut error: Error, rules: &Rules, position: &[Int]) -> Error {
        if let Error::Input(bad) = &mut error {
            bad.message.push_str(&format!(" at position {}", rules.format_position(&Position::from(position).into())));
        }
        error.at(Span::new(0, self.text.len())).in_text(&self.origin, &self.text)
    }
}

impl Formula<Cond> {
    /// `extras` holds the values of the extra names, in order.
    pub fn holds(&self, rules: &Rules, position: &[Int], extras: &[Int], context: &Context) -> Result<bool> {
        self.evaluator(rules, position, extras, context).holds(&self.term).map_err(|it| self.blame(it, rules, position))
    }

    /// Whether the extra name at `index` is used.
    pub fn reads(&self, index: usize) -> bool {
        Node::Cond(&self.term).reads_any(&[self.extras.start + index])
    }
}

impl Formula<Expr> {
    pub fn value(&self, rules: &Rules, position: &[Int], extras: &[Int], context: &Context) -> Result<Int> {
        self.evaluator(rules, position, extras, context).int(&self.term).map_err(|it| self.blame(it, rules, position))
    }

    pub fn reads(&self, index: usize) -> bool {
        Node::Expr(&self.term).reads_any(&[self.extras.start + index])
    }
}
