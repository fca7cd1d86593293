use mexly_check::{Certificate, Checked, Failure, Proof, layers};
use mexly_context::Context;
use mexly_numbers::Int;
use mexly_prove::layers::read_position;
use mexly_prove::statement::FullStatement;
use mexly_rules::Rules;

use super::{RULES, survey};

fn in_words(rules: &Rules, checked: &Checked) -> String {
    FullStatement::of_theorem(rules, checked.theorem()).unwrap().english().statement
}

/// The reason for rejecting a proof, or the statement that it proves.
fn check(rules: &str, proof: &layers::LayersProof) -> Result<String, String> {
    match Checked::new(&Rules::parse(rules).unwrap(), None, Proof::Layers(proof.clone()), &Context::default()) {
        Ok(checked) => Ok(in_words(&Rules::parse(rules).unwrap(), &checked)),
        Err(Failure::Rejected(reason)) => Err(reason),
        Err(Failure::Error(error)) => panic!("{error}"),
    }
}

#[test]
fn the_checker_accepts_what_the_prover_proves() {
    for (heaps, largest, range) in [(3, 64, "at most 64."), (4, 6, "at most (6,6)."), (5, 2, "at most (2,2,2).")] {
        assert!(check(RULES, &survey(heaps, largest).proof().unwrap()).unwrap().contains(range));
    }
}

#[test]
fn a_stored_certificate_still_checks() {
    let opened = Certificate::open(include_str!("version-1.json"), "sample", &Context::default()).unwrap();
    assert!(in_words(&opened.rules, &opened.checked).contains("at most 2."));
}

#[test]
fn every_altered_number_is_rejected() {
    let sound = survey(3, 4).proof().unwrap();
    let alterations: [fn(&mut layers::LayersProof); 13] = [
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

/// The rows come from Zeckendorf digits, which the checker does not use.
#[test]
fn a_window_of_any_size_passes_only_with_its_own_start_and_numbers() {
    let sound = survey(3, 7).proof().unwrap();
    for last in [(1 << 31) + 1, 1 << 32, (1 << 33) - 1, 956_722_026_041, 1 << 50] {
        let mut proof = sound.clone();
        for layer in 2..8 {
            let heaps = [Int::from(layer), Int::from(4 * last), Int::from(5 * last)];
            let row = i64::try_from(
                read_position(&heaps, &mut Default::default(), |_| Ok(()), &Context::default())
                    .unwrap()
                    .balanced
                    .unwrap(),
            )
            .unwrap();
            proof.layers[layer].window = [(row - proof.layers[layer].alpha) as u64 - last, last];
        }
        assert_eq!(check(RULES, &proof), check(RULES, &sound), "{last}");
        let alterations: [fn(&mut layers::LayerClaim); 7] = [
            |claim| claim.window[0] += 1,
            |claim| claim.window[0] -= 1,
            |claim| claim.window[0] ^= 1 << 32,
            |claim| claim.window[1] = (1 << 50) + 1,
            |claim| claim.alpha += 1 << 32,
            |claim| claim.in_order_from += 1 << 32,
            |claim| claim.within_one_from += 1 << 32,
        ];
        for (number, alter) in alterations.into_iter().enumerate() {
            let mut proof = proof.clone();
            alter(&mut proof.layers[7]);
            assert!(check(RULES, &proof).is_err(), "alteration {number} at {last}");
        }
    }
}

/// Any window that passes must tell the truth, and the late ones all pass.
#[test]
fn random_windows_are_rejected_by_a_condition_or_give_the_same_numbers() {
    let (mut random, mut passed) = (fastrand::Rng::with_seed(4), [0; 2]);
    for (heaps, largest) in [(3, 12), (4, 3)] {
        let mut proof = survey(heaps, largest).proof().unwrap();
        while let Some(claim) = proof.layers.last().cloned() {
            for _ in 0..6 {
                let last = random.u64(5..4 * claim.window[1]);
                let verdicts = [0, 1, 2, 3, 4].map(|step| {
                    proof.layers.last_mut().unwrap().window =
                        [(last * 618_034 / 1_000_000 + step).saturating_sub(2), last];
                    check(RULES, &proof)
                });
                for reason in verdicts.iter().filter_map(|verdict| verdict.as_ref().err()) {
                    assert!(reason.contains("condition") || reason.contains("window"), "{claim:?} at {last}: {reason}");
                }
                let count = verdicts.iter().flatten().count();
                assert!(count == 1 || last < claim.window[1], "{claim:?} at {last}");
                passed[count] += 1;
            }
            proof.layers.pop();
        }
    }
    assert!(passed.iter().all(|&count| count > 10), "{passed:?}");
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
    let extras = ["play misere", "block 1", "lose if sum(h) == 999", "require sum(h) != 999", "move (give(h, 1, 1))"];
    impostors.extend(extras.map(|extra| format!("{RULES}\n{extra}")));
    for impostor in impostors {
        assert!(check(&impostor, &proof).unwrap_err().contains("not those of N-heap Wythoff"), "{impostor}");
    }
}
