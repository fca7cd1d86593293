//! Divides one memory limit among the things that are held at the same time.

use crate::{Cause, Context, Error, Result, byte_size};

/// Runs `work` in what the limit leaves beside `held` bytes. A failure still names the user's own limit.
pub fn beside<T>(held: u128, context: &Context, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    context.check_memory(held)?;
    within(held as u64, 1, context, work)
}

/// Runs `work`, which in the end costs `factor` times the memory that it counts.
pub fn scaled<T>(factor: u64, context: &Context, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    within(0, factor, context, work)
}

fn within<T>(held: u64, factor: u64, context: &Context, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    let room = (context.memory_limit() - held) / factor;
    work(&context.clone().with_memory_limit(room)).map_err(|mut error| {
        if let Error::Limit(reached) = &mut error
            && let Cause::Memory { needed, limit } = &mut reached.cause
            && *limit == room
        {
            *needed = needed.saturating_mul(factor.into()).saturating_add(held.into());
            *limit = context.memory_limit();
        }
        error
    })
}

/// Makes room for `len` items in all. Growing by an eighth keeps both copying and waste small.
pub fn reserve<T>(list: &mut Vec<T>, len: usize) -> Result<()> {
    if len <= list.capacity() {
        return Ok(());
    }
    list.try_reserve_exact(len - list.len() + list.len() / 8).map_err(|_| {
        let size = byte_size(len as u128 * size_of::<T>() as u128);
        Error::too_large(format!("this machine could not provide {size} of memory"))
    })
}
