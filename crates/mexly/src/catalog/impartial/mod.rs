//! The impartial games of the catalog, and their theorems.

mod entries;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    entries::NIM,
    entries::SUBTRACTION,
    entries::SUBTRACT_A_SQUARE,
    entries::LARSSON_FOX,
    entries::FOX,
    entries::KAYLES,
    entries::GRUNDYS_GAME,
    entries::EUCLID,
    entries::GROSSMAN_EUCLID,
    entries::WYTHOFF,
    entries::BLOCKING_WYTHOFF,
    entries::FIBONACCI_NIM,
];
