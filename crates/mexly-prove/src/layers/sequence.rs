//! Wythoff's sequences: from index n0 on, A(n) is the least number that is neither in T nor an
//! earlier A or B, and B(n) = A(n) + n.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;

use super::golden::MOST_DIAGONALS;
use super::rows::{LayerRows, SHORT_PIECE};
use super::tail::RegularWindow;
use super::taken::Taken;

/// ```
/// use mexly_context::Context;
/// use mexly_prove::layers::WythoffSequence;
///
/// let context = Context::default();
/// let mut sequence = WythoffSequence::new(&[0], 1, &context)?;
/// assert_eq!(sequence.alpha(), 0);
/// assert_eq!(sequence.terms(&1.into(), 4, &context)?, [1, 3, 4, 6].map(Into::into));
/// # Ok::<(), mexly_context::Error>(())
/// ```
pub struct WythoffSequence {
    first_index: i64,
    rows: LayerRows,
    tail: RegularWindow,
    /// The members of T that are also some B(n), and so make no difference.
    pub redundant: Vec<u64>,
}

impl WythoffSequence {
    /// The greatest first index, and the greatest member of T.
    pub const LARGEST_INPUT: u64 = 1_000_000;

    pub fn new(excluded: &[u64], first_index: u64, context: &Context) -> Result<Self> {
        let highest = excluded.iter().copied().max().unwrap_or(0);
        if highest.max(first_index) > Self::LARGEST_INPUT {
            return Err(Error::too_large("the first index and the members of T can be at most 1,000,000"));
        }
        let first_index = first_index as i64;
        let (mut rows, mut taken, mut redundant) = (LayerRows::default(), Taken::default(), Vec::new());
        excluded.iter().for_each(|&number| taken.insert(number as i64));
        (0..first_index).for_each(|_| rows.push_empty());
        let mut smaller = -1;
        loop {
            context.check()?;
            for _ in 0..=rows.len() / 8 {
                smaller = taken.next_free(smaller + 1);
                let larger = smaller + rows.len();
                redundant.extend(taken.contains(larger).then_some(larger as u64));
                taken.insert(larger);
                rows.push(smaller)?;
                if rows.len() % SHORT_PIECE == 0 {
                    rows.seal();
                }
            }
            rows.seal();
            if let Some(window) = RegularWindow::ending(&rows, first_index).filter(|_| smaller as u64 > highest) {
                return Ok(Self { first_index, tail: window.measured(&rows), rows, redundant });
            }
        }
    }

    /// A(n) - n * phi approaches the interval from alpha - 1 to alpha.
    pub fn alpha(&self) -> i64 {
        self.tail.alpha
    }

    /// The least index from which A(n) is always within 1 of floor(n * phi) + alpha. It can be
    /// about the square of n0, and without patience is looked for only up to 2^27.
    pub fn within_one_from(&mut self, context: &Context) -> Result<u64> {
        let reach = if context.is_patient() { MOST_DIAGONALS } else { 1 << 27 };
        while self.rows.len() <= reach {
            let window = RegularWindow::ending(&self.rows, self.first_index).expect("a later window exists too");
            match window.last_stray(&self.rows, self.first_index) {
                Some(stray) if stray >= window.first => {
                    context.advance("terms", self.rows.len() as u64, None)?;
                    self.tail.extend(&mut self.rows, window.last + window.last / 4 + 2, context)?;
                }
                stray => return Ok(stray.map_or(self.first_index, |stray| stray + 1) as u64),
            }
        }
        Err(Error::too_large(format!("the error still exceeds 1 near index {reach}"))
            .help("give a --time-limit to look further"))
    }

    /// A(start) and the terms after it, `count` in all, without the terms before them.
    pub fn terms(&mut self, start: &Int, count: u32, context: &Context) -> Result<Vec<Int>> {
        if *start < self.first_index.into() {
            return Err(Error::input(format!("the sequence starts at index {}, after {start}", self.first_index)));
        }
        context.check_memory(u128::from(count) * (128 + bit_length(start) as u128 / 4))?;
        let radius = count / 2;
        let rows = self.tail.rows_around(&mut self.rows, &(start + radius), radius.into(), context)?;
        Ok(rows.into_iter().flatten().take(count as usize).collect())
    }
}
