//! Reading and writing by index, and sorting.

use super::*;

checks! { on:
    "index get" => {
        let j = on.a.row(HUB).last().map_or(0, |entry| entry.0);
        gives!(on, a: Csc = on.a; a.get(HUB, j).map(scalar) => scalar(a.get((HUB, j))))
    };
    "index set csr" => leaves!(on, a: Csr = on.a; a.set(6, 3, Some(70))
        => Matrix::new(a.shape, a.triplets().into_iter().chain([(6, 3, 70)])));
    "index set dense vector" => leaves!(on, x: Dense = on.full;
        x.set(5, None) => x.map_indexed(|i, v| (i != 5).then_some(v)));
    "index gather" => gives!(on, x: Dense = on.x, at: Dense = on.indices;
        x.gather(&at) => x.gather(at));
    "index roots" => {
        // No tree is deeper than 20, and each round doubles the step.
        let parents = on.indices.map_indexed(|i, k| Some(i - k % (i % 20 + 1)));
        Ok(gives!(on, x: Dense = parents; x.roots() => x.roots())?.taking_rounds(5))
    };
    "index unite" => {
        let (parents, edges) = (on.indices.map_indexed(|i, k| Some(i - k % (i % 2 + 1))), on.a.filter(|i, _| i % 5 == 0));
        let links = parents.pairs().into_iter().map(|(i, parent)| (i, parent as usize, 0));
        let all = Matrix::new(edges.shape, edges.triplets().into_iter().chain(links));
        let (x, a) = (on.operand(&parents, Dense)?, on.operand(&edges, Csr)?);
        gives(all.components(), move || x.unite(&a))
    };
    "index values" => gives!(on, a: Dense = on.tall; a.values() => Vector::from_dense(&a.values()));
    "index row" => gives!(on, a: Csr = on.a; a.row(HUB) => Vector::new(on.n, a.row(HUB)));
    "index column" => gives!(on, a: Csr = on.a; a.column(HUB + 1) => a.column(HUB + 1));
    "index diagonal" => gives!(on, a: Csr = on.a;
        a.diagonal() => Vector::from_fn(on.n, |i| a.get((i, i))));
    "index extract_rows csr" => gives!(on, a: Csr = on.a, at: Dense = on.indices;
        a.extract_rows(&at) => a.extract_rows(at));
    "index extract_rows dense" => gives!(on, a: Dense = on.tall, at: Dense = on.indices;
        a.extract_rows(&at) => a.extract_rows(at));
    "index extract_columns coo" => gives!(on, a: Coo = on.a, at: Dense = on.indices;
        a.extract_columns(&at) => a.extract_columns(at));
    "index permute" => gives!(on, a: Csr = on.a, order: Dense = on.indices.argsort(Ascending);
        a.permute(&order) => a.permute(order));
    "assign dense vector" => leaves!(on, x: Dense = on.full, y: Dense = on.y, mask: Sparse = on.x;
        x.assign(&y, Mask::of(&mask)) => x.assigned(y, mask, false));
    "assign csr" => leaves!(on, a: Csr = on.a, b: Csr = on.b, mask: Csr = a.t();
        a.assign(&b, Mask::of(&mask)) => a.assigned(b, mask, false));
    "assign_scalar dense vector outside a mask" => leaves!(on, y: Dense = on.y, mask: Sparse = on.x;
        y.assign_scalar(7, Mask::not(&mask)) => y.assigned(&y.map(|_| Some(7)), mask, true));
    "scatter dense" => scatter(on, Dense);
    "scatter sparse" => scatter(on, Sparse);
    "sort" => gives!(on, x: Sparse = on.y.map2(&on.indices, |v, k| Some(v? * k? as i32));
        x.sort(Ascending) => x.sort(Ascending));
    "sort argsort" => gives!(on, y: Sparse = on.y; y.argsort(Descending) => y.argsort(Descending));
    "unique" => gives!(on, y: Sparse = on.y; Ok(y.unique()?.1) => y.unique().1);
    "bincount" => gives!(on, at: Dense = on.indices; at.bincount(at.len()) => at.bincount(on.n));
    "from_vectors" => gives!(on, rows: Dense = on.indices,
        columns: Dense = on.indices.map_indexed(|k, _| Some(k % 2)), values: Dense = on.full;
        ClMatrix::from_vectors((rows.len(), 2), &rows, &columns, &values, &add())
        => Matrix::from_vectors((on.n, 2), [rows, columns], values, &*add()));
    "to_vectors" => gives!(on, a: Csr = on.a;
        Ok(a.to_vectors()?.0) => Vector::from_dense(&a.map_indexed(|i, _, _| Some(i)).values()));
    "update" => {
        let change = |i: usize| (i % 5, i / 2, (!i.is_multiple_of(3)).then_some(i as i32));
        let changes = Vec::from_iter((0..on.n).map(change));
        leaves!(on, a: Csr = on.a; a.update(changes.clone()) => a.updated(&changes))
    };
    "stack csr" => gives!(on, a: Csr = on.a, b: Csr = on.b; ClMatrix::vstack(&[&a, &b]) => a.vstack(b));
    "stack dense" => gives!(on, a: Dense = on.tall, b: Dense = on.block;
        ClMatrix::vstack(&[&a, &b]) => a.vstack(b));
    "random" => gives!(on, a: Csr = on.a; a.map_indexed(&dice()) => a.map_indexed(&*dice()));
    // Each row has one value, so every sample has the same.
    "sample_neighbours" => gives!(on,
        a: Csr = on.a.map_indexed(|i, _, _| Some(i as i32)), at: Dense = on.indices;
        a.sample_neighbours(&at, 2, 1)?.values()
        => Vector::from_dense(&a.extract_rows(at).best_of_rows(2, Ascending).values()));
}

fn scatter(on: &Setup, format: Format) -> Result<Trial> {
    leaves!(on, x: format = on.x, at: Dense = on.indices, y: Dense = on.y;
        x.scatter(&at, &y, &add()) => x.scatter(at, y, &add()))
}

fn dice() -> Op<(u32, u32, i32), Option<f32>> {
    let chance = sparsecl::random::<f32>(7);
    op!(|i, j, _| Some(chance(i, j)))
}
