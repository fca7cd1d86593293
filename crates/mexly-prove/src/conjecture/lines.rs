//! Finds the lines through the origin that the P-positions of a game of two heaps stay close to.

use mexly_check::{Formula, ProvedQuantity, Statement};
use mexly_context::{Context, Result};
use mexly_numbers::{Int, Quadratic};
use mexly_rules::Rules;

use crate::Finding;
use crate::fit::factor;
use crate::learn::LearningTable;
use crate::limits::within_reach;
use crate::statement::Glossary;

/// The largest of these tables that is within reach is used.
const SIDES: [u32; 3] = [256, 1024, 4096];
const MOST_LINES: usize = 6;
/// Each line has at least so many far P-positions.
const FEWEST_MEMBERS: usize = 16;
/// They are no farther from it than one part in so many of the table's side.
const PARTS_OF_SIDE: i64 = 50;
/// Slopes are in thousandths. A wider gap between those of far P-positions parts two lines.
const UNIT: i64 = 1000;
const WIDEST_GAP: i64 = 30;
const STEEPEST: i64 = 12;
const LARGEST_DENOMINATOR: i64 = 6;
const RADICANDS: [i64; 5] = [5, 2, 3, 13, 17];

/// `larger` is about `slope` times the other coordinate.
struct Line {
    larger: usize,
    slope: Quadratic,
    /// That product, rounded down, with `@` for the coordinate.
    text: String,
}

impl Line {
    fn distance(&self, point: &[i64; 2]) -> i64 {
        let on_line = i64::try_from(self.slope.floor_times(&point[1 - self.larger].into()));
        on_line.map_or(i64::MAX, |on_line| (point[self.larger] - on_line).abs())
    }
}

/// An observation, if the P-positions are thin and have such lines.
pub fn near_lines(rules: &Rules, context: &Context) -> Result<Option<Finding>> {
    let mut largest = None;
    for side in SIDES {
        match within_reach(LearningTable::compute(rules, ProvedQuantity::Outcomes, side, &[], context))? {
            Some(table) if table.members().count() <= MOST_LINES * 2 * side as usize => largest = Some(table),
            Some(_) => return Ok(None),
            None => break,
        }
    }
    let Some(table) = largest else { return Ok(None) };
    let (side, glossary) = (table.side as i64, Glossary::of(rules)?);
    // The rules may have given these names another meaning.
    if glossary.has("abs") || glossary.has("floor") {
        return Ok(None);
    }
    let points = Vec::from_iter(table.members().map(|point| [point[0], point[1]].map(i64::from)));
    let Some(lines) = lines(&points, side, &glossary) else { return Ok(None) };
    let distance = points.iter().filter_map(|point| lines.iter().map(|line| line.distance(point)).min()).max();
    let Some(distance) = distance.filter(|&distance| distance <= side / PARTS_OF_SIDE) else { return Ok(None) };
    let names = &glossary.coordinates;
    let is_near = |Line { larger, text, .. }: &Line| {
        format!("abs({} - {}) <= {distance}", names[*larger], text.replace('@', &names[1 - larger]))
    };
    let statement = Statement::LosesOnlyWhere(Formula::parse(&Vec::from_iter(lines.iter().map(is_near)).join(" or "))?);
    let obstacle = "The lines are fitted to that table, and the P-positions may stray farther beyond it.".into();
    let checked_to = table.side - 1;
    Ok(Some(Finding::Observed { statement, checked_to, tested: table.positions_within(checked_to), obstacle }))
}

fn lines(points: &[[i64; 2]], side: i64, glossary: &Glossary) -> Option<Vec<Line>> {
    // It rises from the first axis to the second, and is 0 on the diagonal.
    let tilt = |&[x, y]: &[i64; 2]| (y - x) * UNIT / x.max(y);
    let mut far = Vec::from_iter(points.iter().copied().filter(|point| point[0].max(point[1]) >= side / 3));
    far.sort_by_key(tilt);
    let groups = Vec::from_iter(far.chunk_by(|a, b| tilt(b) - tilt(a) <= WIDEST_GAP));
    let is_sound = (1..=MOST_LINES).contains(&groups.len()) && groups.iter().all(|group| group.len() >= FEWEST_MEMBERS);
    is_sound.then(|| groups.iter().rev().map(|group| line_through(group, glossary)).collect())?
}

/// A slope with a name if it does about as well as the one that is measured.
fn line_through(points: &[[i64; 2]], glossary: &Glossary) -> Option<Line> {
    let totals = [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<i64>());
    let larger = usize::from(totals[1] >= totals[0]);
    let measured = (totals[larger] * UNIT * 2).checked_div(totals[1 - larger]).map(|twice| (twice + 1) / 2)?;
    let share = |over: i64| Quadratic::from(Int::from(over)).reciprocal();
    let rational = |times: i64, over: i64| {
        let product = if times == 1 { "@".into() } else { format!("{times}*@") };
        let text = if over == 1 { product } else { format!("{product}/{over}") };
        Some(Line { larger, slope: share(over)?.scaled(&times.into()), text })
    };
    let irrational = |(radicand, over): (i64, i64)| {
        let root = Quadratic::sqrt(&radicand.into())?;
        let whole = (measured * over - i64::try_from(root.floor_times(&UNIT.into())).ok()? + UNIT / 2).div_euclid(UNIT);
        let slope = root.plus(&Int::from(whole).into())?.times(&share(over)?)?;
        Some(Line { larger, text: format!("floor(@*{})", factor(&slope, glossary)), slope })
    };
    let farthest = |line: &Line| points.iter().map(|point| line.distance(point)).max();
    let fitted = rational(measured, UNIT).filter(|_| measured <= STEEPEST * UNIT)?;
    let fractions = (1..=LARGEST_DENOMINATOR).filter_map(|over| rational((measured * over + UNIT / 2) / UNIT, over));
    let roots = RADICANDS.into_iter().flat_map(|radicand| [(radicand, 1), (radicand, 2)]).filter_map(irrational);
    let most = farthest(&fitted).map(|distance| distance + 1);
    fractions.chain(roots).find(|line| farthest(line) <= most).or(Some(fitted))
}
