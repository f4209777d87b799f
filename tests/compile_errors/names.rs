//! Names whose meaning on the host would not be the device's.

use sparsecl::{Element, Op, op};

trait Own: Sized {
    fn abs(self) -> Self {
        self
    }

    fn is_some(self) -> bool {
        false
    }

    fn min(self, _: Self) -> Self {
        self
    }
}

impl Own for u32 {}

#[allow(non_upper_case_globals)]
const limit: u32 = 3;

fn generic<T: Element + Own>() -> Op<(T, T), T> {
    op!(|a, b| a.min(b))
}

fn main() {
    op!(|n: u32| n.abs());
    op!(|n: u32| n.is_some());
    op!(|n: u32| matches!(n, limit));
}
