//! Outputs lose nothing, and signals end the process wherever it waits.
#![cfg(unix)]

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const RULES: &str = "game g(n); move (n - 1)";

/// Every way to write a file, with `@` for its name.
const WRITERS: [&str; 7] = [
    "table g.game --to 3 -o @",
    "table g.game --to 3 --checkpoint @",
    "analyze g.game --certificate @",
    "analyze g.game --checkpoint @",
    "plot g.game --to 3 -o @",
    "sweep g.game a=1 --solve {a} -o @",
    "invent --p-positions p.txt -o @",
];

/// A scratch folder with `g.game` and `p.txt`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.0.path().join("g.game"), RULES).unwrap();
        fs::write(folder.0.path().join("p.txt"), "0\n2\n").unwrap();
        folder
    }

    /// The shell runs `setup` and then becomes mexly.
    fn start(&self, setup: &str, line: &str) -> Child {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{setup}\nexec \"$0\" {line}"), env!("CARGO_BIN_EXE_mexly")]);
        command.current_dir(self.0.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    /// The exit status, and standard output followed by standard error.
    fn run(&self, setup: &str, line: &str) -> (i32, String) {
        let output = self.start(setup, line).wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    fn has_hidden_file(&self) -> bool {
        fs::read_dir(self.0.path()).unwrap().any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with('.'))
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

/// Leaves the child's pipes open, so that only the signal can end it.
fn stop(child: &mut Child) -> Option<i32> {
    signal(child, "TERM");
    wait_until(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

#[test]
fn no_output_replaces_an_input_by_any_of_its_names() {
    for writer in WRITERS {
        let input = if writer.contains("p.txt") { "p.txt" } else { "g.game" };
        for link in ["ln", "ln -s"] {
            let folder = Folder::new();
            let before = folder.read(input);
            let (status, text) = folder.run(&format!("{link} {input} out.svg"), &writer.replace('@', "out.svg"));
            assert!(status == 2 && text.contains("would replace the"), "{link}, {writer}: {text}");
            assert_eq!([folder.read(input), folder.read("out.svg")], [before.as_str(); 2]);
        }
    }
    for line in [
        "table nim --to 3 --compare p.txt -o ./p.txt",
        "table nim --to 3 --compare p.txt --checkpoint p.txt",
        "table nim --to 3 --checkpoint new -o ./new",
        "analyze wythoff --certificate new --walnut new",
        "analyze wythoff --certificate new > new",
        "sweep 'g{a}.game' a=1 --solve 3 -o g1.game",
        "plot --tree '\"p.svg\"(3)' -o p.svg",
    ] {
        let (status, text) = Folder::new().run("cp g.game g1.game; cp g.game p.svg", line);
        assert!(status == 2 && text.contains("would replace the"), "{line}: {text}");
    }
}

#[test]
fn a_protected_file_is_refused_and_a_dangling_link_is_written_through() {
    for writer in WRITERS {
        let (folder, line) = (Folder::new(), writer.replace('@', "out.svg"));
        let (status, text) = folder.run("touch out.svg; chmod 444 out.svg", &line);
        assert!(status == 2 && text.contains("write-protected") && folder.read("out.svg").is_empty(), "{line}: {text}");
        // This analysis has no table to save.
        if writer != WRITERS[3] {
            let (status, text) = folder.run("rm -f out.svg; mkdir far; ln -s far/new out.svg", &line);
            assert!(status == 0 && !folder.read("far/new").is_empty(), "{line}: {text}");
            assert!(folder.0.path().join("out.svg").is_symlink() && !folder.has_hidden_file());
        }
    }
}

/// After the work, its result would be printed first.
#[test]
fn an_output_is_refused_before_the_work() {
    let protect = "mkdir -p 'w/Command Files'; touch 'w/Command Files/mexly.txt'; chmod 444 w/*/*";
    for line in ["--certificate missing/proof.json", "--certificate w", "--walnut p.txt/w", "--walnut w"] {
        let (status, text) = Folder::new().run(protect, &format!("analyze 0.6 --time-limit 100 {line}"));
        assert!(status == 2 && text.starts_with("error: "), "{line}: {text}");
    }
}

#[test]
fn a_stream_is_added_to() {
    for writer in ["table nim --to 2 -o @", WRITERS[2], WRITERS[5], WRITERS[6]] {
        let folder = Folder::new();
        folder.run("", &writer.replace('@', "plain"));
        let mut streams = vec![("/dev/stdout", ">> log"), ("/dev/fd/3", "3>> log"), ("/dev/stderr", "2>> log")];
        streams.extend(cfg!(target_os = "linux").then_some(("/proc/self/fd/4", "4>> log")));
        let lines = streams.iter().map(|(name, redirection)| format!("{} {redirection}", writer.replace('@', name)));
        let redirected = ("exec > log; echo earlier", writer.replace('@', "-"));
        for (setup, line) in lines.map(|line| ("echo earlier > log", line)).chain([redirected]) {
            assert_eq!(folder.run(setup, &line).0, 0, "{line}");
            assert!(folder.read("log").starts_with(&format!("earlier\n{}", folder.read("plain"))), "{line}");
        }
    }
}

#[test]
fn a_signal_ends_a_wait_for_input() {
    for (line, input) in [("eval", "1\n"), ("play nim 9 --json", "")] {
        let folder = Folder::new();
        let mut child = folder.start("", line);
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(stop(&mut child), Some(130), "{line}");
    }
    for line in ["table pipe.game --to 3 --checkpoint run.ckpt", "table nim --to 3 --compare pipe.game -o out"] {
        let folder = Folder::new();
        let mut child = folder.start("mkfifo pipe.game", line);
        wait_until(|| folder.0.path().join("pipe.game").exists());
        // This returns once mexly has the other end open.
        let _writer = fs::File::options().write(true).open(folder.0.path().join("pipe.game")).unwrap();
        assert!(stop(&mut child) == Some(130) && !folder.has_hidden_file(), "{line}");
    }
}

#[test]
fn a_signal_ends_a_wait_for_the_reader_and_the_work_is_saved() {
    for flags in ["", "--checkpoint run.ckpt", "--checkpoint run.ckpt -o /dev/stdout"] {
        let folder = Folder::new();
        let mut child = folder.start("", &format!("table euclid --to 600 --format csv {flags}"));
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(Duration::from_millis(300));
        assert!(stop(&mut child) == Some(130) && !folder.has_hidden_file(), "{flags}");
        assert_eq!(folder.0.path().join("run.ckpt").exists(), !flags.is_empty());
    }
}

#[test]
fn a_run_under_nohup_survives_a_hangup() {
    let folder = Folder::new();
    let mut child = folder.start("trap '' HUP", "table nim --to 3 --compare /dev/stdin -o out");
    wait_until(|| folder.has_hidden_file());
    signal(&child, "HUP");
    std::thread::sleep(Duration::from_millis(1000));
    child.stdin.take().unwrap().write_all(b"0 1 2").unwrap();
    assert!(child.wait().unwrap().success() && folder.read("out").contains("All terms agree"));
}

#[test]
fn a_sweep_reads_each_games_file_and_fails_if_every_game_does() {
    let folder = Folder::new();
    let (status, text) = folder.run("cp g.game g1.game", "sweep 'g{a}.game' a=1..2 --solve 3");
    assert!(status == 0 && text.contains(r#""outcome":"N""#) && text.contains("cannot read g2.game"), "{text}");
    for _ in 0..2 {
        assert_eq!(folder.run("", "sweep 'g{a}.game' a=2..3 --solve 3 -o rows.csv").0, 2);
    }
    let line = "sweep 'g{a}.game' a=1..2 --solve 3 -o rows.csv";
    assert!(folder.run("cp g.game g2.game", line).1.contains("1 were tried again"));
    assert_eq!(folder.read("rows.csv").matches(",N,").count(), 2);
    assert!(folder.run("echo '; move (n - 2)' >> g2.game", line).1.contains("not a row of this sweep"));
    assert_eq!(
        folder.run("", "sweep 'subtraction:{a}' a=1 --summary --to 10^6 --where 'value > n' --time-limit 1e-9").0,
        3
    );
}

#[test]
fn many_threads_take_no_memory_from_a_game() {
    let (status, text) = Folder::new().run("", "sweep wythoff a=1 --summary --to 13000 --threads 64");
    assert!(status == 0 && text.contains(r#""basis":"search","error":null"#), "{text}");
}

#[test]
fn every_count_is_read_as_a_bound_is() {
    for line in [
        "table nim --to 1 --heaps @ --threads @ --time-limit @ --memory-limit @*10^6",
        "table nim --to 1 --format bfile --offset @ --checkpoint run.ckpt --checkpoint-every @",
        "plot nim --to 200 --fold @ --size @ -o a.svg",
        "plot wythoff --versus wythoff --to 200 --shift @,@ -o a.svg",
        "sequence --terms @",
        "sequence --layer @/50",
        "hanoi 9 --puzzle --moves @",
        "analyze n-heap-wythoff --layers @/100 --heaps @-97",
        "sweep nim a=1..3 --solve {a} --shard 1/@",
    ] {
        let folder = Folder::new();
        let [plain, others @ ..] =
            ["100", "1e2", "10^2", "1_00"].map(|count| folder.run("set -f", &line.replace('@', count)));
        assert!(plain.0 == 0 && others.iter().all(|other| *other == plain), "{line}: {plain:?}");
    }
}
