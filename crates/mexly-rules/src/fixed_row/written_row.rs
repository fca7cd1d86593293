//! The coordinates that stand for a row, and users' formulas in terms of them.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;

use super::RowWriter;
use crate::{Cond, Coordinate, Expr, Fold, Node, NodeMut, Relation, RowExpr, WrittenRow};

impl WrittenRow {
    /// Whether moves may remove heaps. The next coordinate is then `len(h)`, and the heaps past it are 0.
    pub fn may_shrink(&self) -> bool {
        self.lengths.len() > 1
    }

    /// The first `count` heaps.
    pub(super) fn coordinates(&self, count: usize) -> Vec<Expr> {
        self.heaps.clone().take(count).map(Expr::Coordinate).collect()
    }

    /// Each is named as a formula reads it.
    pub(super) fn declared(&self) -> Vec<Coordinate> {
        let coordinate = |name, default| Coordinate { name, default, default_span: None, span: self.span };
        let heaps = (1..=self.heaps.len()).map(|number| coordinate(format!("{}[{number}]", self.name), None));
        let length = || coordinate(format!("len({})", self.name), Some(Int::from(self.heaps.len()).into()));
        heaps.chain(self.may_shrink().then(length)).collect()
    }

    /// Moves the single coordinates that are declared after the row to behind its heaps.
    pub(super) fn make_room(&self, node: NodeMut<'_>) {
        let moved = |old| Some(Expr::Coordinate(self.place_of_single(old)));
        node.substitute(&|expr| if let Expr::Coordinate(old) = *expr { moved(old) } else { None });
    }

    pub(super) fn place_of_single(&self, index: usize) -> usize {
        if index < self.heaps.start { index } else { index + self.heaps.len() + usize::from(self.may_shrink()) }
    }

    pub(super) fn has_length(&self, length: usize) -> Cond {
        let is_length = Cond::Compare(Relation::Equal, Expr::Coordinate(self.heaps.end), Int::from(length).into());
        if self.may_shrink() { is_length } else { Cond::Constant(true) }
    }

    /// Makes a user's formula about the row one about these coordinates. Its loops have the slots below `slots`.
    pub(crate) fn write_out(&self, mut formula: NodeMut<'_>, slots: usize, context: &Context) -> Result<()> {
        self.make_room(formula.reborrow());
        let length = Expr::Fold(Fold::Len, Box::new(RowExpr::Heaps));
        let own_length =
            |expr: &Expr| (self.may_shrink() && *expr == length).then_some(Expr::Coordinate(self.heaps.end));
        formula.reborrow().substitute(&own_length);
        let mut writer = RowWriter::thorough(self.coordinates(self.heaps.len()), slots, context);
        let written = writer.simplify(formula.reborrow()).and_then(|()| self.split_by_length(formula, &mut writer));
        context.check()?;
        written.ok_or_else(|| Error::input("written out heap by heap, this is too large").help("use fewer loops"))
    }

    /// A formula such as `h[len(h)]` picks its heaps only once the length is known.
    fn split_by_length(&self, formula: NodeMut<'_>, writer: &mut RowWriter) -> Option<()> {
        let has_row = |node: Node<'_>| self.may_shrink() && node.descendants().any(|part| matches!(part, Node::Row(_)));
        match formula {
            NodeMut::Cond(condition) if has_row(Node::Cond(condition)) => {
                let case = |length| {
                    let mut own = condition.clone();
                    self.fix_length(NodeMut::Cond(&mut own), length, writer)?;
                    Some(Cond::And(vec![self.has_length(length), own]))
                };
                *condition = Cond::Or((0..=self.heaps.len()).map(case).collect::<Option<_>>()?);
            }
            NodeMut::Expr(expr) if has_row(Node::Expr(expr)) => {
                let whole = std::mem::replace(expr, Int::ZERO.into());
                for length in 0..=self.heaps.len() {
                    let mut own = whole.clone();
                    self.fix_length(NodeMut::Expr(&mut own), length, writer)?;
                    *expr = Expr::If(Box::new(self.has_length(length)), Box::new(own), Box::new(expr.clone()));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// In a shorter row, any heap that is lacking counts as 0.
    fn fix_length(&self, mut formula: NodeMut<'_>, length: usize, writer: &mut RowWriter) -> Option<()> {
        let own = Expr::Coordinate(self.heaps.end);
        formula.reborrow().substitute(&|expr| (*expr == own).then(|| Int::from(length).into()));
        writer.simplify(formula.reborrow())?;
        let row = RowExpr::Listed(writer.heaps.clone());
        let is_lacking = |expr: &Expr| matches!(expr, Expr::Element(of, at) if **of == row && at.constant().is_some());
        formula
            .reborrow()
            .substitute(&|expr| (length < self.heaps.len() && is_lacking(expr)).then(|| Int::ZERO.into()));
        writer.simplify(formula)
    }
}
