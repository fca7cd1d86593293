//! Requests in numbers, and what is remembered from one to the next.

use mexly::analyze::ProvedQuantity::{Outcomes, Values};
use mexly::invent::{Invention, Wanted};
use mexly::play::{Match, Stage};
use mexly::table::{Bounds, Extent, Table};
use mexly::{Context, Game, Player, RecentGames, Settings, Spec, Work, analyze, eval};

use crate::game;

/// The work that it now takes to prove the game.
fn work_to_prove(game: &Game) -> Work {
    let analysis = analyze::analyze(game, &Default::default(), &Context::default()).unwrap();
    assert_eq!(analysis.status, analyze::Status::Proved);
    analysis.tried.iter().fold(Work(0), |sum, tried| sum + tried.work)
}

#[test]
fn typed_words_come_to_the_same_bounds_as_numbers() {
    let (game, context) = (game("fibonacci-nim"), Context::default());
    let parsed = Bounds::parse(&game, Some("10^2"), &["limit = 1..5".into()], &context).unwrap();
    assert_eq!(parsed, Bounds::up_to([100]).with("limit", Extent::Range(1, 5)));
    let refusal = |bounds: Bounds| Table::new(&game, &bounds.into(), &context).err().unwrap().to_string();
    assert!(refusal(Bounds::default()).ends_with("add the bound 20, or give a range such as n=0..20"));
    assert!(refusal(parsed.clone().with("limit", Extent::Fixed(2))).contains("set twice"));
    assert!(refusal(parsed.with("n", Extent::Range(5, 1))).contains("the range 5..1 is empty"));
    assert!(refusal(Bounds::up_to([3]).with("limt", Extent::Fixed(2))).contains("did you mean limit?"));
    assert!(
        refusal(Bounds { coordinates: vec![("n".into(), Vec::new())], ..Bounds::default() }).contains("one number")
    );
}

#[test]
fn rules_are_invented_from_numbers() {
    let context = Context::default();
    let wanted = Wanted::from_positions(&[2, 5, 7, 10, 12].map(|heap| vec![heap]), None, false, &context).unwrap();
    let Ok(Invention::Rules { text, moves: 2 }) = wanted.invent(&context) else { panic!("1 and 4 are the moves") };
    assert!(text.contains("1, 4"), "{text}");
    for rows in [vec![], vec![vec![]], vec![vec![1], vec![1, 2]], vec![vec![1; 5]]] {
        assert!(Wanted::from_positions(&rows, None, false, &context).is_err());
    }
}

#[test]
fn moves_and_blocks_are_given_as_positions() {
    let (game, context) = (game("blocking-wythoff:k=2"), Context::default());
    let at = |x: u32, y| game.position([x, y], &context).unwrap();
    let play = Match { game: &game, person: Player::Left };
    let turn = play.start(at(4, 3), false, &context).unwrap().turn;
    // The engine has blocked the first, and the second is no option.
    assert!([at(1, 0), at(1, 1)].iter().all(|to| play.move_to(&turn, to, &context).is_err()));
    assert!(play.block(&turn, &[], &context).is_err());
    let reply = play.move_to(&turn, &at(2, 1), &context).unwrap();
    assert_eq!(reply.stage, Stage::Block);
    assert!(play.block(&reply.turn, &[at(0, 1), at(1, 1)], &context).is_err());
    let (blocked, typed) = (play.block(&reply.turn, &[at(0, 1)], &context), play.respond(&reply.turn, "0 1", &context));
    assert_eq!(blocked.unwrap().lines, typed.unwrap().lines);
}

#[test]
fn each_order_of_a_sum_keeps_its_own_score() {
    let game = game("game cut(n); play scoring; move (k) + (n - k) score k for k in 1..n - 1");
    let (play, context) = (Match { game: &game, person: Player::Left }, Context::default());
    let turn = play.start(game.position([3], &context).unwrap(), false, &context).unwrap().turn;
    let choices = play.choices(&turn, &context).unwrap();
    let said = choices.iter().map(|choice| play.move_to(&turn, &choice.to, &context).unwrap().lines.remove(0));
    assert_eq!(Vec::from_iter(said), ["You move to 1 + 2, and score 1.", "You move to 2 + 1, and score 2."]);
}

#[test]
fn the_last_few_games_keep_their_proofs() {
    let games = RecentGames::default();
    let open = |name: &str, no_theorems| {
        games.open(Spec::parse(name).unwrap(), Settings { no_theorems, misere: false }, &Context::default()).unwrap()
    };
    let first = work_to_prove(&open("0.16", false));
    assert!(work_to_prove(&open("0.16", false)) < first / 100);
    assert_eq!(work_to_prove(&open("0.16", true)), first);
    (1..=4).for_each(|amount| drop(open(&format!("subtraction:{amount}"), false)));
    assert_eq!(work_to_prove(&open("0.16", false)), first);
}

#[test]
fn play_and_the_calculator_leave_their_proof_with_the_game() {
    let (context, name) = (Context::default(), "game g(n); move (n - 4**i) for i in 0..");
    // Play proves the outcomes, and the calculator the values.
    let spent = |game: &Game, about| {
        let request = analyze::Request { about: Some(about), ..Default::default() };
        analyze::analyze(game, &request, &context).unwrap().tried.iter().fold(Work(0), |sum, tried| sum + tried.work)
    };
    let (played, calculated) = (game(name), game(name));
    let start = played.position([10u128.pow(30)], &context).unwrap();
    Match { game: &played, person: Player::Left }.start(start, true, &context).unwrap();
    assert!(spent(&played, Outcomes) < spent(&game(name), Outcomes) / 100);

    let own = calculated.clone();
    let open_game = std::sync::Arc::new(move |_: &str, _, _: &Context| Ok(own.clone()));
    eval::calculator(eval::CalculatorSettings { open_game, ..Default::default() })
        .evaluate("subtraction(10^30)", &context)
        .unwrap();
    assert!(spent(&calculated, Values) < spent(&game(name), Values) / 100);
}

#[test]
fn only_groups_of_three_digits_are_taken_for_thousands() {
    let (game, context) = (game("kayles"), Context::default());
    let refusal = |to| {
        let bounds = Bounds::parse(&game, Some(to), &[], &context).unwrap();
        Table::new(&game, &bounds.into(), &context).err().unwrap().to_string()
    };
    assert!(refusal("5,256").contains("5256"));
    assert!(!refusal("5,2^8").contains("5256"));
}
