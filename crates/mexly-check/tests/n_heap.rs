//! N-heap Wythoff is recognised by its moves, and nothing else is taken for it.

use std::collections::BTreeSet;

use mexly_check::layers::is_n_heap_wythoff;
use mexly_context::{Context, Player};
use mexly_numbers::Int;
use mexly_rules::{Rules, options};

const ONE_HEAP: &str = "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i]";
const SEVERAL: &str = "move (h - a) for a in below(h) if nim_sum(a) == 0 and sum(a) > 0";

/// `;` separates moves, and `@` is the usual start of a move by amounts.
fn rules(moves: &str) -> Option<Rules> {
    Rules::parse(&format!("game g(h[]); {}", moves.replace('@', "move (h - a) for a in below(h) if"))).ok()
}

fn rows_below(row: &[u32]) -> Vec<Vec<u32>> {
    let longer = |rows: Vec<Vec<u32>>, &heap: &u32| {
        rows.iter().flat_map(|row| (0..=heap).map(move |last| [row, &[last][..]].concat())).collect()
    };
    row.iter().fold(vec![Vec::new()], longer)
}

/// Whether every small row has the options of the definition, and raises no error.
fn plays_like_it(rules: &Rules) -> bool {
    let big = |row: &[u32]| Vec::from_iter(row.iter().map(|&heap| Int::from(heap)));
    [&[6][..], &[4, 4], &[3, 2, 3], &[1, 1, 1, 1]].into_iter().flat_map(rows_below).all(|row| {
        let is_option = |to: &&Vec<u32>| {
            let amounts = Vec::from_iter(row.iter().zip(*to).map(|(from, to)| from - to).filter(|&amount| amount > 0));
            amounts.len() == 1 || !amounts.is_empty() && amounts.iter().fold(0, |xor, amount| xor ^ amount) == 0
        };
        let wanted = BTreeSet::from_iter(rows_below(&row).iter().filter(is_option).map(|to| big(to)));
        let found = options(rules, &big(&row), Player::Left, &Context::default());
        found.is_ok_and(|found| wanted == found.iter().map(|option| option.to.single().unwrap().to_vec()).collect())
    })
}

/// Each way to write one of the two moves, beside the usual way to write the other; and some ways to write both.
fn games(one_heap: &[&str], several: &[&str], both: &[&str]) -> Vec<(String, Rules)> {
    let texts = (one_heap.iter().map(|moves| format!("{moves}; {SEVERAL}")))
        .chain(several.iter().map(|moves| format!("{moves}; {ONE_HEAP}")))
        .chain(both.iter().map(|moves| moves.to_string()));
    texts.map(|text| (text.clone(), rules(&text).unwrap_or_else(|| panic!("{text} does not compile")))).collect()
}

#[test]
fn every_natural_spelling_is_recognised() {
    let one_heap = [
        ONE_HEAP,
        "move (take(h, i, k)) for i in 1..len(h), k in 1..",
        "move (take(h, i, k)) for k in 1..max(h), i in 1..len(h)",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..sum(h) if k <= h[i]",
        "move (take(h, i, k)) for i in 1..len(h), k in 0..h[i] if k != 0",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if h[i] > 0",
        "move (give(h, i, -k)) for i in 1..len(h), k in 1..h[i]",
        "move (take(h, i, h[i] - m)) for i in 1..len(h), m in 0..h[i] - 1",
        "move (give(h, i, m - h[i])) for i in 1..len(h), m in 0..h[i] if m < h[i]",
        "move ([(m if j == i else h[j]) for j in 1..len(h)]) for i in 1..len(h), m in 0..h[i] - 1",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..3; move (take(h, i, k)) for i in 1..len(h), k in 4..",
        "move (take(h, i, 1)) for i in 1..len(h); move (take(h, i, k)) for i in 1..len(h), k in 2..h[i]",
        "move (take(h, i, h[i])) for i in 1..len(h) if h[i] > 0; \
         move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] - 1",
        "@ count(x > 0 for x in a) == 1",
        "@ max(a) == sum(a) and sum(a) > 0",
        "move (g) for g in below(h) if count(g[j] != h[j] for j in 1..len(h)) == 1",
    ];
    let several = [
        "@ nim_sum(a) == 0 and sum(a) >= 1",
        "@ nim_sum(a) == 0 and max(a) > 0",
        "@ nim_sum(a) == 0 and sum(a) != 0",
        "@ 0 < sum(a) and 0 == nim_sum(a)",
        "@ not (sum(a) == 0) and nim_sum(a) < 1",
        "@ not (sum(a) == 0 or nim_sum(a) != 0)",
        "@ nim_sum(a) <= 0 < sum(a)",
        "@ nim_sum(a) in {0} and sum(a) in 1..",
        "@ nim_sum(a) == 0 and sum(a) >= 2",
        "@ nim_sum(a) == 0 and sum(a) > 0 and len(h) > 1 and max(a) >= 1",
        "@ nim_sum(a) == 0 and any(x > 0 for x in a)",
        "@ nim_sum(a) == 0 and not all(x == 0 for x in a)",
        "@ nim_sum(a) == 0 and count(x != 0 for x in a) >= 2",
        "@ nim_sum(a) == 0 and h - a != h",
        "@ nim_sum(a) == 0 and 0 < sum(a) <= 1000; @ nim_sum(a) == 0 and sum(a) > 1000",
        "@ nim_sum(a) == 0 and sum(a) > 0 and sum(a) != 1000; @ nim_sum(a) == 0 and sum(a) == 1000",
        "@ nim_sum(a) == 0 and sum(a) > 0 and len(h) < 4; @ nim_sum(a) == 0 and sum(a) > 0 and len(h) >= 4",
        "move (g) for g in below(h) if nim_sum(h - g) == 0 and sum(g) < sum(h)",
        "move (g) for g in below(h) if g != h and nim_sum(h - g) == 0",
        "move (g) for g in below(h) if nim_sum(h - g) == 0 and sum(h - g) > 0",
        "param least = 1; def fair(r) = nim_sum(r) == 0; @ fair(a) and sum(a) >= least",
    ];
    let repeated = format!("{SEVERAL}; {ONE_HEAP}; {SEVERAL}; {ONE_HEAP} if k < 3");
    let both = [&repeated, "@ sum(a) > 0 and (nim_sum(a) == 0 or max(a) == sum(a))"];
    for (text, rules) in games(&one_heap, &several, &both) {
        assert!(plays_like_it(&rules), "the test is wrong about {text}");
        assert!(is_n_heap_wythoff(&rules), "{text}");
    }
}

/// Most of these play like it at every small position.
#[test]
fn rules_that_differ_anywhere_are_refused() {
    let one_heap = [
        "move (take(h, i, k)) for i in 1..len(h), k in 1..10^6",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..10^30",
        "move (take(h, i, k)) for i in 1..len(h), k in {1..999, 1001..}",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if i < 50",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if h[i] != 1000",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if k % 1000 != 0",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] - 1",
        "move (take(h, i, k)) for i in 1..len(h), k in 0..h[i] repeats",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[len(h)]",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..len(h)",
        "move (take(h, i, k)) for i in 2..len(h), k in 1..h[i]",
        "move (take(h, i, k)) for i in 1..min(len(h), 50), k in 1..h[i]",
        "move (take(h, i, k)) for i in 1..len(h), k in -1..h[i] if k > 0 or k < 0 and h[i] > 1000",
        "move (take(h, i, (k if k < 1000 else 1))) for i in 1..len(h), k in 1..h[i]",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if 1/(k - 1000) < 5",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if k < 1000 or h[i + 1] >= 0",
        "move (take(h, i, k)) for i in 1..len(h), k in 1..h[i] if all(x < 1000 for x in h)",
        "move ([(m if j == i else (h[j] if h[j] < 1000 else 0)) for j in 1..len(h)]) for i in 1..len(h), m in 0..h[i] - 1",
        "left (take(h, i, k)) for i in 1..len(h), k in 1..h[i]",
        "move 3*(take(h, i, k)) for i in 1..len(h), k in 1..h[i]",
    ];
    let several = [
        "@ nim_sum(a) == 0",
        "@ nim_sum(a) == 0 and sum(a) > 2",
        "@ nim_sum(a) == 0 and sum(a) > 0 and sum(a) != 1000",
        "@ nim_sum(a) == 0 and 0 < sum(a) < 10^18",
        "@ nim_sum(a) == 0 and 0 < max(a) < 1000",
        "@ nim_sum(a) == 0 and min(a) > 0",
        "@ nim_sum(a) == 0 and sum(a) > 0 and len(h) < 50",
        "@ nim_sum(a) == 0 and sum(a) > 0 and sum(h) != 1000",
        "@ nim_sum(a) == 0 and 0 < count(x > 0 for x in a) < 20",
        "@ nim_sum(a) == 0 and any(0 < x < 1000 for x in a)",
        "@ nim_sum(a) == 0 and sum(a) > 0 and all(count(x == y for y in a) < 20 for x in a)",
        "@ nim_sum(a) in {0, 1000} and sum(a) > 0",
        "@ nim_sum(a) < 2 and sum(a) > 0",
        "@ nim_sum(a) == 0 and sum(a) > 0 or max(a) > 1000",
        "@ nim_sum(a) == 0 and 0 < sum(a) < 1000; @ nim_sum(a) == 0 and sum(a) > 1000",
        "move (g) for g in below(h) if nim_sum(g) == nim_sum(h) and g != h",
        "move (g) for g in below(h) if nim_sum(g) == 0 and sum(g) > 0",
        "move (h - a) for a in below([min(x, 1000) for x in h]) if nim_sum(a) == 0 and sum(a) > 0",
        "move (h + a) for a in below(h) if nim_sum(a) == 0 and sum(a) > 0",
    ];
    let extras = [
        "move (give(h, i, 1)) for i in 1..len(h) if h[i] == 1000",
        "move (h) if sum(h) == 1000 repeats",
        "move (take(take(h, i, 1000), j, 1001)) for i in 1..len(h), j in 1..len(h)",
        "lose if sum(h) == 1000",
        "require sum(h) != 1000",
        "block 1",
        "play misere",
    ];
    let extras = extras.map(|extra| format!("{ONE_HEAP}; {SEVERAL}; {extra}"));
    let both = Vec::from_iter(extras.iter().map(String::as_str).chain([ONE_HEAP, SEVERAL]));
    for (text, rules) in games(&one_heap, &several, &both) {
        assert!(!is_n_heap_wythoff(&rules), "{text}");
    }
}

#[test]
fn random_guards_are_recognised_only_if_they_change_nothing() {
    let (mut random, mut recognised) = (fastrand::Rng::with_seed(1), 0);
    let of_amounts =
        ["sum(a)", "max(a)", "nim_sum(a)", "count(x > 0 for x in a)", "sum(h - a)", "count(x > 1 for x in a)"];
    let of_one_heap = ["k", "i", "h[i]", "h[i] - k", "max(take(h, i, k) - h)", "nim_sum(h - take(h, i, k))"];
    for _ in 0..2000 {
        let (is_one_heap, has_opposite) = (random.bool(), random.bool());
        let own = if is_one_heap { of_one_heap } else { of_amounts };
        let numbers = [&own[..], &own, &["len(h)", "sum(h)", "max(h)", "0", "0", "1", "1", "2", "3"]].concat();
        let mut pick = |from: &[&'static str]| from[random.usize(..from.len())];
        let [a, b] =
            [(); 2].map(|()| [pick(&numbers), pick(&["==", "!=", "<", "<=", ">", ">="]), pick(&numbers)].join(" "));
        let test = format!("({a} {} {b})", pick(&["and", "or", "or not"]));
        let joined = if is_one_heap {
            format!(
                "move (take(h, i, k)) for i in 1..len(h), k in {}..{} if",
                pick(&["1", "1", "0", "-1"]),
                pick(&["h[i]", "max(h)"])
            )
        } else {
            pick(&["@ nim_sum(a) == 0 and", "@ sum(a) > 0 and", "@ nim_sum(a) == 0 and sum(a) > 0 and"]).into()
        };
        let opposite = if has_opposite { format!("; {joined} not ({a})") } else { String::new() };
        let text = format!("{}; {joined} {test}{opposite}", if is_one_heap { SEVERAL } else { ONE_HEAP });
        let rules = rules(&text).unwrap();
        if is_n_heap_wythoff(&rules) {
            assert!(plays_like_it(&rules), "{text}");
            recognised += 1;
        }
    }
    assert!((100..1500).contains(&recognised), "{recognised}");
}

#[test]
fn rules_with_too_many_cases_are_refused_at_once() {
    let holes = Vec::from_iter((0..20_000).map(|hole| format!("sum(a) != {}", 2 * hole + 1))).join(" and ");
    assert!(!is_n_heap_wythoff(&rules(&format!("{ONE_HEAP}; {SEVERAL} and {holes}")).unwrap()));
}

/// The guard holds only where all heaps are 0, but modulo 2^128 it holds everywhere.
#[test]
fn multiples_do_not_wrap() {
    let times_16 = format!("[{} for x in ", ["x"; 16].join(" + "));
    let row = format!("{}h{}", times_16.repeat(32), "]".repeat(32));
    let rules = rules(&format!("{ONE_HEAP}; {SEVERAL} and all(y == 0 for y in {row})")).unwrap();
    assert!(!is_n_heap_wythoff(&rules));
}

#[test]
fn the_deepest_rules_are_read_within_the_stack() {
    for (open, close) in [("take(", ", i, 0)"), ("[x for x in ", "]")] {
        let nested = |depth: usize| {
            let row = format!("{}h{}", open.repeat(depth), close.repeat(depth));
            rules(&format!("{SEVERAL}; move (take({row}, i, k)) for i in 1..len(h), k in 1..h[i]"))
        };
        let (depth, rules) = (1..100).rev().find_map(|depth| Some((depth, nested(depth)?))).unwrap();
        assert!(depth > 30 && is_n_heap_wythoff(&rules), "{open} {depth} times");
    }
}
