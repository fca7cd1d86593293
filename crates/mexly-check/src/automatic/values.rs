//! The conditions that make a relation *the* Grundy values of a game that ends.

use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Relation;

use super::game::{GameAutomata, MoveRelation};
use super::machine::{Machine, Track};
use super::reader::TrackSum;
use crate::{Verdict, ensure};

/// Outside base 2, xor is listed pair by pair for the values below this power of two.
const LISTED_XOR: i32 = 16;

impl GameAutomata<'_> {
    /// `graph` pairs each position with its Grundy value on the track `value`. Any value that it gives
    /// is shown to be the mex of its options', so by induction it gives no position two.
    pub fn check_values(&self, graph: &Machine, value: Track) -> Verdict<()> {
        let (reader, builder) = (self.reader, self.reader.builder);
        ensure!(!self.takes_multiples(), "multiples give no Grundy values");
        ensure!(
            builder.is_same(&builder.exists(&[value], graph)?, &self.domain)?,
            "the automaton gives a position no value"
        );
        let offered = reader.union(&self.moves, |moves| self.values_of_options(moves, graph, value))?;
        ensure!(builder.and(graph, &offered)?.is_empty(), "a position has the value of one of its options");
        let below_value = reader.locally(|| {
            let own = reader.fresh()?;
            let is_below = reader.compare(&TrackSum::of(value), Relation::Less, &TrackSum::of(own))?;
            Ok(builder.and(&builder.moved(graph, &[value], &[own]), &is_below)?)
        })?;
        ensure!(builder.is_within(&below_value, &offered)?, "a position lacks an option of some smaller value");
        Ok(())
    }

    /// Pairs each position with the values of the options that `moves` gives it.
    fn values_of_options(&self, moves: &MoveRelation, graph: &Machine, value: Track) -> Verdict<Machine> {
        let (reader, builder) = (self.reader, self.reader.builder);
        reader.locally(|| {
            let [so_far, own] = [reader.fresh()?, reader.fresh()?];
            let (mut options, mut has_value) = (moves.relation.clone(), false);
            for (part, counts) in &moves.parts {
                let values = builder.moved(graph, self.here, part);
                if *counts && has_value {
                    let both = builder.and(
                        &builder.moved(&options, &[value], &[so_far]),
                        &builder.moved(&values, &[value], &[own]),
                    )?;
                    options = builder.and(&both, &self.xor([so_far, own, value], graph)?)?;
                } else if *counts {
                    (options, has_value) = (builder.and(&options, &values)?, true);
                }
                options = builder.exists(&[part.as_slice(), &[so_far, own]].concat(), &options)?;
            }
            if has_value {
                return Ok(options);
            }
            reader.provided(&options, || reader.compare(&TrackSum::of(value), Relation::Equal, &TrackSum::default()))
        })
    }

    /// The third track, on which `graph` has its values, is the xor of the others.
    fn xor(&self, tracks: [Track; 3], graph: &Machine) -> Verdict<Machine> {
        let (reader, builder) = (self.reader, self.reader.builder);
        if builder.system == Numeration::BINARY {
            return Ok(builder.bitwise(tracks, |a, b| a ^ b)?);
        }
        let is_listed = reader.compare(&TrackSum::of(tracks[2]), Relation::Less, &TrackSum::number(LISTED_XOR))?;
        ensure!(builder.is_within(graph, &is_listed)?, "the xor of large values needs base 2");
        reader.union(0..LISTED_XOR, |a| {
            reader.union(0..LISTED_XOR, |b| reader.equal(&TrackSum::all(&tracks), &[a, b, a ^ b].map(TrackSum::number)))
        })
    }
}
