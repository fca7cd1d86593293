//! All the number theory that bounds on moves rest on. Each lemma is a condition on a, b and c in the rule language.

use mexly_numbers::integer::is_prime;
use serde::{Deserialize, Serialize};

use crate::{Verdict, ensure};

const MOST_LISTED: u32 = 256;
const LARGEST_RATIO: u32 = 32;
pub const LARGEST_MODULUS: u32 = 90;
pub const MOST_FACTORS: usize = 16;

/// How closely the lemmas follow the truth. Any choice is sound, and a poor one only proves less.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveBounds {
    /// The primes and the powers below this are listed.
    pub listed: u32,
    /// A product is exact if one of its factors is below this.
    pub ratio: u32,
    /// Beyond those, remainders by this are known.
    pub modulus: u32,
    /// And the powers of this prime in a number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prime: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub factors: Vec<PrimeFactor>,
}

/// A positive heap is a product of primes. So if it lies outside a set that holds 1 and is closed under products, then
/// one of its prime factors does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrimeFactor {
    pub coordinate: usize,
    pub outside: Products,
}

/// A set that holds 1 and is closed under products.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Products {
    PowersOf(u32),
    /// All the numbers but those with these remainders.
    Avoiding {
        modulus: u32,
        remainders: Vec<u32>,
    },
}

/// A relation that no automaton reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lemma {
    /// a is prime.
    Prime,
    /// a is in `divisors(b)`. From here on, b is a natural number; and after this, so are a and c.
    Divisor,
    /// c == gcd(a, b).
    Gcd,
    /// c == a*b.
    Product,
    /// c == a**b, with b if that is known.
    Power(Option<u8>),
    /// c == a/b, for positive b.
    Quotient,
    /// c == a % b, for positive b.
    Remainder,
    /// c == isqrt(a).
    Root,
}

fn any<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> String) -> String {
    items.into_iter().fold("(0 == 1".to_owned(), |text, item| text + " or " + &test(item)) + ")"
}

fn all<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> String) -> String {
    items.into_iter().fold("(0 == 0".to_owned(), |text, item| text + " and (" + &test(item) + ")") + ")"
}

fn set(members: impl IntoIterator<Item = u32>) -> String {
    format!("{{{}}}", Vec::from_iter(members.into_iter().map(|member| member.to_string())).join(", "))
}

/// For a positive number.
fn is_power(number: &str, base: u32) -> String {
    if base == 1 { format!("{number} == 1") } else { format!("{number} == {base}**valuation({number}, {base})") }
}

impl MoveBounds {
    pub(super) fn check(&self, coordinates: usize) -> Verdict<()> {
        let is_modulus = |modulus| (1..=LARGEST_MODULUS).contains(&modulus);
        let is_modest = (3..=MOST_LISTED).contains(&self.listed) && (1..=LARGEST_RATIO).contains(&self.ratio);
        let is_modest = is_modest && is_modulus(self.modulus) && self.factors.len() <= MOST_FACTORS;
        ensure!(is_modest, "the bounds on the moves are out of range");
        ensure!(self.prime.is_none_or(|prime| is_prime(prime.into())), "the bounds on the moves need a prime");
        for PrimeFactor { coordinate, outside } in &self.factors {
            ensure!(*coordinate < coordinates, "a prime factor is of no coordinate");
            let Products::Avoiding { modulus, remainders } = outside else { continue };
            ensure!(
                is_modulus(*modulus) && remainders.len() < *modulus as usize,
                "a set of remainders is out of range"
            );
            let members = Vec::from_iter((0..*modulus).filter(|member| !remainders.contains(member)));
            let is_closed = members.iter().all(|a| members.iter().all(|b| members.contains(&(a * b % modulus))));
            ensure!(is_closed && members.contains(&(1 % modulus)), "a set of remainders is not closed under products");
        }
        Ok(())
    }

    /// Those of the modulus, above 1.
    fn divisors(&self) -> impl Iterator<Item = u32> {
        (2..=self.modulus).filter(|&each| self.modulus.is_multiple_of(each))
    }

    /// Holds only where a is prime, or for any other lemma where a divides b. A function needs no such condition: its
    /// value is known where [`MoveBounds::necessary`] leaves no other.
    pub fn sufficient(&self, lemma: Lemma) -> String {
        if lemma == Lemma::Prime {
            return format!("a in {}", set((2..self.listed).filter(|&each| is_prime(each.into()))));
        }
        let small = any(self.divisors(), |d| format!("a == {d} and b % {d} == 0"));
        let large = any(1..self.ratio, |k| format!("b == {k}*a"));
        let power = any(self.prime, |p| format!("{} and valuation(a, {p}) <= valuation(b, {p})", is_power("a", p)));
        format!("a >= 1 and b >= 1 and (a == 1 or {small} or {large} or {power})")
    }

    /// Holds wherever the relation does. It may name the relations that come before it, and is then bounded in turn.
    pub fn necessary(&self, lemma: Lemma) -> String {
        let &Self { listed, ratio, modulus: m, prime, .. } = self;
        match lemma {
            Lemma::Prime => {
                let primes = self.divisors().filter(|&each| is_prime(each.into()));
                let rough = all(primes, |p| format!("a % {p} != 0 or a == {p}"));
                format!("{} or a >= {listed} and {rough}", self.sufficient(lemma))
            }
            Lemma::Divisor => {
                let size = any(1..ratio, |k| format!("b == {k}*a"));
                let shared = all(self.divisors(), |d| format!("a % {d} != 0 or b % {d} == 0"));
                // A divisor of b also divides b - a, and a power of a prime has only such powers as divisors.
                let powers = all(prime, |p| {
                    let [of_a, of_b, of_rest] = ["a", "b", "(b - a)"].map(|number| is_power(number, p));
                    format!(
                        "valuation(a, {p}) <= valuation(b, {p}) and ({of_a} or not ({of_b} or b > a and {of_rest}))"
                    )
                });
                format!("a >= 1 and b >= 1 and ({size} or b >= {ratio}*a) and {shared} and {powers}")
            }
            Lemma::Gcd => {
                let divides = all(["a", "b", "abs(a - b)"], |n| format!("{n} == 0 or c in divisors({n})"));
                let shared = all(self.divisors(), |d| format!("a % {d} != 0 or b % {d} != 0 or c % {d} == 0"));
                let powers = all(prime, |p| format!("valuation(c, {p}) >= min(valuation(a, {p}), valuation(b, {p}))"));
                let is_least = "(a not in divisors(b) or c == a) and (b not in divisors(a) or c == b)";
                let positive = format!("min(a, b, c) >= 1 and {divides} and {shared} and {powers} and {is_least}");
                format!("(a == 0 or b == 0) and c == a + b or {positive}")
            }
            Lemma::Product => {
                let small = any(0..ratio, |k| format!("a == {k} and c == {k}*b or b == {k} and c == {k}*a"));
                let remainder = any(0..m, |r| format!("a % {m} == {r} and c % {m} == {r}*b % {m}"));
                format!(
                    "{small} or a >= {ratio} and b >= {ratio} and c >= {ratio}*a and c >= {ratio}*b and {remainder}"
                )
            }
            Lemma::Power(exponent) => {
                let raised = |x: u32, y: u32| Some((x, y, x.checked_pow(y).filter(|&z| z < listed)?));
                let table = Vec::from_iter((2..listed).flat_map(|x| (2..).map_while(move |y| raised(x, y))));
                let known = all(&table, |(x, y, z)| format!("a != {x} or b != {y} or c == {z}"));
                let small = any(&table, |(x, y, _)| format!("a == {x} and b == {y}"));
                // The remainders of the powers have come round by the exponent m + 2.
                let exponents = exponent.map_or(2..=m + 1, |only| only.into()..=only.into());
                let of = |r: u32| set(exponents.clone().map(|y| (0..y).fold(1 % m, |power, _| power * r % m)));
                let remainder = any(0..m, |r| format!("a % {m} == {r} and c % {m} in {}", of(r)));
                let proper = format!("{known} and ({small} or c >= {listed} and c >= 2*a and {remainder})");
                format!(
                    "b == 0 and c == 1 or (b == 1 or b >= 2 and a <= 1) and c == a or a >= 2 and b >= 2 and {proper}"
                )
            }
            Lemma::Quotient => "b*c <= a and a < b*c + b".into(),
            Lemma::Remainder => "c < b and (c == a or c < a and b in divisors(a - c))".into(),
            Lemma::Root => "c**2 <= a and a < (c + 1)**2".into(),
        }
    }
}

impl Products {
    /// Holds where the `number` is positive and no member.
    pub fn lacks(&self, number: &str) -> String {
        match self {
            Self::PowersOf(base) => format!("{number} >= 1 and not {}", is_power(number, *base.max(&1))),
            Self::Avoiding { modulus, remainders } => {
                format!("{number} >= 1 and {number} % {modulus} in {}", set(remainders.iter().copied()))
            }
        }
    }
}
