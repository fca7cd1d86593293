//! `--checkpoint`, with runs that are killed, disks that fill up and files that are not what they should be.
#![cfg(unix)]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

const GRUNDY: &str = "table grundys-game --to 30000 --format bfile";
const SQUARES: &str = "table subtract-a-square --outcomes --summary --to 3000000";

/// A scratch folder, in which commands keep their checkpoint as `run.ckpt`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The shell runs `setup` and then becomes mexly.
    fn command(&self, setup: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("{setup}\nexec \"$0\" {line}");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_mexly")]).current_dir(self.0.path());
        command
    }

    /// The exit status, standard output and standard error.
    fn run_after(&self, setup: &str, line: &str) -> (i32, String, String) {
        let output = self.command(setup, line).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), out, errors)
    }

    #[track_caller]
    fn answer(&self, line: &str) -> String {
        let (status, out, errors) = self.run_after("", line);
        assert_eq!((status, errors.as_str()), (0, ""), "{line}");
        out
    }

    #[track_caller]
    fn resumed(&self, line: &str) -> String {
        self.answer(&format!("{line} --checkpoint run.ckpt"))
    }

    #[track_caller]
    fn assert_refused(&self, line: &str, reason: &str) {
        let before = self.saved();
        let (status, _, errors) = self.run_after("", &format!("{line} --checkpoint run.ckpt"));
        assert!(status == 2 && errors.contains(reason), "{line}: {status}, {errors}");
        assert!(self.saved() == before, "{line} changed the file");
    }

    fn saved(&self) -> Option<Vec<u8>> {
        fs::read(self.0.path().join("run.ckpt")).ok()
    }

    fn put(&self, bytes: &[u8]) {
        fs::write(self.0.path().join("run.ckpt"), bytes).unwrap();
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// Starts a run that saves as often as it can, and waits until it has saved or ended.
    fn start(&self, line: &str) -> std::process::Child {
        let (before, began) = (self.saved(), Instant::now());
        let mut command = self.command("", &format!("{line} --checkpoint run.ckpt --checkpoint-every 0"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while self.saved() == before && child.try_wait().unwrap().is_none() && began.elapsed().as_secs() < 60 {
            sleep(Duration::from_millis(1));
        }
        child
    }
}

#[test]
fn killed_runs_end_with_the_same_result() {
    let mut random = fastrand::Rng::with_seed(8);
    for line in [GRUNDY, SQUARES, "analyze 0.644 --json"] {
        let (folder, mut kills) = (Folder::new(), 0);
        for _ in 0..8 {
            let mut child = folder.start(line);
            sleep(Duration::from_micros(random.u64(0..40_000)));
            child.kill().unwrap();
            let status = child.wait().unwrap();
            assert!(status.success() || status.signal() == Some(9), "{line}: {status}");
            kills += usize::from(!status.success());
        }
        assert!(kills > 0 && folder.saved().is_some(), "{line}");
        assert!(folder.resumed(line) == folder.answer(line), "{line}");
        assert_eq!(folder.file_count(), 1, "{line} left files behind");
    }
}

/// A limit on the size of files makes writes fail part way, as a full disk does.
#[test]
fn a_full_disk_costs_neither_the_result_nor_the_last_checkpoint() {
    for (shorter, line) in
        [("table grundys-game --to 900", GRUNDY), ("table subtract-a-square --outcomes --to 900", SQUARES)]
    {
        let folder = Folder::new();
        folder.resumed(shorter);
        let (before, expected) = (folder.saved(), folder.answer(line));
        let (status, out, errors) =
            folder.run_after("trap '' XFSZ; ulimit -f 8", &format!("{line} --checkpoint run.ckpt"));
        assert!(status == 0 && out == expected, "{line}: {errors}");
        assert!(errors.starts_with("warning: cannot save the latest work in run.ckpt"), "{errors}");
        assert!(folder.saved() == before && folder.file_count() == 1);
        assert!(folder.resumed(line) == expected && folder.saved() != before);
    }
}

#[test]
fn a_run_is_saved_when_it_is_told_to_stop_and_cannot_be_shared() {
    let (folder, line) = (Folder::new(), "table 0.6 --summary --to 100000000");
    let (status, _, errors) = folder.run_after("", &format!("{line} --checkpoint run.ckpt --time-limit 1"));
    assert!(status == 3 && errors.contains("again to resume from run.ckpt") && folder.saved().is_some(), "{errors}");

    let mut first = folder.start(line);
    let (status, _, errors) = folder.run_after("", "table 0.6 --to 9 --checkpoint run.ckpt");
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(status == 2 && errors.contains("another run is using"), "{errors}");
}

#[test]
fn tables_and_analyses_of_one_game_share_a_checkpoint() {
    let folder = Folder::new();
    folder.resumed("table 0.77 --to 100");
    let short = folder.saved();
    assert_eq!(folder.resumed("analyze kayles --json"), folder.answer("analyze kayles --json"));
    let long = folder.saved();
    assert!(long.as_ref().unwrap().len() > short.unwrap().len());
    assert_eq!(folder.resumed("table .77 --to 50"), folder.answer("table .77 --to 50"));
    assert_eq!(folder.saved(), long);
}

#[test]
fn other_rules_and_damaged_files_are_refused_and_left_untouched() {
    let (folder, line) = (Folder::new(), "table 0.6 --to 200");
    folder.resumed(line);
    for other in ["table 0.64 --to 200", "analyze 0.77", "table subtraction:1,4 --outcomes --to 200"] {
        folder.assert_refused(other, "belongs to other rules");
    }
    let whole = folder.saved().unwrap();
    for index in (0..whole.len()).step_by(19).chain([17, whole.len() - 1]) {
        let mut flipped = whole.clone();
        flipped[index] ^= 1;
        for damaged in [&flipped, &whole[..index]] {
            folder.put(damaged);
            folder.assert_refused(line, "damaged");
        }
    }
    folder.put(b"my notes\n");
    folder.assert_refused(line, "is not a mexly checkpoint");
    folder.put(include_bytes!("version-2.ckpt"));
    folder.assert_refused(line, "a format that this version cannot read");
}

#[test]
fn work_that_cannot_resume_says_so_before_it_starts() {
    let folder = Folder::new();
    for line in [
        "table wythoff --to 5",
        "table subtract-a-square --to 50",
        "table kayles --misere --to 5",
        "table nim --to 5 --summary",
        "analyze subtraction:1,4",
        "analyze grundys-game",
    ] {
        folder.assert_refused(line, "cannot be resumed");
    }
    assert_eq!(folder.file_count(), 0);
    for (path, reason) in [("missing/run.ckpt", "cannot keep a checkpoint"), (".", "not an ordinary file")] {
        let (status, out, errors) = folder.run_after("", &format!("table 0.6 --to 5 --checkpoint {path}"));
        assert!(status == 2 && out.is_empty() && errors.contains(reason), "{errors}");
    }
}

/// If this fails, the format has changed: raise its version, and keep reading the old one.
#[test]
fn stored_samples_are_still_written_and_read() {
    for (sample, line) in [
        (&include_bytes!("values.ckpt")[..], "table 0.6 --to 300"),
        (include_bytes!("outcomes.ckpt"), "table subtract-a-square --outcomes --to 300"),
    ] {
        let folder = Folder::new();
        let expected = folder.resumed(line);
        assert!(folder.saved().unwrap() == sample, "{line}");
        assert_eq!(folder.resumed(line), expected);
        assert_eq!(folder.resumed(&format!("{line}0")), folder.answer(&format!("{line}0")));
    }
}
