use fastrand::Rng;
use mexly::solve::values::Valuer;
use mexly::values::Forms;
use mexly::{Context, Player};

use crate::{ask, assert_as_plain_solver, game, position, solve};

fn random_picture(random: &mut Rng, rows: usize, columns: usize, marks: &[char]) -> Vec<Vec<char>> {
    (0..rows).map(|_| (0..columns).map(|_| marks[random.usize(..marks.len())]).collect()).collect()
}

fn written(picture: &[Vec<char>]) -> String {
    picture.iter().map(String::from_iter).collect::<Vec<_>>().join("/")
}

/// Domineering in the calculator's braces, straight from the rules.
fn spelled_out(picture: &mut [Vec<char>]) -> String {
    let sides = [(1, 0), (0, 1)].map(|(down, across)| {
        let mut options = Vec::new();
        for row in 0..picture.len() - down {
            for column in 0..picture[0].len() - across {
                if picture[row][column] == '.' && picture[row + down][column + across] == '.' {
                    (picture[row][column], picture[row + down][column + across]) = ('#', '#');
                    options.push(spelled_out(picture));
                    (picture[row][column], picture[row + down][column + across]) = ('.', '.');
                }
            }
        }
        options.join(",")
    });
    format!("{{{}}}", sides.join("|"))
}

#[test]
fn splitting_and_reflecting_change_no_domineering_value() {
    let (mut random, domineering) = (Rng::with_seed(1), game("domineering"));
    for round in 0..60 {
        let (rows, columns) = [(3, 4), (4, 3), (2, 5), (1, 7)][round % 4];
        let mut picture = random_picture(&mut random, rows, columns, &['.', '.', '#']);
        let text = written(&picture);
        let answer = solve(&domineering, &text);
        assert_eq!(answer.value.unwrap(), ask(&spelled_out(&mut picture)), "{text}");
        assert_as_plain_solver(&domineering, &position(&domineering, &text), &answer.solution);
        assert_eq!(domineering.format_position(&position(&domineering, &text)), text);
    }
}

/// The small boards are from Winning Ways.
#[test]
fn rectangles_have_their_published_values() {
    for (board, value) in [("2x2", "+-1"), ("2x3", "{2|-1/2}"), ("2x4", "Miny(2)"), ("3x3", "+-1"), ("4x5", "1")] {
        assert_eq!(ask(&format!("domineering({board})")), value);
    }
    assert_eq!(ask("[domineering(1x128), domineering(128x1), domineering(2x17) + domineering(17x2)]"), "[-64, 64, 0]");
}

#[test]
fn pictures_are_read_as_people_type_them() {
    let (domineering, context) = (game("domineering"), Context::default());
    for text in ["..#|...", "\"..x/...\"", "\u{feff}..X\r\n...\r\n\r\n", " ..# / ... "] {
        assert_eq!(position(&domineering, text), position(&domineering, "..#/..."), "{text}");
    }
    assert_eq!(position(&domineering, "2 X 3"), position(&domineering, ".../..."));
    for (text, cause) in [
        ("", "board is needed"),
        ("../...", "row 2"),
        (". . .", "no meaning"),
        ("0x4", "at least one row"),
        ("12x12", "128 cells"),
        ("99999999999999999999999x2", "128 cells"),
        (&".".repeat(129), "128 cells"),
    ] {
        let error = domineering.parse_position(text, &context).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn konane_boards_have_the_forms_of_their_rules() {
    for (board, form) in [
        ("scoring_konane(xo.)", "<1|E^0>"),
        ("diskonnect(xo.)", "<1|E^1>"),
        ("diskonnect(xo.o.)", "<2|E^2>"),
        ("diskonnect(.xo.)", "<1|-1>"),
        ("diskonnect(.o.o/.x.x/x..o)", "<E^-1|<<E^-2|<E^-2|-2>>|E^0>>"),
        ("diskonnect(x/o/.)", "<1|E^1>"),
    ] {
        assert_eq!(ask(board), form);
    }
    let answer = solve(&game("diskonnect"), ".o.o/.x.x/x..o");
    assert!(answer.value.is_none() && answer.details[0].key == "not_guaranteed");
}

/// The counts come from an independent program.
#[test]
fn a_few_diskonnect_boards_are_not_guaranteed() {
    let (diskonnect, mut valuer, mut forms) = (game("diskonnect"), Valuer::default(), Forms::new(&Context::default()));
    for (rows, columns, expected) in [(1, 8, 8), (3, 3, 16)] {
        let boards = (0..3usize.pow(rows * columns)).map(|board| {
            let mark = |cell| ['.', 'x', 'o'][board / 3usize.pow(cell) % 3];
            let picture: Vec<_> =
                (0..rows).map(|row| (0..columns).map(|column| mark(row * columns + column)).collect()).collect();
            position(&diskonnect, &written(&picture))
        });
        let all: Vec<_> =
            boards.map(|board| valuer.form(diskonnect.ruleset(), &board, &mut forms).unwrap().unwrap()).collect();
        assert_eq!(all.into_iter().filter(|&form| !forms.is_guaranteed(form)).count(), expected);
    }
}

#[test]
fn sums_of_konane_boards_are_solved_as_by_the_plain_solver() {
    let mut random = Rng::with_seed(2);
    for round in 0..80 {
        let game = game(["diskonnect", "scoring-konane"][round % 2]);
        let boards = [(3, 4), (1, 7)]
            .map(|(rows, columns)| written(&random_picture(&mut random, rows, columns, &['.', 'x', 'o'])));
        let (sum, answer) = (position(&game, &boards.join(" + ")), solve(&game, &boards.join(" + ")));
        assert_as_plain_solver(&game, &sum, &answer.solution);
        for best in Player::BOTH.iter().flat_map(|&player| &answer.solution.moves[player]) {
            assert!(game.ruleset().describe_move(&sum, &best.to).unwrap().contains("jump from row"));
        }
    }
}
