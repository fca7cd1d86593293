//! Passes over the cells of a listing.

use std::ops::Range;

use mexly_compile::{Line, Listing, Options, Status};
use mexly_context::Player;

use super::reader::{Reader, Recurrence, set_of};
use crate::table::general::store::{ABSENT, Code, Codes, DRAW, FAILED, LOSE, NUMBER, OPEN, UNDECIDED, UNKNOWN};

/// Cycles that take more are left to a search.
const MOST_PASSES: usize = 32;
const SLOW_STRETCH: usize = 16;

/// Left's listing and Right's.
pub type Sides<'l> = [&'l Listing; 2];

/// A recurrence at work on a table.
pub struct Pass<'p, R, C: ?Sized> {
    pub recurrence: &'p mut R,
    pub reader: &'p mut Reader,
    pub codes: &'p mut C,
}

fn is_final<C: Codes + ?Sized>(code: Code) -> bool {
    (ABSENT..=C::MOST).contains(&code)
}

impl<R: Recurrence, C: Codes + ?Sized> Pass<'_, R, C> {
    #[inline(never)]
    pub fn read(&mut self, cell: usize, plane: usize, listing: &Listing, index: usize) -> Code {
        let options = listing.position(index);
        match options.status() {
            Status::Open => self.recurrence.read(self.reader, cell, plane, options, self.codes),
            Status::Image => match self.codes.code(options.words[0] as usize * self.reader.planes + plane) {
                OPEN => UNDECIDED,
                code => code,
            },
            Status::Absent => ABSENT,
            Status::Ended(ending) => self.recurrence.ended(ending, Player::BOTH[plane]),
            Status::Failed => FAILED,
            Status::Outside(_) => UNKNOWN,
        }
    }

    /// Settles cells whose options stand at `listed`. Returns how many: it stops at one that needs a search, or a
    /// wider store.
    pub fn fill(&mut self, cells: Line, sides: Sides, listed: Range<usize>) -> usize {
        let (planes, mut done) = (self.reader.planes, 0);
        while done < listed.len() {
            let (rest, indices) = (cells.skip(done), listed.start + done..listed.end);
            let lefts = sides[0].positions(indices.clone());
            let quick = match planes {
                _ if sides[0].width() != R::WIDTH => 0,
                1 => fill_quickly(self.recurrence, rest, lefts.map(|options| [options]), self.codes),
                _ => fill_quickly(
                    self.recurrence,
                    rest,
                    lefts.zip(sides[1].positions(indices)).map(<[_; 2]>::from),
                    self.codes,
                ),
            };
            done += quick;
            // Where one cell has many options, so have its neighbours.
            for _ in 0..if quick == 0 { SLOW_STRETCH } else { 1 }.min(listed.len() - done) {
                let (cell, mut found) = (cells.at(done) as usize, [ABSENT; 2]);
                if self.codes.code(cell * planes) == UNKNOWN {
                    (0..planes)
                        .for_each(|plane| found[plane] = self.read(cell, plane, sides[plane], listed.start + done));
                    if !found.into_iter().all(is_final::<C>) {
                        return done;
                    }
                    (0..planes).for_each(|plane| self.codes.put(cell * planes + plane, found[plane]));
                }
                done += 1;
            }
        }
        done
    }

    /// Settles the cells of a listing among which play may repeat, unless play can go from them to another unknown
    /// cell. One good option must be enough to win. Only where play can repeat are there fates in place of values.
    pub fn decide_cycles(&mut self, cells: &[usize], sides: Sides, has_values: bool) {
        let (planes, good) = (self.reader.planes, set_of(LOSE) | set_of(NUMBER));
        let unknown = (0..cells.len()).filter(|&index| self.codes.code(cells[index] * planes) == UNKNOWN);
        let mut left = Vec::from_iter(unknown.flat_map(|index| (0..planes).map(move |plane| (index, plane))));
        left.iter().for_each(|&(index, plane)| self.codes.put(cells[index] * planes + plane, UNDECIDED));
        let (mut may_win, mut is_closed) = (!has_values, true);
        for _ in 0..MOST_PASSES {
            let (before, mut all_seen) = (left.len(), 0);
            left.retain(|&(index, plane)| {
                let (options, mut seen) = (sides[plane].position(index), 0);
                if options.is_image() {
                    seen = set_of(self.codes.code(options.words[0] as usize * planes + plane));
                } else if options.is_open() {
                    seen = self.reader.every_code(plane, options, self.codes);
                }
                all_seen |= seen;
                if seen & set_of(UNDECIDED) != 0 && !(may_win && seen & good != 0) {
                    return true;
                }
                let code = self.read(cells[index], plane, sides[plane], index);
                is_closed &= is_final::<C>(code);
                is_final::<C>(code).then(|| self.codes.put(cells[index] * planes + plane, code)).is_none()
            });
            if !is_closed || all_seen & (set_of(UNKNOWN) | set_of(FAILED)) != 0 {
                break;
            } else if left.len() == before && (may_win || all_seen & good == 0) {
                return left.iter().for_each(|&(index, plane)| self.codes.put(cells[index] * planes + plane, DRAW));
            }
            // Once no cell can be settled without the others, each of them leads to a cycle.
            may_win |= left.len() == before;
            left.reverse();
        }
        left.iter().for_each(|&(index, _)| {
            (0..planes).for_each(|plane| self.codes.put(cells[index] * planes + plane, UNKNOWN))
        });
    }
}

/// Fills cells while they have few options, whether or not they are known. It calls nothing, so that all it needs stays in registers.
#[inline(never)]
fn fill_quickly<'l, const PLANES: usize, R: Recurrence, C: Codes + ?Sized>(
    recurrence: &R,
    cells: Line,
    listed: impl Iterator<Item = [Options<'l>; PLANES]>,
    codes: &mut C,
) -> usize {
    let (mut cell, mut done) = (cells.first, 0);
    for options in listed {
        let first = cell as usize * PLANES;
        let mut found = [ABSENT; PLANES];
        for (plane, (code, options)) in found.iter_mut().zip(options).enumerate() {
            if options.is_open() {
                let reply = |cell: i64| cell as usize * PLANES + (PLANES - 1 - plane);
                *code = recurrence.read_few(options.of_width(R::WIDTH), reply, codes);
            } else if options.is_image() {
                *code = codes.code(options.words[0] as usize * PLANES + plane);
            } else if !options.is_absent() {
                return done;
            }
            if !is_final::<C>(*code) {
                return done;
            }
        }
        (first..).zip(found).for_each(|(turn, code)| codes.put(turn, code));
        (cell, done) = (cell.wrapping_add(cells.stride), done + 1);
    }
    done
}
