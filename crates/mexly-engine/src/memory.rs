//! What the strategies remember of a game between questions.

use std::any::Any;
use std::sync::{Mutex, PoisonError};

use mexly_context::{Cause, Context, Result};

use crate::schedule::is_end_of_share;
use crate::tunables::{MOST_SEARCH_BYTES, PARTS_OF_MEMORY_FOR_SEARCH};

/// Holds one value of each type. A strategy declares a type of its own for what it keeps.
#[derive(Default)]
pub struct Memory(Mutex<Vec<Box<dyn Any + Send>>>);

impl Memory {
    /// Other threads wait meanwhile, so long work takes its state out and puts it back afterwards.
    pub fn with<T: Default + Send + 'static, R>(&self, visit: impl FnOnce(&mut T) -> R) -> R {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = all.iter_mut().find_map(|kept| kept.downcast_mut()) {
            return visit(kept);
        }
        let mut new = T::default();
        let result = visit(&mut new);
        all.push(Box::new(new));
        result
    }

    /// Does `work` with the search of type `T` that earlier questions left, and keeps it if it is still small. `bytes`
    /// is `None` for one that would not do as well as a new one. After a limit the search is left in `unfinished`,
    /// from where the same question can take it up with more work.
    pub(crate) fn search<T: Default + Send + 'static, R>(
        &self,
        unfinished: &mut Option<KeptSearch<T>>,
        bytes: impl Fn(&T) -> Option<usize>,
        context: &Context,
        mut work: impl FnMut(&mut T) -> Result<R>,
    ) -> Result<R> {
        let mut kept = unfinished.take().unwrap_or_else(|| self.with(std::mem::take));
        let mut result = work(&mut kept.search);
        let lacked_room = result.as_ref().is_err_and(|error| matches!(error.cause(), Some(Cause::Memory { .. })));
        // What is remembered must never stand in the way of an answer.
        if kept.is_remembered && (lacked_room || bytes(&kept.search).is_none()) {
            kept = KeptSearch::default();
            result = work(&mut kept.search);
        }
        let most = MOST_SEARCH_BYTES.min(context.memory_limit() / PARTS_OF_MEMORY_FOR_SEARCH);
        match &result {
            Ok(_) if bytes(&kept.search).is_some_and(|bytes| bytes as u64 <= most) => {
                self.with(|slot| *slot = KeptSearch { is_remembered: true, ..kept });
            }
            Err(error) if is_end_of_share(error) => *unfinished = Some(kept),
            _ => {}
        }
        result
    }
}

/// A search, and whether it has served an earlier question.
#[derive(Default)]
pub(crate) struct KeptSearch<T> {
    search: T,
    is_remembered: bool,
}
