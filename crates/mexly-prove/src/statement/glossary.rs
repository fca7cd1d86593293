//! The names that a game's rules define, and what each stands for.

use hashbrown::HashMap;
use mexly_check::periodic::Measure;
use mexly_check::{Formula, ProvedQuantity};
use mexly_context::Result;
use mexly_numbers::Quadratic;
use mexly_rules::syntax::{StatementKind, Term, TermKind, on_one_line, parse_rules, parse_terms};
use mexly_rules::{Argument, Parameter, ParameterValue, Rules, WrittenRow, fill_unknowns};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefinitionKind {
    Parameter,
    /// A parameter that may be irrational, so that `/` is exact beside it.
    RealParameter,
    Set,
    Helper,
}

/// A `param` with its value, a `set` or a `def`.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    pub formals: Vec<String>,
    pub body: Formula,
}

/// What a printer needs to know of a game.
#[derive(Clone)]
pub struct Glossary {
    pub coordinates: Vec<String>,
    /// The parameters that a family leaves open.
    pub unknowns: Vec<String>,
    /// What the game's values are, if it has any.
    pub values: Measure,
    /// Whether the rules have any of their own.
    pub has_requirements: bool,
    pub written_row: Option<WrittenRow>,
    /// In the order of the rules.
    pub definitions: Vec<Definition>,
    /// Each name's place among the definitions. A coordinate or an unknown has none.
    places: HashMap<String, Option<usize>>,
}

impl Definition {
    pub fn is_parameter(&self) -> bool {
        matches!(self.kind, DefinitionKind::Parameter | DefinitionKind::RealParameter)
    }
}

impl Glossary {
    pub fn without_definitions(rules: &Rules) -> Self {
        let row_span = rules.written_row.as_ref().map(|row| row.span);
        Self {
            coordinates: rules.coordinates.iter().map(|coordinate| coordinate.name.clone()).collect(),
            unknowns: rules.unknowns.names.clone(),
            values: Measure::of(rules, ProvedQuantity::Values).unwrap_or_default(),
            has_requirements: rules.requirements.iter().any(|each| Some(each.span) != row_span),
            written_row: rules.written_row.clone(),
            definitions: Vec::new(),
            places: HashMap::new(),
        }
    }

    /// Checked rules have their names substituted, so the definitions come from the text.
    pub fn of(rules: &Rules) -> Result<Self> {
        let (header, lines) = parse_rules(&rules.source.text)?;
        let mut glossary = Self::without_definitions(rules);
        glossary.places.extend(header.coordinates.into_iter().map(|declared| (declared.name.text, None)));
        glossary.places.extend(rules.unknowns.names.iter().map(|name| (name.clone(), None)));
        let declared = Vec::from_iter(lines.iter().filter_map(|line| Some(line.parameter()?.to_owned())));
        for says in lines.into_iter().map(|line| line.says) {
            let (name, kind, formals, term) = match says {
                StatementKind::Param(name, _) if glossary.unknowns.contains(&name.text) => continue,
                StatementKind::Param(name, default) => (name, DefinitionKind::Parameter, Vec::new(), default),
                StatementKind::Set(name, term) => (name, DefinitionKind::Set, Vec::new(), term),
                StatementKind::Def(name, formals, body) => (name, DefinitionKind::Helper, formals, body),
                _ => continue,
            };
            glossary.places.insert(name.text.clone(), Some(glossary.definitions.len()));
            let formals = formals.into_iter().map(|formal| formal.text).collect();
            let body = Formula { text: on_one_line(rules.text_of(term.span))?, term: term.into() };
            glossary.definitions.push(Definition { name: name.text, kind, formals, body });
        }
        // A number that depends on an unknown has no value, and so is given as it was written.
        let declared = Vec::from_iter(declared.iter().map(String::as_str));
        for (name, given) in declared.iter().zip(Argument::assign(&rules.source.arguments, &declared, &rules.name)?) {
            if let (Some(place), Some(text), None) = (glossary.place_of(name), given, rules.parameter(name)) {
                glossary.definitions[place].body =
                    Formula::parse(&on_one_line(&fill_unknowns(text, &glossary.unknowns, &glossary.unknowns))?)?;
            }
        }
        for parameter in &rules.parameters {
            let (Some(place), value) = (glossary.place_of(&parameter.name), glossary.value_of(parameter, rules)?)
            else {
                continue;
            };
            let definition = &mut glossary.definitions[place];
            definition.body = value;
            if let ParameterValue::Real(_) = parameter.value {
                definition.kind = DefinitionKind::RealParameter;
            }
        }
        Ok(glossary)
    }

    /// The name of the first coordinate.
    pub fn heap(&self) -> &str {
        self.coordinates.first().map_or("", String::as_str)
    }

    /// Whether families, which see none of the rules' names, use one for something else.
    pub fn clashes(&self, families: &[Vec<Formula>]) -> bool {
        families.iter().flatten().flat_map(Formula::names).any(|name| self.has(name))
    }

    /// Whether the rules give the name a meaning of their own.
    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    /// Whether a formula names anything of the rules but their unknowns, and so may depend on the position.
    pub fn may_read_position(&self, formula: &Formula) -> bool {
        formula.names().iter().any(|name| self.has(name) && !self.unknowns.iter().any(|own| own == name))
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied().flatten()
    }

    /// The golden ratio is spelled out where the rules have a `phi` of their own.
    pub fn spell(&self, number: &Quadratic) -> String {
        if *number == Quadratic::phi() && self.has("phi") { "(1 + sqrt(5))/2".into() } else { number.to_string() }
    }

    /// Every parameter, and whatever those or `formulas` name, in the order of the rules.
    pub fn needed_by(&self, formulas: &[Formula]) -> Vec<&Definition> {
        let mut is_needed = Vec::from_iter(self.definitions.iter().map(Definition::is_parameter));
        let parameters = self.definitions.iter().filter(|definition| definition.is_parameter());
        let mut unread = Vec::from_iter(formulas.iter().chain(parameters.map(|definition| &definition.body)));
        while let Some(formula) = unread.pop() {
            for place in formula.names().into_iter().filter_map(|name| self.place_of(name)) {
                if !std::mem::replace(&mut is_needed[place], true) {
                    unread.push(&self.definitions[place].body);
                }
            }
        }
        self.definitions.iter().zip(is_needed).filter_map(|(each, is_needed)| is_needed.then_some(each)).collect()
    }

    /// A number is worked out, and the members of a set get the braces that a command line leaves out.
    fn value_of(&self, parameter: &Parameter, rules: &Rules) -> Result<Formula> {
        let text = on_one_line(&parameter.text)?;
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'^');
        let terms = match &parameter.value {
            ParameterValue::Int(_) if is_plain => return Formula::parse(&text),
            ParameterValue::Int(number) => return Formula::parse(&number.to_string()),
            ParameterValue::Real(number) => return Formula::parse(&self.spell(number)),
            ParameterValue::Set(_) => parse_terms(&text)?,
        };
        let is_set = |term: &Term| match &term.form {
            TermKind::Name(name) => match self.place_of(name).map(|place| self.definitions[place].kind) {
                Some(DefinitionKind::Parameter) => matches!(rules.parameter(name), Some(ParameterValue::Set(_))),
                _ => !self.unknowns.contains(name),
            },
            TermKind::Call(name, _) => {
                self.has(&name.text) || ["beatty", "divisors", "digits"].contains(&&*name.text.to_lowercase())
            }
            TermKind::Range(..) | TermKind::SetOf(_) | TermKind::ComputedSet(_) | TermKind::Recurrence(..) => true,
            _ => false,
        };
        let members = Vec::from_iter(terms.iter().map(|term| &text[term.span.start..term.span.end])).join(", ");
        if matches!(&terms[..], [only] if is_set(only)) {
            return Formula::parse(&members);
        }
        let term = Term { form: TermKind::SetOf(terms), span: Default::default() };
        Ok(Formula { term: term.into(), text: format!("{{{members}}}") })
    }
}
