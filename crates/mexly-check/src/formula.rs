//! The formulas in a statement.

use std::sync::Arc;

use mexly_context::{Error, Result};
use mexly_rules::syntax::{Term, TermKind, parse_terms};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A formula of the rule language: its syntax tree, and how its author spelled it. A file holds only the spelling.
#[derive(Debug, Clone)]
pub struct Formula {
    pub term: Arc<Term>,
    pub text: String,
}

impl Formula {
    /// For text that has been compiled already, within the user's limits.
    pub fn parse(text: &str) -> Result<Self> {
        let [term] = <[Term; 1]>::try_from(parse_terms(text)?).map_err(|_| Error::input("expected one formula"))?;
        Ok(Self { term: term.into(), text: text.into() })
    }

    /// Every name that it reads or calls.
    pub fn names(&self) -> Vec<&str> {
        let (mut names, mut unread) = (Vec::new(), vec![&*self.term]);
        while let Some(term) = unread.pop() {
            match &term.form {
                TermKind::Number(_) | TermKind::Unknown(_) => {}
                TermKind::Name(name) => names.push(name.as_str()),
                TermKind::Call(name, terms) => {
                    names.push(&name.text);
                    unread.extend(terms);
                }
                TermKind::Negate(a) | TermKind::Not(a) => unread.push(a),
                TermKind::Range(a, b) => unread.extend([&**a].into_iter().chain(b.as_deref())),
                TermKind::Binary(_, a, b) | TermKind::In(a, b) | TermKind::Index(a, b) => unread.extend([&**a, &**b]),
                TermKind::And(terms) | TermKind::Or(terms) | TermKind::Chain(terms, _) => unread.extend(terms),
                TermKind::Tuple(terms) | TermKind::SetOf(terms) | TermKind::RowOf(terms) => unread.extend(terms),
                TermKind::If(terms) => unread.extend(terms.iter()),
                TermKind::Recurrence(_, terms) => unread.extend(terms.iter()),
                TermKind::ComputedSet(each) | TermKind::ComputedRow(each) => {
                    let sources = each.clauses.loops.iter().map(|(_, source)| source);
                    unread.extend(sources.chain(&each.clauses.filter).chain([&each.element]));
                }
            }
        }
        names
    }
}

impl AsRef<str> for Formula {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
