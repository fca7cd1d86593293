//! A calculator with variables: one line in, one value out.

mod algebra;
mod functions;
mod item;
mod run;

use std::sync::Arc;

use mexly_context::{ByPlayer, Context, Error, Result};

use crate::notation::{Step, read};
use crate::{Forms, GameGraph, Scoring, Side, Style, Thermograph, Value, Values};
pub use algebra::Algebra;
pub use functions::Function;
pub use item::Item;
use run::Variables;

/// What reading a line can take, if all of it is open brackets.
const MOST_BYTES_PER_CHARACTER: u128 = 200;

/// The games whose positions can stand in an expression.
pub trait Games: Send {
    /// Whether `name(...)` is a position.
    fn knows(&self, name: &str) -> bool;

    /// The names to suggest and complete.
    fn names(&self) -> Vec<String>;

    /// Functions that belong to particular games.
    fn functions(&self) -> &'static [Function];

    fn position(&mut self, game: &str, position: &str, forms: &mut Forms) -> Result<Operand>;

    fn value(&mut self, position: usize, values: &mut Values) -> Result<Value>;

    /// The reduced form, which may be known where the value is out of reach.
    fn reduced(&mut self, position: usize, values: &mut Values) -> Result<Value>;

    /// Whether each player wins by moving first, if that is found more cheaply than the value.
    fn wins_first(&mut self, position: usize, values: &Values) -> Result<Option<ByPlayer<bool>>>;
}

pub enum Operand {
    /// A normal-play position, to be worked out as far as the question needs. Equal positions have one number.
    Position(usize),
    /// The terms of a sum.
    Scoring(Side<Scoring>),
}

pub struct Calculator {
    algebra: Algebra,
    variables: Variables,
}

/// What a line came to.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    /// Empty for a blank line, a comment, or a line that ends in `;`. Only help has several lines.
    pub text: String,
    item: Option<Item>,
}

impl Calculator {
    pub const MOST_LINE_BYTES: usize = 16_000_000;

    /// With `scoring`, plain numbers are scores.
    pub fn new(games: Box<dyn Games>, scoring: bool) -> Self {
        Self { algebra: Algebra::new(games, scoring), variables: Variables::default() }
    }

    /// A line that fails changes no variable.
    pub fn evaluate(&mut self, line: &str, context: &Context) -> Result<Reply> {
        if line.len() > Self::MOST_LINE_BYTES {
            let message = format!("a line can have at most {} bytes", Self::MOST_LINE_BYTES);
            return Err(Error::too_large(message).help("build the value over several lines, with variables"));
        }
        context.check_memory(line.len() as u128 * MOST_BYTES_PER_CHARACTER)?;
        let words: Vec<_> = line.split_whitespace().take(3).collect();
        if let ["help" | "?", topic @ ..] = words.as_slice() {
            return Ok(Reply { text: self.algebra.help(topic.first().copied())?, item: None });
        }
        self.limited(context, |calculator| calculator.reply(line)).map_err(|error| error.in_text("input", line))
    }

    /// The reply for math mode.
    pub fn latex(&mut self, reply: &Reply, context: &Context) -> Result<String> {
        let Some(item) = &reply.item else { return Ok(reply.text.clone()) };
        self.limited(context, |calculator| calculator.algebra.write(item, Style::Latex))
    }

    /// The thermograph of a normal-play value, or the one that `thermograph(...)` gave.
    pub fn thermograph(&mut self, reply: &Reply, context: &Context) -> Result<Arc<Thermograph>> {
        match reply.item()? {
            Item::Thermograph(thermograph) => Ok(Arc::clone(thermograph)),
            item => self.limited(context, |calculator| calculator.algebra.thermograph(item)),
        }
    }

    /// The distinct subgames of a canonical or reduced form.
    pub fn graph(&mut self, reply: &Reply, context: &Context) -> Result<GameGraph> {
        self.limited(context, |calculator| calculator.algebra.graph(reply.item()?))
    }

    /// The variables, functions and games, for completion. The last two end in `(`.
    pub fn names(&self) -> Vec<String> {
        let called = self.algebra.callable_names().into_iter().map(|name| name + "(");
        let mut names: Vec<_> = self.variables.names().map(str::to_owned).chain(called).collect();
        names.sort();
        names.dedup();
        names
    }

    fn reply(&mut self, line: &str) -> Result<Reply> {
        let program = read(line, &|name| self.algebra.is_game(name))?;
        let (quiet, assigns) = (program.quiet, matches!(program.steps.last(), Some((Step::Assign(_), _))));
        let (item, assigned) = run::run(program, &mut self.algebra, &self.variables)?;
        let item = item.filter(|_| !quiet);
        let text = match item.as_ref().map(|item| self.algebra.write(item, Style::Text)) {
            // A position whose value is out of reach can still be named, and asked for its reduced form.
            Some(Err(error)) if assigns && error.is_out_of_reach() => line.trim().to_owned(),
            text => text.transpose()?.unwrap_or_default(),
        };
        self.variables.extend(assigned);
        item.iter().for_each(|item| self.variables.set("ans".to_owned(), item.clone()));
        Ok(Reply { text, item })
    }

    fn limited<T>(&mut self, context: &Context, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.algebra.values.set_context(context);
        self.algebra.forms.set_context(context);
        work(self).inspect_err(|error| {
            // Later lines should not find the memory taken by the work that was given up.
            if error.cause().is_some() {
                self.algebra.values.forget();
                self.algebra.forms.forget();
            }
        })
    }
}

impl Reply {
    fn item(&self) -> Result<&Item> {
        self.item.as_ref().ok_or_else(|| Error::input("there is no value to draw").help("give one, such as {2|0}"))
    }
}
