//! `analyze`, `check` and `sweep` as a user runs them: exit statuses and files.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexly"));
    command.current_dir(folder).args(shlex::split(line).unwrap());
    command
}

fn status(folder: &Path, line: &str) -> i32 {
    command(folder, line).output().unwrap().status.code().unwrap()
}

#[test]
fn exit_statuses_tell_false_from_bad_input_and_limits() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, proof) = (folder.path(), folder.path().join("proof.json"));
    assert_eq!(status(folder, "analyze subtraction:1,4 --claim 'n % 5 == 0'"), 1);
    assert_eq!(status(folder, "analyze 0.156 --certificate proof.json"), 0);
    assert_eq!(status(folder, "check proof.json"), 0);
    assert_eq!(status(folder, "check proof.json --memory-limit 1kB"), 3);
    let text = fs::read_to_string(&proof).unwrap();
    fs::write(&proof, text.replace("\"period\":349", "\"period\":348")).unwrap();
    assert_eq!(status(folder, "check proof.json"), 1);
    fs::write(&proof, &text[..100]).unwrap();
    assert_eq!(status(folder, "check proof.json"), 2);
}

#[test]
fn a_certificate_never_replaces_other_work() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "game g(n)\nmove (n - 1)\n";
    fs::write(folder.path().join("my.game"), rules).unwrap();
    assert_eq!(status(folder.path(), "analyze my.game --certificate ./my.game"), 2);
    assert_eq!(status(folder.path(), "analyze 0.77 --certificate saved --checkpoint ./saved"), 2);
    assert_eq!(status(folder.path(), "analyze 0.77 --certificate missing/proof.json"), 2);
    assert_eq!(status(folder.path(), "analyze 0.6 --time-limit 0.1 --certificate my.game"), 0);
    assert_eq!(fs::read_to_string(folder.path().join("my.game")).unwrap(), rules);
}

#[test]
fn a_killed_sweep_resumes_to_the_same_rows() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = "sweep 'subtraction:{a},{b}' a=1..150 b=a+1..150 --threads 2 --format csv";
    let (resumable, rows) = (format!("{sweep} -o rows.csv"), folder.path().join("rows.csv"));
    let mut child = command(folder.path(), &resumable).stderr(Stdio::null()).spawn().unwrap();
    while fs::metadata(&rows).map_or(0, |file| file.len()) < 1000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(status(folder.path(), &resumable), 0);
    let whole = command(folder.path(), sweep).output().unwrap().stdout;
    assert_eq!(whole.split(|&byte| byte == b'\n').count(), 11_175 + 2);
    assert!(fs::read(&rows).unwrap() == whole);
}
