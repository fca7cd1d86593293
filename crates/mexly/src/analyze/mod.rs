//! From rules to a theorem: find the pattern, prove it, and have the proof checked.
