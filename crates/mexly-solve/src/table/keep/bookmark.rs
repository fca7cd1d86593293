//! How far a tally of one region has got, with the kernel's frontier there.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use mexly_context::saved::{Saved, write_number};
use mexly_context::{Context, Result};

use crate::table::codes::Coding;
use crate::table::{Axis, Quantity, Region, Tally};

/// Writes what a kernel needs to go on.
pub type Frontier<'f> = dyn Fn(&mut dyn Write) -> io::Result<()> + 'f;

/// No other part of a checkpoint has these two in its subject, in this order.
const BEFORE_REGION: &str = " of ";
const BEFORE_TALLY: &str = "; ";

/// Lets a tally, and the kernel that feeds it, go on from where a checkpoint has them.
pub struct Bookmark<'a> {
    subject: String,
    /// A larger region of one heap goes on from the end of a smaller one.
    can_extend: bool,
    /// How many cells of the region the saved tally has had, and how many of the box the kernel has done.
    saved: (u128, usize),
    pub(super) frontier: Option<(usize, Saved<'a>)>,
    last_pause: Instant,
    context: &'a Context,
}

impl<'a> Bookmark<'a> {
    /// How long a run that should stop may take to reach its next pause.
    pub const GRACE: Duration = Duration::from_secs(2);

    /// Brings `tally` to where it was saved, if it was.
    pub fn open(region: &Region, want: Quantity, tally: &mut dyn Tally, context: &'a Context) -> Result<Self> {
        let (subject, last_pause) = (String::new(), Instant::now());
        let mut bookmark = Self { subject, can_extend: false, saved: (0, 0), frontier: None, last_pause, context };
        // A smaller region than the one that was saved gets a bookmark of its own.
        for can_extend in [true, false].into_iter().skip(usize::from(region.axes.len() > 1)) {
            (bookmark.subject, bookmark.can_extend) = (subject_of(region, want, tally, can_extend), can_extend);
            let Some(mut saved) = Saved::open(&bookmark.subject, context)? else { break };
            let (sent, done) = (saved.number()? as u128, saved.number()?);
            if sent <= region.cell_count() {
                tally.resume(Some((&mut saved, sent as u64)), context)?;
                return Ok(Self { saved: (sent, done), frontier: Some((done, saved)), ..bookmark });
            }
        }
        tally.resume(None, context).map(|()| bookmark)
    }

    pub fn is_subject(subject: &str) -> bool {
        subject.split_once(BEFORE_TALLY).is_some_and(|(cells, _)| cells.contains(BEFORE_REGION))
    }

    /// How many cells the tally had when it was saved.
    pub fn sent(&self) -> u128 {
        self.saved.0
    }

    pub fn pause(&mut self, tally: &dyn Tally, at: (u128, usize), is_over: bool, frontier: &Frontier) -> Result<()> {
        let going_on = if is_over { Ok(()) } else { self.context.check() };
        let step = std::mem::replace(&mut self.last_pause, Instant::now()).elapsed();
        let may_be_last = self.context.time_left().is_some_and(|left| 2 * step > left + Self::GRACE);
        if let Some(checkpoint) = self.context.checkpoint()
            && at != self.saved
            && (is_over || going_on.is_err() || may_be_last || checkpoint.is_due())
        {
            checkpoint.save(&self.subject, &|out| {
                [at.0 as usize, at.1].into_iter().try_for_each(|number| write_number(out, number))?;
                tally.write(out)?;
                if is_over && !self.can_extend { Ok(()) } else { frontier(out) }
            });
            self.saved = at;
        }
        going_on
    }
}

fn subject_of(region: &Region, want: Quantity, tally: &dyn Tally, can_extend: bool) -> String {
    let axis = |axis: &Axis| match *axis {
        Axis::Range { first, .. } if can_extend => format!("{first}.."),
        Axis::Range { first, last } => format!("{first}..{last}"),
        Axis::Fresh => "fresh".to_owned(),
    };
    let cells = Coding::of(want).subject();
    format!(
        "{cells}{BEFORE_REGION}{}{BEFORE_TALLY}{}",
        Vec::from_iter(region.axes.iter().map(axis)).join(", "),
        tally.name()
    )
}
