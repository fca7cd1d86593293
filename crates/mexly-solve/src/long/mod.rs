//! Kernels for long runs of one heap, which can stop and resume.
