//! The three ways in which work fails: bad input, a limit, and the outside world.

use std::fmt;
use std::io;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{Message, Spelling, byte_size, message};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Boxed, so that a `Result` stays small on hot paths.
#[derive(Debug)]
pub enum Error {
    Input(Box<BadInput>),
    Limit(Box<Limit>),
    /// What was being done, such as "write table.csv", and how it failed.
    Io(Box<(String, io::Error)>),
}

/// What is wrong with the input, where, and what to try.
#[derive(Debug, Clone)]
pub struct BadInput {
    pub message: Message,
    pub span: Option<Span>,
    /// The text that `span` points into, once a caller who knows it has attached it.
    pub place: Option<Place>,
    pub help: Option<Message>,
}

/// A range of bytes in some text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// A place in a named text. Lines and columns count characters from 1.
#[derive(Debug, Clone)]
pub struct Place {
    pub origin: String,
    pub line: usize,
    pub column: usize,
    line_text: String,
    in_line: Span,
}

/// Why work stopped short of an answer.
#[derive(Debug, Clone)]
pub struct Limit {
    pub cause: Cause,
    /// How far the work got.
    pub reached: Option<String>,
    pub help: Option<Message>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Time(Duration),
    Memory {
        needed: u128,
        limit: u64,
    },
    Cancelled,
    /// A method spent the work that it was allowed.
    Effort,
    /// A stated bound on size, or the reach of a method, in a full clause.
    Size(String),
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }
}

impl Place {
    fn new(origin: &str, text: &str, span: Span) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));
        Self {
            origin: origin.to_owned(),
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            line_text: text[line_start..line_end].to_owned(),
            in_line: Span::new(start - line_start, end - line_start),
        }
    }
}

impl Error {
    pub fn input(message: impl Into<Message>) -> Self {
        Self::Input(Box::new(BadInput { message: message.into(), span: None, place: None, help: None }))
    }

    pub fn limit(cause: Cause) -> Self {
        let help = match cause {
            Cause::Time(_) => Some("raise {TimeLimit}, or ask a smaller question"),
            Cause::Memory { .. } => Some("raise {MemoryLimit}, or ask a smaller question"),
            Cause::Effort => Some("set {MoreTime} to work for longer"),
            Cause::Cancelled | Cause::Size(_) => None,
        };
        Self::Limit(Box::new(Limit { cause, reached: None, help: help.map(|help| message!(help)) }))
    }

    /// A stated bound on size was passed, or no method reaches this far.
    pub fn too_large(message: impl Into<String>) -> Self {
        Self::limit(Cause::Size(message.into()))
    }

    pub fn io(action: impl Into<String>, source: io::Error) -> Self {
        Self::Io(Box::new((action.into(), source)))
    }

    /// Says what to try.
    pub fn help(mut self, help: impl Into<Message>) -> Self {
        match &mut self {
            Self::Input(bad) => bad.help = Some(help.into()),
            Self::Limit(limit) => limit.help = Some(help.into()),
            Self::Io(_) => {}
        }
        self
    }

    /// Points at the bad input, unless something more exact already does.
    pub fn at(mut self, span: Span) -> Self {
        if let Self::Input(bad) = &mut self {
            bad.span.get_or_insert(span);
        }
        self
    }

    /// Attaches the text that the span points into, unless one is attached.
    pub fn in_text(mut self, origin: &str, text: &str) -> Self {
        if let Self::Input(bad) = &mut self
            && let (Some(span), None) = (bad.span, &bad.place)
        {
            bad.place = Some(Place::new(origin, text, span));
        }
        self
    }

    /// Says how far the work got before a limit, unless an inner step has said so.
    pub fn reached(mut self, progress: impl Into<String>) -> Self {
        if let Self::Limit(limit) = &mut self {
            limit.reached.get_or_insert_with(|| progress.into());
        }
        self
    }

    /// The same error in the words of a front end.
    pub fn spelled(mut self, spelling: Spelling) -> Self {
        let spell = |message: &mut Message| *message = message.spelled(spelling).into();
        match &mut self {
            Self::Input(bad) => bad.help.iter_mut().chain([&mut bad.message]).for_each(spell),
            Self::Limit(limit) => limit.help.iter_mut().for_each(spell),
            Self::Io(_) => {}
        }
        self
    }

    pub fn cause(&self) -> Option<&Cause> {
        if let Self::Limit(limit) = self { Some(&limit.cause) } else { None }
    }

    /// Whether another method might still succeed: the failure is one of size, effort or memory.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self.cause(), Some(Cause::Size(_) | Cause::Effort | Cause::Memory { .. }))
    }
}

impl fmt::Display for BadInput {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.no_name().primary_title(&*self.message));
        if let Some(place) = &self.place {
            let marked = AnnotationKind::Primary.span(place.in_line.start..place.in_line.end);
            let snippet = Snippet::source(&place.line_text).line_start(place.line);
            group = group.element(snippet.path(&place.origin).annotation(marked));
        }
        write!(out, "{}", Renderer::plain().render(&[group]).trim_end())?;
        self.help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Time(limit) => write!(out, "the time limit of {limit:?} was reached"),
            Cause::Memory { needed, limit } => {
                let (needed, limit) = (byte_size(*needed), byte_size(u128::from(*limit)));
                let floor = if needed == limit { "more than" } else { "at least" };
                write!(out, "this needs {floor} {needed} of memory, and the limit is {limit}")
            }
            Cause::Effort => write!(out, "the default effort was spent"),
            Cause::Cancelled => write!(out, "interrupted"),
            Cause::Size(message) => write!(out, "{message}"),
        }?;
        self.reached.iter().try_for_each(|reached| write!(out, " ({reached})"))?;
        self.help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(bad) => bad.fmt(out),
            Self::Limit(limit) => limit.fmt(out),
            Self::Io(failure) => write!(out, "cannot {}: {}", failure.0, failure.1),
        }
    }
}

impl std::error::Error for Error {}
