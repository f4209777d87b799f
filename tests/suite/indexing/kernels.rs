//! Each kernel of these operations, on inputs that are small enough for a simulator.

use sparsecl::prelude::*;

use super::assign::mask;
use super::combiners;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::contexts;

#[test]
fn gathering_and_scattering() {
    let given = Vector::from_fn(90, |k| (k % 4 > 0).then_some(1000 * k as i32));
    let chosen = Vector::from_fn(90, |k| (k % 7 > 0).then_some((k * k % 70) as u32));
    for ctx in contexts() {
        let (indices, values) = (chosen.dense(&ctx), given.sparse(&ctx));
        for len in [70, VAST] {
            let model = Vector::new(len, (0..35).map(|i| (2 * i, i as i32)));
            let shared = model.every_format(&ctx).pop().unwrap();
            model.gather(&chosen).assert_is(shared.gather(&indices), len);
            for combine in combiners() {
                let mut x = shared.clone();
                let done = x.scatter(&indices, &values, &combine);
                (model.scatter(&chosen, &given, &combine)).assert_is(done.map(|()| x), len);
            }
        }
    }
}

#[test]
fn folding_repeats() {
    let pairs = (0..90).map(|k| (k * k % 11, k as i32));
    let indices = Vector::new(90, pairs.clone().map(|(i, k)| (k as usize, i as u32)));
    let values = Vector::from_fn(90, |k| Some(k as i32));
    for ctx in contexts() {
        for combine in combiners() {
            let built = ClVector::from_pairs_with(&ctx, 11, pairs.clone(), &combine);
            (Vector::new(11, []).scatter(&indices, &values, &combine)).assert_is(built, &combine);
        }
    }
}

#[test]
fn extracting_and_permuting() {
    let model = skewed_square(40, 130, small_integer);
    let chosen = Vector::from_fn(70, |k| (k % 9 > 0).then_some((k * k % 40) as u32));
    let order = Vector::from_fn(40, |k| Some((7 * k % 40) as u32));
    for ctx in contexts() {
        for layout in [Layout::BY_ROWS, Layout::BY_COLUMNS, Layout::Plain(Storage::Dense)] {
            let a = model.upload(&ctx, layout);
            (model.extract_rows(&chosen)).assert_is(a.extract_rows(&chosen.dense(&ctx)), layout);
            (model.permute(&order)).assert_is(a.permute(&order.dense(&ctx)), layout);
        }
    }
}

#[test]
fn sorting() {
    let model = Vector::from_fn(90, |i| Some((i * 7 % 90) as i32 - 9));
    for ctx in contexts() {
        let sorted = model.dense(&ctx).sort(SortOrder::Ascending);
        Vector::from_fn(90, |k| Some(k as i32 - 9)).assert_is(sorted, "sorted");
    }
}

#[test]
fn assigning_and_reading() {
    let [model, given, kept] = [90, 70, 60].map(|count| skewed_square(12, count, small_integer));
    for ctx in contexts() {
        let [source, of] = [&given, &kept].map(|a| a.upload(&ctx, Layout::BY_ROWS));
        for negated in [false, true] {
            let mut a = model.upload(&ctx, Layout::Plain(Storage::Dense));
            a.assign(&source, mask(&of, negated)).unwrap();
            let expected = model.assigned(&given, &kept, negated);
            assert_eq!(a.get(4, 11).unwrap(), expected.get((4, 11)));
            expected.assert_is(Ok(a), negated);
        }
        assert_eq!(source.get(11, 11).unwrap(), given.get((11, 11)));
    }
}

#[test]
fn scanning_and_building() {
    let model = Vector::from_fn(90, |k| Some((k * k % 11) as u32));
    let plus = op!(|p: u32, q| p + q);
    for ctx in contexts() {
        let x = model.dense(&ctx);
        model.scan(&*plus).assert_is(x.scan(&plus), "scanned");
        let built = ClMatrix::from_vectors((11, 11), &x, &x, &x, &plus);
        Matrix::from_vectors((11, 11), [&model; 2], &model, &*plus).assert_is(built, "built");
    }
}
