//! Runs that stop anywhere, and go on with any region and any kernel, give what one whole run gives.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use mexly_context::{Cause, Context, RULES, Result};
use mexly_rules::Rules;
use mexly_solve::resume::claim;
use mexly_solve::table::{Axis, Cell, Kernel, Plan, Quantity, Region, Totals};

use crate::cells_of;
use crate::parts::Parts;
use crate::random::games;
use crate::random_rules::{Case, Family};

impl Parts {
    fn context(self: &Arc<Self>, chances: u64) -> Context {
        self.chances_left.store(chances, Relaxed);
        self.cancelled.store(false, Relaxed);
        modest().with_checkpoint(self.clone()).with_cancellation(self.cancelled.clone())
    }

    /// Makes the checkpoint lie about its rules, so that what is taken from it can be told apart.
    fn pass_for(self: &Arc<Self>, text: &str) {
        self.held.lock().unwrap().get_mut(RULES).unwrap()[8..][..text.len()].copy_from_slice(text.as_bytes());
    }
}

const NEVER: u64 = u64::MAX;

fn modest() -> Context {
    Context::default().with_memory_limit(30_000_000)
}

#[derive(Debug, PartialEq)]
enum Answer {
    Cells(Vec<Cell>),
    Totals(Totals),
}

fn answer(plan: &Plan<'_>, is_totalled: bool, context: &Context) -> Result<Answer> {
    if is_totalled {
        return Ok(Answer::Totals(plan.totals(context)?.0));
    }
    let (cells, end) = cells_of(plan, context);
    end.map(|_| Answer::Cells(cells))
}

fn part_of(region: &Region, random: &mut Rng) -> Region {
    let mut shorter = |&axis: &Axis| match axis {
        Axis::Range { first, last } if random.u8(..4) > 0 => Axis::Range { first, last: random.u64(first..=last) },
        _ => axis,
    };
    Region { axes: region.axes.iter().map(&mut shorter).collect() }
}

/// Gives each game one checkpoint and a series of tables, each of which is stopped twice before it ends.
fn compare(family: Family, scale: u64, count: u64, kernels: &[Kernel]) {
    let mut stops = vec![0; kernels.len()];
    for (rules, Case { text, region }, mut random) in games(family, scale, count) {
        let (stopper, mut history) = (Arc::<Parts>::default(), Vec::new());
        let wants = [Quantity::Values, Quantity::Values, Quantity::Outcomes, Quantity::LosingOptions];
        let (mut want, mut is_totalled) = (wants[random.usize(..4)], random.u8(..3) == 0);
        for _ in 0..4 {
            want = if random.u8(..6) == 0 { wants[random.usize(..4)] } else { want };
            is_totalled ^= random.u8(..6) == 0;
            let (region, first) = (part_of(&region, &mut random), random.usize(..kernels.len()));
            let Some((index, plan)) = (first..kernels.len()).chain(0..first).find_map(|index| {
                Some((index, Plan::with_kernel(kernels[index], &rules, &region, want, &modest()).ok()??))
            }) else {
                continue;
            };
            history.push((kernels[index], want, is_totalled, region));
            let truth = answer(&plan, is_totalled, &modest());
            if truth.as_ref().is_err_and(|error| error.cause().is_some()) {
                break;
            }
            let truth = truth.map_err(|error| error.to_string());
            for chances in [random.u64(..4), random.u64(..30), NEVER] {
                match answer(&plan, is_totalled, &stopper.context(chances).with_threads(random.usize(1..=3))) {
                    Err(error) if error.cause() == Some(&Cause::Cancelled) => stops[index] += 1,
                    found => {
                        let found = found.map_err(|error| error.to_string());
                        assert!(found == truth, "{text}\n{history:?}\n{:.300}", format!("{found:?}"));
                    }
                }
            }
        }
    }
    assert!(stops.iter().all(|&stops| stops >= count / 20), "some of {kernels:?} were hardly stopped: {stops:?}");
}

#[test]
fn vector_moves_resume() {
    compare(Family::Vectors, 1, 80, &[Kernel::Rays, Kernel::Counters, Kernel::Compiled, Kernel::Plain]);
    compare(Family::Vectors, 9, 40, &[Kernel::Rays, Kernel::Counters]);
}

#[test]
fn subtraction_sets_resume() {
    compare(Family::OneHeap, 5, 40, &[Kernel::Rays, Kernel::Counters, Kernel::Subtraction]);
    compare(Family::OneHeap, 90, 40, &[Kernel::Windows, Kernel::Subtraction]);
}

#[test]
fn limited_moves_resume() {
    compare(Family::Limited, 2, 80, &[Kernel::Nested, Kernel::Compiled]);
}

#[test]
fn guarded_moves_resume() {
    compare(Family::Guarded, 1, 40, &[Kernel::Compiled, Kernel::Plain]);
}

#[test]
fn searched_tables_resume() {
    for family in [Family::Transfers, Family::Rows, Family::Loopy] {
        compare(family, 2, 40, &[Kernel::Compiled]);
    }
}

fn run(text: &str, kernel: Kernel, lasts: &[u64], is_totalled: bool, context: &Context) -> Result<Answer> {
    let rules = Rules::parse(text).unwrap();
    let plan = Plan::with_kernel(kernel, &rules, &Region::up_to(lasts), Quantity::Values, context)?;
    answer(&plan.unwrap_or_else(|| panic!("{kernel} declines {text}")), is_totalled, context)
}

/// In each game `@` is a digit that changes the cells.
const GAMES: [(Kernel, &str, &[u64]); 16] = [
    (Kernel::Subtraction, "game g(n); move (n - k) for k in {1, @, 20}", &[9000]),
    (Kernel::Windows, "game g(n); move (n - k) for k in 1..@", &[9000]),
    (Kernel::Rays, "game g(n); move (n - @*k) for k in primes", &[900]),
    (Kernel::Rays, "game g(x, y); move (x - k, y) for k in 1..; move (x, y - k) for k in 1..@", &[70, 70]),
    (Kernel::Counters, "game g(x, y); block @; symmetric x, y; move (x - k, y) for k in 1..", &[70, 70]),
    (Kernel::Counters, "game g(x, y); block @; symmetric x, y; move (x - k, y) for k in 1..9", &[70, 70]),
    (Kernel::Nested, "game g(n, m); move (n - k, min(n - k, @*k)) for k in 1..m", &[60, 60]),
    (Kernel::Compiled, "game g(n); move (n - @*k) for k in 1..", &[900]),
    (Kernel::Compiled, "game g(n); play scoring; move (n - k) score k*k % @ for k in 1..n", &[90]),
    (Kernel::Compiled, "game g(x, y); symmetric x, y; move (x - @*k, y + k) for k in 1..", &[30, 30]),
    (Kernel::Compiled, "game g(h[]); move (give(take(h, i, @), 1, 1)) for i in 1..len(h)", &[6, 6, 6]),
    (Kernel::Compiled, "game g(n); move ((n + @) % 30) if n % 7 > 0; move (n - 2) if n % 7 > 1", &[29]),
    (Kernel::Plain, "game g(n); move (n - k) for k in 1..@", &[90]),
    (Kernel::Plain, "game g(n); play misere; move (n - 1); move (a) + (n - a - @) for a in 0..n", &[14]),
    (Kernel::Plain, "game g(n); play scoring; move (n - k) score k*k % @ for k in 1..n", &[40]),
    (Kernel::Plain, "game g(n); move ((n + @) % 30) if n % 7 > 0; move (n - 2) if n % 7 > 1", &[29]),
];

#[test]
fn every_kernel_takes_what_was_saved_and_does_not_compute_it() {
    for ((kernel, text, lasts), is_totalled) in GAMES.into_iter().flat_map(|game| [(game, false), (game, true)]) {
        // Totals say nothing of stops.
        let is_totalled = is_totalled && !text.contains("scoring");
        let ([saved, asked], stopper) = (["2", "3"].map(|digit| text.replace('@', digit)), Arc::<Parts>::default());
        let expected = run(&saved, kernel, lasts, is_totalled, &stopper.context(NEVER)).unwrap();
        assert!(expected != run(&asked, kernel, lasts, is_totalled, &modest()).unwrap(), "{text}");
        let before = stopper.state();
        let refusal = run(&asked, kernel, lasts, is_totalled, &stopper.context(NEVER)).unwrap_err();
        assert!(refusal.to_string().contains("belongs to other rules") && stopper.state() == before, "{text}");

        stopper.pass_for(&asked);
        let smaller: Vec<u64> = lasts.iter().map(|last| last / 2).collect();
        run(&asked, kernel, &smaller, is_totalled, &stopper.context(NEVER)).unwrap();
        assert!(run(&asked, kernel, lasts, is_totalled, &stopper.context(NEVER)).unwrap() == expected, "{text}");

        // A larger table of one heap, and a listing of any, begins with the same cells.
        let larger: Vec<u64> = lasts.iter().map(|last| last + 9).collect();
        let extended = run(&asked, kernel, &larger, is_totalled, &stopper.context(NEVER)).unwrap();
        let is_afresh = extended == run(&asked, kernel, &larger, is_totalled, &modest()).unwrap();
        assert!(!is_afresh || is_totalled && lasts.len() > 1, "{text}");
    }
}

#[test]
fn saved_values_and_counts_give_the_outcomes() {
    use Kernel::*;
    use Quantity::{LosingOptions, Outcomes, Values};
    let (heap, limited) = (GAMES[0].1, GAMES[6].1);
    let (queen, blocked) = ("game g(x, y); move (x - k, y) for k in 1..; move (x, y - k) for k in 1..@", GAMES[4].1);
    for (text, lasts, (first, want), kernels) in [
        (heap, &[40_000][..], (Subtraction, Values), &[Sieve, Subtraction, Windows, Rays, Compiled][..]),
        (queen, &[70, 70], (Rays, Values), &[Rays, Compiled]),
        (limited, &[60, 60], (Nested, Values), &[Nested, Compiled]),
        (blocked, &[70, 70], (Counters, LosingOptions), &[Counters, Compiled]),
    ] {
        let table = |digit, kernel, want, context: &Context| {
            let rules = Rules::parse(&text.replace('@', digit)).unwrap();
            let plan = Plan::with_kernel(kernel, &rules, &Region::up_to(lasts), want, context).unwrap();
            answer(&plan.unwrap_or_else(|| panic!("{kernel} declines {text}")), false, context).unwrap()
        };
        for &kernel in kernels {
            let stopper = Arc::<Parts>::default();
            table("2", first, want, &stopper.context(NEVER));
            stopper.pass_for(&text.replace('@', "3"));
            let found = table("3", kernel, Outcomes, &stopper.context(NEVER));
            assert!(found == table("2", kernel, Outcomes, &modest()), "{kernel}: {text}");
            assert!(found != table("3", kernel, Outcomes, &modest()), "{kernel}: {text}");
        }
    }
}

#[test]
fn a_checkpoint_belongs_to_what_the_rules_mean() {
    let (stopper, moves) = (Arc::<Parts>::default(), "move (n - k) for k in {1, 4}");
    let is_taken = |text: &str| claim(&Rules::parse(text).unwrap(), &|_| false, &stopper.context(NEVER)).is_ok();
    assert!(is_taken(&format!("game g(n); {moves}")));
    assert!(is_taken("# Reworded.\ngame other(heap)\nparam most = 2 + 2\nmove (heap - take) for take in {1, most}"));
    for change in ["play misere", "play scoring", "block 1", "require n != 7", "lose if n == 7", "win if n == 7"] {
        assert!(!is_taken(&format!("game g(n); {change}; {moves}")), "{change}");
    }
    for other in ["game g(n); left (n - k) for k in {1, 4}".to_owned(), format!("game g(n); {moves} if n != 7")] {
        assert!(!is_taken(&other), "{other}");
    }
}

/// One cell takes more than one slice of effort, and a slice ends in the middle of a long line of play.
#[test]
#[ignore = "takes some seconds"]
fn the_plain_solver_saves_within_a_cell() {
    let rules = Rules::parse("game g(n); move (n - k) for k in 1..n if k % 3 > 0").unwrap();
    let region = Region { axes: vec![Axis::Range { first: 5000, last: 5000 }] };
    let plan =
        Plan::with_kernel(Kernel::Plain, &rules, &region, Quantity::Values, &Context::default()).unwrap().unwrap();
    let stopper = Arc::<Parts>::default();
    let context = |chances| stopper.context(chances).with_memory_limit(4_000_000_000);
    assert!(answer(&plan, false, &context(0)).is_err());
    assert_eq!(answer(&plan, false, &context(NEVER)).unwrap(), Answer::Cells(vec![Cell::Grundy(2)]));
}
