//! The positions of a given number of heaps are played as in the whole game, and their theorems are true of it.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly::analyze::{Analysis, Claim, FullStatement, ProvedQuantity, Request, Status, analyze, check_certificate};
use mexly::check::Statement;
use mexly::check::automatic::{Automaton, Description, PositionSet};
use mexly::numbers::ostrowski::Numeration;
use mexly::rules::{Rules, sum_options};
use mexly::solve::search::Solver;
use mexly::{Context, Int, Outcome, Player, Position, Result, Ruleset, Sum};

use crate::game;

const NIM: &str = "game g(h[]); move (take(h, i, k)) for i in 1..len(h), k in 1..";
const END_NIM: &str = "game g(h[]); require all(x > 0 for x in h); \
    move ([x for x in take(h, i, k) if x > 0]) for i in 1..len(h), k in 1..h[i] if i == 1 or i == len(h)";

fn ask(spec: &str, heaps: usize, losing: Option<&str>) -> Result<Analysis> {
    let claim = losing.map(|losing| Claim { losing: Some(losing.into()), ..Claim::default() });
    let request = Request { claim, heaps: Some(heaps), about: Some(ProvedQuantity::Outcomes), ..Request::default() };
    analyze(&game(spec), &request, &Context::default())
}

fn rows(heaps: usize, side: u32) -> impl Iterator<Item = Vec<Int>> {
    let row = move |code: u32| (0..heaps as u32).map(|place| (code / side.pow(place) % side).into()).collect();
    (0..side.pow(heaps as u32)).map(row)
}

fn loses(solver: &mut Solver<'_>, sum: &Sum) -> bool {
    solver.solve(sum, &Context::default()).unwrap().outcome() == Some(Outcome::P)
}

/// Rules with a row `h` between the single coordinates `s` and `t`.
fn random_rules(rng: &mut Rng) -> String {
    let numbers = "sum(h)|nim_sum(h)|len(h)|len(distinct(h))|count(z % 2 == 1 for z in h)|s|t|2|sum(z for z in h if z > s)\
                   |nim_sum(distinct([z/2 for z in h if z != 2]))|max([t + z for z in h])|min(distinct(h))";
    let conditions = "@ > @|@ != @|@ % 2 == 0|@ in h|any(x == @ for x in h)|all(x != @ for x in h if x > 0)|h == [1, t]\
                      |all(h[j] <= h[j + 1] + 1 for j in 1..len(h) - 1)|len(h) >= 2|len(h) <= 3|count(x > t for x in h) == 0";
    let moves = "(s, take(h, i, k), t) for i in 1..len(h), k in 1..\
                 |(t, give(take(h, i, k), j, k - 1), s) for i in 1..len(h), j in 1..len(h), k in 1..2\
                 |(s, h - a, t) for a in below(h) if sum(a) > 0\
                 |(s - 1, [x - k for x in h], k) for k in 0..3\
                 |(s, [x - 1 for x in h if x > 1], t - 1)\
                 |(s, [h[j] for j in 1..len(h) if j != i], t) for i in 1..len(h)\
                 |(s, [h[j] for j in 1..i], t) + (0, [h[j] for j in i + 1..len(h)], s) for i in 1..len(h) - 1\
                 |(s, [x for x in take(h, i, 1) if x != t], t) for i in 1..len(h)\
                 |(s, [(h[j] if j <= len(h) else 1) for j in 1..len(h) + 1], t - 1)\
                 |(s - 1, [x/2 for x in h], y) for y in h";
    let mut text = "game g(s, h[], t)".to_owned();
    for (line, odds) in [("sorted h", 2), ("play misere", 3), ("require ?", 3), ("lose if ?", 4), ("win if ?", 6)] {
        text += &if rng.u32(..odds) == 0 { format!("; {line}") } else { String::new() };
    }
    let mut pick = |list: &'static str| rng.choice(Vec::from_iter(list.split('|'))).unwrap();
    for _ in 0..2 {
        let rule = pick(moves);
        text += &format!("; move {rule}{}", if rule.ends_with("> 0") { "" } else { pick("| if ?") });
    }
    for (blank, list) in [('?', conditions), ('@', numbers)] {
        text =
            text.chars().map(|letter| if letter == blank { pick(list).into() } else { letter.to_string() }).collect();
    }
    text
}

/// Whether the position exists, how it ends and where it leads. `None` if the rules fail there.
fn play(rules: &Rules, position: &[Int], as_written: impl Fn(&[Int]) -> Position) -> Option<String> {
    let context = &Context::default();
    if !rules.exists(position, context).ok()? {
        return Some("absent".into());
    } else if let Some(ending) = rules.ending(position, context).ok()? {
        return Some(format!("{ending:?}"));
    }
    let options = sum_options(rules, &Position::from(position).into(), Player::Left, context).ok()?;
    let parts = |sum: &Sum| {
        let copies = sum.parts.iter().flat_map(|part| vec![as_written(&part.position); part.copies as usize]);
        let mut parts = Vec::from_iter(copies);
        parts.sort_unstable();
        parts
    };
    Some(format!("{:?}", BTreeSet::from_iter(options.iter().map(|option| parts(&option.to)))))
}

#[test]
fn random_rules_have_the_same_options_with_their_row_written_out() {
    let (mut rng, context) = (Rng::with_seed(5), Context::default());
    let (mut compared, mut shrinking, mut refused) = (0, 0, 0);
    for turn in 0..400 {
        let (text, heaps) = (random_rules(&mut rng), 1 + turn % 3);
        let rules = Rules::parse(&text).unwrap();
        let Ok(derived) = rules.with_heap_count(heaps, &context).unwrap() else {
            assert!(text.contains("len(h) + 1") || text.contains("require"), "{heaps} heaps: {text}");
            refused += 1;
            continue;
        };
        let row = derived.written_row.as_ref().unwrap();
        let normal = |position: &[Int]| {
            let mut position = Position::from(position);
            rules.normalize(&mut position);
            position
        };
        let as_written = |own: &[Int]| {
            let length = if row.may_shrink() { usize::try_from(&own[heaps + 1]).unwrap() } else { heaps };
            Position::from_iter([&own[0], &own[own.len() - 1]].into_iter().chain(&own[1..=length]).cloned())
        };
        for _ in 0..30 {
            let length = if row.may_shrink() { rng.usize(0..=heaps) } else { heaps };
            let position = normal(&Vec::from_iter((0..length + 2).map(|_| Int::from(rng.u8(0..4)))));
            let mut own = Vec::from_iter(position[..1].iter().chain(&position[2..]).cloned());
            own.resize(heaps + 1, Int::ZERO);
            own.extend(row.may_shrink().then(|| length.into()).into_iter().chain([position[1].clone()]));
            let found = play(&derived, &own, as_written);
            // The rules for one length may fail at another.
            if !row.lengths.contains(&length) {
                assert_eq!(found.as_deref(), Some("absent"), "{text}\n{own:?}");
            } else if length == heaps || found.is_some() {
                let wanted = play(&rules, &position, normal);
                assert!(
                    found == wanted || found.is_none() && row.may_shrink(),
                    "{text}\n{own:?}\n{found:?}\n{wanted:?}"
                );
                compared += u32::from(found.is_some());
            }
        }
        shrinking += u32::from(row.may_shrink());
    }
    assert!(compared > 6000 && shrinking > 80 && refused > 20, "{compared}, {shrinking}, {refused}");
}

#[test]
fn sums_of_random_one_heap_games_have_the_same_outcomes() {
    let (mut rng, context) = (Rng::with_seed(6), Context::default());
    for _ in 0..60 {
        let mut text = format!("game g(n); move (n - k) for k in {{{}, {}}}", rng.u8(1..3), rng.u8(2..5));
        for line in ["play misere", "lose if n == #", "win if n % 4 == #", "require n != #", "move (n/2) if n > #"] {
            text += &if rng.bool() { format!("; {}", line.replace('#', &rng.u8(0..4).to_string())) } else { "".into() };
        }
        let rules = Rules::parse(&text).unwrap();
        let derived = rules.with_heap_count(3, &context).unwrap().unwrap();
        let (mut whole, mut own) = (Solver::new(&rules), Solver::new(&derived));
        for heaps in rows(3, 6) {
            let sum = rules.parse_position(&Vec::from_iter(heaps.iter().map(Int::to_string)).join(" + "), &context);
            assert_eq!(sum.is_ok(), derived.exists(&heaps, &context).unwrap(), "{text}: {heaps:?}");
            let Ok(sum) = sum else { continue };
            assert_eq!(
                loses(&mut whole, &sum),
                loses(&mut own, &Position::from(&heaps[..]).into()),
                "{text}: {heaps:?}"
            );
        }
    }
}

#[test]
fn the_formula_for_a_row_is_true_of_the_whole_game_and_can_be_claimed() {
    let welter = format!("{NIM}; sorted h; require len(distinct(h)) == len(h)");
    let silver_dollar = format!("{NIM}; require all(h[j] < h[j + 1] for j in 1..len(h) - 1)");
    let moore = "game g(h[]); move (h - a) for a in below(h) if 1 <= count(x > 0 for x in a) <= 2";
    let chomp = "game g(h[]); require h[1] >= 1 and all(h[j] >= h[j + 1] for j in 1..len(h) - 1); \
        move ([(min(h[j], c) if j >= i else h[j]) for j in 1..len(h)]) for i in 1..len(h), c in 0..h[i] - 1";
    for (spec, heaps) in [(NIM, 3), (&welter, 3), (&silver_dollar, 3), (moore, 3), (chomp, 2), ("n-heap-wythoff", 2)] {
        let (found, game, context) = (ask(spec, heaps, None).unwrap(), game(spec), Context::default());
        let formula = found.to_json()["formula"].as_str().unwrap_or_else(|| panic!("{found}")).to_owned();
        assert_eq!([found.status, ask(spec, heaps, Some(&formula)).unwrap().status], [Status::Proved; 2], "{found}");
        let rules = game.rules().unwrap();
        let (condition, mut solver) =
            (rules.compile_condition(&formula, "", &[], &context).unwrap(), Solver::new(rules));
        let is_sorted = rules.row.as_ref().unwrap().sorted;
        for row in rows(heaps, 7).filter(|row| rules.exists(row, &context).unwrap()) {
            let wanted = (!is_sorted || row.is_sorted()) && loses(&mut solver, &Position::from(&row[..]).into());
            assert_eq!(condition.holds(rules, &row, &[], &context).unwrap(), wanted, "{row:?}: {found}");
        }
        assert!(found.explanation(game.ruleset(), &context).unwrap().is_some());
    }
}

#[test]
fn a_claim_may_speak_of_the_whole_row() {
    for (spec, claim, counterexample) in [
        (NIM, "nim_sum(h) == 0", None),
        (NIM, "all(x == h[1] for x in h)", Some("0 1 1")),
        ("nim", "nim_sum(n) == 0", None),
        ("nim", "nim_sum(n) == 0 or n[3] == 10^9", Some("0 0 1000000000")),
        (END_NIM, "h[1] == h[len(h)] and h[2] != h[1]", None),
        (END_NIM, "all(h[j] != h[j + 1] for j in 1..len(h) - 1) and h[1] == h[len(h)]", None),
        (END_NIM, "h[1] == h[3]", Some("1 1 1")),
    ] {
        let found = ask(spec, 3, Some(claim)).unwrap();
        assert!(found.is_settled() && found.counterexample.as_deref() == counterexample, "{claim}: {found}");
    }
}

#[test]
fn a_certificate_is_for_its_own_number_of_heaps() {
    let ruling = |text: &str| check_certificate(text, "test", &Context::default()).unwrap();
    for (spec, claim, words) in
        [(NIM, None, "has 3 heaps."), (END_NIM, Some("h[1] == h[3] != h[2]"), "at most 3 heaps")]
    {
        let text = ask(spec, 3, claim).unwrap().certificate().unwrap().to_json();
        assert!(ruling(&text).to_string().contains(words) && ruling(&text).to_json()["heaps"] == "3");
        for other in ["2", "4", "0", "null", "99999999999"] {
            assert!(!ruling(&text.replace("\"heaps\":3", &format!("\"heaps\":{other}"))).is_accepted(), "{other}");
        }
        assert!(!ruling(&text.replace("\"version\": 5", "\"version\": 2")).is_accepted());
    }
}

#[test]
fn a_theorem_names_only_the_lengths_that_it_covers() {
    let ruling = |text: &str| check_certificate(text, "test", &Context::default()).unwrap().to_string();
    for (heaps, removal, words) in [
        (2, "for j in 3..len(h)]) if len(h) >= 2", "has 0 or 2 heaps."),
        (3, "for j in 2..len(h)]) if len(h) >= 2", "has 1, 2 or 3 heaps."),
        (2, "for j in 2..len(h)]) if len(h) >= 1", "has at most 2 heaps."),
    ] {
        let spec = format!("game g(h[]); move ([h[j] {removal}");
        let found = ask(&spec, heaps, None).unwrap();
        let (text, latex) = (found.certificate().unwrap().to_json(), found.latex().unwrap());
        assert!([found.to_string(), latex, ruling(&text)].iter().all(|it| it.contains(words)), "{found}");
    }
}

#[test]
fn a_row_that_shrinks_is_listed_with_its_length_and_is_in_order_at_every_length() {
    let rules = Rules::parse("game g(h[]); sorted h; move ([h[j] for j in 2..len(h)]) if len(h) > 0").unwrap();
    let derived = rules.with_heap_count(3, &Context::default()).unwrap().unwrap();
    let families = vec![["1", "0", "0", "1"].map(String::from).to_vec()];
    let listed =
        Description { losing: Some(PositionSet::Families { families, mirrored: false }), ..Default::default() };
    let automaton = Automaton { tracks: 4, states: Vec::new() };
    let statement = Statement::automatic(ProvedQuantity::Outcomes, Numeration::BINARY, &automaton, &listed).unwrap();
    let statement = FullStatement::new(&derived, statement).unwrap();
    let words = statement.english().statement;
    assert!(words.contains("exactly when (h[1], h[2], h[3], len(h)) is one of (1, 0, 0, 1)."), "{words}");
    let order = "(len(h) < 2 or h[1] <= h[2]) and (len(h) < 3 or h[2] <= h[3]) and ";
    assert!(statement.formula().unwrap().starts_with(order));
}

#[test]
fn what_stands_in_the_way_is_said() {
    let splitting = format!("{NIM}\nmove ([(h[j] - 1 if j <= len(h) else 1) for j in 1..len(h) + 1])");
    for (spec, heaps, obstacle) in [
        (&*splitting, 2, "The move in line 2 can add heaps"),
        ("kayles", 2, "can add heaps"),
        ("fraenkel-zusman", 2, "allow no position of 2 heaps"),
        ("n-heap-wythoff", 40, "too large"),
        (&format!("{NIM}; sorted h; block 1"), 2, "Under `block`"),
    ] {
        let found = ask(spec, heaps, None).unwrap();
        assert!(found.status == Status::None && found.to_string().contains(obstacle), "{found}");
    }
    assert_eq!(ask(&splitting, 2, Some("h[1] > 5")).unwrap().counterexample.as_deref(), Some("0 0"));
    for (spec, heaps, cause) in [("wythoff", 2, "fixed number"), (NIM, 0, "from 1 to 63"), (NIM, 64, "from 1 to 63")] {
        assert!(ask(spec, heaps, None).unwrap_err().to_string().contains(cause));
    }
}
