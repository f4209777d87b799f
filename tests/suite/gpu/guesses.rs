//! Whatever tuning or a measured time chooses, results stay the same.

use sparsecl::__private::{Guesses, guess};
use sparsecl::algorithm::bfs;
use sparsecl::prelude::*;
use sparsecl::selftest::catalogue;
use sparsecl::selftest::inputs::Inputs;
use sparsecl::{Result, Schedule};

use crate::support::{builder, open};

#[test]
fn the_least_and_the_greatest_guesses_give_the_same_results() {
    let guesses = |pick: fn(u32, u32) -> u32| Guesses {
        groups_for_a_unit: pick(1, 32),
        waves_of_shares: pick(1, 64),
        line_steps: pick(3, 15),
        sort_items: pick(3, 15),
        merge_items: pick(2, 8),
        piece_entries: pick(4, 32),
        sorted_product: pick(3, 48),
        accumulated_grains: pick(1, 1024),
        ..Guesses::DEFAULT
    };
    let words = ["spmv pull csr", "spmv prepared", "sort argsort", "union csr csr"];
    let inputs = Inputs::new(200);
    for guesses in [guesses(u32::min), guesses(u32::max)] {
        let ctx = open(guess(builder(Schedule::Gpu), guesses));
        for word in words {
            let check = catalogue().into_iter().find(|check| check.has(word)).unwrap();
            check.run(&ctx, &inputs).unwrap_or_else(|error| panic!("{word}, {guesses:?}: {error}"));
        }
    }
}

#[test]
fn the_cost_of_launches_is_measured_once() -> Result<()> {
    let ctx = open(Context::builder().schedule(Schedule::Gpu).work_group_size(16));
    let path = ClMatrix::from_triplets(&ctx, (9, 9), (0..8).map(|i| (i, i + 1, true)))?;
    let [first, second, third] = [(); 3].map(|()| {
        let before = ctx.stats();
        assert_eq!(bfs(&path, 0).unwrap().to_vec().unwrap(), Vec::from_iter(0..9));
        (ctx.stats() - before).waits
    });
    assert!(first >= second + 5 && second == third, "{first}, {second}, {third}");
    Ok(())
}
