//! A struct's own code, which only the host could run.

use sparsecl::AtLeastOne::{self, Left as Only};
use sparsecl::{Element, op};
use std::ops::{AddAssign, Mul, Neg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element)]
struct Cost(u32);

impl Cost {
    fn max(self, _: Self) -> Self {
        self
    }
}

impl Mul<Cost> for u32 {
    type Output = u32;

    fn mul(self, _: Cost) -> u32 {
        self
    }
}

impl AddAssign<u32> for Cost {
    fn add_assign(&mut self, _: u32) {}
}

impl Neg for Cost {
    type Output = u32;

    fn neg(self) -> u32 {
        0
    }
}

impl PartialEq<u32> for Cost {
    fn eq(&self, _: &u32) -> bool {
        true
    }
}

#[allow(non_snake_case)]
fn Doubled(value: u32) -> Cost {
    Cost(2 * value)
}

fn main() {
    op!(|n: u32, cost: Cost| n * cost);
    op!(|mut cost: Cost| cost += 1);
    op!(|cost: Cost| -cost);
    op!(|cost: Cost, n: u32| cost == n);
    op!(|a: Cost, b: Cost| (1, a) < (1, b));
    op!(|a: Cost, b: Cost| a.max(b));
    op!(|a: Option<Cost>, b: Option<Cost>| a.min(b));
    op!(|a: Cost, b: Cost| (a..b).contains(&a));
    op!(|n: u32| Doubled(n));
    op!(|sides: AtLeastOne<u8, u8>| matches!(sides, Only(_)));
}
