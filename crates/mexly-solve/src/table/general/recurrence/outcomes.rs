//! Who wins: by one good option, or by a count of them.

use mexly_compile::Options;
use mexly_context::Player;
use mexly_rules::{Conventions, Ending, Play};

use super::reader::{CodeSet, Reader, Recurrence, few_codes, set_of, unsettled};
use crate::search::Quota;
use crate::table::general::store::{Code, Codes, DRAW, LOSE, NUMBER, UNDECIDED, UNKNOWN, WIN};

pub struct Outcomes(pub Play);

/// For `block`, and for tables of losing options.
pub struct Counts {
    pub conventions: Conventions,
    /// Whether a code holds twice the count, plus 1 at a P-position, in place of the fate.
    pub keeps_counts: bool,
    pub losing: Vec<usize>,
}

fn fate(wins: bool) -> Code {
    if wins { WIN } else { LOSE }
}

impl Outcomes {
    /// Where no option that matters is unsettled.
    #[inline(always)]
    fn of(&self, seen: CodeSet) -> Code {
        let is_stuck = seen & (set_of(WIN) | set_of(DRAW) | set_of(LOSE)) == 0;
        let wins = (seen & set_of(LOSE) != 0) | (is_stuck & (self.0 == Play::Misere));
        if seen & (set_of(LOSE) | set_of(DRAW)) == set_of(DRAW) { DRAW } else { fate(wins) }
    }
}

impl Recurrence for Outcomes {
    #[inline(always)]
    fn read_few<C: Codes + ?Sized>(&self, options: Options, reply: impl Fn(i64) -> usize, codes: &C) -> Code {
        few_codes(options, usize::MAX, reply, codes)
            .filter(|&seen| unsettled(seen).is_none())
            .map_or(UNKNOWN, |seen| self.of(seen))
    }

    #[inline(always)]
    fn read<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        own: usize,
        plane: usize,
        options: Options,
        codes: &C,
    ) -> Code {
        let enough = if reader.may_stop { set_of(LOSE) } else { 0 };
        let seen = reader.codes_of(own, plane, options, codes, enough);
        unsettled(seen).filter(|_| seen & enough == 0).unwrap_or_else(|| self.of(seen))
    }

    fn ended(&self, ending: Ending, player: Player) -> Code {
        fate(ending.is_win_for(player, self.0))
    }
}

impl Counts {
    fn code(&self, wins: bool, count: usize) -> Code {
        if self.keeps_counts { NUMBER + 2 * count as Code + Code::from(!wins) } else { fate(wins) }
    }
}

impl Recurrence for Counts {
    #[inline(always)]
    fn read<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        _: usize,
        plane: usize,
        options: Options,
        codes: &C,
    ) -> Code {
        let mut seen = 0;
        self.losing.clear();
        options.all_in_place(0, |cell| {
            let code = codes.code(reader.reply(cell, plane));
            let code = if code >= NUMBER { WIN + code % 2 } else { code };
            seen |= set_of(code);
            if code == LOSE {
                self.losing.push(cell as usize);
            }
            true
        });
        self.losing.sort();
        self.losing.dedup();
        let good = self.losing.len();
        let is_sure = good as u64 > self.conventions.block && !self.keeps_counts;
        match unsettled(seen) {
            Some(code) if !(is_sure && reader.may_stop) => code,
            // Whether some draws can be blocked is left to the backward search.
            _ if !is_sure && seen & set_of(DRAW) != 0 => UNDECIDED,
            _ => {
                let quota = Quota::new(self.conventions, good + usize::from(seen & set_of(WIN) != 0));
                self.code(good as u64 >= quota.to_win, good)
            }
        }
    }

    fn ended(&self, ending: Ending, player: Player) -> Code {
        self.code(ending.is_win_for(player, self.conventions.play), 0)
    }
}
