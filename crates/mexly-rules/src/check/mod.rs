//! From the written tree to checked rules: names, types, constants and symmetry.

mod calls;
mod declarations;
mod fold;
mod formula;
mod lower;
mod names;
mod sets;
mod statements;
mod symmetry;
mod typed;

use std::collections::HashMap;

use mexly_context::{Context, Result};
use mexly_numbers::Int;

pub use self::formula::Formula;
use self::names::{Global, Scope};
use crate::syntax::{Parser, Term};
use crate::{Evaluator, Expr, NodeMut, Rules, RulesSource};

type Postponed = Vec<(usize, Expr)>;

/// The state of checking one text. `'t` is the life of its written tree.
struct Checker<'t> {
    context: &'t Context,
    globals: HashMap<String, Global<'t>>,
    /// Slots handed out so far.
    slots: usize,
    depth: usize,
    /// The greatest `depth` reached.
    deepest: usize,
    /// The size of everything checked so far.
    nodes: usize,
    /// The memory in folded constants.
    constant_bytes: usize,
    /// The first slots hold the numbers that the text leaves blank.
    blanks: usize,
    /// Constants that cannot be worked out before those numbers are known, each with its slot.
    postponed: Postponed,
}

impl<'t> Checker<'t> {
    fn new(context: &'t Context) -> Self {
        Self {
            context,
            globals: HashMap::new(),
            slots: 0,
            depth: 0,
            deepest: 0,
            nodes: 0,
            constant_bytes: 0,
            blanks: 0,
            postponed: Vec::new(),
        }
    }
}

impl Rules {
    /// Parses and checks a game. Messages call the text `origin`.
    pub fn compile(statement: RulesSource, origin: &str, context: &Context) -> Result<Self> {
        Self::compile_with_blanks(statement, 0, origin, context).map(|(rules, _)| rules)
    }

    /// With any blanks, the rules can be read but not played.
    pub(crate) fn compile_with_blanks(
        mut statement: RulesSource,
        blanks: usize,
        origin: &str,
        context: &Context,
    ) -> Result<(Self, Postponed)> {
        // The same rules then have the same text, however the file was saved.
        statement.text = statement.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let compiled = Parser::with_blanks(&statement.text, blanks, context)
            .and_then(|mut parser| parser.rules())
            .and_then(|(header, lines)| {
                let mut checker = Checker { blanks, slots: blanks, ..Checker::new(context) };
                Ok((checker.rules(&header, &lines, &statement, origin)?, checker.postponed))
            });
        compiled.map_err(|error| error.in_text(origin, &statement.text))
    }

    /// Compiles a text with its default parameters and no limits.
    ///
    /// ```
    /// let rules = mexly_rules::Rules::parse("game g(n); move (n - k) for k in squares")?;
    /// assert_eq!(rules.coordinates[0].name, "n");
    /// # Ok::<(), mexly_context::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        Self::compile(RulesSource { text: text.to_owned(), ..RulesSource::default() }, "rules", &Context::default())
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
    let mut checker = Checker::new(context);
    let mut expr = checker.int(term, &Scope::default())?;
    checker.fold(NodeMut::Expr(&mut expr))?;
    Evaluator::closed(context).int(&expr).map_err(|error| error.at(term.span))
}
