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

/// The first release cut this set off at its first member, and certified that the player to move always loses.
#[test]
fn a_stored_proof_of_a_false_theorem_is_rejected() {
    assert_eq!(status(Path::new("tests"), "check false-theorem.json"), 1);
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

fn printed(folder: &Path, line: &str) -> String {
    let output = command(folder, line).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_walnut_export_says_how_many_answers_to_expect() {
    let folder = tempfile::tempdir().unwrap();
    let said = printed(folder.path(), "analyze wythoff --outcomes --walnut out");
    let script = fs::read_to_string(folder.path().join("out/Command Files/mexly.txt")).unwrap();
    assert!(said.contains(&format!("TRUE {} times", script.matches("\neval ").count())), "{said}");
    assert!(!script.contains('#'), "{script}");
}

#[test]
#[ignore = "needs pdflatex"]
fn theorems_in_latex_compile_and_fit_the_page() {
    let (long_name, long_sum) = ("W".repeat(90), vec!["n/2"; 60].join(" - n/2 + "));
    let many = Vec::from_iter((0..300).map(|member| (7 * member).to_string())).join(", ");
    let questions = [
        "kayles".to_owned(),
        "0.156".into(),
        "nim --misere --heaps 3".into(),
        "n-heap-wythoff --heaps 2 --outcomes".into(),
        "blocking-wythoff:4 --outcomes --explain".into(),
        "'game g(h[]); move (take(h, i, k)) for i in 1..len(h), k in 1..' --heaps 2 --claim 'all(x == h[1] for x in h)'".into(),
        "nim --value '(0 if n == 0 else 1 if n % 2 == 1 and n < 3 else max(n, 1))'".into(),
        format!("nim --value '(0 if n == 0 else {})' --where 'n < 2'", long_sum[..123].replace("/2", "")),
        "subtraction:2.. --explain".into(),
        "subtraction:1,3,4 --misere".into(),
        "subtraction:2,4,7,19,50".into(),
        "subtraction:10^17,3*10^17".into(),
        "'game g(x, y); symmetric x, y; lose if x + y <= 3; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..' --outcomes".into(),
        "fibonacci-nim --outcomes".into(),
        "'game g(a, b, c); move (a - k, b + k, c) for k in 1..; move (a, b - 1, c - 2); move (a, b, c - 1)' --outcomes".into(),
        "blocking-wythoff:3 --outcomes".into(),
        "'game g(x, y); move (x - a, y - b) for (a, b) in {(1, 2), (3, 1), (2, 2)}' --outcomes".into(),
        "'game g(n); left (n - k) for k in {1, 5}; right (n - k) for k in {2, 3}'".into(),
        "'game g(n); play scoring; move (n - k) score k for k in {5, 7}'".into(),
        "'game g(куча_1); param größe = 3; param φ = 2; param 堆 = 1; move (куча_1 - k) for k in 堆..größe'".into(),
        "'game g(x_1, α); symmetric x_1, α; move (x_1 - k, α) for k in 1..; move (x_1 - k, α - k) for k in 1..' --outcomes".into(),
        "'game g(_); def G(a) = a; move (_ - k) for k in 1..; move (a) + (_ - a) for a in 1.._ - 1'".into(),
        format!("'game g({long_name}); move ({long_name} - k) for k in {{1, 4}}'"),
        format!("'game g(n); param big = {}; move (n - 1)' --value 'n % 2' --where 'n < 9'", "9".repeat(400)),
        format!("'game g(n); set many = {{{many}}}; move (n - 1)' --value 'n % 2' --where 'n in many'"),
        format!("'game g(n); move (n - 1)' --value 'n % 2' --where 'n < 3 and 2^({}) > 0'", &long_sum[..123]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let mut document = "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n".to_owned();
    for question in questions {
        let latex = printed(folder.path(), &format!("analyze {question} --latex --time-limit 100"));
        assert!(latex.starts_with("\\begin{flushleft}"), "{question}: {latex}");
        document += &latex;
    }
    fs::write(folder.path().join("all.tex"), document + "\\end{document}\n").unwrap();
    let mut pdflatex = Command::new("pdflatex");
    let run = pdflatex.args(["-interaction=nonstopmode", "all.tex"]).current_dir(&folder).output().unwrap();
    let log = String::from_utf8_lossy(&fs::read(folder.path().join("all.log")).unwrap()).into_owned();
    assert!(run.status.success() && !log.contains("Overfull") && !log.contains("Missing character"), "{log}");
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
