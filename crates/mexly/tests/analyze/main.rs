//! `analyze` from the rules alone: what it must prove, what it must never prove, and what the checker rejects.

mod bytes;
mod certificates;
mod claims;
mod explanations;
mod families;
mod for_all;
mod formulas;
mod general;
mod guesses;
mod heaps;
mod latex_reader;
mod layers;
mod limits;
mod never;
mod periods;
mod printers;
mod quotients;
mod random;
mod rising;
mod scales;
mod schedule;
mod starters;
mod statements;
mod sweeps;
mod walnut;

use std::time::Duration;

use fastrand::Rng;
use mexly::analyze::{Analysis, Claim, Request, analyze};
use mexly::{Context, Game, Result, Settings};

fn game(spec: &str) -> Game {
    Game::new(spec, Settings::default(), &Context::default()).unwrap()
}

fn analysis(spec: &str) -> Analysis {
    analyze(&game(spec), &Request::default(), &Context::default()).unwrap()
}

/// The statement without its hypotheses.
fn words(found: &Analysis) -> String {
    found.sentences().map(|all| all.statement).unwrap_or_default()
}

/// An empty text is a part that the claim lacks.
fn settle(spec: &str, [losing, value, restriction]: [&str; 3], context: &Context) -> Result<Analysis> {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let claim = Claim { losing: given(losing), value: given(value), restriction: given(restriction), grundy: None };
    analyze(&game(spec), &Request { claim: Some(claim), ..Request::default() }, context)
}

/// Forms of random formulas, in which `@` is a number, `?` a condition and `#` a digit.
struct Grammar<'a> {
    leaves: &'a [&'a str],
    numbers: &'a [&'a str],
    conditions: &'a [&'a str],
}

impl Grammar<'_> {
    /// Half of the parts are not bracketed, so that precedence decides what they mean.
    fn fill(&self, form: &str, depth: u32, rng: &mut Rng) -> String {
        let fill = |letter| {
            let forms = match letter {
                '#' => return rng.u32(1..10).to_string(),
                '@' if depth == 0 => self.leaves,
                '?' if depth == 0 => &["@ < @"][..],
                '@' => self.numbers,
                '?' => self.conditions,
                _ => return letter.to_string(),
            };
            let (form, depth) = (forms[rng.usize(..forms.len())], rng.u32(..depth.max(1)));
            let part = self.fill(form, depth, rng);
            if rng.bool() { part } else { format!("({part})") }
        };
        form.chars().map(fill).collect()
    }
}

fn within(milliseconds: u64) -> Context {
    Context::default().with_time_limit(Duration::from_millis(milliseconds)).with_threads(1)
}

fn subtraction(set: &str) -> String {
    format!("game g(n); move (n - k) for k in {set}")
}
