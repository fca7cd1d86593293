//! A statement names all that it takes for granted.

use mexly::analyze::{Analysis, Claim, Request, check_certificate};
use mexly::{Context, Game, Settings};

use crate::{analysis, game, settle};

/// In words, in JSON, from the certificate, and last in LaTeX.
fn forms(found: &Analysis) -> [String; 4] {
    let certificate = found.certificate().unwrap_or_else(|| panic!("{found}")).to_json();
    let ruling = check_certificate(&certificate, "test", &Context::default()).unwrap();
    let json = found.to_json()["statement"].as_str().unwrap().to_owned();
    [found.to_string(), json, ruling.to_string(), found.latex().unwrap()]
}

#[track_caller]
fn assert_says(found: &Analysis, words: &str, latex: &str) {
    for (form, wanted) in forms(found).iter().zip([words, words, words, latex]) {
        assert!(form.contains(wanted), "{form}");
    }
}

#[test]
fn every_parameter_is_given() {
    for (spec, words, latex) in [
        ("game g(n); param p = 7; move (n - k) for k in 1..p", "Here p = 7.", "Here $p = 7$."),
        ("subtraction:1,4", "Here amounts = {1, 4}.", r"$\textit{amounts} = \{1, 4\}$"),
        ("subtraction:2..", "Here amounts = 2...", r"$\textit{amounts} = \{2, 3, \dots\}$"),
        ("wythoff:a=1+1", "Here a = 2.", "$a = 2$"),
    ] {
        assert_says(&analysis(spec), words, latex);
    }
}

#[test]
fn the_helpers_that_a_claim_names_are_written_out() {
    let spec = "game g(n); set few = {0, 2}; def unused = 1; def r(m) = m % 5; def lost = r(n) in few # so\n\
                move (n - k) for k in {1, 4}";
    let found = settle(spec, ["lost", "", ""], &Context::default()).unwrap();
    let latex = "$\\textit{few} = \\{0, 2\\}$;\n$r(m) = m \\bmod 5$;\n$\\textit{lost} = r(n) \\in \\textit{few}$.";
    assert_says(&found, "Here few = {0, 2}; r(m) = m % 5; lost = r(n) in few.", latex);
}

#[test]
fn a_set_within_braces_is_a_union() {
    let spec = "game g(n); def near(a) = a..a + 1; def with_nine(s) = {s, 9}; move (n - 1)";
    let found = settle(spec, ["", "n % 2", "n in {with_nine(near(1)), 30}"], &Context::default()).unwrap();
    let latex = found.latex().unwrap().replace(r"\allowbreak", "");
    assert!(latex.contains(r"\cup \{30\}$") && latex.contains(r"s \cup \{9\}$"), "{latex}");
}

#[test]
fn a_theorem_in_latex_states_its_game() {
    let spec = "game g(x, y); set few = {1, 2}; symmetric x, y; require x + y != 9; lose if x == 7; win if y == 8; \
                move (x - k, y) for k in few if k <= y + 1";
    let game = Game::new(spec, Settings { misere: true, ..Settings::default() }, &Context::default()).unwrap();
    let claim =
        Claim { losing: Some("y == 1".into()), restriction: Some("x == 0 and y < 2".into()), ..Claim::default() };
    let request = Request { claim: Some(claim), ..Request::default() };
    let latex = mexly::analyze::analyze(&game, &request, &Context::default()).unwrap().latex().unwrap();
    for wanted in [
        r"$(x, y)$ of non-negative integers, subject to $x + y \ne 9$.",
        r"$(x - k, y)$, where $k \in \textit{few}$ and $k \le y + 1$.",
        "If $x = 7$, there is no move.\nOtherwise, if $y = 8$, play is over, and the player to move has lost.",
        "with $x, y$ in any other order",
        "cannot move wins",
        r"$\textit{few} = \{1, 2\}$",
    ] {
        assert!(latex.contains(wanted), "{wanted}\n{latex}");
    }
}

#[test]
fn misere_play_is_stated() {
    for (spec, remark) in [("nim", "Play is misere, and this is about one heap"), ("wythoff", "Play is misere.")] {
        let game = Game::new(spec, Settings { misere: true, ..Settings::default() }, &Context::default()).unwrap();
        let found = mexly::analyze::analyze(&game, &Request::default(), &Context::default()).unwrap();
        assert!(forms(&found).iter().all(|form| form.contains(remark)), "{found}");
    }
}

#[test]
fn the_users_names_are_not_taken_for_mexlys() {
    let spec = "game g(n); param phi = 2; move (n - 1)";
    let found = settle(spec, ["n % phi == 0", "", ""], &Context::default()).unwrap();
    assert_says(&found, "Here phi = 2.", r"$n \equiv 0 \pmod{\textit{phi}}$");

    let spec = "game g(x, y); param phi = 1; param n = 1; symmetric x, y; \
                move (x - k, y) for k in phi..; move (x - k, y - k) for k in n..";
    assert_says(&analysis(spec), "(floor(k*(1 + sqrt(5))/2),", r"\lfloor k \cdot (1 + \sqrt{5})/2\rfloor");

    let spec = "game g(n); def G(a) = 7; move (n - k) for k in 1..; move (a) + (n - a) for a in 1..n - 1";
    let latex = analysis(spec).latex().unwrap();
    assert!(latex.contains(r"$\mathcal{G}(n + 4) = \mathcal{G}(n) + 4$") && !latex.contains('7'), "{latex}");
}

#[test]
fn a_formula_that_is_found_keeps_its_floors() {
    assert_says(&analysis("subtraction:2.."), "is n/2.", r"is $\lfloor n/2\rfloor$.");
}

#[test]
fn the_basis_of_an_answer_is_one_short_line() {
    let game = game("game g(x, y); move (x - a, y - b) for (a, b) in {(1, 2), (3, 1), (0, 4)}; play misere");
    let context = Context::default().with_patience(true);
    let position = game.parse_position("10^30 10^29", &context).unwrap();
    let basis = game.solve(&position, false, &context).unwrap().method;
    assert!(basis.len() < 100 && basis.contains("by an automaton of"), "{basis}");
}
