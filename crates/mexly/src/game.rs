//! A game that is ready for questions.

use std::sync::Arc;

use mexly_context::{Context, Result};
use mexly_rules::{Argument, Rules, RulesSource, Ruleset, Sum, is_octal_code, octal_rules};

use crate::catalog::{self, Definition, Entry, Native};
use crate::{Answer, Source, Spec};

/// Cheap to clone.
///
/// ```
/// use mexly::{Context, Game, Outcome, Settings};
///
/// let context = Context::default();
/// let game = Game::new("euclid", Settings::default(), &context)?;
/// let answer = game.solve(&game.parse_position("8 3", &context)?, false, &context)?;
/// assert_eq!(answer.solution.outcome(), Some(Outcome::N));
/// # Ok::<(), mexly::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    name: String,
    ruleset: Arc<dyn Ruleset>,
    entry: Option<&'static Entry>,
    settings: Settings,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Settings {
    /// Reverses every ending.
    pub misere: bool,
    /// Ignores what the catalog knows, and works from the rules.
    pub no_theorems: bool,
}

/// One position to be solved.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: &'a Game,
    pub position: &'a Sum,
    /// Whether the answer should carry its explanation.
    pub explain: bool,
    pub context: &'a Context,
}

impl Game {
    /// From a catalog name with its parameters, an octal code, or rules. It reads no file.
    pub fn new(spec: &str, settings: Settings, context: &Context) -> Result<Self> {
        Self::from_spec(&Spec::parse(spec)?, settings, context)
    }

    pub fn from_spec(spec: &Spec, settings: Settings, context: &Context) -> Result<Self> {
        let compile = |text: &str, origin: &str| -> Result<Rules> {
            let statement =
                RulesSource { text: text.to_owned(), arguments: spec.arguments.clone(), misere: settings.misere };
            Rules::compile(statement, origin, context)
        };
        let (name, ruleset, entry): (_, Arc<dyn Ruleset>, _) = match &spec.source {
            Source::Text { text, origin } => {
                compile(text, origin).map(|rules| (rules.name.clone(), Arc::new(rules) as _, None))?
            }
            Source::Name(code) if is_octal_code(code) => {
                (code.clone(), Arc::new(compile(&octal_rules(code)?, code)?), None)
            }
            Source::Name(name) => {
                let entry = catalog::find(name)?;
                let ruleset = match &entry.definition {
                    Definition::Rules(text) => Arc::new(compile(text, entry.name)?),
                    Definition::Native(native) => {
                        (native.build)(&complete(native, entry.name, &spec.arguments)?, settings.misere, context)?
                    }
                };
                (entry.name.to_owned(), ruleset, Some(entry))
            }
        };
        Ok(Self { name, ruleset, entry, settings })
    }

    /// For a game that the rule language cannot state.
    pub fn from_ruleset(name: &str, ruleset: Arc<dyn Ruleset>) -> Self {
        Self { name: name.to_owned(), ruleset, entry: None, settings: Settings::default() }
    }

    /// The catalog name, the octal code, or the name in the rules.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn ruleset(&self) -> &dyn Ruleset {
        self.ruleset.as_ref()
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.ruleset.rules()
    }

    pub fn entry(&self) -> Option<&'static Entry> {
        self.entry
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn parse_position(&self, text: &str, context: &Context) -> Result<Sum> {
        self.ruleset.parse_position(text, context)
    }

    pub fn format_position(&self, sum: &Sum) -> String {
        self.ruleset.format_position(sum)
    }

    /// Who wins, and how. A limit is an error; a position that endless play leaves unsettled is an
    /// answer with no outcome.
    pub fn solve(&self, position: &Sum, explain: bool, context: &Context) -> Result<Answer> {
        crate::solving::answer(Question { game: self, position, explain, context })
    }
}

/// Every parameter of a native game, by name and in order.
fn complete(native: &Native, game: &str, given: &[Argument]) -> Result<Vec<Argument>> {
    let names: Vec<&str> = native.parameters.iter().map(|&(name, _)| name).collect();
    let values = Argument::assign(given, &names, game)?;
    let argument = |(&(name, default), value): (&(&str, &str), Option<&str>)| Argument {
        name: Some(name.to_owned()),
        value: value.unwrap_or(default).to_owned(),
    };
    Ok(native.parameters.iter().zip(values).map(argument).collect())
}
