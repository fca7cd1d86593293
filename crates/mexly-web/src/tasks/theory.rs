//! Proofs, and the calculator.

use std::sync::Arc;

use mexly::analyze::{self, Claim, Status};
use mexly::check::Certificate;
use mexly::plot::{self, Picture, Sheet};
use mexly::{Context, Game, RecentGames, Result, Spec, eval};
use serde_json::{Value, json};

/// Figures stand in a narrow column, under headings of the page's own.
const SHEET: Sheet = Sheet { side: 320, pixels: None, has_heading: false };

pub fn prove(game: &Game, claim: Option<String>, context: &Context) -> Result<Value> {
    let claim = claim.map(|losing| Claim { losing: Some(losing), ..Claim::default() });
    let analysis = analyze::analyze(game, &analyze::Request { claim, ..Default::default() }, context)?;
    let automaton = analysis.diagram(game.ruleset()).map(|diagram| plot::automaton(game, &diagram, SHEET, context));
    Ok(json!({
        "proved": analysis.status == Status::Proved,
        "text": analysis.to_string(),
        "certificate": analysis.certificate().map(Certificate::to_json),
        "automaton": automaton.and_then(|picture| optional_figure(picture, context)),
        "work": analysis.tried.iter().map(|tried| tried.work.0).fold(0, u64::saturating_add),
    }))
}

pub fn calculate(expression: &str, games: Arc<RecentGames>, context: &Context) -> Result<Value> {
    let open_game =
        Arc::new(move |name: &str, settings, context: &Context| games.open(Spec::parse(name)?, settings, context));
    let mut calculator = eval::calculator(eval::CalculatorSettings { open_game, ..Default::default() });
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
    let picture = picture.ok()?;
    Some(json!({"svg": picture.to_svg(context).ok()?, "description": picture.description}))
}
