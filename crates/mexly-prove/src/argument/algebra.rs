//! Tidies expressions and tests as a person would, and breaks a condition into cases.

use mexly_context::Context;
use mexly_numbers::Int;
use mexly_numbers::integer::{floor_div_rem, is_negative};
use mexly_numbers::ops::Abs;
use mexly_rules::{Cond, Evaluator, Expr, Function, Node, NodeMut, Operator, Range, Relation, Rules, Set};

/// A condition with more cases than this has no argument that anyone would read.
const MOST_CASES: usize = 16;

/// Tests of a remainder are turned into lists up to this modulus.
const LARGEST_LISTED_MODULUS: u32 = 2000;

/// A constant plus multiples of distinct terms, none of which is itself a sum.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Form {
    pub terms: Vec<(Expr, Int)>,
    pub constant: Int,
}

/// Tests that all hold.
pub type Case = Vec<Cond>;

pub fn number(value: impl Into<Int>) -> Expr {
    Expr::Int(value.into())
}

pub fn binary(operator: Operator, a: Expr, b: Expr) -> Expr {
    Expr::Binary(operator, a.into(), b.into())
}

pub fn minus(a: &Expr, b: &Expr) -> Expr {
    Form::of(a).plus(&Form::of(b), -1).expr()
}

/// The dividend and the modulus of a remainder by a positive constant.
pub fn as_residue(expr: &Expr) -> Option<(&Expr, &Int)> {
    let Expr::Binary(Operator::Remainder, dividend, modulus) = expr else { return None };
    Some((dividend, modulus.constant().filter(|&modulus| *modulus > Int::ZERO)?))
}

/// The operands of a chain of one operator.
pub fn operands(expr: &Expr, operator: Operator) -> Vec<&Expr> {
    match expr {
        Expr::Binary(own, a, b) if *own == operator => [operands(a, operator), operands(b, operator)].concat(),
        _ => vec![expr],
    }
}

impl Form {
    pub fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Int(value) => Self { terms: Vec::new(), constant: value.clone() },
            Expr::Unary(Function::Negate, a) => Self::of(a).times(-1),
            Expr::Unary(function, a) => Self::term(Expr::Unary(*function, Self::of(a).expr().into())),
            Expr::Binary(operator, a, b) => match (operator, Self::of(a), Self::of(b)) {
                (Operator::Add, a, b) => a.plus(&b, 1),
                (Operator::Subtract, a, b) => a.plus(&b, -1),
                (Operator::Multiply, a, b) if a.terms.is_empty() => b.times(a.constant),
                (Operator::Multiply, a, b) if b.terms.is_empty() => a.times(b.constant),
                (Operator::Min | Operator::Max, a, b) if a.terms == b.terms => {
                    if (a.constant < b.constant) == (*operator == Operator::Min) { a } else { b }
                }
                (Operator::Xor, a, b) => Self::nim_sum(&binary(Operator::Xor, a.expr(), b.expr())),
                (Operator::Remainder, a, b) if b.terms.is_empty() && b.constant > Int::ZERO => {
                    Self::term(binary(Operator::Remainder, a.modulo(&b.constant).expr(), b.expr()))
                }
                (_, a, b) => Self::term(binary(*operator, a.expr(), b.expr())),
            },
            other => Self::term(other.clone()),
        }
    }

    /// Without the operands that cancel.
    fn nim_sum(expr: &Expr) -> Self {
        let mut kept = Vec::new();
        for operand in operands(expr, Operator::Xor).into_iter().filter(|&operand| *operand != number(0)) {
            match kept.iter().position(|known| known == operand) {
                Some(twin) => drop(kept.remove(twin)),
                None => kept.push(operand.clone()),
            }
        }
        let is_single = kept.len() < 2;
        let sum = kept.into_iter().reduce(|a, b| binary(Operator::Xor, a, b)).unwrap_or(number(0));
        if is_single { Self::of(&sum) } else { Self::term(sum) }
    }

    fn term(expr: Expr) -> Self {
        let value = || Evaluator::closed(&Context::default()).int(&expr).ok();
        match Node::Expr(&expr).is_closed().then(value).flatten() {
            Some(constant) => Self { terms: Vec::new(), constant },
            None => Self { terms: vec![(expr, Int::ONE)], constant: Int::ZERO },
        }
    }

    /// Adds `factor` times `other`.
    pub fn plus(mut self, other: &Self, factor: impl Into<Int>) -> Self {
        let factor = factor.into();
        self.constant += &other.constant * &factor;
        for (term, times) in &other.terms {
            match self.terms.iter_mut().find(|known| known.0 == *term) {
                Some(known) => known.1 += times * &factor,
                None => self.terms.push((term.clone(), times * &factor)),
            }
        }
        self.terms.retain(|term| !term.1.is_zero());
        self.terms.sort_by_key(|term| if let Expr::Coordinate(axis) = term.0 { axis } else { usize::MAX });
        self
    }

    pub fn times(&self, factor: impl Into<Int>) -> Self {
        Self::default().plus(self, factor)
    }

    /// A plainer form with the same remainder.
    fn modulo(&self, modulus: &Int) -> Self {
        let mut whole = Self { terms: Vec::new(), constant: self.constant.clone() };
        for (term, factor) in &self.terms {
            let inner = as_residue(term).filter(|(_, own)| (*own % modulus).is_zero()).map_or(term, |pair| pair.0);
            whole = whole.plus(&Self::of(inner), factor.clone());
        }
        whole.constant %= modulus;
        whole.terms.iter_mut().for_each(|term| term.1 %= modulus);
        whole.times(1)
    }

    /// Without its constant, and with a positive first term.
    pub fn varying_part(&self) -> Self {
        let sign = self.terms.first().map_or(Int::ONE, |term| term.1.signum());
        Self { terms: self.terms.clone(), constant: Int::ZERO }.times(sign)
    }

    /// What is added comes before what is taken away.
    pub fn expr(&self) -> Expr {
        let multiple = |(term, factor): &(Expr, Int)| match factor.abs() {
            size if size.is_one() => (is_negative(factor), term.clone()),
            size => (is_negative(factor), binary(Operator::Multiply, number(size), term.clone())),
        };
        let mut parts = Vec::from_iter(self.terms.iter().map(multiple));
        parts.sort_by_key(|part| part.0);
        if !self.constant.is_zero() && !parts.is_empty() {
            let place = if parts[0].0 && !is_negative(&self.constant) { 0 } else { parts.len() };
            parts.insert(place, (is_negative(&self.constant), number((&self.constant).abs())));
        }
        let add = |sum, (is_taken, part): (bool, Expr)| match sum {
            None if is_taken => Some(Expr::Unary(Function::Negate, part.into())),
            None => Some(part),
            Some(sum) => Some(binary(if is_taken { Operator::Subtract } else { Operator::Add }, sum, part)),
        };
        parts.into_iter().fold(None, add).unwrap_or(number(self.constant.clone()))
    }
}

/// Each of some coordinates or variables, and what is to stand in its place.
pub type Substitution = [(Expr, Expr)];

fn substitute(node: NodeMut<'_>, substitution: &Substitution) {
    node.substitute(&|part| substitution.iter().find(|pair| pair.0 == *part).map(|pair| pair.1.clone()));
}

pub fn expr_with(expr: &Expr, substitution: &Substitution) -> Expr {
    let mut expr = expr.clone();
    substitute(NodeMut::Expr(&mut expr), substitution);
    Form::of(&expr).expr()
}

pub fn test_with(test: &Cond, substitution: &Substitution) -> Cond {
    let mut test = test.clone();
    substitute(NodeMut::Cond(&mut test), substitution);
    tidied(test)
}

/// Makes an expression speak of the position that `target` gives.
pub fn at(target: &[Expr]) -> Vec<(Expr, Expr)> {
    (0..).map(Expr::Coordinate).zip(target.iter().cloned()).collect()
}

fn tidied(test: Cond) -> Cond {
    if let Some(plainer) = residue_test(&test) {
        return plainer;
    }
    let Cond::Compare(relation, a, b) = &test else { return test };
    let mut form = Form::of(a).plus(&Form::of(b), -1);
    if form.terms.is_empty() {
        return Cond::Constant(relation.accepts(form.constant.cmp(&Int::ZERO)));
    }
    let mut relation = *relation;
    if form.terms.iter().all(|term| is_negative(&term.1)) {
        (form, relation) = (form.times(-1), relation.mirrored());
    }
    // x >= y + 1 is x > y, and so on.
    (relation, form.constant) = match (relation, i8::try_from(&form.constant)) {
        (Relation::GreaterOrEqual, Ok(-1)) => (Relation::Greater, Int::ZERO),
        (Relation::LessOrEqual, Ok(1)) => (Relation::Less, Int::ZERO),
        _ => (relation, form.constant),
    };
    let terms = form.terms.iter().filter(|term| !is_negative(&term.1)).cloned().collect();
    let left = Form { terms, constant: Int::ZERO };
    Cond::Compare(relation, left.expr(), left.plus(&form, -1).expr())
}

/// A test of one remainder, by the remainders that pass: `(n - 2) % 4 <= 1` as `n % 4 in {2, 3}`.
fn residue_test(test: &Cond) -> Option<Cond> {
    let mut tested = Node::Cond(test).descendants().filter_map(|node| match node {
        Node::Expr(expr) => as_residue(expr).and(Some(expr)),
        _ => None,
    });
    let residue = tested.next().filter(|_| tested.next().is_none())?;
    let (dividend, modulus) = as_residue(residue)?;
    let mut dividend = Form::of(dividend).modulo(modulus);
    let size =
        u32::try_from(modulus).ok().filter(|&size| size <= LARGEST_LISTED_MODULUS && !dividend.terms.is_empty())?;
    let (mut on_slot, shift, context) = (test.clone(), std::mem::take(&mut dividend.constant), Context::default());
    substitute(NodeMut::Cond(&mut on_slot), &[(residue.clone(), number(0))]);
    Node::Cond(&on_slot).is_closed().then_some(())?;
    on_slot = test.clone();
    substitute(NodeMut::Cond(&mut on_slot), &[(residue.clone(), Expr::Coordinate(0))]);
    let (mut passing, rules) = (Vec::new(), Rules::default());
    for own in 0..size {
        let shifted = [floor_div_rem(&(&shift + own), modulus)?.1];
        passing.extend(Evaluator::new(&rules, &shifted, &context).holds(&on_slot).ok()?.then_some(own));
    }
    let residue = binary(Operator::Remainder, dividend.expr(), number(size));
    let range = |run: &[u32]| Range { first: number(run[0]), last: run.last().copied().map(number) };
    Some(match (&passing[..], &Vec::from_iter((0..size).filter(|own| passing.binary_search(own).is_err()))[..]) {
        ([], _) | (_, []) => Cond::Constant(!passing.is_empty()),
        (&[only], _) => Cond::Compare(Relation::Equal, residue, number(only)),
        (_, &[only]) => Cond::Compare(Relation::NotEqual, residue, number(only)),
        _ => Cond::Member(vec![residue], Set::Ranges(passing.chunk_by(|a, b| a + 1 == *b).map(range).collect())),
    })
}

pub fn negated(test: &Cond) -> Cond {
    match test {
        Cond::Constant(truth) => Cond::Constant(!truth),
        Cond::Compare(relation, a, b) => tidied(Cond::Compare(relation.negated(), a.clone(), b.clone())),
        Cond::Sign(relation, real) => Cond::Sign(relation.negated(), real.clone()),
        Cond::Member(exprs, Set::Vectors(vectors)) => negated(&listed(exprs, vectors)),
        Cond::Member(..) => tidied(Cond::Not(test.clone().into())),
        Cond::Not(inner) => (**inner).clone(),
        Cond::And(all) => Cond::Or(all.iter().map(negated).collect()),
        Cond::Or(any) => Cond::And(any.iter().map(negated).collect()),
    }
}

fn listed(exprs: &[Expr], vectors: &[Vec<Expr>]) -> Cond {
    let equal = |(a, b): (&Expr, &Expr)| Cond::Compare(Relation::Equal, a.clone(), b.clone());
    Cond::Or(vectors.iter().map(|vector| Cond::And(exprs.iter().zip(vector).map(equal).collect())).collect())
}

/// The condition holds just where one of these does. `None` if they are too many.
pub fn cases(condition: &Cond) -> Option<Vec<Case>> {
    let all = match condition {
        Cond::Constant(truth) => Vec::from_iter(truth.then(Vec::new)),
        Cond::Or(any) => any.iter().map(cases).collect::<Option<Vec<_>>>()?.concat(),
        Cond::And(all) => all.iter().try_fold(vec![Vec::new()], |so_far: Vec<Case>, part| {
            let more = cases(part).filter(|more| more.len() * so_far.len() <= MOST_CASES)?;
            Some(so_far.iter().flat_map(|case| more.iter().map(move |own| [&case[..], own].concat())).collect())
        })?,
        Cond::Member(exprs, Set::Vectors(vectors)) => cases(&listed(exprs, vectors))?,
        Cond::Not(inner) if !matches!(**inner, Cond::Member(_, Set::Ranges(_))) => {
            cases(&Some(negated(inner)).filter(|opposite| opposite != condition)?)?
        }
        test => vec![vec![test.clone()]],
    };
    (all.len() <= MOST_CASES).then_some(all)
}
