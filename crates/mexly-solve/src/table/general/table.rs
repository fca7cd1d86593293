//! The codes of one game's turns, in a box that grows as moves lead out of it.

use mexly_compile::{Layout, NumericRules, Step, Symmetry};
use mexly_context::{Context, Error, Result};
use mexly_rules::Ruleset;

use super::listers::{Listers, compile};
use super::order::Order;
use super::recurrence::Recurrences;
use super::shapes::{enlarged, roomy};
use super::store::{Code, NUMBER, Store, UNKNOWN};
use crate::table::bounding_box::{BoundingBox, Point};
use crate::table::codes::Coding;
use crate::table::kernel::check_room;

/// An array may have this many cells for each that it is sure to hold.
const MOST_SPREAD: usize = 256;
/// An array of this many cells is allowed for any table.
const SMALL_ARRAY: usize = 1 << 22;
const SPARE_BYTES: std::ops::RangeInclusive<usize> = 1 << 20..=1 << 26;

/// The rules and the limits under which a table is worked on.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub rules: &'a NumericRules<'a>,
    /// It counts no work, so threads may share it.
    pub context: &'a Context,
    /// Counts the work that was not paid for in advance.
    pub meter: &'a Context,
}

/// The turns of the cell `c` have the numbers from `c * planes` on.
pub struct CodeTable {
    pub coding: Coding,
    /// The box that was asked for.
    pub core: BoundingBox,
    /// How many cells it is sure to hold: those of the core, or of a checkpoint.
    pub sure_cells: usize,
    /// The box that holds the core, and how its cells are numbered.
    shape: BoundingBox,
    pub layout: Layout,
    step: Step,
    pub store: Store,
    pub recurrences: Recurrences,
    pub listers: Listers,
}

impl CodeTable {
    /// With `sizes` it is an array of about those sizes, and otherwise a hash table.
    pub fn new(
        coding: Coding,
        core: &BoundingBox,
        order: &Order,
        sizes: Option<&[usize]>,
        scope: Scope,
    ) -> Result<Self> {
        let Scope { rules, context, .. } = scope;
        let spare_bytes = (core.cells() / 8)
            .clamp(*SPARE_BYTES.start(), *SPARE_BYTES.end())
            .min(context.memory_limit() as usize / 16);
        let (recurrences, listers) = (Recurrences::new(rules, coding, spare_bytes, context), Listers::new([].into()));
        let store = Store::Hashed(Default::default());
        let (layout, step) = (Layout::new(core.sizes(), &order.nesting), order.step());
        let mut table = Self {
            coding,
            core: core.clone(),
            sure_cells: core.cells(),
            shape: core.clone(),
            layout,
            step,
            store,
            recurrences,
            listers,
        };
        let array =
            sizes.map(|sizes| enlarged(core, sizes, rules).filter(|shape| table.suits_array(shape, 1, context)));
        table.move_to(array.map(|shape| (shape.unwrap_or_else(|| core.clone()), 1)), scope)?;
        Ok(table)
    }

    #[inline]
    pub fn planes(&self) -> usize {
        self.recurrences.reader.planes
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes() + self.listers.bytes()
    }

    /// Whether the rules are sure to raise no error in the box.
    pub fn is_safe(&self) -> bool {
        !self.listers.moves.iter().any(|moves| moves.can_fail)
    }

    /// Of the first turn at a position in the box.
    #[inline]
    pub fn code_at(&mut self, point: &[usize]) -> Code {
        self.store.code(self.layout.index(point) * self.planes())
    }

    pub fn is_filled(&mut self) -> bool {
        self.filled_until(0) == self.core.cells()
    }

    /// The first cell of the core, from `start` on, that is unknown; or else the end of the core.
    pub fn filled_until(&mut self, mut start: usize) -> usize {
        let (planes, last_axis) = (self.planes(), self.core.sizes().len() - 1);
        for (point, len) in self.core.row_pieces(start..self.core.cells()) {
            let (first, stride) = (self.layout.index(&point), self.layout.strides()[last_axis]);
            let known =
                (0..len).take_while(|step| self.store.code((first + step * stride) * planes) != UNKNOWN).count();
            start += known;
            if known < len {
                break;
            }
        }
        start
    }

    /// Sets a code, and widens the store if that needs it.
    #[inline]
    pub fn set(&mut self, turn: usize, code: Code, context: &Context) -> Result<()> {
        if code > u8::MAX.into() && self.store.bytes_per_turn().is_some_and(|bytes| bytes < Store::bytes_for(code)) {
            self.replace_store(self.shape.clone(), Some(Store::bytes_for(code)), context)?;
        }
        self.store.put(turn, code);
        Ok(())
    }

    /// Makes the box longer along one axis. The cells get other numbers.
    pub fn grow(&mut self, axis: usize, scope: Scope) -> Result<()> {
        let Some(bytes) = self.store.bytes_per_turn() else {
            return Err(Error::too_large("play leads to heaps that are too large to number"));
        };
        let mut sizes = Point::from_slice(self.shape.sizes());
        sizes[axis] += sizes[axis] / 2 + 2;
        let shape =
            enlarged(&self.shape, &sizes, scope.rules).filter(|shape| self.suits_array(shape, bytes, scope.context));
        self.move_to(shape.map(|shape| (shape, bytes)), scope)
    }

    /// Grows until the box holds `point`, and returns its cell.
    pub fn reach(&mut self, point: &[usize], scope: Scope) -> Result<usize> {
        while let Some(axis) = (0..point.len()).find(|&axis| point[axis] >= self.shape.sizes()[axis]) {
            self.grow(axis, scope)?;
        }
        Ok(self.layout.index(point))
    }

    fn suits_array(&self, shape: &BoundingBox, bytes: usize, context: &Context) -> bool {
        let needed = (shape.cells() * self.planes()) as u128 * bytes as u128 + self.bytes() as u128;
        shape.cells() <= self.sure_cells.saturating_mul(MOST_SPREAD).max(SMALL_ARRAY)
            && 2 * needed <= context.memory_limit().into()
    }

    /// To an array of this shape, with so many bytes a turn, or else to a hash table.
    fn move_to(&mut self, array: Option<(BoundingBox, usize)>, Scope { rules, context, .. }: Scope) -> Result<()> {
        let (shape, bytes) = array.unzip();
        self.replace_store(shape.unwrap_or_else(|| roomy(&self.shape, rules)), bytes, context)?;
        // Folding keeps only one of the images of a position, but it also makes one of different options.
        let may_fold = bytes.is_none() && rules.block == 0 && self.coding != Coding::LosingOptions;
        let symmetry = if may_fold { Symmetry::Folded } else { Symmetry::Images };
        self.listers = Listers::new(compile(rules, &self.layout, self.step, symmetry, context));
        self.recurrences.forget_runs();
        self.recurrences.reader.may_stop = self.is_safe() && !rules.conventions().splits;
        Ok(())
    }

    #[cold]
    fn replace_store(&mut self, shape: BoundingBox, bytes: Option<usize>, context: &Context) -> Result<()> {
        let (planes, old, layout) = (self.planes(), &self.layout, Layout::new(shape.sizes(), self.layout.nesting()));
        let len = (shape.cells() + 1) * planes;
        let mut needed = len as u128 * bytes.unwrap_or(0) as u128;
        if bytes.is_none() {
            self.store.for_each_known(old.cells() * planes, |_, _| needed += 60);
        }
        check_room(needed + self.bytes() as u128, context)?;
        let mut store = bytes.map_or_else(|| Store::Hashed(Default::default()), |bytes| Store::array(len, bytes));
        let (row_len, mut row_end, mut shift) = (old.sizes()[old.nesting()[old.nesting().len() - 1]] * planes, 0, 0);
        self.store.for_each_known(old.cells() * planes, |turn, code| {
            if turn >= row_end {
                let start = turn - turn % row_len;
                (row_end, shift) = (start + row_len, layout.index(&old.point(start / planes)) * planes - start);
            }
            store.put(turn + shift, code);
        });
        // The cell after the box is the empty part of a sum.
        store.put(shape.cells() * planes, NUMBER);
        (self.store, self.shape, self.layout) = (store, shape, layout);
        Ok(())
    }
}
