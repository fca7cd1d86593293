//! Boards large enough for threads to take many turns at the dense table.

use mexly_context::Context;
use mexly_rules::Rules;
use mexly_solve::table::{Kernel, Plan, Region, Want};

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
        let plan = |kernel| Plan::with_kernel(kernel, &rules, &region, Want::Values, &context).unwrap().unwrap();
        let (truth, verdict) = cells_of(&plan(Kernel::Plain), &context);
        assert!(truth.len() >= 40_000, "{text}");
        for threads in 2..=4 {
            let (cells, end) = cells_of(&plan(Kernel::Batched), &context.clone().with_threads(threads));
            assert!(cells == truth, "{text}");
            let expected = verdict.as_ref().map(|_| Kernel::Batched).map_err(ToString::to_string);
            assert_eq!(end.map_err(|error| error.to_string()), expected, "{text}");
        }
    }
}
