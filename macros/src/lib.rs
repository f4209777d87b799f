//! The `op!` macro of `sparsecl`: closure syntax in, a typed tree out.
