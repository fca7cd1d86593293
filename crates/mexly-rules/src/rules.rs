//! A checked game: what the solver runs, and what the planner, the prover and the checker analyse.

use std::ops::Range;

use mexly_context::{Player, Span};
use mexly_numbers::{Int, Quadratic};

use crate::{Cond, Ending, Expr, Loop, Node, Play, RowExpr, Set, Unknowns};

/// Everything needed to compile the same game again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct RulesSource {
    pub text: String,
    /// Values for parameters, as typed. An argument without a name fills the first parameter.
    pub arguments: Vec<Argument>,
    /// Reverses every ending of a normal-play game.
    pub misere: bool,
    /// Keeps to the positions of so many heaps, as [`Rules::with_heap_count`] does.
    pub heaps: Option<usize>,
}

/// `a=2` in `wythoff:a=2`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Argument {
    pub name: Option<String>,
    pub value: String,
}

/// A game in the rule language, checked, with its constants folded and its mirror images written out.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub source: RulesSource,
    pub unknowns: Unknowns,
    /// In a family, a member exists only if each of these can be evaluated, whatever it then comes to. They hold the
    /// parameters and named sets that depend on an unknown.
    pub provisos: Vec<Cond>,
    /// What messages call the text: a file name, or a catalog name.
    pub origin: String,
    pub name: String,
    /// The coordinates that are single numbers, in the declared order.
    pub coordinates: Vec<Coordinate>,
    /// The coordinate that holds any number of heaps, if there is one.
    pub row: Option<RowCoordinate>,
    /// The coordinates that stand for a row, where `source.heaps` has taken its place.
    pub written_row: Option<WrittenRow>,
    pub parameters: Vec<Parameter>,
    /// Classes of interchangeable coordinates. `moves` and `endings` already hold every permuted
    /// copy. `requirements` are not permuted, so they can break the symmetry.
    pub symmetry: Vec<Vec<usize>>,
    /// A position exists when all of these hold.
    pub requirements: Vec<Requirement>,
    /// The first that holds decides.
    pub endings: Vec<EndingRule>,
    pub moves: Vec<MoveRule>,
    /// With `source.misere` applied.
    pub play: Play,
    /// In a family where that depends on an unknown, it is `u64::MAX`, and `unknown_block` has the formula.
    pub block: u64,
    pub unknown_block: Option<Expr>,
    /// `end score`: what a component adds to Left's lead when play ends.
    pub final_score: Option<(Expr, Span)>,
    pub expectations: Vec<Expectation>,
    /// One more than the largest loop slot.
    pub slots: usize,
}

#[derive(Debug, Clone)]
pub struct Coordinate {
    pub name: String,
    /// Its value in a fresh game, from earlier coordinates.
    pub default: Option<Expr>,
    pub default_span: Option<Span>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct RowCoordinate {
    pub name: String,
    /// How many single coordinates are declared before it.
    pub place: usize,
    /// The rules see the heaps in increasing order, however they were given.
    pub sorted: bool,
    pub default: Option<RowExpr>,
    pub span: Span,
}

/// A row `h` of a given length, as the coordinates `h[1]`, `h[2]` and so on.
#[derive(Debug, Clone)]
pub struct WrittenRow {
    pub name: String,
    /// Their indices.
    pub heaps: Range<usize>,
    /// They are in increasing order.
    pub is_sorted: bool,
    /// They are the components of a sum, in a game of one heap.
    pub is_sum: bool,
    /// The lengths that play can reach, in increasing order. No row of another length is a position.
    pub lengths: Vec<usize>,
    /// Of the row's name, and so of the requirement that says all this.
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    pub value: ParameterValue,
    /// The value as it was written, without braces around an unknown.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ParameterValue {
    Int(Int),
    Real(Quadratic),
    Set(Set),
}

/// `require CONDITION`.
#[derive(Debug, Clone)]
pub struct Requirement {
    pub condition: Cond,
    pub span: Span,
}

/// `lose if CONDITION` and its like.
#[derive(Debug, Clone)]
pub struct EndingRule {
    pub condition: Cond,
    pub ending: Ending,
    pub span: Span,
}

/// For every turn of `loops` that passes `guard`, a move to `result`, unless that has a negative
/// coordinate or fails a requirement.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MoveRule {
    /// `None` gives the move to both players.
    pub player: Option<Player>,
    pub loops: Vec<Loop>,
    pub guard: Cond,
    pub result: Vec<PartRule>,
    pub score: Expr,
    /// Without this, a result that contains the unchanged position is an error.
    pub repeats: bool,
    pub span: Span,
    /// For each loop, the ways to tell that its remaining turns all give a negative coordinate.
    pub cutoffs: Vec<Vec<Cutoff>>,
}

/// A loop may stop once `ceiling` is negative and can only fall.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cutoff {
    /// At least some coordinate of the result, whatever the inner loops do.
    pub ceiling: Expr,
    pub trend: Trend,
}

/// How an expression moves as a loop goes on. It is a constant plus a sum of `rate * u`, where each `u` never falls and grows
/// without bound as the loop's variables do, once every expression in `settles` has reached 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Trend {
    /// Each rate, with the slot if its `u` is that variable itself, so that like terms can cancel.
    pub rates: Vec<(Option<usize>, Expr)>,
    /// These never fall, so they stay at 0 or above once there.
    pub settles: Vec<Expr>,
}

/// One term of a move's result: `copies * (coordinates)`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PartRule {
    pub copies: Copies,
    pub coordinates: Vec<Expr>,
    pub row: Option<RowExpr>,
}

/// How often a term stands in a result. The fields are private, so that no analysis can overlook the loops.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Copies {
    /// In each turn. It is an error if this is negative.
    pub(crate) count: Expr,
    /// In `sum((...) for ... if ...)`: the loops, which are finite, and the filter. The term may read their variables.
    pub(crate) turns: Option<(Vec<Loop>, Cond)>,
}

impl Copies {
    /// `None` for a sum over loops, which stands for any number of different positions.
    pub fn count(&self) -> Option<&Expr> {
        self.turns.is_none().then_some(&self.count)
    }

    pub fn constant(&self) -> Option<&Int> {
        self.count()?.constant()
    }
}

impl From<Expr> for Copies {
    fn from(count: Expr) -> Self {
        Self { count, turns: None }
    }
}

/// `expect POSITION: CLAIM`, an answer kept in the rules so that an example is a test.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub position: String,
    pub claim: String,
    pub span: Span,
}

impl Rules {
    pub fn parameter(&self, name: &str) -> Option<&ParameterValue> {
        self.parameters.iter().find(|parameter| parameter.name == name).map(|parameter| &parameter.value)
    }

    /// The conditions of the endings, and then those of the requirements.
    pub fn position_tests(&self) -> impl Iterator<Item = Node<'_>> {
        let endings = self.endings.iter().map(|rule| &rule.condition);
        endings.chain(self.requirements.iter().map(|rule| &rule.condition)).map(Node::Cond)
    }

    /// The line of the text on which `span` starts, counted from 1.
    pub fn line_of(&self, span: Span) -> usize {
        self.source.text[..span.start].matches('\n').count() + 1
    }

    /// The words of the text at `span`.
    pub fn text_of(&self, span: Span) -> &str {
        &self.source.text[span.start..span.end]
    }
}
