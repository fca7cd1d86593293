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

use mexly_context::Context;

use self::builder::Builder;
use self::cells::{CellNumbers, places_of};
use self::moves::RuleWriter;
use crate::listing::Status;
use crate::program::{Instruction, Program};
use crate::{NumericRules, Symmetry, Target};

pub(crate) struct Lowered {
    pub program: Program,
    pub width: usize,
    pub can_fail: bool,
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
