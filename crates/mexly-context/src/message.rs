//! Messages that name what a user can set or ask for. Each front end has its own words for those.

use std::fmt::{self, Display};
use std::ops::{Deref, Range};

macro_rules! controls {
    ($($name:ident: $words:literal,)*) => {
        /// A setting or a command that a [`Message`] can name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Control { $(#[doc = $words] $name,)* }

        impl Control {
            /// The [`Spelling`] of the library itself, in plain English.
            pub fn words(self) -> &'static str {
                match self { $(Self::$name => $words,)* }
            }

            fn named(name: &str) -> Option<Self> {
                match name { $(stringify!($name) => Some(Self::$name),)* _ => None }
            }
        }
    };
}

controls! {
    TimeLimit: "the time limit",
    MoreTime: "an ample time limit",
    MemoryLimit: "the memory limit",
    MoreMemory: "a higher memory limit",
    Checkpoint: "the checkpoint",
    Misere: "misere play",
    Scoring: "scoring play",
    Explain: "with its explanation",
    Json: "the JSON",
    Bound: "the bound",
    Filter: "the filter",
    Sum: "the summand",
    Term: "the term",
    Offset: "an offset",
    HeapCount: "the count of heaps",
    Outcomes: "outcomes",
    PPositions: "the choice of P-positions",
    PalaceNumbers: "palace numbers",
    Fold: "the length of a row",
    Shift: "the shift",
    Claim: "the claim",
    ValueClaim: "the claimed value",
    GrundyValue: "the chosen Grundy value",
    Layers: "a survey of layers up to M",
    GameFilter: "the condition on games",
    Shard: "shards",
    Slope: "the slope",
    AsListed: "the setting `as_listed`",
    Solve: "solving",
    Table: "a table",
    Analyze: "an analysis",
    Certify: "an analysis",
    Invent: "the invention of rules",
    Catalog: "`catalog::entries`",
    GamePage: "the game's entry in the catalog",
    LineOfPlay: "a listing of play",
}

/// A front end's words for each control, such as a flag.
pub type Spelling = fn(Control) -> &'static str;

/// Text in plain English, which knows where it names a [`Control`]. A plain string names none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Message {
    text: String,
    controls: Vec<(Range<usize>, Control)>,
}

/// As in `message!("add {Bound} 20, or a range such as {}=0..20", name)`. See [`Message::new`].
#[macro_export]
macro_rules! message {
    ($template:expr $(, $value:expr)* $(,)?) => { $crate::Message::new($template, &[$(&$value),*]) };
}

impl Message {
    /// In `template`, `{TimeLimit}` names a control, and each `{}` takes the next of `values`. Only the template is
    /// searched for braces, so users' text stays as it is.
    pub fn new(template: &'static str, values: &[&dyn Display]) -> Self {
        let (mut message, mut values) = (Self::default(), values.iter());
        for piece in template.split_inclusive('}') {
            let (before, name) = piece.strip_suffix('}').and_then(|open| open.rsplit_once('{')).unwrap_or((piece, "-"));
            if let Some(control) = Control::named(name) {
                message.text += before;
                let start = message.text.len();
                message.text += control.words();
                if before.ends_with(". ") || start == 0 && template.ends_with('.') {
                    message.text[start..=start].make_ascii_uppercase();
                }
                message.controls.push((start..message.text.len(), control));
            } else {
                let value = name.is_empty().then(|| values.next()).flatten();
                message.text += &value.map_or_else(|| piece.to_owned(), |value| format!("{before}{value}"));
            }
        }
        message
    }

    pub fn spelled(&self, spelling: Spelling) -> String {
        let mut text = self.text.clone();
        for (place, control) in self.controls.iter().rev().filter(|(_, own)| spelling(*own) != own.words()) {
            text.replace_range(place.clone(), spelling(*control));
        }
        text
    }

    pub fn push_str(&mut self, text: &str) {
        self.text += text;
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self { text: text.into(), controls: Vec::new() }
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
