//! Each operation, on every grid.

use sparsecl::distributed::{Cluster, DistVector, Grid};
use sparsecl::io::{Triplets, generate};
use sparsecl::prelude::*;
use sparsecl::{Error, Result};

use super::{
    Case, agree, assert_near, both, both_vectors, cases, graphs, on_every_grid, on_grids, vectors,
};

pub const CASES: &[Case] = cases![
    element_wise,
    vector_products,
    matrix_products,
    sums_that_need_care,
    kronecker,
    aggregates,
    vector_operations,
    the_grid_suits_the_matrix,
    a_product_with_a_vector_leaves_one_copy_of_a_block,
];

/// The [`graphs`], and matrices that are not square or have no positions.
fn each_matrix(
    cluster: &Cluster,
    check: impl Fn(&Cluster, &Triplets<i32>) -> Result<()>,
) -> Result<()> {
    let others = [generate::uniform((9, 31), 90, 3)?, generate::uniform((0, 4), 0, 3)?];
    on_grids(cluster, &[graphs(), others.into()].concat(), check)
}

fn scattered_over((rows, columns): (usize, usize), seed: u64) -> Result<Triplets<i32>> {
    generate::uniform((rows, columns), rows * columns / 7, seed)
}

fn element_wise(cluster: &Cluster) -> Result<()> {
    each_matrix(cluster, |cluster, matrix| {
        let (rows, columns) = matrix.shape;
        let (a, b) = (both(cluster, matrix)?, both(cluster, &scattered_over((columns, rows), 4)?)?);
        agree!(|a| Ok(a.t()));
        agree!(|a| a.map(&op!(|v: Option<i32>| v.filter(|v| *v > 40))));
        agree!(|a| a.map(&op!(|v: Option<i32>| v.xor(Some(1)))));
        agree!(|a| a.map_indexed(&op!(|i, j, v: i32| Some(v + (1000 * i + j) as i32))));
        for absent in [None, Some(7)] {
            let (has, value) = (absent.is_some(), absent.unwrap_or(0));
            let less = op!(|p: Option<i32>, q: Option<i32>| Some(
                p.or(has.then_some(value))? - q.unwrap_or(0)
            ));
            agree!(|a, b| a.map2(&b.t(), &less));
        }
        let either = op!(|pair: AtLeastOne<i32, i32>| match pair {
            AtLeastOne::Left(v) | AtLeastOne::Right(v) => Some(v),
            AtLeastOne::Both(..) => None,
        });
        agree!(|a, b| a.map2_at_least_one(&b.t(), &either));

        let mut visited = Vec::new();
        a.0.visit_rows(|batch| {
            visited.extend(batch);
            Ok(())
        })?;
        assert_eq!(visited, if cluster.rank() == 0 { a.1.to_triplets()? } else { Vec::new() });
        Ok(())
    })
}

/// The first term, with all three of its indices.
fn witness() -> Semiring<i32, i32, i32> {
    Semiring::multiply_indexed(op!(|i, k, j, l: i32, r: i32| (i + 100 * k + 10_000 * j) as i32 * 7
        + l
        - r))
    .first()
}

fn vector_products(cluster: &Cluster) -> Result<()> {
    let plus_times = Semiring::plus_times();
    let gaps =
        Semiring::multiply_options(op!(|a: Option<i32>, x: Option<i32>| a.filter(|_| x.is_none())));
    let vanishing = gaps.reduce_partial(op!(|p: i32, q| Some(p ^ q).filter(|sum| *sum != 0)));
    each_matrix(cluster, |cluster, matrix| {
        let (a, (rows, columns)) = (both(cluster, matrix)?, matrix.shape);
        let (down, across) = (vectors(cluster, rows, 3)?, vectors(cluster, columns, 3)?);
        for step in [1, 2, 40] {
            let (x, y) = (vectors(cluster, columns, step)?, vectors(cluster, rows, step)?);
            agree!(|a, x| a.spmv(x, &plus_times));
            agree!(|a, x, down| a.spmv_masked(x, &plus_times, Mask::of(down)));
            agree!(|a, y, across| y.spmspv_masked(a, &plus_times, Mask::not(across)));
        }
        let is_odd = op!(|v: Option<i32>| Some(v? % 2 != 0));
        agree!(|a, across, down| a.spmv_masked(
            across,
            &plus_times,
            Mask::where_true(&down.map(&is_odd)?)
        ));
        agree!(|a| a.t().prepare());
        agree!(|a, down| a.t().prepare()?.spmv(down, &plus_times));
        agree!(|a, across| a.spmv(across, &witness()));
        agree!(|a, down| down.spmspv(a, &witness()));
        agree!(|a, across| a.spmv(across, &vanishing));
        Ok(())
    })
}

fn matrix_products(cluster: &Cluster) -> Result<()> {
    let plus_times = Semiring::plus_times();
    each_matrix(cluster, |cluster, matrix| {
        let (a, (rows, columns)) = (both(cluster, matrix)?, matrix.shape);
        let b = both(cluster, &scattered_over((columns, 23), 5)?)?;
        let mask = both(cluster, &scattered_over((23, rows), 6)?)?;
        agree!(|a| a.spgemm(&a.t(), &plus_times));
        agree!(|a, b| a.spgemm(b, &witness()));
        agree!(|a, b, mask| a.spgemm_masked(b, &plus_times, Mask::of(&mask.t())));
        agree!(|a, b, mask| a.spgemm_masked(b, &plus_times, Mask::not(&mask.t())));
        let is_odd = op!(|v: Option<i32>| Some(v? % 2 != 0));
        agree!(|a, b, mask| a.spgemm_masked(
            b,
            &plus_times,
            Mask::where_true(&mask.t().map(&is_odd)?)
        ));
        Ok(())
    })
}

fn sums_that_need_care(cluster: &Cluster) -> Result<()> {
    let plus_times = Semiring::plus_times();
    let row = |values: &[i32]| {
        let entries = values.iter().enumerate().map(|(at, &value)| (0, at, value)).collect();
        Triplets { shape: (1, values.len()), entries }
    };
    for cluster in &on_every_grid(cluster) {
        // Parts of the first sum overflow, and the whole of the second.
        for last in [-i32::MAX, 1] {
            let values =
                [[i32::MAX; 6], [-i32::MAX, -i32::MAX, -i32::MAX, -i32::MAX, -i32::MAX, last]]
                    .concat();
            let (a, ones) = (both(cluster, &row(&values))?, both(cluster, &row(&[1; 12]))?);
            let x = both_vectors(cluster, 12, &Vec::from_iter((0..12).map(|at| (at, 1))))?;
            let y = both_vectors(cluster, 12, &Vec::from_iter(values.into_iter().enumerate()))?;
            agree!(|a, x| a.spmv(x, &plus_times));
            agree!(|a, ones| a.spgemm(&ones.t(), &plus_times));
            agree!(|a| a.rows().sum());
            agree!(|y| y.sum());
            assert_eq!(a.0.spmv(&x.0, &plus_times).is_ok(), last < 0);
        }
        // Rounded sums repeat.
        let thirds = generate::rmat::<f64>(6, 4, 2)?.map(|value| value / 3.0);
        let product = || {
            let a = both(cluster, &thirds)?.0;
            a.spmv(&DistVector::fill(cluster, 64, 0.1)?, &Semiring::plus_times())
        };
        assert_eq!(product()?.to_pairs()?, product()?.to_pairs()?);
        let x = ClVector::fill(cluster.context(), 64, 0.1)?;
        assert_near(&product()?, &both(cluster, &thirds)?.1.spmv(&x, &Semiring::plus_times())?);

        let odd = [f64::NAN, 0.0, f64::NAN, f64::NAN, -0.0, f64::NAN, 0.0, f64::NAN];
        let a = both(cluster, &row(&[0, 1, 2, 3, 4, 5, 6, 7]).map(|at| odd[at as usize]))?;
        agree!(|a| a.rows().min());
        agree!(|a| a.rows().max());
    }
    Ok(())
}

fn kronecker(cluster: &Cluster) -> Result<()> {
    for cluster in &on_every_grid(cluster) {
        let b = both(cluster, &generate::uniform::<i32>((3, 5), 6, 7)?)?;
        for matrix in &graphs()[1..] {
            let a = both(cluster, matrix)?;
            agree!(|a, b| a.kronecker(b, &op!(|l: Option<i32>, r: Option<i32>| Some(l? * r?))));
        }
        agree!(|b| b.kronecker(&b.t(), &op!(|l: Option<i32>, r: Option<i32>| l.xor(r))));
    }
    let tall = both::<i32>(cluster, &Triplets { shape: (1 << 16, 1), entries: Vec::new() })?.0;
    let too_tall = tall.kronecker(&tall, &op!(|l, _| l));
    assert!(matches!(too_tall, Err(Error::TooLarge { size: 0x1_0000_0000, .. })));
    Ok(())
}

fn aggregates(cluster: &Cluster) -> Result<()> {
    each_matrix(cluster, |cluster, matrix| {
        let a = both(cluster, matrix)?;
        agree!(|a| a.rows().count());
        agree!(|a| a.columns().sum());
        agree!(|a| a.rows().min());
        agree!(|a| a.columns().argmax());
        agree!(|a| a.rows().absent_as_zero().min());
        agree!(|a| a.columns().reduce(&op!(|_, last| last)));
        agree!(|a| a.columns().top_k(2));
        assert_near(&a.0.rows().sample().variance()?, &a.1.rows().sample().variance()?);
        Ok(())
    })
}

fn vector_operations(cluster: &Cluster) -> Result<()> {
    for len in [0, 2, 50] {
        let (x, y) = (vectors(cluster, len, 2)?, vectors(cluster, len, 3)?);
        agree!(|x| x.map_indexed(&op!(|i, v: i32| Some(v + i as i32))));
        agree!(|x, y| x.map2(y, &op!(|p: Option<i32>, q| p.or(q).or(Some(3)))));
        agree!(|x| x.min());
        agree!(|x| x.reduce(&op!(|_, last| last)));
        let index = op!(|v: Option<i32>| Some((v? + 9) as u32 * 2));
        if len > 2 {
            agree!(|x, y| x.gather(&y.map(&index)?));
            agree!(|x, y| {
                let mut target = y.clone();
                target.scatter(&x.map(&index)?, y, &op!(|p, q| p + q)).map(|()| target)
            });
        }
        let mut visited = Vec::new();
        x.0.visit_pairs(|batch| {
            visited.extend(batch);
            Ok(())
        })?;
        assert_eq!(visited, if cluster.rank() == 0 { x.1.to_pairs()? } else { Vec::new() });
    }
    Ok(())
}

fn the_grid_suits_the_matrix(cluster: &Cluster) -> Result<()> {
    let size = cluster.size();
    let (rows, columns) = if size > 3 { (2, size / 2) } else { (1, size) };
    let grid_of = |matrix: &Triplets<i32>| Ok::<_, Error>(both(cluster, matrix)?.0.grid());
    let mesh = generate::grid(100, 50, 1)?;
    assert_eq!(grid_of(&mesh)?, Grid { rows: size, columns: 1, is_scattered: false });
    let mut even = generate::uniform((500, 500), 20_000, 1)?;
    assert_eq!(grid_of(&even)?, Grid { rows, columns, is_scattered: false });

    // All entries lie in one corner.
    even.shape = (5000, 5000);
    let corner = both::<i32>(cluster, &even)?.0;
    assert_eq!(corner.grid(), Grid { rows, columns, is_scattered: size > 1 });
    assert!(corner.block()?.nnz() * size < 22_000);
    Ok(())
}

fn a_product_with_a_vector_leaves_one_copy_of_a_block(cluster: &Cluster) -> Result<()> {
    for matrix in [generate::grid::<i32>(200, 50, 1)?, generate::uniform((500, 500), 40_000, 1)?] {
        let in_use = || cluster.context().memory().in_use;
        let before = in_use();
        let a = both(cluster, &matrix)?.0;
        let block = in_use() - before;
        drop(a.spmv(&DistVector::fill(cluster, matrix.shape.1, 1)?, &Semiring::plus_times())?);
        assert!(in_use() - before < block + block / 4, "{} for {block}", in_use() - before);
        assert_eq!(a.to_triplets()?, matrix.to_matrix(cluster.context())?.to_triplets()?);
    }
    Ok(())
}
