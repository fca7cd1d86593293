//! The checker must reject a certificate in which anything that matters has changed.

use mexly_check::automatic::{Automaton, AutomatonProof, Description, State};
use mexly_check::{Certificate, Checked, Claim, Failure, ProvedQuantity};
use mexly_context::Context;
use serde_json::{Value, json};

use crate::{patient, prove, rules};

fn is_accepted(certificate: &Value) -> bool {
    Certificate::open(&certificate.to_string(), "forgery", &patient()).is_ok()
}

fn certificate(game: &str, about: ProvedQuantity) -> Value {
    let certificate = serde_json::to_value(prove(&rules(game), about).0.certificate()).unwrap();
    assert!(is_accepted(&certificate));
    certificate
}

fn automatic(certificate: &Value) -> AutomatonProof {
    serde_json::from_value(certificate["proof"]["automatic"].clone()).unwrap()
}

/// The checker derives the statement here, so only the proof itself can be at fault.
pub fn rejection(game: &str, claim: Option<&Claim>, proof: AutomatonProof) -> Option<String> {
    match Checked::new(&rules(game), claim, mexly_check::Proof::Automatic(Box::new(proof)), &patient()) {
        Ok(_) => None,
        Err(Failure::Rejected(reason)) => Some(reason),
        Err(Failure::Error(error)) => panic!("{error}"),
    }
}

/// The automaton with one acceptance flipped, or one edge dropped, redirected or added.
pub fn altered(automaton: &Automaton, random: &mut fastrand::Rng) -> Automaton {
    let mut copy = automaton.clone();
    while copy == *automaton {
        let count = copy.states.len();
        let State { accepts, edges } = &mut copy.states[random.usize(..count)];
        let (edge, target) = (random.usize(..edges.len().max(1)), random.u32(..count as u32));
        match random.u8(..4) {
            0 => *accepts ^= true,
            1 if !edges.is_empty() => drop(edges.remove(edge)),
            2 if !edges.is_empty() => edges[edge].1 = target,
            _ => edges.push(((0..copy.tracks).map(|_| random.digit(2)).collect(), target)),
        }
    }
    copy
}

#[test]
fn every_change_to_an_automaton_is_rejected() {
    let mut random = fastrand::Rng::with_seed(4);
    for (game, about) in [
        ("wythoff", ProvedQuantity::Outcomes),
        ("wythoff:misere", ProvedQuantity::Outcomes),
        ("blocking-wythoff:3", ProvedQuantity::Outcomes),
        ("euclid", ProvedQuantity::Outcomes),
        ("laskers-nim", ProvedQuantity::Values),
        ("game g(n); move (n - k) for k in {f from 1 then 2*f + 1}", ProvedQuantity::Values),
    ] {
        let proof = AutomatonProof { description: Description::default(), ..automatic(&certificate(game, about)) };
        assert_eq!(rejection(game, None, proof.clone()), None);
        for _ in 0..25 {
            let mut forged = proof.clone();
            let target = forged.sets.first_mut().filter(|_| random.bool()).unwrap_or(&mut forged.automaton);
            *target = altered(target, &mut random);
            assert!(rejection(game, None, forged.clone()).is_some(), "{game}: {forged:?}");
        }
    }
}

#[test]
fn changed_rules_statements_and_fields_are_rejected() {
    let wythoff = certificate("wythoff", ProvedQuantity::Outcomes);
    let lasker = certificate("laskers-nim", ProvedQuantity::Values);
    let euclid = certificate("euclid", ProvedQuantity::Outcomes);
    let more_rules = |line: &str| json!(format!("{}\n{line}", wythoff["rules"]["text"].as_str().unwrap()));
    for (original, path, value) in [
        (&wythoff, "/rules/text", more_rules("move (x - 1, y - 2)")),
        (&wythoff, "/rules/text", more_rules("move (x - 1346269, y - 2178309)")),
        (&wythoff, "/rules/text", more_rules("win if x == 832040 and y == 1346269 or x == 0 and y == 0")),
        (&wythoff, "/rules/text", more_rules("require x != 1")),
        (&wythoff, "/rules/text", more_rules("block 1")),
        (&wythoff, "/rules/text", more_rules("left (x - 1, y)")),
        (&wythoff, "/rules/misere", json!(true)),
        (&wythoff, "/rules/arguments", json!([["a", "2"]])),
        (&wythoff, "/theorem/statement/automatic/description/losing", json!({"cases": [{"condition": "x == y"}]})),
        (&wythoff, "/theorem/about", json!("values")),
        (&wythoff, "/claim", json!({"losing": "x == y"})),
        (&wythoff, "/proof/automatic/numeration", json!("base 2")),
        (&wythoff, "/proof/automatic/numeration", json!("base 1")),
        (&wythoff, "/proof/automatic/about", json!("values")),
        (&wythoff, "/proof/automatic/rank", json!(["x"])),
        (&wythoff, "/proof/automatic/rank", json!(["x + y - 1"])),
        (&wythoff, "/proof/automatic/rank", json!(["x +"])),
        (&wythoff, "/proof/automatic/multiples", json!(2)),
        (&wythoff, "/proof/automatic/bounds", json!([[0, 3]])),
        (&wythoff, "/proof/automatic/automaton/tracks", json!(u64::MAX)),
        (&wythoff, "/proof/automatic/automaton/states", json!([])),
        (&wythoff, "/proof/automatic/automaton/states/0/edges/1", json!(["02", 1])),
        (&wythoff, "/proof/automatic/automaton/states/0/edges/1", json!(["é", 1])),
        (&wythoff, "/proof/automatic/automaton/states/0/edges/1", json!(["01", u32::MAX])),
        (&euclid, "/proof/automatic/multiples", json!(1)),
        (&euclid, "/proof/automatic/multiples", json!(0)),
        (&lasker, "/proof/automatic/description/period/period", json!(u64::MAX)),
    ] {
        let mut forged = original.clone();
        *forged.pointer_mut(path).unwrap() = value.clone();
        assert!(!is_accepted(&forged), "{path} = {value}");
    }
}

#[test]
fn wrong_descriptions_are_rejected() {
    let period = |start, period, saltus, first: &[u32]| json!({"period": {"preperiod": start, "period": period, "saltus": saltus, "first": first}});
    let pairs =
        |y: &str, mirrored| json!({"losing": {"families": {"families": [["floor(n*phi)", y]], "mirrored": mirrored}}});
    let zeros = |odd| json!({"cases": [{"condition": "n == 0"}, {"digits": {"zeros": {"number": "n", "odd": odd}}}]});
    let mut hidden_comment = zeros(true);
    let never = json!({"condition": "n < 0", "digits": {"zeros": {"number": "n # and more", "odd": true}}});
    hidden_comment["cases"].as_array_mut().unwrap().push(never);
    let cases = [
        (
            "wythoff",
            ProvedQuantity::Outcomes,
            vec![
                (pairs("floor(n*phi) + n", true), true),
                (pairs("floor(n*phi) + n", false), false),
                (pairs("floor(n*phi) + n + (1 if n == 10^9 else 0)", true), false),
                (pairs("floor(n*phi) + n # and more", true), false),
                (json!({"values": {"expression": "x + y"}}), false),
            ],
        ),
        (
            "larsson-fox",
            ProvedQuantity::Values,
            vec![
                (json!({"losing": zeros(true)}), true),
                (json!({"losing": zeros(false)}), false),
                (json!({"losing": hidden_comment}), false),
                (json!({"values": {"classes": [zeros(true)]}}), false),
            ],
        ),
        (
            "laskers-nim",
            ProvedQuantity::Values,
            vec![
                (period(1, 4, 4, &[0, 1, 2, 4, 3]), true),
                (period(0, 4, 4, &[0, 1, 2, 4]), false),
                (period(2, 4, 4, &[0, 1, 2, 4, 3, 5]), false),
                (period(1, 8, 8, &[0, 1, 2, 4, 3, 5, 6, 8, 7]), false),
                (period(1, 4, 3, &[0, 1, 2, 4, 3]), false),
                (period(1, 4, 4, &[0, 1, 2, 3, 4]), false),
                (period(0, 0, 0, &[]), false),
                (json!({"values": {"expression": "n"}}), false),
            ],
        ),
    ];
    for (game, about, descriptions) in cases {
        let proof = automatic(&certificate(game, about));
        for (description, is_true) in descriptions {
            let forged =
                AutomatonProof { description: serde_json::from_value(description.clone()).unwrap(), ..proof.clone() };
            assert_eq!(rejection(game, None, forged).is_none(), is_true, "{description}");
        }
    }
}

/// In each game the extra move leads only to winning positions, or starts at one, so Nim's automaton
/// meets both conditions. But playing it raises an error, or goes on for ever, somewhere.
#[test]
fn rules_that_fail_at_run_time_prove_nothing() {
    let nim = "game g(n); move (n - k) for k in 1..";
    let proof = AutomatonProof {
        description: Description::default(),
        ..automatic(&certificate(nim, ProvedQuantity::Outcomes))
    };
    for (extra, reason) in [
        ("move (n) if n == 10^9", "does not lower the rank"),
        ("move (n + 1) if n > 10^9", "raises the rank"),
        ("move (n - 1 - n/d) for d in 0..1 if n > 10^9", "divide by zero"),
        ("move (-1) + (1/(n - 10^9))", "not linear"),
        ("move (n - 1 - 0*(1/(n - 10^9)))", "not linear"),
        ("move (n - 1 - d*k) for d in 0..1, k in 1.. if n > 10^9", "never cut off"),
        ("move (n - 1 - k) for k in {min(i, 10^9) for i in 0..}", "fails to increase"),
    ] {
        let found = rejection(&format!("{nim}; {extra}"), None, proof.clone());
        assert!(found.as_ref().is_some_and(|found| found.contains(reason)), "{extra}: {found:?}");
    }
    let euclid = AutomatonProof {
        description: Description::default(),
        ..automatic(&certificate("euclid", ProvedQuantity::Outcomes))
    };
    let unended = "game g(x, y); symmetric x, y; move (x - k*y, y) for k in 1.. if k*y > 0";
    assert_eq!(rejection(unended, None, euclid).as_deref(), Some("a move subtracts multiples of 0"));
}

#[test]
fn bounds_must_hold_the_claim_and_the_moves() {
    let game = "game g(n); move (n - 1)";
    let states = vec![State { accepts: true, edges: vec![("0".into(), 0)] }];
    let proof = AutomatonProof {
        numeration: "base 2".into(),
        automaton: Automaton { tracks: 1, states },
        bounds: vec![(0, 1)],
        description: Description::default(),
        ..automatic(&certificate(game, ProvedQuantity::Outcomes))
    };
    let claim = |restriction: &str| Claim {
        losing: Some("n == 0".into()),
        restriction: Some(restriction.into()),
        ..Claim::default()
    };
    assert_eq!(rejection(game, Some(&claim("n <= 1")), proof.clone()), None);
    assert!(rejection(game, Some(&claim("n <= 2")), proof.clone()).unwrap().contains("past the bounds"));
    assert!(
        rejection(&format!("{game}; move (n + 1)"), Some(&claim("n <= 1")), proof)
            .unwrap()
            .contains("leaves the bounds")
    );
}

#[test]
fn checking_stays_within_the_memory_limit() {
    let proof = prove(&rules("blocking-wythoff:3"), ProvedQuantity::Outcomes).0.certificate().proof.clone();
    let verdict =
        Checked::new(&rules("blocking-wythoff:3"), None, proof, &Context::default().with_memory_limit(20_000));
    assert!(matches!(verdict, Err(Failure::Error(_))));
}

#[test]
fn a_stored_certificate_still_checks() {
    assert!(is_accepted(&serde_json::from_str(include_str!("wythoff.json")).unwrap()));
}
