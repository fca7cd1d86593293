//! What the strategies remember of a game between questions.

use std::any::Any;
use std::sync::{Mutex, PoisonError};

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
}
