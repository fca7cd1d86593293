//! Lists the options of a board's positions as cell numbers.

use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Move, Rules, Ruleset, check_option_count};
use smallvec::SmallVec;

use super::machine::Machine;
use super::program::Program;
use super::{Run, too_many, unless_failed};
use crate::table::board::{Board, Point, ahead, position_of};

/// Options may repeat, and may fail a requirement. The number one past the board's last cell stands
/// for every position off the board.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub cells: Vec<usize>,
    pub runs: Vec<Run>,
    /// Where scores are asked for, all options are here.
    pub scored: Vec<(usize, i64)>,
    pub pairs: Vec<[usize; 2]>,
    /// Other sums. Only the parity of copies is kept, so a part appears once or twice.
    pub sums: Vec<SmallVec<[usize; 4]>>,
}

static EMPTY: Options =
    Options { cells: Vec::new(), runs: Vec::new(), scored: Vec::new(), pairs: Vec::new(), sums: Vec::new() };

pub struct Walker<'a> {
    machine: Machine<'a>,
    board: &'a Board,
    scored: bool,
    programs: Vec<Program>,
    /// The same game with only the moves that have no program.
    rest: Option<Rules>,
    first: Point,
    /// What the wide programs found for each lane, and whether it met a fault.
    wide: ByPlayer<(Vec<Options>, Vec<bool>)>,
    narrow: Options,
}

impl Options {
    /// How many entries take up memory.
    pub fn listed(&self) -> usize {
        self.cells.len() + self.runs.len() + self.scored.len() + self.pairs.len() + self.sums.len()
    }

    pub fn count(&self) -> usize {
        self.listed() + self.runs.iter().map(|run| run.count - 1).sum::<usize>()
    }

    /// Visits the options that are single cells without a score.
    #[inline(always)]
    pub fn for_each_cell(&self, mut visit: impl FnMut(usize)) {
        self.cells.iter().copied().for_each(&mut visit);
        self.runs.iter().for_each(|run| run.cells().for_each(&mut visit));
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.runs.clear();
        self.scored.clear();
        self.pairs.clear();
        self.sums.clear();
    }

    fn add(&mut self, option: Move, scored: bool, board: &Board) -> Result<()> {
        let cell = |position: &[Int]| board.locate(position).unwrap_or(board.cells());
        match (option.to.single(), scored) {
            (Some(to), false) => self.cells.push(cell(to)),
            (Some(to), true) => self.scored.push((cell(to), i64::try_from(&option.score).map_err(|_| too_many())?)),
            (None, _) => {
                let cells =
                    |part: &mexly_rules::Part| std::iter::repeat_n(cell(&part.position), 2 - part.copies as usize % 2);
                self.sums.push(option.to.parts.iter().flat_map(cells).collect());
            }
        }
        check_option_count(self.listed() / 2)
    }
}

impl<'a> Walker<'a> {
    pub const NO_OPTIONS: [&'static Options; 2] = [&EMPTY; 2];

    pub fn new(rules: &'a Rules, board: &'a Board, scored: bool, context: &'a Context) -> Self {
        let machine = Machine::new(rules, context);
        let (mut programs, mut others) = (Vec::new(), Vec::new());
        for rule in &rules.moves {
            match Program::new(rule, scored, &machine) {
                Some(program) => programs.push(program),
                None => others.push(rule.clone()),
            }
        }
        let rest = (!others.is_empty()).then(|| Rules { moves: others, ..rules.clone() });
        let (first, wide, narrow) = Default::default();
        Self { machine, board, scored, programs, rest, first, wide, narrow }
    }

    /// Turns to `first` and the positions after it in its row, at most `LANES` in all.
    pub fn prepare(&mut self, first: &[usize], len: usize, players: &[Player]) {
        self.first = first.into();
        for &player in players {
            let (options, faults) = &mut self.wide[player];
            options.resize_with(len.max(options.len()), Options::default);
            options[..len].iter_mut().for_each(Options::clear);
            self.machine.along(first, len);
            for program in self.programs.iter().filter(|program| program.is_wide && is_for(program, player)) {
                program.run_wide(&mut self.machine, self.board, &mut options[..len]);
            }
            faults.clear();
            faults.extend((0..len).map(|lane| self.machine.is_faulty(lane)));
        }
    }

    /// The options of a prepared position, in two lots, as if it had no ending. `None` if the rules
    /// raise an error there.
    #[inline]
    pub fn options(&mut self, lane: usize, player: Player) -> Result<Option<[&Options; 2]>> {
        self.narrow.clear();
        self.machine.slots[self.first.len() - 1] = (self.first[self.first.len() - 1] + lane) as i64;
        let mut narrow = self.programs.iter().filter(|program| !program.is_wide && is_for(program, player));
        if self.wide[player].1[lane]
            || narrow.any(|program| program.run(&mut self.machine, self.board, &mut self.narrow).is_none())
        {
            return self.exact_options(lane, player);
        }
        self.list(true, lane, player)
    }

    /// The same by the plain evaluator, which also leaves out what fails a requirement.
    pub fn exact_options(&mut self, lane: usize, player: Player) -> Result<Option<[&Options; 2]>> {
        self.narrow.clear();
        self.wide[player].0[lane].clear();
        self.wide[player].1[lane] = true;
        self.list(false, lane, player)
    }

    /// The same for a position that was not prepared.
    pub fn options_at(&mut self, point: &[usize], player: Player) -> Result<Option<[&Options; 2]>> {
        self.prepare(point, 1, &[player]);
        self.options(0, player)
    }

    #[inline]
    fn list(&mut self, only_rest: bool, lane: usize, player: Player) -> Result<Option<[&Options; 2]>> {
        if let Some(rules) = if only_rest { self.rest.as_ref() } else { Some(self.machine.rules) } {
            let position = position_of(&ahead(&self.first, lane));
            let mut add = |option| self.narrow.add(option, self.scored, self.board);
            if unless_failed(rules.for_each_move(&position, player, self.machine.context, &mut add))?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some([&self.wide[player].0[lane], &self.narrow]))
    }
}

fn is_for(program: &Program, player: Player) -> bool {
    program.player.is_none_or(|owner| owner == player)
}
