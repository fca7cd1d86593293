//! From text to a tree that knows nothing yet of names or types.

mod expression;
mod lexer;
mod parser;
mod statement;
mod tree;

pub(crate) use lexer::{Kind, Token};
pub(crate) use parser::Parser;
pub(crate) use tree::*;
