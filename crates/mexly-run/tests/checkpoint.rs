//! The file behind a checkpoint.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use mexly::rules::Rules;
use mexly::solve::resume::claim;
use mexly::{Checkpoint, Context};
use mexly_run::checkpoint::CheckpointFile;
use mexly_run::output::Files;

/// The file, and its warnings.
fn open(path: &Path) -> (CheckpointFile, Receiver<String>) {
    let (destination, (sender, warnings)) = (Files::default().output("checkpoint", path).unwrap(), channel());
    (CheckpointFile::open(&destination, None, move |warning| sender.send(warning.into()).unwrap()).unwrap(), warnings)
}

fn save(file: &CheckpointFile, subject: &str, state: &str) {
    let calls = Cell::new(0);
    file.save(subject, &|out| {
        assert_eq!(calls.replace(1), 0, "the state was made twice");
        out.write_all(state.as_bytes())
    });
}

fn load(file: &CheckpointFile, subject: &str) -> Option<String> {
    file.load(subject).unwrap().map(|state| std::io::read_to_string(state).unwrap())
}

#[test]
fn a_save_replaces_one_part_and_keeps_the_others() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let (path, mut expected) = (folder.path().join("run.ckpt"), [None, None, None]);
    let subjects = ["a", "tables", "two\nlines"];
    for _ in 0..6 {
        let (file, warnings) = open(&path);
        for _ in 0..3 {
            let len = [0, 1, 9000, 400_000][random.usize(..4)];
            let (index, state) = (random.usize(..3), String::from_iter((0..len).map(|_| random.alphanumeric())));
            save(&file, subjects[index], &state);
            expected[index] = Some(state);
            assert!(subjects.map(|subject| load(&file, subject)) == expected && warnings.try_recv().is_err());
        }
    }
}

#[test]
fn a_part_that_changes_during_a_run_is_neither_read_nor_copied() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ckpt");
    let (file, warnings) = open(&path);
    save(&file, "first", "XXXX");
    let altered = Vec::from_iter(fs::read(&path).unwrap().iter().map(|&byte| if byte == b'X' { b'Y' } else { byte }));
    fs::write(&path, &altered).unwrap();
    assert!(file.load("first").is_err());
    save(&file, "second", "state");
    assert!(warnings.try_recv().unwrap().contains("changed or damaged") && fs::read(&path).unwrap() == altered);

    fs::remove_file(&path).unwrap();
    save(&file, "second", "state");
    assert_eq!((load(&file, "first"), load(&file, "second")), (None, Some("state".into())));
}

/// Otherwise the work of the first could be saved as that of the second.
#[test]
fn an_open_file_serves_one_spelling() {
    let folder = tempfile::tempdir().unwrap();
    let context = Context::default().with_checkpoint(Arc::new(open(&folder.path().join("run.ckpt")).0));
    let is_taken = |parts: &str| {
        let rules = Rules::parse(&format!("game g(n); move {parts} for a in 1..n - 1")).unwrap();
        claim(&rules, &|_| false, &context).is_ok()
    };
    assert_eq!(["(a) + (n - a)", "(n - a) + (a)", "(a) + (n - a)"].map(is_taken), [true, false, true]);
}
