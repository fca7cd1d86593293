//! `mexly games`: the catalog.

use mexly::catalog::{self, Definition, Entry};
use mexly::rules::{is_octal_code, octal_rules};
use mexly::{Context, Game, Result, Settings};
use serde_json::{Value, json};

use crate::Status;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A game to show in full, or an octal code to write out as rules
    name: Option<String>,

    /// Print only the rules, ready to save as a file and change
    #[arg(long, requires = "name", conflicts_with = "json")]
    rules: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let name = args.name.as_deref().map(|name| name.split_once(':').map_or(name, |(name, _)| name));
    out.line(match name {
        None if args.json => catalog::entries().map(json).collect::<Result<Value>>()?.to_string(),
        None => listing(),
        Some(code) if is_octal_code(code) && args.json => {
            json!({"name": code, "rules": octal_rules(code)?}).to_string()
        }
        Some(code) if is_octal_code(code) => octal_rules(code)?.trim_end().to_owned(),
        Some(name) if args.json => json(catalog::find(name)?)?.to_string(),
        Some(name) if args.rules => rules(catalog::find(name)?).to_owned(),
        Some(name) => page(catalog::find(name)?)?,
    })?;
    Ok(Status::Answered)
}

fn listing() -> String {
    let octal = ("0.77, 4.07, ...", "Any octal code.");
    let rows: Vec<_> = catalog::entries().map(|entry| (entry.name, entry.summary)).chain([octal]).collect();
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines: String = rows.iter().map(|(name, summary)| format!("{name:width$}  {summary}\n")).collect();
    lines + "\n`mexly games NAME` shows a game's rules, parameters, known results and sources."
}

fn rules(entry: &Entry) -> &'static str {
    match &entry.definition {
        Definition::Rules(text) => text,
        Definition::Native(native) => native.description,
    }
    .trim_end()
}

/// Each parameter's name and default.
fn parameters(entry: &Entry) -> Result<Vec<(String, String)>> {
    if let Definition::Native(native) = &entry.definition {
        return Ok(native.parameters.iter().map(|&(name, default)| (name.to_owned(), default.to_owned())).collect());
    }
    let game = Game::new(entry.name, Settings::default(), &Context::default())?;
    let declared = game.rules().into_iter().flat_map(|rules| &rules.parameters);
    Ok(declared.map(|parameter| (parameter.name.clone(), parameter.text.clone())).collect())
}

fn page(entry: &Entry) -> Result<String> {
    let owned = |lines: &[&str], prefix: &str| lines.iter().map(|line| format!("{prefix}{line}")).collect::<Vec<_>>();
    let sections = [
        ("Rules", rules(entry).lines().map(str::to_owned).collect()),
        (
            "Parameters",
            parameters(entry)?.iter().map(|(name, default)| format!("{name} (default {default})")).collect(),
        ),
        ("Known results", owned(entry.known, "- ")),
        ("Sources", owned(entry.sources, "- ")),
        ("Examples", owned(entry.examples, "mexly solve ")),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let body: String = sections.map(|(title, lines)| format!("\n\n{title}:\n  {}", lines.join("\n  "))).collect();
    Ok(format!("{}: {}{body}", entry.name, entry.summary))
}

fn json(entry: &Entry) -> Result<Value> {
    let parameters: Value =
        parameters(entry)?.iter().map(|(name, default)| json!({"name": name, "default": default})).collect();
    Ok(json!({
        "name": entry.name,
        "summary": entry.summary,
        "rules": rules(entry),
        "parameters": parameters,
        "known": entry.known,
        "sources": entry.sources,
        "examples": entry.examples,
    }))
}
