//! What `mexly games` says about each impartial game.

use mexly_engine::strategies::Published;

use super::{
    blocking, building_nim, euclid, fibonacci_nim, fraenkel_zusman, global_fibonacci, larsson_fox, nim, wythoff,
};
use crate::{Definition, Entry};

pub(super) const BLOCKING_WYTHOFF: Entry = Entry {
    name: "blocking-wythoff",
    summary: "Wythoff's game in which the opponent forbids up to k - 1 options",
    definition: Definition::Rules(include_str!("../../games/blocking-wythoff.game")),
    known: &[
        "A position is P, a palace, when fewer than k of its options are palaces.",
        "For k = 2 the palaces are (0, 0), (n, 2n + 1) and (2*floor(n*phi) + 2, 2*floor(n*phi^2) + 2), n >= 0, and their mirror images.",
        "For k = 3 they are (0, 0), (n, 2n + 1) and (n, 2n + 2), and their mirror images.",
        "For k = 4 an automaton of 26 states accepts them, as {Analyze} proves for blocking-wythoff:4 when {TimeLimit} is 120 seconds. No formula is known for k >= 4.",
        "One cellular automaton computes the game for every k.",
    ],
    sources: &[
        "Larsson, Blocking Wythoff Nim, arXiv:1010.5816",
        "Cook, Larsson and Neary, A cellular automaton for blocking queen games, arXiv:1506.01431",
        "Renard and Rigo, Variants of Wythoff game with terminal positions or blocking maneuvers, arXiv:2512.11601",
    ],
    examples: &["blocking-wythoff 8 10", "blocking-wythoff:k=3 10^100 10^99", "blocking-wythoff:k=5 6 2"],
    theorem: Some(&Published(blocking::answer)),
};

pub(crate) const ENTRIES: &[Entry] = &[
    Entry {
        name: "nim",
        summary: "Take any amount from one heap",
        definition: Definition::Rules(include_str!("../../games/nim.game")),
        known: &[
            "A heap of n has Grundy value n, so the player to move loses exactly when the heaps xor to 0.",
            "Misere play has the same winner, unless no heap is above 1; then the winner is reversed.",
        ],
        sources: &["Bouton, Nim, a game with a complete mathematical theory (1901)"],
        examples: &["nim 3 5 7", "nim 1 1 1 {Misere}", "nim 10^100 10^99 12345"],
        theorem: Some(&Published(nim::nim)),
    },
    Entry {
        name: "building-nim",
        summary: "Place the tokens on stacks in turn, then play Nim on them",
        definition: Definition::Rules(include_str!("../../games/building-nim.game")),
        known: &[
            "The second player wins if the number of tokens is odd, or if it and the number of stacks are both even.",
            "For an even number n of tokens, the second player wins on three stacks exactly when n + 2 is a power of two, and on five exactly when n <= 8.",
            "For even n and an odd number L >= 5 of stacks, the second player wins if n <= L + 3. The first player is conjectured to win otherwise.",
        ],
        sources: &["Duchene, Dufour, Heubach and Larsson, Building Nim, arXiv:1502.04068"],
        examples: &[
            "building-nim:tokens=14:stacks=3",
            "building-nim:tokens=20:stacks=7",
            "building-nim 2 1 0 unplaced=5",
        ],
        theorem: Some(&Published(building_nim::answer)),
    },
    Entry {
        name: "subtraction",
        summary: "Take one of the allowed amounts from a heap",
        definition: Definition::Rules(include_str!("../../games/subtraction.game")),
        known: &[
            "With the amounts 1..K, a heap of n has Grundy value n mod (K + 1); in misere play it is lost exactly when that remainder is 1.",
            "With 1, 3, 7 the even heaps are lost. With 1, 4 the heaps that are 0 or 2 mod 5 are lost.",
            "The values of every finite set are eventually periodic; {Analyze} proves the period.",
        ],
        sources: &["Bachet, Problemes plaisants et delectables (1612), for the amounts 1..K"],
        examples: &["subtraction:1..3 15", "subtraction:1,3,7 20", "subtraction:1,4 12", "subtraction:1..10^20 10^100"],
        theorem: Some(&Published(nim::subtraction)),
    },
    Entry {
        name: "subtract-a-square",
        summary: "Take a positive square from a heap",
        definition: Definition::Rules(include_str!("../../games/subtract-a-square.game")),
        known: &["The lost heaps begin 0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39. No formula for them is known."],
        sources: &["OEIS A014586", "Project Euler 310"],
        examples: &["subtract-a-square 29", "subtract-a-square 10 20 29"],
        theorem: None,
    },
    Entry {
        name: "larsson-fox",
        summary: "Take 1, 4, 12, 33, 88, ...: three values that never become periodic",
        definition: Definition::Rules(include_str!("../../games/larsson-fox.game")),
        known: &[
            "The value is 0 at floor(n*phi^2) for n >= 0, 1 just after those heaps, and 2 elsewhere.",
            "The zeros have irrational density, so the values never become periodic.",
            "The game `fox` has a larger subtraction set and the same values.",
        ],
        sources: &[
            "Larsson and Fox, An aperiodic subtraction game of Nim-dimension two, arXiv:1503.05751",
            "OEIS A242082",
        ],
        examples: &["larsson-fox 17", "larsson-fox 10^100"],
        theorem: Some(&Published(larsson_fox::sparse_set)),
    },
    Entry {
        name: "fox",
        summary: "Take 1, 4, 9, 12, 17, ...: Fox's larger set for the Larsson-Fox values",
        definition: Definition::Rules(include_str!("../../games/fox.game")),
        known: &["The values are those of `larsson-fox`. The amounts are 1 and the heaps of value 2."],
        sources: &[
            "Fox, On aperiodic subtraction games with bounded Nim sequence, arXiv:1407.2823",
            "OEIS A089910 and A242082",
        ],
        examples: &["fox 17", "fox 10^100"],
        theorem: Some(&Published(larsson_fox::larger_set)),
    },
    Entry {
        name: "kayles",
        summary: "Knock down one pin or two neighbours in a row",
        definition: Definition::Rules(include_str!("../../games/kayles.game")),
        known: &[
            "The Grundy values have period 12 from a row of 71 on; {Analyze} proves it.",
            "Kayles is the octal game 0.77.",
        ],
        sources: &["Guy and Smith, The G-values of various games (1956)", "OEIS A002186"],
        examples: &["kayles 6 2 1", "kayles 100"],
        theorem: None,
    },
    Entry {
        name: "grundys-game",
        summary: "Split a heap into two unequal heaps",
        definition: Definition::Rules(include_str!("../../games/grundys-game.game")),
        known: &["Whether the Grundy values ever become periodic is open."],
        sources: &["OEIS A002188"],
        examples: &["grundys-game 13", "grundys-game 1222"],
        theorem: None,
    },
    Entry {
        name: "euclid",
        summary: "Take a multiple of one heap from the other; emptying a heap wins",
        definition: Definition::Rules(include_str!("../../games/euclid.game")),
        known: &[
            "With heaps 0 < a < b, the player to move wins exactly when b/a is above the golden ratio. Equal heaps are a win.",
            "The Grundy value follows from the continued fraction of b/a.",
        ],
        sources: &[
            "Cole and Davie, A game based on the Euclidean algorithm and a winning strategy for it (1969)",
            "Cairns, Ho and Lengyel, The Sprague-Grundy function of the real game Euclid, Discrete Math. 311 (2011)",
            "Kvant problem M519",
        ],
        examples: &["euclid 8 3", "euclid 10^100 (7^118)"],
        theorem: Some(&Published(euclid::cole_davie)),
    },
    Entry {
        name: "grossman-euclid",
        summary: "Take a multiple of one heap from the other; both must stay positive",
        definition: Definition::Rules(include_str!("../../games/grossman-euclid.game")),
        known: &[
            "The Grundy value is floor(|a/b - b/a|).",
            "With heaps a <= b, the player to move wins exactly when b/a is above the golden ratio.",
        ],
        sources: &[
            "Grossman, Problem 1537, Mathematics Magazine (1997)",
            "Nivasch, The Sprague-Grundy function of the game Euclid, Discrete Math. 306 (2006)",
        ],
        examples: &["grossman-euclid 12 5", "grossman-euclid 10^100 (7^118)"],
        theorem: Some(&Published(euclid::grossman)),
    },
    Entry {
        name: "fibonacci-nim",
        summary: "Take at most twice what the opponent just took",
        definition: Definition::Rules(include_str!("../../games/fibonacci-nim.game")),
        known: &[
            "The player to move loses exactly when the limit is below the smallest part of the heap's Zeckendorf sum. So a fresh heap is lost exactly when it is 0 or a Fibonacci number.",
            "The positions of Grundy value 1, 2 and 3 follow from the three smallest parts. Larger values are not classified.",
        ],
        sources: &[
            "Whinihan, Fibonacci Nim (1963)",
            "Larsson and Rubinstein-Salzedo, Grundy values of Fibonacci nim, arXiv:1410.0332",
            "OEIS A139764",
        ],
        examples: &["fibonacci-nim 17", "fibonacci-nim 17 limit=3", "fibonacci-nim 10^100"],
        theorem: Some(&Published(fibonacci_nim::answer)),
    },
    Entry {
        name: "global-fibonacci-nim",
        summary: "Fibonacci nim on any number of heaps under one limit",
        definition: Definition::Rules(include_str!("../../games/global-fibonacci-nim.game")),
        known: &[
            "Two heaps are decided by the two smallest Zeckendorf parts of their difference. Three or more heaps are open.",
            "With factor=1, power-of-two nim, the player to move wins exactly when the lowest bit of the xor of the heaps is within the limit.",
        ],
        sources: &["Larsson and Rubinstein-Salzedo, Global Fibonacci Nim, arXiv:1509.08527"],
        examples: &[
            "global-fibonacci-nim 1 3 limit=1",
            "global-fibonacci-nim 8 9 53",
            "global-fibonacci-nim 10^100 10^99",
            "global-fibonacci-nim:factor=1 5 9 14",
        ],
        theorem: Some(&Published(global_fibonacci::answer)),
    },
    Entry {
        name: "wythoff",
        summary: "Take from one heap, or the same amount from both (within a)",
        definition: Definition::Rules(include_str!("../../games/wythoff.game")),
        known: &[
            "The P-positions are (A, A + a*n) with A = floor(n*(2 - a + sqrt(a^2 + 4))/2), n >= 0, and their mirror images. For a = 1, A = floor(n*phi).",
            "For a = 1, each row of Grundy values is eventually additively periodic. No fast way to compute one value is known.",
        ],
        sources: &[
            "Wythoff, A modification of the game of Nim (1907)",
            "Fraenkel, How to beat your Wythoff games' opponent on three fronts (1982)",
            "Dress, Flammenkamp and Pink, Additive periodicity of the Sprague-Grundy function of certain Nim games (1999)",
            "OEIS A000201, A001950, A004481, A046874 and A046875",
        ],
        examples: &["wythoff 10 15", "wythoff:a=2 5 13", "wythoff 10^100 (10^100+7)"],
        theorem: Some(&Published(wythoff::wythoff)),
    },
    BLOCKING_WYTHOFF,
    Entry {
        name: "beatty-invariant",
        summary: "Invariant moves whose P-positions are the Beatty pairs of [1; k, 1, k, ...]",
        definition: Definition::Rules(include_str!("../../games/beatty-invariant.game")),
        known: &[
            "The P-positions are (floor(n*alpha), floor(n*(k*alpha + 1))), n >= 0, and their mirror images, where alpha = (k + sqrt(k^2 + 4*k))/(2*k).",
            "For other slopes no closed-formula rules are known; {Invent} writes rules for a finite board.",
        ],
        sources: &[
            "Larsson and Weimerskirch, Impartial games whose rulesets produce given continued fractions, arXiv:1302.0271",
            "OEIS A003511 and A003512",
        ],
        examples: &["beatty-invariant 2 6", "beatty-invariant:k=3 5 19", "beatty-invariant 10^100 10^99"],
        theorem: Some(&Published(wythoff::beatty_invariant)),
    },
    Entry {
        name: "fraenkel-ozery",
        summary: "The a-Wythoff game with its own P-positions as further moves",
        definition: Definition::Rules(include_str!("../../games/fraenkel-ozery.game")),
        known: &[
            "These rules are our reading of the paper, and the results may differ from its own.",
            "With pairs=1 and a >= 2, or all pairs and a = 2, the P-positions are (0, 0) and (n + floor((n - 1)/(a + 1)), (a + 2)*n), n >= 1, and their mirror images.",
            "No formula is known to us for the other cases.",
        ],
        sources: &[
            "Fraenkel and Ozery, Adjoining to Wythoff's game its P-positions as moves, Theoret. Comput. Sci. 205 (1998)",
        ],
        examples: &["fraenkel-ozery 7 12", "fraenkel-ozery:a=2 10^100 10^99", "fraenkel-ozery:a=3:pairs=1 6 25"],
        theorem: Some(&Published(wythoff::fraenkel_ozery)),
    },
    Entry {
        name: "fraenkel-zusman",
        summary: "Take from some of three or more heaps, or the same amount from all",
        definition: Definition::Rules(include_str!("../../games/fraenkel-zusman.game")),
        known: &[
            "These rules are our reading of the paper.",
            "With k heaps, a position is P exactly when its smallest heap is T = n*(n + 1)/2 and its total is k*T + n.",
        ],
        sources: &["Fraenkel and Zusman, A new heap game, Theoret. Comput. Sci. 252 (2001)"],
        examples: &["fraenkel-zusman 6 7 8", "fraenkel-zusman 7 9 20", "fraenkel-zusman 10^100 10^101 10^102"],
        theorem: Some(&Published(fraenkel_zusman::answer)),
    },
];
