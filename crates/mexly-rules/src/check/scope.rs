//! The names that are in sight.

use std::rc::Rc;

use super::typed::Typed;
use crate::Expr;
use crate::syntax::{Name, Term};

/// What a name of the whole game stands for.
#[derive(Clone)]
pub(super) enum Global<'t> {
    /// A coordinate, a parameter or a named set, with the depth and size that each use adds.
    Value { value: Typed, depth: usize, nodes: usize },
    /// Its body sees only globals of a lower `order`, so no function can call itself.
    Function { formals: &'t [Name], body: &'t Term, order: usize },
}

/// The loop variables and function arguments in sight.
#[derive(Clone, Default)]
pub(super) struct Scope<'t> {
    pub innermost: Option<Rc<Local<'t>>>,
    /// Inside a helper function, its order.
    pub function: Option<usize>,
}

pub(super) struct Local<'t> {
    pub name: &'t str,
    pub binding: Binding<'t>,
    outer: Option<Rc<Local<'t>>>,
}

/// What a local name stands for. A loop variable is known by its slot.
pub(super) enum Binding<'t> {
    Number(usize),
    Row(usize),
    /// Checked anew at each use, so that the limits on depth and size see the expanded rules.
    Argument(&'t Term, Scope<'t>),
}

impl Global<'_> {
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Value { value, .. } if !matches!(value, Typed::Int(Expr::Coordinate(_)) | Typed::Row(_)))
    }
}

impl<'t> Scope<'t> {
    pub fn with(&self, name: &'t str, binding: Binding<'t>) -> Self {
        let local = Local { name, binding, outer: self.innermost.clone() };
        Self { innermost: Some(Rc::new(local)), function: self.function }
    }

    pub fn locals(&self) -> impl Iterator<Item = &Local<'t>> {
        std::iter::successors(self.innermost.as_deref(), |local| local.outer.as_deref())
    }
}
