//! Proofs, and the calculator.

use mexly::analyze::{self, Claim, Status};
use mexly::check::Certificate;
use mexly::plot::{self, Picture, Sheet};
use mexly::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::figure;
use super::game::GameChoice;

/// Figures stand in a narrow column, under headings of the page's own.
const SHEET: Sheet = Sheet { side: 320, pixels: None, has_heading: false };

#[derive(Deserialize)]
pub struct Prove {
    game: GameChoice,
    claim: Option<String>,
}

impl Prove {
    pub fn perform(self, context: &Context) -> Result<Value> {
        let game = self.game.open(context)?;
        let claim = self.claim.map(|losing| Claim { losing: Some(losing), ..Claim::default() });
        let analysis = analyze::analyze(&game, &analyze::Request { claim, ..Default::default() }, context)?;
        let automaton =
            analysis.diagram(game.ruleset()).map(|diagram| plot::automaton(&game, &diagram, SHEET, context));
        Ok(json!({
            "proved": analysis.status == Status::Proved,
            "text": analysis.to_string(),
            "certificate": analysis.certificate().map(Certificate::to_json),
            "automaton": automaton.and_then(|picture| optional_figure(picture, context)),
        }))
    }
}

pub fn calculate(expression: &str, context: &Context) -> Result<Value> {
    let mut calculator = mexly::eval::calculator(Default::default());
    let reply = calculator.evaluate(expression, context)?;
    let thermograph =
        calculator.thermograph(&reply, context).and_then(|walls| plot::thermograph(&walls, &reply.text, SHEET));
    let tree = calculator.value(&reply, context).and_then(|form| plot::tree(&form, &reply.text, SHEET, context));
    let figures = [("thermograph", thermograph), ("tree", tree)].into_iter();
    let figures: Vec<_> =
        figures.filter_map(|(name, picture)| Some((name, optional_figure(picture, context)?))).collect();
    Ok(json!({"value": reply.text, "figures": figures}))
}

/// A result stands without its picture, if it has none or that is too large to read.
fn optional_figure(picture: Result<Picture>, context: &Context) -> Option<Value> {
    figure(&picture.ok()?, context).ok()
}
