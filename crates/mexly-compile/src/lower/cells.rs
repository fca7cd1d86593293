//! From coordinates to the numbers of cells, with the game's symmetries.

use std::ops::Range;

use mexly_rules::PartRule;

use super::builder::{Builder, ERROR};
use super::value::{ANY, Value};
use crate::listing::Status;
use crate::program::{Instruction, Label, Orders, Register};
use crate::{Symmetry, Target};

pub(super) struct CellNumbers {
    sizes: Vec<i64>,
    strides: Vec<i64>,
    /// Of the position itself.
    pub own: Value,
    pub width: usize,
    pub has_scores: bool,
    /// The coordinates that a position's least image has in increasing order.
    classes: Vec<Vec<usize>>,
    sorted: Option<Range<usize>>,
    symmetry: Symmetry,
    outside: Vec<Label>,
}

/// How many words of an option a part takes.
pub(super) fn places_of(part: &PartRule) -> usize {
    match part.copies.constant().and_then(|copies| u64::try_from(copies).ok()) {
        Some(0) => 0,
        Some(copies) if copies % 2 == 1 => 1,
        _ => 2,
    }
}

impl CellNumbers {
    pub fn new(
        builder: &mut Builder<'_>,
        target: &Target,
        width: usize,
        classes: Vec<Vec<usize>>,
        sorted: Option<Range<usize>>,
    ) -> Self {
        let (&Target { has_scores, symmetry, .. }, own) = (target, 0.into());
        let (sizes, outside) = target.layout.sizes().iter().map(|&size| (size as i64, builder.label())).unzip();
        let strides = target.layout.strides().iter().map(|&stride| stride as i64).collect();
        let mut cells = Self { sizes, strides, own, width, has_scores, classes, sorted, symmetry, outside };
        cells.own = builder.wrapped(&cells.weighted(&cells.position()), (0, target.layout.cells() as i64 - 1));
        cells
    }

    pub fn axes(&self) -> usize {
        self.sizes.len()
    }

    pub fn is_sorted(&self) -> bool {
        self.sorted.is_some()
    }

    /// Whether each option is replaced by its least image.
    pub fn folds(&self) -> bool {
        self.symmetry == Symmetry::Folded && !self.classes.is_empty()
    }

    /// The cell after the box, which stands for no part.
    pub fn nothing(&self) -> Value {
        self.sizes.iter().product::<i64>().into()
    }

    fn position(&self) -> Vec<Value> {
        (0..self.axes() as Register).map(Value::of).collect()
    }

    /// Modulo 2^64.
    fn weighted(&self, coordinates: &[Value]) -> Value {
        coordinates
            .iter()
            .zip(&self.strides)
            .fold(0.into(), |sum: Value, (coordinate, &stride)| sum.wrapping_plus(coordinate, stride))
    }

    /// Of a position in the box.
    pub fn number(&self, builder: &mut Builder<'_>, coordinates: &[Value]) -> Value {
        let direct = self.weighted(coordinates);
        let from_own = direct.wrapping_plus(&self.weighted(&self.position()), -1).wrapping_plus(&self.own, 1);
        let steps = |sum: &Value| sum.terms.len() + usize::from(sum.constant != 0);
        let shorter = if steps(&from_own) < steps(&direct) { from_own } else { direct };
        builder.wrapped(&shorter, (0, self.nothing().constant - 1))
    }

    /// From one cell of a run to the next. It means nothing if the run has only one.
    pub fn stride(&self, builder: &mut Builder<'_>, slopes: &[Value]) -> Value {
        builder.wrapped(&self.weighted(slopes), ANY)
    }

    pub fn keep_inside(&self, builder: &mut Builder<'_>, axis: usize, coordinate: &Value) {
        builder.jump_if(coordinate, Orders::AT_LEAST, &self.sizes[axis].into(), self.outside[axis]);
    }

    fn locate(&self, builder: &mut Builder<'_>, coordinates: &[Value]) -> Value {
        coordinates.iter().enumerate().for_each(|(axis, coordinate)| self.keep_inside(builder, axis, coordinate));
        self.number(builder, coordinates)
    }

    /// The cell of a result that has no negative coordinate.
    pub fn option(&self, builder: &mut Builder<'_>, coordinates: &[Value], may_repeat: bool) -> Value {
        if !may_repeat && !self.surely_differ(builder, &[coordinates]) {
            let seen = sort(builder, coordinates, &Vec::from_iter(self.sorted.clone().map(Vec::from_iter)));
            let cell = self.locate(builder, &seen);
            builder.jump_if(&cell, Orders::EQUAL, &self.own, ERROR);
        }
        let least = sort(builder, coordinates, if self.folds() { &self.classes } else { &[] });
        self.locate(builder, &least)
    }

    /// Whether some coordinate, or the total of a sorted row, is sure to be lower in all of `results` than in the
    /// position, or higher in all.
    pub fn surely_differ(&self, builder: &Builder<'_>, results: &[&[Value]]) -> bool {
        let singles = (0..self.sorted.as_ref().map_or(self.axes(), |heaps| heaps.start)).map(|axis| axis..axis + 1);
        let total = |values: &[Value]| values.iter().try_fold(Value::default(), |total, value| total.plus(value, 1));
        singles.chain(self.sorted.clone()).any(|axes| {
            let compares = |result: &[Value], orders| {
                let totals = total(&result[axes.clone()]).zip(total(&self.position()[axes.clone()]));
                totals.is_some_and(|(new, old)| builder.is_surely(&new, orders, &old))
            };
            [Orders::LESS, Orders::GREATER]
                .into_iter()
                .any(|orders| results.iter().all(|result| compares(result, orders)))
        })
    }

    /// Ends the position unless it is the least of its images.
    pub fn refer_to_least_image(&self, builder: &mut Builder<'_>) {
        let position = self.position();
        builder.block(|builder, is_least| {
            builder.block(|builder, is_image| {
                for pair in self.classes.iter().flat_map(|class| class.windows(2)) {
                    builder.jump_if(&position[pair[0]], Orders::GREATER, &position[pair[1]], is_image);
                }
                builder.emit(Instruction::Jump(is_least));
            });
            let least = sort(builder, &position, &self.classes);
            let cell = self.locate(builder, &least);
            let cell = builder.register(&cell);
            builder.emit(Instruction::Push(cell));
            builder.emit(Instruction::Finish(Status::Image));
        });
    }

    /// Writes what follows a move out of the box.
    pub fn finish(self, builder: &mut Builder<'_>) {
        for (axis, label) in (0..).zip(self.outside) {
            builder.place(label);
            builder.emit(Instruction::Finish(Status::Outside(axis)));
        }
    }
}

/// Puts the coordinates of each class in increasing order, by insertion without branches.
fn sort(builder: &mut Builder<'_>, coordinates: &[Value], classes: &[Vec<usize>]) -> Vec<Value> {
    let mut sorted = coordinates.to_vec();
    for class in classes {
        for pair in (2..=class.len()).flat_map(|len| class[..len].windows(2).rev()) {
            let (a, b) = (sorted[pair[0]].clone(), sorted[pair[1]].clone());
            (sorted[pair[0]], sorted[pair[1]]) = (builder.min(&a, &b), builder.max(&a, &b));
        }
    }
    sorted
}
