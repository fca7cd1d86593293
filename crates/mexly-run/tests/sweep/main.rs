//! Sweeps resume without repeating or losing a row, and never harm a file of anything else.

mod shortcut;

use std::fs;
use std::path::Path;

use mexly::analyze::Request;
use mexly::sweep::{Ask, Definition};
use mexly::{Context, Result};
use mexly_run::sweep::{self, Results};

fn definition(game: &str, most: u32) -> Definition {
    Definition {
        game: game.into(),
        file_text: None,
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
fn complete(path: &Path, definition: Definition, threads: usize) -> Result<usize> {
    let (sweep, context) = (sweep::open(definition)?, Context::default().with_threads(threads));
    let mut results = Results::open(path, None, &sweep, &mut drop)?;
    let mut members = sweep.members(Default::default(), &context)?;
    members.retain(|member| !results.holds(member));
    sweep::run(&sweep, &members, results.format(), &context, &mut |lines| results.append(lines))?;
    Ok(members.len())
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
        for text in [sample.to_owned(), format!("\u{feff}{}\r\n", sample.replace('\n', "\r\n")), sample.repeat(2)] {
            fs::write(&path, text).unwrap();
            assert_eq!(complete(&path, definition(PAIRS, 2), 1).unwrap(), 0);
            assert_eq!(complete(&path, definition(PAIRS, 3), 1).unwrap(), 3);
        }
    }
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.jsonl");
    let sample = include_str!("pairs.jsonl");
    for (text, game) in [(sample, "subtraction:{a},{b},9"), ("my notes", PAIRS), (&format!("{{}}\n{sample}"), PAIRS)] {
        fs::write(&path, text).unwrap();
        let message = complete(&path, definition(game, 2), 1).unwrap_err().to_string();
        assert!(message.contains("line 1 of"), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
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
    let held = Results::open(&path, None, &sweep::open(definition()).unwrap(), &mut drop).unwrap();
    assert!(complete(&path, definition(), 1).unwrap_err().to_string().contains("another sweep"));
    drop(held);
    write_rules("{a + 2, b}").unwrap();
    assert!(complete(&path, definition(), 1).unwrap_err().to_string().contains("not a row of this sweep"));
}
