//! Files, generators, snapshots and `sprs`: the ways in and out.
