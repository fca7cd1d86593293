use mexly::solve::search::Solver;
use mexly::table::{Bounds, Column, Format, Heaps, Reading, Table, TableEntry, TableRequest, Terms};
use mexly::{Context, Error, Game, Int, Outcome, Result};
use serde_json::{Value, json};

use crate::game;

/// Words as on the command line: a bound, settings, `p`, `outcomes`, `reduced`, and a condition after `where`.
fn request(game: &Game, words: &str) -> Result<TableRequest> {
    let (mut to, mut settings) = (None, Vec::new());
    let (words, condition) = words.split_once(" where ").map_or((words, None), |(words, text)| (words, Some(text)));
    let mut request = TableRequest { condition: condition.map(str::to_owned), ..TableRequest::default() };
    for word in words.split_whitespace() {
        match word {
            "p" => request.p_positions = true,
            "outcomes" => request.column = Column::Outcomes,
            "reduced" => request.column = Column::Reduced,
            _ if word.contains('=') => settings.push(word.to_owned()),
            _ => to = Some(word),
        }
    }
    Ok(TableRequest { bounds: Bounds::parse(game, to, &settings, &Context::default())?, ..request })
}

fn with_table<T>(spec: &str, words: &str, work: impl FnOnce(&Table<'_>, &Context) -> Result<T>) -> Result<T> {
    let (game, context) = (game(spec), Context::default());
    work(&Table::new(&game, &request(&game, words)?, &context)?, &context)
}

fn bytes(spec: &str, words: &str, format: Format, reading: &Reading) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    with_table(spec, words, |table, context| table.write(format, reading, &mut out, context))?;
    Ok(out)
}

fn written(spec: &str, words: &str, format: Format) -> String {
    String::from_utf8(bytes(spec, words, format, &Reading::default()).unwrap()).unwrap()
}

fn summary(spec: &str, words: &str, sum: Option<&str>) -> Value {
    with_table(spec, words, |table, context| table.summary(sum, context)).unwrap().to_json()
}

fn losing_sums(spec: &str, words: &str, count: u64, unordered: bool) -> String {
    let summary = with_table(spec, words, |table, context| table.count_sums(Heaps { count, unordered }, context));
    summary.unwrap().p_positions.unwrap().to_string()
}

const ROW_NIM: &str = "game g(h[], limit = sum(h)); move (take(h, i, k), 2*k) for i in 1..len(h), k in 1..limit";

#[test]
fn every_row_agrees_with_the_plain_solver() {
    let specs = [
        "wythoff",
        "blocking-wythoff:k=3",
        "game g(x, y); require x != y; play misere; move (x - k, y) for k in 1..; move (x, y - k) for k in {1, 3}",
        "game g(x, y, last = x % 3); move (x - k, y, k) for k in 1..3 if k != last; move (x, y - 1, 0)",
    ];
    let (mut random, context) = (fastrand::Rng::with_seed(5), Context::default());
    for spec in specs {
        let game = game(spec);
        let mut solver = Solver::new(game.ruleset());
        for _ in 0..8 {
            let [x, y] = [(); 2].map(|()| (random.u64(..5), random.u64(5..if spec == "wythoff" { 80 } else { 20 })));
            let [only_p, outcomes] = [["", "p"], ["", "outcomes"]].map(|words| words[random.usize(..2)]);
            let words = format!("x={}..{} y={}..{} {only_p} {outcomes} where (x + y) % 3 > 0", x.0, x.1, y.0, y.1);
            let mut expected = Vec::new();
            for (x, y) in (x.0..=x.1).flat_map(|x| (y.0..=y.1).map(move |y| (x, y))).filter(|(x, y)| (x + y) % 3 > 0) {
                let Ok(sum) = game.parse_position(&format!("{x} {y}"), &context) else { continue };
                let outcome = Outcome::from_fates(solver.fates(&sum, &context).unwrap()).unwrap();
                let value = solver.grundy_of_sum(&sum, &context).unwrap().filter(|_| outcomes.is_empty());
                if only_p.is_empty() || outcome == Outcome::P {
                    expected.push((sum, value.map_or(TableEntry::Outcome(outcome), TableEntry::Number)));
                }
            }
            let mut found = Vec::new();
            let table = Table::new(&game, &request(&game, &words).unwrap(), &context).unwrap();
            let mut keep = |row: mexly::table::TableRow<'_>| {
                found.push((row.position.clone().into(), row.entry));
                Ok(())
            };
            table.rows(&context).unwrap().for_each(&mut keep).unwrap();
            assert_eq!(found, expected, "{spec}: {words}");
        }
    }
}

#[test]
fn both_ways_of_totalling_agree() {
    for (spec, words) in [("wythoff", "30,17"), ("wythoff", "30 p"), ("euclid", "9 outcomes"), ("kayles", "n=3..40")] {
        assert_eq!(summary(spec, words, None), summary(spec, &format!("{words} where 0 == 0"), None), "{spec}");
    }
}

#[test]
fn a_region_past_any_table_is_counted_from_a_proof() {
    // Every five heaps have the values 0, 1, 0, 1, 2.
    let totals = summary("subtraction:1,4", "10^18-1", None);
    let [losing, values] = [4, 8].map(|tenths| json!(format!("{tenths}{}", "0".repeat(17))));
    assert_eq!(
        [&totals["p_positions"], &totals["sum_of_values"], &totals["basis"]],
        [&losing, &values, &json!("proof")]
    );
    assert_eq!(losing_sums("subtraction:1,4", "10^18-1", 2, false), format!("36{}", "0".repeat(34)));
}

#[test]
fn partizan_and_scoring_games_have_their_own_entries() {
    assert_eq!(written("golden-nugget", "n=2..4", Format::Csv), "n,value\n2,{1|0}\n3,1/2\n4,1Tiny(1)\n");
    assert_eq!(written("golden-nugget", "n=4 reduced", Format::Csv), "n,value\n4,1\n");
    assert_eq!(summary("golden-nugget", "4", None)["max_value"], Value::Null);
    assert_eq!(written("cumulative-subtraction", "n=4", Format::Csv), "n,left_stop,right_stop,value\n4,3,-3,3\n");
}

/// The answers published with Project Euler 325, 310, 888 and 560.
#[test]
fn published_counts() {
    assert_eq!(summary("euclid", "10 p where 0 < x < y", Some("x + y"))["sum"], "211");
    assert_eq!(losing_sums("subtract-a-square", "29", 3, true), "1160");
    let cut = "game g(n); move (n - k) for k in {1, 2, 4, 9}; move (a) + (n - a) for a in 1..n - 1";
    assert_eq!(losing_sums(cut, "n=1..12", 4, true), "204");
    assert_eq!(losing_sums(cut, "n=1..124", 9, true), "2259208528408");
    let coprime = "game g(n); move (n - k) for k in 1..n if gcd(n, k) == 1";
    assert_eq!(losing_sums(coprime, "n=1..9", 10, false), "472400303");
}

#[test]
fn counts_of_sums_are_exact_and_respect_the_conventions() {
    // The last of 100 nim heaps below 8 is determined by the others.
    assert_eq!(losing_sums("nim", "7", 100, false), Int::from(8).pow(99).to_string());
    // Misere nim loses at 1 0 0 and 1 1 1, and at 2 2 0, where normal play also has 0 0 0 and 1 1 0.
    let misere = "game g(n); play misere; move (n - k) for k in 1..";
    assert_eq!(losing_sums(misere, "2", 3, true), "3");
    assert_eq!(losing_sums(misere, "2", 3, false), "7");
}

#[test]
fn csv_has_a_column_for_every_coordinate() {
    assert_eq!(written("fibonacci-nim", "n=3..4", Format::Csv), "n,limit,value\n3,2,0\n4,3,3\n");
    assert_eq!(written("fibonacci-nim", "n=4 limit=0..1 outcomes", Format::Csv), "n,limit,outcome\n4,0,P\n4,1,N\n");
    let building = written("building-nim:tokens=2:stacks=2", "", Format::Csv);
    assert!(building.starts_with("heaps1,heaps2,unplaced,value\n0,0,2,"), "{building}");
    assert_eq!(written(ROW_NIM, "0,1", Format::Csv), "h1,h2,limit,value\n0,0,0,0\n0,1,1,1\n");
    assert_eq!(written(ROW_NIM, "h=2,1..2 limit=1 p", Format::Csv), "h1,h2,limit,value\n2,2,1,0\n");
}

#[test]
fn json_is_one_valid_document_even_when_empty() {
    let rows = |words| serde_json::from_str::<Value>(&written("nim", words, Format::Json)).unwrap()["rows"].take();
    assert_eq!(rows("n=2..3"), json!([["2", "2"], ["3", "3"]]));
    assert_eq!(rows("n=2..3 p"), json!([]));
}

#[test]
fn text_stays_whole_across_the_point_where_it_starts_to_stream() {
    let text = written("game g(x, y); move (x - 1, y)", "200", Format::Text);
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines.len(), 202);
    for (x, line) in lines[1..].iter().enumerate() {
        assert_eq!((line[0], &line[1..]), (x.to_string().as_str(), &[["0", "1"][x % 2]; 201][..]));
    }
    assert!(text.lines().all(|line| line.len() == text.find('\n').unwrap()));
}

#[test]
fn npy_has_the_shape_of_the_runs() {
    let npy = |spec, words| {
        let file = bytes(spec, words, Format::Npy, &Reading::default()).unwrap();
        let start = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
        assert!(file.starts_with(b"\x93NUMPY\x01\x00") && start % 64 == 0 && file[start - 1] == b'\n');
        (String::from_utf8_lossy(&file[10..start]).trim().to_owned(), file[start..].to_vec())
    };
    let (header, data) = npy("game g(x, y); require x + y != 2; move (x, y - 1)", "1,2 outcomes");
    assert_eq!(header, "{'descr': '<i1', 'fortran_order': False, 'shape': (2,3,)}");
    assert_eq!(data, [0, 1, 255, 0, 255, 0]);
    let (header, data) = npy("wythoff", "2 p");
    assert!(header.contains("'<i8'") && header.contains("(3,3,)"), "{header}");
    assert_eq!(data, [0i64, 0, 0, 1, 2, 0, 2, 1, 0].map(i64::to_le_bytes).concat());
}

/// Terms from OEIS A004481, A004484, A047708, A000201 and A026352.
#[test]
fn sequences_match_the_oeis() {
    let cases = [
        ("wythoff", "4", None, 0, "0,1,1,2,2,2,3,0,0,3,4,4,1,4,4"),
        ("wythoff", "x=3 9", None, 0, "3,4,5,6,2,0,1,9,10,12"),
        ("wythoff", "5 where x == y", None, 0, "0,2,1,6,7,8"),
        ("wythoff", "15 p where 0 < x < y", Some("x"), 1, "1,3,4,6,8,9"),
        ("larsson-fox", "12 where value == 1", Some("n"), 1, "1,3,6,8,11"),
    ];
    for (spec, words, term, offset, terms) in cases {
        let reading = Reading { term: term.map(str::to_owned), offset: None };
        let expected: String = (offset..).zip(terms.split(',')).map(|(n, term)| format!("{n} {term}\n")).collect();
        assert_eq!(String::from_utf8(bytes(spec, words, Format::Bfile, &reading).unwrap()).unwrap(), expected);
    }
}

#[test]
fn comparison_matches_heaps_by_index_and_lists_by_order() {
    let compare = |words, known, offset| {
        let (known, reading) =
            (Terms::parse(known, "known", &Context::default()).unwrap(), Reading { term: None, offset });
        with_table("subtraction:1,4", words, |table, context| table.compare(&known, &reading, context))
    };
    let agreement = |words, known, offset| compare(words, known, offset).map(|found| (found.agreeing, found.unreached));
    assert_eq!(agreement("4", "3 1\n4 2\n5 0", None).unwrap(), (2, 1));
    assert_eq!(agreement("9 p", "0 0\n1 2\n2 5", None).unwrap(), (3, 0));
    assert_eq!(agreement("9 p", "1 2\n2 5", Some(0)).unwrap(), (2, 0));
    assert!(agreement("4", "8 1\n9 2", None).is_err());
    let difference = compare("9", "0, 1, 0, 1, 0", None).unwrap().difference.unwrap();
    assert_eq!((difference.index, difference.computed, difference.expected), (4, "2".into(), "0".into()));
}

#[test]
fn unknown_positions_are_counted_and_never_become_terms() {
    let endless = "game g(n); move (2**n) if n >= 2; move (n - 1) if n == 1";
    let totals = summary(endless, "3 p", Some("n"));
    assert_eq!((&totals["positions"], &totals["unknown"]), (&json!("1"), &json!("2")));
    assert!(matches!(bytes(endless, "3 p", Format::Bfile, &Reading::default()), Err(Error::Limit(_))));
}

#[test]
fn bad_regions_say_what_to_try() {
    let cases = [
        ("nim", "1,500", "write the bound 1500"),
        ("wythoff", "1,000", "write the bound 1000"),
        ("wythoff", "x=3", "no bound for y"),
        ("wythoff", "5 a=2", "GAME:a=2"),
        ("wythoff", "5 x=9..2", "2..9"),
        ("wythoff", "5 x=1 x=2", "set twice"),
        ("wythoff", "-1", "negative"),
        ("fibonacci-nim", "5 limt=2", "did you mean limit"),
        ("nim", "10^20", "largest size"),
    ];
    for (spec, words, advice) in cases {
        let message = with_table(spec, words, |_, _| Ok(())).unwrap_err().to_string();
        assert!(message.contains(advice), "{words}: {message}");
    }
}

/// `None` if it is refused.
fn bfile(spec: &str, words: &str, term: Option<&str>) -> Option<String> {
    match bytes(spec, words, Format::Bfile, &Reading { term: term.map(str::to_owned), offset: None }) {
        Err(error) if error.to_string().contains("endlessly many terms") => None,
        written => Some(String::from_utf8(written.unwrap()).unwrap()),
    }
}

#[test]
fn a_sequence_stops_where_larger_bounds_might_put_another_term() {
    let terms = |spec, words: &str, term| {
        let text = bfile(spec, words, Some(term))?;
        Some(Vec::from_iter(text.lines().map(|line| line.split_once(' ').unwrap().1)).join(","))
    };
    let [short, long] =
        [12, 100].map(|to| terms("blocking-wythoff:k=2", &format!("{to} p where 0 < x < y"), "y").unwrap());
    assert!(
        long.starts_with(&short) && short.split(',').count() == 6 && long.split(',').nth(6) == Some("13"),
        "{short}"
    );
    assert_eq!(terms("wythoff", "x=1..9 y=4..30 p where x < y", "y").unwrap(), "5,7,10,13,15");
    assert_eq!(terms("wythoff", "4,9 where value == 1", "y").unwrap(), "1,0,2,6,8");
    assert_eq!(terms("euclid", "4 where 0 < y <= x", "y").unwrap(), "1,1,2,1,2,3,1,2,3,4");
    assert_eq!(terms("n-heap-wythoff", "h=1,0..30,0..30 p where h[2] <= h[3] and h[2] < 3", "h[3]").unwrap(), "2,1");
    assert_eq!(terms("euclid", "9 p where 0 < x < y", "y"), None);
}

#[test]
fn a_sequence_is_the_start_of_what_larger_bounds_give() {
    let mut random = fastrand::Rng::with_seed(8);
    let moves = [
        "move (x - k, y) for k in 1..",
        "move (x, y - k) for k in 1..",
        "move (x, y - k) for k in 1..y",
        "move (x, y - k) for k in 2..",
        "move (x, y - k) for k in 1.. if k != 3",
        "move (x - k, y - k) for k in 1..",
        "move (x - 1, y - 2)",
        "move (x - k, y - 2*k) for k in 1..",
    ];
    let extras = [
        "",
        "",
        "",
        "; block 1",
        "; block 2",
        "; play misere",
        "; require y <= 2*x + 1",
        "; lose if y % 5 == 4",
        "; require x != y",
    ];
    let tests = [
        "x < y",
        "y <= x",
        "x == y",
        "y == 2*x + 1",
        "y < 4",
        "abs(x - y) < 3",
        "x + y < 14",
        "y / 2 <= x",
        "y * y < 9 * x",
        "x == 2",
        "y % 3 == 0",
        "x % 2 == 0",
        "y in {1..x, 11}",
        "y in squares",
        "x in primes",
        "max(x, y) < 9",
        "min(x, y) < 3",
        "2^y < x * 99",
        "x - y > -7",
        "y != 12",
        "y < x*phi",
        "y*sqrt(2) >= x + 3",
        "isqrt(y) <= x",
        "fib(y) < 9*x",
        "value == 1",
        "value < 3",
        "value > x",
    ];
    let (mut compared, mut longer) = (0, 0);
    for _ in 0..600 {
        let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
        let (has_row, extra) = (pick(&["row", "", "", "", ""]) == "row", pick(&extras));
        let condition =
            format!("{}({}) {} {}", pick(&["", "", "not "]), pick(&tests), pick(&["and", "and", "or"]), pick(&tests));
        let mut spec = format!("game g(x, y); {}; {}; {}{extra}", pick(&moves), pick(&moves), pick(&moves));
        let (filter, start) = (pick(&["p", ""]), pick(&["0", "0", "2"]));
        if condition.contains("value") && (extra.contains(['b', 'p']) || extra.contains("lose")) {
            continue;
        }
        let mut condition =
            if pick(&["all", "", "", ""]) == "all" { String::new() } else { format!(" where {condition}") };
        let mut term = "100*x + y".to_owned();
        if has_row {
            spec = format!(
                "game g(x, h[]); {} move (x - 1, h); move (x, take(h, i, k)) for i in 1..len(h), k in 1..",
                pick(&["", "sorted h;"])
            );
            condition = condition.replace('y', "h[2]").replace("where ", "where h[1] <= x and ");
            term = "10000*x + 100*h[1] + h[2]".to_owned();
        }
        let (x, y) = (random.u64(2..9), random.u64(2..9));
        let [short, long] = [(x, y), (x + random.u64(0..4), y + random.u64(1..14))].map(|(x, y)| {
            let rest = if has_row { format!("h=0..{y},{start}..{y}") } else { format!("y={start}..{y}") };
            bfile(&spec, &format!("x=0..{x} {rest} {filter}{condition}"), Some(&term))
        });
        if let Some((short, long)) = short.zip(long) {
            assert!(long.starts_with(&short), "{spec}: {x},{y} {filter}{condition}\n{short}\n{long}");
            (compared, longer) = (compared + 1, longer + usize::from(!short.is_empty() && long.len() > short.len()));
        }
    }
    assert!(compared > 200 && longer > 100, "{compared}, {longer}");
}

#[test]
fn a_table_agrees_with_its_own_csv_and_finds_a_changed_row() {
    const SWITCH: &str = "game g(n); left (1) if n == 3; right (2) if n == 3; left (0) if n == 1; right (0) if n == 2";
    assert!(written(SWITCH, "3", Format::Csv).ends_with("2,-1\n3,'+-1\n"));
    for (spec, words) in [
        ("kayles", "20 outcomes"),
        ("kayles", "20"),
        ("subtraction:1,4", "20 p"),
        ("subtraction:2", "1 p"),
        ("wythoff", "9 outcomes"),
        ("wythoff", "19 p where x < y"),
        ("fibonacci-nim", "9"),
        ("golden-nugget", "12"),
        ("golden-nugget", "12 outcomes"),
        ("cumulative-subtraction", "9"),
        (SWITCH, "3"),
        (ROW_NIM, "2,3"),
    ] {
        let compare = |text: &str| {
            with_table(spec, words, |table, context| table.compare_text(text, "t.csv", &Reading::default(), context))
                .unwrap()
        };
        let csv = written(spec, words, Format::Csv);
        let same = compare(&csv.replace('\n', "\r\n"));
        assert_eq!(
            (same.agreeing, same.unreached, same.difference),
            (csv.lines().count() - 1, 0, None),
            "{spec} {words}"
        );
        let (head, last) = csv.trim_end().rsplit_once('\n').unwrap();
        let columns = csv.lines().next().unwrap().split(',').count() - if csv.contains("stop") { 3 } else { 1 };
        let position = Vec::from_iter(last.split(',').take(columns)).join(",");
        let entry = if csv.contains("stop") {
            "77,77,77"
        } else if csv.contains("outcome") {
            "D"
        } else {
            "77"
        };
        assert!(compare(&format!("{head}\n{position},{entry}")).difference.is_some(), "{spec} {words}");
    }
}

#[test]
fn two_lists_of_p_positions_differ_where_one_lacks_a_row() {
    let difference = |text: &str| {
        let found = with_table("wythoff", "9 p where x < y", |table, context| {
            table.compare_text(text, "t.csv", &Reading::default(), context)
        });
        found.unwrap().difference.map(|difference| difference.position)
    };
    assert_eq!(difference(",y,x,grundy\n0,2,1,0\n1,5,3,0\n2,10,6,0\n3,7,4,0"), None);
    assert_eq!(difference("x,y,value\n1,2,0\n4,7,0").unwrap(), "3 5");
    assert_eq!(difference("x,y,value\n1,2,0\n2,4,0\n3,5,0").unwrap(), "2 4");
}

#[test]
fn a_whole_saved_table_is_not_taken_for_a_list_of_terms() {
    let compare = |words, text: &str| {
        with_table("subtraction:1,4", words, |table, context| {
            table.compare_text(text, "t.csv", &Reading::default(), context)
        })
    };
    let whole = compare("9 p", &written("subtraction:1,4", "9", Format::Csv)).unwrap();
    assert_eq!((whole.agreeing, whole.difference), (4, None));
    assert_eq!(compare("9 p", "n,value\n1,0\n2,2\n3,5").unwrap().agreeing, 3);
    assert_eq!(compare("9", "n,value\n4.000000000000000000e+00,2E+00").unwrap().agreeing, 1);
    assert!(compare("9", "n,value\n1,\n").unwrap_err().to_string().contains("no entries"));
}

#[test]
fn no_coordinate_is_headed_like_a_column_of_another_kind() {
    for (names, words, heading) in [
        ("value, value_", "1", "value_,value__,value"),
        ("value, Outcome", "1 outcomes", "value_,Outcome_,outcome"),
        ("outcome, left_stop", "1", "outcome_,left_stop_,value"),
        ("index, grundy", "1", "index_,grundy_,value"),
    ] {
        let first = names.split(',').next().unwrap();
        let spec = format!("game g({names}); move ({})", names.replacen(first, &format!("{first} - 1"), 1));
        assert_eq!(written(&spec, words, Format::Csv).lines().next(), Some(heading));
    }
}
