//! Lists options by a program, and by the exact evaluator where the program meets a fault.

use std::sync::Arc;

use mexly_context::{Context, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Move, Part, Position, Rules, Ruleset};

use crate::listing::{Head, Listing, Status};
use crate::lower::{Lowered, lower};
use crate::program::{MOST_TURNS, Output, Program, Stop};
use crate::routines::{Host, Lists, is_interruption, room_to_list, too_many};
use crate::target::Target;
use crate::{NumericRules, interpreter};

/// A listing that holds this many words takes no further position.
const ENOUGH_WORDS: usize = 1 << 17;

/// One player's moves, compiled for one box. Threads may share it.
pub struct CompiledMoves {
    program: Program,
    #[cfg(target_arch = "x86_64")]
    native: Option<crate::x86::MachineCode>,
    target: Target,
    /// The words of one option.
    pub width: usize,
    /// Unless this is so, the rules raise no error anywhere in the box.
    pub can_fail: bool,
}

/// What one thread needs to run compiled moves. Each call takes the rules that they were compiled from.
pub struct Lister {
    moves: Arc<CompiledMoves>,
    frame: Vec<i64>,
    lists: Lists,
}

impl CompiledMoves {
    /// They become machine code unless the context asks for portable code, or the system grants no memory to run it in.
    pub fn new(rules: &NumericRules, target: Target, context: &Context) -> Arc<Self> {
        let Lowered { program, width, can_fail } = lower(rules, &target, context);
        Arc::new(Self {
            #[cfg(target_arch = "x86_64")]
            native: crate::x86::MachineCode::new(&program, context),
            program,
            target,
            width,
            can_fail,
        })
    }

    pub fn has_scores(&self) -> bool {
        self.target.has_scores
    }
}

impl Lister {
    pub fn new(moves: Arc<CompiledMoves>) -> Self {
        let mut frame = Vec::from_iter(moves.program.constants.iter().map(|constant| constant.unwrap_or(0)));
        frame.resize(frame.len().next_power_of_two(), 0);
        Self { frame, lists: Lists::new(moves.program.lists), moves }
    }

    /// Roughly the nanoseconds that its loops and routines have taken. It is the same on every machine.
    pub fn work(&self) -> u64 {
        self.lists.work
    }

    /// Adds `first` and the positions after it, a step apart, up to `count` in all. It may stop sooner, once the
    /// listing holds any. Returns whether it added them all.
    #[inline]
    pub fn list(
        &mut self,
        first: &[usize],
        count: usize,
        listing: &mut Listing,
        rules: &Rules,
        context: &Context,
    ) -> Result<bool> {
        let (start, end) = (listing.len, listing.len + count);
        while listing.len < end {
            match self.run(first, listing.len - start..count, usize::MAX, listing, rules, context).0 {
                Stop::Done => {}
                Stop::Full if listing.grow(context) => {}
                Stop::Full | Stop::OutOfTurns if !listing.is_empty() => break,
                Stop::Full | Stop::OutOfTurns | Stop::Fault => {
                    let mut point = first.to_vec();
                    self.moves.target.step.advance(&mut point, listing.len - start);
                    self.list_exactly(&point, listing, rules, context)?;
                }
            }
        }
        Ok(listing.len == end)
    }

    /// Lists one position anew, with its first `most` options at least. Returns whether that is all of them.
    #[inline]
    pub fn list_start(
        &mut self,
        point: &[usize],
        most: usize,
        listing: &mut Listing,
        rules: &Rules,
        context: &Context,
    ) -> Result<bool> {
        listing.clear();
        match self.run(point, 0..1, most.saturating_mul(self.moves.width), listing, rules, context) {
            (Stop::Done, _) => Ok(true),
            (Stop::Full, [words, runs]) if words / self.moves.width == most => {
                listing.finish(Status::Open, words, runs);
                Ok(false)
            }
            _ => self.list(point, 1, listing, rules, context),
        }
    }

    /// Adds one position by the exact evaluator, which leaves out the options that fail a requirement.
    #[cold]
    pub fn list_exactly(
        &mut self,
        at: &[usize],
        listing: &mut Listing,
        rules: &Rules,
        context: &Context,
    ) -> Result<()> {
        context.check()?;
        listing.prepare(1, self.moves.width);
        let Head { words, runs, .. } = listing.heads[listing.len];
        let (position, mut len) = (at.iter().map(|&number| Int::from(number)).collect::<Position>(), words as usize);
        let metered = context.clone().with_work_limit(Work::UNLIMITED);
        let (target, width, before, mut outside) = (&self.moves.target, self.moves.width, metered.work_spent(), None);
        let mut keep = |option: Move| {
            if len + width > room_to_list(context) + words as usize {
                return Err(too_many());
            }
            listing.words.resize(listing.words.len().max(len + width), 0);
            outside = outside.or(target.write(&option, &mut listing.words[len..len + width])?);
            len += width;
            Ok(())
        };
        let mut status = || {
            if !rules.exists(&position, &metered)? {
                return Ok(Status::Absent);
            } else if let Some(ending) = rules.ending(&position, &metered)? {
                return Ok(Status::Ended(ending));
            } else if let Some(player) = target.player {
                rules.for_each_move(&position, player, &metered, &mut keep)?;
            }
            Ok(Status::Open)
        };
        let status = status().or_else(|error| if is_interruption(&error) { Err(error) } else { Ok(Status::Failed) })?;
        let status = outside.filter(|_| status == Status::Open).map_or(status, Status::Outside);
        self.lists.work += metered.work_spent().0 - before.0;
        listing.finish(status, len, runs as usize);
        Ok(())
    }

    /// Runs the program for the positions that lie so many `steps` past `first`. Also returns how far the words and
    /// the runs reach, with those of an unfinished position.
    #[inline(always)]
    fn run(
        &mut self,
        first: &[usize],
        steps: std::ops::Range<usize>,
        most_words: usize,
        listing: &mut Listing,
        rules: &Rules,
        context: &Context,
    ) -> (Stop, [usize; 2]) {
        let Self { moves, frame, lists } = self;
        frame.iter_mut().zip(first).for_each(|(register, &coordinate)| *register = coordinate as i64);
        frame[moves.target.step.rising] += steps.start as i64;
        moves.target.step.falling.into_iter().for_each(|axis| frame[axis] -= steps.start as i64);
        listing.prepare(steps.len(), moves.width);
        let (Head { words, runs, .. }, room) = (listing.heads[listing.len], listing.words.len().min(most_words));
        let mut output = Output {
            heads: &mut listing.heads[listing.len + 1..][..steps.len()],
            words: &mut listing.words[..room],
            runs: &mut listing.runs,
            heads_len: 0,
            words_len: words as usize,
            runs_len: runs as usize,
            turns_left: MOST_TURNS,
        };
        let mut host = Host { routines: &moves.program.routines, lists, rules, context };
        let stop = match () {
            #[cfg(target_arch = "x86_64")]
            () if let Some(native) = &moves.native => native.run(frame, &mut output, &mut host),
            () => interpreter::run(&moves.program, frame, &mut output, &mut host),
        };
        lists.work += if stop == Stop::OutOfTurns { MOST_TURNS } else { MOST_TURNS - output.turns_left };
        listing.len += output.heads_len;
        (stop, [output.words_len, output.runs_len])
    }
}

impl Listing {
    #[inline(always)]
    fn prepare(&mut self, positions: usize, width: usize) {
        self.width = width;
        if self.heads.len() <= self.len + positions {
            self.heads.resize(self.len + positions + 1, Head::default());
        }
    }

    /// Makes more room for the position in hand, unless it should wait for another listing or has too many options.
    #[cold]
    fn grow(&mut self, context: &Context) -> bool {
        let (room, most) = (self.words.len().min(self.runs.len()), room_to_list(context));
        let most = if self.is_empty() { most } else { most.min(ENOUGH_WORDS) };
        if room >= most {
            return false;
        }
        let Head { words, runs, .. } = self.heads[self.len];
        for (buffer, kept) in [(&mut self.words, words as usize), (&mut self.runs, runs as usize)] {
            // Fresh zeros take no memory until they are written, and most games use only one of the buffers.
            let mut longer = vec![0; (4 * room).max(512).min(most).max(buffer.len())];
            longer[..kept].copy_from_slice(&buffer[..kept]);
            *buffer = longer;
        }
        true
    }
}

impl Target {
    /// Writes the words of an option. Returns an axis along which it leaves the box, if there is one.
    fn write(&self, option: &Move, words: &mut [i64]) -> Result<Option<u8>> {
        words.fill(self.layout.cells() as i64);
        let mut places = words.iter_mut();
        for Part { position, copies } in &option.to.parts {
            let mut cell = 0;
            for (axis, (coordinate, &size)) in (0..).zip(position.iter().zip(self.layout.sizes())) {
                let Some(number) = usize::try_from(coordinate).ok().filter(|&number| number < size) else {
                    return Ok(Some(axis));
                };
                cell += number * self.layout.strides()[usize::from(axis)];
            }
            places.by_ref().take(2 - *copies as usize % 2).for_each(|place| *place = cell as i64);
        }
        if self.has_scores {
            words[1] = i64::try_from(&option.score).map_err(|_| too_many())?;
        }
        Ok(None)
    }
}
