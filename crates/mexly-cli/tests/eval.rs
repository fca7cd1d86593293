//! `eval`, as a user runs it.

use std::io::{Seek, Write};
use std::process::Command;

/// The exit status and standard output, then standard error.
fn eval(arguments: &[&str], script: &[u8]) -> ((i32, String), String) {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(script).and_then(|()| input.rewind()).unwrap();
    let done = Command::new(env!("CARGO_BIN_EXE_mexly")).arg("eval").args(arguments).stdin(input).output().unwrap();
    let [out, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    ((done.status.code().unwrap(), out), errors)
}

#[test]
fn a_script_gets_one_line_for_each_and_outlives_a_bad_one() {
    for end in ["\n", "\r\n", "\r"] {
        let script = ["\u{feff}x = {2|0} # hot", "", "y", "-1", "x + x"].join(end);
        let (result, errors) = eval(&[], script.as_bytes());
        assert_eq!(result, (2, "{2|0}\n\nerror: there is no variable called y\n-1\n2\n".to_owned()));
        assert!(errors.contains("input:3:1"), "{errors}");
    }
    assert_eq!(eval(&[], b"\xff\n*\n").0, (2, "error: a value is expected here\n*\n".to_owned()));
}

#[test]
fn one_expression_has_the_usual_flags_and_statuses() {
    for (arguments, status, out) in [
        (&["-1^*", "--json"][..], 0, "{\"input\":\"-1^*\",\"result\":\"-1^*\",\"error\":null}\n"),
        (&["1/2", "+", "-1"], 0, "-1/2\n"),
        (&["1/3", "--scoring"], 0, "1/3\n"),
        (&["1/3"], 2, ""),
        (&["*2 + *2", "--misere"], 0, "*2_2\n"),
        (&["golden_nugget(10^100)"], 3, ""),
        (&["domineering(8x8)", "--time-limit", "0.05"], 3, ""),
        (&["domineering(8x8)", "--memory-limit", "200kB"], 3, ""),
    ] {
        assert_eq!(eval(arguments, b"").0, (status, out.to_owned()), "{arguments:?}");
    }
}

#[test]
fn a_rules_file_is_a_game_in_quotes() {
    let mut file = tempfile::Builder::new().suffix(".game").tempfile().unwrap();
    file.write_all(b"game g(n); param k = 1; left (n - k); right (n - 2)").unwrap();
    let line = format!("\"{}:k=3\"(2)", file.path().display());
    assert_eq!(eval(&[&line], b"").0, (0, "-1\n".to_owned()));
}
