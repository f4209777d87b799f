//! Lazy expressions.

use super::super::model::statistics::sum;
use super::*;

checks! { on:
    "view dense subset" => gives!(on,
        a: Dense = on.tall, b: Dense = on.block.t(), at: Dense = on.indices;
        a.view().map2(b.view().t(), &minus()).rows(at.clone()).cols((1..4).rev()).eval()
        => a.map2(&b.t(), &*minus()).extract_rows(at)
            .extract_columns(&Vector::from_dense(&[3, 2, 1])));
    "view of a sequence" => {
        let (ctx, n) = (on.ctx(), on.n);
        let table = View::seq(&ctx, 3, 2, n).map2(View::seq(&ctx, 1, 1, 5).t(), &times());
        let view = table.map2(View::scalar(&ctx, 7), &minus()).at(..);
        let cell = |i: usize, j: usize| Some((3 + 2 * i as i32) * (1 + j as i32) - 7);
        gives(Vector::from_fn(5 * n, |k| cell(k % n, k / n)), move || view.eval())
    };
    "view aggregate" => gives!(on, a: Dense = on.block;
        a.view().map(&op!(|v| Some(v? * v?))).each_column().sum()
        => a.map_values(|v| v * v).t().aggregate_rows(sum));
    "view sparse sweep" => gives!(on, a: Csr = on.a, y: Dense = on.y;
        a.view().sweep(Margin::Columns, &y, &times()).eval()
        => a.map_indexed(|_, j, v| Some(v * y.get(j as usize)?)));
    "view sparse subset" => gives!(on, a: Csr = on.a, at: Dense = on.indices;
        a.view().t().map2(&a, &minus()).rows(at.clone()).eval()
        => a.t().map2(a, &*minus()).extract_rows(at));
}
