use mexly_context::Context;

use crate::{GRUNDYS_GAME, assert_same, plain_values, recognise, splitting, values};

fn game(moves: &str) -> String {
    format!("game g(n); {moves}")
}

#[test]
fn all_spellings_of_a_game_have_one_shape() {
    let kayles = [
        "move (a) + (n - k - a) for k in {1, 2}, a in 0..n - k",
        "move (a) + (n - k - a) for k in 1..2, a in 0..",
        "move (n - k - a) + (a) for a in 0..n, k in 1..2 if 2*a <= n - k",
        "move (a) + (b) for a in 0..n, b in a..n if a + b == n - 1; move (a) + (b) for a in 0..n, b in 0..n if n == a + b + 2",
        "move (i - 1) + (n - i) for i in 1..n; move (i - 1) + (n - i - 1) for i in 1..n - 1",
        "lose if n == 0; move (n - 1); move (n - 2); move (a) + (b) for k in {1, 2}, a in 1..n/2, b in {n - k - a}",
    ];
    for moves in kayles {
        assert_eq!(splitting(&game(moves)), splitting("0.77"), "{moves}");
    }
    let grundy = [
        "move (a) + (n - a) for a in 1..(n - 1)/2",
        "move (a) + (n - a) for a in 1..n if a < n - a",
        "move (a) + (n - a) for a in 1..n/2 if n % 2 == 1 or a != n/2",
        "move (a) + (b) for a in 1..n, b in a + 1..n if a + b == n",
    ];
    for moves in grundy {
        assert_eq!(splitting(&game(moves)), splitting(GRUNDYS_GAME), "{moves}");
    }
}

#[test]
fn rules_that_only_look_regular_on_small_heaps_are_left_alone() {
    let split = "move (a) + (n - 1 - a) for a in 1..n - 2";
    for rest in [
        " if n != 100000",
        " if a != 100000",
        " if 3*a != n",
        " if 100*a <= 99*n",
        " if a % 1000 != 999",
        " if a*a != 10000*n",
        " if n % 2 == 0",
        " if a < 9",
        "; move (n/2) if n > 0",
        "; move (0) if n > 0",
        "; move (n - k) for k in 1..n/2",
        "; move (n - k) for k in squares",
        "; move (n + 1) if n == 3",
        "; move (1) + (1) + (n - 3)",
        "; lose if n == 100000",
        "; win if n == 3",
        "; require n != 3",
        "; play misere",
        "; left (n - 1)",
    ] {
        assert_eq!(recognise(&game(&format!("{split}{rest}"))), None, "{rest}");
    }
}

#[test]
fn laskers_nim_has_its_known_values() {
    let lasker = splitting(&game("move (n - k) for k in 1..; move (a) + (n - a) for a in 1..n - 1"));
    let known = |heap: u32| if heap == 0 { 0 } else { [heap - 1, heap, heap, heap + 1][heap as usize % 4] };
    let expected: Vec<u32> = (0..5000).map(known).collect();
    assert_same(&values(&lasker, 5000, &Context::default()).unwrap(), &expected, "Lasker's Nim");
}

#[test]
fn whatever_is_recognised_agrees_with_the_plain_solver() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut recognised = 0;
    for _ in 0..90 {
        let mut pick = |choices: &[&str]| random.choice(choices).unwrap().replace('#', &random.u8(0..5).to_string());
        let mut moves = Vec::new();
        for _ in 0..2 {
            let range = pick(&["1..n", "#..", "#..n/2", "1..(n - #)/2", "n/2 - #..n", "#..n - 3", "{1..#, 7..n}"]);
            let guard = pick(&[
                "",
                "",
                " if a != n - k - a",
                " if n > # + 6",
                " if n != # + 9",
                " if a != #",
                " if 2*a < n - #",
                " if a >= # and n - k - a >= 2",
                " if not (n < 12 and a == #)",
            ]);
            moves.push(format!("move (a) + (n - k - a) for k in {}, a in {range}{guard}", pick(&["{1 + #}", "1..2"])));
        }
        moves.truncate(if pick(&["one", "one", "two"]) == "one" { 1 } else { 2 });
        moves.push(pick(&[
            "move (n - 1 - #)",
            "move (0) if n == 1 + #",
            "move (n - k) for k in 1 + #..",
            "move (m) for m in #..n - 2",
            "move (n - k) for k in {1, 3, 7} if n > k + #",
            "lose if n <= #",
            "lose if n == 10 + #",
        ]));
        let game = game(&moves.join("; "));
        if let Some(splitting) = recognise(&game) {
            recognised += 1;
            assert_same(&values(&splitting, 130, &Context::default()).unwrap(), &plain_values(&game, 130), &game);
        }
    }
    assert!(recognised >= 35, "only {recognised} were recognised");
}
