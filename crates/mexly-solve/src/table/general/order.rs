//! An order of the positions in which moves mostly lead back, guessed from some of the moves.
//!
//! A wrong guess costs only time, since a cell whose options are not yet known is searched.

use mexly_compile::{Point, Step};

/// How a move changes each coordinate.
pub type Change = Vec<i64>;

/// A set of axes, one bit for each.
type Axes = u64;

/// With more axes, only runs of neighbours are tried as sets.
const MOST_FOR_ALL_SETS: usize = 6;
const MOST_LIMITS: usize = 12;

#[derive(Clone)]
pub struct Order {
    /// From the axis that changes slowest.
    pub nesting: Point,
    /// If there are any, their total changes slower still, and fixes the last of them.
    level: Axes,
    /// Sets whose totals no move raises.
    limits: Vec<Axes>,
}

/// Positions that follow each other, a step apart.
#[derive(Clone)]
pub struct Segment {
    pub first: Point,
    pub len: usize,
}

/// Goes through the positions in order.
pub struct Walk {
    order: Order,
    step: Step,
    /// The axes that stay the same along a segment, but for the fixed one.
    outer: Point,
    /// The most that each set of the order's limits, and then its level, can hold.
    most: Vec<usize>,
    /// The outer coordinates, and where the rising one goes on. The fixed one is 0.
    point: Point,
    total: usize,
    is_over: bool,
}

fn members(axes: Axes) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(axes), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

fn total<T: Copy + std::iter::Sum>(numbers: &[T], axes: Axes) -> T {
    members(axes).map(|axis| numbers[axis]).sum()
}

/// Nests first the axes that no move raises. Also returns how many moves then do not lead back.
fn nest(axes: usize, mut changes: Vec<&Change>) -> (Point, usize) {
    let (mut nesting, mut rest) = (Point::new(), Vec::from_iter(0..axes));
    while let Some(place) = rest.iter().position(|&axis| changes.iter().all(|change| change[axis] <= 0)) {
        let axis = rest.remove(place);
        changes.retain(|change| change[axis] == 0);
        nesting.push(axis);
    }
    nesting.extend(rest);
    (nesting, changes.iter().filter(|change| change.iter().any(|&by| by != 0)).count())
}

impl Order {
    pub fn natural(axes: usize) -> Self {
        Self { nesting: (0..axes).collect(), level: 0, limits: Vec::new() }
    }

    pub fn of(axes: usize, changes: &[Change]) -> Self {
        let neighbours =
            (0..axes).flat_map(|first| (1..=axes - first).map(move |len| Axes::MAX >> (64 - len) << first));
        let mut sets = if axes <= MOST_FOR_ALL_SETS { Vec::from_iter(1..1 << axes) } else { neighbours.collect() };
        sets.sort_by_key(|set| set.count_ones());
        let mut limits: Vec<Axes> = Vec::new();
        for set in sets {
            let is_implied = limits.iter().filter(|&&part| part & !set == 0).fold(0, |all, part| all | part) == set;
            if !is_implied && changes.iter().all(|change| total(change, set) <= 0) {
                limits.push(set);
            }
        }
        let with_level = |level: Axes| {
            let (nesting, misses) = nest(axes, changes.iter().filter(|change| total(change, level) == 0).collect());
            (misses, level, nesting)
        };
        let levels = [0].into_iter().chain(limits.iter().rev().copied().filter(|set| set.count_ones() > 1));
        let (_, level, nesting) =
            levels.take(MOST_LIMITS).map(with_level).min_by_key(|tried| tried.0).unwrap_or_default();
        limits.truncate(MOST_LIMITS.max(axes));
        Self { nesting, level, limits }
    }

    pub fn is_natural(&self) -> bool {
        self.level == 0 && self.nesting.is_sorted()
    }

    fn fixed_axis(&self) -> Option<usize> {
        self.nesting.iter().copied().rfind(|axis| self.level >> axis & 1 == 1)
    }

    pub fn step(&self) -> Step {
        let fixed = self.fixed_axis();
        let rising = self.nesting.iter().copied().rfind(|&axis| Some(axis) != fixed).unwrap_or(0);
        Step { rising, falling: fixed.filter(|_| self.level >> rising & 1 == 1) }
    }

    /// The walk meets every position up to `corner`. Unless `goes_beyond`, it is never given larger sizes.
    pub fn walk(&self, corner: &[usize], goes_beyond: bool) -> Walk {
        let order = Self { limits: if goes_beyond { self.limits.clone() } else { Vec::new() }, ..self.clone() };
        let (step, fixed) = (self.step(), self.fixed_axis());
        let outer = self.nesting.iter().copied().filter(|&axis| axis != step.rising && Some(axis) != fixed).collect();
        let most = order.limits.iter().chain([&self.level]).map(|&set| total(corner, set)).collect();
        Walk { order, step, outer, most, point: Point::from_elem(0, corner.len()), total: 0, is_over: false }
    }
}

impl Walk {
    /// The next positions within `sizes`, which may have grown since the last call. `Some` may hold none.
    pub fn next(&mut self, sizes: &[usize], most_len: usize) -> Option<Segment> {
        if self.is_over {
            return None;
        }
        let (Step { rising, falling }, mut first) = (self.step, Point::from_slice(&self.point));
        let mut len = sizes[rising].saturating_sub(first[rising]);
        if let Some(fixed) = self.order.fixed_axis() {
            let rest = self.total.checked_sub(total(&first, self.order.level));
            first[fixed] = rest.unwrap_or(0);
            let excess = (first[fixed] + 1).saturating_sub(sizes[fixed]);
            len = match falling {
                _ if rest.is_none() => 0,
                Some(_) => {
                    self.step.advance(&mut first, excess);
                    len.saturating_sub(excess).min(first[fixed] + 1)
                }
                None => len * usize::from(excess == 0),
            };
        }
        for (&set, &most) in self.order.limits.iter().zip(&self.most) {
            let rises = set >> rising & 1 == 1 && falling.is_none_or(|axis| set >> axis & 1 == 0);
            let falls = set >> rising & 1 == 0 && falling.is_some_and(|axis| set >> axis & 1 == 1);
            match most.checked_sub(total(&first, set)) {
                Some(room) if rises => len = len.min(room + 1),
                None if falls => {
                    let excess = (total(&first, set) - most).min(len.saturating_sub(1));
                    self.step.advance(&mut first, excess);
                    len -= excess;
                }
                None => len = 0,
                Some(_) => {}
            }
        }
        if len > most_len {
            self.point[rising] = first[rising] + most_len;
        } else {
            self.carry(sizes);
        }
        Some(Segment { first, len: len.min(most_len) })
    }

    /// Whether the next position has another total, or another first coordinate, than the last.
    pub fn is_at_a_break(&self) -> bool {
        let slowest = self.outer.first().filter(|_| self.order.level == 0);
        self.point.iter().enumerate().all(|(axis, &at)| at == 0 || Some(&axis) == slowest)
    }

    pub fn restart(&mut self) {
        self.point.fill(0);
        self.total = 0;
    }

    fn carry(&mut self, sizes: &[usize]) {
        self.point[self.step.rising] = 0;
        for &axis in self.outer.iter().rev() {
            self.point[axis] += 1;
            let mut limits = self.order.limits.iter().zip(&self.most).chain([(&self.order.level, &self.total)]);
            if self.point[axis] < sizes[axis] && limits.all(|(&set, &most)| total(&self.point, set) <= most) {
                return;
            }
            self.point[axis] = 0;
        }
        self.total += 1;
        self.is_over = Some(&self.total) > self.most.last();
    }
}
