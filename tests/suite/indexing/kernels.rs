//! Each kernel of these operations, on inputs that are small enough for a simulator.

use super::first_and_sum;
use crate::model::{VAST, Vector};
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
            let mut x = shared.clone();
            model.gather(&chosen).assert_is(x.gather(&indices), len);
            let done = x.scatter(&indices, &values, &first_and_sum());
            (model.scatter(&chosen, &given, &first_and_sum())).assert_is(done.map(|()| x), len);
        }
    }
}
