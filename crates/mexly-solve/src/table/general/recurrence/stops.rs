//! Scoring play. A turn's number is the mover's own final lead, folded as 0, -1, 1, -2 and so on.

use mexly_compile::Options;
use mexly_context::Player;
use mexly_rules::Ending;

use super::reader::{CodeSet, Reader, Recurrence, set_of, unsettled};
use super::shared_runs::{SHORTEST, is_backward};
use crate::table::general::store::{ABSENT, Code, Codes, FAILED, NUMBER, UNKNOWN};

/// The mover has no move, so the rules' final score is needed. No store holds this code.
pub const STUCK: Code = Code::MAX;
/// Larger leads are left to the plain solver. This leaves room to add scores of twice the size.
pub const MOST_LEAD: i64 = 1 << 60;
const NO_LEAD: i64 = i64::MIN;

pub struct Stops {
    pub has_final_score: bool,
}

#[inline(always)]
pub fn lead_of(code: Code) -> i64 {
    let folded = code - NUMBER;
    (folded / 2) as i64 ^ -((folded % 2) as i64)
}

#[inline(always)]
pub fn code_of(lead: i64) -> Code {
    if lead.unsigned_abs() <= MOST_LEAD as u64 { NUMBER + (lead << 1 ^ lead >> 63) as Code } else { FAILED }
}

/// Takes an option into the best lead, or else into the set of other codes.
#[inline(always)]
fn offer((best, others): &mut (i64, CodeSet), score: i64, code: Code) {
    if code >= NUMBER { *best = (*best).max(score - lead_of(code)) } else { *others |= set_of(code) }
}

impl Recurrence for Stops {
    const WIDTH: usize = 2;

    #[inline(always)]
    fn read_few<C: Codes + ?Sized>(&self, options: Options, reply: impl Fn(i64) -> usize, codes: &C) -> Code {
        let mut best = NO_LEAD;
        for &[cell, score] in options.words.as_chunks().0.iter().filter(|_| !options.has_runs()) {
            match codes.code(reply(cell)) {
                code @ NUMBER.. if let Some(lead) = score.checked_sub(lead_of(code)) => best = best.max(lead),
                ABSENT => {}
                _ => return UNKNOWN,
            }
        }
        code_of(best)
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
        let mut found = (NO_LEAD, 0);
        for &[cell, score] in options.words.as_chunks().0 {
            offer(&mut found, score.clamp(-4 * MOST_LEAD, 4 * MOST_LEAD), codes.code(reader.reply(cell, plane)));
        }
        for run in options.of_width(2).runs() {
            let (mut cells, mut scores, count, mut start) = (run.line(0), run.line(1), run.count(), 0);
            if scores.first.unsigned_abs().max(scores.at(count - 1).unsigned_abs()) > 2 * MOST_LEAD as u64 {
                return FAILED;
            } else if count >= SHORTEST && is_backward(cells, count, own) {
                (cells, scores) = (cells.reversed(count), scores.reversed(count));
            }
            let turns = reader.replies(cells, plane);
            // The summary is the best lead if the first score were 0, as its distance above `NO_LEAD`.
            let add = |summary: &mut [u64], step: usize, code: Code| {
                if code >= NUMBER {
                    summary[0] = summary[0].max((scores.stride * step as i64 - lead_of(code)).abs_diff(NO_LEAD));
                }
            };
            if count >= SHORTEST
                && let Some((&[best], done)) = reader.shared.summary((turns, count, scores.stride), codes, add)
            {
                found.0 =
                    found.0.max(if best == 0 { NO_LEAD } else { NO_LEAD.wrapping_add_unsigned(best) + scores.first });
                start = done;
            }
            (start..count).for_each(|step| offer(&mut found, scores.at(step), codes.code(turns.at(step) as usize)));
        }
        match (unsettled(found.1), found.0) {
            (Some(code), _) => code,
            (None, NO_LEAD) => self.ended(Ending::Exhausted, Player::Left),
            (None, best) => code_of(best),
        }
    }

    fn ended(&self, _: Ending, _: Player) -> Code {
        if self.has_final_score { STUCK } else { NUMBER }
    }
}
