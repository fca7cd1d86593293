//! The names that a game's rules define, and what each stands for.

use hashbrown::HashMap;
use mexly_context::Result;
use mexly_numbers::Quadratic;
use mexly_rules::syntax::{StatementKind, Term, TermKind, on_one_line, parse_rules, parse_terms};
use mexly_rules::{Parameter, ParameterValue, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Parameter,
    /// A parameter that may be irrational, so that `/` is exact beside it.
    RealParameter,
    Set,
    Helper,
}

pub struct Definition {
    pub name: String,
    pub sort: Sort,
    pub formals: Vec<String>,
    /// In the rule language, on one line.
    pub text: String,
}

#[derive(Default)]
pub struct Glossary {
    /// In the order of the rules.
    pub definitions: Vec<Definition>,
    /// Each name's place among the definitions. A coordinate has none.
    places: HashMap<String, Option<usize>>,
}

impl Glossary {
    pub fn of(rules: &Rules) -> Result<Self> {
        let (header, lines) = parse_rules(&rules.source.text)?;
        let mut glossary = Self::default();
        glossary.places.extend(header.coordinates.into_iter().map(|declared| (declared.name.text, None)));
        let written = |term: &Term| on_one_line(rules.text_of(term.span));
        for says in lines.into_iter().map(|line| line.says) {
            let (name, sort, formals, text) = match says {
                StatementKind::Param(name, _) => (name, Sort::Parameter, Vec::new(), String::new()),
                StatementKind::Set(name, term) => (name, Sort::Set, Vec::new(), written(&term)?),
                StatementKind::Def(name, formals, body) => (name, Sort::Helper, formals, written(&body)?),
                _ => continue,
            };
            glossary.places.insert(name.text.clone(), Some(glossary.definitions.len()));
            let formals = formals.into_iter().map(|formal| formal.text).collect();
            glossary.definitions.push(Definition { name: name.text, sort, formals, text });
        }
        for parameter in &rules.parameters {
            let (place, text) = (glossary.place_of(&parameter.name), glossary.value_of(parameter, rules)?);
            let definition = &mut glossary.definitions[place.expect("every parameter is declared")];
            definition.text = text;
            if let ParameterValue::Real(_) = parameter.value {
                definition.sort = Sort::RealParameter;
            }
        }
        Ok(glossary)
    }

    /// Whether the rules give the name a meaning of their own.
    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied().flatten()
    }

    /// The golden ratio is spelled out where the rules have a `phi` of their own.
    pub fn spell(&self, number: &Quadratic) -> String {
        if *number == Quadratic::phi() && self.has("phi") { "(1 + sqrt(5))/2".into() } else { number.to_string() }
    }

    /// Every parameter, and whatever those or `formulas` name, in the order of the rules.
    pub fn needed_by(&self, formulas: &[String]) -> Vec<&Definition> {
        let is_parameter = |definition: &Definition| matches!(definition.sort, Sort::Parameter | Sort::RealParameter);
        let mut is_needed = Vec::from_iter(self.definitions.iter().map(is_parameter));
        let parameters = self.definitions.iter().filter(|&definition| is_parameter(definition));
        let mut unread = Vec::from_iter(formulas.iter().chain(parameters.map(|definition| &definition.text)));
        while let Some(text) = unread.pop() {
            for place in words(text).filter_map(|word| self.place_of(word)) {
                if !std::mem::replace(&mut is_needed[place], true) {
                    unread.push(&self.definitions[place].text);
                }
            }
        }
        self.definitions.iter().zip(is_needed).filter_map(|(each, is_needed)| is_needed.then_some(each)).collect()
    }

    /// A number is worked out, and the members of a set get the braces that a command line leaves out.
    fn value_of(&self, parameter: &Parameter, rules: &Rules) -> Result<String> {
        let text = on_one_line(&parameter.text)?;
        Ok(match &parameter.value {
            ParameterValue::Int(_) if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'^') => text,
            ParameterValue::Int(number) => number.to_string(),
            ParameterValue::Real(number) => self.spell(number),
            ParameterValue::Set(_) => {
                let terms = parse_terms(&text)?;
                let is_set = |term: &Term| match &term.form {
                    TermKind::Name(name) => !matches!(rules.parameter(name), Some(ParameterValue::Int(_))),
                    TermKind::Call(name, _) => {
                        self.has(&name.text) || ["beatty", "divisors", "digits"].contains(&&*name.text.to_lowercase())
                    }
                    form => {
                        matches!(
                            form,
                            TermKind::Range(..)
                                | TermKind::SetOf(_)
                                | TermKind::ComputedSet(_)
                                | TermKind::Recurrence(..)
                        )
                    }
                };
                let members = Vec::from_iter(terms.iter().map(|term| &text[term.span.start..term.span.end])).join(", ");
                if matches!(&terms[..], [only] if is_set(only)) { members } else { format!("{{{members}}}") }
            }
        })
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}
