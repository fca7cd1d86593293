//! Proves and checks the small games of a family of subtraction sets without compiling each.
//!
//! It gives the same rows as [`Sweep::row`], and declines every game about which it is unsure.

use std::time::Duration;

use mexly_check::periodic::{Measure, Outline, ShortChecker, ShortProof, Text};
use mexly_context::Context;
use mexly_prove::periodic::{MOST_AMOUNTS, SubtractionSet};
use mexly_prove::statement::MISERE_HEAP;
use mexly_rules::{Play, RulesSource, SubtractionFamily, blank, blank_index};

use super::family::MOST_VARIABLES;
use super::{Ask, Row, Sweep};
use crate::analyze::{ProvedQuantity, Request, Status};
use crate::{Source, catalog};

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
    RulesSource,
}

/// Keeps its memory from game to game, so each thread takes a clone.
#[derive(Clone)]
pub struct Shortcut {
    family: SubtractionFamily,
    measure: Measure,
    form: Row,
    amounts: Vec<usize>,
    numbers: Vec<u8>,
    checker: ShortChecker,
}

/// A game whose period the checker has accepted.
pub struct Proved<'a> {
    member: &'a [i64],
    preperiod: usize,
    period: usize,
    heap: &'a str,
    play: Play,
    outline: &'a Outline,
}

impl Blank {
    const OTHERS: [Self; 3] = [Self::Preperiod, Self::Period, Self::RulesSource];

    /// The blank that a character of [`Shortcut::form`] stands for, if any.
    pub fn of(letter: char) -> Option<Self> {
        let index = blank_index(letter)?;
        index.checked_sub(MOST_VARIABLES).map_or(Some(Self::Variable(index)), |other| Self::OTHERS.get(other).copied())
    }
}

impl Sweep {
    /// `None` unless the question is a plain analysis, and the rules show that every game is a subtraction set.
    pub fn shortcut(&self, context: &Context) -> Option<Shortcut> {
        let definition = &self.definition;
        let Ask::Analyze(Request { claim: None, about, .. }) = definition.ask else { return None };
        let has_blanks = |text: &String| text.chars().any(|letter| blank_index(letter).is_some());
        if !definition.files.is_empty()
            || definition.memory_limit < AMPLE_MEMORY
            || definition.time_limit.is_some_and(|limit| limit < AMPLE_TIME)
            || definition.file_text.iter().chain([&definition.game]).any(has_blanks)
        {
            return None;
        }
        let blanks: Vec<String> = (0..self.variables().len()).map(|index| blank(index).into()).collect();
        let spec = self.spec(&blanks).ok()?;
        let text = match spec.source {
            Source::Text { text, .. } => text,
            Source::Name(name) => match catalog::find(&name).ok()?.definition {
                catalog::Definition::Rules(text) => text.to_owned(),
                catalog::Definition::Native(_) => return None,
            },
        };
        let statement = RulesSource { text, arguments: spec.arguments, misere: definition.misere };
        let family = SubtractionFamily::compile(statement, blanks.len(), &self.limited(context))?;
        let (about, measure) = match (about, family.play) {
            (None | Some(ProvedQuantity::Values), Play::Normal) => (ProvedQuantity::Values, Measure::Grundy),
            (None | Some(ProvedQuantity::Outcomes), _) => (ProvedQuantity::Outcomes, Measure::Outcome),
            _ => return None,
        };
        let [preperiod, period, statement] = [0, 1, 2].map(|other| blank(MOST_VARIABLES + other));
        let answer = serde_json::json!({
            "status": Status::Proved.name(),
            "about": about.name(),
            "kind": "periodic",
            "period": period,
            "preperiod": preperiod,
            "saltus": "0",
            "statement": statement,
        });
        let form = self.row_of(&blanks, answer);
        Some(Shortcut {
            family,
            measure,
            form,
            amounts: Vec::new(),
            numbers: Vec::new(),
            checker: ShortChecker::default(),
        })
    }
}

impl Shortcut {
    /// The row of every game that is proved here, with one character for each [`Blank`].
    pub fn form(&self) -> &Row {
        &self.form
    }

    /// `None` leaves the game to [`Sweep::row`].
    pub fn prove<'a>(&'a mut self, member: &'a [i64], context: &Context) -> Option<Proved<'a>> {
        let Self { family, amounts, numbers, checker, .. } = self;
        family.amounts(member, MOST_AMOUNTS, amounts, context)?;
        // A negative number is written in two ways, and so fills no one blank.
        if member.iter().any(|&number| number < 0) || *amounts.last()? >= MOST_HEAPS / 2 {
            return None;
        }
        let (play, measure) = (family.play, self.measure);
        let set = SubtractionSet { amounts, play, measure };
        let (preperiod, period) = set.find_period(MOST_HEAPS, numbers, |_| Ok(())).ok()??;
        let outline = checker.verify(ShortProof { amounts, play, measure, numbers, preperiod, period })?;
        Some(Proved { member, preperiod, period, heap: &family.heap, play, outline })
    }
}

impl Proved<'_> {
    /// Appends what fills a blank. Beside `line_break`, it has no quote, backslash or control character.
    #[inline]
    pub fn write(&self, blank: Blank, line_break: &str, text: &mut Vec<u8>) {
        let number = match blank {
            Blank::Variable(index) => self.member[index] as u64,
            Blank::Preperiod => self.preperiod as u64,
            Blank::Period => self.period as u64,
            Blank::RulesSource => {
                self.outline.write(self.heap, line_break, text);
                if self.play == Play::Misere {
                    text.name(line_break).words(MISERE_HEAP);
                }
                return;
            }
        };
        text.number(number);
    }
}
