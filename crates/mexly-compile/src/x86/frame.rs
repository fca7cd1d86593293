//! The words that machine code keeps in memory: the program's registers, these fields, the lists and the arguments.

use crate::program::Program;

#[derive(Clone, Copy)]
pub(super) enum Field {
    Words,
    WordsLen,
    WordsRoom,
    Runs,
    RunsLen,
    RunsRoom,
    NextHead,
    HeadsEnd,
    TurnsLeft,
    Caller,
    Callback,
}

/// Where each thing stands, in words.
#[derive(Clone, Copy)]
pub(super) struct FrameLayout {
    registers: usize,
    pub lists: usize,
    most_arguments: usize,
}

impl FrameLayout {
    pub fn of(program: &Program) -> Self {
        Self { registers: program.constants.len(), lists: program.lists, most_arguments: program.arguments.len() }
    }

    pub fn field(self, field: Field) -> usize {
        self.registers + field as usize
    }

    /// A list's address. Its length follows.
    pub fn list(self, list: usize) -> usize {
        self.field(Field::Callback) + 1 + 2 * list
    }

    pub fn argument(self, index: usize) -> usize {
        self.list(self.lists) + index
    }

    pub fn len(self) -> usize {
        self.argument(self.most_arguments)
    }
}
