//! Numbers of shortest paths, which grow exponentially with the distance: across a grid of 70×70
//! they pass `f32`, and across one of 600×600 they pass `f64`.

use crate::prelude::*;

/// The arithmetic of Brandes's method, with counts and their reciprocals held as `C`.
#[derive(Clone)]
pub(super) struct Counting<R: Float, C: Element> {
    pub one: C,
    pub add: Op<(C, C), C>,
    /// A sum, in the form in which it may be a term of another.
    pub normal: Op<(C,), C>,
    pub times: Op<(C, C), R>,
    pub over: Op<(R, C), C>,
}

impl<R: Float> Counting<R, R> {
    /// For counts up to [`most`](Self::most).
    pub fn plain() -> Self {
        let (add, normal) = (op!(|p, q| p + q), op!(|count| count));
        Self { one: R::one(), add, normal, times: op!(|p, q| p * q), over: op!(|p, q| p / q) }
    }

    /// Up to this, a reciprocal keeps all its digits.
    pub fn most() -> R {
        R::max_value() * R::epsilon()
    }
}

/// `(digits, power)` stands for `digits · base^power`, where the base takes half of `R`'s exponents.
type Scaled<R> = (R, i32);

impl<R: Float> Counting<R, Scaled<R>> {
    /// For counts of any size.
    pub fn scaled() -> Self {
        let bits = if size_of::<R>() == 4 { 64 } else { 512 };
        let base = num_traits::pow(R::one() + R::one(), bits);
        let step = R::one() / base;
        // Brings the digits between 1 and the base, where 2³² of them add up without overflow.
        let normal = op!(|(digits, power): Scaled<R>| match digits {
            great if great >= base => (great * step, power + 1),
            small if small < R::one() => (small * base, power - 1),
            _ => (digits, power),
        });
        let lowered = op!(|digits: R, steps: i32| match steps {
            0 => digits,
            1 => digits * step,
            2 => digits * step * step,
            _ => R::zero(),
        });
        let add = op!(|p: Scaled<R>, q: Scaled<R>| {
            let power = p.1.max(q.1);
            (lowered(p.0, power - p.1) + lowered(q.0, power - q.1), power)
        });
        Self {
            one: (R::one(), 0),
            add,
            // A dependency is below 2³², so the powers add up to 0 or less.
            times: op!(|p, q| {
                let (p, q) = (normal(p), normal(q));
                match p.1 + q.1 {
                    0 => p.0 * q.0,
                    power => lowered(p.0 * step * q.0, -1 - power),
                }
            }),
            over: op!(|p, q| normal((p / normal(q).0, -normal(q).1))),
            normal,
        }
    }
}
