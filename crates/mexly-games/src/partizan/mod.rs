//! The partizan games of the catalog.

pub(super) mod board;
pub mod domineering;
pub mod nugget;
mod nugget_theorem;

use self::nugget_theorem::NUGGET_PAPER;
use super::{Definition, Entry, Native};

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        name: "partizan-subtraction",
        summary: "Left and Right each take their own amounts from a heap",
        definition: Definition::Rules(include_str!("../../games/partizan-subtraction.game")),
        known: &["With finite sets the outcomes are eventually periodic; {Analyze} proves the period."],
        sources: &["Fraenkel and Kotzig, Partizan octal games: partizan subtraction games (1987)"],
        examples: &["partizan-subtraction 9", "partizan-subtraction:left=1,3,7:right=2,4,5 12 + 5"],
        theorem: None,
    },
    Entry {
        name: "complementary-subtraction",
        summary: "Left takes a member of a set from a heap, and Right any other amount",
        definition: Definition::Rules(include_str!("../../games/complementary-subtraction.game")),
        known: &["With the set beatty(phi) this is golden-nugget."],
        sources: &[NUGGET_PAPER],
        examples: &["complementary-subtraction 10", "complementary-subtraction:primes 9 + 4"],
        theorem: None,
    },
    Entry {
        name: "golden-nugget",
        summary: "Left takes from the lower Wythoff sequence, and Right from the upper",
        definition: Definition::Rules(include_str!("../../games/golden-nugget.game")),
        known: &[
            "Left wins a heap in the lower sequence whoever starts. The player to move wins a heap in the upper sequence.",
            "The reduced canonical form of every heap is a number or a switch {1|s(n)}, with s(n) = 2/3 * (1 - 1/4^n).",
            "The form can be read from the heap's digits in the weights 1, 3, 8, 21, ...",
            "If a heap h reduces to a switch and F(k - 1) > h, then h + F(k) reduces to the same switch.",
        ],
        sources: &[NUGGET_PAPER],
        examples: &["golden-nugget 13", "golden-nugget 116 {Explain}", "golden-nugget 10^100 + 7"],
        theorem: Some(&nugget_theorem::NuggetTheorem),
    },
    Entry {
        name: "domineering",
        summary: "Left lays upright dominoes on a board, and Right flat ones",
        definition: Definition::Native(Native::new(
            "Left covers two free cells that lie one above the other, and Right two that lie side by side. \
            A position is ROWSxCOLUMNS, such as 2x3, or a picture such as ..#/... in which . is free, # is covered \
            and / starts a new row. A board has at most 128 cells.",
            domineering::build,
        )),
        known: &["The 2x2 board is +-1, the 4x5 board is 1, and the player to move loses on 5x5."],
        sources: &["Berlekamp, Blockbusting and Domineering (1988)"],
        examples: &["domineering 4x4", "domineering 2x3 + ../#."],
        theorem: None,
    },
];
