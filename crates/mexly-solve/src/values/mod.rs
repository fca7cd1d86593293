//! Partizan and scoring values of positions, by search.
