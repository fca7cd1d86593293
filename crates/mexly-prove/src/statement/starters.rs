//! Who wins a partizan game, as where each player loses by moving first.

use mexly_check::automatic::StarterSet;
use mexly_check::{Formula, ProvedQuantity};
use mexly_context::Player;

use super::accepted::Accepted;
use super::prose::Prose;

pub(super) fn starter_loses(player: Player) -> String {
    format!("{} loses by moving first", player.name())
}

impl Prose<'_> {
    pub(super) fn starters(self, both: &[StarterSet<Formula>; 2], system: &str) -> [String; 2] {
        Player::BOTH.map(|player| match &both[player as usize] {
            StarterSet::Formula(set) => format!("{} {}", starter_loses(player), self.set(set, system)),
            StarterSet::Automaton(automaton) => {
                let first =
                    Accepted::new(automaton, ProvedQuantity::Outcomes, system).and_then(|it| it.first_positions());
                let listed = first.map(|first| {
                    let positions =
                        Vec::from_iter(first.positions.iter().map(|position| self.notation.numbers(position)));
                    let order =
                        if first.is_symmetric && automaton.tracks > 1 { ", up to the order of the heaps," } else { "" };
                    format!("\nThe first such positions{order} are {}.", positions.join(", "))
                });
                let (position, count) = (self.notation.names(&self.glossary.coordinates), automaton.states.len());
                format!(
                    "{} exactly when an automaton of {count} states accepts the {system} digits of {position}, read \
                     from the most significant.{}",
                    starter_loses(player),
                    listed.unwrap_or_default()
                )
            }
        })
    }
}
