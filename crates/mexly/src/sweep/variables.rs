//! The variables of a sweep, and the values that they take.

use std::str::FromStr;

use mexly_context::{Context, Control, Error, Result, Ticker, message};
use mexly_numbers::Int;
use mexly_rules::{Cond, Evaluator, Formula, Node, Rules, Set, parse_number};
use smallvec::SmallVec;

const MOST_VARIABLES: usize = 16;
const MOST_GAMES: usize = 20_000_000;
const MOST_TURNS: u64 = 1_000_000_000;

/// One game of a family: a value for each variable.
pub type Member = SmallVec<[i64; 4]>;
type Visitor<'a> = dyn FnMut(&[Int]) -> Result<()> + 'a;

/// Every `count`th game, from the `index`th, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

pub(super) struct Variables {
    pub names: Vec<String>,
    /// A game with the variables as its coordinates, so that sets and conditions use the rule language.
    scope: Rules,
    sets: Vec<Set>,
    filter: Option<Formula<Cond>>,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| u64::try_from(parse_number(text.trim(), "", &Context::default()).ok()?).ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("a shard is I/N with I from 1 to N, such as 3/8".into()),
        }
    }
}

impl Variables {
    pub fn new(ranges: &[String], filter: Option<&str>) -> Result<Self> {
        let (mut names, mut sets) = (Vec::<String>::new(), Vec::new());
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        for range in ranges {
            let pair = range.split_once('=').map(|(name, set)| (name.trim(), set.trim()));
            let Some((name, set)) = pair.filter(|(name, set)| is_name(name) && !set.is_empty()) else {
                let help = "write NAME=SET, as in k=1..100 or k=2,3,5";
                return Err(Error::input(format!("`{range}` is not a range")).help(help));
            };
            if names.iter().any(|earlier| earlier == name) {
                let help = "join them, as in k=1..5,10..15";
                return Err(Error::input(format!("`{name}` is given two ranges")).help(help));
            }
            names.push(name.to_owned());
            sets.push(set);
        }
        if !(1..=MOST_VARIABLES).contains(&names.len()) {
            return Err(Error::input(format!("a sweep has from 1 to {MOST_VARIABLES} ranges, such as k=1..100")));
        }
        let list = names.join(", ");
        let scope = Rules::parse(&format!("game family({list}); move ({list}) repeats"))?;
        let sets = (0..).zip(sets).map(|(at, set)| compile_set(&scope, at, &names[at], set)).collect::<Result<_>>()?;
        let compile = |text| scope.compile_condition(text, Control::GameFilter.words(), &[], &Context::default());
        let filter = filter.map(compile).transpose()?;
        Ok(Self { names, scope, sets, filter })
    }

    pub fn members(&self, shard: Shard, context: &Context) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        let (mut seen, mut ticker) = (0, context.ticker());
        self.walk(0, &vec![Int::ZERO; self.names.len()], &mut ticker, &mut |values| {
            if !self.filter.as_ref().map_or(Ok(true), |filter| filter.holds(&self.scope, values, &[], context))? {
                return Ok(());
            }
            seen += 1;
            if seen % shard.count == shard.index % shard.count {
                let member = values.iter().map(i64::try_from).collect::<Result<_, _>>();
                members.push(member.map_err(|_| Error::input("a variable of a sweep must be below 2^63 in size"))?);
            }
            if members.len() > MOST_GAMES { Err(too_many()) } else { Ok(()) }
        })?;
        Ok(members)
    }

    fn walk(&self, depth: usize, values: &[Int], ticker: &mut Ticker<'_>, visit: &mut Visitor<'_>) -> Result<()> {
        let Some(set) = self.sets.get(depth) else { return visit(values) };
        let mut inner = values.to_vec();
        Evaluator::new(&self.scope, values, ticker.context()).for_each_member(set, |member| {
            ticker.tick().and_then(|()| if ticker.steps() > MOST_TURNS { Err(too_many()) } else { Ok(()) })?;
            inner[depth] = member[0].clone();
            self.walk(depth + 1, &inner, ticker, visit).map(|()| true)
        })
    }
}

fn too_many() -> Error {
    Error::too_large(format!("a sweep may have {MOST_GAMES} games in a shard, chosen from {MOST_TURNS}"))
        .help(message!("narrow the ranges, or divide the work with {Shard}"))
}

/// A set of the rule language, whose outer braces may be left out.
fn compile_set(scope: &Rules, index: usize, name: &str, text: &str) -> Result<Set> {
    let compile =
        |set: &str| scope.compile_condition(&format!("{name} in {set}"), "the range", &[], &Context::default());
    let member = compile(text).or_else(|error| compile(&format!("{{{text}}}")).map_err(|_| error))?.term;
    let refuse = |fault: &str, help| Err(Error::input(format!("the range of `{name}` {fault}")).help(help));
    let Cond::Member(_, set) = member else {
        return refuse("is not a set of numbers", message!("write one like 1..100"));
    };
    let is_later = |node: Node<'_>| matches!(node, Node::Expr(mexly_rules::Expr::Coordinate(read)) if *read >= index);
    if Node::Set(&set).descendants().any(is_later) {
        let help = message!("a range may use only the variables before it");
        return refuse("uses a variable that has no value yet", help);
    }
    if set.is_endless() {
        return refuse("has no end", message!("bound it, as in k=1..100 with {GameFilter} 'k in primes'"));
    }
    Ok(set)
}
