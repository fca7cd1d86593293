//! `table`, `plot` and `play` as a user runs them: statuses, files and pipes.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

fn start(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexly"));
    command.args(shlex::split(line).unwrap()).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, and standard output followed by standard error.
fn run(folder: &Path, line: &str, input: &str) -> (i32, String) {
    let mut child = start(folder, line);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn statuses_tell_what_happened() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("table nim --to 3 --compare 0,1,2", 0, "All terms agree"),
        ("table nim --to 3 --compare 0,1,3", 1, "index 2"),
        ("table nim --to 3 --offset 1", 2, "--format bfile"),
        ("table wythoff --to 10^9", 3, "of memory"),
        ("table 'game g(n); move (2**n) if n >= 2' --to 2 --format csv", 3, "1,0\n2,\n"),
        ("plot nim --to 3 -o nim.jpg", 2, ".png or .svg"),
        ("plot golden-nugget --to 3 --values -o a.png", 2, "--outcomes"),
        ("play nim 10^30", 3, "too large to play"),
    ];
    for (line, status, words) in cases {
        let (found, text) = run(folder.path(), line, "");
        assert!(found == status && text.contains(words), "{line}: status {found}\n{text}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_file_is_replaced_only_by_a_finished_result() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(run(folder.path(), "table nim --to 1 -o t.csv", "").0, 0);
    assert_eq!(run(folder.path(), "table nim --to 9 --where '1/(n - 5) < 9' -o t.csv", "").0, 2);
    assert_eq!(read("t.csv"), "n,value\n0,0\n1,1\n");

    let rules = "game g(n); move (n - 1)";
    fs::write(folder.path().join("g.game"), rules).unwrap();
    assert_eq!(run(folder.path(), "table g.game --to 1 -o ./g.game", "").0, 2);
    assert_eq!(read("g.game"), rules);
    fs::write(folder.path().join("g.svg"), rules).unwrap();
    for line in ["plot g.svg --to 9 -o ./g.svg", "plot nim --versus g.svg --to 9 -o g.svg"] {
        let (status, text) = run(folder.path(), line, "");
        assert!(status == 2 && text.contains("would replace the rules") && read("g.svg") == rules, "{line}: {text}");
    }
}

#[test]
fn any_name_of_a_coordinate_makes_a_sound_heading() {
    for (header, flags, heading) in [
        ("(value, value_); move (value - 1, value_)", "--format csv", "value_,value__,value\n"),
        ("(outcome); move (outcome - 1)", "--outcomes --json", r#"{"columns":["outcome_","outcome"]"#),
        ("(value); play scoring; move (value - 1)", "--format csv", "value_,left_stop,right_stop,value\n"),
        ("(α, Ω_1); move (α - 1, Ω_1)", "--format latex", r"\ensuremath{\alpha} $\backslash$ \ensuremath{\Omega}\_1 &"),
    ] {
        let (status, text) = run(Path::new("."), &format!("table 'game g{header}' --to 1 {flags}"), "");
        assert!(status == 0 && text.contains(heading), "{text}");
    }
}

#[test]
fn a_closed_pipe_ends_a_table_quietly() {
    for format in ["text", "csv", "json", "bfile", "npy", "latex"] {
        let mut child = start(Path::new("."), &format!("table subtraction --to 500000 --format {format}"));
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{format}: {output:?}");
    }
}

#[test]
fn a_program_can_play_in_json() {
    let (_, text) = run(Path::new("."), "play nim 2 --json", "take 3\ntake 2\n");
    let replies: Vec<serde_json::Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        replies[0]["stage"] == "move" && replies[1]["error"].is_string() && replies[2]["stage"] == "over",
        "{text}"
    );
}

#[test]
fn a_line_that_is_not_text_does_not_end_a_game() {
    let mut child = start(Path::new("."), "play nim 2");
    child.stdin.take().unwrap().write_all(b"\xff\ntake 2\n").unwrap();
    let text = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(text.contains("not UTF-8") && text.contains("You win!"), "{text}");
}

#[test]
fn a_game_can_be_undone_and_left_at_any_point() {
    let (status, text) = run(Path::new("."), "play subtraction:1..3 9", "undo\r\nTake 2\r\nundo\r\ntake 1\r\n");
    assert_eq!(status, 0);
    let said: Vec<&str> =
        text.lines().filter(|line| line.starts_with(['S', 'B']) || line.starts_with("You ")).collect();
    assert_eq!(
        said,
        ["Sorry, there is nothing to undo", "You take 2, leaving 7.", "Back to 9.", "You take 1, leaving 8."]
    );
}

#[test]
fn saved_tables_of_remoteness_and_genus_are_compared() {
    let folder = tempfile::tempdir().unwrap();
    for table in ["table wythoff --to 3 --remoteness", "table wythoff --to 3 --genus"] {
        assert_eq!(run(folder.path(), &format!("{table} --format csv -o saved.csv"), "").0, 0);
        let (status, text) = run(folder.path(), &format!("{table} --compare saved.csv"), "");
        assert!(status == 0 && text.contains("agree"), "{table}: {text}");
        assert_eq!(
            run(folder.path(), &format!("{table} --compare saved.csv").replace("wythoff", "wythoff:2"), "").0,
            1
        );
    }
}
