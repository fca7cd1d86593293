//! The number theory behind bounds on moves, in words.

use std::collections::BTreeSet;

use mexly_check::automatic::{Lemma, MoveBounds, PrimeFactor, Products};
use mexly_numbers::integer::is_prime;
use mexly_rules::Rules;

use crate::lists::spoken;

fn one_of(numbers: impl IntoIterator<Item = u32>) -> String {
    spoken(numbers, "or")
}

/// What the lemmas say beyond the sizes of numbers, as clauses.
pub fn lemma_clauses(bounds: &MoveBounds, lemmas: &BTreeSet<Lemma>) -> Vec<String> {
    let modulus = bounds.modulus;
    let primes = Vec::from_iter((2..=modulus).filter(|&each| modulus.is_multiple_of(each) && is_prime(each.into())));
    let by_remainders = |lemma: &Lemma| {
        Some(match (lemma, &primes[..]) {
            (Lemma::Quotient | Lemma::Remainder | Lemma::Root, _) | (_, []) => return None,
            // The lemma for a gcd bounds it as a divisor too.
            (Lemma::Divisor, _) if lemmas.contains(&Lemma::Gcd) => return None,
            (Lemma::Prime, [2]) if modulus == 2 => "every prime but 2 is odd".into(),
            (Lemma::Prime, [_]) if is_prime(modulus.into()) => {
                format!("no prime but {modulus} is a multiple of {modulus}")
            }
            (Lemma::Prime, [only]) => {
                format!("no prime is a multiple of {modulus}, and none but {only} is a multiple of {only}")
            }
            (Lemma::Prime, _) => {
                let factors = one_of(primes.iter().copied());
                format!(
                    "no prime is a multiple of {modulus}, and no prime above {} is a multiple of {factors}",
                    primes[primes.len() - 1]
                )
            }
            (Lemma::Divisor, _) if modulus == 2 => "an odd number has only odd divisors".into(),
            (Lemma::Divisor, _) => {
                format!("a factor of {modulus} that divides a divisor of a number divides that number")
            }
            (Lemma::Gcd, _) if modulus == 2 => "two even numbers have an even gcd".into(),
            (Lemma::Gcd, _) => format!("a factor of {modulus} that divides two numbers divides their gcd"),
            (Lemma::Power(Some(2)), _) => {
                let squares = BTreeSet::from_iter((0..modulus).map(|root| root * root % modulus));
                format!("a square leaves the remainder {} modulo {modulus}", one_of(squares))
            }
            (Lemma::Power(_), _) => format!("modulo {modulus}, a power of a number is a power of its remainder"),
            (Lemma::Product, _) => format!("modulo {modulus}, a product is the product of the remainders"),
        })
    };
    let mut clauses = Vec::from_iter(lemmas.iter().filter_map(by_remainders));
    clauses.dedup();
    clauses.extend(bounds.prime.filter(|_| lemmas.contains(&Lemma::Divisor)).map(|prime| {
        format!(
            "no divisor has more factors {prime} than its number, and those of a power of {prime} are powers of {prime}"
        )
    }));
    clauses
}

/// Where the heap has such a factor, as a condition; what the factor is like; and why there is one.
pub fn factor_words(rules: &Rules, PrimeFactor { coordinate, outside }: &PrimeFactor) -> [String; 3] {
    let heap = &rules.coordinates[*coordinate].name;
    match outside {
        Products::PowersOf(0 | 1) => {
            [format!("{heap} > 1"), format!("a prime factor of {heap}"), "every number above 1 has one".into()]
        }
        Products::PowersOf(base) => [
            outside.lacks(heap),
            format!("a prime factor of {heap} other than {base}"),
            format!("{heap} is no power of {base}"),
        ],
        Products::Avoiding { modulus, remainders } => {
            let listed = one_of(remainders.iter().copied());
            let test = if let [only] = remainders[..] {
                format!("== {only}")
            } else {
                format!("in {{{}}}", listed.replace(" or", ","))
            };
            [
                format!("{heap} % {modulus} {test}"),
                format!("a prime factor of {heap} with the remainder {listed} modulo {modulus}"),
                "no product of other primes has such a remainder".into(),
            ]
        }
    }
}
