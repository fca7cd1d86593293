//! Gives names their meanings, and looks them up.

use mexly_context::{Error, Result, Span, closest};
use mexly_numbers::integer::bytes_of;
use mexly_numbers::{Int, Quadratic};

use super::Checker;
use super::scope::{Binding, Global, Scope};
use super::typed::Typed;
use crate::limits::{DEEPEST_NESTING, MOST_NODES, nested_too_deeply};
use crate::syntax::{Name, Term};
use crate::{Cond, Expr, Real, RowExpr, Set};

const CONSTANTS: [&str; 6] = ["squares", "primes", "fibonacci", "phi", "true", "false"];

/// Checked rules may fill one part in this many of the memory: kernels copy them, and the checker compiles its own.
const RULES_SHARE: u128 = 4;

/// As how many terms the digits of a number count.
pub(super) fn nodes_in(number: &Int) -> usize {
    bytes_of(number) / size_of::<Expr>()
}

pub(super) fn taken(name: &Name) -> Error {
    Error::input(format!("the name `{}` is already in use", name.text)).at(name.span).help("choose another name")
}

impl<'t> Checker<'t> {
    pub(super) fn define(&mut self, name: &Name, global: Global<'t>) -> Result<()> {
        self.globals.insert(name.text.clone(), global).map_or(Ok(()), |_| Err(taken(name)))
    }

    pub(super) fn new_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }

    /// Brings loop variables into `scope`, and returns their slots.
    pub(super) fn bind(&mut self, names: &'t [Name], are_rows: bool, scope: &mut Scope<'t>) -> Result<Vec<usize>> {
        let bind_one = |name: &'t Name| {
            if self.globals.contains_key(&name.text) || scope.locals().any(|local| local.name == name.text) {
                return Err(taken(name));
            } else if scope.locals().count() >= DEEPEST_NESTING {
                return Err(nested_too_deeply().at(name.span));
            }
            let slot = self.new_slot();
            *scope = scope.with(&name.text, if are_rows { Binding::Row(slot) } else { Binding::Number(slot) });
            Ok(slot)
        };
        names.iter().map(bind_one).collect()
    }

    /// Counts `nodes` more nodes, which reach `depth` levels below the current one.
    pub(super) fn charge(&mut self, depth: usize, nodes: usize, span: Span) -> Result<()> {
        self.deepest = self.deepest.max(self.depth + depth);
        self.nodes += nodes;
        if self.depth + depth > DEEPEST_NESTING {
            return Err(nested_too_deeply().at(span));
        } else if self.nodes > MOST_NODES {
            let message = format!("written out in full, these rules have more than {MOST_NODES} terms");
            let help = "use a loop in place of repeated functions, or fewer symmetric coordinates";
            return Err(Error::input(message).at(span).help(help));
        } else if (self.nodes - nodes) / 1024 != self.nodes / 1024 {
            self.context.check()?;
        }
        self.keep_constant(0)
    }

    /// Counts the memory of a constant that the checked rules keep, beside that of their terms.
    pub(super) fn keep_constant(&mut self, bytes: usize) -> Result<()> {
        self.constant_bytes += bytes;
        self.context.check_memory(RULES_SHARE * (self.nodes * size_of::<Expr>() + self.constant_bytes) as u128)
    }

    pub(super) fn look_up(&mut self, name: &str, span: Span, scope: &Scope<'t>) -> Result<Typed> {
        if let Some(local) = scope.locals().find(|local| local.name == name) {
            return match &local.binding {
                Binding::Number(slot) => Ok(Typed::Int(Expr::Variable(*slot))),
                Binding::Row(slot) => Ok(Typed::Row(RowExpr::Variable(*slot))),
                Binding::Argument(term, scope) => self.lower_sealed(term, scope),
            };
        }
        if let Some(Global::Value { value, depth, nodes }) = self.globals.get(name) {
            let value = value.clone();
            // Each use of a long number is a copy.
            let digits = if let Typed::Int(Expr::Int(number)) = &value { nodes_in(number) } else { 0 };
            return self.charge(*depth, *nodes + digits, span).map(|()| value);
        }
        if let Some(result) = self.call_def(name, span, &[], scope) {
            return result;
        }
        Ok(match name.to_lowercase().as_str() {
            "squares" => Typed::Set(Set::Squares),
            "primes" => Typed::Set(Set::Primes),
            "fibonacci" => Typed::Set(Set::Fibonacci),
            "phi" | "φ" => Typed::Real(Real::Constant(Quadratic::phi())),
            "true" => Typed::Cond(Cond::Constant(true)),
            "false" => Typed::Cond(Cond::Constant(false)),
            _ => return Err(self.unknown(name, span, scope)),
        })
    }

    /// `None` if no `def` has this name.
    pub fn call_def(&mut self, name: &str, span: Span, args: &'t [Term], scope: &Scope<'t>) -> Option<Result<Typed>> {
        let &Global::Function { formals, body, order } = self.globals.get(name)? else { return None };
        if scope.function.is_some_and(|caller| caller <= order) {
            let error = Error::input("a function may call only functions that are defined above it").at(span);
            return Some(Err(error.help("for a sequence, write a recurrence: {s from 1 then 2*s + 1}")));
        }
        let mut inside = Scope { innermost: None, function: Some(order) };
        for (formal, term) in formals.iter().zip(args) {
            inside = inside.with(&formal.text, Binding::Argument(term, scope.clone()));
        }
        Some(check_count(name, formals.len(), args.len(), span).and_then(|()| self.lower_sealed(body, &inside)))
    }

    fn lower_sealed(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        self.lower(term, scope).map(Typed::sealed)
    }

    fn unknown(&self, name: &str, span: Span, scope: &Scope<'t>) -> Error {
        let globals = self.globals.keys().map(String::as_str);
        let known: Vec<&str> = globals.chain(scope.locals().map(|local| local.name)).collect();
        let help = match closest(name, known.iter().copied().chain(CONSTANTS)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if known.is_empty() => "only numbers can stand here".to_owned(),
            None => format!(
                "the names here are {}; a loop such as `for {name} in 1..3`, or an earlier `param`, brings in another",
                known[..known.len().min(12)].join(", ")
            ),
        };
        Error::input(format!("unknown name `{name}`")).at(span).help(help)
    }
}

pub(super) fn check_count(function: &str, wanted: usize, given: usize, span: Span) -> Result<()> {
    let noun = if wanted == 1 { "argument" } else { "arguments" };
    let refusal = || Error::input(format!("`{function}` takes {wanted} {noun}, but has {given}")).at(span);
    if wanted == given { Ok(()) } else { Err(refusal()) }
}
