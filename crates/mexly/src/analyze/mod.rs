//! Rules in, theorem out: finds a game's pattern, proves it, and has the proof checked.
//!
//! ```
//! use mexly::analyze::{Request, Status, analyze};
//! use mexly::{Context, Game};
//!
//! let context = Context::default();
//! let game = Game::new("game g(n); move (n - k) for k in {1, 4}", Default::default(), &context)?;
//! let analysis = analyze(&game, &Request::default(), &context)?;
//! assert_eq!(analysis.status, Status::Proved);
//! assert!(analysis.statement.starts_with("The player to move loses exactly when n % 5 is 0 or 2."));
//! # Ok::<(), mexly::Error>(())
//! ```

mod analysis;
mod bounds;
mod claim;
mod effort;
mod methods;
mod ruling;
mod scan;
mod uses;

pub use analysis::{Analysis, Status};
use mexly_check::layers::is_n_heap_wythoff;
use mexly_check::periodic::Measure;
pub use mexly_check::{Claim, ProvedQuantity};
use mexly_context::{Context, Error, Result};
pub use mexly_prove::statement::Hypotheses;
use mexly_rules::Rules;
use mexly_solve::long::Splitting;
use mexly_solve::resume::begin_parts;
pub use ruling::{Ruling, check_certificate};
use serde::{Deserialize, Serialize};
pub use uses::{answer_by_proof, count_by_proof};

use self::effort::Effort;
use self::methods::Prover;
use crate::Game;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Request {
    /// What to prove or refute, instead of looking for a pattern.
    pub claim: Option<Claim>,
    /// `None` looks for values, and settles for outcomes.
    pub about: Option<ProvedQuantity>,
}

/// Takes about half a minute at most, or with a patient `context` as long as that allows. Running
/// out of time or memory is no error: the analysis says how far it got.
pub fn analyze(game: &Game, request: &Request, context: &Context) -> Result<Analysis> {
    let Some(rules) = game.rules() else {
        let obstacle = "This game is not written in the rule language, which is what proofs are made from.";
        return Ok(Analysis::nothing(ProvedQuantity::Outcomes, None, Some(obstacle.into())));
    };
    let wants_values =
        request.about == Some(ProvedQuantity::Values) || request.claim.iter().any(|claim| claim.value.is_some());
    if wants_values && Measure::of(rules, ProvedQuantity::Values).is_none() {
        return Err(no_values(rules));
    }
    if request.claim.is_none() && is_n_heap_wythoff(rules) {
        let obstacle = "No one pattern is known for N-heap Wythoff. `--layers M` proves it layer by layer.";
        return Ok(Analysis::nothing(ProvedQuantity::Outcomes, None, Some(obstacle.into())));
    }
    // The splitting kernel has the file to itself, so that `table` can share it.
    if context.checkpoint().is_some() && Splitting::recognise(rules, context)?.is_none() {
        begin_parts(rules, context)?;
    }
    let effort = Effort::of_analysis(context);
    match &request.claim {
        Some(claim) => claim::settle(rules, claim, &effort),
        None => Prover { rules, claim: None, effort: &effort }.find(request.about, true)?.with_hypotheses(rules, None),
    }
}

fn no_values(rules: &Rules) -> Error {
    Error::input(format!("the positions of {} have no Grundy values", rules.name))
        .help("those exist only in impartial normal play without `win if` or `block`; ask who wins instead")
}
