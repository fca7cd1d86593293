//! The questions that can be put to a session.

use std::cell::RefCell;

use mexly_check::periodic::Measure;
use mexly_check::{Claim, ProvedQuantity};
use mexly_context::{Context, Result, Work};
use mexly_prove::CountQuery;
use mexly_prove::layers::LayerRange;
use mexly_rules::{Play, Rules, Ruleset, Sum};
use mexly_solve::table::{Quantity, Region};
use mexly_solve::values::Valuer;
use mexly_values::{Value, Values};

use crate::{Basis, CellStream, Summary};

/// How much of a position's answer is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Who wins, and how. No partizan or scoring value is built for it.
    Winner,
    /// Also the value, if it comes at a fair price.
    Usual,
    /// Also the Grundy value, whatever that takes.
    Grundy,
}

/// Who wins one position, by which moves, and what is its value?
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: &'a dyn Ruleset,
    pub position: &'a Sum,
    pub need: Need,
    /// Whether the answer should carry its explanation.
    pub explain: bool,
    pub context: &'a Context,
}

/// What is the entry of each position in a region?
#[derive(Clone, Copy)]
pub struct RowsQuery<'a> {
    pub rules: &'a Rules,
    pub region: &'a Region,
    pub quantity: Quantity,
    pub context: &'a Context,
}

/// What do the rows of a region add up to?
#[derive(Clone, Copy)]
pub struct TotalsQuery<'a> {
    pub rows: RowsQuery<'a>,
    /// The same question as a proof can count it. `None` if it reads more than coordinates.
    pub count: Option<CountQuery<'a>>,
    /// Whether the positions are to be counted by Grundy value.
    pub by_value: bool,
    /// Whether `add_up` evaluates a formula at each row.
    pub has_formula: bool,
    /// Makes the totals from the rows themselves.
    pub add_up: &'a dyn Fn(CellStream<'a>) -> Result<Summary>,
}

/// What holds for all positions?
#[derive(Clone, Copy)]
pub struct TheoremQuery<'a> {
    pub rules: &'a Rules,
    /// `None` looks for values, and settles for outcomes.
    pub about: Option<ProvedQuantity>,
    /// What to prove or refute, instead of looking for a pattern.
    pub claim: Option<&'a Claim>,
    /// Without a claim: the positions whose pattern is sought, if not all.
    pub part: Option<Part<'a>>,
    /// Asks about the misere sums of any number of heaps, and not about one position.
    pub sums: Option<Sums>,
    /// For a theorem that is proved layer by layer: which layers.
    pub layers: Option<LayerRange>,
    pub purpose: Purpose,
    pub context: &'a Context,
}

/// Some of a game's positions. With neither field set, it is all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part<'a> {
    /// A condition that compiles. It may end in a comment.
    pub restriction: Option<&'a str>,
    /// Asks where the Grundy value is this, in place of who wins or what the value is.
    pub grundy: Option<u64>,
}

/// The sums of any number of heaps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sums {
    /// Larger heaps need not be covered.
    pub last_heap: Option<u64>,
}

/// Why a theorem is sought, from the most thorough search to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// For its own sake, so a pattern that is only observed is worth having too.
    Analysis,
    /// To answer another question, so nothing short of a proof is of use.
    Answer,
    /// The same, while other methods wait, so a search that shows no promise ends early.
    HurriedAnswer,
}

/// What is the value of a position in normal play, in the asker's own store?
#[derive(Clone, Copy)]
pub struct FormQuery<'a, 's> {
    pub game: &'a dyn Ruleset,
    pub position: &'a Sum,
    /// The reduced canonical form, in place of the canonical form.
    pub is_reduced: bool,
    pub store: &'a RefCell<(&'s mut Values, &'s mut Valuer)>,
    pub context: &'a Context,
}

/// The reply to a [`FormQuery`]. There is no value if play need not end.
#[derive(Debug, Clone, Copy)]
pub struct FoundForm {
    pub value: Option<Value>,
    pub basis: Basis,
}

impl Question<'_> {
    /// Whether some heap is beyond any table.
    pub fn is_huge(self) -> bool {
        self.position.parts.iter().flat_map(|part| &part.position).any(|number| u32::try_from(number).is_err())
    }
}

impl RowsQuery<'_> {
    /// The work for all the rows, at `each` for one.
    pub fn cost(self, each: Work) -> Work {
        Work::of_estimate(self.region.cell_count().saturating_mul(each.0.into()))
    }
}

impl Part<'_> {
    /// The conjecture that `losing` and `value` are the pattern of this part.
    pub fn claim(self, losing: Option<String>, value: Option<String>) -> Claim {
        Claim { losing, value, restriction: self.restriction.map(str::to_owned), grundy: self.grundy }
    }
}

impl TheoremQuery<'_> {
    /// What a theorem may be about, the better first.
    pub fn quantities(self) -> &'static [ProvedQuantity] {
        let has_values = Measure::of(self.rules, ProvedQuantity::Values).is_some();
        // Sums and scores cannot be reasoned about by outcomes alone.
        let needs_values = has_values && (self.rules.conventions().splits || self.rules.play == Play::Scoring);
        match self.about {
            about if needs_values || about == Some(ProvedQuantity::Values) => &[ProvedQuantity::Values],
            None if has_values => &[ProvedQuantity::Values, ProvedQuantity::Outcomes],
            _ => &[ProvedQuantity::Outcomes],
        }
    }
}
