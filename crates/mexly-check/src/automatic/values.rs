//! The conditions that make a relation *the* Grundy values of a game that ends.

use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Relation;

use super::game::{Game, Moves};
use super::machine::{Machine, Track};
use super::reader::Linear;
use crate::{Verdict, ensure};

/// Outside base 2, xor is listed pair by pair for the values below this power of two.
const LISTED_XOR: i32 = 16;

impl Game<'_> {
    /// `graph` pairs each position with its Grundy value on the track `value`. Any value that it gives
    /// is shown to be the mex of its options', so by induction it gives no position two.
    pub fn check_values(&self, graph: &Machine, value: Track) -> Verdict<()> {
        let (reader, shop) = (self.reader, self.reader.shop);
        ensure!(!self.takes_multiples(), "multiples give no Grundy values");
        ensure!(shop.is_same(&shop.exists(&[value], graph)?, &self.domain)?, "the automaton gives a position no value");
        let offered = reader.union(&self.moves, |moves| self.values_of_options(moves, graph, value))?;
        ensure!(shop.and(graph, &offered)?.is_empty(), "a position has the value of one of its options");
        let below_value = reader.locally(|| {
            let own = reader.fresh()?;
            let is_below = reader.compare(&Linear::of(value), Relation::Less, &Linear::of(own))?;
            Ok(shop.and(&shop.moved(graph, &[value], &[own]), &is_below)?)
        })?;
        ensure!(shop.is_within(&below_value, &offered)?, "a position lacks an option of some smaller value");
        Ok(())
    }

    /// Pairs each position with the values of the options that `moves` gives it.
    fn values_of_options(&self, moves: &Moves, graph: &Machine, value: Track) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        reader.locally(|| {
            let [so_far, own] = [reader.fresh()?, reader.fresh()?];
            let (mut options, mut has_value) = (moves.relation.clone(), false);
            for (part, counts) in &moves.parts {
                let values = shop.moved(graph, self.here, part);
                if *counts && has_value {
                    let both =
                        shop.and(&shop.moved(&options, &[value], &[so_far]), &shop.moved(&values, &[value], &[own]))?;
                    options = shop.and(&both, &self.xor([so_far, own, value], graph)?)?;
                } else if *counts {
                    (options, has_value) = (shop.and(&options, &values)?, true);
                }
                options = shop.exists(&[part.as_slice(), &[so_far, own]].concat(), &options)?;
            }
            if has_value {
                return Ok(options);
            }
            reader.provided(&options, || reader.compare(&Linear::of(value), Relation::Equal, &Linear::default()))
        })
    }

    /// The third track, on which `graph` has its values, is the xor of the others.
    fn xor(&self, tracks: [Track; 3], graph: &Machine) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        if shop.system == Numeration::BINARY {
            return Ok(shop.bitwise(tracks, |a, b| a ^ b)?);
        }
        let is_listed = reader.compare(&Linear::of(tracks[2]), Relation::Less, &Linear::number(LISTED_XOR))?;
        ensure!(shop.is_within(graph, &is_listed)?, "the xor of large values needs base 2");
        reader.union(0..LISTED_XOR, |a| {
            reader.union(0..LISTED_XOR, |b| reader.equal(&Linear::all(&tracks), &[a, b, a ^ b].map(Linear::number)))
        })
    }
}
