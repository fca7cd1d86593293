//! From the written tree to checked rules: names, types, constants and symmetry.

mod calls;
mod declarations;
mod family;
mod fold;
mod formula;
mod lower;
mod names;
mod scope;
mod sets;
mod statements;
mod symmetry;
mod typed;

use std::collections::HashMap;

use mexly_context::{Context, Result};
use mexly_numbers::Int;

pub use self::family::RulesFamily;
pub use self::formula::Formula;
use self::scope::{Global, Scope};
use self::typed::Typed;
use crate::syntax::{Parser, Term};
use crate::{Evaluator, NodeMut};

/// The state of checking one text. `'t` is the life of its written tree.
struct Checker<'t> {
    context: &'t Context,
    unknowns: &'t [String],
    globals: HashMap<String, Global<'t>>,
    /// The values of parameters and named sets that depend on an unknown, and so could not be worked out.
    deferred: Vec<Typed>,
    /// Slots handed out so far.
    slots: usize,
    depth: usize,
    /// The greatest `depth` reached.
    deepest: usize,
    /// The size of everything checked so far.
    nodes: usize,
    /// The memory in folded constants.
    constant_bytes: usize,
}

impl<'t> Checker<'t> {
    fn new(unknowns: &'t [String], context: &'t Context) -> Self {
        let (globals, deferred) = Default::default();
        Self { context, unknowns, globals, deferred, slots: 0, depth: 0, deepest: 0, nodes: 0, constant_bytes: 0 }
    }
}

/// The value of integer arithmetic, such as `10^18 + 1`. Messages call the text `origin`.
pub fn parse_number(text: &str, origin: &str, context: &Context) -> Result<Int> {
    let read = || {
        let mut parser = Parser::new(text, context)?;
        let term = parser.expression()?;
        parser.expect_end().and_then(|()| number(&term, context))
    };
    read().map_err(|error| error.in_text(origin, text))
}

/// The value of a term that uses no names of a game.
pub(crate) fn number(term: &Term, context: &Context) -> Result<Int> {
    let mut checker = Checker::new(&[], context);
    let mut expr = checker.int(term, &Scope::default())?;
    checker.fold(NodeMut::Expr(&mut expr))?;
    Evaluator::closed(context).int(&expr).map_err(|error| error.at(term.span))
}
