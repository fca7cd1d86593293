//! The steps of a proof that a person can follow. Each text is in the rule language.
//!
//! A position is *good* if it meets the condition that the argument is about. The good positions come in
//! *kinds*, each with a condition of its own, and steps name those by their numbers.

use super::PrimeFactor;

/// Shows that the player to move loses exactly at the good positions.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Argument {
    /// Facts of arithmetic that the steps lean on. They hold everywhere.
    pub identities: Vec<String>,
    /// Every move lowers this list in dictionary order.
    pub rank: Vec<String>,
    /// Holds exactly where play is over and the player to move has lost. `None` if that is nowhere.
    pub lost: Option<String>,
    /// Likewise where they have won.
    pub won: Option<String>,
    /// At each good position where play goes on, and for each move, the first of its exits that applies is true.
    pub exits: Vec<Exit>,
    /// At each other position where play goes on, the first of these that applies leads to a good one.
    pub replies: Vec<Reply>,
}

/// Why no move by one rule leads from certain good positions to a good one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exit {
    /// An index into the moves of the rules.
    pub rule: usize,
    /// If there are any, only the move with these values for the rule's variables is meant.
    pub amounts: Vec<String>,
    /// It applies to the positions of that kind that meet `when`. Either may be left open.
    pub kind: Option<usize>,
    pub when: Option<String>,
    /// Hold before the move.
    pub facts: Vec<String>,
    /// Every move makes these changes. If there are any, so little is enough to leave the good positions. If there are
    /// none, and no `after` either, then there is no move.
    pub changes: Vec<Change>,
    /// If there are any, one for each kind, which holds after the move and at no position of that kind.
    pub after: Vec<String>,
}

/// Ranges of numbers. Each includes the ends that it has.
pub type Spread = Vec<[Option<i64>; 2]>;

/// What a move does to a quantity.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// After the move it has the value that `value` had before.
    Becomes { quantity: String, value: String },
    /// Its old value less its new one, or the remainder of that, lies in `by`.
    Falls { quantity: String, modulus: Option<i64>, by: Spread },
}

/// A move to a good position.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// Where it applies. `None` means everywhere.
    pub when: Option<String>,
    /// Hold before the move.
    pub facts: Vec<String>,
    pub rule: usize,
    /// The value of each variable of the rule's loops, or of none.
    pub amounts: Vec<String>,
    /// In place of amounts and a target: the rule's one variable is a prime factor of this kind, whichever it is.
    pub factor: Option<PrimeFactor>,
    pub target: Vec<String>,
    /// Of the target.
    pub kind: usize,
}
