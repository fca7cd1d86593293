//! Boards large enough for threads to take many turns at the table of compiled moves.

use mexly_context::{Context, Error};
use mexly_rules::Rules;
use mexly_solve::table::{Cells, Kernel, Plan, Quantity, Region};

use crate::cells_of;

#[test]
fn threads_that_take_turns_match_the_plain_solver() {
    let guarded = "move (n - k) for k in 1..6 if (n*k + n/7) % 5 < 3";
    for (text, lasts) in [
        (format!("game g(n); {guarded}"), &[70_000][..]),
        (format!("game g(n); require n % 1000 != 17; win if n % 9001 == 5; {guarded}"), &[50_000]),
        (format!("game g(n); {guarded} and 1/(n - 40000) < 2"), &[60_000]),
        (
            "game g(x, y); symmetric x, y; lose if x == 3; move (x - k, y) for k in 1..4 if (y + k*x) % 7 < 4".into(),
            &[200, 200],
        ),
    ] {
        let (rules, region, context) = (Rules::parse(&text).unwrap(), Region::up_to(lasts), Context::default());
        let plan = |kernel| Plan::with_kernel(kernel, &rules, &region, Quantity::Values, &context).unwrap().unwrap();
        let (truth, verdict) = cells_of(&plan(Kernel::Plain), &context);
        assert!(truth.len() >= 40_000, "{text}");
        for threads in 2..=4 {
            let (cells, end) = cells_of(&plan(Kernel::Compiled), &context.clone().with_threads(threads));
            assert!(cells == truth, "{text}");
            let expected = verdict.as_ref().map(|_| Kernel::Compiled).map_err(ToString::to_string);
            assert_eq!(end.map_err(|error| error.to_string()), expected, "{text}");
        }
    }
}

/// Filling this table would take a thread that went on alone many minutes.
#[test]
fn every_thread_stops_when_the_receiver_does() {
    let rules = Rules::parse("game g(n); move (n - k) for k in 1..200 if gcd(n, k) == 1").unwrap();
    for threads in 2..=4 {
        let (context, mut received) = (Context::default().with_threads(threads), 0);
        let plan =
            Plan::with_kernel(Kernel::Compiled, &rules, &Region::up_to(&[500_000_000]), Quantity::Values, &context);
        let mut sink = |cells: Cells<'_>| {
            received += cells.len();
            if received < 5000 { Ok(()) } else { Err(Error::input("enough")) }
        };
        assert_eq!(plan.unwrap().unwrap().stream(&mut sink, &context).unwrap_err().to_string(), "enough");
    }
}
