//! Runs a program on any processor.

use crate::listing::Head;
use crate::program::{Instruction, Operands, Output, Program, Register, Stop, Test};
use crate::routines::Host;

/// The number of registers is a power of two, so that a mask stands in for each check of an index.
pub(crate) fn run(program: &Program, registers: &mut [i64], output: &mut Output<'_>, host: &mut Host<'_>) -> Stop {
    let Some(mask) = registers.len().checked_sub(1) else { return Stop::Fault };
    let place = |register: Register| register as usize & mask;
    let (words, mut len, mut next) = (&mut *output.words, output.words_len, 0);
    macro_rules! compute {
        ($operands:ident, |$a:ident, $b:ident| $result:expr) => {{
            let Operands { to, a, b } = $operands;
            let ($a, $b) = (registers[place(a)], registers[place(b)]);
            let Some(result) = $result else { break Stop::Fault };
            registers[place(to)] = result;
        }};
    }
    let passes = |registers: &[i64], Test { a, b, orders }| orders.accept(registers[place(a)], registers[place(b)]);
    let stop = loop {
        next += 1;
        match program.instructions[next - 1] {
            Instruction::Copy { to, from } => registers[place(to)] = registers[place(from)],
            Instruction::MultiplyAdd(operands, c) => {
                compute!(operands, |a, b| Some(a.wrapping_mul(b).wrapping_add(registers[place(c)])))
            }
            Instruction::And(operands) => compute!(operands, |a, b| Some(a & b)),
            Instruction::Or(operands) => compute!(operands, |a, b| Some(a | b)),
            Instruction::Xor(operands) => compute!(operands, |a, b| Some(a ^ b)),
            Instruction::Min(operands) => compute!(operands, |a, b| Some(a.min(b))),
            Instruction::Max(operands) => compute!(operands, |a, b| Some(a.max(b))),
            Instruction::ShiftRight(operands) => compute!(operands, |a, b| Some(a >> (b & 63))),
            Instruction::Quotient(operands) => {
                compute!(operands, |a, b| (a as u64).checked_div(b as u64).map(u64::cast_signed))
            }
            Instruction::Remainder(operands) => {
                compute!(operands, |a, b| (a as u64).checked_rem(b as u64).map(u64::cast_signed))
            }
            Instruction::CheckedAdd(operands) => compute!(operands, |a, b| a.checked_add(b)),
            Instruction::CheckedSubtract(operands) => compute!(operands, |a, b| a.checked_sub(b)),
            Instruction::CheckedMultiply(operands) => compute!(operands, |a, b| a.checked_mul(b)),
            Instruction::Jump(label) => next = label.0 as usize,
            Instruction::JumpIf(test, label) => {
                if passes(registers, test) {
                    // A predicted branch is quicker here than a choice that the next fetch must wait for.
                    next = std::hint::black_box(label.0 as usize);
                }
            }
            Instruction::Repeat { counter, last, top } => {
                let turn = registers[place(counter)];
                if turn < registers[place(last)] {
                    (registers[place(counter)], next) = (turn + 1, top.0 as usize);
                }
            }
            Instruction::Spend(steps) => match registers[place(steps)] as u64 {
                steps if steps < output.turns_left => output.turns_left -= steps + 1,
                _ => break Stop::OutOfTurns,
            },
            Instruction::Call { to, routine, arguments } => {
                let words = program.arguments[arguments.range()].iter().map(|&argument| registers[place(argument)]);
                let Some(result) = host.call_with(routine as usize, words) else { break Stop::Fault };
                registers[place(to)] = result;
            }
            Instruction::Load { to, list, index, otherwise } => {
                let index = usize::try_from(registers[place(index)]).ok();
                match index.and_then(|index| host.list(list as usize).get(index)) {
                    Some(&item) => registers[place(to)] = item,
                    None => next = otherwise.0 as usize,
                }
            }
            Instruction::Push(word) => {
                let Some(free) = words.get_mut(len) else { break Stop::Full };
                (*free, len) = (registers[place(word)], len + 1);
            }
            Instruction::PushIf(word, test) => {
                let Some(free) = words.get_mut(len) else { break Stop::Full };
                (*free, len) = (registers[place(word)], len + usize::from(passes(registers, test)));
            }
            Instruction::PushRun(arguments) => {
                let arguments = &program.arguments[arguments.range()];
                let Some(free) = output.runs[output.runs_len..].get_mut(..arguments.len()) else { break Stop::Full };
                free.iter_mut().zip(arguments).for_each(|(free, &word)| *free = registers[place(word)]);
                output.runs_len += arguments.len();
            }
            Instruction::Finish(status) => {
                let head = Head { status: status.number(), words: len as u32, runs: output.runs_len as u32 };
                output.heads[output.heads_len] = head;
                output.heads_len += 1;
                if output.heads_len == output.heads.len() {
                    break Stop::Done;
                }
                registers[program.step.rising & mask] += 1;
                program.step.falling.into_iter().for_each(|axis| registers[axis & mask] -= 1);
                next = 0;
            }
            Instruction::Fault => break Stop::Fault,
        }
    };
    output.words_len = len;
    stop
}
