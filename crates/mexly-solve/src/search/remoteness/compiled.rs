//! Remoteness from compiled moves. The best option has the least code, so a run of options that extends an earlier
//! one costs only its new cells.

use foldhash::HashMap;
use mexly_compile::{Line, Options};
use mexly_context::Player;
use mexly_rules::{Ending, Play};

use super::Remoteness;
use crate::cell_memo::{ABSENT, CodeRule, Derived, FIRST_CODE};

/// Losses count up from [`FIRST_CODE`], and wins down from here.
const QUICKEST_WIN: u32 = ABSENT - 1;
const SHORTEST_KEPT_RUN: usize = 8;
const MOST_KEPT_RUNS: usize = 200_000;
const UNREAD: (usize, u32) = (0, ABSENT);

pub(super) struct RemotenessCodes {
    play: Play,
    /// For a line, how many of its first cells were read, and the least of their codes.
    runs: HashMap<Line, (usize, u32)>,
}

impl RemotenessCodes {
    pub fn new(play: Play) -> Self {
        Self { play, runs: HashMap::default() }
    }

    pub fn decode(code: u32) -> Remoteness {
        if code > ABSENT / 2 { Remoteness::Win(QUICKEST_WIN - code) } else { Remoteness::Loss(code - FIRST_CODE) }
    }

    fn of(is_win: bool, moves: u32) -> Derived {
        Derived::Code(if is_win { QUICKEST_WIN - moves } else { FIRST_CODE + moves })
    }

    /// The least code of the cells, which rise, or else the first that has none yet.
    fn least_in(&mut self, line: Line, count: usize, codes: &[u32]) -> Result<u32, usize> {
        if self.runs.len() > MOST_KEPT_RUNS {
            self.runs.clear();
        }
        let mut unkept = UNREAD;
        let (read, least) =
            if count < SHORTEST_KEPT_RUN { &mut unkept } else { self.runs.entry(line).or_insert(UNREAD) };
        if *read > count {
            (*read, *least) = UNREAD;
        }
        while *read < count {
            let cell = line.at(*read) as usize;
            if codes[cell] < FIRST_CODE {
                return Err(cell);
            }
            (*read, *least) = (*read + 1, codes[cell].min(*least));
        }
        Ok(*least)
    }
}

impl CodeRule for RemotenessCodes {
    const NOTHING: u32 = ABSENT;

    fn of_ending(&self, ending: Ending) -> Derived {
        Self::of(ending.is_win_for(Player::Left, self.play), 0)
    }

    fn of_options(&mut self, options: Options<'_>, codes: &[u32]) -> Derived {
        let mut least = options.words.iter().map(|&cell| codes[cell as usize]).fold(ABSENT, u32::min);
        let cells = options.words.iter().map(|&cell| cell as usize);
        let mut needed = if least < FIRST_CODE { cells.filter(|&cell| codes[cell] < FIRST_CODE).min() } else { None };
        for run in options.runs() {
            let (line, count) = (run.line(0), run.count());
            match self.least_in(if line.stride < 0 { line.reversed(count) } else { line }, count, codes) {
                Ok(code) => least = least.min(code),
                Err(cell) => needed = Some(cell.min(needed.unwrap_or(cell))),
            }
        }
        if let Some(cell) = needed {
            return Derived::Needs(cell);
        }
        match (least != ABSENT).then(|| Self::decode(least)) {
            Some(Remoteness::Loss(moves)) => Self::of(true, moves + 1),
            Some(Remoteness::Win(moves)) => Self::of(false, moves + 1),
            _ => self.of_ending(Ending::Exhausted),
        }
    }

    fn forget_cells(&mut self) {
        self.runs.clear();
    }
}
