//! The catalog, and what the page needs to know of one game.

use std::collections::BTreeMap;

use mexly::catalog::{self, Definition, Entry};
use mexly::rules::{self, Argument, Play, Rules};
use mexly::{Context, Game, Result, Settings, Source, Spec};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What messages call the rules in the editor.
pub const EDITOR: &str = "the editor";

#[derive(Serialize, Deserialize)]
struct Field {
    name: String,
    value: String,
}

#[derive(Deserialize)]
pub struct GameChoice {
    /// A catalog name or an octal code. It is never taken for a file.
    #[serde(default)]
    name: String,
    /// Edited rules, which take the place of the name.
    rules: Option<String>,
    #[serde(default)]
    parameters: Vec<Field>,
    #[serde(default)]
    misere: bool,
}

fn field(name: &str, value: &str) -> Field {
    Field { name: name.to_owned(), value: value.to_owned() }
}

pub fn catalog() -> Value {
    let describe = |entry: &Entry| {
        let (rules, is_native) = match &entry.definition {
            Definition::Rules(text) => (text.trim_end(), false),
            Definition::Native(native) => (native.description, true),
        };
        json!({"name": entry.name, "summary": entry.summary, "rules": rules, "is_native": is_native, "known": entry.known})
    };
    let mut entries: Vec<&Entry> = catalog::entries().collect();
    entries.sort_by_key(|entry| entry.name);
    entries.into_iter().map(describe).collect()
}

impl GameChoice {
    pub fn open(&self, context: &Context) -> Result<Game> {
        let source = match &self.rules {
            Some(text) => Source::Text { text: text.clone(), origin: EDITOR.to_owned() },
            None => Source::Name(self.name.clone()),
        };
        let argument = |Field { name, value }: &Field| Argument { name: Some(name.clone()), value: value.clone() };
        let spec = Spec { source, arguments: self.parameters.iter().map(argument).collect() };
        Game::from_spec(&spec, Settings { misere: self.misere, ..Settings::default() }, context)
    }

    pub fn describe(&self, context: &Context) -> Result<Value> {
        let game = self.open(context)?;
        let conventions = game.ruleset().conventions();
        let is_scoring = conventions.play == Play::Scoring;
        let views = [
            (conventions.has_grundy_values(), field("Grundy values", "values")),
            (is_scoring, field("Stops", "values")),
            (true, field("Who wins", "outcomes")),
            (conventions.block > 0 && !conventions.partizan, field("Palace numbers", "palace-numbers")),
        ];
        Ok(json!({
            "parameters": self.parameters(&game),
            "kinds": game.rules().iter().flat_map(|rules| &rules.parameters).map(kind).collect::<BTreeMap<_, _>>(),
            "ranges": game.rules().map(first_ranges).unwrap_or_default(),
            "views": views.iter().filter(|(applies, _)| *applies).map(|(_, view)| view).collect::<Vec<_>>(),
            "partizan": conventions.players().len() == 2,
            "start": first_position(&game, context),
            "rules": game.rules().map(|rules| &rules.source.text),
        }))
    }

    fn parameters(&self, game: &Game) -> Vec<Field> {
        if let Some(Definition::Native(native)) = game.entry().map(|entry| &entry.definition) {
            let given = |name: &str| self.parameters.iter().find(|given| given.name == name);
            let with_value = |&(name, default)| field(name, given(name).map_or(default, |given| &given.value));
            return native.parameters.iter().map(with_value).collect();
        }
        game.rules().iter().flat_map(|rules| &rules.parameters).map(|own| field(&own.name, &own.text)).collect()
    }
}

fn kind(parameter: &rules::Parameter) -> (&str, &'static str) {
    let kind = match parameter.value {
        rules::ParameterValue::Int(_) => "whole",
        rules::ParameterValue::Real(_) => "real",
        rules::ParameterValue::Set(_) => "set",
    };
    (&parameter.name, kind)
}

/// A first view: the first two heaps run and any others are fixed, so that it is one plane.
fn first_ranges(rules: &Rules) -> Vec<Field> {
    let open_row = rules.row.as_ref().filter(|row| row.default.is_none());
    let open = rules.coordinates.iter().filter(|single| single.default.is_none()).count();
    let range = match open {
        _ if open_row.is_some() => "0..11".to_owned(),
        1 => "0..59".to_owned(),
        _ => format!("0..{}", rules.block.saturating_mul(3).clamp(19, 1500)),
    };
    let mut extents = [range.as_str(); 2].into_iter().chain(std::iter::repeat("1"));
    let mut next_if = |is_open: bool| if is_open { extents.next().unwrap_or_default() } else { "" };
    let mut fields: Vec<Field> =
        rules.coordinates.iter().map(|single| field(&single.name, next_if(single.default.is_none()))).collect();
    if let Some(row) = &rules.row {
        let heaps = if open_row.is_some() { [(); 3].map(|()| next_if(true)).join(",") } else { String::new() };
        fields.push(field(&row.name, &heaps));
    }
    if fields.iter().any(|field| !field.value.is_empty()) { fields } else { Vec::new() }
}

/// A small position to begin with: the natural start, one of a few that most games accept, or the catalog's example.
fn first_position(game: &Game, context: &Context) -> String {
    let usual: &[&str] = match game.rules() {
        Some(rules) if rules.row.is_some() => &["", "7 5 1"],
        Some(_) => &["", "17", "13 11", "7 5 1", "4 3 2 1"],
        None => &[""],
    };
    let examples = game.entry().into_iter().flat_map(|entry| entry.examples);
    let texts = usual.iter().copied().chain(examples.filter_map(|example| Some(example.split_once(' ')?.1)));
    let first = texts.into_iter().find_map(|text| game.parse_position(text, context).ok());
    first.map_or_else(String::new, |sum| game.format_position(&sum))
}
