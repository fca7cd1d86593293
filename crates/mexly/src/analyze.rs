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
//! assert_eq!(analysis.statement.unwrap().formula().unwrap(), "n % 5 in {0, 2}");
//! # Ok::<(), mexly::Error>(())
//! ```

use mexly_check::Conjecture;
use mexly_check::periodic::Measure;
pub use mexly_check::{Claim, ProvedQuantity};
use mexly_context::{Context, Error, Result};
pub use mexly_engine::{Analysis, Ruling, Status, check_certificate};
use mexly_engine::{Purpose, TheoremQuery};
pub use mexly_prove::layers::LayerRange;
pub use mexly_prove::statement::FullStatement;
use mexly_rules::{Expr, Node, Rules};
use serde::{Deserialize, Serialize};

use crate::Game;

/// What to prove. The default asks for the pattern of the whole game.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Request {
    /// What to prove or refute, instead of looking for a pattern.
    pub claim: Option<Claim>,
    /// `None` looks for values, and settles for outcomes.
    pub about: Option<ProvedQuantity>,
    /// For a game that is proved layer by layer: which layers.
    #[serde(skip)]
    pub layers: Option<LayerRange>,
}

/// Does about 20 seconds' work at most, or with a patient `context` as much as that allows. Running
/// out of effort, time or memory is no error: the analysis says how far it got.
pub fn analyze(game: &Game, request: &Request, context: &Context) -> Result<Analysis> {
    let Some(rules) = game.rules() else {
        let obstacle = "This game is not written in the rule language, which is what proofs are made from.";
        return Ok(Analysis::nothing(ProvedQuantity::Outcomes, None, Some(obstacle.into())));
    };
    let about = match &request.claim {
        Some(Claim { losing: None, value: None, .. }) => {
            return Err(Error::input("--where restricts a claim, and there is none").help("add --claim or --value"));
        }
        Some(Claim { value: Some(_), .. }) => Some(ProvedQuantity::Values),
        Some(_) => Some(ProvedQuantity::Outcomes),
        None => request.about,
    };
    if [about, request.about].contains(&Some(ProvedQuantity::Values))
        && Measure::of(rules, ProvedQuantity::Values).is_none()
    {
        return Err(no_values(rules));
    }
    let with_defaults = |claim: &Claim| {
        Result::Ok(restricted(rules, claim, &unmentioned_defaults(rules, &claim.compile(rules, context)?)))
    };
    let claim = request.claim.as_ref().map(with_defaults).transpose()?;
    let (claim, layers) = (claim.as_ref(), request.layers);
    game.session().theorem(TheoremQuery { rules, about, claim, layers, purpose: Purpose::Analysis, context })
}

fn no_values(rules: &Rules) -> Error {
    Error::input(format!("the positions of {} have no Grundy values", rules.name))
        .help("those exist only in impartial normal play without `win if` or `block`; ask who wins instead")
}

/// For each coordinate, whether it has a default and the claim leaves it at that.
fn unmentioned_defaults(rules: &Rules, conjecture: &Conjecture) -> Vec<bool> {
    let conditions = conjecture.losing.iter().chain(&conjecture.restriction).map(Node::Cond);
    let nodes: Vec<_> = conditions.chain(conjecture.value.iter().map(Node::Expr)).flat_map(Node::descendants).collect();
    let is_read = |index| nodes.iter().any(|node| matches!(node, Node::Expr(Expr::Coordinate(read)) if *read == index));
    rules
        .coordinates
        .iter()
        .enumerate()
        .map(|(index, coordinate)| coordinate.default.is_some() && !is_read(index))
        .collect()
}

/// The claim with those defaults written out, so that its theorem says what was meant.
fn restricted(rules: &Rules, claim: &Claim, fresh: &[bool]) -> Claim {
    let defaults = rules.coordinates.iter().zip(fresh).filter(|(_, fresh)| **fresh).filter_map(|(coordinate, _)| {
        Some(format!("{} == ({})", coordinate.name, rules.text_of(coordinate.default_span?)))
    });
    let mut conditions: Vec<_> = defaults.collect();
    if conditions.is_empty() {
        return claim.clone();
    }
    // The line break ends any comment.
    conditions.extend(claim.restriction.iter().map(|restriction| format!("({restriction}\n)")));
    Claim { restriction: Some(conditions.join(" and ")), ..claim.clone() }
}
