//! Proves and checks the small games of a family of subtraction sets without compiling each.
//!
//! It gives the same rows as [`Sweep::row`], and declines every game about which it is unsure.

use std::time::Duration;

use mexly_check::periodic::{Measure, PeriodStatement, ShortChecker, ShortProof};
use mexly_context::Context;
use mexly_prove::periodic::{MOST_AMOUNTS, SubtractionSet};
use mexly_prove::statement::{MISERE_HEAP, Text, write_periodicity};
use mexly_rules::{Play, RulesFamily, RulesSource, SubtractionFamily, Unknowns};

use super::{Ask, Sweep, SweepRow};
use crate::analyze::{ProvedQuantity, Request, Status};
use crate::{Source, Spec, catalog};

/// A game that needs a longer table is worth the time that compiling it takes.
const MOST_HEAPS: usize = 1 << 15;

/// Limits that so short a table comes nowhere near.
const AMPLE_MEMORY: u64 = 4_000_000;
const AMPLE_TIME: Duration = Duration::from_millis(10);

/// One of the parts in which the rows of proved games differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blank {
    Variable(usize),
    Preperiod,
    Period,
    Statement,
}

/// Proves the games of one sweep. It keeps its memory from game to game, so each thread takes a clone.
#[derive(Clone)]
pub struct Shortcut {
    family: SubtractionFamily,
    heap: String,
    play: Play,
    about: ProvedQuantity,
    measure: Measure,
    amounts: Vec<usize>,
    numbers: Vec<u8>,
    checker: ShortChecker,
}

/// A game whose period the checker has accepted.
pub struct ProvedGame<'a> {
    member: &'a [i64],
    preperiod: usize,
    period: usize,
    heap: &'a str,
    play: Play,
    statement: &'a PeriodStatement,
}

impl Sweep {
    /// `None` unless the question is a plain analysis, and the rules show that every game is a subtraction set.
    pub fn shortcut(&self, context: &Context) -> Option<Shortcut> {
        let definition = &self.definition;
        let Ask::Analyze(Request { claim: None, heaps: None, about, .. }) = definition.ask else { return None };
        let is_ample =
            definition.memory_limit >= AMPLE_MEMORY && definition.time_limit.is_none_or(|it| it >= AMPLE_TIME);
        if !is_ample || !definition.files.is_empty() {
            return None;
        }
        let names = self.variables().to_vec();
        let spec = self.spec(&Vec::from_iter(names.iter().map(|name| format!("{{{name}}}")))).ok()?;
        let in_text = matches!(Spec::parse(&definition.game).ok()?.source, Source::Text { .. });
        let text = match spec.source {
            Source::Text { text, .. } => text,
            Source::Name(name) => match catalog::find(&name).ok()?.definition {
                catalog::Definition::Rules(text) => text.to_owned(),
                catalog::Definition::Native(_) => return None,
            },
        };
        let source = RulesSource { text, arguments: spec.arguments, misere: definition.misere, heaps: None };
        let unknowns = Unknowns { names, in_text };
        let family = RulesFamily::compile_braced(source, unknowns, "rules", &self.limited(context)).ok()?;
        let play = family.symbolic.play;
        let (about, measure) = match (about, play) {
            (None | Some(ProvedQuantity::Values), Play::Normal) => (ProvedQuantity::Values, Measure::Grundy),
            (None | Some(ProvedQuantity::Outcomes), _) => (ProvedQuantity::Outcomes, Measure::Outcome),
            _ => return None,
        };
        let (heap, family) = (family.symbolic.coordinates.first()?.name.clone(), SubtractionFamily::of(&family)?);
        let (amounts, numbers, checker) = Default::default();
        Some(Shortcut { family, heap, play, about, measure, amounts, numbers, checker })
    }
}

impl Shortcut {
    /// The row of every game that is proved here, with 1 in the `marked` blank and 0 in the others.
    pub fn sample_row(&self, sweep: &Sweep, marked: Option<Blank>) -> SweepRow {
        let digit = |blank| i64::from(Some(blank) == marked);
        let answer = serde_json::json!({
            "status": Status::Proved.name(),
            "about": self.about.name(),
            "kind": "periodic",
            "period": digit(Blank::Period).to_string(),
            "preperiod": digit(Blank::Preperiod).to_string(),
            "saltus": "0",
            "statement": digit(Blank::Statement).to_string(),
        });
        sweep.row_of(&Vec::from_iter((0..sweep.variables().len()).map(Blank::Variable).map(digit)), answer)
    }

    /// `None` leaves the game to [`Sweep::row`].
    pub fn prove<'a>(&'a mut self, member: &'a [i64], context: &Context) -> Option<ProvedGame<'a>> {
        let Self { family, amounts, numbers, checker, .. } = self;
        family.amounts(member, MOST_AMOUNTS, amounts, context)?;
        // A negative number is written in two ways, and so fills no one blank.
        if member.iter().any(|&number| number < 0) || *amounts.last()? >= MOST_HEAPS / 2 {
            return None;
        }
        let (play, measure) = (self.play, self.measure);
        let set = SubtractionSet { amounts, play, measure };
        let (preperiod, period) = set.find_period(MOST_HEAPS, numbers, |_| Ok(())).ok()??;
        let statement = checker.verify(ShortProof { amounts, play, measure, numbers, preperiod, period })?;
        Some(ProvedGame { member, preperiod, period, heap: &self.heap, play, statement })
    }
}

impl ProvedGame<'_> {
    /// Appends what fills a blank. Beside `line_break`, it has no quote, backslash or control character.
    #[inline]
    pub fn write(&self, blank: Blank, line_break: &str, text: &mut Vec<u8>) {
        let number = match blank {
            Blank::Variable(index) => self.member[index] as u64,
            Blank::Preperiod => self.preperiod as u64,
            Blank::Period => self.period as u64,
            Blank::Statement => {
                write_periodicity(self.statement, self.heap, line_break, text);
                if self.play == Play::Misere {
                    text.name(line_break).words(MISERE_HEAP);
                }
                return;
            }
        };
        text.number(number);
    }
}
