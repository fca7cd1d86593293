//! A checkpoint in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use mexly_context::{Checkpoint, RULES, Result};

#[derive(Default)]
pub struct Parts {
    pub held: Mutex<BTreeMap<String, Vec<u8>>>,
    pub is_always_due: bool,
    /// How many chances to save pass before it sets `cancelled`. One of the last is due.
    pub chances_left: AtomicU64,
    pub cancelled: Arc<AtomicBool>,
}

impl Parts {
    /// All the parts but the rules, end to end.
    pub fn state(&self) -> Vec<u8> {
        let held = self.held.lock().unwrap();
        held.iter().filter(|(subject, _)| *subject != RULES).flat_map(|(_, state)| state.clone()).collect()
    }
}

impl Checkpoint for Parts {
    fn name(&self) -> String {
        "memory".to_owned()
    }

    fn subjects(&self) -> Vec<String> {
        self.held.lock().unwrap().keys().filter(|subject| *subject != RULES).cloned().collect()
    }

    /// It keeps no spellings apart.
    fn claim(&self, rules: Vec<u8>, _: Option<Vec<String>>) -> bool {
        self.held.lock().unwrap().entry(RULES.into()).or_insert(rules);
        true
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        Ok(self.held.lock().unwrap().get(subject).map(|state| Box::new(Cursor::new(state.clone())) as _))
    }

    fn is_due(&self) -> bool {
        let left = self.chances_left.fetch_sub(1, Relaxed);
        self.cancelled.fetch_or(left == 0, Relaxed);
        self.is_always_due || left == 2
    }

    fn save(&self, subject: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        let mut state = Vec::new();
        write(&mut state).unwrap();
        self.held.lock().unwrap().insert(subject.to_owned(), state);
    }
}
