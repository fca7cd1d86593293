//! A checkpoint that holds any number of named states, its *parts*, all of one game.
//!
//! It begins with the rules as they were written. They are compiled again and compared in their
//! checked form, so a game may be reworded, and no release depends on another's checked form.

use std::io::{self, Read, Write};
use std::sync::Arc;

use mexly_context::saved::{Saved, write_list, write_number};
use mexly_context::{Checkpoint, Context, Error, Result};
use mexly_rules::{Argument, Rules, RulesSource, Ruleset};

const SUBJECT: &str = "tables";

/// A context whose checkpoint takes any subject, and keeps each as a part. Other rules' file is
/// refused when a part is loaded.
pub fn in_parts(ruleset: &dyn Ruleset, context: &Context) -> Result<Context> {
    Ok(match Parts::of(ruleset, context)? {
        Some(parts) => context.clone().with_checkpoint(Arc::new(parts)),
        None => context.clone(),
    })
}

/// For a kernel that takes a new checkpoint for itself, but only a part of one that has parts.
pub fn in_parts_if_any(ruleset: &dyn Ruleset, context: &Context) -> Result<Context> {
    // Any other file is for the kernel to take or refuse.
    if has_parts(ruleset, context)?.unwrap_or(false) { in_parts(ruleset, context) } else { Ok(context.clone()) }
}

/// Makes a new checkpoint one of parts, so that no kernel takes it for itself. Refuses any other.
pub fn begin_parts(ruleset: &dyn Ruleset, context: &Context) -> Result<()> {
    if let Some(parts) = Parts::of(ruleset, context)?
        && parts.open()?.is_none()
    {
        parts.file.save(SUBJECT, &|out| parts.write_statement(out).and_then(|()| write_text(out, "")));
    }
    Ok(())
}

/// Whether the checkpoint holds parts, or else nothing. The inner error says that it holds something else. The outer
/// one is a limit, which says nothing of the file.
pub(crate) fn has_parts(ruleset: &dyn Ruleset, context: &Context) -> Result<Result<bool>> {
    let found = Parts::of(ruleset, context).and_then(|parts| parts.map_or(Ok(false), |own| Ok(own.open()?.is_some())));
    match found {
        Err(limit @ Error::Limit(_)) => Err(limit),
        found => Ok(found),
    }
}

struct Parts {
    rules: Rules,
    file: Arc<dyn Checkpoint>,
    /// Has `file` as its checkpoint. A run that was stopped still saves, so this never stops.
    context: Context,
}

impl Parts {
    /// `None` without a checkpoint.
    fn of(ruleset: &dyn Ruleset, context: &Context) -> Result<Option<Self>> {
        let Some(file) = context.shared_checkpoint() else { return Ok(None) };
        let is_as_written = |rules: &Rules| compiles_to(rules.source.clone(), rules, context);
        match ruleset.rules() {
            Some(rules) if is_as_written(rules)? => {
                Ok(Some(Self { rules: rules.clone(), file, context: context.clone().uninterrupted() }))
            }
            _ => Err(file.of_no_use("a game that is not written in the rule language")),
        }
    }

    /// The file, read as far as its first part.
    fn open(&self) -> Result<Option<Saved<'_>>> {
        let Some(mut saved) = Saved::open(SUBJECT, &self.context)? else { return Ok(None) };
        let (text, misere) = (read_text(&mut saved)?, saved.number()? == 1);
        let mut arguments = Vec::new();
        for _ in 0..saved.number()? {
            let name = Some(read_text(&mut saved)?).filter(|name| !name.is_empty());
            arguments.push(Argument { name, value: read_text(&mut saved)? });
        }
        let statement = RulesSource { text, arguments, misere };
        if statement != self.rules.source && !compiles_to(statement, &self.rules, &self.context)? {
            return Err(self.file.of_other_work());
        }
        Ok(Some(saved))
    }

    fn write_statement(&self, out: &mut dyn Write) -> io::Result<()> {
        let RulesSource { text, arguments, misere } = &self.rules.source;
        write_text(out, text)?;
        write_number(out, usize::from(*misere))?;
        write_number(out, arguments.len())?;
        arguments.iter().try_for_each(|Argument { name, value }| {
            write_text(out, name.as_deref().unwrap_or_default()).and_then(|()| write_text(out, value))
        })
    }

    /// The other parts go from file to file, and take no memory.
    fn copy_all_but(&self, subject: &str, out: &mut dyn Write) -> io::Result<()> {
        let unreadable = |_| io::Error::other("it was changed or damaged during this run");
        let Some(mut saved) = self.open().map_err(unreadable)? else { return Ok(()) };
        while let Some((name, len)) = next_part(&mut saved).map_err(unreadable)? {
            let mut part = saved.by_ref().take(len as u64);
            if name == subject {
                io::copy(&mut part, &mut io::sink())?;
            } else {
                write_text(out, &name)?;
                write_number(out, len)?;
                io::copy(&mut part, out)?;
            }
        }
        Ok(())
    }
}

impl Checkpoint for Parts {
    fn name(&self) -> String {
        self.file.name()
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        let Some(mut saved) = self.open()? else { return Ok(None) };
        while let Some((name, len)) = next_part(&mut saved)? {
            if name == subject {
                return Ok(Some(Box::new(saved.take(len as u64))));
            }
            io::copy(&mut saved.by_ref().take(len as u64), &mut io::sink())
                .map_err(|error| self.file.damaged(&error.to_string()))?;
        }
        Ok(None)
    }

    fn is_due(&self) -> bool {
        self.file.is_due()
    }

    fn save(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        self.file.save(SUBJECT, &|out| {
            self.write_statement(out)?;
            self.copy_all_but(subject, out)?;
            let mut length = Length(0);
            state(&mut length)?;
            write_text(out, subject)?;
            write_number(out, length.0)?;
            state(out)?;
            write_text(out, "")
        });
    }
}

/// The name and the length of the next part. An empty name ends them.
fn next_part(saved: &mut Saved<'_>) -> Result<Option<(String, usize)>> {
    let name = read_text(saved)?;
    Ok(if name.is_empty() { None } else { Some((name, saved.number()?)) })
}

fn write_text(out: &mut dyn Write, text: &str) -> io::Result<()> {
    write_list(out, text.as_bytes())
}

fn read_text(saved: &mut Saved<'_>) -> Result<String> {
    String::from_utf8(saved.whole_list()?).map_err(|error| saved.checkpoint.damaged(&error.to_string()))
}

/// Counts what is written to it.
struct Length(usize);

impl Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn compiles_to(statement: RulesSource, rules: &Rules, context: &Context) -> Result<bool> {
    match Rules::compile(statement, &rules.origin, context) {
        Ok(compiled) => Ok(meaning(&compiled) == meaning(rules)),
        Err(error) if error.cause().is_some() => Err(error),
        Err(_) => Ok(false),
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
        unknowns: _,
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
