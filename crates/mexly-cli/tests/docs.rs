//! Runs every `console` block of the README and the docs.
//!
//! A block holds lines `$ mexly ...`, each followed by what it prints, errors included. A line `...`
//! stands for any number of lines. `$ cat FILE` shows a file, and creates it if it does not exist.
//! The blocks of one page share a scratch folder that has `examples/`.
//! `DOCS=word` runs only the pages whose path contains the word.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each command of a page, with its line number and the lines that follow it.
fn examples(page: &str) -> Vec<(usize, &str, Vec<&str>)> {
    let mut examples: Vec<(usize, &str, Vec<&str>)> = Vec::new();
    let mut is_inside = false;
    for (index, line) in page.lines().enumerate() {
        if line.starts_with("```") {
            is_inside = line == "```console";
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| is_inside) {
            examples.push((index + 1, command, Vec::new()));
        } else if is_inside {
            examples.last_mut().expect("a console block starts with a command").2.push(line);
        }
    }
    examples
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => {
            found.first().is_some_and(|first| first.trim_end() == line.trim_end()) && matches(rest, &found[1..])
        }
    }
}

fn output_of(command: &str, shown: &[&str], folder: &Path) -> String {
    match &shlex::split(command).expect("the quotes are balanced")[..] {
        [program, name] if program == "cat" => {
            let path = folder.join(name);
            if !path.exists() {
                fs::write(&path, shown.join("\n") + "\n").unwrap();
            }
            fs::read_to_string(path).unwrap()
        }
        [program, arguments @ ..] if program == "mexly" => {
            let output = Command::new(env!("CARGO_BIN_EXE_mexly"))
                .args(arguments)
                .current_dir(folder)
                .stdin(Stdio::null())
                .output()
                .unwrap();
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        }
        _ => panic!("a console block can run only mexly and cat: {command}"),
    }
}

#[test]
fn the_examples_in_the_docs_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let wanted = std::env::var("DOCS").unwrap_or_default();
    let pages = files_under(&root.join("docs")).into_iter().chain([root.join("README.md")]);
    let (mut ran, mut faults) = (0, Vec::new());
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        if !name.contains(&wanted) {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        for file in files_under(&root.join("examples")) {
            let copy = folder.path().join(file.strip_prefix(&root).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
        for (line, command, mut expected) in examples(&fs::read_to_string(&path).unwrap()) {
            while expected.pop_if(|last| last.is_empty()).is_some() {}
            let found = output_of(command, &expected, folder.path());
            ran += 1;
            if !matches(&expected, &found.trim_end().lines().collect::<Vec<_>>()) {
                faults.push(format!(
                    "{name}:{line}: $ {command}\n{}",
                    found.lines().take(60).collect::<Vec<_>>().join("\n")
                ));
            }
        }
    }
    assert!(
        ran > 0 && faults.is_empty(),
        "{} of {ran} examples printed something else:\n\n{}",
        faults.len(),
        faults.join("\n\n")
    );
}
