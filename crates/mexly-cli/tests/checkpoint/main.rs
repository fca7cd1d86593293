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
const ANALYSIS: &str = "analyze 'game g(n); left (n - k) for k in {2, 90}; right (n - k) for k in {3, 47, 101}' --json";

/// Each kernel, and each kind of state that a table can leave. `#` is a bound that is given beside it.
const TABLES: [(&str, u32); 18] = [
    ("table subtract-a-square --to # --format bfile", 30_000),
    ("table 'subtraction:{2..9, 50..90}' --to # --summary", 100_000),
    ("table wythoff --to # --format csv", 90),
    ("table wythoff --to # --summary", 600),
    ("table wythoff --to # --p-positions --json", 900),
    ("table wythoff --to # --where 'x < y' --sum 'value - x'", 150),
    ("table blocking-wythoff:k=7 --to # --summary", 400),
    ("table blocking-wythoff:k=7 --to # --palace-numbers --format latex", 60),
    ("table euclid --to # --outcomes", 100),
    ("table cumulative-subtraction --to #", 3000),
    ("table golden-nugget --to #", 150),
    ("table 'game g(x, y); left (x - 1, y); right (x, y - 2); move (x - 2, y - 1)' --reduced --to #", 15),
    ("table cumulative-subtraction --canonical --to #", 25),
    ("table fibonacci-nim --to #", 900),
    ("table 'game g(n); win if n == 3; move (a) + (n - k - a) for k in {1, 2}, a in 0..n - k' --to #", 17),
    ("table subtraction:1,4 --misere --heaps 3 --to #", 12),
    ("table 'game g(n); lose if n == 7; move (n - k) for k in primes' --to # --summary", 5000),
    ("table 'game g(n); move ((n + 3) % 90) if n % 7 > 0; move (n - 2)' --to #", 200),
];

fn sized(line: &str, bound: u32) -> String {
    line.replace('#', &bound.to_string())
}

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
        let (status, out, errors) = self.run_after("", &format!("{line} --checkpoint run.ckpt"));
        assert!(status == 2 && out.is_empty() && errors.contains(reason), "{line}: {status}, {out}{errors}");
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
    let others = [GRUNDY, SQUARES, "analyze 0.644 --json", "analyze 0.07 --misere --to 30", ANALYSIS];
    for line in
        &Vec::from_iter(TABLES.map(|(line, bound)| sized(line, bound)).into_iter().chain(others.map(Into::into)))
    {
        let (folder, mut kills) = (Folder::new(), 0);
        // A kill may come too late, so a run that ends is started afresh until one was killed.
        for attempt in 0..200 {
            let mut child = folder.start(line);
            sleep(Duration::from_micros(random.u64(0..20_000 / (1 + attempt))));
            child.kill().unwrap();
            let status = child.wait().unwrap();
            assert!(status.success() || status.signal() == Some(9), "{line}: {status}");
            kills += usize::from(!status.success());
            if kills == 5 || kills > 0 && status.success() {
                break;
            } else if kills == 0 {
                fs::remove_file(folder.0.path().join("run.ckpt")).unwrap();
            }
        }
        assert!(kills > 0 && folder.saved().is_some(), "{line}");
        assert!(folder.resumed(line) == folder.answer(line), "{line}");
        assert_eq!(folder.file_count(), 1, "{line} left files behind");
    }
}

#[test]
fn a_table_grows_and_shrinks_with_its_bound() {
    for (line, bound) in TABLES {
        let folder = Folder::new();
        for line in [bound / 4, bound / 2, bound / 3].map(|bound| sized(line, bound)) {
            assert!(folder.resumed(&line) == folder.answer(&line), "{line}");
        }
        // Anything that was lost would be computed, and then saved.
        let before = folder.saved();
        folder.resumed(&sized(line, bound / 2));
        assert!(before.is_some() && folder.saved() == before, "{line}");
    }
}

/// A limit on the size of files makes writes fail part way, as a full disk does.
#[test]
fn a_full_disk_costs_neither_the_result_nor_the_last_checkpoint() {
    for (shorter, line) in [
        ("table grundys-game --to 900", GRUNDY),
        ("table subtract-a-square --outcomes --to 900", SQUARES),
        ("table euclid --to 9", "table euclid --to 150"),
        ("table wythoff --to 9 --summary", "table wythoff --to 150"),
    ] {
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

/// The disk is a small one in memory, which only this test's own processes see.
#[test]
#[ignore = "needs Linux with user namespaces"]
fn a_disk_that_is_really_full_does_the_same() {
    let (folder, line) = (Folder::new(), "table subtract-a-square --to 200000 --summary");
    let script = format!(
        r#"set -e; mkdir disk; mount -t tmpfs -o size=64k none disk
        "$0" table subtract-a-square --to 9 --checkpoint disk/run.ckpt > /dev/null
        "$0" {line} --checkpoint disk/run.ckpt --checkpoint-every 0
        cp -a disk/. ."#
    );
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", &script, env!("CARGO_BIN_EXE_mexly")]);
    let output = command.current_dir(folder.0.path()).output().unwrap();
    let (expected, errors) = (folder.answer(line), String::from_utf8(output.stderr).unwrap());
    assert!(output.status.success() && errors.contains("No space left on device"), "{errors}");
    assert!(output.stdout == expected.as_bytes() && folder.saved().unwrap().len() > 9000 && folder.file_count() == 2);
    assert_eq!(folder.resumed(line), expected);
}

#[test]
fn a_run_is_saved_when_it_is_told_to_stop_and_cannot_be_shared() {
    let (folder, line) = (Folder::new(), "table 0.6 --summary --to 60000000");
    let (status, _, errors) = folder.run_after("", &format!("{line} --checkpoint run.ckpt --time-limit 1"));
    assert!(status == 3 && errors.contains("again to resume from run.ckpt") && folder.saved().is_some(), "{errors}");

    for line in
        ["table blocking-wythoff:k=999 --palace-numbers --summary --to 40000", "table euclid --summary --to 9000"]
    {
        let folder = Folder::new();
        let (status, _, errors) = folder.run_after("", &format!("{line} --checkpoint run.ckpt --time-limit 0.5"));
        assert!(status == 3 && errors.contains("again to resume") && folder.saved().is_some(), "{errors}");
    }

    let mut first = folder.start(line);
    let (status, _, errors) = folder.run_after("", "table 0.6 --to 9 --checkpoint run.ckpt");
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(status == 2 && errors.contains("another run is using"), "{errors}");
}

/// The first group of rows alone would take many minutes.
#[test]
fn a_stop_does_not_wait_for_a_slow_group_of_rows() {
    let line = "table wythoff --to 3000 --where 'count(k > x for k in 1..100000) == 3' --time-limit 0.1";
    let (status, _, errors) = Folder::new().run_after("", &format!("{line} --checkpoint run.ckpt"));
    assert!(status == 3 && errors.contains("time limit"), "{errors}");
}

#[test]
fn a_long_row_gets_further_in_each_short_run() {
    let line = "table 'game g(n); lose if n == 7; move (n - k) for k in squares' --summary --to 30000000";
    let (folder, mut before) = (Folder::new(), 0);
    for limit in [1, 2] {
        let (status, _, errors) = folder.run_after("", &format!("{line} --checkpoint run.ckpt --time-limit {limit}"));
        let size = folder.saved().map_or(0, |saved| saved.len());
        assert!(status == 3 && size > std::mem::replace(&mut before, size), "{errors}");
    }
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

    let folder = Folder::new();
    for line in ["table 0.77 --to 20 --palace-numbers --summary", "analyze 0.77", "table 0.77 --to 300", "analyze 0.77"]
    {
        assert_eq!(folder.resumed(line), folder.answer(line));
    }
    folder.assert_refused("analyze 0.07", "other rules");
}

/// Asks each question after each other one, on one file. A question that computes anything saves it, so one that leaves
/// the file as it was has found all its work there.
fn assert_any_order(game: &str, questions: &[&str]) {
    let lines = Vec::from_iter(questions.iter().map(|question| question.replace('@', game)));
    let answers = Vec::from_iter(lines.iter().map(|line| Folder::new().run_after("", line)));
    for (first, first_answer) in lines.iter().zip(&answers) {
        let folder = Folder::new();
        let ask = |line| folder.run_after("", &format!("{line} --checkpoint run.ckpt"));
        assert!(first_answer.0 <= 1 && ask(first) == *first_answer, "{first}: {first_answer:?}");
        let begun = folder.saved();
        for (second, answer) in lines.iter().zip(&answers).filter(|(second, _)| *second != first) {
            begun
                .as_ref()
                .map_or_else(|| drop(fs::remove_file(folder.0.path().join("run.ckpt"))), |old| folder.put(old));
            assert!(ask(second) == *answer, "{first}, then {second}");
            let both = folder.saved();
            assert!(ask(first) == *first_answer, "{first}, then {second} and back");
            assert!(folder.saved() == both || first.contains("--summary"), "{second} lost the work of {first}");
        }
    }
}

const ONE_HEAP: [&str; 8] = [
    "table @ --to 300",
    "table @ --to 900 --outcomes",
    "table @ --to 600 --summary",
    "table @ --to 16 --palace-numbers",
    "table @ --to 200 --where 'value == 1'",
    "table @ --to 9 --heaps 3 --summary",
    "analyze @",
    "analyze @ --claim 'n == 0 or n == 77'",
];

#[test]
fn any_order_of_questions_about_an_octal_game() {
    assert_any_order("0.77", &ONE_HEAP);
}

#[test]
fn any_order_of_questions_about_a_subtraction_game() {
    assert_any_order("subtraction:2,5,70", &ONE_HEAP);
}

#[test]
fn any_order_of_questions_in_misere_play() {
    let questions = ["table @ --to 900", "table @ --to 90 --summary", ONE_HEAP[3], ONE_HEAP[5], "analyze @"];
    assert_any_order("subtraction:2,5,70 --misere", &questions);
}

#[test]
fn any_order_of_questions_about_two_heaps() {
    let questions = [
        "table @ --to 30",
        "table @ --to 20,70 --outcomes",
        "table @ --to 50 --summary",
        "table @ --to 40 --p-positions",
        "table @ --to 20 --palace-numbers",
        "analyze @ --claim 'x == y + 9'",
    ];
    assert_any_order("wythoff", &questions);
    assert_any_order("euclid", &questions);
}

#[test]
fn any_order_of_questions_about_a_partizan_game() {
    let questions = ["table @ --to 20", "table @ --to 30 --reduced", "table @ --to 200 --outcomes"];
    assert_any_order("golden-nugget", &questions);
}

#[test]
fn any_order_of_questions_about_layers() {
    let questions =
        ["analyze @ --layers 3", "analyze @ --layers 6", "table @ --to 5,9,9 --outcomes", "table @ --to 2,3,3"];
    assert_any_order("n-heap-wythoff", &questions);
}

/// The two octal games have the same values, but the second has one more losing option at heap 3.
#[test]
fn another_spelling_shares_the_long_run_and_nothing_else() {
    let kayles = "'game g(n); move (a) + (n - k - a) for k in 1..2, a in 0..n - k";
    let (folder, games) = (Folder::new(), [format!("{kayles}'"), format!("{kayles}; move (0) if n == 3'")]);
    let counts = games.each_ref().map(|game| format!("table {game} --to 12 --palace-numbers"));
    assert_ne!(folder.answer(&counts[0]), folder.answer(&counts[1]));
    counts.iter().for_each(|line| assert_eq!(folder.resumed(line), folder.answer(line)));
    folder.resumed(&format!("table {} --to 300", games[1]));
    let before = folder.saved();
    for line in counts.into_iter().chain([format!("table {} --to 300", games[0])]) {
        assert!(folder.resumed(&line) == folder.answer(&line) && folder.saved() == before, "{line}");
    }
}

#[test]
fn saved_values_answer_outcomes() {
    for game in ["0.6 --to 900", "subtract-a-square --to 90000", "euclid --to 60", "fibonacci-nim --to 90"] {
        let (folder, line) = (Folder::new(), format!("table {game} --outcomes"));
        folder.resumed(&format!("table {game}"));
        let before = folder.saved();
        assert!(folder.resumed(&line) == folder.answer(&line) && folder.saved() == before, "{line}");
    }
}

#[test]
fn an_analysis_keeps_the_tables_that_it_searches() {
    let claim = "analyze euclid --claim 'x == y + 9'";
    for (line, table) in [
        (ANALYSIS, ANALYSIS.replace("analyze", "table --outcomes --to 200")),
        ("analyze fibonacci-nim --outcomes", "table fibonacci-nim --outcomes --to 9".to_owned()),
        (claim, "table euclid --outcomes --to 1".to_owned()),
    ] {
        let folder = Folder::new();
        let (status, out, _) = folder.run_after("", &format!("{line} --checkpoint run.ckpt"));
        assert_eq!((status, out, String::new()), folder.run_after("", line));
        let before = folder.saved();
        assert!(folder.resumed(&table) == folder.answer(&table) && folder.saved() == before, "{line}");
    }
}

#[test]
fn other_rules_and_damaged_files_are_refused_and_left_untouched() {
    let (folder, line) = (Folder::new(), "table 0.6 --to 200");
    folder.resumed(line);
    let others =
        ["table 0.64 --to 200", "analyze 0.77", "table subtraction:1,4 --outcomes --to 200", "table euclid --to 9"];
    for other in others.into_iter().chain(["analyze grundys-game", "analyze wythoff"]) {
        folder.assert_refused(other, "belongs to other rules");
    }
    for format in ["csv", "json", "npy", "latex"] {
        folder.assert_refused(&format!("table 0.64 --to 200 --format {format}"), "belongs to other rules");
    }
    let tables = Folder::new();
    tables.resumed("table wythoff --to 9");
    for other in others.into_iter().chain(["table wythoff:a=2 --to 9", "table wythoff --misere --to 9", "analyze nim"])
    {
        tables.assert_refused(other, "belongs to other rules");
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
fn a_checkpoint_that_cannot_be_kept_is_refused_before_the_work_starts() {
    let folder = Folder::new();
    for (path, reason) in [("missing/run.ckpt", "cannot write the checkpoint"), (".", "not an ordinary file")] {
        let (status, out, errors) = folder.run_after("", &format!("table 0.6 --to 5 --checkpoint {path}"));
        assert!(status == 2 && out.is_empty() && errors.contains(reason), "{errors}");
    }
}

#[test]
fn work_that_needs_no_table_succeeds() {
    for line in ["table subtraction:1,4 --to 10^18 --summary", "analyze subtraction:1,4", "analyze n-heap-wythoff"] {
        let folder = Folder::new();
        assert_eq!(folder.resumed(line), folder.answer(line));
    }
}

/// If this fails, the format has changed: raise its version, and keep reading the old one.
#[test]
fn the_stored_sample_is_still_written() {
    let folder = Folder::new();
    folder.resumed("table 0.6 --to 9 --palace-numbers");
    folder.resumed("table 0.6 --to 300");
    assert!(folder.saved().unwrap() == include_bytes!("parts.ckpt"));
}

/// These samples hold the state of one long run, and no rules.
#[test]
fn files_of_one_state_are_used_and_kept_beside_new_parts() {
    let (officers, squares) = ("table 0.6 --to 300", "table subtract-a-square --outcomes --to 300");
    let respelled = "table 'game g(n); move (n - k*k) for k in 1..' --outcomes --to 300";
    let layers = "analyze n-heap-wythoff --layers 6";
    for (sample, line, other) in [
        (&include_bytes!("values.ckpt")[..], officers, "table 0.6 --to 9 --palace-numbers"),
        (include_bytes!("outcomes.ckpt"), squares, "table subtract-a-square --to 50"),
        (include_bytes!("outcomes.ckpt"), respelled, "table subtract-a-square --to 50"),
        (include_bytes!("layers.ckpt"), layers, "table n-heap-wythoff --to 2,3,3"),
    ] {
        let (folder, expected) = (Folder::new(), Folder::new().answer(line));
        folder.put(sample);
        for foreign in
            ["table 0.64 --to 9", "table subtraction:1,4 --outcomes --to 9", "table n-heap-wythoff --misere --to 2,3,3"]
        {
            folder.assert_refused(foreign, "belongs to other rules");
        }
        assert!(folder.resumed(line) == expected && folder.saved().unwrap() == sample, "{line}");
        assert_eq!(folder.resumed(other), folder.answer(other));
        let (both, state) = (folder.saved().unwrap(), sample.splitn(3, |&byte| byte == b'\n').last().unwrap());
        let state = &state[..state.len() - 4];
        assert!(both != sample && both.windows(state.len()).any(|window| window == state), "{other}");
        assert!(folder.resumed(line) == expected && folder.saved().unwrap() == both, "{line}");
        assert_eq!(folder.resumed(&format!("{line}0")), folder.answer(&format!("{line}0")));
    }
}

const LOOPY: &str = "table 'game g(n); move ((n + 3) % 20) if n % 7 > 0; move (n - 2)' --to 19";

/// Only the plain solver counts losing options among draws.
#[test]
fn a_stored_search_with_draws_is_read_and_kept() {
    let sample = &include_bytes!("loopy.ckpt")[..];
    // The file ends with a word that closes its parts, and a checksum.
    let state = &sample[sample.windows(6).position(|name| name == b"search").unwrap()..sample.len() - 12];
    for line in [LOOPY.to_owned(), format!("{LOOPY} --palace-numbers")] {
        let folder = Folder::new();
        folder.put(sample);
        assert_eq!(folder.resumed(&line), folder.answer(&line));
        assert!(folder.saved().unwrap().windows(state.len()).any(|window| window == state), "{line}");
    }
}

#[test]
fn stored_cells_and_findings_are_still_taken() {
    for (sample, line) in [
        (&include_bytes!("cells.ckpt")[..], "table euclid --to 12,5"),
        (include_bytes!("cells.ckpt"), "table euclid --to 5,12"),
        (include_bytes!("cells.ckpt"), "table euclid --to 9 --outcomes"),
        (include_bytes!("cells.ckpt"), "table euclid --to 9 --palace-numbers"),
        (include_bytes!("stops.ckpt"), "table cumulative-subtraction --to 40"),
        (include_bytes!("search.ckpt"), "table kayles --misere --to 7"),
        (include_bytes!("forms.ckpt"), "table partizan-subtraction --to 12"),
        (include_bytes!("forms.ckpt"), "table partizan-subtraction --reduced --to 12"),
        (include_bytes!("scoring-forms.ckpt"), "table cumulative-subtraction --canonical --to 7"),
        (include_bytes!("searched.ckpt"), LOOPY),
        (include_bytes!("quotient.ckpt"), "analyze 0.77 --misere --to 9"),
        (include_bytes!("heap.ckpt"), "table subtraction:2,5,7 --summary --to 5000"),
    ] {
        let folder = Folder::new();
        folder.put(sample);
        assert!(folder.resumed(line) == folder.answer(line) && folder.saved().unwrap() == sample, "{line}");
        let larger = line.replace("--to ", "--to 1");
        assert!(folder.resumed(&larger) == folder.answer(&larger), "{larger}");
    }
}

/// These samples are of runs that a time limit stopped part way.
#[test]
fn stored_frontiers_are_still_read() {
    let delayed =
        "table 'game g(x, y); symmetric x, y; move (x - k, y) for k in 2..; move (x - 1, y - 2)' --to 40 --summary";
    for (sample, line) in [
        (&include_bytes!("rays.ckpt")[..], "table wythoff --to 100 --summary"),
        (include_bytes!("rays.ckpt"), "table wythoff --to 100 --where 'value == 1'"),
        (include_bytes!("rays.ckpt"), "table wythoff --to 60 --sum 'x - 3*value'"),
        (include_bytes!("counters.ckpt"), "table blocking-wythoff:k=3 --to 60 --summary"),
        (include_bytes!("counters.ckpt"), "table blocking-wythoff:k=3 --to 60 --palace-numbers --summary"),
        (include_bytes!("history.ckpt"), delayed),
    ] {
        let folder = Folder::new();
        folder.put(sample);
        assert!(folder.resumed(line) == folder.answer(line), "{line}");
        // The frontier gives way to the finished answer.
        assert!(folder.saved().unwrap().len() < sample.len(), "{line}");
    }
}
