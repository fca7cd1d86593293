//! From the parameters as typed to a game.

use std::ops::RangeInclusive;

use mexly_context::{Context, Error, Result};
use mexly_rules::{Argument, parse_number};

use super::board::{Goal, Hanoi};
use super::weights::Weights;

const MOST_DISKS: usize = 1_000_000;
const MOST_PEGS: usize = 100;

pub const PARAMETERS: &[(&str, &str)] = &[("disks", "3"), ("pegs", "3"), ("ending", "1"), ("weights", "none")];

impl Hanoi {
    /// `arguments` are those of [`PARAMETERS`], in that order.
    pub(super) fn new(arguments: &[Argument], misere: bool, context: &Context) -> Result<Self> {
        let [disks, pegs, ending, weights] = std::array::from_fn(|index| arguments[index].value.trim());
        let disks = count("disks", disks, 1..=MOST_DISKS, context)?;
        let pegs = count("pegs", pegs, 3..=MOST_PEGS, context)? as u8;
        let (peg, largest_must_move) = match ending.to_ascii_uppercase().trim_start_matches("EC") {
            "1" => (Some(3), false),
            "2" => (Some(1), true),
            "3" => (Some(1), false),
            "4" => (None, true),
            "5" => (None, false),
            _ => {
                return Err(Error::input(format!("there is no ending `{ending}`"))
                    .help("the endings are 1 to 5; `mexly games hanoi` describes them"));
            }
        };
        if disks == 1 && peg == Some(1) {
            return Err(Error::input("endings 2 and 3 need at least two disks: one disk alone has no legal move")
                .help("add a disk, or use ending 1, 4 or 5"));
        }
        let weights = (weights != "none").then(|| Weights::parse(weights)).transpose()?;
        if weights.is_some() && pegs != 3 {
            return Err(Error::input("weights are for three pegs").help("leave out either the pegs or the weights"));
        }
        if weights.is_some() && misere {
            return Err(Error::input("a scoring game has no misere form").help("negate the weights instead"));
        }
        Ok(Self { disks, pegs, goal: Goal { peg, largest_must_move }, weights, misere, arguments: arguments.into() })
    }

    /// Each parameter's name, and its value as it was typed.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        PARAMETERS.iter().zip(&self.arguments).map(|(&(name, _), given)| (name, given.value.trim()))
    }
}

fn count(name: &str, text: &str, allowed: RangeInclusive<usize>, context: &Context) -> Result<usize> {
    let number = parse_number(text, name, context)?;
    if number < (*allowed.start()).into() {
        return Err(Error::input(format!("{name} must be at least {}, not {text}", allowed.start())));
    }
    let number = usize::try_from(number).ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| Error::too_large(format!("Hanoi can have at most {} {name}", allowed.end())))
}
