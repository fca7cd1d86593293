//! Catalog entries.

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[];
