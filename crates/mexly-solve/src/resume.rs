//! Ties a checkpoint to a game, after which every computation may keep a part of it.
//!
//! The checkpoint holds the rules as they were written. They are compiled again and compared in their checked form, so
//! a game may be reworded, and no release depends on another's checked form. The part of a long run says by itself
//! which game it is about. So it also serves rules that are spelled otherwise, and files that hold no rules.

use std::io::{self, Read, Write};
use std::sync::Arc;

use mexly_context::saved::{Saved, write_list, write_number};
use mexly_context::{Checkpoint, Context, RULES, Result};
use mexly_rules::{Argument, Rules, RulesSource, Ruleset};

use crate::long::Splitting;
use crate::table::sieve_part_of;

/// The context in which to work on `ruleset`. Refuses another game's checkpoint. A second call changes nothing.
pub fn in_parts(ruleset: &dyn Ruleset, context: &Context) -> Result<Context> {
    in_parts_knowing(ruleset, &|_| false, context)
}

/// The same for a caller with long runs of its own, whose subjects say that they are about this game if `is_own`.
pub fn in_parts_knowing(ruleset: &dyn Ruleset, is_own: &dyn Fn(&str) -> bool, context: &Context) -> Result<Context> {
    let Some(file) = context.shared_checkpoint() else { return Ok(context.clone()) };
    let side = &context.clone().unmetered();
    let is_same = |rules, other: &Option<Rules>| other.as_ref().is_some_and(|other| meaning(other) == meaning(rules));
    let rules = match ruleset.rules() {
        Some(rules) if is_same(rules, &compile(rules.source.clone(), rules, side)?) => rules,
        _ => return Err(file.of_no_use("a game that is not written in the rule language")),
    };
    let source = Saved::open(RULES, side)?.map(read_source).transpose()?;
    let has_rules = source.is_some();
    let owner = source.map(|source| compile(source, rules, side)).transpose()?.flatten();
    if is_same(rules, &owner) {
        return Ok(context.clone());
    }
    let (held, mut shared) = (file.subjects(), Vec::new());
    if has_rules || !held.is_empty() {
        let splitting_part = |rules| Splitting::recognise(rules, side).map(|game| game.map(|game| game.subject()));
        let owners_part = owner.as_ref().map(splitting_part).transpose()?.flatten();
        shared.extend(splitting_part(rules)?.filter(|own| held.iter().chain(&owners_part).any(|part| part == own)));
        shared.extend(sieve_part_of(rules, side)?.into_iter().chain(held.into_iter().filter(|part| is_own(part))));
        if shared.is_empty() {
            return Err(file.of_other_work());
        }
    }
    if has_rules {
        return Ok(context.clone().with_checkpoint(Arc::new(Respelled { file, source: rules.source.clone(), shared })));
    }
    file.save(RULES, &|out| write_source(out, &rules.source));
    Ok(context.clone())
}

/// A checkpoint as another spelling of its game sees it. Only the `shared` parts are known to be the same for both: the
/// options of small heaps may differ, say. So it keeps its other parts under subjects that name its own rules.
struct Respelled {
    file: Arc<dyn Checkpoint>,
    source: RulesSource,
    shared: Vec<String>,
}

impl Respelled {
    fn subject(&self, subject: &str) -> String {
        if self.shared.iter().any(|shared| shared == subject) {
            return subject.to_owned();
        }
        let RulesSource { text, arguments, misere } = &self.source;
        let arguments = Vec::from_iter(arguments.iter().map(|each| (&each.name, &each.value)));
        format!("{subject}; by the rules {:?}", (text, misere, arguments))
    }
}

impl Checkpoint for Respelled {
    fn name(&self) -> String {
        self.file.name()
    }

    fn subjects(&self) -> Vec<String> {
        self.file.subjects()
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        if subject == RULES {
            let mut rules = Vec::new();
            return Ok(write_source(&mut rules, &self.source).ok().map(|()| Box::new(io::Cursor::new(rules)) as _));
        }
        self.file.load(&self.subject(subject))
    }

    fn is_due(&self) -> bool {
        self.file.is_due()
    }

    fn save(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        self.file.save(&self.subject(subject), state);
    }
}

fn write_source(out: &mut dyn Write, RulesSource { text, arguments, misere }: &RulesSource) -> io::Result<()> {
    write_list(out, text.as_bytes())?;
    write_number(out, usize::from(*misere))?;
    write_number(out, arguments.len())?;
    let mut texts = arguments.iter().flat_map(|each| [each.name.as_deref().unwrap_or_default(), &each.value]);
    texts.try_for_each(|text| write_list(out, text.as_bytes()))
}

fn read_source(mut saved: Saved<'_>) -> Result<RulesSource> {
    let read_text = |saved: &mut Saved<'_>| {
        String::from_utf8(saved.whole_list()?).map_err(|error| saved.checkpoint.damaged(&error.to_string()))
    };
    let (text, misere, mut arguments) = (read_text(&mut saved)?, saved.number()? == 1, Vec::new());
    for _ in 0..saved.number()? {
        let name = Some(read_text(&mut saved)?).filter(|name| !name.is_empty());
        arguments.push(Argument { name, value: read_text(&mut saved)? });
    }
    Ok(RulesSource { text, arguments, misere })
}

/// `None` if `source` has a fault. A limit is an error, since it says nothing of the checkpoint.
fn compile(source: RulesSource, like: &Rules, context: &Context) -> Result<Option<Rules>> {
    match Rules::compile(source, &like.origin, context) {
        Err(error) if error.cause().is_some() => Err(error),
        compiled => Ok(compiled.ok()),
    }
}

/// All that decides play, without names and places in the text. Parameters are already substituted.
fn meaning(rules: &Rules) -> impl PartialEq + '_ {
    // Every field is named, so that a new one cannot be overlooked.
    let Rules {
        coordinates,
        row,
        symmetry,
        requirements,
        endings,
        moves,
        play,
        block,
        final_score,
        source: _,
        origin: _,
        name: _,
        parameters: _,
        expectations: _,
        slots: _,
    } = rules;
    (
        Vec::from_iter(coordinates.iter().map(|coordinate| &coordinate.default)),
        row.as_ref().map(|row| (row.place, row.sorted, &row.default)),
        symmetry,
        Vec::from_iter(requirements.iter().map(|requirement| &requirement.condition)),
        Vec::from_iter(endings.iter().map(|rule| (&rule.condition, rule.ending))),
        Vec::from_iter(
            moves.iter().map(|rule| (rule.player, &rule.loops, &rule.guard, &rule.result, &rule.score, rule.repeats)),
        ),
        (play, block),
        final_score.as_ref().map(|(score, _)| score),
    )
}
