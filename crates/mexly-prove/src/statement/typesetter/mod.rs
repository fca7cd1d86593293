//! Sets formulas of the rule language in LaTeX, from their trees.
//!
//! In the language `/` rounds down between whole numbers and is exact beside an irrational, so the typesetter
//! follows which terms are irrational, through helpers too.

mod display;
mod game;
mod relations;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use mexly_check::Formula;
use mexly_check::automatic::ArithmeticPeriod;
use mexly_check::periodic::{Measure, PeriodStatement};
use mexly_numbers::Int;
use mexly_rules::syntax::{Generator, Name, Term, TermKind};
use mexly_rules::{Operator, Relation};

use self::Tightness::{Atom, Power, Product, Quotient, Remainder, Sum};
pub use self::game::Setting;
use super::accepted::Growth;
use super::glossary::{Definition, DefinitionKind, Glossary};
use super::math::Math;
use super::period_latex;
use super::prose::Notation;

/// No helper that the rules really expand lies deeper than this. One in an unused argument may.
const DEEPEST_TYPING: usize = 200;

/// What a reader could not know of the built-in names, by the name.
const LEGEND: &[(&str, &str)] = &[
    ("phi", r"$\varphi = (1 + \sqrt{5})/2$"),
    ("xor", r"$\oplus$ is the nim sum"),
    ("pow", r"$\operatorname{pow}$ raises its first argument to its second"),
    ("fib", r"$\operatorname{fib}$ gives the Fibonacci numbers, from $\operatorname{fib}(0) = 0$"),
    ("fibonacci", r"$\operatorname{fibonacci} = \{1, 2, 3, 5, 8, \dots\}$"),
    ("squares", r"$\operatorname{squares} = \{1, 4, 9, \dots\}$"),
    ("beatty", r"$\operatorname{beatty}$ is the set of the floors of a number's positive multiples"),
    ("isqrt", r"$\operatorname{isqrt}$ is the square root, rounded down"),
    ("valuation", r"$\operatorname{valuation}$ is how often its second argument divides its first"),
    ("digit_sum", r"$\operatorname{digit\_sum}$ adds up the digits of its first argument, with its second as the base"),
    ("nu", r"$\nu_{b}(m)$ is the exponent of the highest power of $b$ that divides $m$"),
    ("bit_length", r"$\operatorname{bit\_length}$ is the number of binary digits, which is 0 for 0"),
    ("bitand", r"$\mathbin{\mathrm{AND}}$ acts on each binary digit"),
    ("bitor", r"$\mathbin{\mathrm{OR}}$ acts on each binary digit"),
    ("[]", "the entries of a list are numbered from 1"),
    ("len", r"$\operatorname{len}$ is the number of entries"),
    ("count", r"$\operatorname{count}$ is how often the condition holds"),
    ("take", r"$\operatorname{take}(r, i, m)$ is the row $r$ with $r_{i}$ lowered by $m$"),
    ("give", r"$\operatorname{give}(r, i, m)$ is the row $r$ with $r_{i}$ raised by $m$"),
    ("below", r"$\operatorname{below}(r)$ is the set of rows that lie, entry by entry, from 0 to $r$"),
    ("between", r"$\operatorname{between}(r, s)$ is the set of rows that lie, entry by entry, from $r$ to $s$"),
    ("distinct", r"$\operatorname{distinct}$ sorts a row and drops its repeats"),
    ("digits", r"$\operatorname{digits}$ is the set of a number's decimal digits"),
];

/// How tightly a formula holds together, from loose to tight. Readers disagree on where `mod` and
/// the nim sum belong, so those are bracketed beside any sum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tightness {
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
enum Sort {
    Whole,
    /// A number that may be irrational.
    Real,
    /// Within braces it stands for its members.
    Set,
}

type Typeset = (Math, Tightness);

/// A helper's place in the glossary, and the kinds of its arguments.
type Call = (usize, Vec<Sort>);

/// What names mean at one place in a formula.
#[derive(Clone)]
struct NameScope {
    /// Loop variables and arguments.
    locals: Vec<(String, Sort)>,
    /// The rules' definitions before this place are in sight. `None` hides their coordinates too.
    horizon: Option<usize>,
}

const IN_THE_RULES: NameScope = NameScope { locals: Vec::new(), horizon: Some(usize::MAX) };
const IN_A_FAMILY: NameScope = NameScope { locals: Vec::new(), horizon: None };

/// Sets the formulas of one theorem, and remembers which names they need explained.
pub struct Typesetter<'a> {
    glossary: &'a Glossary,
    /// The definitions that were used and are not yet written out.
    used: RefCell<Vec<Call>>,
    /// For each one used, the primes that set it apart from the same helper on other kinds of argument.
    primes: RefCell<BTreeMap<Call, usize>>,
    kinds: RefCell<BTreeMap<Call, Sort>>,
    depth: Cell<usize>,
    legend: RefCell<BTreeSet<usize>>,
}

impl NameScope {
    fn with<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Self {
        let mut inner = self.clone();
        inner.locals.extend(names.into_iter().map(|name| (name.text.clone(), Sort::Whole)));
        inner
    }

    fn local(&self, name: &str) -> Option<Sort> {
        self.locals.iter().find(|local| local.0 == name).map(|local| local.1)
    }
}

impl<'a> Typesetter<'a> {
    pub(super) fn new(glossary: &'a Glossary) -> Self {
        let (used, primes, kinds, depth, legend) = Default::default();
        Self { glossary, used, primes, kinds, depth, legend }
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

    fn inside(&self, (place, kinds): &Call) -> NameScope {
        let definition = &self.glossary.definitions[*place];
        let locals = definition.formals.iter().cloned().zip(kinds.iter().copied()).collect();
        let horizon = Some(if definition.kind == DefinitionKind::Helper { usize::MAX } else { *place });
        NameScope { locals, horizon }
    }

    fn place_of(&self, name: &str, scope: &NameScope) -> Option<usize> {
        self.glossary.place_of(name).filter(|&place| Some(place) < scope.horizon)
    }

    /// The built-in name that this is, unless the user has given it a meaning.
    fn built_in(&self, name: &str, scope: &NameScope) -> Option<String> {
        let is_coordinate =
            scope.horizon.is_some() && self.glossary.has(name) && self.glossary.place_of(name).is_none();
        let is_own = is_coordinate || scope.local(name).is_some() || self.place_of(name, scope).is_some();
        let name = name.to_lowercase().replace('φ', "phi");
        (!is_own && ["phi", "squares", "primes", "fibonacci", "true", "false"].contains(&&*name)).then_some(name)
    }

    fn helper(&self, name: &Name, arguments: &[Term], scope: &NameScope) -> Option<Call> {
        let is_helper = |&place: &usize| self.glossary.definitions[place].kind == DefinitionKind::Helper;
        let place = self.place_of(&name.text, scope).filter(is_helper)?;
        Some((place, arguments.iter().map(|argument| self.kind(argument, scope)).collect()))
    }

    fn kind_given(&self, call: Call) -> Sort {
        if let Some(&known) = self.kinds.borrow().get(&call) {
            return known;
        }
        // An unused argument may name the helper itself.
        self.kinds.borrow_mut().insert(call.clone(), Sort::Whole);
        let kind = match self.glossary.definitions[call.0].kind {
            DefinitionKind::RealParameter => Sort::Real,
            DefinitionKind::Set => Sort::Set,
            _ => self.kind(&self.glossary.definitions[call.0].body.term, &self.inside(&call)),
        };
        self.kinds.borrow_mut().insert(call, kind);
        kind
    }

    fn kind(&self, term: &Term, scope: &NameScope) -> Sort {
        use Operator::{Add, Divide, Multiply, Subtract};
        let depth = self.depth.replace(self.depth.get() + 1);
        let real_if = |is_real| if is_real { Sort::Real } else { Sort::Whole };
        let kind = match &term.form {
            _ if depth > DEEPEST_TYPING => Sort::Whole,
            TermKind::Name(name) => scope.local(name).unwrap_or_else(|| match self.place_of(name, scope) {
                Some(place) => self.kind_given((place, Vec::new())),
                None => real_if(self.built_in(name, scope).is_some_and(|name| name == "phi")),
            }),
            TermKind::Call(name, arguments) => match self.helper(name, arguments, scope) {
                Some(call) => self.kind_given(call),
                None => real_if(name.text.eq_ignore_ascii_case("sqrt")),
            },
            TermKind::Negate(only) | TermKind::Binary(Operator::Power, only, _) => self.kind(only, scope),
            TermKind::Binary(Add | Subtract | Multiply | Divide, a, b) => {
                real_if(self.is_real(a, scope) || self.is_real(b, scope))
            }
            TermKind::Range(..) | TermKind::SetOf(_) | TermKind::ComputedSet(_) => Sort::Set,
            _ => Sort::Whole,
        };
        self.depth.set(depth);
        kind
    }

    fn is_real(&self, term: &Term, scope: &NameScope) -> bool {
        self.kind(term, scope) == Sort::Real
    }

    /// Bracketed unless it is at least as tight as `least`.
    fn operand(&self, term: &Term, scope: &NameScope, is_exact: bool, least: Tightness) -> Math {
        let (math, level) = self.set(term, scope, is_exact);
        if level >= least { math } else { math.bracketed() }
    }

    fn listed(&self, terms: &[Term], scope: &NameScope) -> Math {
        Math::listed(terms.iter().map(|term| self.set(term, scope, false).0))
    }

    /// With `is_exact`, the term stands beside an irrational.
    fn set(&self, term: &Term, scope: &NameScope, is_exact: bool) -> Typeset {
        let whole = |term| self.set(term, scope, false).0;
        let series = |terms: &[Term], word| {
            let terms = terms.iter().map(|term| self.operand(term, scope, false, Tightness::Relation));
            (Math::joined(terms, &Math::words(word)), Tightness::Logic)
        };
        let membership = |member, holds, set| (self.membership(member, holds, set, scope), Tightness::Relation);
        let atom = match &term.form {
            TermKind::Binary(operator, a, b) => {
                return self.arithmetic(*operator, [a, b], scope, is_exact || self.is_real(term, scope));
            }
            TermKind::Negate(a) => return (Math::symbol("-") + self.operand(a, scope, is_exact, Product), Sum),
            TermKind::And(terms) => return series(terms, " and "),
            TermKind::Or(terms) => return series(terms, " or "),
            TermKind::Chain(terms, relations) if let Some(congruence) = self.congruence(terms, relations, scope) => {
                return (congruence, Tightness::Relation);
            }
            TermKind::Chain(terms, relations) => return self.chain(terms, relations, scope),
            TermKind::In(member, set) => return membership(member, true, set),
            TermKind::Not(only) if let TermKind::In(a, set) = &only.form => return membership(a, false, set),
            TermKind::Not(only) => return (Math::words("not ") + whole(only).bracketed(), Tightness::Relation),
            TermKind::Range(..) => return self.listed_set(std::slice::from_ref(term), scope),
            TermKind::SetOf(terms) => return self.listed_set(terms, scope),
            TermKind::Number(number) => Math::number(number),
            TermKind::Unknown(_) => Math::symbol("?"),
            TermKind::Name(name) => self.name(name, scope),
            TermKind::Call(name, arguments) if let Some(math) = self.on_bits(name, arguments, scope) => {
                return (math, Tightness::Xor);
            }
            TermKind::Call(name, arguments) => self.call(name, arguments, scope),
            TermKind::If(terms) => {
                let [test, yes, no] = terms.each_ref().map(whole);
                (yes + Math::words(" if ") + test + Math::words(", else ") + no).bracketed()
            }
            TermKind::Index(row, index) => self.entry(row, index, scope),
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
        (atom, Atom)
    }

    fn name(&self, name: &str, scope: &NameScope) -> Math {
        if let Some(name) = self.built_in(name, scope) {
            self.explain(&name);
            return if name == "phi" { Math::symbol(r"\varphi") } else { Math::function(&name) };
        }
        let place = self.place_of(name, scope).filter(|_| scope.local(name).is_none());
        place.map_or_else(|| Math::name(name), |place| self.defined((place, Vec::new())))
    }

    /// Heaps are counted from 1 in any paper, but a list is often looked up from 0.
    fn entry(&self, row: &Term, index: &Term, scope: &NameScope) -> Math {
        let name = if let TermKind::Name(name) = &row.form { Some(name) } else { None };
        if name.is_none_or(|name| scope.local(name).is_some() || self.place_of(name, scope).is_some()) {
            self.explain("[]");
        }
        let (row, index) = (self.operand(row, scope, false, Atom), self.set(index, scope, false).0);
        if name.is_some() && index.is_narrow() { row.lowered(&index) } else { row + index.between("[", "]") }
    }

    fn arithmetic(&self, operator: Operator, terms: [&Term; 2], scope: &NameScope, is_exact: bool) -> Typeset {
        let [a, b] = terms;
        let infix = |left, link, right, is_exact| {
            self.operand(a, scope, is_exact, left) + link + self.operand(b, scope, is_exact, right)
        };
        match operator {
            Operator::Add => (infix(Sum, Math::operator("+"), Quotient, is_exact), Sum),
            Operator::Subtract => (infix(Sum, Math::operator("-"), Quotient, is_exact), Sum),
            Operator::Multiply => {
                // As in 2n and n\varphi. Between other factors no sign could read as a call or as one name.
                let is_plain = match (&a.form, &b.form) {
                    (TermKind::Number(_), TermKind::Name(_)) => true,
                    (TermKind::Number(_), TermKind::Call(name, _)) => !name.text.to_lowercase().starts_with("bit"),
                    (_, TermKind::Name(name)) => self.built_in(name, scope).is_some(),
                    _ => false,
                };
                let link = if is_plain { Math::default() } else { Math::operator(r"\cdot") };
                (infix(Product, link, Power, is_exact), Product)
            }
            Operator::Divide => {
                let quotient = infix(Product, Math::symbol("/"), Power, is_exact);
                if is_exact { (quotient, Quotient) } else { (quotient.between(r"\lfloor", r"\rfloor"), Atom) }
            }
            Operator::Remainder => (infix(Product, Math::operator(r"\bmod"), Power, false), Remainder),
            Operator::Power => {
                let (base, (exponent, _)) = (self.operand(a, scope, is_exact, Atom), self.set(b, scope, false));
                if exponent.is_narrow() {
                    return (base.raised(&exponent), Power);
                }
                self.explain("pow");
                (Math::function("pow") + Math::listed([base, exponent]).bracketed(), Atom)
            }
            // The others are written as calls.
            _ => {
                self.explain("xor");
                let left = if let TermKind::Binary(Operator::Xor, ..) = a.form { Tightness::Xor } else { Product };
                (infix(left, Math::operator(r"\oplus"), Product, false), Tightness::Xor)
            }
        }
    }

    fn chain(&self, terms: &[Term], relations: &[Relation], scope: &NameScope) -> Typeset {
        let exact = Vec::from_iter(terms.windows(2).map(|pair| pair.iter().any(|term| self.is_real(term, scope))));
        let mut math = Math::default();
        for (link, relation) in relations.iter().enumerate() {
            let side = |place: usize| self.operand(&terms[place], scope, exact[link], Tightness::Union);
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
        (math, if exact.iter().all(|&each| each == exact[0]) { Tightness::Relation } else { Tightness::Logic })
    }

    /// `bitand` and `bitor` stand between their operands, as the nim sum does.
    fn on_bits(&self, name: &Name, arguments: &[Term], scope: &NameScope) -> Option<Math> {
        let own = name.text.to_lowercase();
        let word = own.strip_prefix("bit").filter(|word| ["and", "or"].contains(word))?.to_uppercase();
        let ([a, b], None) = (arguments, self.helper(name, arguments, scope)) else { return None };
        self.explain(&own);
        let side = |term| self.operand(term, scope, false, Product);
        Some(side(a) + Math::operator(&format!(r"\mathbin{{\mathrm{{{word}}}}}")) + side(b))
    }

    fn call(&self, name: &Name, arguments: &[Term], scope: &NameScope) -> Math {
        if let Some(call) = self.helper(name, arguments, scope) {
            let listed = if arguments.is_empty() { Math::default() } else { self.listed(arguments, scope).bracketed() };
            return self.defined(call) + listed;
        }
        let name = name.text.to_lowercase();
        match (&*name, arguments) {
            ("any" | "all", [Term { form: TermKind::ComputedRow(generator), .. }]) => {
                return self.quantified(if name == "any" { " for some " } else { " for all " }, generator, scope);
            }
            ("valuation", [number, Term { form: TermKind::Number(base), .. }]) if Math::number(base).is_narrow() => {
                self.explain("nu");
                return Math::symbol(r"\nu").lowered(&Math::number(base))
                    + self.set(number, scope, false).0.bracketed();
            }
            _ => self.explain(&name),
        }
        let inside = match arguments {
            [Term { form: TermKind::ComputedRow(generator), .. }] => self.generator(generator, scope),
            [only] => self.set(only, scope, name == "beatty").0,
            several => self.listed(several, scope),
        };
        let is_rounded =
            |term: &Term| matches!(term.form, TermKind::Binary(Operator::Divide, ..)) && !self.is_real(term, scope);
        match (&*name, arguments) {
            ("floor", [only]) if is_rounded(only) => inside,
            ("floor", _) => inside.between(r"\lfloor", r"\rfloor"),
            ("abs", _) => inside.between(r"\lvert", r"\rvert"),
            ("sqrt", _) if inside.is_narrow() => inside.root(),
            ("nim_sum", _) => {
                self.explain("xor");
                Math::symbol(r"\bigoplus") + inside.bracketed()
            }
            ("min" | "max" | "gcd", _) => Math::symbol(&format!(r"\{name}")) + inside.bracketed(),
            _ => Math::function(&name) + inside.bracketed(),
        }
    }

    /// Each range has braces of its own, so that no neighbour suggests another step for its dots.
    fn listed_set(&self, terms: &[Term], scope: &NameScope) -> Typeset {
        let is_set = |term: &Term| self.kind(term, scope) == Sort::Set;
        let part = |terms: &[Term]| match terms {
            [Term { form: TermKind::Range(first, last), .. }] => self.range(first, last.as_deref(), scope),
            [only] if is_set(only) => self.set(only, scope, false).0,
            members => self.listed(members, scope).between(r"\{", r"\}"),
        };
        let parts = Vec::from_iter(terms.chunk_by(|a, b| !is_set(a) && !is_set(b)).map(part));
        let all =
            if parts.is_empty() { Math::symbol(r"\emptyset") } else { Math::joined(parts, &Math::operator(r"\cup")) };
        (all, Tightness::Union)
    }

    fn range(&self, first: &Term, last: Option<&Term>, scope: &NameScope) -> Math {
        let small = |term: &Term| if let TermKind::Number(n) = &term.form { u32::try_from(n).ok() } else { None };
        let (whole, dots) = (|term| self.set(term, scope, false).0, Math::symbol(r"\dots"));
        let members = match (&first.form, last) {
            (_, Some(last)) => match small(first).zip(small(last)) {
                Some((first, last)) if first > last => return Math::symbol(r"\emptyset"),
                Some((first, last)) => Math::run(&(first.into()..u64::from(last) + 1)),
                None => Math::listed([whole(first), dots, whole(last)]),
            },
            (TermKind::Number(n), None) => Math::listed([Math::number(n), Math::number(n + Int::ONE), dots]),
            (_, None) => Math::words("the integers from ") + whole(first) + Math::words(" on"),
        };
        members.between(r"\{", r"\}")
    }

    fn generator(&self, generator: &Generator, scope: &NameScope) -> Math {
        let (clauses, scope) = self.clauses(&generator.clauses, scope);
        self.set(&generator.element, &scope, false).0 + Math::operator(":") + Math::listed(clauses)
    }
}

fn pattern(names: &[Name]) -> Math {
    Math::tuple(names.iter().map(|name| Math::name(&name.text)))
}

/// Whatever a formula holds, the result runs no command of its choosing.
impl Notation for Typesetter<'_> {
    fn formula(&self, formula: &Formula) -> String {
        self.set(&formula.term, &IN_THE_RULES, false).0.to_string()
    }

    fn last_formula(&self, formula: &Formula, is_value: bool, stop: &str) -> String {
        let position = Math::listed(self.glossary.coordinates.iter().map(|name| Math::name(name))).bracketed();
        self.laid_out(&formula.term, is_value.then(|| period_latex::function(self.glossary.values) + position), stop)
    }

    fn alternatives(&self, clauses: Vec<String>) -> String {
        Self::numbered(clauses, ".")
    }

    fn family(&self, coordinate: Option<&str>, position: &[Formula]) -> String {
        let name = coordinate.map(|name| Math::name(name) + Math::operator("=")).unwrap_or_default();
        (name + Math::tuple(position.iter().map(|each| self.set(&each.term, &IN_A_FAMILY, false).0))).to_string()
    }

    fn algebra(&self, _: String, latex: Math) -> String {
        latex.to_string()
    }

    fn names(&self, names: &[String]) -> String {
        Math::tuple(names.iter().map(|name| Math::name(name))).to_string()
    }

    fn bound(&self, name: &str, number: u64, or_more: bool) -> String {
        (Math::name(name) + Math::operator(if or_more { r"\ge" } else { "=" }) + Math::number(number)).to_string()
    }

    fn law(&self, heap: &str, &ArithmeticPeriod { period, saltus, .. }: &ArithmeticPeriod) -> String {
        let (grundy, plus) =
            (|heap: Math| period_latex::function(Measure::Grundy) + heap.bracketed(), Math::operator("+"));
        let later = grundy(Math::name(heap) + plus.clone() + Math::number(period));
        let rise = if saltus == 0 { Math::default() } else { plus + Math::number(saltus) };
        (later + Math::operator("=") + grundy(Math::name(heap)) + rise).to_string()
    }

    fn periodicity(&self, heap: &str, periodicity: &PeriodStatement) -> String {
        period_latex::periodicity(heap, periodicity)
    }

    fn definitions(&self) -> Option<String> {
        let definitions = &self.glossary.definitions;
        let is_parameter = |&place: &usize| definitions[place].is_parameter();
        (0..definitions.len()).filter(is_parameter).for_each(|place| drop(self.defined((place, Vec::new()))));
        let mut equations = BTreeMap::new();
        let next = || self.used.borrow_mut().pop();
        while let Some(call) = next() {
            let Definition { formals, body, kind, .. } = &definitions[call.0];
            let formals = formals.iter().map(|formal| Math::name(formal));
            let formals = if call.1.is_empty() { Math::default() } else { Math::listed(formals).bracketed() };
            let (body, _) = self.set(&body.term, &self.inside(&call), *kind == DefinitionKind::RealParameter);
            equations.insert(call.clone(), (self.defined(call) + formals + Math::operator("=") + body).to_string());
        }
        let legend = self.legend.take().into_iter().map(|entry| LEGEND[entry].1.to_owned());
        let clauses = Vec::from_iter(equations.into_values().chain(legend));
        (!clauses.is_empty()).then(|| format!("Here {}.", clauses.join(";\n")))
    }

    fn numbers(&self, numbers: &[Int]) -> String {
        Math::tuple(numbers.iter().map(Math::number)).to_string()
    }

    fn growth(&self, Growth { is_logarithmic, exponent }: Growth) -> String {
        let base = Math::symbol(if is_logarithmic { r"\log N" } else { "N" });
        match exponent {
            1.0 => base,
            _ => if is_logarithmic { base.bracketed() } else { base }.raised(&Math::number(exponent)),
        }
        .to_string()
    }
}
