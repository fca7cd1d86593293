//! What a game remembers of its searches, and forms that come from a strategy of the caller's own.

use std::sync::Arc;

use fastrand::Rng;
use mexly::engine::{Attempt, Cost, FormQuery, FoundForm, Offer, Offers, STRATEGIES, Session, Strategy};
use mexly::rules::Rules;
use mexly::{Answer, Basis, Context, Game, Need, Question, Work};

use crate::{game, position};

/// Its ending stops a whole sum, so only the plain solver takes it.
const MISERE_KAYLES: &str =
    "game g(n); play misere; lose if n == 1000; move (a) + (n - k - a) for k in {1, 2}, a in 0..n - k";

fn with_work(game: &Game, text: &str, context: &Context) -> (Answer, Work) {
    let context = context.clone().with_work_limit(Work::seconds(1000));
    (game.solve(&position(game, text), true, &context).unwrap(), context.work_spent())
}

#[test]
fn a_second_question_does_less_work() {
    for (spec, first, second) in [(MISERE_KAYLES, "18", "17"), ("domineering", "4x4", "..#./..#./..../....")] {
        let (remembering, context) = (game(spec), Context::default());
        with_work(&remembering, first, &context);
        let [(again, little), (fresh, much)] =
            [&remembering, &game(spec)].map(|game| with_work(game, second, &context));
        assert!(little * 4 < much, "{spec}: {little:?} and {much:?}");
        assert_eq!((again.solution.moves, again.value), (fresh.solution.moves, fresh.value));
    }
}

#[test]
fn a_search_is_forgotten_if_it_is_large_or_a_limit_stopped_it() {
    let (kayles, context) = (game(MISERE_KAYLES), Context::default());
    let (_, whole) = with_work(&kayles, "18", &context.clone().with_memory_limit(1_000_000));
    assert_eq!(with_work(&kayles, "18", &context).1, whole);
    assert!(kayles.solve(&position(&kayles, "30"), false, &context.clone().with_work_limit(whole)).is_err());
    assert_eq!(with_work(&kayles, "18", &context).1, whole);
}

#[test]
fn what_is_remembered_does_not_take_the_room_that_a_question_needs() {
    let (kayles, context) = (game(MISERE_KAYLES), Context::default());
    with_work(&kayles, "24", &context);
    let (small, sum) = (context.with_memory_limit(100_000), ["3"; 9].join(" + "));
    let [(again, more), (fresh, less)] = [&kayles, &game(MISERE_KAYLES)].map(|game| with_work(game, &sum, &small));
    assert!(again.solution.moves == fresh.solution.moves && more > less, "{more:?} and {less:?}");
}

#[test]
fn earlier_questions_change_no_answer() {
    let (mut random, context) = (Rng::with_seed(4), Context::default());
    for _ in 0..40 {
        let [a, b, c] = [(); 3].map(|()| random.u8(1..6));
        let play = ["play normal", "play misere", "block 1"][random.usize(..3)];
        let [first, second] = [["move", "move"], ["left", "right"]][random.usize(..2)];
        let back = if random.bool() { format!("; move (n + {c}) if n % 7 == {a}") } else { String::new() };
        let spec = format!("game g(n); {play}; {first} (n - {a}); {second} (n - k) for k in {{{b}, {c}}}{back}");
        let remembering = game(&spec);
        for _ in 0..6 {
            let text = Vec::from_iter((0..random.u8(1..3)).map(|_| random.u8(..14).to_string())).join(" + ");
            let [again, fresh] = [&remembering, &game(&spec)].map(|game| {
                with_work(game, &text, &context).0.json(game.ruleset(), &position(game, &text), &context).unwrap()
            });
            assert_eq!(again, fresh, "{spec} at {text}");
        }
    }
}

/// Where only Left can move, and takes one token, a heap is worth its size.
struct HeapsAreIntegers;

impl Strategy for HeapsAreIntegers {
    fn form<'a>(&'a self, _: &'a Session, query: FormQuery<'a, '_>) -> Offers<'a, FoundForm> {
        Ok(vec![Offer::new("Counting", Cost::FOREMOST, move |_, _| {
            let size: mexly::Int = query.position.parts.iter().map(|part| &part.position[0] * part.copies).sum();
            let value = Some(query.store.borrow_mut().0.number(size.into())?);
            Ok(Attempt::Done(FoundForm { value, basis: Basis::Theorem }))
        })])
    }
}

#[test]
fn a_strategy_for_forms_also_solves_positions() {
    let (rules, context) = (Arc::new(Rules::parse("game g(n); left (n - 1)").unwrap()), &Context::default());
    let session =
        Session::new(rules, [&HeapsAreIntegers as &dyn Strategy].into_iter().chain(STRATEGIES.iter().copied()));
    let (game, heap) = (session.ruleset(), "1000000000000000000000");
    let position = &game.parse_position(heap, context).unwrap();
    let answer = session.position(Question { game, position, need: Need::Usual, explain: false, context }).unwrap();
    assert_eq!((answer.basis, &*answer.value.unwrap().to_string()), (Basis::Theorem, heap));
    assert_eq!(answer.solution.moves.0.map(|moves| moves.len()), [1, 0]);
}
