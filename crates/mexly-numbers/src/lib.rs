//! Exact numbers. Nothing here wraps, and nothing uses floating point.

pub mod dyadic;
pub mod fibonacci;
pub mod integer;
pub mod ostrowski;
mod quadratic;

pub use dashu_int::IBig as Int;
pub use dashu_int::UBig as Natural;
/// The traits that give [`Int`] methods such as `abs`, `bit_len` and `div_euclid`.
pub use dashu_int::ops;
pub use dashu_ratio::RBig as Rational;
pub use quadratic::Quadratic;
