//! Tables in LaTeX compile, fit the page and lose no entry.

use std::fs;
use std::process::Command;

fn table(line: &str, format: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexly"));
    let output = command.arg("table").args(shlex::split(line).unwrap()).args(["--format", format]).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_parts_of_a_large_grid_hold_every_cell_once() {
    let (latex, mut columns, mut cells) = (table("wythoff --to 70,45", "latex"), Vec::new(), Vec::new());
    for line in latex.lines().filter_map(|line| line.strip_suffix(r" \\")) {
        let fields = Vec::from_iter(line.split(" & "));
        match fields[0].parse::<u32>() {
            Ok(x) => cells.extend(columns.iter().zip(&fields[1..]).map(|(&y, value)| (x, y, value.to_string()))),
            Err(_) => columns = fields[1..].iter().map(|y| y.parse::<u32>().unwrap()).collect(),
        }
    }
    cells.sort();
    let rows = String::from_iter(cells.iter().map(|(x, y, value)| format!("{x},{y},{value}\n")));
    assert_eq!(format!("x,y,value\n{rows}"), table("wythoff --to 70,45", "csv"));
}

#[test]
fn a_long_value_breaks_only_between_options() {
    let latex = table("cumulative-subtraction --to 14 --canonical", "latex");
    let lines = Vec::from_iter(latex.lines());
    let broken = Vec::from_iter(lines.windows(2).filter(|pair| pair[1].starts_with(" & ")).map(|pair| pair[0]));
    assert!(
        !broken.is_empty() && broken.iter().all(|line| line.ends_with(r",$ \\") || line.ends_with(r"\mid$ \\")),
        "{latex}"
    );
}

#[test]
#[ignore = "needs pdflatex"]
fn every_layout_compiles_and_fits_the_page() {
    let long = "W".repeat(150);
    let lines = [
        "kayles --to 100",
        "kayles --to 5",
        "kayles n=1..5 --p-positions",
        "wythoff --to 30",
        "wythoff --to 70,120",
        "wythoff --to 60 --outcomes",
        "wythoff --to 300 --p-positions",
        "wythoff x=1 y=2",
        "nim n=999990..1000030",
        "fibonacci-nim --to 40",
        "golden-nugget --to 60",
        "golden-nugget --to 90 --reduced",
        "partizan-subtraction:left=1,4:right=2,3,6 --to 40",
        "kayles --to 40 --canonical",
        "'game g(x, y); left (x - k, y) for k in {1, 2}; right (x, y - 1); right (x - 3, y)' --to 9",
        "'game g(n); left (n - 2); right (n - 1) if n % 2 == 1; left (n - 1) if n % 2 == 0' --to 80",
        "cumulative-subtraction --to 70",
        "cumulative-subtraction --to 12 --canonical",
        "'game g(n); play scoring; move (n - 1) score 10^300' --to 9",
        "'game g(x, y); require x != y; move (x - 1, y)' --to 40",
        "'game g(h[]); move (take(h, i, 1)) for i in 1..len(h)' h=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0..6,0..6",
        "'game g(Жуки, größe_þ); move (Жуки - 1, größe_þ)' --to 40",
        "'game g(α, 堆的大小, _); move (α - 1, 堆的大小, _)' --to 3",
        &format!("'game g({long}, m{long}); move ({long} - 1, m{long})' --to 40"),
    ];
    let body = String::from_iter(lines.iter().map(|line| table(line, "latex") + "\n"));
    for size in ["10pt", "12pt"] {
        let folder = tempfile::tempdir().unwrap();
        let document = format!(
            "\\documentclass[{size}]{{article}}\\usepackage{{amsmath}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
        );
        fs::write(folder.path().join("tables.tex"), document).unwrap();
        let mut command = Command::new("pdflatex");
        let output = command.args(["-halt-on-error", "tables.tex"]).current_dir(folder.path()).output().unwrap();
        let log = String::from_utf8_lossy(&fs::read(folder.path().join("tables.log")).unwrap()).into_owned();
        assert!(output.status.success() && !log.contains("Overfull") && !log.contains("Missing character"), "{log}");
    }
}
