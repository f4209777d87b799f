//! The test suite, as one binary so that every test shares the compiled kernels.

mod io;
mod support;
