//! What the P-positions of a game [`with_turns`](super::family::with_turns) say of the partizan game itself.

use mexly_context::{ByPlayer, Player};
use mexly_rules::{Relation, Rules};

use super::machine::Machine;
use super::proof::{Description, StarterSet};
use super::reader::TrackSum;
use super::statements::ProvedAnswer;
use super::stored::load;
use crate::{Claim, Verdict, ensure};

/// Verifies the claim, or else the description. Returns whether that is about no position.
pub fn check(
    turns: &ProvedAnswer<'_>,
    rules: &Rules,
    claim: Option<&Claim>,
    description: &Description,
) -> Verdict<bool> {
    let (reader, builder) = (turns.reader, turns.reader.builder);
    let (here, turn) = turns.here.split_at(rules.coordinates.len());
    let by_starter = |machine: &Machine| {
        ByPlayer::try_from_fn(|player| {
            let starts = reader.compare(&TrackSum::of(turn[0]), Relation::Equal, &TrackSum::number(player as u8))?;
            Verdict::Ok(builder.exists(turn, &builder.and(machine, &starts)?)?)
        })
    };
    let for_both = |ByPlayer([left, right]): &ByPlayer<Machine>| builder.and(left, right);
    let (domain, losing) = (&for_both(&by_starter(turns.domain)?)?, by_starter(turns.losing)?);
    let truth = |losing| ProvedAnswer { rules, here, domain, losing, ..*turns };
    let p_positions = for_both(&losing)?;
    if let Some(claim) = claim {
        return Ok(truth(&p_positions).check_claim(claim)?.is_empty());
    }
    let is_only_starters = *description == Description { starters: description.starters.clone(), ..Default::default() };
    ensure!(is_only_starters && description.starters.is_some(), "a partizan game needs a condition for each player");
    for (player, set) in Player::BOTH.into_iter().zip(description.starters.iter().flatten()) {
        match set {
            StarterSet::Formula(formula) => {
                let stated = Description { losing: Some(formula.clone()), ..Default::default() };
                truth(&losing[player]).check_description(&stated)?;
            }
            StarterSet::Automaton(stored) => {
                let is_right =
                    stored.tracks == here.len() && builder.is_same(&load(stored, builder)?, &losing[player])?;
                ensure!(is_right, "the automaton for where {} loses is wrong", player.name());
            }
        }
    }
    Ok(domain.is_empty())
}
