//! Works out a code for each position that a question needs, from compiled moves, in a box that grows to hold them.
//!
//! It gives up where play can repeat, grows on and on, or meets an error. The plain searches then take over.

use mexly_compile::{CompiledMoves, Layout, Lister, Listing, NumericRules, Options, Point, Status, Target};
use mexly_context::{Context, Player, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Ending, Ruleset};

pub(crate) const UNSEEN: u32 = 0;
/// The position is on the line of play.
pub(crate) const OPEN: u32 = 1;
pub(crate) const FIRST_CODE: u32 = 2;
/// The position fails a requirement.
pub(crate) const ABSENT: u32 = u32::MAX;

const MOST_CELLS: usize = 1 << 28;
const WORK_BETWEEN_CHECKS: u64 = 1 << 20;

/// How the code of a position follows from those of its options.
pub(crate) trait CodeRule {
    /// The code of the cell after the box, which stands for no part of a sum.
    const NOTHING: u32;

    fn of_ending(&self, ending: Ending) -> Derived;

    fn of_options(&mut self, options: Options<'_>, codes: &[u32]) -> Derived;

    /// The cells are about to get new numbers.
    fn forget_cells(&mut self) {}
}

pub(crate) enum Derived {
    Code(u32),
    /// The least cell among the options whose code is below [`FIRST_CODE`].
    Needs(usize),
    GivesUp,
}

pub(crate) struct CellMemo<'a, R> {
    pub rule: R,
    ruleset: &'a dyn Ruleset,
    cells: Option<Cells<'a>>,
    has_given_up: bool,
    /// The largest coordinate that was asked about.
    largest: usize,
    unchecked: u64,
}

struct Cells<'a> {
    rules: NumericRules<'a>,
    layout: Layout,
    lister: Lister,
    listing: Listing,
    codes: Vec<u32>,
}

enum Stop {
    Found(u32),
    /// A move leaves the box along this axis.
    Outside(usize),
    GaveUp,
}

impl<'a, R: CodeRule> CellMemo<'a, R> {
    /// The game must be impartial, and every position of one length.
    pub fn new(ruleset: &'a dyn Ruleset, rule: R) -> Self {
        Self { rule, ruleset, cells: None, has_given_up: false, largest: 0, unchecked: 0 }
    }

    /// Of a position that exists. After one `None`, there are no more codes.
    pub fn code(&mut self, position: &[Int], context: &Context) -> Result<Option<u32>> {
        let code = if self.has_given_up { None } else { self.grow_and_search(position, context)? };
        if code.is_none() {
            (self.cells, self.has_given_up) = (None, true);
        }
        Ok(code)
    }

    fn grow_and_search(&mut self, position: &[Int], context: &Context) -> Result<Option<u32>> {
        let small = |number: &Int| usize::try_from(number).ok().filter(|&number| number < MOST_CELLS);
        let Some(point) = position.iter().map(small).collect::<Option<Point>>() else { return Ok(None) };
        self.largest = point.iter().copied().fold(self.largest, usize::max);
        let (mut corner, longest) = (point.clone(), 8 * self.largest + 64);
        while self.hold(&corner, context).is_some() {
            match self.search(&point, context)? {
                (Stop::Found(code), _) => return Ok(Some(code)),
                (Stop::Outside(axis), sizes) if sizes[axis] < longest => corner[axis] = sizes[axis],
                _ => break,
            }
        }
        Ok(None)
    }

    /// Grows the box until it holds `corner`, and keeps the codes that are found.
    fn hold(&mut self, corner: &[usize], context: &Context) -> Option<()> {
        let old = self.cells.as_ref().map_or(Point::from_elem(0, corner.len()), |cells| cells.layout.sizes().into());
        let grown = |(&last, &size): (&usize, &usize)| if last < size { size } else { (last + 1).max(2 * size) };
        let sizes = Point::from_iter(corner.iter().zip(&old).map(grown));
        if sizes == old {
            return self.cells.as_ref().map(drop);
        }
        let count = sizes.iter().try_fold(1, |count: usize, &size| count.checked_mul(size));
        let count = count.filter(|&count| count <= MOST_CELLS && sizes.len() <= 64)?;
        // The old box and the line of play need room too.
        context.check_memory(16 * count as u128).ok()?;
        let rules = NumericRules::new(self.ruleset.rules()?, sizes.len(), context)?;
        let (target, mut codes) = (Target::by_rows(&sizes, Some(Player::Left)), vec![UNSEEN; count + 1]);
        codes[count] = R::NOTHING;
        if let Some(Cells { layout, codes: known, .. }) = self.cells.take() {
            for (cell, &code) in known[..layout.cells()].iter().enumerate().filter(|(_, code)| **code >= FIRST_CODE) {
                codes[target.layout.index(&layout.point(cell))] = code;
            }
        }
        self.rule.forget_cells();
        let (layout, lister) = (target.layout.clone(), Lister::new(CompiledMoves::new(&rules, target, context)));
        self.cells = Some(Cells { rules, layout, lister, listing: Listing::default(), codes });
        Some(())
    }

    /// Also returns the sizes of the box. A position is listed anew after each option that it has waited for.
    fn search(&mut self, root: &[usize], context: &Context) -> Result<(Stop, &[usize])> {
        let Some(Cells { rules, layout, lister, listing, codes }) = &mut self.cells else {
            return Ok((Stop::GaveUp, &[]));
        };
        let (mut point, root) = (Point::from(root), layout.index(root));
        let mut line = Vec::from_iter((codes[root] == UNSEEN).then_some(root as u32));
        while let Some(cell) = line.last().map(|&cell| cell as usize) {
            codes[cell] = OPEN;
            layout.write_point(cell, &mut point);
            listing.clear();
            let before = lister.work();
            lister.list(&point, 1, listing, rules.source, context)?;
            let options = listing.position(0);
            let derived = match options.status() {
                Status::Open => self.rule.of_options(options, codes),
                Status::Absent => Derived::Code(ABSENT),
                Status::Ended(ending) => self.rule.of_ending(ending),
                Status::Image => match options.words[0] as usize {
                    image if codes[image] < FIRST_CODE => Derived::Needs(image),
                    image => Derived::Code(codes[image]),
                },
                Status::Outside(axis) => return Ok((Stop::Outside(axis.into()), layout.sizes())),
                Status::Failed => Derived::GivesUp,
            };
            match derived {
                Derived::Code(code) => {
                    codes[cell] = code;
                    line.pop();
                }
                Derived::Needs(option) if codes[option] == UNSEEN => line.push(option as u32),
                Derived::Needs(_) | Derived::GivesUp => return Ok((Stop::GaveUp, layout.sizes())),
            }
            self.unchecked += 50 + (lister.work() - before) + options.word_count().min(MOST_CELLS) as u64;
            if self.unchecked > WORK_BETWEEN_CHECKS {
                context.count(Work(std::mem::take(&mut self.unchecked)));
                context.check()?;
            }
        }
        Ok((Stop::Found(codes[root]), layout.sizes()))
    }
}
