//! Remoteness against its definition.

use std::collections::BTreeMap;

use fastrand::Rng;
use mexly::rules::{Ending, Play, sum_options};
use mexly::solve::search::Remoteness;
use mexly::table::Column;
use mexly::{Context, Game, Player, Sum};

use crate::{entries, game, misere, position};

/// Settles the turns that play can reach from `roots`, day by day.
fn by_definition(game: &Game, roots: &[Sum]) -> impl Fn(&Sum, Player) -> Remoteness + use<> {
    let (ruleset, context) = (game.ruleset(), Context::default());
    let (conventions, mut graph, mut known) = (ruleset.conventions(), BTreeMap::new(), BTreeMap::new());
    let mut waiting = Vec::from_iter(roots.iter().flat_map(|root| [0, 1].map(|side| (root.clone(), side))));
    while let Some(turn) = waiting.pop() {
        let mover = Player::BOTH[turn.1];
        if graph.contains_key(&turn) {
            continue;
        }
        let ending = ruleset.ending(&turn.0.parts[0].position, &context).unwrap();
        if let Some(ending) = ending.filter(|&ending| ending != Ending::Exhausted) {
            let is_won = ending.is_win_for(mover, conventions.play);
            known.insert(turn, if is_won { Remoteness::Win(0) } else { Remoteness::Loss(0) });
            continue;
        }
        let options = sum_options(ruleset, &turn.0, mover, &context).unwrap();
        let options = Vec::from_iter(options.into_iter().map(|option| (option.to, 1 - turn.1)));
        waiting.extend(options.clone());
        graph.insert(turn, options);
    }
    let (block, is_misere) = (conventions.block as usize, conventions.play == Play::Misere);
    for day in 0.. {
        let earlier = known.clone();
        for (turn, options) in graph.iter().filter(|(turn, _)| !earlier.contains_key(*turn)) {
            let replies = || options.iter().filter_map(|option| earlier.get(option)).filter(|_| day > 0);
            let lost = replies().filter(|reply| matches!(reply, Remoteness::Loss(_))).count();
            let won = replies().count() - lost;
            if lost > block || is_misere && lost == options.len() {
                known.insert(turn.clone(), Remoteness::Win(day));
            } else if options.len() - won <= block && (won > 0 || !is_misere) {
                known.insert(turn.clone(), Remoteness::Loss(day));
            }
        }
        if day > 0 && known.len() == earlier.len() {
            break;
        }
    }
    move |sum, mover| known.get(&(sum.clone(), mover as usize)).copied().unwrap_or(Remoteness::Draw)
}

#[test]
fn random_rules_agree_with_the_definition() {
    let (mut rng, context, mut draws) = (Rng::with_seed(4), Context::default(), 0);
    for _ in 0..150 {
        let mut rules = "game g(x, y)".to_owned();
        for _ in 0..rng.usize(2..5) {
            let (a, b) = (rng.u8(1..4), rng.u8(0..4));
            let statements = [
                "move (x - k, y) for k in 1..".to_owned(),
                format!("move (x - {a}*k, y - {b}*k) for k in 1.."),
                format!("move (x, y - k) for k in {a}..{a} + 9"),
                format!("move (x - {a}, y + {b})"),
                format!("move (x, y + {a}) if y < 9 and x % 3 == {b}"),
                format!("require x != y + {a}"),
                format!("{} if x == {a} and y == {b}", ["win", "lose"][rng.usize(..2)]),
                format!("move (x - 1, y - {b})"),
                format!("left (x - {b}, y - {a})"),
            ];
            rules += &format!("; {}", statements[rng.usize(..statements.len())]);
        }
        rules += ["", "", "", "; block 1"][rng.usize(..4)];
        let game = if rng.bool() { game(&rules) } else { misere(&rules) };
        let roots = Vec::from_iter(entries(&game, 10, Column::Outcomes).into_iter().map(|(sum, _)| sum));
        let expected = by_definition(&game, &roots);
        for root in [&roots[rng.usize(..roots.len())], &roots[roots.len() - 1]] {
            let both = Player::BOTH.map(|mover| expected(root, mover));
            assert_eq!(game.remoteness(root, &context).unwrap().0, both, "{rules} at {root:?}");
        }
        if !game.ruleset().conventions().partizan {
            for (sum, entry) in entries(&game, 10, Column::Remoteness) {
                let moves = expected(&sum, Player::Left).moves();
                assert_eq!(entry, moves.map_or("D".into(), |moves| moves.to_string()), "{rules} at {sum:?}");
                draws += usize::from(moves.is_none());
            }
        }
    }
    assert!(draws > 0);
}

#[test]
fn sums_and_splits_agree_with_the_definition() {
    let cases =
        [("kayles", "6 + 3"), ("nim", "3 + 4 + 5"), ("game g(n); move (n - 2); move (n + 1) if n == 1", "5 + 4")];
    for (game, text) in cases.into_iter().flat_map(|(spec, text)| [(game(spec), text), (misere(spec), text)]) {
        let sum = position(&game, text);
        let expected = by_definition(&game, std::slice::from_ref(&sum))(&sum, Player::Left);
        assert_eq!(game.remoteness(&sum, &Context::default()).unwrap()[Player::Left], expected, "{text}");
    }
}

/// Its graph is infinite. Each number must follow from those of the two options.
#[test]
fn epsteins_game_is_settled() {
    let table = entries(&game(include_str!("../../../../examples/epstein.game")), 1000, Column::Remoteness);
    let moves = Vec::from_iter(table.iter().map(|(_, entry)| (entry != "D").then(|| entry.parse::<u32>().unwrap())));
    let lost = Vec::from_iter((0..=101).filter(|&n| moves[n].is_some_and(|moves| moves % 2 == 0)));
    assert_eq!(lost, [0, 5, 20, 29, 45, 80, 101]);
    for n in 1..=500usize {
        let options = [n - n.isqrt().pow(2), n + n.isqrt().pow(2)].map(|option| moves[option]);
        let quickest = options.into_iter().flatten().filter(|moves| moves % 2 == 0).min();
        let best = quickest.or(options[0].zip(options[1]).map(|(a, b)| a.max(b)));
        assert_eq!(moves[n], best.map(|moves| moves + 1), "{n}");
    }
}
