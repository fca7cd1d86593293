//! Finds linear relations among thousands of terms in one pass, whatever the coefficients: terms that are multiples of
//! one another at a few points get the same key.

use hashbrown::HashMap;

use super::column::{UNDEFINED, gcd};
use super::data::key;
use super::grammar::Sampled;

/// Relations are sought at this many points.
pub const PROBES: usize = 14;
/// Each term is paired with so many of the cheapest that share its key.
const PARTNERS: usize = 2;
/// A relation with a larger coefficient is a coincidence.
pub const LARGEST_FACTOR: i64 = 200;

/// How a column moves from the first probe to each of the others. `None` if it has no value at one.
pub fn rises(column: &[i32], probes: &[usize]) -> Option<[i64; PROBES]> {
    let mut rises = [0; PROBES];
    for (rise, &at) in rises.iter_mut().zip(probes) {
        *rise = i64::from(Some(column[at]).filter(|&n| n != UNDEFINED)?) - i64::from(column[probes[0]]);
    }
    Some(rises)
}

/// A key for the direction of `rises`, and their length along it. `None` if they are all 0.
pub fn direction(rises: &[i64]) -> Option<(u64, i64)> {
    let sign = rises.iter().find(|&&rise| rise != 0)?.signum();
    let length = sign * rises.iter().fold(0, |common, &rise| if common == 1 { 1 } else { gcd(rise, common) });
    let key = if length.abs() == 1 {
        key(rises.iter().map(|rise| rise * length))
    } else {
        key(rises.iter().map(|rise| rise / length))
    };
    Some((key, length))
}

/// Pairs of terms whose `vector`s are parallel, with the least factors that make those cancel. The cheapest come first.
pub fn parallel<'t>(
    terms: impl Iterator<Item = &'t Sampled>,
    vector: impl Fn(&Sampled) -> Option<[i64; PROBES]>,
) -> Vec<[(i64, &'t Sampled); 2]> {
    let (mut seen, mut found) = (HashMap::<u64, Vec<(i64, &Sampled)>>::new(), Vec::new());
    for each in terms {
        let Some((key, length)) = vector(each).and_then(|vector| direction(&vector)) else { continue };
        let partners = seen.entry(key).or_default();
        for &(other_length, other) in &*partners {
            let common = gcd(length, other_length) * length.signum();
            found.push([(length / common, other), (-other_length / common, each)]);
        }
        if partners.len() < PARTNERS {
            partners.push((length, each));
        }
    }
    found.retain(|pair| pair.iter().all(|part| part.0.abs() <= LARGEST_FACTOR));
    found.sort_by_key(|pair| pair.iter().map(|(factor, each)| each.term.cost + 2 * factor.abs().ilog2()).sum::<u32>());
    found
}
