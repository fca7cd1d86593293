//! The program that lists one position's options. Its registers are 64-bit words, and the first hold the position.

use std::ops::Range;

use mexly_rules::Relation;

use crate::Step;
use crate::listing::{Head, Status};
use crate::routines::Routine;

pub(crate) type Register = u32;

/// In a finished program, the number of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label(pub u32);

/// The most loop turns in one call. The exact evaluator has the same limit for one position.
pub(crate) const MOST_TURNS: u64 = 1 << 27;

#[derive(Default)]
pub(crate) struct Program {
    /// Control never runs past the last. A backward jump ends a loop, and loops are nested.
    pub instructions: Vec<Instruction>,
    /// For each register, its value if it is a constant.
    pub constants: Vec<Option<i64>>,
    pub arguments: Vec<Register>,
    pub routines: Vec<Routine>,
    /// How many lists the routines fill.
    pub lists: usize,
    pub axes: usize,
    pub step: Step,
}

#[derive(Clone, Copy)]
pub(crate) enum Instruction {
    Copy {
        to: Register,
        from: Register,
    },
    /// `a * b + c` modulo 2^64, for where the true result is known to fit.
    MultiplyAdd(Operands, Register),
    And(Operands),
    Or(Operands),
    Xor(Operands),
    Min(Operands),
    Max(Operands),
    /// Keeps the sign. Only the last six bits of `b` count.
    ShiftRight(Operands),
    /// For operands that are not negative, like `Remainder`. A divisor of 0 is a fault.
    Quotient(Operands),
    Remainder(Operands),
    /// An overflow is a fault.
    CheckedAdd(Operands),
    CheckedSubtract(Operands),
    CheckedMultiply(Operands),
    Jump(Label),
    JumpIf(Test, Label),
    /// Adds 1 to `counter`, and jumps if it was below `last`.
    Repeat {
        counter: Register,
        last: Register,
        top: Label,
    },
    /// Uses up one turn more than the register says, read without a sign.
    Spend(Register),
    Call {
        to: Register,
        routine: u32,
        arguments: Arguments,
    },
    /// Jumps to `otherwise` if the list has no such item.
    Load {
        to: Register,
        list: u32,
        index: Register,
        otherwise: Label,
    },
    /// Lists a word of an option.
    Push(Register),
    /// The same without a branch, since a guard is hard to predict.
    PushIf(Register, Test),
    PushRun(Arguments),
    /// Ends the position, and goes on with the next.
    Finish(Status),
    Fault,
}

#[derive(Clone, Copy)]
pub(crate) struct Operands {
    pub to: Register,
    pub a: Register,
    pub b: Register,
}

/// A comparison of two registers.
#[derive(Clone, Copy)]
pub(crate) struct Test {
    pub a: Register,
    pub b: Register,
    pub orders: Orders,
}

/// A set of the ways in which two numbers can compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Orders(u8);

/// A stretch of [`Program::arguments`].
#[derive(Clone, Copy)]
pub(crate) struct Arguments {
    pub start: u32,
    pub end: u32,
}

/// Where a program writes, and how far it has come.
pub(crate) struct Output<'a> {
    /// One for each position that is to be listed.
    pub heads: &'a mut [Head],
    pub words: &'a mut [i64],
    pub runs: &'a mut [i64],
    pub heads_len: usize,
    pub words_len: usize,
    pub runs_len: usize,
    pub turns_left: u64,
}

/// Why a program has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Done,
    Fault,
    Full,
    OutOfTurns,
}

impl Orders {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const AT_MOST: Self = Self(3);
    pub const GREATER: Self = Self(4);
    pub const UNEQUAL: Self = Self(5);
    pub const AT_LEAST: Self = Self(6);

    pub fn new(less: bool, equal: bool, greater: bool) -> Self {
        Self(u8::from(less) | u8::from(equal) << 1 | u8::from(greater) << 2)
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 7)
    }

    pub fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    #[inline(always)]
    pub fn accept(self, a: i64, b: i64) -> bool {
        self.0 >> (u8::from(a >= b) + u8::from(a > b)) & 1 == 1
    }
}

impl From<Relation> for Orders {
    fn from(relation: Relation) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        Self::new(relation.accepts(Less), relation.accepts(Equal), relation.accepts(Greater))
    }
}

impl Arguments {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Instruction {
    pub fn label_mut(&mut self) -> Option<&mut Label> {
        match self {
            Self::Jump(label)
            | Self::JumpIf(_, label)
            | Self::Repeat { top: label, .. }
            | Self::Load { otherwise: label, .. } => Some(label),
            _ => None,
        }
    }
}
