//! Sweeps that resume.
