//! Numbers of the form (a + b*sqrt(d))/c, and their Beatty sequences.

use std::cmp::Ordering;
use std::fmt;

use dashu_base::UnsignedAbs;

use crate::Int;
use crate::integer::{floor_div_rem, gcd, is_negative, isqrt};

/// Square factors are looked for up to this root. One that is missed costs only a tidy form.
const LARGEST_TRIAL_ROOT: u32 = 1000;

/// `(whole + surd * sqrt(radicand)) / denominator`, in lowest terms.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Quadratic {
    whole: Int,
    surd: Int,
    /// 0 exactly when `surd` is 0, and otherwise positive and no square.
    radicand: Int,
    /// Positive.
    denominator: Int,
}

impl From<Int> for Quadratic {
    fn from(whole: Int) -> Self {
        Self { whole, surd: Int::ZERO, radicand: Int::ZERO, denominator: Int::ONE }
    }
}

impl Quadratic {
    fn reduced(whole: Int, surd: Int, radicand: Int, denominator: Int) -> Self {
        let common = gcd(&gcd(&denominator, &whole), &surd) * denominator.signum();
        let radicand = if surd.is_zero() { Int::ZERO } else { radicand };
        Self { whole: whole / &common, surd: surd / &common, radicand, denominator: denominator / &common }
    }

    /// The golden ratio.
    pub fn phi() -> Self {
        Self::reduced(Int::ONE, Int::ONE, 5.into(), 2.into())
    }

    /// `None` for a negative number.
    pub fn sqrt(n: &Int) -> Option<Self> {
        let root = isqrt(n)?;
        if &root * &root == *n {
            return Some(root.into());
        }
        let (mut surd, mut radicand) = (Int::ONE, n.unsigned_abs());
        for trial in (2..=LARGEST_TRIAL_ROOT).take_while(|&trial| Int::from(trial) <= root) {
            if &radicand % (trial * trial) == 0 {
                surd *= Int::from(trial).pow(radicand.remove(&(trial * trial).into())?);
            }
        }
        Some(Self::reduced(Int::ZERO, surd, radicand.into(), Int::ONE))
    }

    /// `(whole + sqrt(radicand)) / 2`. `None` for a negative radicand.
    pub fn half_of_sum(whole: Int, radicand: &Int) -> Option<Self> {
        let root = Self::sqrt(radicand)?;
        Some(Self::reduced(whole + root.whole, root.surd, root.radicand, 2.into()))
    }

    /// `[a, b, d, c]` for (a + b*sqrt(d))/c.
    pub fn parts(&self) -> [&Int; 4] {
        [&self.whole, &self.surd, &self.radicand, &self.denominator]
    }

    pub fn is_rational(&self) -> bool {
        self.surd.is_zero()
    }

    /// The radicand that both numbers can be written with. `None` if they have unlike roots.
    fn shared_radicand(&self, other: &Self) -> Option<Int> {
        if self.is_rational() {
            return Some(other.radicand.clone());
        }
        (other.is_rational() || self.radicand == other.radicand).then(|| self.radicand.clone())
    }

    /// `None` if the numbers have unlike square roots, as do the other operations.
    pub fn plus(&self, other: &Self) -> Option<Self> {
        let whole = &self.whole * &other.denominator + &other.whole * &self.denominator;
        let surd = &self.surd * &other.denominator + &other.surd * &self.denominator;
        Some(Self::reduced(whole, surd, self.shared_radicand(other)?, &self.denominator * &other.denominator))
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.scaled(&Int::NEG_ONE))
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let radicand = self.shared_radicand(other)?;
        let whole = &self.whole * &other.whole + &self.surd * &other.surd * &radicand;
        let surd = &self.whole * &other.surd + &self.surd * &other.whole;
        Some(Self::reduced(whole, surd, radicand, &self.denominator * &other.denominator))
    }

    pub fn scaled(&self, factor: &Int) -> Self {
        Self::reduced(&self.whole * factor, &self.surd * factor, self.radicand.clone(), self.denominator.clone())
    }

    /// `None` for 0.
    pub fn reciprocal(&self) -> Option<Self> {
        let norm = &self.whole * &self.whole - &self.surd * &self.surd * &self.radicand;
        let (whole, surd) = (&self.whole * &self.denominator, -&self.surd * &self.denominator);
        (!norm.is_zero()).then(|| Self::reduced(whole, surd, self.radicand.clone(), norm))
    }

    /// How the number compares with 0.
    pub fn sign(&self) -> Ordering {
        let whole_leads = &self.whole * &self.whole > &self.surd * &self.surd * &self.radicand;
        if whole_leads { &self.whole } else { &self.surd }.cmp(&Int::ZERO)
    }

    pub fn floor(&self) -> Int {
        self.floor_times(&Int::ONE)
    }

    /// floor(n * self): the `n`-th term of the Beatty sequence.
    pub fn floor_times(&self, n: &Int) -> Int {
        let surd = &self.surd * n;
        let root = isqrt(&(&surd * &surd * &self.radicand)).expect("the radicand is not negative");
        // A non-zero surd is irrational, so its negative lies strictly below -root.
        let surd_floor = if is_negative(&surd) { -root - Int::ONE } else { root };
        floor_div_rem(&(&self.whole * n + surd_floor), &self.denominator).expect("the denominator is positive").0
    }

    /// The n >= 1 with floor(n * self) = `term`, if there is one. `self` must be an irrational above 1.
    pub fn beatty_index(&self, term: &Int) -> Option<Int> {
        let index = self.reciprocal()?.floor_times(&(term + Int::ONE));
        (index >= Int::ONE && self.floor_times(&index) == *term).then_some(index)
    }
}

/// In the notation of the rule language.
impl fmt::Display for Quadratic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::phi() {
            return write!(out, "phi");
        }
        let size = &self.surd * self.surd.signum();
        let factor = if size.is_one() { String::new() } else { format!("{size}*") };
        let root = format!("{factor}sqrt({})", self.radicand);
        let sign = if is_negative(&self.surd) { "-" } else { "+" };
        let numerator = match (self.whole.is_zero(), self.is_rational()) {
            (_, true) => self.whole.to_string(),
            (true, false) => format!("{}{root}", sign.trim_matches('+')),
            (false, false) if self.denominator.is_one() => format!("{} {sign} {root}", self.whole),
            (false, false) => format!("({} {sign} {root})", self.whole),
        };
        let over = if self.denominator.is_one() { String::new() } else { format!("/{}", self.denominator) };
        write!(out, "{numerator}{over}")
    }
}
