//! Building Nim: Bouton's rule for the second stage, and what is known about the first.

use mexly_context::{Error, Result};
use mexly_numbers::Int;

use super::building_search::BuildingSearch;
use super::moves::{Moves, Verdict};
use super::normal_single;
use super::valued::explain_xor;
use super::words::{brief, either};
use mexly_engine::{Answer, Basis, Question};

const THEOREM: &str = "The theorems of Building Nim (Duchene, Dufour, Heubach and Larsson, arXiv:1502.04068)";
const GOAL: &str = "Whoever opens the Nim stage wins exactly when the stacks then xor to something other than 0.";
const MANY_STACKS: &str = "With an odd number of five or more stacks, the second player wins up to that many tokens.";
const FIVE_STACKS: &str = "With five stacks, the second player wins only up to 8 tokens.";

/// A position is the number of unplaced tokens and then the stacks.
pub(super) fn answer(question: Question) -> Result<Option<Answer>> {
    let Some(position) = normal_single(question).filter(|position| position.len() > 1) else { return Ok(None) };
    let (unplaced, stacks) = (&position[0], &position[1..]);
    if unplaced.is_zero() {
        return nim_stage(question, position).map(Some);
    }
    let Some((wins, why, reason)) = known_case(unplaced, stacks) else { return building_stage(question, position) };
    // In each known case that is won, every move wins.
    let mut moves = Moves::new(question);
    for place in (1..position.len()).filter(|_| wins) {
        if moves.are_enough()? {
            break;
        }
        moves.add(after_placing(position, place));
    }
    moves.into_answer(Verdict::of_outcome(wins, THEOREM, why), || Ok(vec![GOAL.into(), reason.into()])).map(Some)
}

fn after_placing(position: &[Int], place: usize) -> Vec<Int> {
    let mut option = position.to_vec();
    option[0] -= Int::ONE;
    option[place] += Int::ONE;
    option
}

fn nim_stage(question: Question, position: &[Int]) -> Result<Answer> {
    let total = position.iter().fold(Int::ZERO, |total, stack| total ^ stack);
    let mut moves = Moves::new(question);
    for (place, stack) in position.iter().enumerate().filter(|(_, stack)| (*stack ^ &total) < **stack) {
        if moves.are_enough()? {
            break;
        }
        let mut option = position.to_vec();
        option[place] = stack ^ &total;
        moves.add(option);
    }
    let why = format!("All tokens are placed, so this is Nim, and the stacks xor to {}.", brief(&total));
    let theorem = "The theory of Nim (Bouton, 1901)";
    let verdict = Verdict { wins: !total.is_zero(), grundy: Some(total.clone()), theorem, why };
    moves.into_answer(verdict, || Ok(explain_xor(&position[1..].iter().collect::<Vec<_>>(), &total)))
}

/// Whether the player to move wins, the case in a sentence, and the reason for it.
fn known_case(unplaced: &Int, stacks: &[Int]) -> Option<(bool, String, &'static str)> {
    let placed: Int = stacks.iter().sum();
    let opens = unplaced % 2u8 == 0;
    let opener = either(opens, "the player to move", "the opponent");
    if (&placed + unplaced) % 2u8 == 1 {
        let why = format!("The number of tokens is odd, and {opener} will open the Nim stage.");
        let reason = "An odd number of stacks will be odd, so the xor is not 0, however the tokens fall.";
        return Some((opens, why, reason));
    }
    if stacks.len() == 1 {
        let why = format!("There is one stack, and {opener} will open the Nim stage.");
        return Some((opens, why, "A single stack is taken whole."));
    }
    let mut sorted: Vec<&Int> = stacks.iter().collect();
    sorted.sort_unstable();
    if sorted.chunks(2).all(|pair| pair.get(1) == Some(&pair[0])) {
        let why = "The stacks pair off into equal heights, and an even number of tokens is left.".into();
        return Some((false, why, "The opponent answers each token on the twin stack, so the xor ends at 0."));
    }
    if !placed.is_zero() {
        return None;
    }
    let start = format!("The game starts with {} tokens and {} stacks", brief(unplaced), stacks.len());
    let (wins, case, reason) = match stacks.len() {
        3 => {
            let wins = !((unplaced + 2u8) & (unplaced + 1u8)).is_zero();
            let case = either(wins, "that is not 2 below a power of two", "that is 2 below a power of two");
            (wins, case, "With three stacks, the second player can force xor 0 only from 2, 6, 14, 30, ... tokens.")
        }
        count if *unplaced <= (count + 3).into() => (false, "the tokens exceed the stacks by at most 3", MANY_STACKS),
        5 => (true, "five stacks are won from 10 tokens on", FIVE_STACKS),
        _ => return None,
    };
    Some((wins, format!("{start}, and {case}."), reason))
}

/// Searches the first stage alone, and judges its end by the xor. The number of tokens is even.
fn building_stage(question: Question, position: &[Int]) -> Result<Option<Answer>> {
    let numbers = position.iter().map(u32::try_from).collect::<Result<Vec<_>, _>>().ok();
    let tokens = numbers.iter().flatten().copied().map(u64::from).sum();
    let (Some(numbers), Ok(mut search)) = (numbers, BuildingSearch::new(tokens, position.len() - 1, question.context))
    else {
        return check_reach(&position[0], position.len() - 1, question).map(|()| None);
    };
    let (mut moves, mut wins) = (Moves::new(question), false);
    for place in 1..position.len() {
        let mut stacks = numbers[1..].to_vec();
        stacks[place - 1] += 1;
        if !search.mover_wins(&stacks)? {
            wins = true;
            moves.add(after_placing(position, place));
        }
    }
    let player = either(wins, "The player to move", "The opponent");
    let xor = either(wins == (numbers[0] % 2 == 0), "something other than 0", "0");
    let why = format!("{player} can make the stacks xor to {xor} when the last token is placed.");
    let method = "A search of the building stage, with Bouton's rule for the Nim stage";
    let searched =
        format!("No theorem covers this position. The search settled {} ways to stack tokens.", search.settled());
    let answer = moves.into_answer(Verdict::of_outcome(wins, method, why), || Ok(vec![GOAL.into(), searched]))?;
    Ok(Some(Answer { basis: Basis::Search, ..answer }))
}

/// Refuses a building stage that the plain solver, which stores all its positions, could not hold.
fn check_reach(unplaced: &Int, stacks: usize, question: Question) -> Result<()> {
    // Up to u tokens go on any s of the stacks in at least C(u + s, s)/s! ways that differ in more than order.
    let unplaced = u128::from(u32::try_from(unplaced).unwrap_or(u32::MAX));
    let used = (1..=stacks as u128).take_while(|&s| s * s <= unplaced + s);
    let ways = used.fold(1u128, |ways, s| ways.saturating_mul(unplaced + s) / (s * s));
    question.context.check_memory(ways.saturating_mul((stacks * size_of::<Int>()) as u128)).map_err(|_| {
        let most = BuildingSearch::MOST_SIZE;
        Error::too_large("no theorem covers this position, and its building stage is too large to search")
            .help(format!("the search is quick where half the tokens and the stacks add up to at most {most}"))
    })
}
