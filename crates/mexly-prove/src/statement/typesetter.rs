//! Sets formulas of the rule language in LaTeX, from their trees.
//!
//! In the language `/` rounds down between whole numbers and is exact beside an irrational, so the typesetter
//! follows which terms are irrational, through helpers too.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use mexly_check::automatic::{Notation, State};
use mexly_numbers::Int;
use mexly_rules::syntax::{Clauses, Generator, Name, Term, TermKind, parse_terms};
use mexly_rules::{Operator, Relation};

use super::glossary::{Glossary, Sort};
use super::math::Math;

/// No helper that the rules really expand lies deeper than this. One in an unused argument may.
const DEEPEST_TYPING: usize = 200;

/// What a reader could not know of the built-in names, by the name.
const LEGEND: [(&str, &str); 10] = [
    ("phi", r"$\varphi = (1 + \sqrt{5})/2$"),
    ("xor", r"$\oplus$ is the nim sum"),
    ("pow", r"$\operatorname{pow}$ raises its first argument to its second"),
    ("fib", r"$\operatorname{fib}$ gives the Fibonacci numbers, from $\operatorname{fib}(0) = 0$"),
    ("fibonacci", r"$\operatorname{fibonacci} = \{1, 2, 3, 5, 8, \dots\}$"),
    ("squares", r"$\operatorname{squares} = \{1, 4, 9, \dots\}$"),
    ("beatty", r"$\operatorname{beatty}$ is the set of the floors of a number's positive multiples"),
    ("isqrt", r"$\operatorname{isqrt}$ is the square root, rounded down"),
    ("valuation", r"$\operatorname{valuation}$ is how often its second argument divides its first"),
    ("digits", r"$\operatorname{digits}$ is the set of a number's decimal digits"),
];

/// How tightly a formula holds together, from loose to tight. Readers disagree on where `mod` and
/// the nim sum belong, so those are bracketed beside any sum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Logic,
    Relation,
    Union,
    Xor,
    Remainder,
    Sum,
    Quotient,
    Product,
    Power,
    Atom,
}

/// What the language takes a term for, as far as that changes how it is set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Whole,
    /// A number that may be irrational.
    Real,
    /// Within braces it stands for its members.
    Set,
}

/// A helper's place in the glossary, and the kinds of its arguments.
type Call = (usize, Vec<Kind>);

/// What names mean at one place in a formula.
#[derive(Clone)]
struct Scope {
    /// Loop variables and arguments.
    locals: Vec<(String, Kind)>,
    /// The rules' definitions before this place are in sight. `None` hides their coordinates too.
    horizon: Option<usize>,
    /// Whether [`GRUNDY`] is the statement's own, whatever the rules mean by it.
    owns_grundy: bool,
}

/// The name of the Grundy value in a pattern.
const GRUNDY: &str = "G";

const IN_THE_RULES: Scope = Scope { locals: Vec::new(), horizon: Some(usize::MAX), owns_grundy: false };
const IN_A_PATTERN: Scope = Scope { locals: Vec::new(), horizon: Some(usize::MAX), owns_grundy: true };
const IN_A_FAMILY: Scope = Scope { locals: Vec::new(), horizon: None, owns_grundy: false };

/// Sets the formulas of one theorem, and remembers which names they need explained.
pub struct Typesetter<'a> {
    glossary: &'a Glossary,
    /// The tree of each definition.
    bodies: Vec<Option<Term>>,
    /// The definitions that were used and are not yet written out.
    used: RefCell<Vec<Call>>,
    /// For each one used, the primes that set it apart from the same helper on other kinds of argument.
    primes: RefCell<BTreeMap<Call, usize>>,
    kinds: RefCell<BTreeMap<Call, Kind>>,
    depth: Cell<usize>,
    legend: RefCell<BTreeSet<usize>>,
}

fn tree(text: &str) -> Option<Term> {
    parse_terms(text).ok()?.pop()
}

impl Scope {
    fn with<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Self {
        let mut inner = self.clone();
        inner.locals.extend(names.into_iter().map(|name| (name.text.clone(), Kind::Whole)));
        inner
    }

    fn local(&self, name: &str) -> Option<Kind> {
        self.locals.iter().find(|local| local.0 == name).map(|local| local.1)
    }
}

impl<'a> Typesetter<'a> {
    pub(super) fn new(glossary: &'a Glossary) -> Self {
        let bodies = glossary.definitions.iter().map(|definition| tree(&definition.text)).collect();
        let (used, primes, kinds, depth, legend) = Default::default();
        Self { glossary, bodies, used, primes, kinds, depth, legend }
    }

    /// Whatever the text holds, the result runs no command of its choosing.
    pub(super) fn formula(&self, text: &str) -> String {
        self.text(text, &IN_THE_RULES).to_string()
    }

    fn text(&self, text: &str, scope: &Scope) -> Math {
        self.set(&tree(text).expect("the checker has read this formula"), scope, false).0
    }

    /// The sentence that gives every parameter, and all that the formulas so far have named.
    pub(super) fn definitions(&self) -> Option<String> {
        let definitions = &self.glossary.definitions;
        let is_parameter = |&place: &usize| matches!(definitions[place].sort, Sort::Parameter | Sort::RealParameter);
        (0..definitions.len()).filter(is_parameter).for_each(|place| drop(self.defined((place, Vec::new()))));
        let mut equations = BTreeMap::new();
        let next = || self.used.borrow_mut().pop();
        while let Some(call) = next() {
            let definition = &definitions[call.0];
            let formals = definition.formals.iter().map(|formal| Math::name(formal));
            let formals = if call.1.is_empty() { Math::default() } else { Math::listed(formals).bracketed() };
            let Some(body) = &self.bodies[call.0] else { continue };
            let (body, _) = self.set(body, &self.inside(&call), definition.sort == Sort::RealParameter);
            equations.insert(call.clone(), (self.defined(call) + formals + Math::operator("=") + body).to_string());
        }
        let legend = self.legend.take().into_iter().map(|entry| LEGEND[entry].1.to_owned());
        let clauses = Vec::from_iter(equations.into_values().chain(legend));
        (!clauses.is_empty()).then(|| format!("Here {}.", clauses.join(";\n")))
    }

    fn explain(&self, name: &str) {
        self.legend.borrow_mut().extend(LEGEND.iter().position(|entry| entry.0 == name));
    }

    /// The name of a definition, which is then written out.
    fn defined(&self, call: Call) -> Math {
        let mut primes = self.primes.borrow_mut();
        let others = primes.range((call.0, Vec::new())..(call.0 + 1, Vec::new())).count();
        let count = *primes.entry(call.clone()).or_insert_with(|| {
            self.used.borrow_mut().push(call.clone());
            others
        });
        let name = Math::name(&self.glossary.definitions[call.0].name);
        if count == 0 { name } else { name + Math::symbol(&"'".repeat(count)) }
    }

    fn inside(&self, (place, kinds): &Call) -> Scope {
        let definition = &self.glossary.definitions[*place];
        let locals = definition.formals.iter().cloned().zip(kinds.iter().copied()).collect();
        let horizon = Some(if definition.sort == Sort::Helper { usize::MAX } else { *place });
        Scope { locals, horizon, owns_grundy: false }
    }

    fn place_of(&self, name: &str, scope: &Scope) -> Option<usize> {
        let is_hidden = scope.owns_grundy && name == GRUNDY;
        self.glossary.place_of(name).filter(|&place| Some(place) < scope.horizon && !is_hidden)
    }

    /// The built-in name that this is, unless the user has given it a meaning.
    fn built_in(&self, name: &str, scope: &Scope) -> Option<String> {
        let is_coordinate =
            scope.horizon.is_some() && self.glossary.has(name) && self.glossary.place_of(name).is_none();
        let is_own = is_coordinate || scope.local(name).is_some() || self.place_of(name, scope).is_some();
        let name = name.to_lowercase().replace('φ', "phi");
        (!is_own && ["phi", "squares", "primes", "fibonacci", "true", "false"].contains(&&*name)).then_some(name)
    }

    fn helper(&self, name: &Name, arguments: &[Term], scope: &Scope) -> Option<Call> {
        let is_helper = |&place: &usize| self.glossary.definitions[place].sort == Sort::Helper;
        let place = self.place_of(&name.text, scope).filter(is_helper)?;
        Some((place, arguments.iter().map(|argument| self.kind(argument, scope)).collect()))
    }

    fn kind_given(&self, call: Call) -> Kind {
        if let Some(&known) = self.kinds.borrow().get(&call) {
            return known;
        }
        // An unused argument may name the helper itself.
        self.kinds.borrow_mut().insert(call.clone(), Kind::Whole);
        let kind = match self.glossary.definitions[call.0].sort {
            Sort::RealParameter => Kind::Real,
            Sort::Set => Kind::Set,
            _ => self.bodies[call.0].as_ref().map_or(Kind::Whole, |body| self.kind(body, &self.inside(&call))),
        };
        self.kinds.borrow_mut().insert(call, kind);
        kind
    }

    fn kind(&self, term: &Term, scope: &Scope) -> Kind {
        use Operator::{Add, Divide, Multiply, Power, Subtract};
        let depth = self.depth.replace(self.depth.get() + 1);
        let real_if = |is_real| if is_real { Kind::Real } else { Kind::Whole };
        let kind = match &term.form {
            _ if depth > DEEPEST_TYPING => Kind::Whole,
            TermKind::Name(name) => scope.local(name).unwrap_or_else(|| match self.place_of(name, scope) {
                Some(place) => self.kind_given((place, Vec::new())),
                None => real_if(self.built_in(name, scope).is_some_and(|name| name == "phi")),
            }),
            TermKind::Call(name, arguments) => match self.helper(name, arguments, scope) {
                Some(call) => self.kind_given(call),
                None => real_if(name.text.eq_ignore_ascii_case("sqrt")),
            },
            TermKind::Negate(only) | TermKind::Binary(Power, only, _) => self.kind(only, scope),
            TermKind::Binary(Add | Subtract | Multiply | Divide, a, b) => {
                real_if(self.is_real(a, scope) || self.is_real(b, scope))
            }
            TermKind::Range(..) | TermKind::SetOf(_) | TermKind::ComputedSet(_) => Kind::Set,
            _ => Kind::Whole,
        };
        self.depth.set(depth);
        kind
    }

    fn is_real(&self, term: &Term, scope: &Scope) -> bool {
        self.kind(term, scope) == Kind::Real
    }

    /// Bracketed unless it is at least as tight as `least`.
    fn operand(&self, term: &Term, scope: &Scope, is_exact: bool, least: Level) -> Math {
        let (math, level) = self.set(term, scope, is_exact);
        if level >= least { math } else { math.bracketed() }
    }

    fn listed(&self, terms: &[Term], scope: &Scope) -> Math {
        Math::listed(terms.iter().map(|term| self.set(term, scope, false).0))
    }

    /// With `is_exact`, the term stands beside an irrational.
    fn set(&self, term: &Term, scope: &Scope, is_exact: bool) -> (Math, Level) {
        let whole = |term| self.set(term, scope, false).0;
        let series = |terms: &[Term], word| {
            let terms = terms.iter().map(|term| self.operand(term, scope, false, Level::Relation));
            (Math::joined(terms, &Math::words(word)), Level::Logic)
        };
        let membership = |member, symbol, set| (whole(member) + Math::operator(symbol) + whole(set), Level::Relation);
        let atom = match &term.form {
            TermKind::Binary(operator, a, b) => {
                return self.arithmetic(*operator, [a, b], scope, is_exact || self.is_real(term, scope));
            }
            TermKind::Negate(only) => {
                return (Math::symbol("-") + self.operand(only, scope, is_exact, Level::Product), Level::Sum);
            }
            TermKind::And(terms) => return series(terms, " and "),
            TermKind::Or(terms) => return series(terms, " or "),
            TermKind::Chain(terms, relations) => return self.chain(terms, relations, scope),
            TermKind::In(member, set) => return membership(member, r"\in", set),
            TermKind::Not(only) if let TermKind::In(member, set) = &only.form => {
                return membership(member, r"\notin", set);
            }
            TermKind::Not(only) => return (Math::words("not ") + whole(only).bracketed(), Level::Relation),
            TermKind::Range(..) => return self.listed_set(std::slice::from_ref(term), scope),
            TermKind::SetOf(terms) => return self.listed_set(terms, scope),
            TermKind::Number(number) => Math::number(number),
            TermKind::Unknown(_) => Math::symbol("?"),
            TermKind::Name(name) => self.name(name, scope),
            TermKind::Call(name, arguments) => self.call(name, arguments, scope),
            TermKind::If(terms) => {
                let [test, yes, no] = terms.each_ref().map(whole);
                (yes + Math::words(" if ") + test + Math::words(", else ") + no).bracketed()
            }
            TermKind::Index(row, index) => {
                self.operand(row, scope, false, Level::Atom) + whole(index).between("[", "]")
            }
            TermKind::Tuple(terms) => self.listed(terms, scope).bracketed(),
            TermKind::RowOf(terms) => self.listed(terms, scope).between("[", "]"),
            TermKind::ComputedSet(generator) => self.generator(generator, scope).between(r"\{", r"\}"),
            TermKind::ComputedRow(generator) => self.generator(generator, scope).between("[", "]"),
            TermKind::Recurrence(names, terms) => {
                let (first, step) = (whole(&terms[0]), self.set(&terms[1], &scope.with(names), false).0);
                let orbit = Math::words("the orbit of ") + first + Math::words(" under ");
                (orbit + pattern(names) + Math::operator(r"\mapsto") + step).between(r"\{", r"\}")
            }
        };
        (atom, Level::Atom)
    }

    fn name(&self, name: &str, scope: &Scope) -> Math {
        if let Some(name) = self.built_in(name, scope) {
            self.explain(&name);
            return if name == "phi" { Math::symbol(r"\varphi") } else { Math::function(&name) };
        }
        let place = self.place_of(name, scope).filter(|_| scope.local(name).is_none());
        place.map_or_else(|| Math::name(name), |place| self.defined((place, Vec::new())))
    }

    fn arithmetic(&self, operator: Operator, [a, b]: [&Term; 2], scope: &Scope, is_exact: bool) -> (Math, Level) {
        let infix = |left, link, right, is_exact| {
            self.operand(a, scope, is_exact, left) + link + self.operand(b, scope, is_exact, right)
        };
        match operator {
            Operator::Add => (infix(Level::Sum, Math::operator("+"), Level::Quotient, is_exact), Level::Sum),
            Operator::Subtract => (infix(Level::Sum, Math::operator("-"), Level::Quotient, is_exact), Level::Sum),
            Operator::Multiply => {
                // As in 2n and n\varphi. Between other factors no sign could read as a call or as one name.
                let is_plain = match (&a.form, &b.form) {
                    (TermKind::Number(_), TermKind::Name(_) | TermKind::Call(..)) => true,
                    (_, TermKind::Name(name)) => self.built_in(name, scope).is_some(),
                    _ => false,
                };
                let link = if is_plain { Math::default() } else { Math::operator(r"\cdot") };
                (infix(Level::Product, link, Level::Power, is_exact), Level::Product)
            }
            Operator::Divide => {
                let quotient = infix(Level::Product, Math::symbol("/"), Level::Power, is_exact);
                if is_exact {
                    (quotient, Level::Quotient)
                } else {
                    (quotient.between(r"\lfloor", r"\rfloor"), Level::Atom)
                }
            }
            Operator::Remainder => {
                (infix(Level::Product, Math::operator(r"\bmod"), Level::Power, false), Level::Remainder)
            }
            Operator::Power => {
                let (base, (exponent, _)) = (self.operand(a, scope, is_exact, Level::Atom), self.set(b, scope, false));
                if exponent.is_narrow() {
                    return (base.raised(&exponent), Level::Power);
                }
                self.explain("pow");
                (Math::function("pow") + Math::listed([base, exponent]).bracketed(), Level::Atom)
            }
            // The others are written as calls.
            _ => {
                self.explain("xor");
                let left = if let TermKind::Binary(Operator::Xor, ..) = a.form { Level::Xor } else { Level::Product };
                (infix(left, Math::operator(r"\oplus"), Level::Product, false), Level::Xor)
            }
        }
    }

    fn chain(&self, terms: &[Term], relations: &[Relation], scope: &Scope) -> (Math, Level) {
        let exact = Vec::from_iter(terms.windows(2).map(|pair| pair.iter().any(|term| self.is_real(term, scope))));
        let mut math = Math::default();
        for (link, relation) in relations.iter().enumerate() {
            let side = |place: usize| self.operand(&terms[place], scope, exact[link], Level::Union);
            // A quotient between a whole number and an irrational rounds in one comparison only.
            if link == 0 || exact[link] != exact[link - 1] {
                math = if link == 0 { side(link) } else { math + Math::words(" and ") + side(link) };
            }
            let symbol = match relation {
                Relation::Equal => "=",
                Relation::NotEqual => r"\ne",
                Relation::Less => "<",
                Relation::LessOrEqual => r"\le",
                Relation::Greater => ">",
                Relation::GreaterOrEqual => r"\ge",
            };
            math = math + Math::operator(symbol) + side(link + 1);
        }
        (math, if exact.iter().all(|&each| each == exact[0]) { Level::Relation } else { Level::Logic })
    }

    fn call(&self, name: &Name, arguments: &[Term], scope: &Scope) -> Math {
        if let Some(call) = self.helper(name, arguments, scope) {
            let listed = if arguments.is_empty() { Math::default() } else { self.listed(arguments, scope).bracketed() };
            return self.defined(call) + listed;
        }
        if name.text == GRUNDY {
            return Math::symbol(GRUNDY) + self.listed(arguments, scope).bracketed();
        }
        let name = name.text.to_lowercase();
        self.explain(&name);
        let inside = match arguments {
            [Term { form: TermKind::ComputedRow(generator), .. }] => self.generator(generator, scope),
            [only] => self.set(only, scope, name == "beatty").0,
            several => self.listed(several, scope),
        };
        match (&*name, arguments) {
            ("floor", [only @ Term { form: TermKind::Binary(Operator::Divide, ..), .. }])
                if !self.is_real(only, scope) =>
            {
                inside
            }
            ("floor", _) => inside.between(r"\lfloor", r"\rfloor"),
            ("abs", _) => inside.between(r"\lvert", r"\rvert"),
            ("sqrt", _) if inside.is_narrow() => inside.root(),
            ("min" | "max" | "gcd", _) => Math::symbol(&format!(r"\{name}")) + inside.bracketed(),
            _ => Math::function(&name) + inside.bracketed(),
        }
    }

    /// Each range has braces of its own, so that no neighbour suggests another step for its dots.
    fn listed_set(&self, terms: &[Term], scope: &Scope) -> (Math, Level) {
        let is_set = |term: &Term| self.kind(term, scope) == Kind::Set;
        let part = |terms: &[Term]| match terms {
            [Term { form: TermKind::Range(first, last), .. }] => self.range(first, last.as_deref(), scope),
            [only] if is_set(only) => self.set(only, scope, false).0,
            members => self.listed(members, scope).between(r"\{", r"\}"),
        };
        let parts = Vec::from_iter(terms.chunk_by(|a, b| !is_set(a) && !is_set(b)).map(part));
        let all =
            if parts.is_empty() { Math::symbol(r"\emptyset") } else { Math::joined(parts, &Math::operator(r"\cup")) };
        (all, Level::Union)
    }

    fn range(&self, first: &Term, last: Option<&Term>, scope: &Scope) -> Math {
        let small = |term: &Term| {
            if let TermKind::Number(n) = &term.form { u32::try_from(n).ok().map(u64::from) } else { None }
        };
        let (whole, dots) = (|term| self.set(term, scope, false).0, Math::symbol(r"\dots"));
        let members = match (&first.form, last) {
            (_, Some(last)) => match small(first).zip(small(last)) {
                Some((first, last)) if first > last => return Math::symbol(r"\emptyset"),
                Some((first, last)) => Math::run(&(first..last + 1)),
                None => Math::listed([whole(first), dots, whole(last)]),
            },
            (TermKind::Number(first), None) => {
                Math::listed([Math::number(first), Math::number(first + Int::ONE), dots])
            }
            (_, None) => Math::words("the integers from ") + whole(first) + Math::words(" on"),
        };
        members.between(r"\{", r"\}")
    }

    fn generator(&self, Generator { element, clauses: Clauses { loops, filter } }: &Generator, scope: &Scope) -> Math {
        let (mut scope, mut clauses) = (scope.clone(), Vec::new());
        for (names, source) in loops {
            clauses.push(pattern(names) + Math::operator(r"\in") + self.set(source, &scope, false).0);
            scope = scope.with(names);
        }
        clauses.extend(filter.iter().map(|filter| self.operand(filter, &scope, false, Level::Relation)));
        self.set(element, &scope, false).0 + Math::operator(":") + Math::listed(clauses)
    }
}

fn pattern(names: &[Name]) -> Math {
    let listed = Math::listed(names.iter().map(|name| Math::name(&name.text)));
    if names.len() == 1 { listed } else { listed.bracketed() }
}

impl Notation for Typesetter<'_> {
    fn formula(&self, text: &str) -> String {
        Math::joined(text.split(" = ").map(|side| self.text(side, &IN_A_PATTERN)), &Math::operator("=")).to_string()
    }

    fn family(&self, coordinate: Option<&str>, text: &str) -> String {
        let name = coordinate.map(|name| Math::name(name) + Math::operator("="));
        (name.unwrap_or_default() + self.text(text, &IN_A_FAMILY)).to_string()
    }

    fn listing(&self, states: &[State]) -> String {
        let line = |(number, state): (usize, &State)| {
            let edges = state.edges.iter().map(|(digits, target)| format!(r"$\mathtt{{{digits}}} \to {target}$"));
            format!(
                "\\\\ State {number}{}: {}\n",
                if state.accepts { "*" } else { "" },
                Vec::from_iter(edges).join(", ")
            )
        };
        states.iter().enumerate().map(line).collect()
    }
}
