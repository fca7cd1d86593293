//! The weights of the three pairs of pegs, as whole multiples of one unit.

use mexly_context::{Error, Result};
use mexly_numbers::integer::gcd;
use mexly_numbers::{Int, Rational};

use super::board::third;

const MOST_CHARACTERS: usize = 1000;

#[derive(Debug, Clone)]
pub struct Weights {
    /// Of the pair that leaves out peg 1, peg 2 and peg 3.
    opposite: [Int; 3],
    /// How many units make 1.
    scale: Int,
}

impl Weights {
    /// Reads `W12,W13,W23`.
    pub fn parse(text: &str) -> Result<Self> {
        let listed = text.trim().trim_start_matches(['(', '{', '[']).trim_end_matches([')', '}', ']']);
        let [w12, w13, w23] = listed.split(',').collect::<Vec<_>>()[..] else {
            return Err(Error::input(format!("`{text}` is not three weights"))
                .help("give those of pegs 1-2, 1-3 and 2-3, as in weights=1,-2,3/4"));
        };
        let weights = [parse_fraction(w23)?, parse_fraction(w13)?, parse_fraction(w12)?];
        let denominators = weights.iter().map(|weight| Int::from(weight.denominator().clone()));
        let scale = denominators.fold(Int::ONE, |scale, next| &next / gcd(&scale, &next) * scale);
        Ok(Self { opposite: weights.map(|weight| (weight * &scale).floor()), scale })
    }

    pub fn between(&self, from: u8, to: u8) -> &Int {
        self.opposite(third(from, to))
    }

    /// The weight of the pair that leaves out `peg`.
    pub fn opposite(&self, peg: u8) -> &Int {
        &self.opposite[usize::from(peg) - 1]
    }

    /// The weight that all three pairs share, if they do.
    pub fn common(&self) -> Option<&Int> {
        self.opposite.iter().all(|weight| *weight == self.opposite[0]).then_some(&self.opposite[0])
    }

    pub fn value(&self, units: &Int) -> Rational {
        Rational::from_parts_signed(units.clone(), self.scale.clone())
    }

    pub fn parse_units(&self, text: &str) -> Result<Int> {
        let units = parse_fraction(text)? * &self.scale;
        if !units.denominator().is_one() {
            return Err(Error::input(format!("these weights cannot add up to {text}"))
                .help(format!("every lead is a multiple of {}", self.value(&Int::ONE))));
        }
        Ok(units.floor())
    }
}

/// Reads `3`, `-3/4` or `0.75`, exactly.
fn parse_fraction(text: &str) -> Result<Rational> {
    if text.len() > MOST_CHARACTERS {
        return Err(Error::too_large(format!("a weight or lead has at most {MOST_CHARACTERS} characters")));
    }
    let typed = text.trim().replace('−', "-");
    let (top, bottom) = typed.split_once('/').unwrap_or((&typed, "1"));
    let (whole, decimals) = top.trim().split_once('.').unwrap_or((top.trim(), ""));
    let digits = format!("{whole}{decimals}").parse::<Int>().ok();
    match (digits, bottom.trim().parse::<Int>()) {
        (Some(digits), Ok(bottom)) if !bottom.is_zero() && decimals.bytes().all(|byte| byte.is_ascii_digit()) => {
            Ok(Rational::from_parts_signed(digits, bottom * Int::from(10).pow(decimals.len())))
        }
        _ => Err(Error::input(format!("`{text}` is not a number")).help("write it like 3, -3/4 or 0.75")),
    }
}
