//! A·A, on the largest input of a family whose product both sides can hold.

use std::num::Wrapping;

use sparsecl::prelude::*;

use crate::Result;
use crate::digest::{self, Digest, weight};
use crate::generated::{Family, Generated, in_parallel};
use crate::peer::Peer;
use crate::sparse::{plus_times, upload};
use crate::table::{Table, Target};

/// The products allowed for each entry asked for. The grid has four, so it keeps its size.
const PRODUCTS_PER_ENTRY: u64 = 5;
/// The device memory allowed for each product, for both sides. cuSPARSE's workspace follows them.
const BYTES_PER_PRODUCT: u64 = 128;

pub fn report(table: &mut Table, family: Family, entries: usize) -> Result {
    let memory = table.ctx.device().memory;
    let most = (PRODUCTS_PER_ENTRY * entries as u64).min(memory / BYTES_PER_PRODUCT);
    let mut shrunk = 1;
    let (host, products) = loop {
        let host = family.generate(entries / shrunk);
        let products = host.sum(|_, k, _| Wrapping(host.span(k).len() as u64)).0;
        if products <= most {
            break (host, products);
        }
        // In no family does a quarter of the entries leave under a sixteenth of the products.
        shrunk *= if products > 8 * most { 4 } else { 2 };
    };
    let a = upload(&table.ctx, &host)?;
    println!("A·A has {products} products.");
    if shrunk > 1 {
        println!("The input is 1/{shrunk} of the size asked for, to keep them under {most}.");
    }
    table.peer = Peer::start(table.ctx.device(), &host);
    table.print_titles();

    let semiring = plus_times();
    let judge =
        |c: &ClMatrix<f32>| Ok((digest::of_matrix(c)?, Target::Peer("spgemm", Some(c.nnz()))));
    table.row("A·A", || a.spgemm(&a, &semiring), of_square(&host), judge);
    Ok(())
}

/// wᵀ·(A·A)·w, as wᵀ·A·(A·w).
pub fn of_square(a: &Generated) -> Digest {
    let times = |value: f32, digest: Digest| Wrapping(value as u64) * digest;
    let weigh = |k| a.row(k).map(|(j, v)| times(v, weight(j))).sum::<Digest>();
    let inner = in_parallel(a.size, |rows| rows.map(weigh).collect::<Vec<_>>()).concat();
    a.sum(|i, k, v| weight(i) * times(v, inner[k]))
}
