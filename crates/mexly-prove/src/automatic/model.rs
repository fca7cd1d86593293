//! A game as first-order formulas, in one numeration system.

use std::collections::BTreeSet;
use std::sync::Arc;

use mexly_check::Failure;
use mexly_check::automatic::{Lemma, MoveBounds, PrimeFactor, SmallerRule};
use mexly_context::{Player, Span};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Cond, Expr, Function, MoveRule, Node, Operator, Range, Relation, Rules};

use super::translate::UnsupportedSyntax::{Always, InThisSystem, Limit};
use super::translate::{Bindings, Translation, Translator, UnsupportedSyntax};
use crate::automata::{Bounds, DfaBuilder, Linear, Logic, Meaning, Predicate, Var};

const MOST_PARTS: usize = 4;

/// A barrier, and the statement of the rules that it lies in.
pub type Obstacle = (UnsupportedSyntax, Option<Span>);

/// The moves of one rule.
pub struct MoveFormula {
    /// Relates the position to the parts of the result.
    pub relation: Logic,
    /// If there are any, `relation` is only the larger bound on the moves, and these are the smaller ones.
    pub sure: Vec<SureMoves>,
    /// What those bounds rest on.
    pub lemmas: BTreeSet<Lemma>,
    /// Each part's variables, and its number of copies.
    pub parts: Vec<(Vec<Var>, u64)>,
    /// In a move like Euclid's, `x - k*y`: the coordinates x and y. `relation` then lets any amount
    /// stand for k*y.
    pub multiple: Option<(usize, usize)>,
}

/// A [`SmallerRule`] as formulas.
pub struct SureMoves {
    pub factor: Option<PrimeFactor>,
    pub applies: Logic,
    pub choices: Logic,
    pub relation: Logic,
}

/// The positions, endings and moves of a game, as formulas.
pub struct GameLogic<'a> {
    pub rules: &'a Rules,
    pub engine: DfaBuilder<'a>,
    pub translator: Translator<'a>,
    /// The position's coordinates: the variables from 0.
    pub here: Vec<Var>,
    /// The next variable, for the Grundy value.
    pub value: Var,
    /// The first part of a result.
    pub there: Vec<Var>,
    /// The positions that exist, within the bounds.
    pub domain: Logic,
    /// Those of them where play goes on, and those where an ending makes the player to move lose.
    pub open: Logic,
    pub lost: Logic,
    pub moves: Vec<MoveFormula>,
    pub bounds: Vec<(usize, u32)>,
    pub move_bounds: Option<MoveBounds>,
    /// For the prime factor that a smaller bound may use.
    pub factor: Var,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Whole,
    KnownSafe,
    WithoutMoves,
}

/// Names a formula in `vars`, so that it is compiled once.
pub fn define(name: &str, vars: &[Var], body: Logic) -> Arc<Predicate> {
    Predicate::new(name, Meaning::Formula(vars.to_vec(), body))
}

impl<'a> GameLogic<'a> {
    pub fn new(rules: &'a Rules, engine: DfaBuilder<'a>, bounds: &Bounds) -> Result<Self, Obstacle> {
        Self::bounded(rules, engine, bounds, None)
    }

    pub fn bounded(
        rules: &'a Rules,
        engine: DfaBuilder<'a>,
        bounds: &Bounds,
        moves: Option<&MoveBounds>,
    ) -> Result<Self, Obstacle> {
        Self::build(rules, engine, (bounds, moves), Reading::Whole)
    }

    /// For rules that were translated in another system. Showing again that they raise no error would be slow in
    /// one with many digits. The translator stays as trusting until it is told otherwise.
    pub fn known_safe(
        rules: &'a Rules,
        engine: DfaBuilder<'a>,
        bounds: &Bounds,
        moves: Option<&MoveBounds>,
    ) -> Result<Self, Obstacle> {
        Self::build(rules, engine, (bounds, moves), Reading::KnownSafe)
    }

    /// Enough to describe a set of positions, even if the moves cannot be translated.
    pub fn without_moves(rules: &'a Rules, engine: DfaBuilder<'a>) -> Result<Self, Obstacle> {
        Self::build(rules, engine, (&[], None), Reading::WithoutMoves)
    }

    fn build(
        rules: &'a Rules,
        engine: DfaBuilder<'a>,
        (bounds, move_bounds): (&Bounds, Option<&MoveBounds>),
        reading: Reading,
    ) -> Result<Self, Obstacle> {
        let value = rules.coordinates.len() as Var;
        let (here, translator) = (Vec::from_iter(0..value), Translator::new(engine, value + 1));
        let is_played = reading != Reading::WithoutMoves;
        translator.is_known_safe.set(reading == Reading::KnownSafe);
        let parts: Vec<Vec<Var>> = (0..MOST_PARTS).map(|_| here.iter().map(|_| translator.var()).collect()).collect();
        let factor = translator.var();
        let bindings = Bindings::at(&here).with(&[rules.slots], &[Linear::var(factor)]);
        let blame = |span| move |barrier| (barrier, Some(span));
        let test = |condition, span| translator.condition(condition, &bindings).map_err(blame(span));

        let required = rules.requirements.iter().map(|rule| test(&rule.condition, rule.span));
        let required = required.map(|met| met.inspect(|met| translator.assume(met.clone())));
        let exists =
            define("exists", &here, Logic::all(translator.guarded(|| required.collect::<Result<Vec<_>, _>>())?));
        let domain = exists.of(&here) & within(bounds, &here);
        translator.assume(domain.clone());
        let (mut open, mut lost) = (domain.clone(), Logic::Truth(false));
        for (rule, number) in rules.endings.iter().zip(1..).filter(|_| is_played) {
            let ends = translator.assuming(&open, || test(&rule.condition, rule.span))?;
            let ends = define(&format!("ending{number}"), &here, ends).of(&here);
            if !rule.ending.is_win_for(Player::Left, rules.play) {
                lost = lost | open.clone() & ends.clone();
            }
            open = open & !ends;
        }
        let [open, lost] = [("open", open), ("lost", lost)].map(|(name, body)| define(name, &here, body).of(&here));

        let mut moves = Vec::new();
        let repeated =
            if is_played && !engine.system.is_classical() { repeated_rules(rules, engine) } else { Vec::new() };
        for (rule, number) in rules.moves.iter().zip(1..).filter(|_| is_played) {
            let span = rule.span;
            let legal = |rule, sources: Logic| {
                let read = || translator.moves(rule, &bindings, &parts);
                let mut each = translator.assuming(&sources, read).map_err(blame(span))?;
                let mut vars: Vec<Var> =
                    here.iter().chain(each.parts.iter().flat_map(|part| &part.0)).copied().collect();
                vars.extend(sources.free_vars().get(&factor));
                let legal = each.relation & sources & Logic::all(each.parts.iter().map(|part| exists.of(&part.0)));
                each.relation = define(&format!("move{number}"), &vars, legal).of(&vars);
                Ok(each)
            };
            let sides = move_bounds.map(|bounds| bounds.of(rules, rule, engine.system, engine.context)).transpose();
            let sides = sides.map_err(|failure| match failure {
                Failure::Error(error) => (Limit(error), None),
                Failure::Rejected(reason) => (InThisSystem(reason), Some(span)),
            })?;
            let Some(sides) = sides.flatten() else {
                moves.push(legal(rule, open.clone() & Logic::Truth(!repeated.contains(&number)))?);
                continue;
            };
            let mut each = MoveFormula { lemmas: sides.lemmas, ..legal(&sides.larger, open.clone())? };
            for SmallerRule { factor: own, applies, choices, rule } in &sides.smaller {
                let read = |condition| translator.restarted().condition(condition, &bindings).map_err(blame(span));
                let (applies, vars) = (read(applies)?, [&here[..], &[factor]].concat());
                let choices = translator.assuming(&applies, || read(choices))?;
                let choices = define("factor", &vars, applies.clone() & choices).of(&vars);
                let relation = legal(rule, open.clone() & choices.clone())?.relation;
                each.sure.push(SureMoves { factor: own.clone(), applies, choices, relation });
            }
            moves.push(each);
        }
        let (there, bounds, move_bounds) = (parts[0].clone(), bounds.to_vec(), move_bounds.cloned());
        Ok(Self {
            rules,
            engine,
            translator,
            here,
            value,
            there,
            domain,
            open,
            lost,
            moves,
            bounds,
            move_bounds,
            factor,
        })
    }

    /// A formula in the position, to be compiled once.
    pub fn named(&self, name: &str, body: Logic) -> Logic {
        define(name, &self.here, body).of(&self.here)
    }

    pub fn takes_multiples(&self) -> bool {
        self.moves.iter().any(|moves| moves.multiple.is_some())
    }

    /// Without any, the relations are the true moves.
    pub fn lemmas(&self) -> BTreeSet<Lemma> {
        self.moves.iter().flat_map(|moves| moves.lemmas.iter().copied()).collect()
    }

    /// Holds where `reach` surely does of the true moves.
    pub fn surely(&self, moves: &MoveFormula, reach: impl Fn(&Logic) -> Logic) -> Logic {
        if moves.lemmas.is_empty() {
            return reach(&moves.relation);
        }
        Logic::any(moves.sure.iter().map(|SureMoves { applies, choices, relation, .. }| {
            applies.clone() & !(choices.clone() & !reach(relation)).for_some(&[self.factor])
        }))
    }

    /// Each relation between the position and one part of a result.
    pub fn steps(&self) -> impl Iterator<Item = (&Logic, &[Var])> {
        self.moves.iter().flat_map(|moves| moves.parts.iter().map(|part| (&moves.relation, part.0.as_slice())))
    }
}

/// The numbers, from 1, of the rules whose moves are those of an earlier one, as base 2 shows. Mirror images often are.
fn repeated_rules(rules: &Rules, engine: DfaBuilder<'_>) -> Vec<usize> {
    let engine = DfaBuilder { system: Numeration::BINARY, ..engine };
    let Ok(model) = GameLogic::new(rules, engine, &[]) else { return Vec::new() };
    let exact =
        |(moves, rule): (&MoveFormula, &MoveRule)| rule.loop_free().and_then(|_| engine.compile(&moves.relation).ok());
    let all = Vec::from_iter(model.moves.iter().zip(&rules.moves).map(exact));
    (1..=all.len())
        .filter(|&number| all[number - 1].is_some() && all[..number - 1].contains(&all[number - 1]))
        .collect()
}

impl Default for MoveFormula {
    fn default() -> Self {
        let (sure, lemmas, parts, multiple) = Default::default();
        Self { relation: Logic::Truth(false), sure, lemmas, parts, multiple }
    }
}

pub fn within(bounds: &Bounds, position: &[Var]) -> Logic {
    Logic::all(bounds.iter().map(|&(axis, bound)| Logic::at_most(&Linear::var(position[axis]), &Linear::int(bound))))
}

impl Translator<'_> {
    fn moves(&self, rule: &MoveRule, start: &Bindings, vars: &[Vec<Var>]) -> Translation<MoveFormula> {
        if rule.sums_over_loops() {
            return Err(Always("a sum of any number of parts"));
        } else if rule.result.len() > vars.len() {
            return Err(Always("a result of more than four parts"));
        }
        let copies = |expr: &Expr| u32::try_from(expr.constant()?).ok().filter(|&copies| copies > 0).map(u64::from);
        let parts =
            rule.result.iter().zip(vars).map(|(part, vars)| Some((vars.clone(), copies(part.copies.count()?)?)));
        let parts: Vec<_> = parts.collect::<Option<_>>().ok_or(Always("a varying number of copies"))?;
        let mut one_turn = |turn: &Bindings| {
            let coordinates = rule.result.iter().flat_map(|part| &part.coordinates).zip(vars.iter().flatten());
            let each = coordinates.map(|(expr, &var)| self.equals(expr, turn, var));
            self.given(self.condition(&rule.guard, turn)?, || Ok(Logic::all(each.collect::<Translation<Vec<_>>>()?)))
        };
        let Some((product, multiple @ (x, y), range)) = find_multiples(rule) else {
            let is_costly = rule.loops.len() > 1 || !self.engine.system.is_classical();
            let relation = if let Some(tests) = rule.loop_free().filter(|_| is_costly) {
                let mut both = start.clone();
                both.position.extend(Linear::vars(&vars[0]));
                self.condition(&Cond::And(tests), &both)?
            } else {
                self.in_some_turn(&rule.loops, &start.before_loops(&rule.loops, &Node::parts_of(rule)), &mut one_turn)?
            };
            return Ok(MoveFormula { relation, parts, ..MoveFormula::default() });
        };
        if Node::parts_of(rule).into_iter().flat_map(Node::descendants).any(needs_guard) {
            return Err(Always("a product of two variables, beside a count of digits or a list"));
        }
        let amount = &start.position[x] - &Linear::var(vars[0][x]);
        let least = range.first.constant().filter(|&least| *least > Int::ZERO);
        let unsupported = || Always("a product of two variables");
        let mut relation = Logic::at_most(&(&start.position[y] * least.ok_or_else(unsupported)?), &amount);
        match &range.last {
            None => {}
            Some(Expr::Binary(Operator::Divide, total, unit)) if **unit == Expr::Coordinate(y) => {
                relation = relation & self.compared(total, start, Relation::GreaterOrEqual, &amount)?;
            }
            Some(_) => return Err(unsupported()),
        }
        let mut turn = start.clone();
        turn.product = Some((product.clone(), amount));
        Ok(MoveFormula {
            relation: relation & one_turn(&turn)?,
            parts,
            multiple: Some(multiple),
            ..MoveFormula::default()
        })
    }
}

/// Whether the node is translated only where it is shown not to fail.
fn needs_guard(node: Node<'_>) -> bool {
    let Node::Expr(expr) = node else { return false };
    matches!(
        expr,
        Expr::Binary(Operator::Valuation | Operator::DigitSum, ..)
            | Expr::Unary(Function::BitLength, _)
            | Expr::Element(..)
    )
}

/// In a move `x - k*y for k in RANGE`, unless the range is listed: k*y, the coordinates, and the range.
fn find_multiples(rule: &MoveRule) -> Option<(&Expr, (usize, usize), &Range)> {
    let ([only_loop], [part]) = (&rule.loops[..], &rule.result[..]) else { return None };
    let range = only_loop.only_range().filter(|range| range.last.as_ref().and_then(Expr::constant).is_none())?;
    let k = Expr::Variable(only_loop.slots[0]);
    part.coordinates.iter().enumerate().find_map(|(x, expr)| {
        let Expr::Binary(Operator::Subtract, heap, product) = expr else { return None };
        let Expr::Binary(Operator::Multiply, a, b) = &**product else { return None };
        let ((other, &Expr::Coordinate(y)) | (&Expr::Coordinate(y), other)) = (&**a, &**b) else { return None };
        (**heap == Expr::Coordinate(x) && *other == k).then_some((&**product, (x, y), range))
    })
}
