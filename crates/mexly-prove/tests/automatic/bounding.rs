//! Proofs by bounds on the moves: the lemmas, the rules made from them, and the games that they prove.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly_check::automatic::{AutomatonProof, Description, Lemma, MoveBounds, PrimeFactor, Products};
use mexly_check::{Checked, Claim, Failure, Proof, ProvedQuantity};
use mexly_context::{Context, Player};
use mexly_numbers::Int;
use mexly_prove::Finding;
use mexly_prove::argument::{find as find_argument, in_words as argument_in_words};
use mexly_prove::statement::FullStatement;

use crate::{assert_agrees, checked, find, in_words, patient, position, prove, rules};

const ONE_OR_PRIME: &str = "game g(n); move (n - 1); move (n - p) for p in primes";
const PRIME_DIVISOR: &str = "game g(n); move (n - 1); move (n - p) for p in divisors(n) if p in primes";
const ALIQUOT: &str = "game g(n); require n >= 1; move (n - d) for d in divisors(n) if d < n";

fn proof_of(game: &str) -> AutomatonProof {
    let Proof::Automatic(proof) = prove(&rules(game), ProvedQuantity::Outcomes).0.certificate().proof.clone() else {
        panic!("{game}")
    };
    AutomatonProof { description: Description::default(), ..*proof }
}

fn rejection(game: &str, proof: AutomatonProof) -> Option<String> {
    match Checked::new(&rules(game), None, Proof::Automatic(proof.into()), &patient()) {
        Ok(_) => None,
        Err(Failure::Rejected(reason)) => Some(reason),
        Err(Failure::Error(error)) => panic!("{game}: {error}"),
    }
}

fn random_bounds(rng: &mut Rng) -> MoveBounds {
    let prime = [None, Some(2), Some(3)][rng.usize(..3)];
    MoveBounds { listed: rng.u32(3..70), ratio: rng.u32(1..7), modulus: rng.u32(1..25), prime, factors: Vec::new() }
}

#[test]
fn each_lemma_is_true() {
    let (letters, context, mut rng) =
        (rules("game g(a, b, c); move (a - 1, b, c)"), Context::default(), Rng::with_seed(1));
    let compiled = |text: &str| letters.compile_condition(text, "lemma", &[], &context).unwrap();
    let functions = [
        (Lemma::Gcd, "gcd(a, b)"),
        (Lemma::Product, "a*b"),
        (Lemma::Power(None), "a**b"),
        (Lemma::Power(Some(3)), "a**b"),
        (Lemma::Quotient, "a/b"),
        (Lemma::Remainder, "a % b"),
        (Lemma::Root, "isqrt(a)"),
    ];
    let largest = MoveBounds { listed: 256, ratio: 32, modulus: 90, prime: Some(2), factors: Vec::new() };
    for bounds in (0..12).map(|_| random_bounds(&mut rng)).chain([largest]) {
        let pairs = || (0..34).flat_map(|a| (0..34).map(move |b| [a, b].map(Int::from)));
        for (lemma, relation) in [(Lemma::Prime, "a in primes"), (Lemma::Divisor, "a in divisors(b)")] {
            let chain = [&bounds.sufficient(lemma), relation, &bounds.necessary(lemma)].map(compiled);
            for [a, b] in pairs().flat_map(|[a, b]| [[a.clone(), &b * 12], [&a * 9 + &b, b.clone()], [a, b]]) {
                let at = [a, b, Int::ZERO];
                let truths = chain.each_ref().map(|test| test.holds(&letters, &at, &[], &context).unwrap());
                assert!(truths.is_sorted(), "{lemma:?} at {at:?} with {bounds:?}");
            }
        }
        for (lemma, function) in functions {
            let function = letters.compile_expression(function, "lemma", &[], &context).unwrap();
            let necessary = compiled(&bounds.necessary(lemma));
            for [a, b] in pairs().filter(|pair| lemma != Lemma::Power(Some(3)) || pair[1] == 3.into()) {
                let mut at = [a, b, Int::ZERO];
                let Ok(value) = function.value(&letters, &at, &[], &context) else { continue };
                at[2] = value;
                assert!(necessary.holds(&letters, &at, &[], &context).unwrap(), "{lemma:?} at {at:?} with {bounds:?}");
            }
        }
    }
}

#[test]
fn olympiad_games_are_proved() {
    let (outcomes, values) = (ProvedQuantity::Outcomes, ProvedQuantity::Values);
    let prime_powers = "game g(n); move (n - k) for k in 1..n if count(p in primes for p in divisors(k)) <= 1";
    for (game, about, statement) in [
        (ONE_OR_PRIME, values, "n % 4"),
        (&format!("{ONE_OR_PRIME}; play misere"), outcomes, "n % 4 == 1"),
        (PRIME_DIVISOR, outcomes, "n % 4 == 0"),
        (ALIQUOT, outcomes, "n % 2 == 1"),
        (prime_powers, values, "n % 6"),
        ("game g(n); move (n - 1); move (n - p**k) for p in primes, k in 1..", values, "n % 6"),
        ("game g(n); move (n - k) for k in 1..n if gcd(k, n) == 1", outcomes, "n % 2 == 0"),
        ("game g(n); move (n - k) for k in 1.. if all(k % (d*d) != 0 for d in 2..k)", values, "n % 4"),
        ("game g(n); move (n - k) for k in 1.. if k not in primes", outcomes, "{0, 2, 5, 7}"),
        ("game g(n); move (n - d) for d in 1..n if n % d != 0", outcomes, "n <= 2"),
        ("game g(n); move (n - d) for d in divisors(n) if 1 < d < n", outcomes, "n % 2 == 1"),
        ("game g(n); move (n - 2^k) for k in 0..; move (n - 5^k) for k in 1..", values, "n % 3"),
        ("game g(n); move (n - 1); move (n - d) for d in digits(n) if d > 0", outcomes, "n % 10 == 0"),
        ("game g(n); move (n - k) for k in 1..max(digits(n))", outcomes, "n % 10 == 0"),
    ] {
        let rules = rules(game);
        let (checked, pattern) = prove(&rules, about);
        let words = in_words(&rules, &checked.theorem().statement);
        assert!(words.contains(statement), "{game}: {words}");
        assert_agrees(&rules, &*pattern, (0..14).chain([32, 77, 105]).map(|heap| position(&[heap])));
    }
}

#[test]
fn the_values_of_aliquot_are_valuations() {
    let (rules, claim) = (rules(ALIQUOT), Claim { value: Some("valuation(n, 2)".into()), ..Claim::default() });
    let (_, pattern) = checked(&rules, Some(&claim), find(&rules, ProvedQuantity::Values, Some(&claim), &patient()));
    assert_agrees(&rules, &*pattern, [1, 12, 48, 64].map(|heap| position(&[heap])));
}

/// Whatever is proved of random rules is true, and each proof is rejected for other rules unless it is true of them.
#[test]
fn random_rules_get_only_true_theorems() {
    let sources =
        ["primes", "squares", "divisors(n)", "divisors(n + 1)", "1..n", "{j*j + 1 for j in 0..}", "1..isqrt(n)"];
    let tests = [
        "k in primes",
        "k + 1 in squares",
        "gcd(k, n) == 1",
        "gcd(k, 6) > 1",
        "n % k == 0",
        "n % k == 1",
        "n/k >= 2",
        "k*n % 2 == 1",
        "k % 2 == 1",
        "k < 4",
        "(1 if k in primes else k) < 3",
        "count(d > 1 for d in divisors(k)) == 1",
        "all(d % 2 == 1 for d in divisors(k))",
        "max(divisors(k)) % 3 > 0",
    ];
    let (mut rng, mut proved) = (Rng::with_seed(2), 0);
    let known = ["{1}", "1..2", "1..3", "1.."].map(|set| proof_of(&format!("game g(n); move (n - k) for k in {set}")));
    for _ in 0..40 {
        let mut test =
            || format!("{}({})", if rng.u8(..4) == 0 { "not " } else { "" }, tests[rng.usize(..tests.len())]);
        let (first, second, link) = (test(), test(), if rng.bool() { "and" } else { "or" });
        let source = sources[rng.usize(..sources.len())];
        let game = format!("game g(n); move (n - 1); move (n - k) for k in {source} if {first} {link} {second}");
        let mut loses: Vec<bool> = Vec::new();
        for heap in 0..80 {
            let options = mexly_rules::options(&rules(&game), &[heap.into()], Player::Left, &patient()).unwrap();
            loses.push(options.iter().all(|it| !loses[usize::try_from(&it.to.parts[0].position[0]).unwrap()]));
        }
        let move_bounds =
            Some(MoveBounds { prime: None, modulus: [2, 4, 6][rng.usize(..3)], ratio: 3, ..random_bounds(&mut rng) });
        for (proof, period) in known.iter().zip([2, 3, 4, 100]) {
            if rejection(&game, AutomatonProof { move_bounds: move_bounds.clone(), ..proof.clone() }).is_none() {
                assert!((0..80).all(|heap| loses[heap] == (heap % period == 0)), "{game}");
                proved += 1;
            }
        }
    }
    assert!(proved >= 8, "{proved}");
}

#[test]
fn altered_bounds_are_rejected() {
    let proof = proof_of(PRIME_DIVISOR);
    let bounds = proof.move_bounds.clone().unwrap();
    let avoiding = |remainders: &[u32]| {
        let outside = Products::Avoiding { modulus: 4, remainders: remainders.into() };
        Some(MoveBounds { factors: vec![PrimeFactor { coordinate: 0, outside }], ..bounds.clone() })
    };
    assert_eq!(proof.move_bounds, avoiding(&[3]));
    for (move_bounds, reason) in [
        (None, "cannot express"),
        (avoiding(&[1]), "not closed"),
        (avoiding(&[0, 3]), "not closed"),
        (avoiding(&[0, 2]), "no winning move"),
        (Some(MoveBounds { factors: Vec::new(), ..bounds.clone() }), "no winning move"),
        (Some(MoveBounds { modulus: 1, ..bounds.clone() }), "joins two"),
        (Some(MoveBounds { modulus: 0, ..bounds.clone() }), "out of range"),
        (Some(MoveBounds { prime: Some(4), ..bounds.clone() }), "need a prime"),
    ] {
        let found = rejection(PRIME_DIVISOR, AutomatonProof { move_bounds, ..proof.clone() });
        assert!(found.as_ref().is_some_and(|found| found.contains(reason)), "{reason}: {found:?}");
    }
}

/// The extra move cannot change who wins Nim. But somewhere it fails, where no smaller bound looks.
#[test]
fn errors_of_the_true_moves_prove_nothing() {
    let nim = "game g(n); move (n - k) for k in 1..";
    let move_bounds = Some(MoveBounds { listed: 8, ratio: 3, modulus: 2, prime: None, factors: Vec::new() });
    let proof = AutomatonProof { move_bounds, ..proof_of(nim) };
    for (extra, is_sound) in [
        ("move (n - 1) if not (n in primes and valuation(n - 1, 2) > 0)", true),
        ("move (n - 1) if not (n in primes and valuation(n - 101, 2) > 0)", false),
        ("move (n - 1) if n in primes or n < 50 or valuation(n - 121, 2) > 0", false),
        ("move (n - 1) if all(d < 50 or valuation(d - 101, 2) > 0 for d in divisors(n))", false),
        ("move (n - 1) if (valuation(n - 101, 2) if n in primes else 0) > 0", false),
        ("move (n - d) for d in divisors(n) if d < n", true),
        ("move (n - d) for d in divisors(1000 - n)", false),
        ("move (d) for d in divisors(n) if d < n or n > 1000", false),
        ("move (n - 1) if n % abs(n - 1000) == 0", false),
        ("move (n - 1) if max(divisors(n)) > 0", false),
        ("move (n - 1 - p*abs(n - 1000)) for p in primes", false),
        ("move (n - 1 - p*(n + 1)) for p in primes", true),
        ("move ((n - p if n < 1000 else 0)) for p in primes", false),
        ("move (n - k) for k in {min(p, 10^9) for p in primes}", false),
        ("move (n - k) for k in {1000 - d for d in divisors(n)} if k != 0", false),
    ] {
        let found = rejection(&format!("{nim}; {extra}"), proof.clone());
        assert_eq!(found.is_none(), is_sound, "{extra}: {found:?}");
    }
}

#[test]
fn a_pattern_that_breaks_late_is_not_proved() {
    for late in ["move (n - 4*p) for p in primes if p > 10^6", "move (n - k) for k in squares if k > 10^12"] {
        let rules = rules(&format!("{ONE_OR_PRIME}; {late}"));
        let finding = find(&rules, ProvedQuantity::Outcomes, None, &Context::default());
        assert!(matches!(finding, Finding::Observed { .. }), "{late}");
    }
    let rules = rules(&format!("{ONE_OR_PRIME}; move (n - 4) if n == 10^12"));
    assert!(matches!(find(&rules, ProvedQuantity::Outcomes, None, &Context::default()), Finding::FalseFarOut));
}

#[test]
fn winning_moves_from_huge_heaps_are_true() {
    let amounts = |game: &str, heap: Int| {
        let rules = rules(game);
        let (_, pattern) = prove(&rules, ProvedQuantity::Outcomes);
        let sum = mexly_rules::Position::from_iter([heap.clone()]).into();
        let solution = pattern.solve(&rules, &sum, &patient()).unwrap().unwrap();
        let taken =
            solution.moves[Player::Left].iter().map(|it| u64::try_from(&heap - &it.to.parts[0].position[0]).unwrap());
        (Vec::from_iter(BTreeSet::from_iter(taken)), solution.more_moves)
    };
    let huge = Int::from(10).pow(30);
    assert_eq!(amounts(ONE_OR_PRIME, &huge + 2), (vec![2], false));
    assert_eq!(amounts(ONE_OR_PRIME, &huge + 3), (vec![3], true));
    assert_eq!(amounts(PRIME_DIVISOR, Int::from(5).pow(40) * 7 * 11 * 13 * 10007), (vec![7, 11, 10007], true));
    assert_eq!(amounts(PRIME_DIVISOR, Int::from(7 * 11 * 13 * 10007)), (vec![7, 11, 10007], false));
}

#[test]
fn the_argument_names_its_lemmas_and_walnut_refuses_them() {
    let rules = rules(PRIME_DIVISOR);
    let (checked, pattern) = prove(&rules, ProvedQuantity::Outcomes);
    let statement = FullStatement::of_theorem(&rules, checked.theorem()).unwrap();
    let argument = find_argument(&rules, &statement, &checked.certificate().proof, &patient()).unwrap().unwrap();
    for words in [argument_in_words(&rules, &argument), pattern.explain(&rules, &patient())] {
        let words = words.unwrap().join("\n");
        assert!(words.contains("no prime is a multiple of 4") && words.contains("the remainder 3 modulo 4"), "{words}");
    }
    let refusal = pattern.walnut(&rules, &checked.theorem().statement, &patient()).unwrap_err().to_string();
    assert!(refusal.contains("Walnut cannot check"), "{refusal}");
}
