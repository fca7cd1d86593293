//! Proofs, and the calculator.

use std::sync::Arc;

use mexly::analyze::{self, Claim, Request, Status};
use mexly::check::Certificate;
use mexly::plot::{self, Picture, Sheet};
use mexly::rules::parse_number;
use mexly::{Context, Control, Error, Int, RecentGames, Result, Spec, eval};
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::GameChoice;

/// Figures stand in a narrow column, under headings of the page's own.
const SHEET: Sheet = Sheet { side: 320, pixels: None, has_heading: false };

/// The fields of the form, as they were typed.
#[derive(Deserialize)]
pub struct ProveTask {
    claim: Option<String>,
    #[serde(rename = "where")]
    restriction: Option<String>,
    grundy: Option<String>,
    heaps: Option<String>,
    unknowns: Option<String>,
    #[serde(default)]
    sums: bool,
}

impl ProveTask {
    pub fn perform(self, choice: &GameChoice, games: &RecentGames, context: &Context) -> Result<Value> {
        let grundy = count(self.grundy, Control::GrundyValue, context)?;
        let claim = Claim { losing: self.claim, value: None, restriction: self.restriction, grundy };
        let heaps = count(self.heaps, Control::HeapCount, context)?;
        let request = Request { claim: Some(claim), heaps, sums: self.sums, ..Request::default() };
        let (analysis, automaton) = if let Some(unknowns) = &self.unknowns {
            let family = choice.family(&Vec::from_iter(unknowns.split(',').map(str::trim)), context)?;
            (analyze::analyze_family(&family, &request, context)?, None)
        } else {
            let game = &choice.open(games, context)?;
            let analysis = analyze::analyze(game, &request, context)?;
            let diagram = analysis.diagram(game.ruleset());
            (analysis, diagram.map(|diagram| plot::automaton(game, &diagram, SHEET, context)))
        };
        Ok(json!({
            "proved": analysis.status == Status::Proved,
            "text": analysis.to_string(),
            "certificate": analysis.certificate().map(Certificate::to_json),
            "automaton": automaton.and_then(|picture| optional_figure(picture, context)),
            "work": analysis.tried.iter().map(|tried| tried.work.0).fold(0, u64::saturating_add),
        }))
    }
}

fn count<T: TryFrom<Int>>(text: Option<String>, field: Control, context: &Context) -> Result<Option<T>> {
    let Some(text) = text else { return Ok(None) };
    let name = context.name(field);
    let refusal = |_| Error::input(format!("{name} is negative or too large")).help("type a whole number, such as 3");
    parse_number(&text, name, context)?.try_into().map(Some).map_err(refusal)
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
