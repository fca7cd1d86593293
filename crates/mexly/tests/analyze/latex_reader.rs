//! Evaluates LaTeX as a mathematician reads it: `/` is exact, and dots go on in the step of the numbers before them.

use std::collections::BTreeMap;

use mexly::Int;
use mexly::numbers::Quadratic;
use mexly::numbers::integer::floor_div_rem;

/// A truth is 1 or 0.
pub type Number = Quadratic;

/// An endless list is followed up to here.
const FARTHEST: i64 = 2000;

#[derive(Clone, Default)]
pub struct Names {
    /// Each name's formal arguments and its body.
    definitions: BTreeMap<String, (Vec<String>, Vec<String>)>,
    pub values: BTreeMap<String, Number>,
}

struct Reader<'a> {
    tokens: &'a [String],
    names: &'a Names,
}

pub fn number(n: impl Into<Int>) -> Number {
    n.into().into()
}

fn truth(holds: bool) -> Number {
    number(u8::from(holds))
}

fn whole(n: &Number) -> Int {
    assert_eq!(*n, number(n.floor()), "this must be a whole number");
    n.floor()
}

/// What stands between dollar signs.
pub fn formulas(latex: &str) -> impl Iterator<Item = &str> {
    latex.split('$').skip(1).step_by(2)
}

fn tokens(math: &str) -> Vec<String> {
    let (mut tokens, math) = (Vec::<String>::new(), math.replace(r"\allowbreak", ""));
    let mut rest = math.trim();
    while !rest.is_empty() {
        let command = rest.strip_prefix('\\').map(|name| name.chars().take_while(char::is_ascii_alphabetic).count());
        let mut length = command.map_or(1, |letters| 1 + letters.max(1));
        if [r"\text", r"\textit", r"\operatorname", r"\mathbin"].contains(&&rest[..length]) {
            length = rest.find('}').unwrap() + 1 + usize::from(rest.starts_with(r"\mathbin"));
        }
        let (token, is_digits) = (&rest[..length], |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()));
        match tokens.last_mut() {
            Some(last) if token == "'" || is_digits(last) && is_digits(token) => *last += token,
            _ => tokens.push(token.into()),
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

impl Names {
    /// Reads an equation such as `f(a) = 2a`.
    pub fn define(&mut self, equation: &str) {
        let tokens = tokens(equation);
        let Some(equals) = tokens.iter().position(|token| token == "=") else { return };
        let formals = tokens[..equals].iter().skip(2).step_by(2).cloned().collect();
        self.definitions.insert(tokens[0].clone(), (formals, tokens[equals + 1..].to_vec()));
    }

    fn read<T>(&self, tokens: &[String], read: impl FnOnce(&mut Reader<'_>) -> T) -> T {
        let mut reader = Reader { tokens, names: self };
        let value = read(&mut reader);
        assert!(reader.tokens.is_empty(), "{tokens:?} is unread from {:?}", reader.tokens);
        value
    }

    pub fn value(&self, math: &str) -> Number {
        self.read(&tokens(math), |reader| reader.logic())
    }

    pub fn list(&self, math: &str) -> Vec<Number> {
        self.read(&tokens(math), |reader| reader.list())
    }
}

impl Reader<'_> {
    fn next(&mut self) -> String {
        self.tokens.split_off_first().expect("the formula ends too soon").clone()
    }

    fn is_at(&self, token: &str) -> bool {
        self.tokens.first().is_some_and(|first| first == token)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.is_at(token) && self.next() == token
    }

    fn before<T>(&mut self, close: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let value = read(self);
        assert_eq!(self.next(), close, "before {:?}", self.tokens);
        value
    }

    /// `and` and `or` are never mixed without brackets.
    fn logic(&mut self) -> Number {
        let mut value = self.relation();
        let link = if self.is_at(r"\text{ or }") { r"\text{ or }" } else { r"\text{ and }" };
        while self.eat(link) {
            let both = [value, self.relation()];
            value = truth(if link.contains("or") { both.contains(&number(1)) } else { !both.contains(&number(0)) });
        }
        value
    }

    fn relation(&mut self) -> Number {
        if self.eat(r"\text{not }") {
            return truth(self.atom() == number(0));
        }
        let mut left = self.bitwise();
        if self.is_at(r"\in") || self.is_at(r"\notin") {
            return truth((self.next() == r"\in") == self.set().contains(&left));
        }
        let is_denied = self.eat(r"\not");
        if self.eat(r"\equiv") {
            let (others, modulus) = (self.before(r"\pmod", Self::list), whole(&self.atom()));
            let remainder = |of: &Number| floor_div_rem(&whole(of), &modulus).unwrap_or_default().1;
            return truth(others.iter().any(|other| remainder(other) == remainder(&left)) != is_denied);
        }
        let (symbols, mut holds) = (["<", r"\le", "=", r"\ge", ">", r"\ne"], None);
        while let Some(symbol) = symbols.iter().position(|symbol| self.eat(symbol)) {
            let right = self.bitwise();
            let sign = left.minus(&right).unwrap().sign();
            let each = [sign.is_lt(), sign.is_le(), sign.is_eq(), sign.is_ge(), sign.is_gt(), sign.is_ne()];
            (holds, left) = (Some(holds != Some(false) && each[symbol]), right);
        }
        holds.map_or(left, truth)
    }

    fn bitwise(&mut self) -> Number {
        let mut value = self.sum();
        if self.eat(r"\bmod") {
            return number(floor_div_rem(&whole(&value), &whole(&self.sum())).unwrap_or_default().1);
        }
        if self.eat(r"\mathbin{\mathrm{AND}}") {
            return number(whole(&value) & whole(&self.sum()));
        } else if self.eat(r"\mathbin{\mathrm{OR}}") {
            return number(whole(&value) | whole(&self.sum()));
        }
        while self.eat(r"\oplus") {
            value = number(whole(&value) ^ whole(&self.sum()));
        }
        value
    }

    fn sum(&mut self) -> Number {
        let mut value = if self.is_at("-") { number(0) } else { self.product() };
        while self.is_at("+") || self.is_at("-") {
            let sign = Int::from(if self.next() == "+" { 1 } else { -1 });
            value = value.plus(&self.product().scaled(&sign)).unwrap();
        }
        value
    }

    /// A branch that is not taken may divide by zero, which then gives 0.
    fn product(&mut self) -> Number {
        let mut value = self.side_by_side();
        while self.is_at("/") || self.is_at(r"\cdot") {
            let (divides, factor) = (self.next() == "/", self.side_by_side());
            value = value.times(&if divides { factor.reciprocal().unwrap_or(number(0)) } else { factor }).unwrap();
        }
        value
    }

    fn side_by_side(&mut self) -> Number {
        let openings = [r"\varphi", r"\lfloor", r"\lvert", r"\sqrt", r"\min", r"\max", r"\textit", r"\nu"];
        let is_factor = |token: &String| {
            token.starts_with(char::is_alphabetic) || openings.iter().any(|opening| token.starts_with(opening))
        };
        let mut value = self.power();
        while self.tokens.first().is_some_and(is_factor) {
            value = value.times(&self.power()).unwrap();
        }
        value
    }

    fn power(&mut self) -> Number {
        let base = self.atom();
        if !self.eat("^") {
            return base;
        }
        let exponent = u8::try_from(whole(&self.atom())).unwrap_or(0);
        (0..exponent).fold(number(1), |power, _| power.times(&base).unwrap())
    }

    fn arguments(&mut self) -> Vec<Number> {
        assert_eq!(self.next(), "(");
        self.before(")", Self::list)
    }

    fn atom(&mut self) -> Number {
        let order = |a: &Number, b: &Number| a.minus(b).unwrap().sign();
        match self.next().as_str() {
            "{" => self.before("}", Self::logic),
            "(" if let Some(words) = self.quantifier() => self.before(")", |inner| {
                let truths = inner.generated(&words);
                truth(if words.contains("all") { !truths.contains(&number(0)) } else { truths.contains(&number(1)) })
            }),
            "(" => self.before(")", |inner| {
                let yes = inner.logic();
                if !inner.eat(r"\text{ if }") {
                    return yes;
                }
                let (test, no) = (inner.before(r"\text{, else }", Self::logic), inner.logic());
                if test == number(1) { yes } else { no }
            }),
            r"\lfloor" => number(self.before(r"\rfloor", Self::logic).floor()),
            r"\lvert" => {
                let value = self.before(r"\rvert", Self::logic);
                value.scaled(&(value.sign() as i8).into())
            }
            r"\sqrt" => Number::sqrt(&whole(&self.atom())).unwrap(),
            r"\nu" => {
                assert_eq!(self.next(), "_");
                let (base, of) = (whole(&self.atom()), whole(&self.atom()));
                number((1..200).take_while(|&power| (&of % base.pow(power)).is_zero()).count())
            }
            r"\varphi" => Number::phi(),
            r"\min" => self.arguments().into_iter().min_by(order).unwrap(),
            r"\max" => self.arguments().into_iter().max_by(order).unwrap(),
            r"\operatorname{pow}" => {
                let arguments = self.arguments();
                let exponent = u8::try_from(whole(&arguments[1])).unwrap_or(0);
                (0..exponent).fold(number(1), |power, _| power.times(&arguments[0]).unwrap())
            }
            r"\operatorname{sum}" => {
                assert_eq!(self.next(), "(");
                self.before(")", |inner| inner.generated(":"))
                    .iter()
                    .fold(number(0), |sum, term| sum.plus(term).unwrap())
            }
            digits if let Ok(n) = digits.parse::<Int>() => number(n),
            name if let Some(value) = self.names.values.get(name) => value.clone(),
            name => {
                let (formals, body) = self.names.definitions.get(name).unwrap_or_else(|| panic!("{name} is undefined"));
                let mut inner = self.names.clone();
                if !formals.is_empty() {
                    inner.values.extend(formals.iter().cloned().zip(self.arguments()));
                }
                inner.read(body, |reader| reader.logic())
            }
        }
    }

    /// The first token before the bracket closes, and outside any other, that passes the test.
    fn find(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        let depths = self.tokens.iter().scan(0, |depth, token| {
            *depth += i32::from(token == "(") - i32::from(token == ")");
            (*depth >= 0).then_some(*depth)
        });
        depths.zip(self.tokens).position(|(depth, token)| depth == 0 && test(token))
    }

    fn quantifier(&self) -> Option<String> {
        self.find(|token| token.starts_with(r"\text{ for ")).map(|place| self.tokens[place].clone())
    }

    /// Such as `2k : 1 \le k \le 2`, with `link` for the colon.
    fn generated(&mut self, link: &str) -> Vec<Number> {
        let end = self.find(|token| token == link).unwrap();
        let (element, mut inner) = (self.tokens.split_off(..end).unwrap(), self.names.clone());
        self.next();
        let (first, variable) = (self.before(r"\le", Self::sum), self.before(r"\le", Self::next));
        let [first, last] = [first, self.sum()].map(|end| i64::try_from(whole(&end)).unwrap());
        let has_filter = self.eat(r"\text{ with }");
        let filter = self.tokens;
        let mut passes = |names: &Names| {
            let mut reader = Reader { tokens: filter, names };
            let passes = !has_filter || reader.logic() == number(1);
            self.tokens = &filter[filter.len() - reader.tokens.len()..];
            passes
        };
        let value = |member| {
            inner.values.insert(variable.clone(), number(member));
            passes(&inner).then(|| inner.read(element, |reader| reader.logic()))
        };
        (first..=last).filter_map(value).collect()
    }

    fn set(&mut self) -> Vec<Number> {
        let mut members = match self.next().as_str() {
            r"\emptyset" => Vec::new(),
            r"\{" => self.before(r"\}", Self::list),
            name => self.names.read(&self.names.definitions[name].1, |reader| reader.set()),
        };
        if self.eat(r"\cup") {
            members.extend(self.set());
        }
        members
    }

    fn list(&mut self) -> Vec<Number> {
        let mut members = vec![self.logic()];
        while self.eat(",") {
            if !self.eat(r"\dots") {
                members.push(self.logic());
                continue;
            }
            let first = members.pop().unwrap().floor();
            let step = members.last().map_or(Int::ONE, |before| &first - before.floor());
            let last = if self.eat(",") { self.logic().floor() } else { FARTHEST.into() };
            let run = std::iter::successors(Some(first), |member| Some(member + &step));
            members.extend(run.take_while(|member| *member <= last).map(number));
        }
        members
    }
}
