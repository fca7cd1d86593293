//! Numbers for the states that a search meets.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::{Context, Error, Result};

use super::board::{Hanoi, State};

pub struct States {
    list: Vec<State>,
    table: HashTable<u32>,
    /// What one state costs a search, its moves included.
    bytes_each: u128,
}

impl States {
    pub fn new(hanoi: &Hanoi) -> Self {
        let moves = usize::from(hanoi.pegs) * hanoi.disks.min(hanoi.pegs.into());
        let bytes_each = (4 * size_of::<State>() + hanoi.disks + 8 * moves) as u128;
        Self { list: Vec::new(), table: HashTable::new(), bytes_each }
    }

    /// For a search that meets every arrangement of the disks, which is refused at once if they cannot fit.
    pub fn for_all(hanoi: &Hanoi, context: &Context) -> Result<Self> {
        let states = Self::new(hanoi);
        let arrangements = u32::from(hanoi.pegs).checked_pow(hanoi.disks as u32).ok_or_else(too_many)?;
        context.check_memory(u128::from(arrangements) * states.bytes_each)?;
        Ok(states)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, number: usize) -> &State {
        &self.list[number]
    }

    /// New states are numbered in order from 0.
    pub fn number(&mut self, state: State, context: &Context) -> Result<usize> {
        let hash = |state: &State| FixedState::default().hash_one(state);
        if let Some(&number) = self.table.find(hash(&state), |&number| self.list[number as usize] == state) {
            return Ok(number as usize);
        }
        let number = u32::try_from(self.len()).map_err(|_| too_many())?;
        if number.is_multiple_of(256) {
            context.check_memory(u128::from(number) * self.bytes_each)?;
            context.advance("Hanoi positions", number.into(), None)?;
        }
        self.table.insert_unique(hash(&state), number, |&number| hash(&self.list[number as usize]));
        self.list.push(state);
        Ok(number as usize)
    }
}

fn too_many() -> Error {
    Error::too_large("a search of Hanoi holds at most 2^32 positions").help("use fewer disks")
}
