//! Which explanation a theorem gets.

use mexly::analyze::{Request, analyze};
use mexly::{Context, Error};

use crate::{game, subtraction};

fn explained(spec: &str, request: &Request, context: &Context) -> Result<String, Error> {
    let game = game(spec);
    let analysis = analyze(&game, request, &Context::default())?;
    Ok(analysis.explanation(game.ruleset(), context)?.unwrap_or_default().join("\n"))
}

#[test]
fn an_argument_is_given_where_there_is_one() {
    let text = |spec: &str| explained(spec, &Request::default(), &Context::default()).unwrap();
    let long = text(&subtraction("1..40"));
    assert!(long.contains("Take k = n % 41") && long.contains("n % 41 = 7: the options have the values"), "{long}");
    assert!(text(&subtraction("1..4")).contains("n % 5 = 3: take 3, leaving remainder 0"));
    assert!(text("wythoff").starts_with("An automaton"));
}

#[test]
fn the_heaps_of_a_row_are_told_from_those_after_the_move() {
    let staircase = "game g(h[]); move (take(h, 1, k)) for k in 1..; move (give(take(h, i, k), i - 1, k)) for i in 2..len(h), k in 1..";
    let text = explained(staircase, &Request { heaps: Some(3), ..Request::default() }, &Context::default()).unwrap();
    assert!(
        text.contains("h[1]' - h[3]' <= -1") && text.contains("take k = h[1] - h[3] in (h[1] - k, h[2], h[3])"),
        "{text}"
    );
}

#[test]
fn a_search_that_runs_out_leaves_the_usual_explanation() {
    let king = "game g(x, y); symmetric x, y; move (x - 1, y); move (x - 1, y - 1)";
    let start = |context: Context| explained(king, &Request::default(), &context).unwrap()[..12].to_owned();
    assert_eq!(
        [start(Context::default()), start(Context::default().with_memory_limit(100))],
        ["Call a posit", "An automaton"]
    );
}
