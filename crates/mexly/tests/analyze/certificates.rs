//! Certificates read back, and fail once any meaningful part is changed.

use std::collections::BTreeSet;

use mexly::Context;
use mexly::analyze::{Claim, Request, analyze, check_certificate};
use mexly::check::{Certificate, Failure};
use serde_json::{Value, json};

use crate::{game, subtraction};

fn certificate(spec: &str, claim: Option<Claim>) -> Value {
    let found = analyze(&game(spec), &Request { claim, ..Request::default() }, &Context::default()).unwrap();
    serde_json::to_value(found.certificate().unwrap()).unwrap()
}

fn is_accepted(certificate: &Value) -> bool {
    match Certificate::from_json(&certificate.to_string(), "test").unwrap().check(&Context::default()) {
        Ok(_) => true,
        Err(Failure::Rejected(_)) => false,
        Err(Failure::Error(error)) => panic!("{error}"),
    }
}

#[track_caller]
fn rejects_changes(original: &Value, changes: &[(&str, Value)]) {
    assert!(is_accepted(original));
    for (pointer, value) in changes {
        let mut changed = original.clone();
        *changed.pointer_mut(pointer).unwrap() = value.clone();
        assert!(!is_accepted(&changed), "{pointer} = {value}");
    }
}

#[test]
fn the_stored_sample_is_accepted() {
    let sample = Certificate::from_json(include_str!("kayles.certificate.json"), "sample").unwrap();
    let (checked, _) = sample.check(&Context::default()).unwrap();
    assert!(checked.theorem().statement.contains("period 12 from heap 71"));
}

/// Each line is a certificate of version 1, as the first release wrote it.
#[test]
fn stored_certificates_of_every_kind_are_accepted() {
    let mut kinds = BTreeSet::new();
    for line in include_str!("certificates-1.jsonl").lines() {
        let stored: Value = serde_json::from_str(line).unwrap();
        let ruling = check_certificate(line, "sample", &Context::default()).unwrap().to_json();
        assert_eq!(ruling["status"], "accepted", "{}: {}", stored["rules"], ruling["reason"]);
        assert!(ruling["statement"].as_str().unwrap().starts_with(stored["theorem"]["statement"].as_str().unwrap()));
        kinds.insert((ruling["kind"].to_string(), stored["claim"].is_null()));
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn a_changed_period_rule_or_statement_is_rejected() {
    let kayles = "game g(n); param most = 2; move (a) + (n - k - a) for k in 1..most, a in 0..n - k";
    let original = certificate(kayles, None);
    let statement = original["theorem"]["statement"].as_str().unwrap();
    let mut changes = vec![
        ("/rules/text", json!(kayles.replace("a in 0", "a in 1"))),
        ("/rules/text", json!(format!("{kayles} if 2*a != n - k"))),
        ("/rules/text", json!(format!("{kayles}; lose if n == 400"))),
        ("/rules/text", json!("game")),
        ("/rules/arguments", json!([["most", "3"]])),
        ("/rules/misere", json!(true)),
        ("/theorem/about", json!("outcomes")),
        ("/theorem/statement", json!(statement.replace("G(70) = 6", "G(70) = 2"))),
        ("/theorem/statement", json!(format!("{statement} And 0.6 is periodic."))),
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
        (sample.replace("\"version\": 1", "\"version\": 2"), "has version 2"),
        (sample.replace("\"periodic\"", "\"magic\""), "magic"),
    ] {
        let message = Certificate::from_json(&text, "file").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
