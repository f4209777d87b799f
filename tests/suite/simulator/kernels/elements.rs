//! Padded structs, and `Element`s that are written by hand and get their hidden items wrong.

use sparsecl::__private::Type;
use sparsecl::Value;
use sparsecl::prelude::*;

use super::DENSE;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::spgemm::frugal_contexts;
use crate::support::contexts;

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Padded {
    is_odd: bool,
    total: i64,
    ends: (i16, u8),
}

fn padded(bits: u32) -> Padded {
    Padded {
        is_odd: bits % 2 == 1,
        total: small_integer(bits).into(),
        ends: (bits as i16, (bits >> 16) as u8),
    }
}

#[test]
#[ignore = "for the simulator"]
fn structs_and_tuples() {
    let join = op!(|p: Padded, q: Padded| Padded {
        is_odd: p.is_odd != q.is_odd,
        total: p.total + q.total,
        ends: (p.ends.0, q.ends.1),
    });
    let union = op!(|l: Option<Padded>, r: Option<Padded>| l.or(r));
    let (model, algebra) =
        (skewed_square(16, 60, padded), Algebra::plain(join.clone(), join.clone()));
    let (x, square) = (model.column(8), model.spgemm(&model, &algebra));
    let by_column = |line: &[(usize, Padded)]| line.iter().map(|at| at.1).reduce(&*join).unwrap();
    for ctx in frugal_contexts() {
        for layout in [Layout::BY_ROWS, DENSE] {
            let a = model.upload(&ctx, layout);
            model.assert_is(a.to_format(Format::Csc), layout);
            (model.map2(&model.t(), &*union)).assert_is(a.map2(&a.t(), &union), layout);
            let y = a.spmv(&x.dense(&ctx), &algebra.semiring);
            model.spmv(&x, &algebra).assert_is(y, layout);
            square.assert_is(a.spgemm(&a, &algebra.semiring), layout);
            (model.t().aggregate_rows(by_column)).assert_is(a.columns().reduce(&join), layout);
        }
    }
}

/// A `u32` that tells the device that it is `$claimed`, fills its bytes with its lowest one, and
/// has nothing to say when it is captured.
macro_rules! impostor {
    ($name:ident, $claimed:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct $name(u32);

        impl Value for $name {
            const TYPE: Type = <$claimed>::TYPE;

            fn visit_device_bits(self, _: &mut impl FnMut(u64)) {}
        }

        impl Element for $name {
            const BLANK: Self = Self(0);

            fn to_device_bytes(self, bytes: &mut [u8]) {
                bytes.fill(self.0 as u8);
            }

            fn from_device_bytes(bytes: &[u8]) -> Self {
                Self(bytes[0].into())
            }
        }
    };
}

#[test]
#[ignore = "for the simulator"]
fn a_unit_has_the_same_size_on_both_sides() {
    impostor!(WithUnit, (u8, ()));
    let (model, same) = (
        Matrix::from_fn((5, 8), |i, _| Some(WithUnit(i as u32))),
        op!(|l: Option<WithUnit>, r: Option<WithUnit>| l.and(r)),
    );
    let a = model.upload(&contexts()[0], DENSE);
    model.assert_is(a.map2(&a, &same), "copied");
}

#[test]
#[ignore = "for the simulator"]
fn a_capture_fills_its_parameters() {
    impostor!(Silent, (u64, u64));
    let [ctx, _] = contexts();
    let (x, silent) = (ClVector::from_dense(&ctx, &[1, 0]).unwrap(), Silent(7));
    let at = x.lookup();
    let y = x.map(&op!(|i: Option<u32>| at(i?).map(|_| silent)));
    assert_eq!(y.unwrap().to_options().unwrap(), [Some(Silent(0)); 2]);
}

#[test]
#[ignore = "for the simulator"]
fn an_index_is_never_negative() {
    impostor!(Signed, (i64,));
    let [ctx, _] = contexts();
    let at = ClVector::from_dense(&ctx, &[1, 2]).unwrap().lookup();
    let x = ClVector::from_dense(&ctx, &[Signed(0), Signed(255)]).unwrap();
    let y = x.map(&op!(|i: Option<Signed>| at(i?.0)));
    assert_eq!(y.unwrap().to_options().unwrap(), [Some(1), None]);
}

/// Presence analysis reasons about `bool`s, and kernels size their results by it.
#[test]
#[ignore = "for the simulator"]
fn a_bool_is_zero_or_one() {
    impostor!(Truthy, bool);
    let x = ClVector::from_dense(&contexts()[0], &[0, 1, 2, 255].map(Truthy)).unwrap();
    let expected = [0, 1, 1, 1].map(|bit| Some(Truthy(bit)));
    assert_eq!(x.to_options().unwrap(), expected);
}
