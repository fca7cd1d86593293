//! Bounds the moves of a rule that no automaton reads, by a smaller and a larger rule that automata do.
//!
//! A condition becomes one that implies it, or one that it implies, and `not` swaps the two. The value of a function
//! becomes a variable, which runs over all that the [`lemmas`] allow. The prover may ask for the same rules.
//!
//! The larger rule also stands for the true one in the search for run-time errors. It evaluates whatever play does, and
//! makes *demands*: look-ups that fail unless a condition holds, so that a reader must show that it does.

mod lemmas;
mod shapes;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use mexly_context::Context;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use mexly_rules::{
    Cond, Expr, Fold, Function, Loop, LoopSource, MoveRule, Node, NodeMut, Operator, Relation, RowExpr, Rules,
    RulesSource, Set,
};

pub use self::lemmas::{LARGEST_MODULUS, Lemma, MOST_FACTORS, MoveBounds, PrimeFactor, Products};
pub use self::shapes::needs_bounds;
use self::shapes::*;
use super::reader::{readable_if, unreadable};
use crate::{Verdict, ensure};

const MOST_NODES: usize = 1_000_000;
/// The largest number that a count of turns is compared with.
const LARGEST_COUNT: u8 = 3;

/// The bounds on the moves of one rule.
pub struct BoundedRule {
    /// Has every true move.
    pub larger: MoveRule,
    /// The first has only true moves. So have the others, on their terms.
    pub smaller: Vec<SmallerRule>,
    /// None are used where the rule is only spelled out, as with `max(digits(n))`.
    pub lemmas: BTreeSet<Lemma>,
}

/// Wherever `applies` holds, some number in the slot `Rules::slots` meets `choices` and makes the moves of `rule` true.
#[derive(Clone)]
pub struct SmallerRule {
    /// What that number is.
    pub factor: Option<PrimeFactor>,
    pub applies: Cond,
    pub choices: Cond,
    pub rule: MoveRule,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Smaller,
    Larger,
}

/// What the readings of one rule share.
struct Shared<'a> {
    bounds: &'a MoveBounds,
    system: Numeration,
    context: &'a Context,
    /// A game whose coordinates are the letters of the lemmas.
    letters: Rules,
    factor_slot: usize,
    last_slot: Cell<usize>,
    nodes: Cell<usize>,
    lemmas: RefCell<BTreeSet<Lemma>>,
}

#[derive(Clone, Copy)]
struct Bounder<'a> {
    shared: &'a Shared<'a>,
    /// The coordinate of which a prime factor is at hand.
    factored: Option<usize>,
    /// Whether each result must evaluate all that the original does.
    is_probing: bool,
}

impl MoveBounds {
    /// `None` if the rule needs no bounds in this system.
    pub fn of(
        &self,
        rules: &Rules,
        rule: &MoveRule,
        system: Numeration,
        context: &Context,
    ) -> Verdict<Option<BoundedRule>> {
        self.check(rules.coordinates.len())?;
        if !needs_bounds(rule, system) {
            return Ok(None);
        }
        readable_if(rules.block == 0 && !rule.sums_over_loops(), "such a game by bounds on its moves")?;
        let text = "game letters(a, b, c); move (a - 1, b, c)".into();
        let letters = Rules::compile(RulesSource { text, ..RulesSource::default() }, "lemma", context)?;
        let (factor_slot, last_slot, (nodes, lemmas)) = (rules.slots, rules.slots.into(), Default::default());
        let shared = &Shared { bounds: self, system, context, letters, factor_slot, last_slot, nodes, lemmas };
        let plain = Bounder { shared, factored: None, is_probing: false };
        let larger = Bounder { is_probing: true, ..plain }.rule(rule, Side::Larger)?;
        let [applies, choices] = [true; 2].map(Cond::Constant);
        let mut smaller = vec![SmallerRule { factor: None, applies, choices, rule: plain.rule(rule, Side::Smaller)? }];
        let lemmas = shared.lemmas.take();
        for factor in self.factors.iter().filter(|_| lemmas.contains(&Lemma::Divisor)) {
            let both = [Expr::Variable(factor_slot), Expr::Coordinate(factor.coordinate)];
            let is_factor = format!("{} and a in primes and a in divisors(b)", factor.outside.lacks("a"));
            smaller.push(SmallerRule {
                factor: Some(factor.clone()),
                applies: plain.stated(&factor.outside.lacks("b"), &both)?,
                choices: plain.condition(&plain.stated(&is_factor, &both)?, Side::Larger)?,
                rule: Bounder { factored: Some(factor.coordinate), ..plain }.rule(rule, Side::Smaller)?,
            });
        }
        Ok(Some(BoundedRule { larger, smaller, lemmas }))
    }
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Larger { Self::Smaller } else { Self::Larger }
    }
}

impl Bounder<'_> {
    fn slot(self) -> usize {
        self.shared.last_slot.update(|slot| slot + 1);
        self.shared.last_slot.get()
    }

    fn is_exact(self, node: Node<'_>) -> bool {
        is_exact(node, self.shared.system)
    }

    /// A condition on the letters, with `values` in their places.
    fn stated(self, text: &str, values: &[Expr]) -> Verdict<Cond> {
        let mut condition = self.shared.letters.compile_condition(text, "lemma", &[], self.shared.context)?.term;
        let value = |expr: &Expr| if let Expr::Coordinate(letter) = expr { values.get(*letter).cloned() } else { None };
        NodeMut::Cond(&mut condition).substitute(&value);
        Ok(condition)
    }

    fn lemma(self, lemma: Lemma, values: &[Expr], side: Side) -> Verdict<Cond> {
        self.shared.lemmas.borrow_mut().insert(lemma);
        if side == Side::Larger {
            let necessary = self.stated(&self.shared.bounds.necessary(lemma), values)?;
            return Self { is_probing: false, ..self }.condition(&necessary, side);
        }
        let is_at_hand = |coordinate| {
            let known = [Expr::Variable(self.shared.factor_slot), Expr::Coordinate(coordinate)];
            Cond::And(
                values.iter().zip(known).map(|(value, known)| Cond::Compare(Equal, value.clone(), known)).collect(),
            )
        };
        let sufficient = self.stated(&self.shared.bounds.sufficient(lemma), values)?;
        Ok(Cond::Or([sufficient].into_iter().chain(self.factored.map(is_at_hand)).collect()))
    }

    /// A loop of one turn, which cannot be read unless the condition holds wherever it runs.
    fn demand(self, condition: Cond) -> Verdict<Loop> {
        let index = Expr::If(self.condition(&condition, Side::Smaller)?.into(), number(1).into(), number(0).into());
        let only = Expr::Element(RowExpr::Listed(vec![number(0)]).into(), index.into());
        Ok(Loop { slots: vec![self.slot()], source: LoopSource::Set(Set::Vectors([vec![only]].into())) })
    }

    /// Play never runs the result, so it has no cutoffs. That the true loops stop is a demand.
    fn rule(self, rule: &MoveRule, side: Side) -> Verdict<MoveRule> {
        let (mut loops, mut result, mut guard) = (Vec::new(), rule.result.clone(), rule.guard.clone());
        for (depth, each) in rule.loops.iter().enumerate() {
            if each.is_endless() && self.is_probing {
                loops.push(self.demand(stops(rule, depth, self.slot()))?);
            }
            loops.extend(self.loops(std::slice::from_ref(each), side)?);
        }
        let heaps = Vec::from_iter(result.iter_mut().flat_map(|part| &mut part.coordinates));
        if !heaps.iter().all(|heap| self.is_exact(Node::Expr(heap))) {
            let slots = Vec::from_iter(heaps.iter().map(|_| self.slot()));
            let named = || slots.iter().copied().map(Expr::Variable);
            let values = heaps.into_iter().zip(named()).map(|(heap, name)| std::mem::replace(heap, name)).collect();
            guard = Cond::And(vec![guard, Cond::Member(named().collect(), Set::Vectors([values].into()))]);
            loops.extend(slots.iter().map(|&slot| from(slot, 0)));
        }
        Ok(MoveRule { loops, guard: self.condition(&guard, side)?, result, cutoffs: Vec::new(), ..rule.clone() })
    }

    /// A loop that cannot be read runs over the natural numbers that pass for members.
    fn loops(self, loops: &[Loop], side: Side) -> Verdict<Vec<Loop>> {
        let mut bounded = Vec::new();
        for each in loops {
            let LoopSource::Set(set) = &each.source else { return Err(unreadable("a row")) };
            if self.is_exact(Node::Set(set)) {
                bounded.push(each.clone());
                continue;
            }
            let &[slot] = &each.slots[..] else { return Err(unreadable("such a set of vectors")) };
            let has = |member: Expr| Cond::Member(vec![member], set.clone());
            if self.is_probing && !matches!(set, Set::Primes | Set::Squares | Set::Divisors(_)) {
                let negative = has(Expr::Unary(Function::Negate, Expr::Variable(slot).into()));
                bounded.push(self.demand(not(some_turn(vec![from(slot, 1)], negative)))?);
            }
            bounded.push(naturals(slot, self.condition(&has(Expr::Variable(slot)), side)?));
        }
        Ok(bounded)
    }

    fn condition(self, condition: &Cond, side: Side) -> Verdict<Cond> {
        self.shared.context.check()?;
        self.shared.nodes.update(|nodes| nodes + Node::Cond(condition).descendants().count());
        ensure!(self.shared.nodes.get() <= MOST_NODES, "a move is too intricate to be bounded");
        if self.is_exact(Node::Cond(condition)) {
            return Ok(condition.clone());
        }
        match condition {
            Cond::Not(inner) => Ok(not(self.condition(inner, side.other())?)),
            Cond::Or(any) => self.condition(&not(Cond::And(any.iter().cloned().map(not).collect())), side),
            Cond::And(all) => self.probed(side, |this, side| {
                Ok(Cond::And(all.iter().map(|each| this.condition(each, side)).collect::<Verdict<_>>()?))
            }),
            Cond::Compare(relation, Expr::Fold(fold @ (Fold::Sum | Fold::Len), row), Expr::Int(count)) => {
                let (loops, filter) = counted(*fold, row).ok_or_else(|| unreadable("a sum over a loop"))?;
                let count = u8::try_from(count).ok().filter(|&count| count <= LARGEST_COUNT);
                let count = count.ok_or_else(|| unreadable("so large a count"))?;
                let at_least = |count, side| self.at_least(count, loops, &filter, side);
                let equals = |side: Side| {
                    let fewer = not(at_least(count + 1, side.other())?);
                    Verdict::Ok(if count == 0 { fewer } else { Cond::And(vec![fewer, at_least(count, side)?]) })
                };
                Ok(match relation {
                    Greater => at_least(count + 1, side)?,
                    GreaterOrEqual => at_least(count, side)?,
                    Less => not(at_least(count, side.other())?),
                    LessOrEqual => not(at_least(count + 1, side.other())?),
                    Equal => equals(side)?,
                    NotEqual => not(equals(side.other())?),
                })
            }
            Cond::Compare(relation @ (Equal | NotEqual), Expr::Binary(Operator::Remainder, a, b), Expr::Int(zero))
                if zero.is_zero() && b.constant().is_none() =>
            {
                let divides = self.stated("a == 0 or b in divisors(abs(a))", &[(**a).clone(), (**b).clone()])?;
                let test = self.condition(&if *relation == Equal { divides } else { not(divides) }, side)?;
                Ok(some_turn(vec![self.demand(to_zero(b, Greater))?], test))
            }
            Cond::Member(member, Set::Squares) => {
                let root = self.slot();
                let square = Expr::binary(Operator::Power, Expr::Variable(root), number(2));
                let is_it = Cond::Member(member.clone(), Set::Vectors([vec![square]].into()));
                self.at_least(1, &[from(root, 1)], &is_it, side)
            }
            Cond::Member(member, set @ Set::Computed(computed)) if !self.is_exact(Node::Set(set)) => {
                readable_if(!set.is_endless() || increases(computed), "an endless set that may fail to increase")?;
                let mut parts = vec![computed.filter.clone()];
                parts.push(Cond::Member(member.clone(), Set::Vectors([computed.member.clone()].into())));
                // Play computes the member even if the set is empty.
                let is_computed = Cond::Member(member.clone(), Set::Vectors([member.clone()].into()));
                let probe = self.condition(&is_computed, Side::Larger)?;
                Ok(Cond::And(vec![probe, self.at_least(1, &computed.loops, &Cond::And(parts), side)?]))
            }
            _ => self.atom(condition.clone(), side),
        }
    }

    /// The later parts of a smaller condition are skipped where play may reach them, so the larger one goes first.
    fn probed(self, side: Side, make: impl Fn(Self, Side) -> Verdict<Cond>) -> Verdict<Cond> {
        if side == Side::Larger || !self.is_probing {
            return make(self, side);
        }
        Ok(Cond::And(vec![make(self, Side::Larger)?, make(Self { is_probing: false, ..self }, side)?]))
    }

    /// So many turns pass the filter.
    fn at_least(self, count: u8, loops: &[Loop], filter: &Cond, side: Side) -> Verdict<Cond> {
        if count == 1 {
            return self
                .probed(side, |this, side| Ok(some_turn(this.loops(loops, side)?, this.condition(filter, side)?)));
        }
        let (2.., [only @ Loop { slots, .. }]) = (count, loops) else { return Err(unreadable("this count")) };
        let &[slot] = &slots[..] else { return Err(unreadable("this count")) };
        self.probed(side, |this, side| {
            let (source, passes) = (this.loops(std::slice::from_ref(only), side)?, this.condition(filter, side)?);
            let slots = Vec::from_iter((0..count).map(|_| self.slot()));
            let is_before = |pair: &[usize]| Cond::Compare(Less, Expr::Variable(pair[0]), Expr::Variable(pair[1]));
            let is_turn = |&own: &usize| {
                let is_own = Cond::Compare(Equal, Expr::Variable(slot), Expr::Variable(own));
                naturals(own, some_turn(source.clone(), Cond::And(vec![passes.clone(), is_own])))
            };
            let is_negative = some_turn(vec![only.clone()], to_zero(&Expr::Variable(slot), Less));
            let turns = [this.demand(not(is_negative))?].into_iter().chain(slots.iter().map(is_turn));
            Ok(some_turn(turns.collect(), Cond::And(slots.windows(2).map(is_before).collect())))
        })
    }

    /// A test may hold if it does for some of the values that its functions may have, and must if it does for all.
    fn atom(self, mut test: Cond, side: Side) -> Verdict<Cond> {
        let mut loops = Vec::new();
        NodeMut::Cond(&mut test).children().into_iter().try_for_each(|part| self.name_values(part, &mut loops))?;
        let test = match test {
            Cond::Member(member, Set::Primes) => self.lemma(Lemma::Prime, &member, side)?,
            Cond::Member(member, Set::Divisors(of)) => {
                loops.push(self.demand(to_zero(&of, GreaterOrEqual))?);
                self.lemma(Lemma::Divisor, &[member, vec![*of]].concat(), side)?
            }
            exact => exact,
        };
        Ok(if side == Side::Larger { some_turn(loops, test) } else { not(some_turn(loops, not(test))) })
    }

    /// Puts a variable in the place of each value that cannot be read, and adds a loop over all that it may be.
    fn name_values(self, mut node: NodeMut<'_>, loops: &mut Vec<Loop>) -> Verdict<()> {
        match &mut node {
            NodeMut::Expr(expr @ (Expr::If(..) | Expr::Fold(..))) if !self.is_exact(Node::Expr(expr)) => {
                return self.name_choice(expr, loops);
            }
            NodeMut::Expr(Expr::If(..)) | NodeMut::Set(Set::Computed(_) | Set::Recurrence(_)) => return Ok(()),
            NodeMut::Row(row) => readable_if(matches!(row, RowExpr::Listed(_)), "a row")?,
            _ => {}
        }
        let NodeMut::Expr(expr) = node else {
            return node.children().into_iter().try_for_each(|part| self.name_values(part, loops));
        };
        NodeMut::Expr(expr).children().into_iter().try_for_each(|part| self.name_values(part, loops))?;
        let Some((lemma, [a, b])) = lemma_for(expr, self.shared.system) else { return Ok(()) };
        let least = if matches!(lemma, Lemma::Quotient | Lemma::Remainder) { Greater } else { GreaterOrEqual };
        loops.push(self.demand(Cond::And(vec![to_zero(&a, GreaterOrEqual), to_zero(&b, least)]))?);
        let slot = self.slot();
        *expr = Expr::Variable(slot);
        loops.push(naturals(slot, self.lemma(lemma, &[a, b, expr.clone()], Side::Larger)?));
        Ok(())
    }

    /// The same for `A if C else B`, and for the least or the greatest over some loops.
    fn name_choice(self, expr: &mut Expr, loops: &mut Vec<Loop>) -> Verdict<()> {
        let (slot, value) = (self.slot(), expr.clone());
        *expr = Expr::Variable(slot);
        let (turns, choices, beats) = choices(&value).ok_or_else(|| unreadable("a sum over a loop"))?;
        let some = |relation: Relation, other: &Expr| {
            let is_so = |(when, own): &(Cond, &Expr)| {
                Cond::And(vec![when.clone(), Cond::Compare(relation, (*own).clone(), other.clone())])
            };
            some_turn(turns.to_vec(), Cond::Or(choices.iter().map(is_so).collect()))
        };
        let is_filled = beats.map(|_| some_turn(turns.to_vec(), choices[0].0.clone()));
        loops.push(self.demand(Cond::And([not(some(Less, &number(0)))].into_iter().chain(is_filled).collect()))?);
        let is_it =
            Cond::And([some(Equal, expr)].into_iter().chain(beats.map(|beats| not(some(beats, expr)))).collect());
        loops.push(naturals(slot, Self { is_probing: false, ..self }.condition(&is_it, Side::Larger)?));
        Ok(())
    }
}
