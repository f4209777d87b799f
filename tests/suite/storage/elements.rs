//! Every element type survives being sorted, spread out and compacted.

use sparsecl::{ClVector, Context, Element};

use crate::model::*;
use crate::support::contexts;

#[track_caller]
fn assert_round_trip<T: Element>(ctx: &Context, values: &[T]) {
    let model = Vector::from_fn(150, |i| (i % 4 != 1).then(|| values[i % values.len()]));
    let backwards = model.pairs().into_iter().rev();
    let x = model.verified(ClVector::from_pairs(ctx, 150, backwards), "sorted");
    let dense = model.verified(x.to_dense(), "dense");
    assert_eq!(dense.to_options().unwrap(), model.options());
}

#[test]
fn scalars() {
    let [ctx, _] = contexts();
    macro_rules! numbers {
        ($($number:ty),*) => {
            $(assert_round_trip(&ctx, &[<$number>::MIN, 1 as $number, <$number>::MAX]);)*
        };
    }
    numbers!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);
    assert_round_trip(&ctx, &[true, false, false]);
}

#[test]
fn nested_tuples_with_padding() {
    let values = [
        (1_u8, (f64::MIN, (true, -2_i16)), (3.5_f32,), i8::MIN),
        (u8::MAX, (0.1, (false, i16::MAX)), (f32::MAX,), 7),
        (0, (-1e300, (true, i16::MIN)), (-0.25,), -1),
    ];
    for ctx in contexts() {
        assert_round_trip(&ctx, &values);
    }
}

#[test]
fn floats_keep_their_bits() {
    let bits = [0x8000_0000_u32, 0x7fc0_1234, 0xff80_0000, 1];
    for ctx in contexts() {
        let pairs = (0..4).rev().map(|k| (2 * k, f32::from_bits(bits[k])));
        let x = ClVector::from_pairs(&ctx, 9, pairs).unwrap();
        let pairs = x.to_dense().unwrap().to_pairs().unwrap();
        let read: Vec<_> = pairs.iter().map(|(_, value)| value.to_bits()).collect();
        assert_eq!(read, bits);
    }
}
