//! `mexly games`: the catalog.

use mexly::catalog::{self, Entry};
use mexly::rules::{is_octal_code, octal_rules};
use mexly::{Context, Game, Result, Settings, message};
use serde_json::{Value, json};

use crate::output::{Output, Status};
use crate::spelling::flags;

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
    let is_code = name.is_some_and(is_octal_code);
    out.line(match name {
        None if args.json => catalog::entries().map(json).collect::<Result<Value>>()?.to_string(),
        None => listing(),
        Some(code) if is_code && args.json => json!({"name": code, "rules": octal_rules(code)?}).to_string(),
        Some(code) if is_code => octal_rules(code)?.trim_end().to_owned(),
        Some(name) if args.json => json(catalog::find(name)?)?.to_string(),
        Some(name) if args.rules => catalog::find(name)?.rules().to_owned(),
        Some(name) => page(catalog::find(name)?)?,
    })?;
    Ok(Status::Answered)
}

fn listing() -> String {
    let octal = ("0.77, 0.3F3, ...", "Any octal or hexadecimal code.");
    let rows: Vec<_> = catalog::entries().map(|entry| (entry.name, entry.summary)).chain([octal]).collect();
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines: String = rows.iter().map(|(name, summary)| format!("{name:width$}  {summary}\n")).collect();
    lines + "\n`mexly games NAME` shows a game's rules, parameters, known results and sources."
}

/// The game with its default parameters.
fn open(entry: &'static Entry) -> Result<Game> {
    Game::from_entry(entry, &[], Settings::default(), &Context::default())
}

fn spelled(sentences: &[&'static str]) -> Vec<String> {
    sentences.iter().map(|sentence| message!(sentence).spelled(flags)).collect()
}

fn page(entry: &'static Entry) -> Result<String> {
    let prefixed = |lines, prefix: &str| Vec::from_iter(spelled(lines).iter().map(|line| format!("{prefix}{line}")));
    let sections = [
        ("Rules", entry.rules().lines().map(str::to_owned).collect()),
        ("Parameters", open(entry)?.parameters().map(|(name, value)| format!("{name} (default {value})")).collect()),
        ("Known results", prefixed(entry.known, "- ")),
        ("Sources", prefixed(entry.sources, "- ")),
        ("Examples", prefixed(entry.examples, "mexly solve ")),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let body: String = sections.map(|(title, lines)| format!("\n\n{title}:\n  {}", lines.join("\n  "))).collect();
    Ok(format!("{}: {}{body}", entry.name, entry.summary))
}

fn json(entry: &'static Entry) -> Result<Value> {
    let parameters: Value =
        open(entry)?.parameters().map(|(name, default)| json!({"name": name, "default": default})).collect();
    Ok(json!({
        "name": entry.name,
        "summary": entry.summary,
        "rules": entry.rules(),
        "parameters": parameters,
        "known": spelled(entry.known),
        "sources": entry.sources,
        "examples": spelled(entry.examples),
    }))
}
