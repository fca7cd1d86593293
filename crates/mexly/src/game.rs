//! A game that is ready for questions.

use std::sync::Arc;

use mexly_context::{Context, Result};
use mexly_engine::{Answer, Need, Question, Session};
use mexly_games::Entry;
use mexly_rules::{Argument, Rules, RulesSource, Ruleset, Sum, is_octal_code, octal_rules};
use mexly_solve::Solution;

use crate::{Source, Spec};

/// Cheap to clone. Clones share what has been proved.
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
    session: Session,
    entry: Option<&'static Entry>,
    settings: Settings,
}

/// How a game is opened.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Settings {
    /// Reverses every ending.
    pub misere: bool,
    /// Ignores what the catalog knows, and works from the rules.
    pub no_theorems: bool,
}

impl Game {
    /// From a catalog name with its parameters, an octal code, or rules. It reads no file.
    pub fn new(spec: &str, settings: Settings, context: &Context) -> Result<Self> {
        Self::from_spec(&Spec::parse(spec)?, settings, context)
    }

    pub fn from_spec(spec: &Spec, settings: Settings, context: &Context) -> Result<Self> {
        let compile = |text: String, origin: &str| {
            Rules::compile(
                RulesSource { text, arguments: spec.arguments.clone(), misere: settings.misere },
                origin,
                context,
            )
        };
        let (name, rules) = match &spec.source {
            Source::Text { text, origin } => compile(text.clone(), origin).map(|rules| (rules.name.clone(), rules))?,
            Source::Name(code) if is_octal_code(code) => (code.clone(), compile(octal_rules(code)?, code)?),
            Source::Name(name) => {
                return Self::from_entry(mexly_games::find(name)?, &spec.arguments, settings, context);
            }
        };
        Ok(Self::with_strategies(name, Arc::new(rules), None, settings))
    }

    /// From an entry of the catalog, or one that another crate has written.
    pub fn from_entry(
        entry: &'static Entry,
        arguments: &[Argument],
        settings: Settings,
        context: &Context,
    ) -> Result<Self> {
        let ruleset = entry.ruleset(arguments, settings.misere, context)?;
        Ok(Self::with_strategies(entry.name.to_owned(), ruleset, Some(entry), settings))
    }

    /// For a game that the rule language cannot state.
    pub fn from_ruleset(name: &str, ruleset: Arc<dyn Ruleset>) -> Self {
        Self::with_strategies(name.to_owned(), ruleset, None, Settings::default())
    }

    fn with_strategies(
        name: String,
        ruleset: Arc<dyn Ruleset>,
        entry: Option<&'static Entry>,
        settings: Settings,
    ) -> Self {
        let own = entry.into_iter().flat_map(|entry| entry.strategies(!settings.no_theorems));
        let general = mexly_games::STRATEGIES.iter().chain(mexly_engine::STRATEGIES).copied();
        Self { name, session: Session::new(ruleset, own.chain(general)), entry, settings }
    }

    /// What answers the questions about this game, and remembers its proofs.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The catalog name, the octal code, or the name in the rules.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn ruleset(&self) -> &dyn Ruleset {
        self.session.ruleset()
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.ruleset().rules()
    }

    pub fn entry(&self) -> Option<&'static Entry> {
        self.entry
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn parse_position(&self, text: &str, context: &Context) -> Result<Sum> {
        self.ruleset().parse_position(text, context)
    }

    pub fn format_position(&self, sum: &Sum) -> String {
        self.ruleset().format_position(sum)
    }

    /// Who wins, and how. A limit is an error; a position that endless play leaves unsettled is an
    /// answer with no outcome.
    pub fn solve(&self, position: &Sum, explain: bool, context: &Context) -> Result<Answer> {
        self.session.position(Question { game: self.ruleset(), position, need: Need::Usual, explain, context })
    }

    /// Builds no partizan or scoring value, which is far cheaper when only the winner and the moves are wanted.
    pub fn winner(&self, position: &Sum, context: &Context) -> Result<Solution> {
        let question = Question { game: self.ruleset(), position, need: Need::Winner, explain: false, context };
        self.session.position(question).map(|answer| answer.solution)
    }
}
