//! Turns rules into a program.
//!
//! Wherever the exact evaluator would raise an error, the program must stop at a fault. It may also stop elsewhere,
//! which costs only time.

mod arithmetic;
mod builder;
mod cells;
mod expressions;
mod lines;
mod loops;
mod moves;
mod reals;
mod symmetry;
mod value;

use mexly_context::{Context, Player};

use self::builder::Builder;
use self::cells::{CellNumbers, places_of};
use self::moves::RuleWriter;
use crate::listing::Status;
use crate::program::{Instruction, Program};
use crate::{Layout, NumericRules, Step};

/// What a program is to list.
#[derive(Debug, Clone)]
pub struct Target {
    pub layout: Layout,
    pub step: Step,
    /// Whose moves. Without one, only each position's status is found.
    pub player: Option<Player>,
    /// Whether each option comes with its score. No move may then lead to a sum.
    pub has_scores: bool,
    pub symmetry: Symmetry,
}

/// What a program makes of interchangeable coordinates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symmetry {
    /// Only a sorted row has images, since its rules hold in no other order.
    Unused,
    /// A position that is not the least of its images has the status [`Status::Image`].
    Images,
    /// Besides, each option is replaced by its least image. Options are then no longer distinct, and lie in no runs.
    Folded,
}

pub(crate) struct Lowered {
    pub program: Program,
    pub width: usize,
    pub can_fail: bool,
}

impl Target {
    /// For the rows of a box with these sizes, without scores or symmetry.
    pub fn by_rows(sizes: &[usize], player: Option<Player>) -> Self {
        let (layout, step) = (Layout::lexicographic(sizes), Step { rising: sizes.len() - 1, falling: None });
        Self { layout, step, player, has_scores: false, symmetry: Symmetry::Unused }
    }
}

pub(crate) fn lower(rules: &NumericRules, target: &Target, context: &Context) -> Lowered {
    let places = rules.moves.iter().map(|rule| rule.result.iter().map(places_of).sum());
    let width = places.fold(1, usize::max) + usize::from(target.has_scores);
    let sizes = target.layout.sizes();
    let mut builder = Builder::new(sizes, context);
    // An ending that fails at a position may be preceded, at its image, by one that holds.
    let is_used = target.symmetry != Symmetry::Unused && !builder.may_fail(|builder, _| statuses(builder, rules));
    let is_square = |class: &[usize]| class.iter().all(|&axis| sizes[axis] == sizes[class[0]]);
    let declared =
        rules.symmetry.iter().filter(|class| is_used && is_square(class) && symmetry::is_whole(rules, class));
    let classes = declared.cloned().chain(rules.sorted().map(Vec::from_iter)).collect();
    let cells = CellNumbers::new(&mut builder, target, width, classes, rules.sorted());
    cells.refer_to_least_image(&mut builder);
    statuses(&mut builder, rules);
    for rule in
        rules.moves.iter().filter(|rule| target.player.is_some_and(|own| rule.player.is_none_or(|it| it == own)))
    {
        RuleWriter { rule, cells: &cells }.write(&mut builder, 0);
    }
    builder.emit(Instruction::Finish(Status::Open));
    cells.finish(&mut builder);
    let can_fail = builder.can_fail;
    let Some(program) = builder.finish() else {
        let (instructions, axes) = (vec![Instruction::Fault], sizes.len());
        return Lowered {
            program: Program { instructions, constants: vec![None; axes], axes, ..Program::default() },
            width,
            can_fail: true,
        };
    };
    Lowered { program: Program { step: target.step, ..program }, width, can_fail }
}

fn statuses(builder: &mut Builder<'_>, rules: &NumericRules) {
    let requirements = rules.requirements.iter().map(|each| (&each.condition, true, Status::Absent));
    let endings = rules.endings.iter().map(|each| (&each.condition, false, Status::Ended(each.ending)));
    for (condition, goes_on, status) in requirements.chain(endings) {
        builder.block(|builder, next| {
            builder.jump_when(condition, goes_on, next);
            builder.emit(Instruction::Finish(status));
        });
    }
}
