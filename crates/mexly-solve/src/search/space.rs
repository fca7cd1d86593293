//! What a search treats as one position: a component, or a whole sum where values do not add.

use mexly_context::{Cause, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Ending, Move, Part, Position, Ruleset, Sum};

/// What one position of a search is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    Component,
    /// A component without what play can never touch.
    StrippedComponent,
    /// A sorted list of parts, each stored as its copies, its length and its numbers.
    WholeSum,
}

impl Grain {
    /// Brings one component to its normal form.
    #[inline]
    pub fn normalize(self, ruleset: &dyn Ruleset, position: &mut Position) {
        if self == Self::StrippedComponent { ruleset.strip(position) } else { ruleset.normalize(position) }
    }
}

/// A game as a search sees it, and the limits of that search.
#[derive(Clone, Copy)]
pub(super) struct PositionSpace<'a> {
    pub ruleset: &'a dyn Ruleset,
    pub grain: Grain,
    pub context: &'a Context,
}

impl PositionSpace<'_> {
    pub fn is_of_wholes(self) -> bool {
        self.grain == Grain::WholeSum
    }

    /// The position that stands for `sum`, which has one component unless this is a space of wholes.
    pub fn encode(self, mut sum: Sum) -> Result<Position> {
        sum = self.normal_parts(sum)?;
        match (self.is_of_wholes(), sum.single()) {
            (true, _) => Ok(encode_whole(sum)),
            (false, Some(_)) => Ok(sum.parts.remove(0).position),
            (false, None) => Err(undeclared_split()),
        }
    }

    /// Each part in normal form. A whole also loses those that do not matter.
    fn normal_parts(self, sum: Sum) -> Result<Sum> {
        let mut kept = Sum::default();
        for mut part in sum.parts {
            self.ruleset.normalize(&mut part.position);
            if !self.is_of_wholes() || !self.is_inert(&part.position)? {
                kept.parts.push(part);
            }
        }
        Ok(kept)
    }

    fn decode(mut numbers: &[Int]) -> Sum {
        let mut sum = Sum::default();
        while let [copies, length, rest @ ..] = numbers {
            let (position, after) = rest.split_at(length.try_into().unwrap_or(0));
            sum.parts.push(Part { position: position.into(), copies: copies.try_into().unwrap_or(0) });
            numbers = after;
        }
        sum
    }

    /// Whether a component can be left out of a sum. Otherwise empty heaps would pile up.
    fn is_inert(self, position: &[Int]) -> Result<bool> {
        let conventions = self.ruleset.conventions();
        // Blocking counts options, and two of them may differ only in such components.
        if conventions.block > 0 {
            return Ok(false);
        }
        let ending = self.ruleset.ending(position, self.context)?;
        for &player in conventions.players() {
            let is_stuck = match ending {
                Some(ending) => ending == Ending::Exhausted,
                None => !self.has_move(position, player)?,
            };
            if !is_stuck || !self.ruleset.final_score(position, player, self.context)?.is_zero() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has_move(self, position: &[Int], player: Player) -> Result<bool> {
        let mut found = false;
        let walk = self.ruleset.for_each_move(position, player, self.context, &mut |_| {
            found = true;
            Err(Error::limit(Cause::Cancelled))
        });
        if found { Ok(true) } else { walk.map(|()| false) }
    }

    #[inline]
    pub fn ending(self, position: &[Int]) -> Result<Option<Ending>> {
        if !self.is_of_wholes() {
            return self.ruleset.ending(position, self.context);
        }
        let (sum, mut decisive) = (Self::decode(position), None);
        for part in &sum.parts {
            let ending = self.ruleset.ending(&part.position, self.context)?.filter(|&end| end != Ending::Exhausted);
            if ending.is_some() && decisive.is_some() && ending != decisive {
                let parts = self.ruleset.format_position(&sum);
                let message = format!("the parts of {parts} end the game in different ways");
                return Err(Error::input(message).help("change the endings so that they agree"));
            }
            decisive = decisive.or(ending);
        }
        Ok(decisive)
    }

    /// As [`Ruleset::for_each_move`], but every position reached is in normal form.
    #[inline]
    pub fn for_each_move(
        self,
        position: &[Int],
        player: Player,
        mut visit: impl FnMut(&mut Move) -> Result<()>,
    ) -> Result<()> {
        if !self.is_of_wholes() {
            return self.ruleset.for_each_move(position, player, self.context, &mut |mut option| {
                option.to.parts.iter_mut().for_each(|part| self.grain.normalize(self.ruleset, &mut part.position));
                visit(&mut option)
            });
        }
        let sum = Self::decode(position);
        for (index, part) in sum.parts.iter().enumerate() {
            if self.ruleset.ending(&part.position, self.context)?.is_none() {
                self.ruleset.for_each_move(&part.position, player, self.context, &mut |option| {
                    let to = sum.replacing(index, &self.normal_parts(option.to)?);
                    visit(&mut Move { to: encode_whole(to).into(), score: option.score })
                })?;
            }
        }
        Ok(())
    }

    pub fn final_score(self, position: &[Int], stuck: Player) -> Result<Int> {
        if !self.is_of_wholes() {
            return self.ruleset.final_score(position, stuck, self.context);
        }
        let score = |part: &Part| Ok(self.ruleset.final_score(&part.position, stuck, self.context)? * part.copies);
        Self::decode(position).parts.iter().map(score).sum()
    }
}

fn encode_whole(mut sum: Sum) -> Position {
    sum.sort();
    let numbers =
        |Part { position, copies }| [Int::from(copies), Int::from(position.len())].into_iter().chain(position);
    sum.parts.into_iter().flat_map(numbers).collect()
}

/// Outcomes and stops do not add, so sums may reach them only as wholes.
pub(super) fn undeclared_split() -> Error {
    Error::input("a move leads to a sum, although the game's conventions say that none does")
}
