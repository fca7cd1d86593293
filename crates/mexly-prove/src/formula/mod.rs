//! Formulas for automatic patterns.
