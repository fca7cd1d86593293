//! Gives the processor's registers to those of a program that are used most. The others stay in memory.

use std::collections::BTreeMap;

use super::assembler::Machine;
use crate::program::{Instruction, Operands, Program, Register, Test};

/// The instructions from a register's first use to its last, and how often it is likely to be used.
#[derive(Clone, Copy)]
struct Life {
    first: usize,
    last: usize,
    weight: u64,
}

pub(super) fn allocate(program: &Program, free: &[Machine]) -> Vec<Option<Machine>> {
    let lives = lives(program);
    let variables = (0..lives.len()).filter(|&register| program.constants[register].is_none());
    let mut by_weight = Vec::from_iter(variables.filter_map(|register| Some((lives[register]?, register))));
    by_weight.sort_by_key(|(life, _)| std::cmp::Reverse(life.weight));
    let (mut taken, mut homes) = (vec![BTreeMap::new(); free.len()], vec![None; lives.len()]);
    for (Life { first, last, .. }, register) in by_weight {
        let is_free =
            |lives: &BTreeMap<usize, usize>| lives.range(..=last).next_back().is_none_or(|(_, &end)| end < first);
        if let Some(home) = taken.iter().position(is_free) {
            taken[home].insert(first, last);
            homes[register] = Some(free[home]);
        }
    }
    homes
}

fn lives(program: &Program) -> Vec<Option<Life>> {
    let len = program.instructions.len();
    let mut loop_ends = vec![None; len];
    for (at, mut instruction) in program.instructions.iter().copied().enumerate() {
        if let Some(top) = instruction.label_mut().map(|label| label.0 as usize).filter(|&top| top <= at) {
            loop_ends[top] = Some(at);
        }
    }
    let mut lives = vec![None; program.constants.len()];
    // The position outlasts the program, which runs again for the next one.
    lives[..program.axes].fill(Some(Life { first: 0, last: len, weight: 0 }));
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (at, &instruction) in program.instructions.iter().enumerate() {
        loops.retain(|&(_, end)| end >= at);
        loops.extend(loop_ends[at].map(|end| (at, end)));
        for register in registers(instruction, program) {
            let life = lives[register as usize].get_or_insert(Life { first: at, last: at, weight: 0 });
            // What was set before a loop is needed again in its next turn.
            let needed = loops.iter().find(|&&(top, _)| top > life.first).map_or(at, |&(_, end)| end);
            life.last = life.last.max(needed);
            life.weight += 1 << (3 * loops.len().min(12));
        }
    }
    lives
}

fn registers(instruction: Instruction, program: &Program) -> Vec<Register> {
    use Instruction::*;
    match instruction {
        MultiplyAdd(Operands { to, a, b }, c) => vec![to, a, b, c],
        And(operands)
        | Or(operands)
        | Xor(operands)
        | Min(operands)
        | Max(operands)
        | ShiftRight(operands)
        | Quotient(operands)
        | Remainder(operands)
        | CheckedAdd(operands)
        | CheckedSubtract(operands)
        | CheckedMultiply(operands) => vec![operands.to, operands.a, operands.b],
        Copy { to: a, from: b }
        | JumpIf(Test { a, b, .. }, _)
        | Repeat { counter: a, last: b, .. }
        | Load { to: a, index: b, .. } => vec![a, b],
        Spend(a) | Push(a) => vec![a],
        PushIf(word, Test { a, b, .. }) => vec![word, a, b],
        Call { to, arguments, .. } => [&[to], &program.arguments[arguments.range()]].concat(),
        PushRun(arguments) => program.arguments[arguments.range()].to_vec(),
        Jump(_) | Finish(_) | Fault => Vec::new(),
    }
}
