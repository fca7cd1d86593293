//! Proofs that layers of N-heap Wythoff are Wythoff's sequences.
