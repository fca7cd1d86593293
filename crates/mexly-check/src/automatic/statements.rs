//! Compares descriptions and claims with an automaton that is known to be right.

use mexly_context::{Context, Error};
use mexly_rules::{Cond, Expr, Relation, Rules, RulesSource};

use super::game::existing;
use super::graph::ValueGraph;
use super::machine::{Machine, Track};
use super::reader::{Built, ExprReader, TrackScope, TrackSum};
use super::{ArithmeticPeriod, Case, Description, LastDigits, PositionSet, ValueFormula, index_name, index_names};
use crate::{Claim, Failure, Verdict, ensure};

/// What has been proved of a game, on the positions of `domain`.
pub struct ProvedAnswer<'a> {
    pub reader: &'a ExprReader<'a>,
    pub rules: &'a Rules,
    pub here: &'a [Track],
    pub domain: &'a Machine,
    pub losing: &'a Machine,
    pub graph: Option<ValueGraph<'a>>,
}

/// Texts are printed in the theorem, so they may hold nothing that the compiler would skip.
pub fn compiled<T>(text: &str, compile: impl FnOnce(&str) -> Result<T, Error>) -> Verdict<T> {
    ensure!(!text.contains('#'), "a formula holds a comment");
    compile(text).map_err(|error| match error {
        Error::Input(bad) => Failure::rejected(format!("a formula cannot be read: {}", bad.message)),
        other => other.into(),
    })
}

pub fn expression(rules: &Rules, text: &str, context: &Context) -> Verdict<Expr> {
    context.check()?;
    compiled(text, |text| rules.compile_expression(text, "formula", &[], context)).map(|formula| formula.term)
}

pub fn condition(rules: &Rules, text: &str, context: &Context) -> Verdict<Cond> {
    compiled(text, |text| rules.compile_condition(text, "formula", &[], context)).map(|formula| formula.term)
}

/// A game whose only coordinate is the index of families, so that the compiler can read them.
pub fn index_game(rules: &Rules, families: &[Vec<impl AsRef<str>>], context: &Context) -> Result<Rules, Error> {
    let coordinates = Vec::from_iter(rules.coordinates.iter().map(|coordinate| &coordinate.name));
    let index = index_name(&coordinates, families).or(index_names(&coordinates).next()).unwrap_or_default();
    let text = format!("game family({index})\nmove ({index} - 1)");
    Rules::compile(RulesSource { text, ..RulesSource::default() }, "formula", context)
}

impl ProvedAnswer<'_> {
    fn expression(&self, text: &str) -> Verdict<Expr> {
        expression(self.rules, text, self.reader.builder.context)
    }

    fn condition(&self, text: &str) -> Built {
        self.reader.condition(&condition(self.rules, text, self.reader.builder.context)?, &TrackScope::at(self.here))
    }

    fn graph(&self) -> Verdict<ValueGraph<'_>> {
        self.graph.ok_or_else(|| Failure::rejected("a proof of outcomes says nothing of values"))
    }

    /// Whether `a` and `b` are the same within `scope`.
    fn agree(&self, scope: &Machine, a: &Machine, b: &Machine) -> Verdict<bool> {
        let builder = self.reader.builder;
        Ok(builder.is_same(&builder.and(scope, a)?, &builder.and(scope, b)?)?)
    }

    fn is_value(&self, scope: &Machine, expr: &Expr) -> Verdict<bool> {
        let (reader, graph) = (self.reader, self.graph()?);
        let (valued, value) = (reader.builder.and(scope, graph.machine)?, graph.value()?);
        let stated = || reader.relate(expr, &TrackScope::at(self.here), Relation::Equal, &value);
        Ok(reader.builder.is_within(&valued, &reader.assuming(&valued, true, stated)?)?)
    }

    /// Returns the positions that the claim is about.
    pub fn check_claim(&self, claim: &Claim) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        let claim = claim.compile(self.rules, builder.context)?;
        let read = |condition| reader.condition(condition, &TrackScope::at(self.here));
        let existing = existing(reader, self.rules, self.here)?;
        let restricted = reader.assuming(&existing, true, || reader.intersection(&claim.restriction, read))?;
        let scope = builder.and(&restricted, &existing)?;
        ensure!(builder.is_within(&scope, self.domain)?, "the claim reaches past the bounds of the proof");
        if let Some(losing) = &claim.losing {
            let claimed = reader.assuming(&scope, true, || read(losing))?;
            if let Some(value) = claim.grundy {
                let is_right = self.agree(&scope, &self.graph()?.with_value(reader, value)?, &claimed)?;
                ensure!(is_right, "the claimed positions of value {value} are wrong");
            } else {
                ensure!(self.agree(&scope, self.losing, &claimed)?, "the claimed P-positions are wrong");
            }
        }
        if let Some(value) = &claim.value {
            ensure!(self.is_value(&scope, value)?, "the claimed values are wrong");
        }
        Ok(scope)
    }

    pub fn check_description(&self, description: &Description) -> Verdict<()> {
        if let Some(formula) = &description.losing {
            ensure!(self.agree(self.domain, self.losing, &self.formula(formula)?)?, "the stated P-positions are wrong");
        }
        match &description.values {
            None => {}
            Some(ValueFormula::Expression(text)) => {
                ensure!(self.is_value(self.domain, &self.expression(text)?)?, "the stated values are wrong")
            }
            Some(ValueFormula::Classes(classes)) => {
                let graph = self.graph()?;
                for (value, class) in (0..).zip(classes) {
                    let members = graph.with_value(self.reader, value)?;
                    let is_right = !members.is_empty() && self.agree(self.domain, &members, &self.formula(class)?)?;
                    ensure!(is_right, "the positions of value {value} are stated wrongly");
                }
                let listed = self.reader.compare(&graph.value()?, Relation::Less, &TrackSum::number(classes.len()))?;
                ensure!(
                    self.reader.builder.is_within(graph.machine, &listed)?,
                    "there are more values than are stated"
                );
            }
        }
        description.period.iter().try_for_each(|period| self.check_period(period))
    }

    fn check_period(&self, stated: &ArithmeticPeriod) -> Verdict<()> {
        let fits = |number: i128| u32::try_from(number).map_err(|_| Failure::rejected("a period is out of range"));
        let (start, period) = (fits(stated.preperiod.into())? as usize, fits(stated.period.into())? as usize);
        let first = stated.first.iter().map(|&value| fits(value.into())).collect::<Verdict<Vec<_>>>()?;
        let saltus = fits(stated.saltus.into())?;
        let (reader, builder) = (self.reader, self.reader.builder);
        let ValueGraph { machine: graph, track: value, coding } = self.graph()?;
        ensure!(coding.is_numeral(), "a period needs the values as numerals");
        let &[heap] = self.here else { return Err(Failure::rejected("a period needs a game of one heap")) };
        ensure!(self.rules.requirements.is_empty(), "a period needs every heap to exist");
        ensure!(period > 0 && start.checked_add(period) == Some(first.len()), "the values do not fill one period");
        for (n, &stated) in first.iter().enumerate() {
            builder.context.check()?;
            ensure!(builder.holds(graph, &[(heap, n.into()), (value, stated.into())]), "heap {n} has another value");
        }
        let breaks = reader.locally(|| {
            let later = [reader.fresh()?, reader.fresh()?];
            let one_period_on = [TrackSum::of(heap).offset(period), TrackSum::of(value).offset(saltus)];
            let started = reader.compare(&TrackSum::of(heap), Relation::GreaterOrEqual, &TrackSum::number(start))?;
            let predicted =
                builder.and(&builder.and(graph, &started)?, &reader.equal(&TrackSum::all(&later), &one_period_on)?)?;
            Ok(builder.minus(&predicted, &builder.moved(graph, &[heap, value], &later))?)
        })?;
        ensure!(breaks.is_empty(), "the period breaks");
        let at = |n: usize| match n.checked_sub(start) {
            Some(past) => i128::from(first[start + past % period]) + (past / period) as i128 * i128::from(saltus),
            None => first[n].into(),
        };
        let starts_earlier = start > 0 && at(start - 1 + period) == at(start - 1) + i128::from(saltus);
        ensure!(!starts_earlier, "the period starts earlier");
        // Any two periods have their greatest common divisor as a period too.
        let is_period =
            |step: usize| (start..start + period).all(|n| at(n + step) - at(n) == at(start + step) - at(start));
        for step in (1..period).filter(|&step| period.is_multiple_of(step)) {
            builder.context.check()?;
            ensure!(!is_period(step), "there is a shorter period");
        }
        Ok(())
    }

    fn formula(&self, formula: &PositionSet) -> Built {
        let builder = self.reader.builder;
        match formula {
            PositionSet::Cases(cases) => cases.iter().try_fold(Machine::constant(false), |earlier, case| {
                ensure!(cases.len() == 1 || case.condition.is_some() || case.digits.is_some(), "a case says nothing");
                Ok(builder.or(&earlier, &self.case(case, &builder.minus(self.domain, &earlier)?)?)?)
            }),
            PositionSet::Families { families, mirrored } => {
                let members = self.families(families)?;
                match (mirrored, self.here) {
                    (false, _) => Ok(members),
                    (true, &[x, y]) => Ok(builder.or(&members, &builder.moved(&members, &[x, y], &[y, x]))?),
                    (true, _) => Err(Failure::rejected("only pairs have mirror images")),
                }
            }
        }
    }

    /// A case is tested only at the positions `undecided`, to which no earlier case applies.
    fn case(&self, Case { condition, digits, orders }: &Case, undecided: &Machine) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        let mut orders = orders.iter().map(|order| self.reordered(order)).collect::<Verdict<Vec<_>>>()?;
        if orders.is_empty() {
            orders.push(self.here.to_vec());
        }
        let tested = reader.union(&orders, |order| Ok(builder.moved(undecided, order, self.here)))?;
        let holds = reader.assuming(&tested, true, || {
            let holds = reader.intersection(condition, |text| self.condition(text))?;
            // The test is read even if the condition never holds, since it is printed all the same.
            Ok(builder.and(&holds, &reader.intersection(digits, |test| self.last_digits(test))?)?)
        })?;
        reader.union(&orders, |order| Ok(builder.moved(&holds, self.here, order)))
    }

    /// The tracks that a case reads, if its coordinate i is given the position's coordinate `order[i]`.
    fn reordered(&self, order: &[usize]) -> Verdict<Vec<Track>> {
        let size = self.here.len();
        ensure!(order.len() == size && (0..size).all(|axis| order.contains(&axis)), "an order is no permutation");
        Ok(order.iter().map(|&axis| self.here[axis]).collect())
    }

    fn families(&self, families: &[Vec<String>]) -> Built {
        let (reader, context) = (self.reader, self.reader.builder.context);
        let indexed = index_game(self.rules, families, context)?;
        reader.union(families, |family| {
            let exprs = family.iter().map(|text| expression(&indexed, text, context)).collect::<Verdict<Vec<_>>>()?;
            reader.with_counter(&mut |index| {
                let scope = TrackScope { position: index.to_vec(), ..TrackScope::default() };
                reader.with_values(&exprs, &scope, &mut |member| reader.equal(member, &TrackSum::all(self.here)))
            })
        })
    }

    fn last_digits(&self, test: &LastDigits) -> Built {
        let (reader, builder, scope) = (self.reader, self.reader.builder, TrackScope::at(self.here));
        let numbers = match test {
            LastDigits::PlaceAbove { number, .. } | LastDigits::Zeros { number, .. } => std::slice::from_ref(number),
            LastDigits::Shifts { numbers } => numbers,
        };
        ensure!(!numbers.is_empty(), "a test of digits has no number");
        let relate =
            |text, relation, track| reader.relate(&self.expression(text)?, &scope, relation, &TrackSum::of(track));
        reader.locally(|| {
            let (wholes, place) = (reader.fresh_tracks(numbers.len())?, reader.fresh()?);
            let passes = match test {
                LastDigits::PlaceAbove { bound, .. } => relate(bound, Relation::Less, place)?,
                LastDigits::Zeros { odd: false, .. } => builder.place_value(place, 2)?,
                LastDigits::Zeros { odd: true, .. } => builder.not(&builder.place_value(place, 2)?)?,
                LastDigits::Shifts { .. } => builder.place_value(place, numbers.len() as u32)?,
            };
            let mut holds = builder.exists(&[place], &builder.and(&builder.last_place(wholes[0], place)?, &passes)?)?;
            for pair in wholes.windows(2) {
                holds = builder.and(&holds, &builder.shifted(pair[0], pair[1])?)?;
            }
            for (number, &whole) in numbers.iter().zip(&wholes) {
                holds = builder.and(&relate(number, Relation::Equal, whole)?, &holds)?;
            }
            Ok(holds)
        })
    }
}
