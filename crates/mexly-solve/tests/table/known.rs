//! Tables with known totals, the kernel that each shape gets, and limits.

use std::time::Duration;

use mexly_context::{Cause, Context, Work};
use mexly_rules::Rules;
use mexly_solve::table::{Axis, Grid, Kernel, Plan, Quantity, Region};

const WYTHOFF: &str = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..";
const FIBONACCI: &str = "game g(n, limit = max(n - 1, 0)); move (n - k, 2*k) for k in 1..limit";
const EUCLID: &str = "game g(x, y); symmetric x, y; lose if x == 0 or y == 0; move (x - k*y, y) for k in 1..";

/// P-positions, the largest value and the sum of values, with the kernel that found them.
fn totals(text: &str, lasts: &[u64], want: Quantity) -> (u128, Option<u64>, Option<u128>, Kernel) {
    let (rules, context) = (Rules::parse(text).unwrap(), Context::default());
    let (totals, kernel) = Plan::new(&rules, &Region::up_to(lasts), want, &context).unwrap().totals(&context).unwrap();
    (totals.p_positions, totals.max_value, totals.sum_of_values, kernel)
}

/// The expected totals come from independent programs.
#[test]
fn totals_match_independent_programs() {
    assert_eq!(totals(WYTHOFF, &[1200, 1200], Quantity::Values), (917, Some(1817), Some(1079269150), Kernel::Rays));
    assert_eq!(totals(WYTHOFF, &[8000, 8000], Quantity::Outcomes), (6113, None, None, Kernel::Rays));
    let blocking = |k: u32| format!("{WYTHOFF}; block {k} - 1");
    assert_eq!(totals(&blocking(500), &[1499, 1499], Quantity::Outcomes), (414940, None, None, Kernel::Counters));
    let (palaces, _, sum, kernel) = totals(&blocking(100), &[299, 299], Quantity::LosingOptions);
    assert_eq!((palaces, sum, kernel), (16670, Some(8898180), Kernel::Counters));
}

/// An independent program found where G(n, n) first takes each value.
#[test]
fn fibonacci_nim_values_first_occur_where_they_should() {
    let rules = Rules::parse(&FIBONACCI.replace("max(n - 1, 0)", "n")).unwrap();
    let region = Region { axes: vec![Axis::Range { first: 0, last: 20_000 }, Axis::Fresh] };
    let grid = Grid::compute(&rules, &region, Quantity::Values, &Context::default()).unwrap();
    let first = |value| grid.cells().position(|cell| cell.number() == Some(value));
    assert_eq!([5, 17, 28, 36, 37].map(first), [Some(8), Some(310), Some(3197), Some(16073), None]);
    assert_eq!(Plan::new(&rules, &region, Quantity::Values, &Context::default()).unwrap().kernel(), Kernel::Nested);
}

/// Rows and columns of many thousands use several summary words, one flat tile, and spent values.
#[test]
fn flat_and_tall_boards_mirror_each_other() {
    for extra in ["", "; move (x - 1, y - 2)"] {
        let text = format!("{WYTHOFF}{extra}");
        assert_eq!(totals(&text, &[5, 9000], Quantity::Values), totals(&text, &[9000, 5], Quantity::Values));
    }
}

#[test]
fn each_shape_gets_its_kernel() {
    let one_heap = |moves: &str| format!("game g(n); {moves}");
    let cases: [(String, &[u64], Kernel); 14] = [
        ("game g(x, y); symmetric x, y; move (a, y) for a in 0..x - 1".into(), &[900, 900], Kernel::Rays),
        (
            format!("{WYTHOFF}; move (x - s, y - t) for s in 1..x, t in 1..y if abs(s - t) < 3"),
            &[900, 900],
            Kernel::Rays,
        ),
        (format!("{WYTHOFF}; lose if x + y < 5; require x != 7"), &[900, 900], Kernel::Rays),
        ("game g(x, y, z); symmetric x, y, z; move (x - k, y - k, z) for k in 1..".into(), &[90, 90, 90], Kernel::Rays),
        (
            "game g(x, y, z); symmetric x, y, z; move (x - i, y - j, z) for i in 1.., j in 0..".into(),
            &[40, 40, 40],
            Kernel::Compiled,
        ),
        (one_heap("move (n - k) for k in 1..1000000"), &[1_000_000_000], Kernel::Windows),
        (one_heap("move (n - k*k) for k in 1..isqrt(1000000)"), &[1_000_000], Kernel::Subtraction),
        (one_heap("move (n - k) for k in beatty(phi)"), &[100_000], Kernel::Rays),
        (one_heap("move (n - k) for k in 1..n if gcd(n, k) == 1"), &[1000], Kernel::Compiled),
        (EUCLID.replace("lose if x == 0 or y == 0", "require x > 0 and y > 0"), &[900, 900], Kernel::Compiled),
        (FIBONACCI.into(), &[900, 900], Kernel::Nested),
        (one_heap("move (a) + (n - a) for a in 1..n if 2*a < n"), &[900], Kernel::Splitting),
        (mexly_rules::octal_rules("0.3F3").unwrap(), &[900], Kernel::ThreeWay),
        (one_heap("move (n + 1) if n % 5 != 3; move (n - 1)"), &[900], Kernel::Compiled),
    ];
    for (text, lasts, kernel) in cases {
        let rules = Rules::parse(&text).unwrap();
        assert_eq!(
            Plan::new(&rules, &Region::up_to(lasts), Quantity::Values, &Context::default()).unwrap().kernel(),
            kernel,
            "{text}"
        );
    }
}

#[test]
fn a_table_too_big_for_memory_is_refused_with_its_size() {
    for (text, last) in [(WYTHOFF, 200_000), (WYTHOFF, u64::MAX), (EUCLID, 1_000_000)] {
        let rules = Rules::parse(text).unwrap();
        let refusal =
            Plan::new(&rules, &Region::up_to(&[last, last]), Quantity::Values, &Context::default()).err().unwrap();
        assert!(matches!(refusal.cause(), Some(Cause::Memory { needed, .. }) if *needed > 4_000_000_000), "{refusal}");
    }
}

/// Staircases fill a huge box in a moment, but its cells take far longer to send.
#[test]
fn an_estimate_includes_the_cells_that_are_sent() {
    let (rules, context) = (Rules::parse(FIBONACCI).unwrap(), Context::default());
    let plan = |region: &Region| Plan::new(&rules, region, Quantity::Outcomes, &context).unwrap();
    let whole = plan(&Region::up_to(&[100_000, 100_000]));
    let error = whole.totals(&context.clone().with_work_limit(Work::seconds(5))).unwrap_err();
    assert_eq!((whole.kernel(), error.cause()), (Kernel::Nested, Some(&Cause::Effort)));
    let row =
        Region { axes: vec![Axis::Range { first: 100_000, last: 100_000 }, Axis::Range { first: 0, last: 100_000 }] };
    assert!(plan(&row).work() < Work::seconds(1));
}

#[test]
fn every_kernel_stops_at_the_time_limit() {
    let squares = "game g(n); move (n - k) for k in squares";
    let cases: [(&str, &[u64]); 7] = [
        (WYTHOFF, &[20_000, 20_000]),
        (&format!("{WYTHOFF}; block 5; play misere"), &[50_000, 50_000]),
        (squares, &[100_000_000]),
        ("game g(n); move (n - k) for k in 1..1000", &[1 << 40]),
        ("game g(n); move (n - k) for k in 1.. if k % 7 < 3", &[3_000_000]),
        ("game g(n); move (n - k) for k in 1.. if (n xor k) % 7 < 3", &[1_000_000]),
        (FIBONACCI, &[1_000_000, 1_000_000]),
    ];
    for (text, lasts) in cases {
        let rules = Rules::parse(text).unwrap();
        let plan = Plan::new(&rules, &Region::up_to(lasts), Quantity::Values, &Context::default()).unwrap();
        let error = plan.totals(&Context::default().with_time_limit(Duration::from_millis(30))).unwrap_err();
        assert!(matches!(error.cause(), Some(Cause::Time(_))), "{text}: {error}");
    }
}

/// A tile that is abandoned in the middle of a row must hand nothing to the next thread.
#[test]
fn the_ray_pipeline_can_be_stopped_at_any_moment() {
    let rules = Rules::parse("game g(a, b, c); symmetric a, b, c; move (a - k, b, c) for k in 1..4").unwrap();
    let (region, context) = (Region::up_to(&[400; 3]), Context::default().with_threads(3));
    let plan = Plan::with_kernel(Kernel::Rays, &rules, &region, Quantity::Values, &context).unwrap().unwrap();
    for moment in 1..=40 {
        let error = plan.totals(&context.clone().with_time_limit(Duration::from_micros(500 * moment))).unwrap_err();
        assert!(matches!(error.cause(), Some(Cause::Time(_))), "{error}");
    }
}
