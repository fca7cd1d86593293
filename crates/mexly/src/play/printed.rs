//! Moves as mexly prints them, and their parts when they are typed back.

use mexly_numbers::Int;
use mexly_rules::{Move, Sum};

use super::advice::HINT_LEADS;
use super::{Match, Turn};

const SCORE: &str = ", and score ";

/// A typed move, taken apart. Letter case is kept, since the names of coordinates have one.
pub(super) struct TypedMove<'a> {
    /// Without its score and its full stop.
    pub text: &'a str,
    /// What precedes the position. It is empty in `to 3 5`.
    pub action: &'a str,
    /// The position after `to` or `leaving`.
    pub result: Option<&'a str>,
    score: Option<Int>,
}

impl TypedMove<'_> {
    pub fn allows_score(&self, option: &Move) -> bool {
        self.score.as_ref().is_none_or(|score| *score == option.score)
    }
}

impl Match<'_> {
    /// A sentence that may end in a position.
    pub fn sentence(self, beginning: &str, end: &str) -> String {
        format!("{beginning} {end}{}", if self.ends_in_picture(end) { "" } else { "." })
    }

    /// After a picture of a board, a full stop is one more cell.
    fn ends_in_picture(self, text: &str) -> bool {
        self.game.rules().is_none() && !text.ends_with(|last: char| last.is_ascii_digit())
    }

    /// A move as it follows "I" or "You".
    pub(super) fn tell(self, turn: &Turn, chosen: &Move) -> String {
        self.tell_as(self.action(turn, &chosen.to), chosen)
    }

    pub(super) fn tell_as(self, action: Option<String>, chosen: &Move) -> String {
        let to = self.show(&chosen.to);
        let score = if chosen.score.is_zero() { String::new() } else { format!("{SCORE}{}", chosen.score) };
        match action {
            Some(action) => format!("{action}, leaving {to}{score}"),
            None => format!("move to {to}{score}"),
        }
    }

    /// The game's own words for the move to `option`.
    pub fn action(self, turn: &Turn, option: &Sum) -> Option<String> {
        self.game.ruleset().describe_move(&turn.position, option, turn.mover)
    }

    pub(super) fn take_apart(self, line: &str) -> TypedMove<'_> {
        let line = HINT_LEADS.iter().find_map(|lead| line.trim().strip_prefix(lead)).unwrap_or(line);
        // `solve` also names the blocks, which are asked for once the move is made.
        let line = line.split_once("; then block ").map_or(line, |(played, _)| played).trim().trim_end_matches('!');
        let bare = line.trim_end_matches('.');
        let line = if self.ends_in_picture(bare) { line } else { bare };
        let scored = line.rsplit_once(SCORE).and_then(|(text, score)| Some((text, Some(score.parse().ok()?))));
        let (text, score) = scored.unwrap_or((line, None));
        let lower = text.to_ascii_lowercase();
        let prefix = ["move to ", "go to ", "to ", "leave "].into_iter().find(|prefix| lower.starts_with(prefix));
        let (action, result) = match (prefix, lower.find("leaving ")) {
            (Some(prefix), _) => ("", Some(&text[prefix.len()..])),
            (_, Some(at)) => (text[..at].trim_end_matches([',', ' ']), Some(&text[at + "leaving ".len()..])),
            _ => (text, None),
        };
        TypedMove { text, action, result, score }
    }
}
