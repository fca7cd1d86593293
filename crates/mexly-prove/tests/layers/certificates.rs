use mexly_check::{Certificate, Checked, Failure, Proof, layers};
use mexly_context::Context;
use mexly_rules::Rules;

use super::{RULES, survey};

/// The reason for rejecting a proof, or the statement that it proves.
fn check(rules: &str, proof: &layers::Proof) -> Result<String, String> {
    match Checked::new(&Rules::parse(rules).unwrap(), None, Proof::Layers(proof.clone()), &Context::default()) {
        Ok(checked) => Ok(checked.theorem().statement.clone()),
        Err(Failure::Rejected(reason)) => Err(reason),
        Err(Failure::Error(error)) => panic!("{error}"),
    }
}

#[test]
fn the_checker_accepts_what_the_prover_proves() {
    for (heaps, largest, range) in [(3, 30, "at most 30."), (4, 6, "at most (6,6)."), (5, 2, "at most (2,2,2).")] {
        assert!(check(RULES, &survey(heaps, largest).proof().unwrap()).unwrap().contains(range));
    }
}

#[test]
fn a_stored_certificate_still_checks() {
    let certificate = Certificate::from_json(include_str!("version-1.json"), "sample").unwrap();
    assert!(certificate.check(&Context::default()).unwrap().0.theorem().statement.contains("at most 2."));
}

#[test]
fn every_altered_number_is_rejected() {
    let sound = survey(3, 4).proof().unwrap();
    let alterations: [fn(&mut layers::Proof); 13] = [
        |proof| proof.heaps = 4,
        |proof| proof.layers.clear(),
        |proof| drop(proof.layers.remove(2)),
        |proof| proof.layers.push(proof.layers[4].clone()),
        |proof| proof.layers[4].fixed = vec![u32::MAX],
        |proof| proof.layers[4].alpha += 1,
        |proof| proof.layers[4].window[0] += 1,
        |proof| proof.layers[4].window[0] = u64::MAX,
        |proof| proof.layers[4].window[1] = u64::MAX,
        |proof| proof.layers[4].missing_heaps.clear(),
        |proof| proof.layers[4].missing_differences[0] += 1,
        |proof| proof.layers[4].in_order_from += 1,
        |proof| proof.layers[4].within_one_from -= 1,
    ];
    for (number, alter) in alterations.into_iter().enumerate() {
        let mut proof = sound.clone();
        alter(&mut proof);
        assert!(check(RULES, &proof).is_err(), "alteration {number}");
    }
}

/// An early window can look regular. Whichever is offered, the test must not pass until the layer is.
#[test]
fn no_window_passes_before_the_last_irregularity() {
    // Layer 9 last skips a difference at 676.
    let mut proof = survey(3, 9).proof().unwrap();
    let (rules, mut conditions) = (Rules::parse(RULES).unwrap(), std::collections::BTreeSet::new());
    for last in (5..676).step_by(10) {
        for first in (last * 618 / 1000u64).saturating_sub(2)..last * 618 / 1000 + 3 {
            proof.layers[9].window = [first, last];
            let verdict = Checked::new(&rules, None, Proof::Layers(proof.clone()), &Context::default());
            let Err(Failure::Rejected(reason)) = verdict else { panic!("{first}..{last} passed") };
            assert!(reason.contains("condition") || reason.contains("window"), "{first}..{last}: {reason}");
            conditions.extend(reason.split_once("condition (").and_then(|(_, rest)| rest.chars().next()));
        }
    }
    assert_eq!(conditions, ['a', 'b', 'c', 'd'].into());
}

#[test]
fn rules_are_known_by_their_moves_and_not_their_name() {
    let proof = survey(3, 1).proof().unwrap();
    let renamed = "game mine(piles[])
        move (piles - cut) for cut in below(piles) if sum(cut) > 0 and nim_sum(cut) == 0
        move (take(piles, p, n)) for p in 1..len(piles), n in 1..piles[p]";
    assert!(check(renamed, &proof).is_ok());
    let mut impostors =
        vec![RULES.replace("== 0", "== 1"), RULES.replace("k in 1..", "k in 2.."), RULES.replace("move (t", "left (t")];
    let extras = ["play misere", "block 1", "lose if sum(h) == 999", "require sum(h) != 999", "move (take(h, 1, 1))"];
    impostors.extend(extras.map(|extra| format!("{RULES}\n{extra}")));
    for impostor in impostors {
        assert!(check(&impostor, &proof).unwrap_err().contains("not those of N-heap Wythoff"), "{impostor}");
    }
}
