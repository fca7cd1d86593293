//! Lists the options of a box's positions as cell numbers.

use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_rules::{Rules, Ruleset};

use super::machine::Machine;
use super::options::{Matrix, OptionCells, OptionLists};
use super::program::MoveProgram;
use super::{room_to_list, too_many, unless_failed};
use crate::table::bounding_box::{BoundingBox, Point, ahead, position_of};

pub struct OptionLister<'a> {
    machine: Machine<'a>,
    bbox: &'a BoundingBox,
    scored: bool,
    programs: Vec<MoveProgram>,
    /// The same game with only the moves that have no program.
    rest: Option<Rules>,
    first: Point,
    /// Whether [`OptionLister::matrix`] has all the options wherever the rules raise no error.
    pub is_all_matrix: bool,
    wide: ByPlayer<WideOptions>,
    narrow: OptionLists,
}

/// What the wide programs found for one player.
#[derive(Default)]
struct WideOptions {
    matrix: Matrix,
    /// For each lane, the options that the matrix cannot hold.
    others: Vec<OptionLists>,
    faults: Vec<bool>,
    has_faults: bool,
}

impl<'a> OptionLister<'a> {
    pub fn new(rules: &'a Rules, bbox: &'a BoundingBox, scored: bool, context: &'a Context) -> Self {
        let machine = Machine::new(rules, context);
        let (mut programs, mut others) = (Vec::new(), Vec::new());
        for rule in &rules.moves {
            match MoveProgram::new(rule, scored, bbox, &machine) {
                Some(program) => programs.push(program),
                None => others.push(rule.clone()),
            }
        }
        let rest = (!others.is_empty()).then(|| Rules { moves: others, ..rules.clone() });
        let (first, wide, narrow) = Default::default();
        let is_all_matrix = rest.is_none() && programs.iter().all(MoveProgram::fills_matrix);
        Self { machine, bbox, scored, programs, rest, is_all_matrix, first, wide, narrow }
    }

    /// Turns to `first` and the positions after it in its row, at most `LANES` in all.
    pub fn prepare(&mut self, first: &[usize], len: usize, players: &[Player]) {
        self.first = first.into();
        for &player in players {
            let WideOptions { matrix, others: options, faults, has_faults } = &mut self.wide[player];
            matrix.clear();
            options.resize_with(len.max(options.len()), OptionLists::default);
            if !self.is_all_matrix {
                options[..len].iter_mut().for_each(OptionLists::clear);
            }
            self.machine.along(first, len);
            for program in self.programs.iter().filter(|program| program.is_wide && is_for(program, player)) {
                program.run_wide(&mut self.machine, self.bbox, matrix, &mut options[..len]);
            }
            faults.clear();
            faults.extend_from_slice(self.machine.faults());
            *has_faults = self.machine.has_faults;
        }
    }

    /// The options of the prepared positions, if the matrix has them all. They are quickest to read there.
    pub fn matrix(&self, player: Player) -> Option<&Matrix> {
        let wide = &self.wide[player];
        (self.is_all_matrix && !wide.has_faults).then_some(&wide.matrix)
    }

    /// What listing has taken so far, in nanoseconds, roughly. The plain evaluator's part counts only if metered.
    pub fn work(&self) -> usize {
        self.machine.work.saturating_add(self.machine.context.work_spent().0 as usize)
    }

    /// Hands over the matrix in return for a spare one, and says whether it has all the options.
    pub fn swap_matrix(&mut self, player: Player, spare: &mut Matrix) -> bool {
        let is_whole = self.matrix(player).is_some();
        std::mem::swap(&mut self.wide[player].matrix, spare);
        is_whole
    }

    /// The options of a prepared position, as if it had no ending. `None` if the rules raise an error there.
    #[inline]
    pub fn options(&mut self, lane: usize, player: Player) -> Result<Option<[&OptionLists; 2]>> {
        self.narrow.clear();
        self.machine.slots[self.first.len() - 1] = (self.first[self.first.len() - 1] + lane) as i64;
        let mut narrow = self.programs.iter().filter(|program| !program.is_wide && is_for(program, player));
        if self.wide[player].faults[lane]
            || narrow.any(|program| program.run(&mut self.machine, self.bbox, &mut self.narrow).is_none())
        {
            return self.exact_options(lane, player);
        }
        self.wide[player].matrix.lane(lane).for_each_cell(|cell| self.narrow.cells.push(cell));
        self.list(true, lane, player)
    }

    /// The same by the plain evaluator, which also leaves out what fails a requirement.
    pub fn exact_options(&mut self, lane: usize, player: Player) -> Result<Option<[&OptionLists; 2]>> {
        self.narrow.clear();
        self.wide[player].others[lane].clear();
        self.wide[player].faults[lane] = true;
        self.list(false, lane, player)
    }

    /// The same for a position that was not prepared.
    pub fn options_at(&mut self, point: &[usize], player: Player) -> Result<Option<[&OptionLists; 2]>> {
        self.prepare(point, 1, &[player]);
        self.options(0, player)
    }

    #[inline]
    fn list(&mut self, only_rest: bool, lane: usize, player: Player) -> Result<Option<[&OptionLists; 2]>> {
        if let Some(rules) = if only_rest { self.rest.as_ref() } else { Some(self.machine.rules) } {
            let position = position_of(&ahead(&self.first, lane));
            let room = room_to_list(self.machine.context);
            let (narrow, scored) = (&mut self.narrow, self.scored);
            let mut add =
                |option| if narrow.listed() < room { narrow.add(option, scored, self.bbox) } else { Err(too_many()) };
            if unless_failed(rules.for_each_move(&position, player, self.machine.context, &mut add))?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some([&self.wide[player].others[lane], &self.narrow]))
    }
}

fn is_for(program: &MoveProgram, player: Player) -> bool {
    program.player.is_none_or(|owner| owner == player)
}
