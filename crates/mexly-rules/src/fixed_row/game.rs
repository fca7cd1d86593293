//! The positions with a given number of heaps, as a game of their own in which each heap is a coordinate.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;

use mexly_context::{Context, Error, Result, message};
use mexly_numbers::Int;

use super::arithmetic::always;
use super::obstacles::{Obstacle, adds_heaps, heaps_in_words, too_large};
use super::{MOST_DEPTH, RowWriter, nodes_in, one_heap};
use crate::cutoff::cutoffs;
use crate::limits::MOST_COORDINATES;
use crate::{
    Cond, EndingRule, Expr, MoveRule, Node, NodeMut, Operator, Relation, Requirement, RowExpr, Rules, WrittenRow,
};

/// The rules for rows of one length. Each result still has its row, as a list.
struct RulesOfLength {
    requirements: Vec<Cond>,
    endings: Vec<Cond>,
    moves: Vec<MoveRule>,
}

struct GameWriter<'a> {
    /// The rules as they were written.
    rules: &'a Rules,
    row: WrittenRow,
    writer: RowWriter,
    /// Each length that was asked about, with its requirements. `None` if they allow no position.
    requirements: BTreeMap<usize, Option<Vec<Cond>>>,
}

impl Rules {
    /// The game of the rows of `count` heaps, or for a game of one heap, of the sums of so many. Where moves remove
    /// heaps, it has the shorter lengths that they reach too. If there is no such game, a sentence says why.
    pub fn with_heap_count(&self, count: usize, context: &Context) -> Result<Result<Self, String>> {
        if self.written_row.is_some() || self.row.is_none() && self.coordinates.len() > 1 {
            let error = Error::input(format!("a position of {} has a fixed number of coordinates", self.name));
            return Err(error.help(message!("{HeapCount} is for a game with a row, such as g(h[]), or of one heap")));
        }
        // One more may be needed for the length.
        let most = MOST_COORDINATES.saturating_sub(self.coordinates.len() + 1);
        if !(1..=most).contains(&count) {
            return Err(Error::input(message!("{HeapCount} must be from 1 to {}", most)));
        }
        if let Some(rule) = self.moves.iter().find(|rule| rule.sums_over_loops()) {
            return Ok(Err(adds_heaps(self, rule.span, count)));
        }
        let written = match &self.row {
            None => one_heap::sums(self, count),
            Some(row) => {
                let (name, heaps, span) = (row.name.clone(), row.place..row.place + count, row.span);
                let row = WrittenRow { name, heaps, span, is_sorted: row.sorted, is_sum: false, lengths: vec![count] };
                let writer = RowWriter::thorough(row.coordinates(count), self.slots, context);
                GameWriter { rules: self, row, writer, requirements: BTreeMap::new() }.game()
            }
        };
        context.check()?;
        Ok(written.map(|mut rules| {
            rules.moves.iter_mut().for_each(|rule| rule.cutoffs = cutoffs(rule, context));
            (rules.source.heaps, rules.expectations) = (Some(count), Vec::new());
            rules
        }))
    }
}

impl GameWriter<'_> {
    fn game(mut self) -> Result<Rules, Obstacle> {
        let count = self.row.heaps.len();
        if self.row.is_sorted && self.rules.block > 0 {
            return Err("Under `block`, each order of a sorted row counts as an option, which no proof can do.".into());
        } else if self.requirements_of(count)?.is_none() {
            return Err(format!("The rules' requirements allow no position of {}.", heaps_in_words(count)));
        }
        let mut lengths = self.reachable_lengths()?;
        if lengths.len() > 1 {
            // The length needs a coordinate, which moves the later ones.
            (self.row.lengths, self.requirements) = (lengths.into_keys().collect(), BTreeMap::new());
            lengths = self.reachable_lengths()?;
        }
        let mut game = self.frame()?;
        let (condition, span) = (self.written(self.well_formed(&lengths))?, self.row.span);
        game.requirements.extend((condition != Cond::Constant(true)).then_some(Requirement { condition, span }));
        for (index, &Requirement { span, .. }) in self.rules.requirements.iter().enumerate() {
            let condition = self.by_length(&lengths, |own| own.requirements[index].clone())?;
            game.requirements.push(Requirement { condition, span });
        }
        for (index, &EndingRule { ending, span, .. }) in self.rules.endings.iter().enumerate() {
            let condition = |own: &RulesOfLength| own.endings.get(index).cloned().unwrap_or(Cond::Constant(false));
            game.endings.push(EndingRule { condition: self.by_length(&lengths, condition)?, ending, span });
        }
        for (length, own) in lengths {
            for mut rule in own.moves {
                rule.guard = self.written(Cond::And(vec![self.row.has_length(length), rule.guard]))?;
                self.place_rows(rule, &mut game.moves).ok_or_else(|| self.too_large())?;
            }
        }
        game.slots = self.writer.slots;
        Ok(game)
    }

    /// All but the requirements, endings and moves.
    fn frame(&mut self) -> Result<Rules, Obstacle> {
        let (requirements, endings, moves) = Default::default();
        let mut game = Rules { row: None, requirements, endings, moves, ..self.rules.clone() };
        if self.row.may_shrink() && game.final_score.is_some() {
            return Err("Moves remove heaps, and `end score` cannot be written for rows of every length.".into());
        }
        self.writer.heaps = self.row.coordinates(self.row.heaps.len());
        let defaults = game.coordinates.iter_mut().filter_map(|coordinate| coordinate.default.as_mut());
        for expr in defaults.chain(game.final_score.as_mut().map(|(score, _)| score)) {
            self.row.make_room(NodeMut::Expr(expr));
            self.writer.simplify(NodeMut::Expr(expr)).ok_or_else(|| self.too_large())?;
        }
        game.symmetry.iter_mut().flatten().for_each(|index| *index = self.row.place_of_single(*index));
        game.coordinates.splice(self.row.heaps.start..self.row.heaps.start, self.row.declared());
        Ok(Rules { written_row: Some(self.row.clone()), ..game })
    }

    fn reachable_lengths(&mut self) -> Result<BTreeMap<usize, RulesOfLength>, Obstacle> {
        let (mut lengths, mut waiting) = (BTreeMap::new(), vec![self.row.heaps.len()]);
        while let Some(length) = waiting.pop() {
            if let Entry::Vacant(entry) = lengths.entry(length) {
                let own = self.of_length(length)?;
                waiting.extend(own.moves.iter().flat_map(lengths_left));
                entry.insert(own);
            }
        }
        Ok(lengths)
    }

    fn of_length(&mut self, length: usize) -> Result<RulesOfLength, Obstacle> {
        let (rules, count) = (self.rules, self.row.heaps.len());
        let Some(requirements) = self.requirements_of(length)? else {
            let requirements = vec![Cond::Constant(false); rules.requirements.len()];
            return Ok(RulesOfLength { requirements, endings: Vec::new(), moves: Vec::new() });
        };
        let mut own = RulesOfLength { requirements, endings: Vec::new(), moves: Vec::new() };
        for ending in &rules.endings {
            own.endings.push(self.at_length(&ending.condition, length)?);
            if own.endings.last() == Some(&Cond::Constant(true)) {
                return Ok(own);
            }
        }
        for rule in &rules.moves {
            for rule in self.moves_at_length(rule.clone(), length)? {
                let mut is_legal = true;
                for left in lengths_left(&rule) {
                    is_legal &= self.requirements_of(left)?.is_some();
                }
                if !is_legal && self.writer.are_safe(Node::parts_of(&rule).into_iter()) {
                    continue;
                } else if lengths_left(&rule).any(|left| left > count) {
                    return Err(adds_heaps(rules, rule.span, count));
                }
                own.moves.push(rule);
            }
        }
        Ok(own)
    }

    fn requirements_of(&mut self, length: usize) -> Result<Option<Vec<Cond>>, Obstacle> {
        if !self.requirements.contains_key(&length) {
            let conditions = self.rules.requirements.iter().map(|each| self.at_length(&each.condition, length));
            let conditions = conditions.collect::<Result<Vec<_>, _>>()?;
            let failing =
                conditions.iter().position(|condition| condition.conjuncts().contains(&&Cond::Constant(false)));
            let is_void = failing.is_some_and(|last| self.writer.are_safe(conditions[..=last].iter().map(Node::Cond)));
            self.requirements.insert(length, (!is_void).then_some(conditions));
        }
        Ok(self.requirements[&length].clone())
    }

    /// A row that is longer than the game's own is read only to see whether it is ruled out.
    fn at_length(&mut self, condition: &Cond, length: usize) -> Result<Cond, Obstacle> {
        let mut condition = condition.clone();
        self.row.make_room(NodeMut::Cond(&mut condition));
        self.writer.heaps =
            self.row.heaps.clone().chain(MOST_COORDINATES..).take(length).map(Expr::Coordinate).collect();
        self.written(condition)
    }

    fn written(&mut self, mut condition: Cond) -> Result<Cond, Obstacle> {
        self.writer.simplify(NodeMut::Cond(&mut condition)).map(|()| condition).ok_or_else(|| self.too_large())
    }

    /// A rule for each choice of heaps, and for each way in which heaps may drop out of a result.
    fn moves_at_length(&mut self, mut rule: MoveRule, length: usize) -> Result<Vec<MoveRule>, Obstacle> {
        NodeMut::parts_of(&mut rule).into_iter().for_each(|node| self.row.make_room(node));
        self.writer.heaps = self.row.coordinates(length);
        let (mut waiting, mut listed) = (Vec::new(), Vec::new());
        self.writer.write_loops(rule, &mut waiting).ok_or_else(|| self.too_large())?;
        waiting.reverse();
        while let Some(rule) = waiting.pop() {
            let mut rows = rule.result.iter().map(|part| part.row.as_ref()).enumerate();
            let Some((part, Some(row))) = rows.find(|(_, row)| !matches!(row, Some(RowExpr::Listed(_)))) else {
                listed.push(rule);
                continue;
            };
            let line = self.rules.line_of(rule.span);
            let unlisted = || format!("The heaps that the move in line {line} leaves cannot be listed one by one.");
            let heaps = self.writer.optional_heaps(row, MOST_DEPTH);
            let heaps = heaps.or_else(|| self.writer.heaps_of(row.clone()).map(always)).ok_or_else(unlisted)?;
            let mut cases = vec![(vec![rule.guard.clone()], Vec::new())];
            for (when, heap) in heaps {
                let is_optional = when != Cond::Constant(true);
                let mut without = if is_optional { cases.clone() } else { Vec::new() };
                without.iter_mut().for_each(|(guard, _)| guard.push(Cond::Not(Box::new(when.clone()))));
                for (guard, kept) in &mut cases {
                    guard.push(when.clone());
                    kept.push(heap.clone());
                }
                cases.extend(without);
                self.writer.grow(cases.len() * nodes_in(&rule)).ok_or_else(|| self.too_large())?;
            }
            for (guard, kept) in cases {
                let mut case = MoveRule { guard: self.written(Cond::And(guard))?, ..rule.clone() };
                case.result[part].row = Some(RowExpr::Listed(kept));
                waiting.push(case);
            }
        }
        Ok(listed)
    }

    /// Holds where the condition for the position's own length does.
    fn by_length(
        &mut self,
        lengths: &BTreeMap<usize, RulesOfLength>,
        condition: impl Fn(&RulesOfLength) -> Cond,
    ) -> Result<Cond, Obstacle> {
        let cases = lengths.iter().map(|(&length, own)| Cond::And(vec![self.row.has_length(length), condition(own)]));
        self.written(Cond::Or(cases.collect()))
    }

    /// A sorted row is in order, and the coordinates after a row's last heap are 0.
    fn well_formed(&self, lengths: &BTreeMap<usize, RulesOfLength>) -> Cond {
        let heaps = self.row.coordinates(self.row.heaps.len());
        let case = |&length: &usize| {
            let (own, lacking) = heaps.split_at(length);
            let pairs = own.windows(2).filter(|_| self.row.is_sorted);
            let in_order = pairs.map(|pair| Cond::Compare(Relation::LessOrEqual, pair[0].clone(), pair[1].clone()));
            let zeros = lacking.iter().map(|heap| Cond::Compare(Relation::Equal, heap.clone(), Int::ZERO.into()));
            Cond::And([self.row.has_length(length)].into_iter().chain(in_order).chain(zeros).collect())
        };
        Cond::Or(lengths.keys().map(case).collect())
    }

    /// Turns the rows of a result into coordinates. A sorted one is written in each order that it may have, and the
    /// requirement that heaps increase drops all but the right one.
    fn place_rows(&self, mut rule: MoveRule, moves: &mut Vec<MoveRule>) -> Option<()> {
        self.writer.grow(nodes_in(&rule))?;
        let Some(part) = rule.result.iter().position(|part| part.row.is_some()) else {
            moves.push(rule);
            return Some(());
        };
        let Some(RowExpr::Listed(heaps)) = rule.result[part].row.take() else { return None };
        let length = self.row.may_shrink().then(|| Expr::from(Int::from(heaps.len())));
        let mut waiting = vec![if self.row.is_sorted { (Vec::new(), heaps) } else { (heaps, Vec::new()) }];
        while let Some((mut placed, rest)) = waiting.pop() {
            for next in (0..rest.len()).filter(|&next| may_be_least(&rest, next, &self.row.heaps)) {
                let (mut placed, mut rest) = (placed.clone(), rest.clone());
                placed.push(rest.remove(next));
                self.writer.grow(nodes_in(&rule))?;
                waiting.push((placed, rest));
            }
            if rest.is_empty() {
                placed.resize(self.row.heaps.len(), Int::ZERO.into());
                let (mut rule, place) = (rule.clone(), self.row.heaps.start);
                rule.result[part].coordinates.splice(place..place, placed.into_iter().chain(length.clone()));
                self.place_rows(rule, moves)?;
            }
        }
        Some(())
    }

    fn too_large(&self) -> Obstacle {
        too_large(self.row.heaps.len())
    }
}

/// False if another of the heaps is known to be no larger, since both come from the sorted row by the same change.
fn may_be_least(heaps: &[Expr], place: usize, row: &Range<usize>) -> bool {
    fn origin(heap: &Expr) -> Option<(usize, Option<(Operator, &Expr)>)> {
        match heap {
            Expr::Coordinate(index) => Some((*index, None)),
            Expr::Binary(operator @ (Operator::Add | Operator::Subtract), heap, change) => match **heap {
                Expr::Coordinate(index) => Some((index, Some((*operator, change)))),
                _ => None,
            },
            _ => None,
        }
    }
    let Some((index, change)) = origin(&heaps[place]).filter(|own| row.contains(&own.0)) else { return true };
    let mut others = heaps.iter().enumerate().filter_map(|(at, heap)| Some((at, origin(heap)?)));
    !others.any(|(at, other)| row.contains(&other.0) && other.1 == change && (other.0, at) < (index, place))
}

fn lengths_left(rule: &MoveRule) -> impl Iterator<Item = usize> {
    rule.result
        .iter()
        .filter_map(|part| if let Some(RowExpr::Listed(heaps)) = &part.row { Some(heaps.len()) } else { None })
}
