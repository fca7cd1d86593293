//! Sweeps resume without repeating or losing a row, and never harm a file of anything else.

mod shortcut;

use std::fs;
use std::path::Path;
use std::time::Duration;

use mexly::analyze::Request;
use mexly::sweep::{Ask, SweepDefinition};
use mexly::{Context, Result};
use mexly_run::sweep::{self, ResultsFile};

fn definition(game: &str, most: u32) -> SweepDefinition {
    SweepDefinition {
        game: game.into(),
        file_text: None,
        files: Default::default(),
        ranges: vec![format!("a=0..{most}"), format!("b=a+1..{most}")],
        filter: None,
        ask: Ask::Analyze(Request::default()),
        misere: false,
        no_theorems: false,
        time_limit: None,
        memory_limit: 100_000_000,
    }
}

const PAIRS: &str = "subtraction:{a},{b}";

/// Returns how many rows were added.
fn complete(path: &Path, definition: SweepDefinition, threads: usize) -> Result<usize> {
    let context = Context::default().with_threads(threads);
    let sweep = sweep::open(definition, &context)?;
    let mut results = ResultsFile::open(path, None, &sweep, &context, &mut drop)?;
    let mut members = sweep.members(Default::default(), &context)?;
    members.retain(|member| !results.holds(member));
    sweep::run(&sweep, &members, results.format(), &context, &mut |lines| results.append(lines))?;
    results.close(&sweep).map(|()| members.len())
}

#[test]
fn a_file_cut_anywhere_is_completed_to_the_same_bytes() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    for name in ["rows.csv", "rows.jsonl"] {
        let path = folder.path().join(name);
        assert_eq!(complete(&path, definition(PAIRS, 5), 1).unwrap(), 15);
        let whole = fs::read(&path).unwrap();
        for cut in [0, 3, whole.len() - 1, whole.len()].into_iter().chain((0..25).map(|_| rng.usize(..whole.len()))) {
            fs::write(&path, &whole[..cut]).unwrap();
            complete(&path, definition(PAIRS, 5), 3).unwrap();
            assert_eq!(String::from_utf8_lossy(&fs::read(&path).unwrap()), String::from_utf8_lossy(&whole), "{cut}");
        }
    }
}

#[test]
fn the_stored_samples_resume_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    for (name, sample) in [("rows.csv", include_str!("pairs.csv")), ("rows.jsonl", include_str!("pairs.jsonl"))] {
        let path = folder.path().join(name);
        let (windows, old_mac) = (format!("\u{feff}{}\r\n", sample.replace('\n', "\r\n")), sample.replace('\n', "\r"));
        for text in [sample, &windows, &sample.repeat(2), sample.trim_end(), &old_mac, old_mac.trim_end()] {
            fs::write(&path, text).unwrap();
            assert_eq!(complete(&path, definition(PAIRS, 2), 1).unwrap(), 0);
            assert_eq!(complete(&path, definition(PAIRS, 3), 1).unwrap(), 3);
            assert_eq!(complete(&path, definition(PAIRS, 3), 1).unwrap(), 0);
            assert!(fs::read_to_string(&path).unwrap().starts_with(text));
        }
    }
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.jsonl");
    let sample = include_str!("pairs.jsonl");
    let (after_other, one_line) = (format!("{{}}\n{sample}"), sample.replace('\n', "\u{2028}"));
    for (text, game) in
        [(sample, "subtraction:{a},{b},9"), ("my notes", PAIRS), (&after_other, PAIRS), (&one_line, PAIRS)]
    {
        fs::write(&path, text).unwrap();
        let message = complete(&path, definition(game, 2), 1).unwrap_err().to_string();
        assert!(message.contains("line 1 of"), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_file_that_a_spreadsheet_changed_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    for (old, new, cause) in [
        (",", ";", "with commas between them"),
        ("sweep,", "Sweep,", "nor the heading sweep,game,a,b,"),
        (",1,2,", ",1E+00,2,", "its `a` is not a whole number"),
        ("v1-", "v1-0", "another question"),
    ] {
        let text = include_str!("pairs.csv").replace(old, new);
        fs::write(&path, &text).unwrap();
        let message = complete(&path, definition(PAIRS, 3), 1).unwrap_err().to_string();
        assert!(message.contains(cause) && fs::read_to_string(&path).unwrap() == text, "{message}");
    }
}

#[test]
fn rows_that_fell_short_are_replaced_in_place_under_higher_limits() {
    let folder = tempfile::tempdir().unwrap();
    let summary = Ask::Summary { to: "{a}*200 + {b}".into(), outcomes: false, condition: None };
    let octal = SweepDefinition { ranges: vec!["a=7".into(), "b=5,7".into()], ..definition("0.{a}{b}", 0) };
    for ample in [SweepDefinition { ask: summary, ..definition("wythoff", 2) }, octal] {
        let ample = SweepDefinition { time_limit: Some(Duration::from_secs(600)), ..ample };
        let hurried = SweepDefinition { time_limit: Some(Duration::from_nanos(1)), ..ample.clone() };
        for (name, scarce) in [("csv", hurried), ("jsonl", SweepDefinition { memory_limit: 500, ..ample.clone() })] {
            let [path, fresh] =
                ["rows", "fresh"].map(|stem| folder.path().join(format!("{stem}{}.{name}", ample.game)));
            complete(&path, scarce.clone(), 1).unwrap();
            let short = fs::read_to_string(&path).unwrap().matches("[limits: ").count();
            assert_eq!(complete(&path, scarce, 1).unwrap(), 0);
            assert!(short > 0 && complete(&path, ample.clone(), 2).unwrap() == short, "{name}");
            complete(&fresh, ample.clone(), 1).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), fs::read_to_string(fresh).unwrap());
        }
    }
}

#[test]
fn stored_rows_without_a_note_of_their_limits_are_tried_again_under_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    fs::write(&path, include_str!("timed_out.csv")).unwrap();
    let ask = Ask::Summary { to: "900".into(), outcomes: false, condition: None };
    let ample = SweepDefinition { ask, ranges: vec!["a=1,2".into()], ..definition("wythoff", 0) };
    let same = SweepDefinition { time_limit: Some(Duration::from_nanos(1)), ..ample.clone() };
    assert_eq!([same, ample].map(|definition| complete(&path, definition, 1).unwrap()), [0, 2]);
    let text = fs::read_to_string(path).unwrap();
    assert_eq!((text.lines().count(), text.matches(",search,\n").count()), (3, 2));
}

#[test]
fn a_second_try_that_finds_less_leaves_the_row() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.jsonl");
    let officers = SweepDefinition { ranges: vec!["a=6".into()], ..definition("0.{a}", 0) };
    complete(&path, SweepDefinition { memory_limit: 200_000, ..officers.clone() }, 1).unwrap();
    let first = fs::read_to_string(&path).unwrap();
    assert!(first.contains(r#""status":"none""#), "{first}");
    assert_eq!(
        complete(&path, SweepDefinition { time_limit: Some(Duration::from_nanos(1)), ..officers }, 1).unwrap(),
        1
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), first);
}

#[test]
fn rows_do_not_depend_on_the_threads_that_share_the_memory() {
    let ask = Ask::Summary { to: "{a}*400 + {b}".into(), outcomes: false, condition: None };
    let rows = |memory_limit, threads| {
        let context = Context::default().with_threads(threads).with_memory_limit(memory_limit);
        let sweep =
            sweep::open(SweepDefinition { ask: ask.clone(), memory_limit, ..definition("euclid", 2) }, &context)
                .unwrap();
        let (members, mut text) = (sweep.members(Default::default(), &context).unwrap(), Vec::new());
        let mut keep = |lines: &[u8]| {
            text.extend_from_slice(lines);
            Ok(())
        };
        (sweep::run(&sweep, &members, sweep::RowFormat::Csv, &context, &mut keep).unwrap().all, text)
    };
    let failures = [16, 17, 18, 19, 20, 21, 22, 23].map(|bits| {
        let alone = rows(1 << bits, 1);
        assert_eq!(alone, rows(1 << bits, 64));
        alone.0
    });
    assert!(failures[0] > 0 && failures[7] == 0, "{failures:?}");
}

#[test]
fn totals_that_a_proof_of_outcomes_leaves_out_are_reported() {
    let ask = Ask::Summary { to: "10^9".into(), outcomes: false, condition: None };
    let context = Context::default();
    let sweep =
        sweep::open(SweepDefinition { ask, ranges: vec!["a=1".into()], ..definition("wythoff", 0) }, &context).unwrap();
    let row = sweep.row(&[1], &context).unwrap();
    assert!(
        row["p_positions"].is_string() && row["error"].as_str().unwrap().contains("totals of values are missing"),
        "{row:?}"
    );
}

#[test]
fn changed_rules_and_a_second_writer_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("rows.csv"), folder.path().join("my.game"));
    let write_rules =
        |set| fs::write(&rules, format!("game g(n)\nparam a = 1\nparam b = 2\nmove (n - k) for k in {set}\n"));
    let definition = || definition(rules.to_str().unwrap(), 2);
    write_rules("{a + 1, b}").unwrap();
    assert_eq!(complete(&path, definition(), 1).unwrap(), 3);
    assert_eq!(fs::read_to_string(&path).unwrap().matches(",proved,").count(), 3);
    let context = Context::default();
    let held =
        ResultsFile::open(&path, None, &sweep::open(definition(), &context).unwrap(), &context, &mut drop).unwrap();
    assert!(complete(&path, definition(), 1).unwrap_err().to_string().contains("another sweep"));
    drop(held);
    write_rules("{a + 2, b}").unwrap();
    assert!(complete(&path, definition(), 1).unwrap_err().to_string().contains("not a row of this sweep"));
}

#[test]
fn stored_rows_that_the_first_release_got_wrong_are_worked_out_again() {
    let blocking = "game g(h[]); param b = 1; sorted h; move (take(h, i, k)) for i in 1..len(h), k in 1..; block b";
    for (game, range, position, sample, right) in [
        (blocking, "b=1", "1 1", include_str!("sorted_blocking.csv"), ",N,"),
        ("cumulative-subtraction:1,2,3", "a=3", "{a}", include_str!("scoring.csv"), r#"[""0"",""1""]"#),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.csv");
        fs::write(&path, sample).unwrap();
        let ask = Ask::Solve { position: position.into() };
        let definition = SweepDefinition { ranges: vec![range.into()], ask, ..definition(game, 0) };
        // A wrong row gives way even to a failure. One that only lacks some moves does not.
        complete(&path, SweepDefinition { memory_limit: 1, ..definition.clone() }, 1).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap() == sample, game != blocking);
        assert_eq!([(); 2].map(|()| complete(&path, definition.clone(), 1).unwrap()), [1, 0]);
        let rows = fs::read_to_string(&path).unwrap();
        assert!(!sample.contains(right) && rows.contains(right) && rows.lines().count() == 2, "{rows}");
    }
}
