//! Dyadic rationals of any size.
