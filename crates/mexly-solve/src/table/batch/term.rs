//! Expressions and conditions in the form that the batch machine runs. A condition is 0 or 1.

use std::cell::{Ref, RefCell};

use mexly_context::Context;
use mexly_numbers::Int;
use mexly_rules::{Cond, Evaluator, Expr, Function, Node, Operator, Relation, Rules, Set};

use super::room_to_list;
use crate::table::bits;

pub enum LaneTerm {
    Constant(i64),
    /// The coordinates come first, then the loop variables.
    Slot(usize),
    Unary(Function, Box<LaneTerm>),
    Binary(Operator, Box<[LaneTerm; 2]>),
    Compare(Relation, Box<[LaneTerm; 2]>),
    If(Box<[LaneTerm; 3]>),
    /// From left to right, while each gives this: true for `and`, false for `or`.
    Chain(bool, Vec<LaneTerm>),
    Member(Box<LaneTerm>, Box<Members>),
    /// What only the plain evaluator can do.
    Exact(Box<Expr>),
}

impl LaneTerm {
    pub fn new(expr: &Expr, rules: &Rules) -> Self {
        let term = |expr| Self::new(expr, rules);
        let is_leaf = |expr: &Expr| matches!(expr, Expr::Coordinate(_) | Expr::Variable(_));
        let exact = || Self::Exact(Box::new(expr.clone()));
        match expr {
            Expr::Int(value) => i64::try_from(value).map_or_else(|_| exact(), Self::Constant),
            Expr::Coordinate(index) => Self::Slot(*index),
            Expr::Variable(slot) => Self::Slot(rules.coordinates.len() + slot),
            Expr::Unary(function, a) => Self::Unary(*function, Box::new(term(a))),
            Expr::Binary(Operator::Power, a, b) if b.constant() == Some(&Int::from(2)) && is_leaf(a) => {
                Self::Binary(Operator::Multiply, Box::new([term(a), term(a)]))
            }
            Expr::Binary(operator, a, b) => Self::Binary(*operator, Box::new([term(a), term(b)])),
            Expr::If(test, a, b) => Self::If(Box::new([Self::condition(test, rules), term(a), term(b)])),
            Expr::Floor(_) | Expr::Element(..) | Expr::Fold(..) | Expr::Unknown(_) => exact(),
        }
    }

    pub fn condition(condition: &Cond, rules: &Rules) -> Self {
        let term = |expr| Self::new(expr, rules);
        match condition {
            Cond::Constant(holds) => Self::Constant((*holds).into()),
            Cond::Compare(relation, a, b) => Self::Compare(*relation, Box::new([term(a), term(b)])),
            Cond::Not(inner) => {
                Self::Compare(Relation::Equal, Box::new([Self::condition(inner, rules), Self::Constant(0)]))
            }
            Cond::And(all) => Self::all(all, rules),
            Cond::Or(any) => Self::Chain(false, any.iter().map(|each| Self::condition(each, rules)).collect()),
            Cond::Member(member, set) if member.len() == 1 && Node::Set(set).is_closed() => {
                Self::Member(Box::new(term(&member[0])), Box::new(Members::new(set)))
            }
            Cond::Sign(..) | Cond::Member(..) => {
                let (yes, no) = (Box::new(Int::ONE.into()), Box::new(Int::ZERO.into()));
                Self::Exact(Box::new(Expr::If(Box::new(condition.clone()), yes, no)))
            }
        }
    }

    pub fn all<'a>(conditions: impl IntoIterator<Item = &'a Cond>, rules: &Rules) -> Self {
        Self::Chain(true, conditions.into_iter().map(|each| Self::condition(each, rules)).collect())
    }
}

/// A set of numbers that does not depend on the position, listed as far as it has been needed.
pub struct Members {
    pub set: Set,
    listing: RefCell<Listing>,
}

#[derive(Default)]
pub struct Listing {
    /// Increasing.
    pub numbers: Vec<i64>,
    /// The members from 0 to `MOST_MARKED`, as bits.
    marks: Vec<u64>,
    /// No member up to here is missing.
    reach: Option<i64>,
    /// Listing further failed.
    is_final: bool,
}

impl Members {
    /// Past this, testing one number costs less than listing the set.
    pub const MOST_MARKED: i64 = 1 << 24;

    pub fn new(set: &Set) -> Self {
        Self { set: set.clone(), listing: RefCell::default() }
    }

    /// A listing that is complete up to `last`, if one can be made.
    pub fn up_to(&self, last: i64, context: &Context) -> Option<Ref<'_, Listing>> {
        let (reach, is_final) = (self.listing.borrow().reach, self.listing.borrow().is_final);
        if reach < Some(last) && !is_final {
            let reach = last.max(reach.unwrap_or(0).saturating_mul(2));
            match self.list(reach, context) {
                Some(listing) => *self.listing.borrow_mut() = listing,
                None => self.listing.borrow_mut().is_final = true,
            }
        }
        Some(self.listing.borrow()).filter(|listing| listing.reach >= Some(last))
    }

    fn list(&self, reach: i64, context: &Context) -> Option<Listing> {
        let mut listing = Listing { reach: Some(reach), ..Listing::default() };
        let keep = |member: &[Int]| {
            let number = i64::try_from(&member[0]).ok().filter(|_| listing.numbers.len() < room_to_list(context));
            listing.numbers.push(number.ok_or_else(super::too_many)?);
            Ok(())
        };
        Evaluator::closed(context).for_each_member_up_to(&self.set, &reach.into(), keep).ok()?;
        for &number in listing.numbers.iter().filter(|number| (0..=Self::MOST_MARKED).contains(number)) {
            listing.marks.resize(number as usize / 64 + 1, 0);
            bits::set(&mut listing.marks, number as usize);
        }
        Some(listing)
    }
}

impl Listing {
    #[inline]
    pub fn contains(&self, number: i64) -> bool {
        if (0..=Members::MOST_MARKED).contains(&number) {
            self.marks.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
        } else {
            self.numbers.binary_search(&number).is_ok()
        }
    }
}
