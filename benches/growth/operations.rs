//! The benchmark's operations and algorithms, at two sizes.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::algorithm::*;
use sparsecl::prelude::*;
use sparsecl::{Error, Result, bench};

use crate::generated::Family;
use crate::ratios::{self, Sample};
use crate::{FACTOR, FEWEST_ENTRIES};

const MOST_CALLS: usize = 7;
/// After this long, a second call is the last.
const ENOUGH: Duration = Duration::from_millis(500);

/// What an operation's time should follow.
#[derive(Clone, Copy)]
enum Job {
    Entries,
    Output,
    Products(u64),
}

/// An operation's name and job, and its costs unless it ran out of memory.
type Row = (&'static str, &'static str, Option<Sample>);

/// Operations on one matrix.
struct Run {
    a: ClMatrix<f32>,
    source: usize,
    /// If there are any, an operation's name must contain one of them.
    words: Vec<String>,
    rows: Vec<Row>,
}

type Group = fn(&mut Run) -> Result<()>;

pub fn report(ctx: &Context, entries: usize, words: &[String]) -> crate::Result {
    let is_family = |word: &String| Family::ALL.iter().any(|family| family.name() == word);
    let (families, words): (Vec<_>, Vec<_>) = words.iter().cloned().partition(is_family);
    let mut printed = 0;
    for family in Family::ALL.into_iter().filter(|family| is_picked(family.name(), &families)) {
        // As in the benchmark, R-MAT is smaller for A·A. Five times that has ten times the products.
        let squared = match family {
            Family::Rmat => [entries / 8, entries / 8 * 5],
            _ => [entries, FACTOR * entries],
        };
        let groups: [(_, Group); 4] = [
            ([entries, FACTOR * entries], most),
            ([entries / 16, FACTOR * entries / 16], kronecker),
            ([entries / 8, FACTOR * entries / 8], communities),
            (squared, square),
        ];
        for (sizes, group) in groups {
            // Generating a large input takes long, so a tiny one shows whether any row is picked.
            if !words.is_empty() && Run::of(ctx, family, FEWEST_ENTRIES, group, &words)?.is_empty()
            {
                continue;
            }
            let [small, large] = sizes.map(|entries| Run::of(ctx, family, entries, group, &words));
            for ((name, job, small), (.., large)) in small?.iter().zip(&large?) {
                printed += 1;
                match small.as_ref().zip(large.as_ref()) {
                    Some(both) => ratios::print_row(name, family.name(), job, both.into()),
                    None => println!("| {name:<22} | {:<7} | out of memory |", family.name()),
                }
            }
        }
    }
    ctx.clear_pool();
    if printed == 0 {
        return Err(format!("no operation's name has any of {words:?}").into());
    }
    Ok(())
}

fn is_picked(name: &str, words: &[String]) -> bool {
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

impl Run {
    fn of(
        ctx: &Context,
        family: Family,
        entries: usize,
        group: Group,
        words: &[String],
    ) -> Result<Vec<Row>> {
        let host = family.generate(entries);
        let (a, source, rows) = (host.upload(ctx)?, host.hub(), Vec::new());
        drop(host);
        let mut run = Self { a, source, words: words.to_vec(), rows };
        group(&mut run)?;
        Ok(run.rows)
    }

    /// `call` gives the entries of its result.
    fn add(
        &mut self,
        name: &'static str,
        job: Job,
        mut call: impl FnMut(&ClMatrix<f32>) -> Result<usize>,
    ) -> Result<()> {
        if !is_picked(name, &self.words) {
            return Ok(());
        }
        let sample = match self.sample(job, &mut call) {
            Err(Error::OutOfMemory { .. }) => None,
            sample => Some(sample?),
        };
        let job = match job {
            Job::Entries => "entries",
            Job::Output => "output",
            Job::Products(_) => "products",
        };
        self.rows.push((name, job, sample));
        Ok(())
    }

    /// The least time of a few calls, and their highest peak, other orientations included.
    fn sample(
        &self,
        job: Job,
        call: &mut dyn FnMut(&ClMatrix<f32>) -> Result<usize>,
    ) -> Result<Sample> {
        let (a, ctx) = (&self.a, self.a.context());
        a.clear_cache();
        ctx.finish()?;
        ctx.clear_pool();
        ctx.reset_peak_memory();
        let (in_use, mut output, mut times) = (ctx.memory().in_use, 0, Vec::new());
        // The first call takes fresh pages from the system, so it is never the only one.
        let is_done = |times: &[Duration]| {
            times.len() == MOST_CALLS || times.len() > 1 && times.iter().sum::<Duration>() > ENOUGH
        };
        while !is_done(&times) {
            let builds = ctx.stats().builds;
            let time = bench::time(ctx, || call(a).map(|entries| output = entries as u64))?;
            times.extend((ctx.stats().builds == builds).then_some(time));
        }
        Ok(Sample {
            job: match job {
                Job::Entries => a.nnz() as u64,
                Job::Output => output,
                Job::Products(products) => products,
            },
            time: times.into_iter().min().expect("there was a call"),
            entries: a.nnz() as u64 + output,
            peak: ctx.memory().peak - in_use,
        })
    }

    /// A vector in which each position is present with the given chance.
    fn random_vector(&self, density: f64, seed: u64) -> Result<ClVector<f32>> {
        let (len, mut random) = (self.a.shape().0, Pcg64::seed_from_u64(seed));
        let present = (0..len).filter(|_| random.random_bool(density));
        ClVector::from_pairs(self.a.context(), len, present.map(|index| (index, 1.5)))
    }
}

fn plus_times() -> Semiring<f32, f32, f32> {
    Semiring::multiply(op!(|l, r| l * r)).reduce(op!(|p, q| p + q))
}

/// Those of A·A.
fn products(a: &ClMatrix<f32>) -> Result<Job> {
    let (heights, widths) = (a.columns().count()?, a.rows().count()?);
    let each = heights.map2(&widths, &op!(|l, r| Some(l? as u64 * r? as u64)))?;
    Ok(Job::Products(each.sum()?.unwrap_or(0)))
}

fn most(run: &mut Run) -> Result<()> {
    vector_products(run)?;
    element_wise(run)?;
    by_lines(run)?;
    algorithms(run)?;
    run.a = run.a.tril(-1)?;
    let (job, semiring) = (products(&run.a)?, plus_times());
    run.add("masked spgemm", job, |l| Ok(l.spgemm_masked(l, &semiring, Mask::of(l))?.nnz()))
}

fn vector_products(run: &mut Run) -> Result<()> {
    let semiring = plus_times();
    for (name, density) in [("spmv, full vector", 1.0), ("spmv, half present", 0.5)] {
        let x = run.random_vector(density, 1)?.to_dense()?;
        run.add(name, Job::Entries, |a| Ok(a.spmv(&x, &semiring)?.nnz()))?;
    }
    let (visited, lengths) = (run.random_vector(0.5, 2)?.to_dense()?, run.a.rows().count()?);
    for (plain, masked, density) in
        [("spmspv 1%", "spmspv 1%, masked", 0.01), ("spmspv 10%", "spmspv 10%, masked", 0.1)]
    {
        let x = run.random_vector(density, 3)?;
        let each = x.map2(&lengths, &op!(|x, length| x.and(Some(length? as u64))))?;
        let job = Job::Products(each.sum()?.unwrap_or(0));
        run.add(plain, job, |a| Ok(x.spmspv(a, &semiring)?.nnz()))?;
        run.add(masked, job, |a| Ok(x.spmspv_masked(a, &semiring, Mask::not(&visited))?.nnz()))?;
    }
    Ok(())
}

fn union(a: &ClMatrix<f32>, b: &ClMatrix<f32>) -> Result<ClMatrix<f32>> {
    let plus = op!(|l: Option<f32>, r: Option<f32>| match (l, r) {
        (Some(l), Some(r)) => Some(l + r),
        _ => l.or(r),
    });
    a.map2(b, &plus)
}

fn element_wise(run: &mut Run) -> Result<()> {
    run.add("map, keeping", Job::Entries, |a| Ok(a.map(&op!(|v| Some(2.0 * v?)))?.nnz()))?;
    run.add("map, dropping", Job::Entries, |a| Ok(a.map(&op!(|v| v.filter(|v| *v > 2.0)))?.nnz()))?;
    let b = run.a.to_format(Format::Csc)?.t();
    run.add("map2, union", Job::Entries, |a| Ok(union(a, &b)?.nnz()))?;
    run.add("map2, intersection", Job::Entries, |a| {
        Ok(a.map2(&b, &op!(|l, r| Some(l? * r?)))?.nnz())
    })
}

fn by_lines(run: &mut Run) -> Result<()> {
    run.add("CSR to CSC", Job::Entries, |a| {
        a.clear_cache();
        Ok(a.to_format(Format::Csc)?.nnz())
    })?;
    run.add("column sums of CSR", Job::Entries, |a| {
        a.clear_cache();
        Ok(a.columns().sum()?.nnz())
    })?;
    let chosen = (run.random_vector(0.01, 4)?).map_indexed(&op!(|i, _| Some(i)))?;
    let chosen = chosen.values()?;
    run.add("extract 1% of rows", Job::Output, |a| Ok(a.extract_rows(&chosen)?.nnz()))?;
    let view = run.a.view().rows(&chosen);
    run.add("view of 1% of rows", Job::Output, |_| Ok(view.eval()?.nnz()))
}

/// A search earns the other orientation after some calls, which only the smaller input would get.
fn both_ways(a: &ClMatrix<f32>) -> Result<&ClMatrix<f32>> {
    _ = a.to_format(Format::Csc)?;
    Ok(a)
}

fn algorithms(run: &mut Run) -> Result<()> {
    run.add("components", Job::Entries, |a| Ok(components(both_ways(a)?)?.nnz()))?;
    run.add("strong components", Job::Entries, |a| Ok(strong_components(a)?.nnz()))?;
    run.add("core numbers", Job::Entries, |a| Ok(core_numbers(a)?.nnz()))?;
    run.add("pagerank, 5 iterations", Job::Entries, |a| {
        Ok(PageRank::new().iterations(5).run::<f32>(a)?.nnz())
    })?;
    if !["bfs", "shortest paths", "triangle count"].iter().any(|name| is_picked(name, &run.words)) {
        return Ok(());
    }

    // The undirected graph, with whole weights from 1 to 255.
    let weight = op!(|i: u32, j: u32, _: f32| {
        let mixed = (i.min(j).wrapping_mul(0x9E37_79B9) ^ i.max(j)).wrapping_mul(0x85EB_CA6B);
        (i != j).then_some(((mixed >> 8) % 255 + 1) as f32)
    });
    let undirected = union(&run.a, &run.a.t())?.map_indexed(&weight)?;
    let (directed, source) = (std::mem::replace(&mut run.a, undirected), run.source);
    run.add("bfs", Job::Entries, |a| Ok(bfs(both_ways(a)?, source)?.nnz()))?;
    run.add("shortest paths", Job::Entries, |a| Ok(shortest_paths(a, source)?.nnz()))?;

    // The job is the paths of two edges, where each leads to a higher degree.
    let degree = run.a.rows().count()?.lookup();
    let rising = op!(|i: u32, j: u32, w: f32| ((degree(i), j) < (degree(j), i)).then_some(w));
    let job = products(&run.a.map_indexed(&rising)?)?;
    run.add("triangle count", job, |a| triangle_count_symmetric(a).map(|_| 1))?;
    run.a = directed;
    Ok(())
}

fn communities(run: &mut Run) -> Result<()> {
    run.add("leiden", Job::Entries, |a| Ok(Leiden::new().run(a)?.nnz()))
}

fn kronecker(run: &mut Run) -> Result<()> {
    let chessboard = (0..32).map(|k| (k / 4, 2 * (k % 4) + k / 4 % 2, k as f32));
    let b = ClMatrix::from_triplets(run.a.context(), (8, 8), chessboard)?.to_format(Format::Csr)?;
    run.add("kronecker", Job::Output, |a| Ok(a.kronecker(&b, &op!(|l, r| Some(l? * r?)))?.nnz()))
}

fn square(run: &mut Run) -> Result<()> {
    let (job, semiring) = (products(&run.a)?, plus_times());
    run.add("spgemm A·A", job, |a| Ok(a.spgemm(a, &semiring)?.nnz()))?;
    run.add("top 10 of A·A", job, |a| Ok(a.times(a, &semiring).top_k(10).eval()?.nnz()))?;

    // The same product, with the right factor's columns spread over all 32 bits.
    let (n, ctx) = (run.a.shape().1, run.a.context());
    let step = u32::MAX as usize / n;
    let spread = ClMatrix::from_triplets(ctx, (n, n * step), (0..n).map(|j| (j, j * step, 1.0)))?;
    let wide = run.a.spgemm(&spread, &semiring)?;
    run.add("spgemm, wide", job, |a| Ok(a.spgemm(&wide, &semiring)?.nnz()))
}
