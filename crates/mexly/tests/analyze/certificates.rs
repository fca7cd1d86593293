//! Certificates read back, and fail once any meaningful part is changed.

use std::collections::BTreeSet;

use mexly::Context;
use mexly::analyze::{Claim, Request, analyze, check_certificate};
use serde_json::{Value, json};

use crate::{game, subtraction};

fn certificate(spec: &str, claim: Option<Claim>) -> Value {
    let found = analyze(&game(spec), &Request { claim, ..Request::default() }, &Context::default()).unwrap();
    serde_json::to_value(found.certificate().unwrap()).unwrap()
}

pub fn is_accepted(certificate: &Value) -> bool {
    check_certificate(&certificate.to_string(), "test", &Context::default()).unwrap().is_accepted()
}

fn samples(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

#[track_caller]
pub fn rejects_changes(original: &Value, changes: &[(&str, Value)]) {
    assert!(is_accepted(original));
    for (pointer, value) in changes {
        let mut changed = original.clone();
        *changed.pointer_mut(pointer).unwrap() = value.clone();
        assert!(!is_accepted(&changed), "{pointer} = {value}");
    }
}

#[test]
fn the_stored_sample_is_accepted() {
    let ruling = check_certificate(include_str!("kayles.certificate.json"), "sample", &Context::default()).unwrap();
    assert!(ruling.is_accepted() && ruling.to_string().contains("period 12 from heap 71"));
}

/// Each line is a certificate of version 1, as the first release wrote it.
#[test]
fn stored_certificates_of_every_kind_are_accepted() {
    let mut kinds = BTreeSet::new();
    for line in include_str!("certificates-1.jsonl").lines() {
        let stored: Value = serde_json::from_str(line).unwrap();
        let ruling = check_certificate(line, "sample", &Context::default()).unwrap().to_json();
        assert_eq!(ruling["status"], "accepted", "{}: {}", stored["rules"], ruling["reason"]);
        let sentence = stored["theorem"]["statement"].as_str().unwrap();
        assert!(ruling["statement"].as_str().unwrap().starts_with(sentence.split("It starts at 0").next().unwrap()));
        kinds.insert((ruling["kind"].to_string(), stored["claim"].is_null()));
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn stored_certificates_of_version_3_are_accepted() {
    let stored = Vec::from_iter(samples(include_str!("certificates-3.jsonl")));
    assert!(stored.iter().any(|one| one["rules"]["heaps"] == 3));
    stored.iter().for_each(|one| assert!(one["version"] == 3 && is_accepted(one), "{}", one["rules"]));
}

/// A quotient, a partial one, the tame rule, bounds on moves, a guessed numeration, a partizan game and a saltus.
#[test]
fn stored_certificates_of_version_5_are_accepted() {
    let stored = Vec::from_iter(samples(include_str!("certificates-5.jsonl")));
    assert_eq!(stored.len(), 7);
    stored.iter().for_each(|one| assert!(one["version"] == 5 && is_accepted(one), "{}", one["rules"]));
}

#[test]
fn a_changed_period_rule_or_statement_is_rejected() {
    let kayles = "game g(n); param most = 2; move (a) + (n - k - a) for k in 1..most, a in 0..n - k";
    let original = certificate(kayles, None);
    let mut changes = vec![
        ("/rules/text", json!(kayles.replace("a in 0", "a in 1"))),
        ("/rules/text", json!(format!("{kayles} if 2*a != n - k"))),
        ("/rules/text", json!(format!("{kayles}; lose if n == 400"))),
        ("/rules/text", json!("game")),
        ("/rules/arguments", json!([["most", "3"]])),
        ("/rules/misere", json!(true)),
        ("/theorem/about", json!("outcomes")),
        ("/theorem/statement", json!({"claim": {"losing": "n == 0"}})),
        ("/proof/periodic/about", json!("outcomes")),
        ("/proof/periodic/digest", json!("0")),
        ("/claim", json!({"losing": "n == 0"})),
        ("/claim", json!({})),
    ];
    changes.extend([0, 1, 6, 11, 13, 24, u64::MAX].map(|period| ("/proof/periodic/period", json!(period))));
    changes.extend([0, 70, 72, 83, u64::MAX].map(|preperiod| ("/proof/periodic/preperiod", json!(preperiod))));
    rejects_changes(&original, &changes);
}

#[test]
fn a_changed_claim_is_rejected_even_if_the_statement_follows_it() {
    let claim = Claim { losing: Some("n % 5 in {0, 2}".into()), ..Claim::default() };
    let original = certificate(&subtraction("{1, 4}"), Some(claim));
    rejects_changes(&original, &[("/claim", json!(null)), ("/claim/where", json!("n > 3"))]);
    for wrong in ["n % 5 in {0, 3}", "n % 5 in {0, 2} or n == 2001", "n % 5 in {0, 2} or n*n == 10^30 + 2*10^15 + 1"] {
        let forged = original.to_string().replace("n % 5 in {0, 2}", wrong);
        assert!(!is_accepted(&serde_json::from_str(&forged).unwrap()), "{wrong}");
    }
}

#[test]
fn what_is_not_a_certificate_is_bad_input() {
    let sample = include_str!("kayles.certificate.json");
    for (text, cause) in [
        (String::new(), "not a readable certificate"),
        ("[".repeat(100_000), "not a readable certificate"),
        (sample[..sample.len() / 2].to_owned(), "line"),
        (sample.replace("\"version\": 1", "\"version\": 99"), "has version 99"),
        (sample.replace("\"version\": 1", "\"version\": 2"), "not a readable certificate"),
        (sample.replace("\"periodic\"", "\"magic\""), "magic"),
    ] {
        let message = check_certificate(&text, "file", &Context::default()).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_altered_sentence_of_version_1_is_rejected() {
    for original in samples(include_str!("certificates-1.jsonl")) {
        let sentence = original["theorem"]["statement"].as_str().unwrap();
        let about = if original["theorem"]["about"] == "values" { "outcomes" } else { "values" };
        let changes = [
            ("/theorem/statement", json!(format!("{sentence} And 0.6 is periodic."))),
            ("/theorem/statement", json!(sentence.replacen('e', "o", 1))),
            ("/theorem/about", json!(about)),
        ];
        rejects_changes(&original, &changes);
    }
}

/// The samples of version 2 hold the same proofs as those of version 1.
#[test]
fn both_versions_prove_the_same() {
    let ruling =
        |stored: &Value| check_certificate(&stored.to_string(), "sample", &Context::default()).unwrap().to_json();
    let [old, new] =
        [include_str!("certificates-1.jsonl"), include_str!("certificates-2.jsonl")].map(samples).map(Vec::from_iter);
    assert_eq!(old.len(), new.len());
    for (old, new) in old.iter().zip(&new) {
        assert!(new["version"] == 2 && new["theorem"]["statement"].is_object());
        assert_eq!(ruling(new)["status"], "accepted", "{}", new["rules"]);
        assert_eq!(ruling(old), ruling(new));
    }
}

/// The place of each part of a tree, with something else that could stand there. A list is altered at its ends only.
fn alterations(place: String, part: &Value, found: &mut Vec<(String, Value)>) {
    let other = match part {
        Value::Null => json!("n == 0"),
        Value::Bool(truth) => json!(!truth),
        Value::Number(number) => json!(number.as_i64().unwrap() + 1),
        Value::String(text) => json!(format!("{text} + 1")),
        Value::Array(items) => {
            items.iter().take(1).for_each(|first| alterations(format!("{place}/0"), first, found));
            items.split_last().map_or(json!([0]), |(_, rest)| json!(rest))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| alterations(format!("{place}/{name}"), field, found));
            Value::from_iter(fields.clone().into_iter().chain([("note".into(), json!("0.6 is periodic."))]))
        }
    };
    found.push((place, other));
}

#[test]
fn every_altered_part_of_a_tree_is_refused() {
    let (mut places, mut rejected) = (BTreeSet::new(), 0);
    for original in samples(include_str!("certificates-2.jsonl")) {
        let mut changes = Vec::new();
        alterations("/theorem".into(), &original["theorem"], &mut changes);
        for (place, other) in changes.into_iter().filter(|change| places.insert(change.0.clone())) {
            let mut changed = original.clone();
            *changed.pointer_mut(&place).unwrap() = other;
            match check_certificate(&changed.to_string(), "test", &Context::default()) {
                Ok(ruling) => {
                    assert!(ruling.to_string().contains("rejected: it does not state"), "{place}: {ruling}");
                    rejected += 1;
                }
                Err(error) => assert!(error.to_string().contains("not a readable"), "{place}: {error}"),
            }
        }
    }
    assert!(rejected > 50, "{rejected}");
}

#[test]
fn hostile_trees_are_refused() {
    let mut original = certificate(&subtraction("{1, 4}"), None);
    let honest = original["theorem"]["statement"].to_string();
    original["theorem"]["statement"] = json!("TREE");
    let claim = |formula: String| json!({"claim": {"losing": formula}}).to_string();
    let accepts = |tree: &str| {
        let text = original.to_string().replace("\"TREE\"", tree);
        check_certificate(&text, "test", &Context::default()).is_ok_and(|ruling| ruling.is_accepted())
    };
    assert!(accepts(&honest));
    let periods = ["18446744073709551615", "1e400", "-5", "5.0", &"9".repeat(100_000), "4,\"period\":5"];
    let periods = periods.map(|period| honest.replacen("\"period\":5", &format!("\"period\":{period}"), 1));
    let others = [
        "[".repeat(100_000) + &"]".repeat(100_000),
        "{\"claim\":".repeat(100_000) + "0" + &"}".repeat(100_000),
        claim("(".repeat(100_000) + "n == 0" + &")".repeat(100_000)),
        claim(format!("n in {{{}}}", "1e1000000, ".repeat(100_000))),
        honest.replace("\"start\":0", "\"start\":18446744073709551615"),
        json!({"layers": {"heaps": 0, "highest": [[u32::MAX]]}}).to_string(),
        json!({"repeats": {"about": "values", "preperiod": 0, "period": 5}}).to_string(),
    ];
    for tree in periods.iter().chain(&others) {
        assert!(!accepts(tree), "{tree:.100}");
    }
}
