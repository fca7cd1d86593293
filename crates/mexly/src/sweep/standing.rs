//! What a row says of the work behind it, and whether that is worth doing again.

use mexly_context::byte_size;

use super::row::{NOTE, falls_short, has};
use super::{Ask, RowFailure, Sweep, SweepDefinition, SweepRow};
use crate::analyze::Request;

const NO_TIME_LIMIT: &str = "none";
/// What an analysis searches for when it has no time limit.
const USUAL_SECONDS: f64 = 20.0;

/// How much a row says, to choose between two rows of one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowWorth {
    is_sound: bool,
    has_answer: bool,
    is_settled: bool,
    is_whole: bool,
    checked_to: Option<u128>,
}

impl Sweep {
    /// `text`, followed by the limits under which it was found.
    pub(super) fn with_limits(&self, text: &str) -> String {
        let time = self.seconds().map_or(NO_TIME_LIMIT.to_owned(), |seconds| format!("{seconds} s"));
        format!("{text} {NOTE}{time}, {} bytes]", self.definition.memory_limit).trim_start().to_owned()
    }

    pub fn worth(&self, row: &SweepRow) -> RowWorth {
        RowWorth {
            is_sound: row["sweep"] != self.id() || !self.was_unsound(row),
            has_answer: RowFailure::of(row).is_none(),
            is_settled: row.get("status").is_some_and(|status| status == "proved" || status == "refuted"),
            is_whole: !has(row, "error") && !falls_short(row),
            checked_to: row.get("checked_to").and_then(|last| last.as_str()?.parse().ok()),
        }
    }

    /// In a scoring game, the first release listed only the best of the winning moves.
    pub(super) fn needs_revision(&self, row: &SweepRow) -> bool {
        has(row, "left_stop") || self.was_unsound(row)
    }

    /// The first release merged the options of a sorted row under `block`, and could observe a claim on no position.
    fn was_unsound(&self, row: &SweepRow) -> bool {
        let SweepDefinition { game, file_text, ask, .. } = &self.definition;
        let words = || file_text.as_ref().unwrap_or(game).split(|letter: char| !letter.is_alphabetic());
        let says = |keyword: &str| words().any(|word| word.eq_ignore_ascii_case(keyword));
        let is_restricted =
            matches!(ask, Ask::Analyze(Request { claim: Some(claim), .. }) if claim.restriction.is_some());
        says("sorted") && says("block") || is_restricted && row["status"] == "observed"
    }

    /// Whether this run can do better than a row of an earlier one: that may be wrong, or this has more time or memory
    /// than it fell short with, or a rules file that was missing.
    pub fn may_improve(&self, member: &[i64], row: &SweepRow) -> bool {
        let (error, obstacle) = (row["error"].as_str(), row.get("obstacle").and_then(|text| text.as_str()));
        if row["sweep"] == self.id() && self.needs_revision(row) {
            return true;
        } else if error.is_none() && !falls_short(row) {
            return false;
        } else if row["sweep"] == self.id() && self.row_id(member) != self.id() {
            return true;
        }
        let memory = self.definition.memory_limit;
        let usual_seconds = matches!(self.definition.ask, Ask::Analyze(_)).then_some(USUAL_SECONDS);
        match (error.or(obstacle).and_then(noted_limits), error) {
            (Some((_, bytes)), _) if memory > bytes => true,
            (Some((Some(earlier), _)), _) => self.seconds().or(usual_seconds).is_none_or(|now| now > earlier),
            // A row without the note tells its limit only if that is what stopped it.
            (None, Some(error)) => {
                let same_time =
                    self.definition.time_limit.is_some_and(|limit| error.contains(&format!("of {limit:?} ")));
                let same_memory = error.contains(&format!("limit is {}", byte_size(memory.into())));
                RowFailure::of(row) == Some(RowFailure::Limit) && !same_time && !same_memory
            }
            // Without a time limit, most searches give up early by themselves.
            (Some((None, _)), _) | (None, None) => self.definition.time_limit.is_some(),
        }
    }

    fn seconds(&self) -> Option<f64> {
        self.definition.time_limit.map(|limit| limit.as_secs_f64())
    }
}

fn noted_limits(text: &str) -> Option<(Option<f64>, u64)> {
    let (time, memory) = text.rsplit_once(NOTE)?.1.strip_suffix(" bytes]")?.split_once(", ")?;
    let seconds = if time == NO_TIME_LIMIT { None } else { Some(time.strip_suffix(" s")?.parse().ok()?) };
    Some((seconds, memory.parse().ok()?))
}
