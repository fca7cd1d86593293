//! Families of games, and their rows.

use std::collections::BTreeSet;

use mexly::analyze::Request;
use mexly::sweep::{Ask, Sweep, SweepDefinition, SweepRow};
use mexly::{Context, Result};

fn sweep(game: &str, ranges: &[&str], filter: Option<&str>, ask: Ask) -> Result<Sweep> {
    Sweep::new(SweepDefinition {
        game: game.into(),
        file_text: None,
        files: Default::default(),
        ranges: ranges.iter().map(|range| (*range).into()).collect(),
        filter: filter.map(Into::into),
        ask,
        misere: false,
        no_theorems: false,
        time_limit: None,
        memory_limit: 100_000_000,
    })
}

fn members(ranges: &[&str], filter: Option<&str>, shard: &str) -> Result<Vec<Vec<i64>>> {
    let sweep = sweep("nim", ranges, filter, Ask::Analyze(Request::default()))?;
    Ok(sweep.members(shard.parse().unwrap(), &Context::default())?.iter().map(|member| member.to_vec()).collect())
}

fn rows(sweep: &Sweep) -> Vec<SweepRow> {
    let context = Context::default();
    sweep
        .members(Default::default(), &context)
        .unwrap()
        .iter()
        .map(|member| sweep.row(member, &context).unwrap())
        .collect()
}

#[test]
fn ranges_may_use_earlier_variables() {
    assert_eq!(members(&["a=1..3", "b = a+1..3"], None, "1/1").unwrap(), [[1, 2], [1, 3], [2, 3]]);
    assert_eq!(members(&["a=6", "b=divisors(a)"], Some("b in primes"), "1/1").unwrap(), [[6, 2], [6, 3]]);
    assert_eq!(members(&["k=5,-1,2..3"], None, "1/1").unwrap(), [[-1], [2], [3], [5]]);
    assert!(members(&["k=3..1"], None, "1/1").unwrap().is_empty());
}

#[test]
fn shards_cover_the_family_once() {
    let ranges = ["a=1..9", "b=a..9"];
    let mut joined: Vec<_> = (1..=4).flat_map(|index| members(&ranges, None, &format!("{index}/4")).unwrap()).collect();
    joined.sort();
    assert_eq!(joined, members(&ranges, None, "1/1").unwrap());
}

#[test]
fn bad_ranges_say_why() {
    for (ranges, cause) in [
        (&["k"][..], "is not a range"),
        (&["k=1.."], "has no end"),
        (&["a=1..b", "b=1..3"], "no value yet"),
        (&["k=1", "k=2"], "two ranges"),
        (&["period=1"], "name of a field"),
        (&["k=10^30"], "below 2^63"),
    ] {
        let message = members(ranges, None, "1/1").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_game_that_fails_is_a_row_like_the_others() {
    let rows = rows(&sweep("subtraction:{k},3", &["k=0..2"], None, Ask::Analyze(Request::default())).unwrap());
    assert!(rows[0]["error"].is_string() && rows[0]["status"].is_null());
    assert_eq!([&rows[1]["period"], &rows[2]["period"]], ["2", "5"]);
    assert_eq!(rows.iter().map(|row| row.keys().collect::<Vec<_>>()).collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn a_variable_that_no_text_mentions_sets_a_parameter() {
    let ask = Ask::Solve { position: "{n} 3".into() };
    let rows = rows(&sweep("wythoff", &["a=1..2", "n=1"], None, ask).unwrap());
    assert_eq!([&rows[1]["game"], &rows[1]["position"]], ["wythoff:a=2", "1 3"]);
    assert_eq!([&rows[0]["outcome"], &rows[1]["outcome"]], ["N", "P"]);
}

#[test]
fn a_variable_may_be_written_in_hexadecimal() {
    let found = rows(&sweep("0.{a:X}{b}", &["a=10,15", "b=0"], None, Ask::Analyze(Request::default())).unwrap());
    let fields = |row: &SweepRow| ["game", "status", "period"].map(|name| row[name].as_str().unwrap().to_owned());
    assert_eq!(Vec::from_iter(found.iter().map(fields)), [["0.A0", "proved", "2"], ["0.F0", "proved", "2"]]);
}
