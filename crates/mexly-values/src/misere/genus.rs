//! The genus of an impartial game.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use crate::Style;

/// A game's Grundy value, and the misere values of G, G + *2, G + *2 + *2 and so on, as in `4^146`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Genus {
    grundy: u32,
    /// As few as possible. The last two alternate for ever.
    exponents: SmallVec<[u32; 4]>,
    /// Every position of the game has the genus of some sum of Nim heaps.
    is_tame: bool,
}

fn mex(values: impl Iterator<Item = u32>, seen: &mut [bool]) -> u32 {
    seen.fill(false);
    values.for_each(|value| seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true));
    seen.iter().take_while(|&&seen| seen).count() as u32
}

impl Genus {
    /// Of a sum of Nim heaps, which is *firm* if some heap is above 1.
    pub fn tame(grundy: u32, is_firm: bool) -> Self {
        let exponents = if is_firm { smallvec![grundy, grundy ^ 2] } else { smallvec![grundy ^ 1, grundy ^ 2, grundy] };
        Self { grundy, exponents, is_tame: true }
    }

    pub fn of_heap(size: u32) -> Self {
        Self::tame(size, size > 1)
    }

    /// The arguments of [`Genus::tame`], unless the game is wild.
    pub fn as_tame(&self) -> Option<(u32, bool)> {
        self.is_tame.then(|| (self.grundy, self.exponents[0] == self.grundy))
    }

    /// Of a game whose options are tame, if these two values make it tame too.
    pub fn tame_with(grundy: u32, misere: u32) -> Option<Self> {
        (misere == grundy || grundy + misere == 1).then(|| Self::tame(grundy, misere == grundy))
    }

    pub fn of_options<'a>(options: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let Some(longest) = options.clone().map(|option| option.exponents.len()).max() else { return Self::of_heap(0) };
        let seen = &mut vec![false; options.clone().count() + 2];
        let grundy = mex(options.clone().map(|option| option.grundy), seen);
        let terms = |index| options.clone().map(move |option| option.exponent(index));
        let mut exponents: SmallVec<[u32; 4]> = smallvec![mex(terms(0), seen)];
        if let Some(tame) = Self::tame_with(grundy, exponents[0]).filter(|_| options.clone().all(|it| it.is_tame)) {
            return tame;
        }
        let repeats = |exponents: &[u32]| matches!(exponents, [.., first, _, last] if first == last);
        // Once the terms of the options alternate, one that repeats makes all the later ones repeat.
        while exponents.len() <= longest || !repeats(&exponents) {
            // A move in the last *2 leaves 0 or *1, and adding *1 changes the lowest bit.
            let before = exponents[exponents.len() - 1];
            exponents.push(mex(terms(exponents.len()).chain([before, before ^ 1]), seen));
        }
        while repeats(&exponents) {
            exponents.pop();
        }
        exponents.shrink_to_fit();
        Self { grundy, exponents, is_tame: false }
    }

    /// Of a sum whose parts each stand there an odd or an even number of times. `None` if a part is wild, since the
    /// genus then does not follow from theirs.
    pub fn of_tame_sum<'a>(mut parts: impl Iterator<Item = (&'a Self, bool)>) -> Option<Self> {
        let (grundy, is_firm) = parts.try_fold((0, false), |(total, any_is_firm), (part, is_odd)| {
            part.as_tame().map(|(grundy, is_firm)| (total ^ (grundy * u32::from(is_odd)), any_is_firm || is_firm))
        })?;
        Some(Self::tame(grundy, is_firm))
    }

    pub fn grundy(&self) -> u32 {
        self.grundy
    }

    /// The misere value of the game plus this many Nim heaps of 2. It is 0 just at the P-positions.
    pub fn exponent(&self, twos: usize) -> u32 {
        let cycle = self.exponents.len() - 2;
        self.exponents[twos.checked_sub(cycle).map_or(twos, |beyond| cycle + beyond % 2)]
    }

    /// An exponent of several digits stands in parentheses.
    pub fn write(&self, style: Style) -> String {
        let term = |&term: &u32| if term < 10 { term.to_string() } else { format!("({term})") };
        let [opening, closing] = style.pick(["", ""], ["{", "}"]);
        format!("{}^{opening}{}{closing}", self.grundy, String::from_iter(self.exponents.iter().map(term)))
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.write(Style::Text))
    }
}
