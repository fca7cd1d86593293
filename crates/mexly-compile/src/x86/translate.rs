//! Translates a program, one instruction at a time, into a System V function of the frame's address.
//!
//! Whatever the program, the code reads and writes only its frame and the buffers that the frame names, and it checks
//! every index into those. RAX, RCX and RDX hold nothing from one instruction to the next.

use super::allocation::allocate;
use super::assembler::Place::{At, In, Item};
use super::assembler::*;
use super::frame::{Field, FrameLayout};
use crate::listing::Head;
use crate::program::{Arguments, Instruction, Operands, Orders, Program, Register, Stop, Test};

const FRAME: Machine = RBX;
const WORDS: Machine = Machine(12);
const WORDS_LEN: Machine = Machine(13);
/// An even number each, so that pushing them keeps the stack's alignment.
const KEPT_FOR_CALLER: [Machine; 6] = [FRAME, WORDS, WORDS_LEN, RBP, Machine(14), Machine(15)];
const LOST_IN_CALLS: [Machine; 6] = [RSI, RDI, Machine(8), Machine(9), Machine(10), Machine(11)];

/// The function returns the number of its stop here.
pub(super) const STOPS: [Stop; 4] = [Stop::Done, Stop::Fault, Stop::Full, Stop::OutOfTurns];

/// Its marks are the instructions, then the stops, and then the two below.
struct Translator<'a> {
    program: &'a Program,
    layout: FrameLayout,
    homes: Vec<Option<Machine>>,
    code: Assembler,
    next_position: usize,
    exit: usize,
}

pub(super) fn translate(program: &Program) -> Vec<u8> {
    let homes = allocate(program, &[&KEPT_FOR_CALLER[3..], &LOST_IN_CALLS].concat());
    let next_position = program.instructions.len() + STOPS.len();
    let (layout, code) = (FrameLayout::of(program), Assembler::new(next_position + 2));
    let mut translator = Translator { program, layout, homes, code, next_position, exit: next_position + 1 };
    translator.enter();
    for (at, &instruction) in program.instructions.iter().enumerate() {
        translator.code.mark(at);
        translator.instruction(instruction);
    }
    translator.close();
    translator.code.finish()
}

fn word(index: usize) -> Place {
    At(FRAME, 8 * index as i32)
}

impl Translator<'_> {
    fn place(&self, register: Register) -> Place {
        self.homes[register as usize].map_or(word(register as usize), In)
    }

    fn field(&self, field: Field) -> Place {
        word(self.layout.field(field))
    }

    fn stop(&self, stop: Stop) -> usize {
        self.program.instructions.len() + stop as usize
    }

    fn constant(&self, register: Register) -> Option<i64> {
        self.program.constants[register as usize]
    }

    /// A register of the processor that holds this one: its own, or else `spare`.
    fn fetch(&mut self, register: Register, spare: Machine) -> Machine {
        let machine = self.homes[register as usize].unwrap_or(spare);
        self.code.load(machine, self.place(register));
        machine
    }

    fn enter(&mut self) {
        // With the return address, a seventh word aligns the stack to 16 bytes.
        KEPT_FOR_CALLER.into_iter().chain([RAX]).for_each(|register| self.code.push(register));
        self.code.load(FRAME, In(RDI));
        self.code.load(WORDS, self.field(Field::Words));
        self.code.load(WORDS_LEN, self.field(Field::WordsLen));
        for (axis, home) in self.homes[..self.program.axes].iter().enumerate() {
            home.iter().for_each(|&home| self.code.load(home, word(axis)));
        }
    }

    /// What follows a position, whose status is in RAX; and the ways out.
    fn close(&mut self) {
        let head = |offset: usize| At(RCX, offset as i32);
        self.code.mark(self.next_position);
        self.code.load(RCX, self.field(Field::NextHead));
        self.code.load(RDX, self.field(Field::RunsLen));
        self.code.store_half(head(std::mem::offset_of!(Head, status)), RAX);
        self.code.store_half(head(std::mem::offset_of!(Head, words)), WORDS_LEN);
        self.code.store_half(head(std::mem::offset_of!(Head, runs)), RDX);
        self.code.binary(ADDRESS, RCX, head(size_of::<Head>()));
        self.code.store(self.field(Field::NextHead), RCX);
        self.code.unary(INCREMENT, self.place(self.program.step.rising as Register));
        if let Some(axis) = self.program.step.falling {
            self.code.unary(DECREMENT, self.place(axis as Register));
        }
        self.code.binary(COMPARE, RCX, self.field(Field::HeadsEnd));
        self.code.jump_if(BELOW, 0);
        for stop in STOPS {
            self.code.mark(self.stop(stop));
            self.code.constant(RAX, stop as u64);
            self.code.jump(self.exit);
        }
        self.code.mark(self.exit);
        self.code.store(self.field(Field::WordsLen), WORDS_LEN);
        KEPT_FOR_CALLER.into_iter().chain([RCX]).rev().for_each(|register| self.code.pop(register));
        self.code.return_to_caller();
    }

    fn instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Copy { to, from } => self.chain(to, from, &[]),
            Instruction::MultiplyAdd(Operands { to, a, b }, c) => match (self.constant(b), self.constant(c)) {
                (Some(1), Some(number))
                    if let (Some(from), Ok(number)) = (self.homes[a as usize], number.try_into()) =>
                {
                    let result = self.homes[to as usize].unwrap_or(RAX);
                    self.code.binary(ADDRESS, result, At(from, number));
                    self.code.store(self.place(to), result);
                }
                (Some(1), _) => self.chain(to, a, &[(ADD, c)]),
                (Some(-1), _) => self.chain(to, c, &[(SUBTRACT, a)]),
                (_, Some(0)) => self.chain(to, a, &[(MULTIPLY, b)]),
                _ => self.chain(to, a, &[(MULTIPLY, b), (ADD, c)]),
            },
            Instruction::And(Operands { to, a, b }) => self.chain(to, a, &[(AND, b)]),
            Instruction::Or(Operands { to, a, b }) => self.chain(to, a, &[(OR, b)]),
            Instruction::Xor(Operands { to, a, b }) => self.chain(to, a, &[(XOR, b)]),
            Instruction::Min(Operands { to, a, b }) => self.chain(to, a, &[(COMPARE, b), (LOAD_IF_GREATER, b)]),
            Instruction::Max(Operands { to, a, b }) => self.chain(to, a, &[(COMPARE, b), (LOAD_IF_LESS, b)]),
            Instruction::ShiftRight(Operands { to, a, b }) => {
                self.code.load(RCX, self.place(b));
                self.code.load(RAX, self.place(a));
                self.code.unary(SHIFT_RIGHT_BY_RCX, In(RAX));
                self.code.store(self.place(to), RAX);
            }
            Instruction::Quotient(operands) => self.divide(operands, false),
            Instruction::Remainder(operands) => self.divide(operands, true),
            Instruction::CheckedAdd(operands) => self.checked(ADD, operands),
            Instruction::CheckedSubtract(operands) => self.checked(SUBTRACT, operands),
            Instruction::CheckedMultiply(operands) => self.checked(MULTIPLY, operands),
            Instruction::Jump(label) => self.code.jump(label.0 as usize),
            Instruction::JumpIf(test, label) => {
                let flags = self.compare(test);
                self.code.jump_if(flags, label.0 as usize);
            }
            Instruction::Repeat { counter, last, top } => {
                let turn = self.fetch(counter, RAX);
                self.code.binary(COMPARE, turn, self.place(last));
                self.code.binary(ADDRESS, turn, At(turn, 1));
                self.code.store(self.place(counter), turn);
                self.code.jump_if(Orders::LESS.into(), top.0 as usize);
            }
            Instruction::Spend(steps) => {
                let steps = self.fetch(steps, RAX);
                self.code.subtract_successor(self.field(Field::TurnsLeft), steps);
                self.code.jump_if(BELOW, self.stop(Stop::OutOfTurns));
            }
            Instruction::Call { to, routine, arguments } => self.call(to, routine, arguments),
            Instruction::Load { to, list, index, otherwise } => {
                let (index, list) = (self.fetch(index, RAX), self.layout.list(list as usize));
                self.code.binary(COMPARE, index, word(list + 1));
                self.code.jump_if(NOT_BELOW, otherwise.0 as usize);
                self.code.load(RCX, word(list));
                self.code.load(RAX, Item(RCX, index));
                self.code.store(self.place(to), RAX);
            }
            Instruction::Push(word) => {
                self.write_word(word);
                self.code.unary(INCREMENT, In(WORDS_LEN));
            }
            Instruction::PushIf(word, test) => {
                self.write_word(word);
                self.code.binary(XOR, RAX, In(RAX));
                let flags = self.compare(test);
                self.code.flag(flags);
                self.code.binary(ADD, WORDS_LEN, In(RAX));
            }
            Instruction::PushRun(arguments) => self.push_run(arguments),
            Instruction::Finish(status) => {
                self.code.constant(RAX, status.number().into());
                self.code.jump(self.next_position);
            }
            Instruction::Fault => self.code.jump(self.stop(Stop::Fault)),
        }
    }

    /// Sets `to` to `first`, with each step applied in turn. The flags are those of the last step.
    fn chain(&mut self, to: Register, first: Register, steps: &[(Opcode, Register)]) {
        let is_read_later = steps.iter().any(|&(_, operand)| operand == to);
        let result = self.homes[to as usize].filter(|_| !is_read_later).unwrap_or(RAX);
        self.code.load(result, self.place(first));
        steps.iter().for_each(|&(opcode, operand)| self.code.binary(opcode, result, self.place(operand)));
        self.code.store(self.place(to), result);
    }

    fn checked(&mut self, opcode: Opcode, Operands { to, a, b }: Operands) {
        self.chain(to, a, &[(opcode, b)]);
        self.code.jump_if(OVERFLOW, self.stop(Stop::Fault));
    }

    fn compare(&mut self, Test { a, b, orders }: Test) -> Flags {
        let a = self.fetch(a, RCX);
        self.code.binary(COMPARE, a, self.place(b));
        orders.into()
    }

    fn divide(&mut self, Operands { to, a, b }: Operands, wants_remainder: bool) {
        let Some(divisor) = self.constant(b).filter(|&divisor| divisor >= 2).map(i64::cast_unsigned) else {
            let divisor = self.fetch(b, RCX);
            self.code.binary(TEST, divisor, In(divisor));
            self.code.jump_if(ZERO, self.stop(Stop::Fault));
            self.code.load(RAX, self.place(a));
            self.code.constant(RDX, 0);
            self.code.unary(WIDE_DIVIDE, In(divisor));
            return self.code.store(self.place(to), if wants_remainder { RDX } else { RAX });
        };
        // The factor is 2^(63 + bits) / divisor rounded up. Its excess, times a dividend below 2^63, is below that power.
        let bits = divisor.next_power_of_two().ilog2();
        self.code.constant(RAX, (1u128 << (63 + bits)).div_ceil(divisor.into()) as u64);
        self.code.unary(WIDE_MULTIPLY, self.place(a));
        self.code.shift_right(RDX, bits as u8 - 1);
        if wants_remainder {
            self.code.binary(MULTIPLY, RDX, self.place(b));
            self.code.load(RAX, self.place(a));
            self.code.binary(SUBTRACT, RAX, In(RDX));
        }
        self.code.store(self.place(to), if wants_remainder { RAX } else { RDX });
    }

    fn write_word(&mut self, word: Register) {
        self.code.binary(COMPARE, WORDS_LEN, self.field(Field::WordsRoom));
        self.code.jump_if(NOT_BELOW, self.stop(Stop::Full));
        let word = self.fetch(word, RAX);
        self.code.store(Item(WORDS, WORDS_LEN), word);
    }

    fn push_run(&mut self, arguments: Arguments) {
        let words = &self.program.arguments[arguments.range()];
        self.code.load(RCX, self.field(Field::RunsLen));
        self.code.binary(ADDRESS, RAX, At(RCX, words.len() as i32));
        self.code.binary(COMPARE, RAX, self.field(Field::RunsRoom));
        self.code.jump_if(ABOVE, self.stop(Stop::Full));
        self.code.store(self.field(Field::RunsLen), RAX);
        self.code.load(RDX, self.field(Field::Runs));
        self.code.binary(ADDRESS, RDX, Item(RDX, RCX));
        for (index, &word) in (0..).zip(words) {
            let word = self.fetch(word, RAX);
            self.code.store(At(RDX, 8 * index), word);
        }
    }

    /// The callback returns its result in RAX, and in RDX 0 for a fault.
    fn call(&mut self, to: Register, routine: u32, arguments: Arguments) {
        for (index, &argument) in self.program.arguments[arguments.range()].iter().enumerate() {
            let argument = self.fetch(argument, RAX);
            self.code.store(word(self.layout.argument(index)), argument);
        }
        LOST_IN_CALLS.into_iter().for_each(|register| self.code.push(register));
        self.code.load(RDI, self.field(Field::Caller));
        self.code.constant(RSI, routine.into());
        self.code.constant(RDX, arguments.range().len() as u64);
        self.code.unary(CALL, self.field(Field::Callback));
        LOST_IN_CALLS.into_iter().rev().for_each(|register| self.code.pop(register));
        self.code.binary(TEST, RDX, In(RDX));
        self.code.jump_if(ZERO, self.stop(Stop::Fault));
        self.code.store(self.place(to), RAX);
    }
}
