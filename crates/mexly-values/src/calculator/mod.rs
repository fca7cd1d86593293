//! A calculator with variables: one line in, one value out.

mod functions;
mod item;
mod misere;
mod misere_sum;
mod run;
mod workspace;

use std::sync::Arc;

use mexly_context::{Context, Error, Result};

use crate::notation::{Action, read};
use crate::{GameValue, Style, Thermograph};
pub use item::Item;
use run::Variables;
pub use workspace::{Function, Games, Operand, Workspace};

/// What reading a line can take, if all of it is open brackets.
const MOST_BYTES_PER_CHARACTER: u128 = 200;

/// Reads lines, and keeps their variables.
pub struct Calculator {
    workspace: Workspace,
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
        let (values, forms, misere, variables) = Default::default();
        let workspace = Workspace { values, forms, misere, games, numbers_are_scores: scoring, plays_misere: false };
        Self { workspace, variables }
    }

    /// One that reads every game as an impartial game of misere play.
    pub fn misere(games: Box<dyn Games>) -> Self {
        let mut calculator = Self::new(games, false);
        calculator.workspace.plays_misere = true;
        calculator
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
            return Ok(Reply { text: self.workspace.help(topic.first().copied())?, item: None });
        }
        self.limited(context, |calculator| calculator.reply(line)).map_err(|error| error.in_text("input", line))
    }

    /// The reply for math mode.
    pub fn latex(&mut self, reply: &Reply, context: &Context) -> Result<String> {
        let Some(item) = &reply.item else { return Ok(reply.text.clone()) };
        self.limited(context, |calculator| calculator.workspace.write(item, Style::Latex))
    }

    /// The thermograph of a normal-play value, or the one that `thermograph(...)` gave.
    pub fn thermograph(&mut self, reply: &Reply, context: &Context) -> Result<Arc<Thermograph>> {
        match reply.item()? {
            Item::Thermograph(thermograph) => Ok(Arc::clone(thermograph)),
            item => self.limited(context, |calculator| calculator.workspace.thermograph(item)),
        }
    }

    /// The canonical form, or the simplest form of a scoring game.
    pub fn value(&mut self, reply: &Reply, context: &Context) -> Result<GameValue> {
        self.limited(context, |calculator| calculator.workspace.export(reply.item()?))
    }

    /// The variables, functions and games, for completion. The last two end in `(`.
    pub fn names(&self) -> Vec<String> {
        let called = self.workspace.callable_names().into_iter().map(|name| name + "(");
        let mut names: Vec<_> = self.variables.items.keys().cloned().chain(called).collect();
        names.sort();
        names.dedup();
        names
    }

    fn reply(&mut self, line: &str) -> Result<Reply> {
        let program = read(line, self.workspace.plays_misere, &|name| self.workspace.games.knows(name))?;
        let (quiet, assigns) = (program.quiet, matches!(program.steps.last(), Some((Action::Assign(_), _))));
        let (item, assigned) = run::run(program, &mut self.workspace, &self.variables)?;
        let item = item.filter(|_| !quiet);
        let text = match item.as_ref().map(|item| self.workspace.write(item, Style::Text)) {
            // A position whose value is out of reach can still be named, and asked for its reduced form.
            Some(Err(error)) if assigns && error.is_out_of_reach() => line.trim().to_owned(),
            text => text.transpose()?.unwrap_or_default(),
        };
        let answer = item.clone().map(|item| ("ans".to_owned(), item));
        assigned.items.into_iter().chain(answer).for_each(|(name, item)| self.variables.set(name, item));
        Ok(Reply { text, item })
    }

    fn limited<T>(&mut self, context: &Context, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.workspace.values.set_context(context);
        self.workspace.forms.set_context(context);
        self.workspace.misere.set_context(context);
        work(self).inspect_err(|error| {
            // Later lines should not find the memory taken by the work that was given up.
            if error.cause().is_some() {
                self.workspace.values.forget();
                self.workspace.forms.forget();
                self.workspace.misere.forget();
            }
        })
    }
}

impl Reply {
    pub fn is_misere_game(&self) -> bool {
        matches!(self.item, Some(Item::Misere(_)))
    }

    pub fn is_genus(&self) -> bool {
        matches!(self.item, Some(Item::Genus(_)))
    }

    fn item(&self) -> Result<&Item> {
        self.item.as_ref().ok_or_else(|| Error::input("there is no value to draw").help("give one, such as {2|0}"))
    }
}
