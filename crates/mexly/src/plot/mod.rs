//! Pictures of games: boards, scatter plots, graphs and thermographs, as PNG or SVG.

mod board;
mod difference;
mod draw;
mod geometry;
mod graphs;
mod marks;
mod scatter;
mod scheme;
mod tally;
mod values;

use mexly_context::{Context, Error, Result};
use mexly_rules::octal_rules;
use mexly_solve::ValueKind;

use self::draw::Text;
pub use self::draw::{Area, Picture};
use self::geometry::Projection;
pub use self::graphs::{automaton, moves};
use self::marks::Source;
pub use self::values::{thermograph, tree};
use crate::Game;
use crate::catalog::hanoi::Hanoi;
use crate::catalog::{self, Definition};
use crate::table::{Layout, Run};

/// Past this many cells a heat map shows no more than the P-positions do, and costs far more.
const MOST_CELLS_OF_A_HEAT_MAP: u128 = 2001 * 2001;
/// With fewer blocked options, the P-positions are the better picture.
const LEAST_BLOCK_FOR_PALACES: u64 = 9;
/// Past this many cells, the colours of palace numbers blend into one.
const MOST_CELLS_OF_PALACES: u128 = 5001 * 5001;
/// A longer value is cut short in a title, so that what follows it still shows.
const LONGEST_VALUE: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Grundy values, or stops in scoring play.
    Values,
    Outcomes,
    /// How many options are P-positions, less the number that wins a blocking game.
    PalaceNumbers,
}

/// A picture of a table.
#[derive(Clone, Default)]
pub struct Request {
    /// The bounds, as for [`crate::table::Request`].
    pub to: Option<String>,
    /// Each is `NAME=VALUE` or `NAME=A..B`.
    pub settings: Vec<String>,
    /// Chosen to suit the game if it is `None`.
    pub view: Option<View>,
    /// Sets the heaps of a one-heap game in rows of this length.
    pub fold: Option<u64>,
    /// Moves the origin from the bottom to the top, or back.
    pub flip: bool,
    pub versus: Option<Versus>,
    pub sheet: Sheet,
}

/// A second game, to show where the two agree.
#[derive(Clone)]
pub struct Versus {
    pub game: Game,
    /// How far its board is moved along each run. By default, blocking games are lined up.
    pub shift: Option<Vec<i64>>,
}

/// The size of a picture.
#[derive(Debug, Clone, Copy)]
pub struct Sheet {
    /// The longer side of the chart within its axes, in CSS pixels. Text is about 12 of them high.
    pub side: u16,
    /// The same length in the pixels of a PNG. By default, a whole number of pixels to a cell.
    pub pixels: Option<u16>,
    pub has_heading: bool,
}

pub struct Chart {
    pub picture: Picture,
    pub view: View,
    /// The positions that are drawn, which may be fewer than were asked for.
    pub layout: Layout,
    /// `None` for a picture of several layers.
    pub frame: Option<Frame>,
    /// How many positions could not be settled.
    pub unknown: u128,
}

/// Where a chart's positions lie, so that a front end can point at them.
#[derive(Debug, Clone)]
pub struct Frame {
    /// Columns of equal width fill this area, and so do rows.
    pub area: Area,
    /// The one across and, if there are two, the one up.
    pub runs: Vec<Run>,
    /// Each row holds this many heaps, and starts at a multiple of it.
    pub fold: Option<u64>,
    pub origin_at_top: bool,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { side: 560, pixels: None, has_heading: true }
    }
}

impl Sheet {
    fn check(self) -> Result<Self> {
        if !(100..=4000).contains(&self.side) || !(100..=8000).contains(&self.pixels.unwrap_or(100)) {
            return Err(Error::input("a picture's size must be from 100 to 8000 pixels"));
        }
        Ok(self)
    }

    /// An empty picture, for drawings that have no cells to align with pixels.
    fn picture(self) -> Result<Picture> {
        Ok(Picture::new(self.check()?.pixels.map_or(2.0, |pixels| f32::from(pixels) / f32::from(self.side))))
    }

    fn head(self, picture: &mut Picture, title: &str, subtitle: &str, left: f32) {
        picture.describe(title, subtitle);
        if self.has_heading {
            picture.heading(title, subtitle, left);
        }
    }
}

/// Draws the positions that `request` covers.
pub fn chart(game: &Game, request: &Request, context: &Context) -> Result<Chart> {
    request.sheet.check()?;
    let mut layout = Layout::new(crate::table::rules_of(game)?, request.to.as_deref(), &request.settings, context)?;
    let view = choose_view(game, request.view, &layout)?;
    let is_plain = request.fold.is_none() && request.versus.is_none();
    if layout.runs.len() == 1 && view != View::Outcomes && is_plain {
        if let Some(chart) = scatter::draw(&Source { game, layout: &layout, view }, request.sheet, context)? {
            return Ok(chart);
        }
        return chart(game, &Request { view: Some(View::Outcomes), ..request.clone() }, context);
    }
    let other = request.versus.as_ref().map(|versus| difference::Other::align(game, versus, &mut layout, view));
    let mut other = other.transpose()?;
    let projection = Projection::new(&mut layout, request.fold)?;
    other.iter_mut().for_each(|other| other.follow(&layout));
    match board::draw(&Source { game, layout: &layout, view }, other.as_ref(), &projection, request, context)? {
        Some(chart) => Ok(chart),
        // Play can go on for ever, so not every position has a value.
        None => chart(game, &Request { view: Some(View::Outcomes), ..request.clone() }, context),
    }
}

fn choose_view(game: &Game, asked: Option<View>, layout: &Layout) -> Result<View> {
    let conventions = game.ruleset().conventions();
    let has_values = ValueKind::of(conventions).is_numeric();
    let is_small = layout.runs.len() == 1 || layout.region.cell_count() <= MOST_CELLS_OF_A_HEAT_MAP;
    match asked {
        Some(View::Values) if !has_values => {
            Err(Error::input("this game has neither Grundy values nor stops to draw").help("draw its --outcomes"))
        }
        Some(View::PalaceNumbers) => crate::table::check_palace_numbers(conventions).map(|()| View::PalaceNumbers),
        Some(view) => Ok(view),
        None if conventions.block >= LEAST_BLOCK_FOR_PALACES
            && !conventions.partizan
            && layout.runs.len() > 1
            && layout.region.cell_count() <= MOST_CELLS_OF_PALACES =>
        {
            Ok(View::PalaceNumbers)
        }
        None => Ok(if has_values && is_small { View::Values } else { View::Outcomes }),
    }
}

/// The game's name with its parameters, and the coordinates that are held fixed.
fn title(game: &Game, layout: Option<&Layout>) -> String {
    let name = if is_edited(game) { format!("{} (edited)", game.name()) } else { game.name().to_owned() };
    let parameters = game.rules().into_iter().flat_map(|rules| &rules.parameters).map(|own| (&*own.name, &*own.text));
    let parameters = parameters.chain(Hanoi::of(game.ruleset()).into_iter().flat_map(Hanoi::parameters));
    let parameters = parameters.map(|(name, value)| format!("{name} = {}", Text::shorten(value, LONGEST_VALUE)));
    let misere = game.settings().misere.then(|| "misère".to_owned());
    let fixed = layout.into_iter().flat_map(Layout::fixed_values);
    [name].into_iter().chain(parameters).chain(misere).chain(fixed).collect::<Vec<_>>().join(", ")
}

/// Whether rules bear the name of a catalog game or an octal code, but do not read as that game's do.
fn is_edited(game: &Game) -> bool {
    let Some(rules) = game.rules() else { return false };
    let code = rules.name.strip_prefix("octal_").map(|code| code.replace('_', "."));
    let original = match catalog::find(&rules.name).map(|entry| &entry.definition) {
        Ok(Definition::Rules(text)) => Some((*text).to_owned()),
        Ok(Definition::Native(_)) => return true,
        Err(_) => code.and_then(|code| octal_rules(&code).ok()),
    };
    let words = |text: &str| {
        let statements = text.lines().filter_map(|line| line.split('#').next());
        statements.flat_map(|line| line.split([' ', '\t', ';'])).collect::<String>()
    };
    original.is_some_and(|original| words(&original) != words(&rules.source.text))
}

/// How far along a run's cells the middle of one lies, from 0 to 1.
fn share_of(run: Run, number: i128) -> f32 {
    (((number - i128::from(run.first)) as f64 + 0.5) / run.count() as f64) as f32
}
