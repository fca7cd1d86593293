//! Encodes the few x86-64 instructions that programs need.

use crate::program::Orders;

/// A register of the processor, by its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Machine(pub u8);

pub(super) const RAX: Machine = Machine(0);
pub(super) const RCX: Machine = Machine(1);
pub(super) const RDX: Machine = Machine(2);
pub(super) const RBX: Machine = Machine(3);
pub(super) const RSP: Machine = Machine(4);
pub(super) const RBP: Machine = Machine(5);
pub(super) const RSI: Machine = Machine(6);
pub(super) const RDI: Machine = Machine(7);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    In(Machine),
    /// So many bytes past an address.
    At(Machine, i32),
    /// The word whose number is in the second register, in the array at the first.
    Item(Machine, Machine),
}

/// The opcodes whose operands are a register and a place. The result goes to the register, but for the stores.
#[derive(Clone, Copy)]
pub(super) struct Opcode(&'static [u8]);

pub(super) const ADD: Opcode = Opcode(&[0x03]);
pub(super) const OR: Opcode = Opcode(&[0x0B]);
pub(super) const AND: Opcode = Opcode(&[0x23]);
pub(super) const SUBTRACT: Opcode = Opcode(&[0x2B]);
pub(super) const XOR: Opcode = Opcode(&[0x33]);
pub(super) const COMPARE: Opcode = Opcode(&[0x3B]);
pub(super) const TEST: Opcode = Opcode(&[0x85]);
pub(super) const ADDRESS: Opcode = Opcode(&[0x8D]);
pub(super) const MULTIPLY: Opcode = Opcode(&[0x0F, 0xAF]);
pub(super) const LOAD_IF_LESS: Opcode = Opcode(&[0x0F, 0x4C]);
pub(super) const LOAD_IF_GREATER: Opcode = Opcode(&[0x0F, 0x4F]);
const LOAD: Opcode = Opcode(&[0x8B]);
const STORE: Opcode = Opcode(&[0x89]);

/// The opcodes with one place, and the digit that stands in for a register.
#[derive(Clone, Copy)]
pub(super) struct Unary(u8, u8);

pub(super) const INCREMENT: Unary = Unary(0xFF, 0);
pub(super) const DECREMENT: Unary = Unary(0xFF, 1);
/// RDX and RAX get the product with RAX, without signs.
pub(super) const WIDE_MULTIPLY: Unary = Unary(0xF7, 4);
/// Divides RDX and RAX without signs. RAX gets the quotient, and RDX the remainder.
pub(super) const WIDE_DIVIDE: Unary = Unary(0xF7, 6);
pub(super) const SHIFT_RIGHT_BY_RCX: Unary = Unary(0xD3, 7);
pub(super) const CALL: Unary = Unary(0xFF, 2);

/// A condition on the flags. `BELOW` and its like compare without signs.
#[derive(Clone, Copy)]
pub(super) struct Flags(u8);

pub(super) const OVERFLOW: Flags = Flags(0x0);
pub(super) const BELOW: Flags = Flags(0x2);
pub(super) const NOT_BELOW: Flags = Flags(0x3);
pub(super) const ZERO: Flags = Flags(0x4);
pub(super) const ABOVE: Flags = Flags(0x7);

impl From<Orders> for Flags {
    fn from(orders: Orders) -> Self {
        Self(match orders {
            Orders::EQUAL => 0x4,
            Orders::UNEQUAL => 0x5,
            Orders::LESS => 0xC,
            Orders::AT_LEAST => 0xD,
            Orders::AT_MOST => 0xE,
            _ => 0xF,
        })
    }
}

/// Jumps go to numbered marks, which may be set later.
pub(super) struct Assembler {
    bytes: Vec<u8>,
    marks: Vec<usize>,
    /// Where each jump ends, and its mark.
    jumps: Vec<(usize, usize)>,
}

impl Assembler {
    pub fn new(marks: usize) -> Self {
        Self { bytes: Vec::new(), marks: vec![0; marks], jumps: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<u8> {
        for (end, mark) in self.jumps {
            let distance = self.marks[mark] as i32 - end as i32;
            self.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        }
        self.bytes
    }

    pub fn mark(&mut self, mark: usize) {
        self.marks[mark] = self.bytes.len();
    }

    pub fn jump(&mut self, mark: usize) {
        self.bytes.extend([0xE9, 0, 0, 0, 0]);
        self.jumps.push((self.bytes.len(), mark));
    }

    pub fn jump_if(&mut self, flags: Flags, mark: usize) {
        self.bytes.extend([0x0F, 0x80 | flags.0, 0, 0, 0, 0]);
        self.jumps.push((self.bytes.len(), mark));
    }

    pub fn binary(&mut self, opcode: Opcode, register: Machine, place: Place) {
        self.encode(true, opcode.0, register.0, place);
    }

    pub fn unary(&mut self, Unary(opcode, digit): Unary, place: Place) {
        self.encode(true, &[opcode], digit, place);
    }

    pub fn load(&mut self, to: Machine, from: Place) {
        if from != Place::In(to) {
            self.binary(LOAD, to, from);
        }
    }

    pub fn store(&mut self, to: Place, from: Machine) {
        if to != Place::In(from) {
            self.binary(STORE, from, to);
        }
    }

    /// Stores the low 32 bits.
    pub fn store_half(&mut self, to: Place, from: Machine) {
        self.encode(false, STORE.0, from.0, to);
    }

    /// Leaves the flags alone.
    pub fn constant(&mut self, to: Machine, number: u64) {
        let is_wide = number > u32::MAX.into();
        self.bytes.extend([0x40 | u8::from(is_wide) << 3 | to.0 >> 3, 0xB8 | to.0 & 7]);
        self.bytes.extend(&number.to_le_bytes()[..if is_wide { 8 } else { 4 }]);
    }

    /// Brings in zeros.
    pub fn shift_right(&mut self, register: Machine, bits: u8) {
        self.encode(true, &[0xC1], 5, Place::In(register));
        self.bytes.push(bits);
    }

    /// Sets the lowest byte of RAX to 1 or 0.
    pub fn flag(&mut self, flags: Flags) {
        self.bytes.extend([0x0F, 0x90 | flags.0, 0xC0]);
    }

    /// Takes one more than `register` from `place`. The flags then say `BELOW` if that was too much.
    pub fn subtract_successor(&mut self, place: Place, register: Machine) {
        self.bytes.push(0xF9);
        self.encode(true, &[0x19], register.0, place);
    }

    pub fn push(&mut self, register: Machine) {
        self.bytes.extend([0x40 | register.0 >> 3, 0x50 | register.0 & 7]);
    }

    pub fn pop(&mut self, register: Machine) {
        self.bytes.extend([0x40 | register.0 >> 3, 0x58 | register.0 & 7]);
    }

    pub fn return_to_caller(&mut self) {
        self.bytes.push(0xC3);
    }

    /// The REX prefix, the opcode, ModRM, and for memory SIB and a displacement.
    fn encode(&mut self, is_wide: bool, opcode: &[u8], register: u8, place: Place) {
        let (base, index, offset) = match place {
            Place::In(base) => (base, None, None),
            Place::At(base, offset) => (base, None, Some(offset)),
            Place::Item(base, index) => (base, Some(index), Some(0)),
        };
        // RSP as an index means none.
        let (scale, index) = index.map_or((0, RSP), |index| (3, index));
        self.bytes.push(0x40 | u8::from(is_wide) << 3 | register >> 3 << 2 | index.0 >> 3 << 1 | base.0 >> 3);
        self.bytes.extend(opcode);
        let (register, base) = ((register & 7) << 3, base.0 & 7);
        let Some(offset) = offset else { return self.bytes.push(0xC0 | register | base) };
        let (mode, len) = if i8::try_from(offset).is_ok() { (0x40, 1) } else { (0x80, 4) };
        if index == RSP && base != RSP.0 {
            self.bytes.push(mode | register | base);
        } else {
            self.bytes.extend([mode | register | RSP.0, scale << 6 | (index.0 & 7) << 3 | base]);
        }
        self.bytes.extend(&offset.to_le_bytes()[..len]);
    }
}
