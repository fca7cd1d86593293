//! Numbers, as linear forms piece by piece. Multiplying by the system's irrational root shifts the digits.

use mexly_numbers::fibonacci::fibonacci;
use mexly_numbers::integer::{bit_length, floor_div_rem, is_negative};
use mexly_numbers::ops::Abs;
use mexly_numbers::ostrowski::Numeration;
use mexly_numbers::{Int, Quadratic};
use mexly_rules::{Expr, Function, Operator, Real, Relation, RowExpr};

use super::UnsupportedSyntax::{Always, InThisSystem};
use super::{Bindings, Pieces, Translation, Translator, from_signs};
use crate::automata::{Digits, Linear, Logic, Var};

const MOST_CONSTANT_BITS: usize = 2048;

fn whole<T>(value: T) -> Translation<Pieces<T>> {
    Ok(vec![(Logic::Truth(true), value)])
}

/// `form`, or the number whose bits in two's complement are its inverse.
fn signed(form: Linear, is_negative: bool) -> Linear {
    if is_negative { form.negated().plus(-1) } else { form }
}

fn exponent(n: &Int) -> Translation<usize> {
    usize::try_from(n).ok().filter(|&n| n <= MOST_CONSTANT_BITS).ok_or(Always("a negative or huge exponent"))
}

/// A sum of integer forms, each times an exact constant.
type Combination = Vec<(Quadratic, Linear)>;

impl Translator<'_> {
    fn bind<A, B>(&self, pieces: Pieces<A>, next: impl Fn(A) -> Translation<Pieces<B>>) -> Translation<Pieces<B>> {
        let mut bound = Vec::new();
        for (when, value) in pieces.into_iter().filter(|piece| !piece.0.is_false()) {
            for (also, value) in self.assuming(&when, || next(value))?.into_iter().filter(|piece| !piece.0.is_false()) {
                self.spend(when.size() + also.size())?;
                bound.push((when.clone() & also, value));
            }
        }
        Ok(bound)
    }

    pub(super) fn list(&self, exprs: &[&Expr], bindings: &Bindings) -> Translation<Pieces<Vec<Linear>>> {
        let mut lists = whole(Vec::new())?;
        for expr in exprs {
            let pieces = self.integer(expr, bindings)?;
            lists =
                self.bind(lists, |list| self.bind(pieces.clone(), |last| whole([list.as_slice(), &[last]].concat())))?;
        }
        Ok(lists)
    }

    fn integer(&self, expr: &Expr, bindings: &Bindings) -> Translation<Pieces<Linear>> {
        if let Some((_, stand_in)) = bindings.product.as_ref().filter(|(product, _)| product == expr) {
            return whole(stand_in.clone());
        }
        self.nested(|| match expr {
            Expr::Int(value) if bit_length(value) > MOST_CONSTANT_BITS => Err(Always("a huge constant")),
            Expr::Int(value) => whole(Linear::int(value.clone())),
            Expr::Coordinate(index) => whole(bindings.position[*index].clone()),
            Expr::Variable(slot) => whole(bindings.slots.get(slot).ok_or(Always("a multiplier on its own"))?.clone()),
            Expr::Unary(function, argument) => self.bind(self.integer(argument, bindings)?, |a| match function {
                Function::Negate => whole(a.negated()),
                Function::Abs => self.by_order(&a, &Linear::int(0), [&a.negated(), &a]),
                Function::Fib => self.fib(&a),
                Function::Isqrt => Err(Always("a square root")),
                Function::BitLength if let Some(n) = a.as_int() => self.constant(function.apply(n.clone()).ok()),
                Function::BitLength => self.bit_length(&a),
            }),
            Expr::Binary(operator, a, b) => {
                self.bind(self.list(&[a, b], bindings)?, |both| self.operation(*operator, &both[0], &both[1]))
            }
            Expr::If(test, a, b) => {
                let test = self.condition(test, bindings)?;
                self.bind(vec![(test.clone(), a), (!test, b)], |branch| self.integer(branch, bindings))
            }
            Expr::Floor(real) => self.bind(self.real(real, bindings)?, |terms| self.floor_of(&terms)),
            Expr::Unknown(_) => Err(Always("an unknown parameter")),
            Expr::Element(row, index) if let RowExpr::Listed(items) = &**row => self.item(items, index, bindings),
            Expr::Element(..) | Expr::Fold(..) => Err(Always("a row, or a count or sum over a loop")),
        })
    }

    /// The first of `values` where `a` is less than `b`, and else the second.
    fn by_order(&self, a: &Linear, b: &Linear, values: [&Linear; 2]) -> Translation<Pieces<Linear>> {
        let tests = [self.compare(a, Relation::Less, b)?, self.compare(b, Relation::LessOrEqual, a)?];
        Ok(tests.into_iter().zip(values.map(Linear::clone)).collect())
    }

    /// The result of a function of constants, or `None` if it fails.
    fn constant(&self, result: Option<Int>) -> Translation<Pieces<Linear>> {
        self.rule_out(Logic::Truth(result.is_none()), "a function of a number for which it has no value")?;
        Ok(Vec::from_iter(result.map(|value| (Logic::Truth(true), Linear::int(value)))))
    }

    /// The rules evaluate all the items, whichever is picked.
    fn item(&self, items: &[Expr], index: &Expr, bindings: &Bindings) -> Translation<Pieces<Linear>> {
        let items = items.iter().map(|item| self.integer(item, bindings)).collect::<Translation<Vec<_>>>()?;
        self.bind(self.integer(index, bindings)?, |index| {
            let compared = |relation, number: usize| self.compare(&index, relation, &Linear::int(number));
            // Every system would otherwise build automata for the commonest case.
            if !self.extremes(&index).is_some_and(|[least, most]| least >= Int::ONE && most <= items.len().into()) {
                let is_outside = compared(Relation::Less, 1)? | compared(Relation::Greater, items.len())?;
                self.rule_out(is_outside, "an index that can lie outside its list")?;
            }
            let picks = items.iter().zip(1..).map(|(item, number)| Ok((compared(Relation::Equal, number)?, item)));
            self.bind(picks.collect::<Translation<_>>()?, |item| Ok(item.clone()))
        })
    }

    /// Bounds on a form whose variables are all remainders.
    fn extremes(&self, form: &Linear) -> Option<[Int; 2]> {
        let mut extremes = [form.constant.clone(), form.constant.clone()];
        for (var, factor) in &form.terms {
            extremes[usize::from(!is_negative(factor))] += factor * (self.remainders.borrow().get(var)? - 1);
        }
        Some(extremes)
    }

    fn operation(&self, operator: Operator, a: &Linear, b: &Linear) -> Translation<Pieces<Linear>> {
        let base = || b.as_int().ok_or(Always("digits in a base that varies"));
        let is_modest = |n: &&Int| bit_length(n) <= MOST_CONSTANT_BITS;
        let scaled = |form: &Linear, by: &Linear| Some(form * by.as_int().filter(is_modest)?);
        match operator {
            Operator::Add => whole(a + b),
            Operator::Subtract => whole(a - b),
            Operator::Multiply => {
                whole(scaled(b, a).or_else(|| scaled(a, b)).ok_or(Always("a product of two variables"))?)
            }
            Operator::Remainder if let Some(divisor) = b.as_int().filter(|_| self.has_counts(a)) => {
                self.bind(self.reduced(a, divisor)?, |a| self.operation(operator, &a, b))
            }
            Operator::Divide | Operator::Remainder => {
                let divisor = b.as_int().ok_or(Always("division by a variable"))?;
                let wanted = usize::from(operator == Operator::Remainder);
                self.bind(self.division(a, divisor)?, |both| whole(both[wanted].clone()))
            }
            Operator::Min => self.by_order(a, b, [a, b]),
            Operator::Max => self.by_order(a, b, [b, a]),
            Operator::Xor => self.bits(0b0110, a, b),
            Operator::BitAnd => self.bits(0b1000, a, b),
            Operator::BitOr => self.bits(0b1110, a, b),
            Operator::Power => self.power(a.as_int().ok_or(Always("a power of a variable"))?, b),
            Operator::Gcd => Err(Always("a greatest common divisor")),
            Operator::Valuation | Operator::DigitSum if let Some(n) = a.as_int() => {
                self.constant(operator.apply(n.clone(), base()?.clone()).ok())
            }
            Operator::Valuation => self.valuation(a, base()?),
            Operator::DigitSum => self.digit_sum(a, base()?),
        }
    }

    /// The quotient, rounded down, and the remainder.
    fn division(&self, dividend: &Linear, divisor: &Int) -> Translation<Pieces<[Linear; 2]>> {
        let (known_quotient, known_remainder) =
            floor_div_rem(&dividend.constant, divisor).ok_or(Always("a divisor that can be zero"))?;
        if dividend.as_int().is_some() {
            return whole([Linear::int(known_quotient), Linear::int(known_remainder)]);
        } else if divisor.is_one() {
            return whole([dividend.clone(), Linear::int(0)]);
        }
        let vars = [self.var(), self.var()];
        self.remainders.borrow_mut().insert(vars[1], divisor.abs());
        let [quotient, size] = vars.map(Linear::var);
        let remainder = &size * &divisor.signum();
        let piece = |is_negative| {
            let quotient = signed(quotient.clone(), is_negative);
            let signs_fit = Logic::less(&(dividend * &divisor.signum()), &Linear::int(0));
            let is_possible = Logic::Truth(!is_negative || !signs_fit.is_false());
            let is_proper = Logic::less(&size, &Linear::int(divisor * divisor.signum()));
            let total = &(&quotient * divisor) + &remainder;
            let divides = self.assuming(&is_proper, || self.compare(dividend, Relation::Equal, &total))?;
            Ok((is_possible & divides & is_proper, [quotient, remainder.clone()]))
        };
        [false, true].into_iter().map(piece).collect()
    }

    /// `table` has the result for the bits i and j at its bit 2i + j.
    fn bits(&self, table: u8, a: &Linear, b: &Linear) -> Translation<Pieces<Linear>> {
        let bit = |i: bool, j: bool| table >> (2 * u8::from(i) + u8::from(j)) & 1 == 1;
        if let (Some(a), Some(b)) = (a.as_int(), b.as_int()) {
            let (both, one) = ((a & b) * u8::from(bit(true, true)), (a ^ b) * u8::from(bit(true, false)));
            return whole(Linear::int(both | one));
        }
        if self.engine.system != Numeration::BINARY {
            return Err(InThisSystem("an operation on bits".into()));
        }
        let vars = [self.var(), self.var(), self.var()];
        let pairs = [(false, false), (false, true), (true, false), (true, true)];
        let piece = |(a_sign, b_sign): (bool, bool)| {
            let sign = bit(a_sign, b_sign);
            let natural_table =
                (0..).zip(pairs).map(|(at, (i, j))| u8::from(bit(i ^ a_sign, j ^ b_sign) ^ sign) << at).sum();
            let operands = [signed(Linear::var(vars[0]), a_sign), signed(Linear::var(vars[1]), b_sign)];
            let holds = self.all_equal(&operands, &[a.clone(), b.clone()])? & Digits::Bitwise(natural_table).of(&vars);
            Ok((holds.for_some(&vars[..2]), signed(Linear::var(vars[2]), sign)))
        };
        pairs.into_iter().map(piece).collect()
    }

    /// For `index` = a*j + b with a counter j: the variable that holds U(width * a * j), and b.
    fn place(&self, index: &Linear, width: usize) -> Translation<(Var, usize)> {
        let mut counters = self.counters.borrow_mut();
        let not_counted = || Always("an exponent or index that is not the variable of an endless range");
        let [(var, rate)] = &index.terms[..] else { return Err(not_counted()) };
        let (_, stride) = counters.iter_mut().find(|counter| counter.0 == *var).ok_or_else(not_counted)?;
        let wanted = exponent(&(rate * width))? as u32;
        if stride.replace(wanted).is_some_and(|earlier| earlier != wanted) {
            return Err(Always("one variable in powers that grow at different rates"));
        }
        Ok((var + 1, exponent(&index.constant)?))
    }

    fn power(&self, base: &Int, index: &Linear) -> Translation<Pieces<Linear>> {
        let power = |n: usize| exponent(&(n * bit_length(base)).into()).map(|_| base.pow(n));
        if let Some(n) = index.as_int() {
            return whole(Linear::int(power(exponent(n)?)?));
        } else if is_negative(&(base - 2)) {
            return Err(Always("powers of a number below 2"));
        } else if self.has_counts(index) {
            let (counted, factor) = (self.power_of_count(base, index)?, power(exponent(&(&index.constant).abs())?)?);
            let operator = if is_negative(&index.constant) { Operator::Divide } else { Operator::Multiply };
            return self.operation(operator, &counted, &Linear::int(factor));
        }
        let width = self.engine.system.base().and_then(|own| (1..32).find(|&width| Int::from(own).pow(width) == *base));
        let (place, start) = self.place(index, width.ok_or_else(|| InThisSystem(format!("powers of {base}")))?)?;
        whole(&Linear::var(place) * &power(start)?)
    }

    fn fib(&self, index: &Linear) -> Translation<Pieces<Linear>> {
        if let Some(n) = index.as_int() {
            return whole(Linear::int(fibonacci(exponent(n)?)));
        }
        self.need_zeckendorf()?;
        let ((place, start), above) = (self.place(index, 1)?, self.var());
        // F(m + b) = F(b - 3)*F(m + 2) + F(b - 2)*F(m + 3), and the place U(m) is F(m + 2).
        let before =
            |back: usize| start.checked_sub(back).map_or_else(|| [1, -1, 2][back - start - 1].into(), fibonacci);
        let value = &(&Linear::var(place) * &before(3)) + &(&Linear::var(above) * &before(2));
        Ok(vec![(Digits::Shift.of(&[place, above]), value)])
    }

    pub(super) fn need_zeckendorf(&self) -> Translation<()> {
        let is_zeckendorf = self.engine.system == Numeration::ZECKENDORF;
        is_zeckendorf.then_some(()).ok_or_else(|| InThisSystem("Fibonacci numbers".into()))
    }

    fn real(&self, real: &Real, bindings: &Bindings) -> Translation<Pieces<Combination>> {
        self.nested(|| match real {
            Real::Constant(number) => whole(vec![(number.clone(), Linear::int(1))]),
            Real::Integer(n) => self.bind(self.integer(n, bindings)?, |form| whole(vec![(Int::ONE.into(), form)])),
            Real::Add(a, b) | Real::Multiply(a, b) => {
                let seconds = self.real(b, bindings)?;
                self.bind(self.real(a, bindings)?, |a| {
                    self.bind(seconds.clone(), |b| {
                        self.spend(a.len() * b.len())?;
                        whole(if let Real::Add(..) = real { [a.clone(), b].concat() } else { product(&a, &b)? })
                    })
                })
            }
            Real::Sqrt(_) => Err(Always("the square root of a variable")),
            Real::Reciprocal(_) => Err(Always("division by a variable")),
            Real::Power(..) => Err(Always("varying powers of an irrational")),
        })
    }

    /// A number is negative when its floor is, and positive when the floor of its negative is.
    pub(super) fn sign(&self, relation: Relation, real: &Real, bindings: &Bindings) -> Translation<Logic> {
        let is_negative = |factor: Int| {
            self.closed(|| {
                let floors = self.bind(self.real(real, bindings)?, |terms| {
                    self.floor_of(&terms.into_iter().map(|(number, form)| (number, &form * &factor)).collect())
                })?;
                let is_below = |floor| self.compare(&floor, Relation::Less, &Linear::int(0));
                Self::either(floors, |(when, floor)| self.given(when, || is_below(floor)))
            })
        };
        Ok(from_signs(relation, is_negative(Int::ONE)?, is_negative(Int::NEG_ONE)?))
    }

    pub(super) fn floor_of(&self, combination: &Combination) -> Translation<Pieces<Linear>> {
        // The combination is (rational + root * irrational) / denominator.
        let (mut rational, mut irrational, mut denominator) = (Linear::default(), Linear::default(), Int::ONE);
        for (number, form) in combination {
            let parts = self.engine.system.in_terms_of_root(number);
            let [p, q, r] = parts.ok_or_else(|| InThisSystem(number.to_string()))?;
            rational = &(&rational * &r) + &(form * &(p * &denominator));
            irrational = &(&irrational * &r) + &(form * &(q * &denominator));
            denominator *= r;
        }
        self.bind(self.floor_of_root(&irrational)?, |floor| {
            self.bind(self.division(&(&rational + &floor), &denominator)?, |[quotient, _]| whole(quotient))
        })
    }

    /// floor(root * n).
    fn floor_of_root(&self, n: &Linear) -> Translation<Pieces<Linear>> {
        let root = self.engine.system.root().unwrap_or_else(|| Int::ZERO.into());
        if let Some(n) = n.as_int() {
            return whole(Linear::int(root.floor_times(n)));
        }
        let [before, shifted] = [self.var(), self.var()];
        let is_next = |size: &Linear| Logic::equal(&Linear::var(before).plus(1), size);
        let has_size = |size: &Linear| (is_next(size) & Digits::Shift.of(&[before, shifted])).for_some(&[before]);
        let (floor, zero) = (Linear::var(shifted).plus(root.floor()), Linear::int(0));
        let negative = (has_size(&n.negated()), floor.negated().plus(-1));
        Ok(vec![negative, (has_size(n), floor), (Logic::equal(n, &zero), zero)])
    }
}

fn product(a: &Combination, b: &Combination) -> Translation<Combination> {
    let term = |(x, f): &(Quadratic, Linear), (y, g): &(Quadratic, Linear)| {
        let form = f.as_int().map(|f| g * f).or_else(|| Some(f * g.as_int()?));
        let number = x.times(y).ok_or(Always("unlike square roots"))?;
        Ok((number, form.ok_or(Always("a product of two variables"))?))
    };
    a.iter().flat_map(|first| b.iter().map(move |second| term(first, second))).collect()
}
