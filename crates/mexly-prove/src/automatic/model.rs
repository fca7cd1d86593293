//! A game as first-order formulas, in one numeration system.

use std::sync::Arc;

use mexly_context::{Player, Span};
use mexly_numbers::Int;
use mexly_rules::{EndingRule, Expr, LoopSource, MoveRule, Operator, Range, Relation, Rules, Set};

use super::translate::{Bindings, Translation, Translator, UnsupportedSyntax};
use crate::automata::{DfaBuilder, Linear, Logic, Meaning, Predicate, Var};

const MOST_PARTS: usize = 4;

/// A barrier, and the statement of the rules that it lies in.
pub struct Obstacle {
    pub barrier: UnsupportedSyntax,
    pub span: Option<Span>,
}

/// The moves of one rule.
pub struct MoveFormula {
    /// Relates the position to the parts of the result.
    pub relation: Logic,
    /// Each part's variables, and its number of copies.
    pub parts: Vec<(Vec<Var>, u64)>,
    /// In a move like Euclid's, `x - k*y`: the coordinates x and y. `relation` then lets any amount
    /// stand for k*y.
    pub multiple: Option<(usize, usize)>,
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
}

/// Names a formula in `vars`, so that it is compiled once.
pub fn define(name: &str, vars: &[Var], body: Logic) -> Arc<Predicate> {
    Predicate::new(name, Meaning::Formula(vars.to_vec(), body))
}

impl<'a> GameLogic<'a> {
    pub fn new(rules: &'a Rules, engine: DfaBuilder<'a>, bounds: &[(usize, u32)]) -> Result<Self, Obstacle> {
        Self::build(rules, engine, bounds, &rules.endings, &rules.moves)
    }

    /// Enough to describe a set of positions, even if the moves cannot be translated.
    pub fn without_moves(rules: &'a Rules, engine: DfaBuilder<'a>) -> Result<Self, Obstacle> {
        Self::build(rules, engine, &[], &[], &[])
    }

    fn build(
        rules: &'a Rules,
        engine: DfaBuilder<'a>,
        bounds: &[(usize, u32)],
        endings: &'a [EndingRule],
        move_rules: &[MoveRule],
    ) -> Result<Self, Obstacle> {
        let size = rules.coordinates.len() as Var;
        let here = Vec::from_iter(0..size);
        let translator = Translator::new(engine, size + 1);
        let parts: Vec<Vec<Var>> = (0..MOST_PARTS).map(|_| here.iter().map(|_| translator.var()).collect()).collect();
        let bindings = Bindings::at(&here);
        let blame = |span| move |barrier| Obstacle { barrier, span: Some(span) };
        let test = |condition, span| translator.condition(condition, &bindings).map_err(blame(span));

        let required = rules.requirements.iter().map(|rule| test(&rule.condition, rule.span));
        let exists = define("exists", &here, Logic::all(required.collect::<Result<Vec<_>, _>>()?));
        let domain = exists.of(&here) & within(bounds, &here);
        let (mut open, mut lost) = (domain.clone(), Logic::Truth(false));
        for (rule, number) in endings.iter().zip(1..) {
            let ends = define(&format!("ending{number}"), &here, test(&rule.condition, rule.span)?).of(&here);
            if !rule.ending.is_win_for(Player::Left, rules.play) {
                lost = lost | open.clone() & ends.clone();
            }
            open = open & !ends;
        }
        let [open, lost] = [("open", open), ("lost", lost)].map(|(name, body)| define(name, &here, body).of(&here));

        let mut moves = Vec::new();
        for (rule, number) in move_rules.iter().zip(1..) {
            let mut each = translate_moves(&translator, rule, &bindings, &parts).map_err(blame(rule.span))?;
            let vars: Vec<Var> = here.iter().chain(each.parts.iter().flat_map(|part| &part.0)).copied().collect();
            let legal = each.relation & open.clone() & Logic::all(each.parts.iter().map(|part| exists.of(&part.0)));
            each.relation = define(&format!("move{number}"), &vars, legal).of(&vars);
            moves.push(each);
        }
        let there = parts[0].clone();
        Ok(Self {
            rules,
            engine,
            translator,
            here,
            value: size,
            there,
            domain,
            open,
            lost,
            moves,
            bounds: bounds.to_vec(),
        })
    }

    /// A formula in the position, to be compiled once.
    pub fn named(&self, name: &str, body: Logic) -> Logic {
        define(name, &self.here, body).of(&self.here)
    }

    pub fn takes_multiples(&self) -> bool {
        self.moves.iter().any(|moves| moves.multiple.is_some())
    }

    /// Each relation between the position and one part of a result.
    pub fn steps(&self) -> impl Iterator<Item = (&Logic, &[Var])> {
        self.moves.iter().flat_map(|moves| moves.parts.iter().map(|part| (&moves.relation, part.0.as_slice())))
    }
}

pub fn within(bounds: &[(usize, u32)], position: &[Var]) -> Logic {
    Logic::all(bounds.iter().map(|&(axis, bound)| Logic::at_most(&Linear::var(position[axis]), &Linear::int(bound))))
}

fn translate_moves(
    translator: &Translator<'_>,
    rule: &MoveRule,
    start: &Bindings,
    vars: &[Vec<Var>],
) -> Translation<MoveFormula> {
    if rule.result.len() > vars.len() {
        return Err(UnsupportedSyntax::Always("a result of more than four parts"));
    }
    let copies = |expr: &Expr| u32::try_from(expr.constant()?).ok().filter(|&copies| copies > 0).map(u64::from);
    let parts = rule.result.iter().zip(vars).map(|(part, vars)| Some((vars.clone(), copies(&part.copies)?)));
    let parts: Vec<_> = parts.collect::<Option<_>>().ok_or(UnsupportedSyntax::Always("a varying number of copies"))?;
    let mut one_turn = |turn: &Bindings| {
        let coordinates = rule.result.iter().flat_map(|part| &part.coordinates).zip(vars.iter().flatten());
        coordinates.into_iter().try_fold(translator.condition(&rule.guard, turn)?, |so_far, (expr, &var)| {
            Translator::given(so_far, || translator.equals(expr, turn, var))
        })
    };
    let Some((product, multiple @ (x, y), range)) = find_multiples(rule) else {
        let relation = translator.in_some_turn(&rule.loops, start, &mut one_turn)?;
        return Ok(MoveFormula { relation, parts, multiple: None });
    };
    let amount = &start.position[x] - &Linear::var(vars[0][x]);
    let least = range.first.constant().filter(|&least| *least > Int::ZERO);
    let unsupported = || UnsupportedSyntax::Always("a product of two variables");
    let mut relation = Logic::at_most(&(&start.position[y] * least.ok_or_else(unsupported)?), &amount);
    match &range.last {
        None => {}
        Some(Expr::Binary(Operator::Divide, total, unit)) if **unit == Expr::Coordinate(y) => {
            relation = relation & translator.compared(total, start, Relation::GreaterOrEqual, &amount)?;
        }
        Some(_) => return Err(unsupported()),
    }
    let mut turn = start.clone();
    turn.product = Some((product.clone(), amount));
    Ok(MoveFormula { relation: relation & one_turn(&turn)?, parts, multiple: Some(multiple) })
}

/// In a move `x - k*y for k in RANGE`, unless the range is listed: k*y, the coordinates, and the range.
fn find_multiples(rule: &MoveRule) -> Option<(&Expr, (usize, usize), &Range)> {
    let ([only_loop], [part]) = (&rule.loops[..], &rule.result[..]) else { return None };
    let LoopSource::Set(Set::Ranges(ranges)) = &only_loop.source else { return None };
    let [range] = &ranges[..] else { return None };
    let k = Expr::Variable(only_loop.slots[0]);
    let mut products = part.coordinates.iter().enumerate().filter_map(|(x, expr)| match expr {
        Expr::Binary(Operator::Subtract, heap, product) if **heap == Expr::Coordinate(x) => Some((x, &**product)),
        _ => None,
    });
    let found = products.find_map(|(x, product)| match product {
        Expr::Binary(Operator::Multiply, a, b) if **a == k || **b == k => [a, b]
            .into_iter()
            .find_map(|factor| if let Expr::Coordinate(y) = **factor { Some((product, (x, y), range)) } else { None }),
        _ => None,
    });
    found.filter(|_| range.last.as_ref().is_none_or(|last| last.constant().is_none()))
}
