//! Several heaps under one limit: Fibonacci nim on a few heaps, and power-of-two nim on any number.

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;

use super::moves::{Moves, Verdict};
use super::thresholds::Thresholds;
use super::words::{brief, either};
use super::zeckendorf::{self, Part, index_below, parts};
use super::{integer_parameter, normal_single};
use mexly_engine::{Answer, Basis, Question};

pub(super) fn answer(question: Question) -> Result<Option<Answer>> {
    let Some(position) = normal_single(question) else { return Ok(None) };
    let places: Vec<usize> = (1..position.len()).filter(|&place| !position[place].is_zero()).collect();
    match (integer_parameter(question, "factor").and_then(|factor| u8::try_from(factor).ok()), places.len()) {
        (Some(1), _) => power_of_two(question, position).map(Some),
        (Some(2), ..=2) => two_heaps(question, position, places).map(Some),
        (Some(2), 3 | 4) => few_heaps(question, position, &places),
        _ => Ok(None),
    }
}

/// A position is the limit and then the heaps.
fn after_taking(position: &[Int], place: usize, taken: &Int, factor: u8) -> Vec<Int> {
    let mut option = position.to_vec();
    option[0] = taken * factor;
    option[place] -= taken;
    option
}

fn power_of_two(question: Question, position: &[Int]) -> Result<Answer> {
    let limit = &position[0];
    let total = position[1..].iter().fold(Int::ZERO, |total, heap| total ^ heap);
    let lowest = total.trailing_zeros();
    let lowest_bit = lowest.map(|bit| Int::ONE << bit);
    let wins = lowest_bit.as_ref().is_some_and(|bit| bit <= limit);

    // An amount of b bits wins if it clears the lowest b bits of the xor, which leaves one choice.
    let mut moves = Moves::new(question);
    let widest = position[1..].iter().max().map_or(0, |largest| bit_length(largest.min(limit)));
    'widths: for width in lowest.map_or(widest, |bit| bit) + 1..=widest {
        let mask = (Int::ONE << width) - Int::ONE;
        for (place, heap) in position.iter().enumerate().skip(1) {
            if moves.are_enough()? {
                break 'widths;
            }
            let taken = (heap - (heap ^ &total)) & &mask;
            if taken <= *heap.min(limit) {
                moves.add(after_taking(position, place, &taken, 1));
            }
        }
    }
    let why = lowest_bit.map_or("The heaps xor to 0.".into(), |bit| {
        let (total, bit, reach, limit) = (brief(&total), brief(&bit), either(wins, "within", "above"), brief(limit));
        format!("The heaps xor to {total}, whose lowest bit, {bit}, is {reach} the limit of {limit}.")
    });
    let theorem = "The rule for power-of-two nim (Larsson and Rubinstein-Salzedo, arXiv:1509.08527)";
    let lines = [
        "Write the heaps in binary, and add each column without carrying.",
        "Whoever takes the lowest bit of that xor, from a heap that has it, clears the bit. The next bit is at \
         least twice as large, so it is out of the opponent's reach.",
        "Whoever takes less sets a new lowest bit, no larger than what they took, so the opponent can take it.",
    ];
    moves.into_answer(Verdict::of_outcome(wins, theorem, why), || Ok(lines.map(String::from).into()))
}

/// Searches a table of all smaller heaps. With more heaps the plain solver does better, by sorting them.
fn few_heaps(question: Question, position: &[Int], places: &[usize]) -> Result<Option<Answer>> {
    let heaps = places.iter().map(|&place| u16::try_from(&position[place]).ok()).collect::<Option<Vec<_>>>();
    let Some(heaps) = heaps.filter(|heaps| question.context.check_memory(Thresholds::bytes(heaps)).is_ok()) else {
        return Ok(None);
    };
    let thresholds = Thresholds::compute(&heaps, question.context)?;
    let limit = u16::try_from(&position[0]).unwrap_or(u16::MAX);
    let mut moves = Moves::new(question);
    for (rank, &place) in places.iter().enumerate() {
        for taken in (1..=limit).filter(|&taken| thresholds.wins(&heaps, rank, taken)) {
            moves.add(after_taking(position, place, &taken.into(), 2));
        }
    }
    let least = thresholds.least_winning(&heaps);
    let wins = least.is_some_and(|least| least <= limit.into());
    let why = least.map_or("No amount wins from these heaps, whatever the limit.".into(), |least| {
        let reach = either(wins, "within", "above");
        format!("The least amount that wins is {least}, {reach} the limit of {}.", brief(&position[0]))
    });
    let verdict = Verdict::of_outcome(wins, "A search for the least winning amounts", why);
    let explanation = "No theorem covers three or more heaps. The search found the least winning amount for all \
                       smaller heaps: a move wins if that amount is then more than twice what it took.";
    let answer = moves.into_answer(verdict, || Ok(vec![explanation.into()]))?;
    Ok(Some(Answer { basis: Basis::Search, ..answer }))
}

/// The cases of the two-heap theorem, by the smallest Zeckendorf part of the difference.
/// That is just out of reach if it is the first Fibonacci number above the limit. `steps` is min(s, d - 2).
enum Case {
    EqualHeaps,
    NoMove,
    WithinReach,
    FarOutOfReach,
    JustOutOfReach { t: usize, s: usize, d: Option<usize>, steps: usize },
}

impl Case {
    /// `first` and `second` are the two smallest parts of the heaps' difference.
    fn of(smaller: &Int, first: Option<&Part>, second: Option<usize>, limit: &Int) -> Self {
        let first = match first {
            None => return Self::EqualHeaps,
            _ if limit.is_zero() => return Self::NoMove,
            Some(first) if *limit >= first.value => return Self::WithinReach,
            Some(first) if *limit < &first.successor - &first.value => return Self::FarOutOfReach,
            Some(first) => first,
        };
        let t = first.index - 1;
        // F(t) + ... + F(t + s - 1) = F(t + s + 1) - F(t + 1).
        let s = index_below(&(smaller + &first.value)) - first.index;
        let d = second.map(|index| index - t);
        Self::JustOutOfReach { t, s, d, steps: d.map_or(s, |d| s.min(d - 2)) }
    }

    fn wins(&self) -> bool {
        matches!(self, Self::WithinReach) || matches!(self, Self::JustOutOfReach { steps, .. } if steps % 2 == 1)
    }
}

/// `places` are those of the heaps that are not empty.
fn two_heaps(question: Question, position: &[Int], mut places: Vec<usize>) -> Result<Answer> {
    let limit = &position[0];
    places.sort_by_key(|&place| std::cmp::Reverse(&position[place]));
    zeckendorf::check_size(question)?;
    let [larger, smaller] = [0, 1].map(|rank| places.get(rank).map_or(Int::ZERO, |&place| position[place].clone()));
    let difference = larger - &smaller;
    let parts: Vec<Part> = parts(&difference).collect();
    let index_at = |rank: usize| parts.get(rank).map(|part| part.index);
    let case = Case::of(&smaller, parts.first(), index_at(1), limit);

    // A winning move leaves a difference whose smallest part is more than twice the amount taken. So
    // it removes the smallest few parts, or rounds them up to one of the next two Fibonacci numbers.
    let mut moves = Moves::new(question);
    let mut prefix = Int::ZERO;
    for (rank, part) in parts.iter().enumerate().filter(|_| case.wins()) {
        if moves.are_enough()? {
            break;
        }
        prefix += &part.value;
        if prefix <= *limit && !Case::of(&smaller, parts.get(rank + 1), index_at(rank + 2), &(&prefix * 2)).wins() {
            moves.add(after_taking(position, places[0], &prefix, 2));
        }
        let next = part.next();
        for rounded in [&next, &next.next()] {
            let taken = &rounded.value - &prefix;
            let is_a_part = index_at(rank + 1).is_none_or(|above| above >= rounded.index + 2);
            if is_a_part
                && taken <= *limit.min(&smaller)
                && !Case::of(&(&smaller - &taken), Some(rounded), index_at(rank + 1), &(&taken * 2)).wins()
            {
                moves.add(after_taking(position, places[1], &taken, 2));
            }
        }
    }

    let smallest = parts.first().map_or_else(String::new, |part| brief(&part.value));
    let opening = format!("The smallest Zeckendorf part of the difference {} is {smallest}", brief(&difference));
    let why = match case {
        Case::EqualHeaps => "The heaps are equal, so every move can be copied in the other heap.".into(),
        Case::NoMove => "The limit is 0, so there is no move.".into(),
        Case::WithinReach => format!("{opening}, within the limit of {}.", brief(limit)),
        Case::FarOutOfReach => format!("{opening}, beyond the first Fibonacci number above the limit."),
        Case::JustOutOfReach { steps, .. } => {
            let parity = either(steps % 2 == 1, "odd", "even");
            format!("{opening}, just out of reach, and the count of steps that decides it, {steps}, is {parity}.")
        }
    };
    let theorem = "The two-heap theorem (Larsson and Rubinstein-Salzedo, arXiv:1509.08527)";
    let verdict = Verdict::of_outcome(case.wins(), theorem, why.clone());
    moves.into_answer(verdict, || Ok(if parts.is_empty() { vec![why] } else { explain(&case, &smaller, &difference) }))
}

fn explain(case: &Case, smaller: &Int, difference: &Int) -> Vec<String> {
    let mut lines = vec![
        format!("The difference of the heaps has the Zeckendorf sum {}.", zeckendorf::written(difference)),
        "Let F(t) be the largest Fibonacci number within the limit, and z the smallest part.".into(),
        "If z <= F(t) the player to move wins, and if z >= F(t + 2) they lose, as with one heap.".into(),
    ];
    let Case::JustOutOfReach { t, s, d, steps } = case else { return lines };
    let no_second = "There is no second part F(t + d), so d is infinite.";
    lines.extend([
        format!("Here t = {t} and z = F(t + 1), so it matters what can be taken from the smaller heap."),
        format!("That heap, {}, holds the first s = {s} terms of F(t) + F(t + 1) + ...", brief(smaller)),
        d.map_or(no_second.into(), |d| format!("The second part is F(t + d) with d = {d}.")),
        format!("The player to move wins exactly when min(s, d - 2) is odd. It is {steps}."),
    ]);
    lines
}
