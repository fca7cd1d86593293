//! `solve`, `games` and `test`, as a user runs them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

fn command(line: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexly"));
    command.args(shlex::split(line).unwrap()).current_dir(folder);
    command
}

/// The exit status, standard output and standard error.
fn run_in(line: &str, folder: &Path) -> (i32, String, String) {
    let output = command(line, folder).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn run(line: &str) -> (i32, String, String) {
    run_in(line, &examples())
}

#[track_caller]
fn assert_answer(line: &str, expected: Value) {
    let (status, out, errors) = run(&format!("solve {line} --json"));
    assert_eq!((status, errors.as_str()), (0, ""), "{line}");
    let answer: Value = serde_json::from_str(&out).unwrap();
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&answer[field], value, "{field} of {line}");
    }
}

#[test]
fn theorems_and_search_give_the_same_json() {
    for (line, expected) in [
        ("subtraction:1..3 15", json!({"outcome": "N", "grundy": "3", "winning_moves": ["12"]})),
        ("EUCLID 8 3", json!({"position": "8 3", "outcome": "N", "grundy": "2", "winning_moves": ["2 3"]})),
        ("fibonacci_nim 17", json!({"outcome": "N", "grundy": "7", "winning_moves": ["13 limit=8", "16 limit=2"]})),
        ("wythoff:a=2 '(2, 6)'", json!({"position": "2 6", "outcome": "P", "winning_moves": []})),
        ("nim 1 1 5 --misere", json!({"outcome": "N", "grundy": null, "winning_moves": ["1 + 1 + 1"]})),
        (".77 6 2 1", json!({"outcome": "P", "splits": true})),
        ("blocking-wythoff 0 2", json!({"winning_moves": ["0 0", "0 1"], "block": {"0 0": [], "0 1": ["0 0"]}})),
        ("subtraction:{} 5", json!({"outcome": "P"})),
        ("subtraction:4000000000 4000000001 --memory-limit 50MB", json!({"outcome": "N", "winning_moves": ["1"]})),
    ] {
        assert_answer(line, expected.clone());
        assert_answer(&format!("{line} --no-theorems"), expected);
    }
    assert_answer("euclid 8 3", json!({"basis": "theorem"}));
    assert_answer("euclid 8 3 --no-theorems", json!({"basis": "search"}));
}

#[test]
fn other_conventions_have_their_own_fields() {
    let moves = json!({"left": [], "right": ["0"]});
    assert_answer(
        "amc-2013-12b-18.game 3",
        json!({"outcome": "R", "left_first": "lose", "right_first": "win", "winning_moves": moves}),
    );
    assert_answer("cumulative-subtraction.game 7", json!({"left_stop": "1", "right_stop": "-1", "grundy": null}));
    assert_answer("epstein.game 2", json!({"outcome": "D", "grundy": null, "winning_moves": []}));
    assert_answer("nim 3^9 copies of 3", json!({"grundy": "3"}));
    assert_answer("matches.game:amounts=1,4 9", json!({"grundy": "2"}));
}

#[test]
fn sorting_a_row_changes_no_blocking_game() {
    for play in ["normal", "misere"] {
        let [plain, sorted] = ["", "sorted h;"].map(|sorted| {
            format!("'game g(h[]); {sorted} move (take(h, i, k)) for i in 1..len(h), k in 1..; block 1; play {play}'")
        });
        for position in ["1 1", "2 2", "2 1 2", "3 3 1", "1 0 + 0 1", "2 1 + 1 2"] {
            let [plain, sorted] = [&plain, &sorted].map(|game| run(&format!("solve {game} {position} --explain")));
            assert_eq!(plain, sorted, "{play} at {position}");
        }
    }
    let game = "'game g(h[]); sorted h; move (take(h, i, k)) for i in 1..len(h), k in 1..; block 1'";
    assert_answer(&format!("{game} 1 1"), json!({"outcome": "N", "winning_moves": ["0 1", "1 0"]}));
}

#[test]
fn every_move_that_wins_on_points_is_a_winning_move() {
    let both = |moves: Value| json!({"left": moves, "right": moves});
    let game = "'game g(n); move (n - k) score k for k in 1..; play scoring'";
    assert_answer(
        &format!("{game} 3"),
        json!({"winning_moves": both(json!(["0", "1"])), "best_moves": both(json!(["0"]))}),
    );
    let expectation = "expect 3: left moves 0 or 1, right best moves 0'";
    assert_eq!(run(&format!("test {}; {expectation}", game.trim_end_matches('\''))).0, 0);

    let many_wins = "game g(n, t); lose if t == 0; move (n - k, 0) score k for k in 1..; play scoring";
    assert_eq!(run(&format!("test '{many_wins}; expect 10002 1: left best moves 0 0'")).0, 0);

    // By scoring forms, by a kernel and by a proof, a heap that ends in 5 has the same answers.
    let game = "'game g(n); move (n - k) score k for k in {3, 4, 5}; play scoring'";
    for heap in [15u64, 100_005, 1_000_000_000_000_005] {
        let left = |amounts: &[u64]| both(amounts.iter().map(|amount| (heap - amount).to_string()).collect());
        assert_answer(&format!("{game} {heap}"), json!({"winning_moves": left(&[5, 4, 3]), "best_moves": left(&[5])}));
    }
}

#[test]
fn explanations_give_the_rule_that_decides() {
    for (line, words) in [
        ("'game g(n); move (n - 1); block 1; play misere' 2", "also enough that every move is good"),
        ("'game g(n); move (n - 1); play misere' 0", "has no move, and in misere play that wins"),
        ("'game g(n); move (n - 1); block 1; win if n == 2' 2", "wins, since an ending of the rules applies"),
    ] {
        let (_, out, _) = run(&format!("solve {line} --explain"));
        assert!(out.lines().last().unwrap().contains(words), "{line}: {out}");
    }
}

#[test]
#[ignore = "takes 20 seconds"]
fn a_search_of_ever_longer_sums_gives_up_by_itself() {
    let (status, out, _) = run("solve 'game g(n); move (n) + (1) repeats; move (n - 1)' 2");
    assert!(status == 3 && out.starts_with("The result is unknown."), "{out}");
}

#[test]
fn bad_input_names_its_cause() {
    for (line, words) in [
        ("solve wytoff 1 2", "did you mean `wythoff`"),
        ("solve wythoff:b=2 1 2", "no parameter `b`"),
        ("solve wythoff -1 3", "negative"),
        ("solve wythoff: 1 3", "no value"),
        ("solve subtraction:0,1 5", "unchanged"),
        ("solve subtraction:1-3 10", "did you mean `1..3`"),
        ("solve 2.7 5", "0 or 4"),
        ("solve missing.game 5", "cannot read missing.game"),
        ("solve nim 12+7", "(12+7)"),
        ("solve fibonacci-nim 8 4", "8 limit=4"),
        ("solve cumulative-subtraction.game 7 --misere", "no misere"),
        ("solve nim 3 --memory-limit lots", "500MB"),
        ("solve nim 3 --time-limit 0", "seconds"),
        ("games chess", "mexly games"),
        ("test nim", "no `expect` line"),
    ] {
        let (status, out, errors) = run(line);
        assert!(status == 2 && out.is_empty() && errors.contains(words), "{line}: {status} {out} {errors}");
    }
}

#[test]
fn what_is_not_settled_is_unknown() {
    for (line, words) in
        [("'game g(n); move (n*n)' 2", "do not settle"), ("grundys-game 10^12 --time-limit 0.2", "time limit")]
    {
        let (status, out, errors) = run(&format!("solve {line} --json"));
        assert!(status == 3 && errors.contains(words), "{line}: {status} {errors}");
        assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["outcome"], Value::Null);
    }
}

#[test]
fn a_table_too_big_for_memory_is_refused_with_its_size() {
    for game in ["kayles --to 10^12", "0.6 --to 10^10", "wythoff --to 10^7"] {
        let (status, out, errors) = run(&format!("table {game} --time-limit 60"));
        assert!(status == 3 && out.is_empty() && errors.contains("B of memory"), "{game}: {errors}");
    }
}

#[test]
fn a_narrow_range_far_out_is_counted_from_a_proof() {
    let (_, out, errors) = run("table subtraction:1,2 n=10^18..10^18+1000 --summary --json --time-limit 60");
    let summary: Value = serde_json::from_str(&out).expect(&errors);
    assert_eq!((&summary["p_positions"], &summary["basis"]), (&json!("333"), &json!("proof")));
}

#[test]
fn a_file_may_be_saved_in_any_usual_way() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("My Game.GAME"),
        "\u{feff}Game g(n)\r\n\r\n\tParam K = 2\r\nMove (n - k)\r\n  For k In 1..K\r\n",
    )
    .unwrap();
    assert_eq!(run_in("solve 'My Game.GAME:k=3' 15", folder.path()), run("solve subtraction:1..3 15 --no-theorems"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_cleanly() {
    let mut search = command("solve /dev/stdin 10^12 --time-limit 600", &examples());
    let mut child = search.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so once it is written the command is reading, with its handler in place.
    let rules = format!("{}\ngame g(n); move (n + 1); move (n + isqrt(n))", "#".repeat(2_000_000));
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), rules.as_bytes()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("stopped: interrupted"));
}

#[test]
fn every_catalog_example_is_answered() {
    let catalog: Vec<Value> = serde_json::from_str(&run("games --json").1).unwrap();
    assert!(catalog.len() > 10);
    for example in catalog.iter().flat_map(|entry| entry["examples"].as_array().unwrap()) {
        let (status, _, errors) = run(&format!("solve {}", example.as_str().unwrap()));
        assert_eq!(status, 0, "{example}: {errors}");
    }
}

#[test]
fn every_published_problem_has_its_answers() {
    let names = std::fs::read_dir(examples()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: Vec<String> = names.filter(|name| name.ends_with(".game")).collect();
    let (status, out, errors) = run(&format!("test {}", files.join(" ")));
    assert!(status == 0 && files.len() > 25, "{out}{errors}");
}

/// Each file's published description of its P-positions, or of its values, against a table.
#[test]
fn published_descriptions_hold_across_a_table() {
    let count = |arguments: String| {
        let (status, out, errors) = run(&format!("table {arguments} --summary --json"));
        assert_eq!(status, 0, "{arguments}: {errors}");
        serde_json::from_str::<Value>(&out).unwrap()["positions"].as_str().unwrap().parse::<u64>().unwrap()
    };
    for (table, description) in [
        ("euclid.game m=1..60 n=1..60", "m != n and max(m, n) < phi*min(m, n)"),
        ("matches.game --to 200", "n % 4 == 0"),
        ("matches.game:1,3,7 --to 200", "n % 2 == 0"),
        ("matches.game:1,4 --to 200", "n % 5 in {0, 2}"),
        ("putnam-2006-a2.game --to 121", "n in {0, 3, 8, 11, 32, 35, 56, 59, 64, 67, 118, 121}"),
        ("fibonacci-nim.game --to 150", "n == 0 or n in fibonacci"),
        ("euler-488.game --to 15", "(a + 1) xor (b + 1) xor (c + 1) == 0"),
        ("codeforces-1194d.game:7 --to 200", "n % 3 == 0"),
        ("codeforces-1194d.game:9 --to 200", "n % (k + 1) % 3 == 0 and n % (k + 1) != k"),
        ("poj-1740.game --to 3,3,3,3", "all(count(x == y for y in h) % 2 == 0 for x in h)"),
        ("staircase-nim.game --to 2,2,2,2,2", "steps[1] xor steps[3] xor steps[5] == 0"),
        ("wythoff.game --to 60", "min(x, y) == floor(abs(x - y)*phi)"),
        ("blocking-wythoff.game:3 --to 60", "x + y == 0 or max(x, y) - 2*min(x, y) in 1..2"),
        ("larsson-fox.game --to 300", "n == 0 or n in beatty(phi^2)"),
    ] {
        let (losing, described) = (format!("{table} --p-positions"), format!("--where '{description}'"));
        let both = count(format!("{losing} {described}"));
        assert_eq!([count(losing), count(format!("{table} {described}"))], [both; 2], "{table}");
        assert!(both > 0);
    }
    for (table, value) in [
        ("laskers-nim.game n=1..100", "n + [-1, 0, 0, 1][n % 4 + 1]"),
        ("maximum-nim.game --to 100", "((n + 1)/2^valuation(n + 1, 2) - 1)/2"),
        (
            "euler-560.game n=2..100",
            "(0 if n % 2 == 0 else count(p in primes for p in 2..min(d for d in divisors(n) if d > 1)))",
        ),
    ] {
        assert_eq!(count(format!("{table} --where 'value != {value}'")), 0, "{table}");
    }
}

/// Project Euler 366 and 692, and OEIS A005240.
#[test]
fn published_totals_and_terms() {
    let openings = |n: u64, limit: u64| -> Vec<u64> {
        let answer: Value =
            serde_json::from_str(&run(&format!("solve fibonacci-nim.game {n} limit={limit} --json")).1).unwrap();
        let left = |to: &Value| to.as_str().unwrap().split(' ').next().unwrap().parse::<u64>().unwrap();
        answer["winning_moves"].as_array().unwrap().iter().map(|to| n - left(to)).collect()
    };
    assert_eq!((1..=100).filter_map(|n| openings(n, n - 1).into_iter().max()).sum::<u64>(), 728);
    assert_eq!((1..=13).filter_map(|n| openings(n, n).into_iter().min()).sum::<u64>(), 43);
    let epstein = "0 5 20 29 45 80 101 116 135 145 165 173 236 257 397 404 445 477 540 565 580 585 629 666 836 845 885 909 944 949 954 975 1125 1177";
    assert_eq!(
        run("table epstein.game --to 1177 --p-positions").1.split_whitespace().collect::<Vec<_>>().join(" "),
        epstein
    );
}
