//! The library names settings and commands, and leaves their spelling to the front ends.

use std::fs;
use std::path::{Path, PathBuf};

use mexly::table::Bounds;
use mexly::{Context, Control, Message, Work, analyze, message};

use crate::game;

const FRONT_ENDS: [&str; 3] = ["mexly-cli", "mexly-py", "mexly-web"];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each line of the library's code, with its place.
fn library_lines() -> Vec<(String, String)> {
    let crates = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap().map(|entry| entry.unwrap().path());
    let library = crates.filter(|path| !FRONT_ENDS.iter().any(|name| path.ends_with(name)));
    let files = library.flat_map(|path| files_under(&path.join("src")));
    let lines = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).flat_map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with("//"));
        Vec::from_iter(code.map(|(line, number)| (format!("{}:{number}", path.display()), line.to_owned())))
    });
    lines.collect()
}

fn marked(_: Control) -> &'static str {
    "<control>"
}

#[test]
fn no_library_message_has_a_flag_or_a_command() {
    let has_flag = |line: &str| {
        let is_word = |rest: &str| rest.len() > 1 && rest.bytes().take(2).all(|byte| byte.is_ascii_lowercase());
        line.split("--").skip(1).any(is_word) || line.contains("`mexly ")
    };
    let lines = library_lines();
    let faults = Vec::from_iter(lines.iter().filter(|(_, line)| has_flag(line)));
    assert!(lines.len() > 10_000 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_control_that_a_template_names_exists() {
    let is_control = |name: &&str| {
        name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && name.chars().all(char::is_alphabetic)
    };
    let mut count = 0;
    for (place, line) in library_lines() {
        let braced = line.split('"').skip(1).step_by(2).flat_map(|text| text.split('{').skip(1));
        for name in braced.filter_map(|rest| Some(rest.split_once('}')?.0)).filter(is_control) {
            assert_eq!(Message::new(format!("{{{name}}}").leak(), &[]).spelled(marked), "<control>", "{place}");
            count += 1;
        }
    }
    assert!(count > 50, "{count}");
}

#[test]
fn only_the_template_is_spelled() {
    let typed = "{TimeLimit} {} the time limit";
    let message = message!("{} is {1|0}; raise {TimeLimit}. {Analyze} says {}", typed, 7);
    assert_eq!(&*message, format!("{typed} is {{1|0}}; raise the time limit. An analysis says 7"));
    assert_eq!(message.spelled(Control::words), &*message);
    assert_eq!(message.spelled(marked), format!("{typed} is {{1|0}}; raise <control>. <control> says 7"));

    let error = Bounds::parse(&game("nim"), None, &["{Bound}".into()], &Context::default()).unwrap_err();
    assert!(error.to_string().ends_with("write the bound {Bound} for a bound, or n={Bound} to set one coordinate"));
    assert!(error.spelled(marked).to_string().contains("write <control> {Bound} for a bound"));
}

#[test]
fn a_result_names_a_limit_in_the_words_of_its_context() {
    let said = |context: Context| {
        let context = context.with_work_limit(Work::millis(5));
        analyze::analyze(&game("0.6"), &Default::default(), &context).unwrap().to_string()
    };
    assert!(said(Context::default()).contains("(an ample time limit allows more)"));
    assert!(said(Context::default().with_spelling(marked)).contains("(<control> allows more)"));
}
