//! What is printed of a theorem, in words and in LaTeX, is read back and compared with what was meant.

use std::collections::BTreeMap;

use fastrand::Rng;
use mexly::analyze::{Analysis, FullStatement, ProvedQuantity, Request, Status, analyze};
use mexly::check::{Proof, Statement};
use mexly::numbers::ostrowski::Numeration;
use mexly::rules::{Evaluator, Rules};
use mexly::solve::search::Solver;
use mexly::{Context, Int, Outcome, Position};

use crate::latex_reader::{Names, formulas, number};
use crate::{Grammar, analysis, game, settle};

const FORMULAS: Grammar<'_> = Grammar {
    leaves: &["n", "n", "p", "#", "-#", "half", "##"],
    numbers: &[
        "@ + @",
        "@ - @",
        "@*@",
        "#*@",
        "@*-#*-#",
        "@/#",
        "@/@",
        "@/-#",
        "@ % #",
        "@ % @",
        "@ xor @",
        "-@",
        "@^2",
        "2^2^(@ % 3)",
        "(@)**(@ % 3)",
        "abs(@)",
        "min(@, @)",
        "max(@, @, @)",
        "floor(@/#)",
        "floor(@*phi)",
        "floor(@/phi)",
        "floor(@*phi/# - @/#)",
        "floor((@ + sqrt(5))/#)",
        "floor(@*r^2 + half)",
        "floor(third(@*phi) + third(@))",
        "third(@)",
        "(@ if ? else @)",
        "bitor(@, @)",
        "bitand(@, @)",
        "valuation(@, 1#)",
        "sum(k*k/# - n for k in 1..#)",
    ],
    conditions: &[
        "@ < @",
        "@ != @",
        "@ <= @ < @",
        "@/# > phi",
        "@ >= @/# > r",
        "? and ?",
        "? or ?",
        "not ?",
        "@ % 30 in {#, ##, #..1#}",
        "@ % 30 not in #..2#",
        "@ % 30 in few",
        "(@) % # == #",
        "(@) % (@) != 0",
        "(@) % 3 == (@) % 3",
        "(@) % 7 in {#, #}",
        "(@) % 6 not in {0, #}",
        "@ in @..@",
        "any(k*k == @ for k in 1..#)",
        "all(k != @ for k in #..9 if k % 2 == 1)",
        "@ % 99 in ##..",
    ],
};

fn value_at(rules: &Rules, formula: &str, heap: u32) -> Option<Int> {
    let context = Context::default();
    let term = rules.compile_expression(formula, "test", &[], &context).ok()?.term;
    Evaluator::new(rules, &[heap.into()], &context).int(&term).ok()
}

/// The LaTeX after the rules of the game.
fn conclusion(found: &Analysis) -> String {
    found.latex().unwrap().split_once("\n\n").unwrap().1.to_owned()
}

/// Rules that define only what the sentence `Here ...` does.
fn rules_of(definitions: &str) -> Rules {
    let equations = definitions.strip_prefix("Here ").unwrap().strip_suffix('.').unwrap().split("; ");
    Rules::parse(&format!("game g(n); move (n - 1); def {}", Vec::from_iter(equations).join("; def "))).unwrap()
}

#[test]
fn random_formulas_mean_the_same_in_words_and_in_latex() {
    let spec = "game g(n); param p = -3; param r = (1 + sqrt(5))/4; set few = {0, 2, 4..12, 20}; \
                def half = n/2; def third(a) = a/3; play misere; move (n - 1)";
    let (game, mut rng, mut read) = (game(spec), Rng::with_seed(1), 0);
    let fixed = ["n/2", "n*-1*-1", "2^3^2", "-n^2", "-n % 3", "n - (p - 1)", "n/(2*p)", "2*n/3*5"].map(String::from);
    for formula in fixed.into_iter().chain((0..900).map(|_| FORMULAS.fill("@", 4, &mut rng))) {
        let heap = 2 * (read % 13) + 3;
        let Some(value) = value_at(game.rules().unwrap(), &formula, heap) else { continue };
        let claim = [&format!("({formula}) == {value}"), "", &format!("n == {heap}")];
        let found = settle(spec, claim, &Context::default()).unwrap();
        assert_eq!(found.status, Status::Proved, "{formula}: {found}");

        let sentences = found.sentences().unwrap();
        let stated = sentences.statement.split_once("exactly when ").unwrap().1.rsplit_once(" == ").unwrap().0;
        let definitions = sentences.definitions.as_deref().unwrap();
        assert_eq!(value_at(&rules_of(definitions), stated, heap), Some(value), "{found}");

        let (latex, mut names) = (conclusion(&found), Names::default());
        formulas(&latex).skip(2).for_each(|equation| names.define(equation));
        names.values.insert("n".into(), number(heap));
        assert_eq!(names.value(formulas(&latex).nth(1).unwrap()), number(1), "{formula}\n{latex}");
        read += 1;
    }
    assert!(read > 600, "{read}");
}

/// The Grundy value of each heap, or in misere play the letter of its outcome; and whether it is lost.
fn solved(rules: &Rules, heaps: u64) -> Vec<(String, bool)> {
    let mut solver = Solver::new(rules);
    let solve = |heap: u64| {
        let solution = solver.solve(&Position::from_iter([heap.into()]).into(), &Context::default()).unwrap();
        let loses = solution.outcome() == Some(Outcome::P);
        (solution.grundy.map_or(if loses { "P" } else { "N" }.into(), |value| value.to_string()), loses)
    };
    (0..heaps).map(solve).collect()
}

/// Such as `0, 2..5 or 7`.
fn numbers_in_words(list: &str) -> Vec<u64> {
    let run = |run: &str| {
        let (first, last) = run.split_once("..").unwrap_or((run, run));
        first.parse().unwrap()..=last.parse().unwrap()
    };
    list.replace(" or ", ", ").split(", ").flat_map(run).collect()
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    text.split_once(open)?.1.split(close).next()
}

fn loses_by_words(statement: &str, heap: u64) -> bool {
    let sentence = statement.lines().next().unwrap().trim_end_matches('.');
    let lists = |open: &str, close: &str, n| {
        between(sentence, open, close).is_some_and(|list| numbers_in_words(list).contains(&n))
    };
    let period = between(sentence, "n % ", " is").unwrap();
    let usually = lists(format!("% {period} is ").as_str(), ", except", heap % period.parse::<u64>().unwrap());
    usually && !lists(" win when n is ", ", and", heap) || lists("also lose when n is ", ", and", heap)
}

fn value_by_words(statement: &str, period: u64, heap: u64) -> String {
    let mut exceptions = statement.lines().nth(3).into_iter().flat_map(|line| line.split("G(").skip(1));
    let exception = exceptions.find(|entry| numbers_in_words(entry.split(')').next().unwrap()).contains(&heap));
    let mut cycle = between(statement, "G(n) is ", ".").unwrap().split(", ");
    let value = exception.map(|entry| entry.split("= ").nth(1).unwrap().trim_end_matches(['.', ',', ' ']));
    value.or(cycle.nth((heap % period) as usize)).unwrap().into()
}

/// The value that the LaTeX gives to each heap.
fn values_by_latex(latex: &str, heaps: u64) -> BTreeMap<u64, String> {
    let members = |list: &str| Names::default().list(list).into_iter().map(|n| u64::try_from(n.floor()).unwrap());
    let value = |text: &str| {
        text.rsplit('=').next().unwrap().replace(r"\mathcal", "").replace(|c: char| !c.is_alphanumeric(), "")
    };
    let latex = latex.replace(r"\allowbreak", "");
    let (usual, exceptions) = latex.split_once("except that").unwrap_or((&latex, ""));
    let mut values = BTreeMap::new();
    let cases = usual.split_once("For those $n$,").unwrap().1.replace(r"\begin{cases}", "");
    for case in cases.split(';').flat_map(|cases| cases.split(r"\\")) {
        let (shown, when) = case.split_once(r"& \text{if }").or(case.split_once("$ if $")).unwrap();
        let period: u64 = between(when, r"\pmod{", "}").unwrap().parse().unwrap();
        for remainder in members(between(when, r"\equiv", r"\pmod").unwrap()) {
            for heap in (remainder..heaps).step_by(period as usize) {
                assert_eq!(values.insert(heap, value(shown)), None, "{latex}");
            }
        }
    }
    for exception in exceptions.split(';').filter(|text| !text.is_empty()) {
        let parts = Vec::from_iter(formulas(exception));
        let heaps = parts.get(1).map_or(between(parts[0], "(", ")").unwrap(), |range| range.split_once('=').unwrap().1);
        values.extend(members(heaps).map(|heap| (heap, value(parts[0]))));
    }
    values
}

#[test]
fn the_lists_of_a_period_give_every_heap_its_value() {
    let (mut rng, mut with_dots, mut with_exceptions) = (Rng::with_seed(2), 0, 0);
    let sets = (0..150).map(|_| Vec::from_iter((0..rng.u32(1..5)).map(|_| rng.u32(1..22).to_string())).join(", "));
    for (set, turn) in ["1, 3, 4".to_owned()].into_iter().chain(sets).zip(0..) {
        let play = if turn % 2 == 0 { "misere" } else { "normal" };
        let spec = format!("game g(n); play {play}; move (n - k) for k in {{{set}}}");
        let (game, found) = (game(&spec), analysis(&spec));
        let Some(period) = found.period.filter(|found| found.preperiod <= 120 && found.period <= 100) else { continue };
        let (heaps, latex) = (period.preperiod + 2 * period.period, conclusion(&found));
        let by_latex = values_by_latex(&latex, heaps);
        for ((value, loses), heap) in solved(game.rules().unwrap(), heaps).into_iter().zip(0..) {
            assert_eq!(by_latex[&heap], value, "heap {heap}: {latex}");
            assert_eq!(loses_by_words(&crate::words(&found), heap), loses, "heap {heap}: {found}");
            if play == "normal" {
                assert_eq!(value_by_words(&crate::words(&found), period.period, heap), value, "heap {heap}: {found}");
            }
        }
        with_dots += u32::from(latex.contains(r"\dots"));
        with_exceptions += u32::from(period.preperiod > 0);
    }
    assert!(with_dots > 20 && with_exceptions > 10, "{with_dots}, {with_exceptions}");
}

#[test]
fn an_automaton_is_shown_by_its_first_positions_and_listed_in_the_explanation() {
    let spec = "game g(x, y); move (x - a, y - b) for (a, b) in {(1, 2), (3, 1), (2, 2)}";
    let (game, context) = (game(spec), Context::default().with_patience(true));
    let (rules, about) = (game.rules().unwrap(), ProvedQuantity::Outcomes);
    let found = analyze(&game, &Request { about: Some(about), ..Request::default() }, &context).unwrap();
    let Proof::Automatic(proof) = &found.certificate().unwrap().proof else { panic!("{found}") };
    assert_eq!(proof.numeration, "base 2");
    let statement = Statement::automatic(about, Numeration::BINARY, &proof.automaton, &Default::default()).unwrap();
    let statement = FullStatement::new(rules, statement).unwrap();
    let (words, states) = (statement.english().statement, &statement.transitions().unwrap()[1..]);
    let (mut solver, mut losing) = (Solver::new(rules), Vec::new());
    for (x, y) in (0..1024u32).flat_map(|x| (0..1024).map(move |y| (x, y))) {
        let step = |state: usize, place: u32| {
            let edge = [" 00 -> ", " 01 -> ", " 10 -> ", " 11 -> "][(2 * (x >> place & 1) + (y >> place & 1)) as usize];
            between(&states[state], edge, ",").map(|target| target.parse().unwrap())
        };
        let accepts = (0..10).rev().try_fold(0, step).is_some_and(|state| states[state].contains('*'));
        losing.extend(accepts.then_some((x.max(y), (x, y))));
        if x.max(y) < 32 {
            let outcome = solver.solve(&Position::from_iter([x, y].map(Int::from)).into(), &context).unwrap().outcome();
            assert_eq!(accepts, outcome == Some(Outcome::P), "({x}, {y})");
        }
    }
    losing.sort_unstable();
    let first = Vec::from_iter(losing[..12].iter().map(|(_, position)| format!("{position:?}"))).join(", ");
    for wanted in [format!("are {first}."), format!("below 1024 is {}.", losing.len()), "grows like N^2.".into()] {
        assert!(words.contains(&wanted) && !words.contains("->"), "{wanted}\n{words}");
    }
}

#[test]
fn a_choice_is_set_as_cases_and_alternatives_one_to_a_line() {
    let nim = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..";
    let latex = |claim| conclusion(&settle(nim, claim, &Context::default()).unwrap());
    let wanted = "\\mathcal{G}(x, y) = \\begin{cases}\n  y & \\text{if } x = 0, \\\\\n  \
                  0 & \\text{else, if } x = y, \\\\\n  x \\oplus y & \\text{otherwise.}\n\\end{cases}";
    assert!(latex(["", "y if x == 0 else 0 if x == y else x xor y", ""]).contains(wanted));
    let listed = latex(["x == y and x % 3 == 0 or x == y and x % 3 in {1, 2} or x + y == 0 and x < 1", "", ""]);
    for wanted in [r"(1) $x = y\text{ and }x \equiv 0 \pmod{3}$;", r"x \equiv 1, 2 \pmod{3}$;", r"(3) $x + y = 0"] {
        assert!(listed.contains(wanted), "{listed}");
    }
}

#[test]
fn latex_says_how_often_each_part_is_left_and_where_a_list_starts() {
    let latex = |spec, claim| settle(spec, [claim, "", ""], &Context::default()).unwrap().latex().unwrap();
    let copies = latex("game g(n); move 2*(n - 2) + (n - 1)", "n == 0 or n % 2 == 1");
    assert!(copies.contains("sum of $2$ copies of $n - 2$ and one copy of $n - 1$"), "{copies}");
    for claim in ["[0, 1][n % 2 + 1] == 0", "bits[n % 2 + 1] == 0"] {
        let listed = latex("game g(n); def bits = [0, 1]; move (n - 1)", claim);
        assert!(listed.contains("the entries of a list are numbered from 1"), "{listed}");
    }
}
