//! Layers of N-heap Wythoff.
