//! Tables of every position in a region: listed, totalled, or held against a known sequence.
//!
//! ```
//! use mexly::table::{Format, Reading, Request, Table};
//! use mexly::{Context, Game, Settings};
//!
//! let context = Context::default();
//! let game = Game::new("kayles", Settings::default(), &context)?;
//! let table = Table::new(&game, &Request { to: Some("4".into()), ..Request::default() }, &context)?;
//! let mut csv = Vec::new();
//! table.write(Format::Csv, &Reading::default(), &mut csv, &context)?;
//! assert_eq!(csv, b"n,value\n0,0\n1,1\n2,2\n3,3\n4,1\n");
//! # Ok::<(), mexly::Error>(())
//! ```

mod compare;
mod cursor;
mod entry;
mod forms;
mod formula;
mod heaps;
mod layout;
mod lines;
mod rows;
mod saved;
mod sequence;
pub(crate) mod spreadsheet;
mod summary;
mod sums;
mod terms;
mod walk;
mod write;

use mexly_context::{Context, Error, Result};
use mexly_engine::Basis;
pub use mexly_engine::Summary;
use mexly_rules::{Cond, Conventions, Play, Rules};
use mexly_solve::ValueKind;

pub use self::compare::{Comparison, Difference};
pub(crate) use self::cursor::Cursor;
pub(crate) use self::entry::outcome_of;
pub use self::entry::{Entry, Row};
use self::formula::Formula;
pub use self::heaps::Heaps;
pub use self::layout::{Layout, Run};
pub use self::rows::Rows;
pub use self::sequence::Reading;
pub use self::spreadsheet::guard_field;
pub use self::terms::Terms;
pub use self::write::Format;
use crate::Game;

/// What a table says of each position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Column {
    /// Grundy values, canonical forms or stops, whichever the game has, and otherwise outcomes.
    #[default]
    Values,
    Outcomes,
    /// How many of a position's options are P-positions.
    PalaceNumbers,
    /// Canonical forms, of impartial and scoring games too.
    Canonical,
    /// Canonical forms without their infinitesimals.
    Reduced,
}

/// What a [`Column`] comes to in a particular game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Content {
    Grundy,
    PalaceNumbers,
    Stops,
    Outcomes,
    Canonical,
    Reduced,
}

/// A table, in the words of the command line.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// `N`, or one bound for each coordinate that has no default and no setting, as in `N,M`.
    pub to: Option<String>,
    /// Each is `NAME=VALUE` or `NAME=A..B`.
    pub settings: Vec<String>,
    pub column: Column,
    /// Lists only the P-positions.
    pub p_positions: bool,
    /// Lists only the positions at which this holds. It may read `value`.
    pub condition: Option<String>,
}

/// A checked request. Nothing is computed until it is written, totalled or compared.
#[derive(Clone)]
pub struct Table<'a> {
    game: &'a Game,
    rules: &'a Rules,
    layout: Layout,
    column: Column,
    content: Content,
    p_positions: bool,
    condition: Option<Formula<Cond>>,
}

/// How a table was computed.
#[derive(Debug, Clone)]
pub struct Report {
    pub basis: Basis,
    /// The kernel, the theorem or the proved statement.
    pub method: String,
    /// How many positions could not be settled, of those that are or might be listed.
    pub unknown: u128,
    /// Why a sequence ends before the listed positions do.
    pub shortfall: Option<String>,
}

impl<'a> Table<'a> {
    pub fn new(game: &'a Game, request: &Request, context: &Context) -> Result<Self> {
        let rules = rules_of(game)?;
        if request.column == Column::PalaceNumbers && request.p_positions {
            return Err(Error::input("a table of palace numbers cannot be limited to its P-positions")
                .help("choose by the number itself, as in --where 'value < 5'"));
        }
        let condition = request.condition.as_deref().map(|text| Formula::condition(rules, text, context));
        Ok(Self {
            game,
            rules,
            layout: Layout::new(rules, request.to.as_deref(), &request.settings, context)?,
            column: request.column,
            content: Content::of(request.column, game.ruleset().conventions())?,
            p_positions: request.p_positions,
            condition: condition.transpose()?,
        })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    fn is_filtered(&self) -> bool {
        self.p_positions || self.condition.is_some()
    }

    /// Whether entries are numbers, wherever every line of play ends.
    fn has_numbers(&self) -> bool {
        matches!(self.content, Content::Grundy | Content::PalaceNumbers)
    }

    fn has_stops(&self) -> bool {
        self.content == Content::Stops
    }

    fn has_forms(&self) -> bool {
        matches!(self.content, Content::Canonical | Content::Reduced)
    }
}

impl Content {
    fn of(column: Column, conventions: Conventions) -> Result<Self> {
        Ok(match (column, ValueKind::of(conventions)) {
            (Column::Values, ValueKind::Grundy) => Self::Grundy,
            (Column::Values, ValueKind::Score) => Self::Stops,
            (Column::Values, ValueKind::OutcomeOnly) | (Column::Outcomes, _) => Self::Outcomes,
            (Column::PalaceNumbers, _) => check_palace_numbers(conventions).map(|()| Self::PalaceNumbers)?,
            (_, ValueKind::OutcomeOnly) => {
                return Err(Error::input("the positions of this game have no canonical forms")
                    .help("those exist in scoring play, and in normal play without `win if` or `block`"));
            }
            (Column::Values | Column::Canonical, _) => Self::Canonical,
            (Column::Reduced, _) => Self::Reduced,
        })
    }
}

/// Fails if some positions could not be settled, so that a table with gaps is never taken as whole.
pub fn check_settled(unknown: u128) -> Result<()> {
    match unknown {
        0 => Ok(()),
        _ => Err(Error::too_large(format!("{unknown} of the positions could not be settled, and are unknown"))
            .help("play from them can reach endlessly many positions; a higher --time-limit searches further")),
    }
}

pub(crate) fn rules_of(game: &Game) -> Result<&Rules> {
    game.rules().ok_or_else(|| {
        Error::input("the positions of this game have no coordinates to run over")
            .help("`mexly solve` answers each one")
    })
}

pub(crate) fn check_palace_numbers(conventions: Conventions) -> Result<()> {
    if conventions.partizan || conventions.play == Play::Scoring {
        return Err(Error::input("palace numbers are for impartial games that are won or lost"));
    }
    Ok(())
}
