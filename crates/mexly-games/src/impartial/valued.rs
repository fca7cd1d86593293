//! Turns a theorem about the Grundy values of one component into answers for sums.

use hashbrown::HashMap;
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::{Position, Sum};

use super::moves::{Moves, Verdict};
use super::words::{brief, either, listed};
use mexly_engine::{Answer, Question};

/// A sum of more components than this is explained by its values alone.
const MOST_EXPLAINED: usize = 6;

pub(super) trait Valued {
    /// The theorem knows all values, or those below some power of two. `None` is a larger one.
    fn value(&self, position: &[Int]) -> Result<Option<Int>>;

    /// Adds the options whose value is `target`, one that the theorem knows. It may lie above the
    /// position's own value, but differs from it.
    fn moves_to(&self, position: &[Int], target: &Int, moves: &mut Moves) -> Result<()>;

    fn why(&self, position: &[Int], value: Option<&Int>) -> String;

    fn explain(&self, position: &[Int], value: Option<&Int>) -> Result<Vec<String>>;

    /// The line that a component gets in the explanation of a sum.
    fn explain_in_sum(&self, position: &[Int], value: Option<&Int>) -> Option<String> {
        let label = value.map_or("A larger value".into(), |value| format!("Value {}", brief(value)));
        Some(format!("{label}: {}", self.why(position, value)))
    }
}

/// The equal components of a sum.
pub(super) struct Kind<'a> {
    /// Where the first of them stands.
    pub part: usize,
    pub position: &'a Position,
    pub copies: u128,
}

pub(super) fn kinds(sum: &Sum) -> Vec<Kind<'_>> {
    let mut kinds: Vec<Kind> = Vec::new();
    let mut places = HashMap::new();
    for (part, component) in sum.parts.iter().enumerate() {
        let place = *places.entry(&component.position).or_insert(kinds.len());
        if place == kinds.len() {
            kinds.push(Kind { part, position: &component.position, copies: 0 });
        }
        kinds[place].copies += u128::from(component.copies);
    }
    kinds
}

/// `None` outside normal play, and where two components have values beyond the theorem.
pub(super) fn answer(question: Question, game: &dyn Valued, theorem: &'static str) -> Result<Option<Answer>> {
    if !question.game.conventions().has_grundy_values() {
        return Ok(None);
    }
    let kinds = kinds(question.position);
    let values = kinds.iter().map(|kind| question.context.check().and_then(|()| game.value(kind.position)));
    let values = values.collect::<Result<Vec<_>>>()?;
    // Equal components cancel in pairs, whatever their value.
    let unpaired = || kinds.iter().zip(&values).filter(|(kind, _)| kind.copies % 2 == 1);
    let known = unpaired().filter_map(|(_, value)| value.as_ref()).fold(Int::ZERO, |total, value| total ^ value);
    let total = match unpaired().filter(|(_, value)| value.is_none()).count() {
        0 => Some(known.clone()),
        1 => None,
        _ => return Ok(None),
    };
    let wins = total != Some(Int::ZERO);

    let mut moves = Moves::new(question);
    let mut searches = Vec::new();
    for (kind, value) in kinds.iter().zip(&values).filter(|_| wins) {
        match (value, &total) {
            (Some(value), Some(total)) => searches.push((kind, value ^ total, &(value ^ total) > value)),
            (None, None) if kind.copies % 2 == 1 => searches.push((kind, known.clone(), false)),
            _ => moves.incomplete = true,
        }
    }
    // A lower value can always be reached, so those searches go first.
    searches.sort_by_key(|&(_, _, raises)| raises);
    for (kind, target, _) in searches {
        if moves.are_enough()? {
            break;
        }
        moves.turn_to(kind.part);
        game.moves_to(kind.position, &target, &mut moves)?;
    }

    let single = question.position.single();
    let why = match (single, &total) {
        (Some(position), _) => game.why(position, total.as_ref()),
        (None, Some(total)) => format!("The Grundy values of the components xor to {}.", brief(total)),
        (None, None) => "One component has a Grundy value too large for the others to cancel.".into(),
    };
    let verdict = Verdict { wins, grundy: total.clone(), theorem, why };
    let explain = || match single {
        Some(position) => game.explain(position, total.as_ref()),
        None => Ok(explain_sum(game, &kinds, &values, total.as_ref())),
    };
    moves.into_answer(verdict, explain).map(Some)
}

fn explain_sum(game: &dyn Valued, kinds: &[Kind], values: &[Option<Int>], total: Option<&Int>) -> Vec<String> {
    let explained = kinds.iter().zip(values).filter(|_| kinds.len() <= MOST_EXPLAINED);
    let mut lines = Vec::from_iter(explained.filter_map(|(kind, it)| game.explain_in_sum(kind.position, it.as_ref())));
    if kinds.iter().any(|kind| kind.copies > 1) {
        lines.push("Equal components cancel in pairs: a move in one can be copied in the other.".into());
    }
    let Some(total) = total else {
        lines.push("One component has an option of each smaller value. Move it to the xor of the others.".into());
        return lines;
    };
    let unpaired = kinds.iter().zip(values).filter(|(kind, _)| kind.copies % 2 == 1);
    lines.extend(explain_xor(&unpaired.filter_map(|(_, value)| value.as_ref()).collect::<Vec<_>>(), total));
    lines
}

/// Bouton's argument, with the binary columns where they fit on a screen.
pub(super) fn explain_xor(values: &[&Int], total: &Int) -> Vec<String> {
    let width = values.iter().map(|value| bit_length(value)).max().unwrap_or(0).max(1);
    let mut lines = Vec::new();
    if width <= 64 && (1..=20).contains(&values.len()) {
        lines.push("Write the values in binary, and add each column without carrying:".into());
        lines.extend(values.iter().map(|value| format!("  {value:0width$b}  {value}")));
        lines.extend([format!("  {}", "-".repeat(width)), format!("  {total:0width$b}  {total}")]);
    } else if !values.is_empty() {
        lines.push(format!("{} = {}.", listed(values.iter().map(|value| brief(value)), " xor "), brief(total)));
    }
    let lost = "The xor is 0. Every move changes one value and so the xor, and the opponent can make it 0 again.";
    let won =
        "The xor is not 0. Choose a value that has its highest bit, and lower that value to the xor of the others.";
    lines.push(either(total.is_zero(), lost, won).into());
    lines
}
