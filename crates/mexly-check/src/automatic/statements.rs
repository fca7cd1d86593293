//! Compares descriptions and claims with an automaton that is known to be right.

use mexly_context::{Context, Error};
use mexly_rules::{Expr, Relation, Rules, RulesSource};

use super::game::existing;
use super::machine::{Machine, Track};
use super::reader::{Linear, Reader, Scope};
use super::{Case, Description, Formula, LastDigits, Period, Values, index_name};
use crate::{Claim, Failure, Verdict, ensure};

/// What has been proved of a game, on the positions of `domain`.
pub struct Truth<'a> {
    pub reader: &'a Reader<'a>,
    pub rules: &'a Rules,
    pub here: &'a [Track],
    pub domain: &'a Machine,
    pub losing: &'a Machine,
    /// Pairs each position with its Grundy value, on that track.
    pub graph: Option<(&'a Machine, Track)>,
}

/// Texts are printed in the theorem, so they may hold nothing that the compiler would skip.
fn compiled<T>(text: &str, compile: impl FnOnce(&str) -> Result<T, Error>) -> Verdict<T> {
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

/// A game whose only coordinate is the index of families, so that the compiler can read them.
pub fn index_game(rules: &Rules, families: &[Vec<String>], context: &Context) -> Result<Rules, Error> {
    let index = index_name(rules, families);
    let text = format!("game family({index})\nmove ({index} - 1)");
    Rules::compile(RulesSource { text, ..RulesSource::default() }, "formula", context)
}

/// The positions to which `graph` gives this value.
pub fn with_value(reader: &Reader<'_>, graph: &Machine, track: Track, value: usize) -> Verdict<Machine> {
    let is_value = reader.compare(&Linear::of(track), Relation::Equal, &Linear::number(value))?;
    Ok(reader.shop.exists(&[track], &reader.shop.and(graph, &is_value)?)?)
}

impl Truth<'_> {
    fn expression(&self, text: &str) -> Verdict<Expr> {
        expression(self.rules, text, self.reader.shop.context)
    }

    fn condition(&self, text: &str) -> Verdict<Machine> {
        let formula =
            compiled(text, |text| self.rules.compile_condition(text, "formula", &[], self.reader.shop.context))?;
        self.reader.condition(&formula.term, &Scope::at(self.here))
    }

    fn graph(&self) -> Verdict<(&Machine, Track)> {
        self.graph.ok_or_else(|| Failure::rejected("a proof of outcomes says nothing of values"))
    }

    /// Whether `a` and `b` are the same within `scope`.
    fn agree(&self, scope: &Machine, a: &Machine, b: &Machine) -> Verdict<bool> {
        let shop = self.reader.shop;
        Ok(shop.is_same(&shop.and(scope, a)?, &shop.and(scope, b)?)?)
    }

    fn is_value(&self, scope: &Machine, expr: &Expr) -> Verdict<bool> {
        let (graph, value) = self.graph()?;
        let stated = self.reader.relate(expr, &Scope::at(self.here), Relation::Equal, &Linear::of(value))?;
        Ok(self.reader.shop.is_within(&self.reader.shop.and(scope, graph)?, &stated)?)
    }

    /// Returns the positions that the claim is about.
    pub fn check_claim(&self, claim: &Claim) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        let claim = claim.compile(self.rules, shop.context)?;
        let read = |condition| reader.condition(condition, &Scope::at(self.here));
        ensure!(claim.losing.is_some() || claim.value.is_some(), "the claim says nothing");
        let restricted = reader.intersection(&claim.restriction, read)?;
        let scope = shop.and(&restricted, &existing(reader, self.rules, self.here)?)?;
        ensure!(shop.is_within(&scope, self.domain)?, "the claim reaches past the bounds of the proof");
        if let Some(losing) = &claim.losing {
            ensure!(self.agree(&scope, self.losing, &read(losing)?)?, "the claimed P-positions are wrong");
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
            Some(Values::Expression(text)) => {
                ensure!(self.is_value(self.domain, &self.expression(text)?)?, "the stated values are wrong")
            }
            Some(Values::Classes(classes)) => {
                let (graph, track) = self.graph()?;
                for (value, class) in classes.iter().enumerate() {
                    let members = with_value(self.reader, graph, track, value)?;
                    let is_right = !members.is_empty() && self.agree(self.domain, &members, &self.formula(class)?)?;
                    ensure!(is_right, "the positions of value {value} are stated wrongly");
                }
                let listed = self.reader.compare(&Linear::of(track), Relation::Less, &Linear::number(classes.len()))?;
                ensure!(self.reader.shop.is_within(graph, &listed)?, "there are more values than are stated");
            }
        }
        description.period.iter().try_for_each(|period| self.check_period(period))
    }

    fn check_period(&self, stated: &Period) -> Verdict<()> {
        let &Period { preperiod: start, period, saltus, ref first } = stated;
        let (reader, shop) = (self.reader, self.reader.shop);
        let (graph, value) = self.graph()?;
        let &[heap] = self.here else { return Err(Failure::rejected("a period needs a game of one heap")) };
        ensure!(self.rules.requirements.is_empty(), "a period needs every heap to exist");
        ensure!(period > 0 && start.checked_add(period) == Some(first.len()), "the values do not fill one period");
        for (n, &stated) in first.iter().enumerate() {
            shop.context.check()?;
            ensure!(shop.holds(graph, &[(heap, n.into()), (value, stated.into())]), "heap {n} has another value");
        }
        let breaks = reader.locally(|| {
            let later = [reader.fresh()?, reader.fresh()?];
            let one_period_on = [Linear::of(heap).offset(period), Linear::of(value).offset(saltus)];
            let started = reader.compare(&Linear::of(heap), Relation::GreaterOrEqual, &Linear::number(start))?;
            let predicted =
                shop.and(&shop.and(graph, &started)?, &reader.equal(&Linear::all(&later), &one_period_on)?)?;
            Ok(shop.minus(&predicted, &shop.moved(graph, &[heap, value], &later))?)
        })?;
        ensure!(breaks.is_empty(), "the period breaks");
        let at = |n: usize| match n.checked_sub(start) {
            Some(past) => i128::from(first[start + past % period]) + (past / period) as i128 * i128::from(saltus),
            None => first[n].into(),
        };
        ensure!(
            start == 0 || at(start - 1 + period) != at(start - 1) + i128::from(saltus),
            "the period starts earlier"
        );
        // Any two periods have their greatest common divisor as a period too.
        let is_period =
            |step: usize| (start..start + period).all(|n| at(n + step) - at(n) == at(start + step) - at(start));
        for step in (1..period).filter(|&step| period.is_multiple_of(step)) {
            shop.context.check()?;
            ensure!(!is_period(step), "there is a shorter period");
        }
        Ok(())
    }

    fn formula(&self, formula: &Formula) -> Verdict<Machine> {
        let reader = self.reader;
        match formula {
            Formula::Cases(cases) => reader.union(cases, |Case { condition, digits }| {
                ensure!(cases.len() == 1 || condition.is_some() || digits.is_some(), "a case says nothing");
                let holds = reader.intersection(condition, |text| self.condition(text))?;
                reader.provided(&holds, || reader.intersection(digits, |test| self.last_digits(test)))
            }),
            Formula::Families { families, mirrored } => {
                let members = self.families(families)?;
                match (mirrored, self.here) {
                    (false, _) => Ok(members),
                    (true, &[x, y]) => Ok(reader.shop.or(&members, &reader.shop.moved(&members, &[x, y], &[y, x]))?),
                    (true, _) => Err(Failure::rejected("only pairs have mirror images")),
                }
            }
        }
    }

    fn families(&self, families: &[Vec<String>]) -> Verdict<Machine> {
        let (reader, context) = (self.reader, self.reader.shop.context);
        let indexed = index_game(self.rules, families, context)?;
        reader.union(families, |family| {
            let exprs = family.iter().map(|text| expression(&indexed, text, context)).collect::<Verdict<Vec<_>>>()?;
            reader.with_counter(&mut |index| {
                let scope = Scope { position: index.to_vec(), ..Scope::default() };
                reader.with_values(&exprs, &scope, &mut |member| reader.equal(member, &Linear::all(self.here)))
            })
        })
    }

    fn last_digits(&self, test: &LastDigits) -> Verdict<Machine> {
        let (reader, shop, scope) = (self.reader, self.reader.shop, Scope::at(self.here));
        let (LastDigits::PlaceAbove { number, .. } | LastDigits::Zeros { number, .. }) = test;
        reader.locally(|| {
            let [whole, place] = [reader.fresh()?, reader.fresh()?];
            let passes = match test {
                LastDigits::PlaceAbove { bound, .. } => {
                    reader.relate(&self.expression(bound)?, &scope, Relation::Less, &Linear::of(place))?
                }
                LastDigits::Zeros { odd: false, .. } => shop.place_value(place, 2)?,
                LastDigits::Zeros { odd: true, .. } => shop.not(&shop.place_value(place, 2)?)?,
            };
            let is_number = reader.relate(&self.expression(number)?, &scope, Relation::Equal, &Linear::of(whole))?;
            Ok(shop.and(&is_number, &shop.exists(&[place], &shop.and(&shop.last_place(whole, place)?, &passes)?)?)?)
        })
    }
}
