//! The whole catalogue at a size that a simulator can afford.

use super::{Inputs, assert_each, catalogue};
use crate::support::contexts;

#[test]
fn every_operation_gives_its_known_answer() {
    let inputs = Inputs::new(24);
    for ctx in contexts() {
        assert_each(&ctx, &catalogue(), |check| check.run(&ctx, &inputs));
    }
}
