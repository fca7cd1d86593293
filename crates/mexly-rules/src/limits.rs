//! Bounds on size and nesting. The language page lists them.

use mexly_context::{Error, Result};

/// The longest text of rules, of a parameter or of a position.
pub const MOST_TEXT_BYTES: usize = 16_000_000;
/// The longest number, about 1.26 million decimal digits.
pub const MOST_BITS: usize = 1 << 22;
pub(crate) const MOST_GCD_BITS: usize = 1 << 20;
/// Everything that recurses over expressions relies on this bound.
pub(crate) const DEEPEST_NESTING: usize = 100;
/// The size of the rules, once helper functions and symmetry are written out.
pub(crate) const MOST_NODES: usize = 8_000_000;
pub(crate) const MOST_LOOPS: usize = 16;
pub(crate) const MOST_COORDINATES: usize = 64;
/// Of a finite computed set, or of a row.
pub(crate) const MOST_MEMBERS: usize = 1 << 22;
/// Larger numbers have more partitions than a position has steps.
pub(crate) const LARGEST_PARTITIONED: u32 = 200;
/// Loop turns and other steps, in listing the options of one position.
pub(crate) const MOST_STEPS: u64 = 1 << 27;
pub(crate) const MOST_OPTIONS: usize = 1 << 22;

pub(crate) fn check_bits(bits: usize) -> Result<()> {
    if bits > MOST_BITS {
        return Err(Error::too_large(format!("a number has more than {MOST_BITS} binary digits")));
    }
    Ok(())
}

pub(crate) fn check_members(count: usize) -> Result<()> {
    if count > MOST_MEMBERS {
        return Err(Error::too_large(format!("a computed set or a row has more than {MOST_MEMBERS} members"))
            .help("a set over an endless source, such as {k^2 for k in 1..}, is listed only as far as needed"));
    }
    Ok(())
}

pub(crate) fn nested_too_deeply() -> Error {
    Error::input(format!("this is nested more than {DEEPEST_NESTING} levels deep"))
        .help("simplify it; each operator of a long sum or product counts as a level")
}
