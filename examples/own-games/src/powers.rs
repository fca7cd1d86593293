//! A game in the rule language, with a theorem.

use mexly::catalog::{Definition, Entry};
use mexly::engine::strategies::Published;
use mexly::rules::ParameterValue;
use mexly::{Answer, Int, Question, Result};

const RULES: &str = "
game powers(n)
param base = 4
move (n - base**i) for i in 0..
";

pub const POWERS: Entry = Entry {
    summary: "Take a power of the base",
    theorem: Some(&Published(theorem)),
    ..Entry::new("powers", Definition::Rules(RULES))
};

/// Every power is 1 or -1 modulo base + 1, so the game plays like the one with only the amounts 1 and base.
fn theorem(question: Question<'_>) -> Result<Option<Answer>> {
    // A theorem tests for itself whether it applies. Where it does not, mexly works from the rules.
    let base = match question.game.rules().and_then(|rules| rules.parameter("base")) {
        Some(ParameterValue::Int(base)) if *base >= Int::from(2) => base,
        _ => return Ok(None),
    };
    question.by_grundy_values("The values of the powers of a base", |position| {
        let remainder = &position[0] % (base + Int::ONE);
        if remainder == *base && base % 2 == 0 { Int::from(2) } else { remainder % Int::from(2) }
    })
}
