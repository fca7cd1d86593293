use mexly::catalog::Entry;
use mexly::engine::strategies::Published;
use mexly::play::{Match, Stage};
use mexly::rules::Argument;
use mexly::solve::search::Solver;
use mexly::table::{Bounds, Extent, Format, Reading, Table};
use mexly::{Basis, Context, Game, Outcome, Player, Settings};
use own_games::{POWERS, TOADS_AND_FROGS};

fn open(entry: &'static Entry, base: Option<u32>, misere: bool) -> Game {
    let arguments = Vec::from_iter(base.map(|base| Argument { name: None, value: base.to_string() }));
    Game::from_entry(entry, &arguments, Settings { misere, ..Settings::default() }, &Context::default()).unwrap()
}

#[test]
fn the_theorem_agrees_with_the_plain_solver() {
    let context = Context::default();
    for base in 2..=7 {
        let game = open(&POWERS, Some(base), false);
        let mut plain = Solver::new(game.ruleset());
        for text in (0..150).map(|heap| heap.to_string()).chain((0..40).map(|heap| format!("{heap} + 9 + 9 + 4"))) {
            let position = game.parse_position(&text, &context).unwrap();
            let (answer, truth) =
                (game.solve(&position, false, &context).unwrap(), plain.solve(&position, &context).unwrap());
            assert_eq!(answer.basis, Basis::Theorem);
            assert_eq!(
                (&answer.solution.grundy, answer.solution.outcome()),
                (&truth.grundy, truth.outcome()),
                "{base}: {text}"
            );
            let [found, expected] = [answer.solution, truth].map(|solution| {
                let mut moves = Vec::from_iter(solution.winning_moves(Player::Left).into_iter().cloned());
                moves.iter_mut().for_each(mexly::Sum::sort);
                std::collections::BTreeSet::from_iter(moves)
            });
            assert_eq!(found, expected, "{base}: {text}");
        }
    }
}

#[test]
fn the_theorem_keeps_out_of_misere_play() {
    let (game, context) = (open(&POWERS, None, true), Context::default());
    let answer = game.solve(&game.position([1], &context).unwrap(), false, &context).unwrap();
    assert_eq!((answer.basis, answer.solution.outcome()), (Basis::Search, Some(Outcome::P)));
}

#[test]
fn the_theorem_fills_far_rows() {
    // No automaton reads the powers of 1018, so no proof can take the theorem's place.
    let (game, context, mut csv) = (open(&POWERS, Some(1018), false), Context::default(), Vec::new());
    let first = 1019 * 10u64.pow(15) - 3;
    let table =
        Table::new(&game, &Bounds::default().with("n", Extent::Range(first, first + 6)).into(), &context).unwrap();
    let report = table.write(Format::Csv, &Reading::default(), &mut csv, &context).unwrap();
    let values =
        String::from_iter(String::from_utf8(csv).unwrap().lines().skip(1).flat_map(|line| line.chars().last()));
    assert_eq!((report.basis, &*values), (Basis::Theorem, "0120101"));
}

#[test]
fn any_game_takes_one_more_strategy() {
    const PARITY: Published =
        Published(|question| question.by_grundy_values("Parity", |heap| &heap[0] % mexly::Int::from(2)));
    let context = Context::default();
    let game = Game::new("game odd(n); move (n - k) for k in {1, 3, 7}", Settings::default(), &context).unwrap();
    let position = game.position([101], &context).unwrap();
    assert_eq!(game.solve(&position, false, &context).unwrap().basis, Basis::Search);
    assert_eq!(game.with_strategy(&PARITY).solve(&position, false, &context).unwrap().method, "Parity");
}

#[test]
fn toads_and_frogs_has_the_values_that_its_moves_give() {
    let (game, context) = (open(&TOADS_AND_FROGS, None, false), Context::default());
    let value = |text| {
        game.solve(&game.parse_position(text, &context).unwrap(), false, &context).unwrap().value.unwrap().to_string()
    };
    assert_eq!(["T..", ".F", "T.F", "TF."].map(value), ["2", "-1", "*", "0"]);
    assert_eq!(["T...........", "T.. + .F"].map(value), ["11", "1"]);
    assert!(game.parse_position("T?F", &context).unwrap_err().to_string().contains("write T, F"));
}

#[test]
fn the_engine_wins_both_games_from_a_won_position() {
    let context = Context::default();
    for (entry, start) in [(&POWERS, "23"), (&TOADS_AND_FROGS, "T.F + T. + ..F")] {
        let game = open(entry, None, false);
        let play = Match { game: &game, person: Player::Left };
        let position = game.parse_position(start, &context).unwrap();
        let is_won = game.winner(&position, &context).unwrap().first[Player::Right] == mexly::Fate::Win;
        let mut reply = play.start(position, true, &context).unwrap();
        while reply.stage != Stage::Over {
            assert!(play.move_to(&reply.turn, &reply.turn.position, &context).is_err());
            let choice = play.choices(&reply.turn, &context).unwrap().remove(0);
            let typed =
                play.respond(&reply.turn, &format!("to {}", game.format_position(&choice.to)), &context).unwrap();
            reply = play.move_to(&reply.turn, &choice.to, &context).unwrap();
            assert_eq!(typed.turn, reply.turn);
        }
        assert!(is_won && reply.lines.last().unwrap().ends_with("I win."), "{start}: {:?}", reply.lines);
    }
}
