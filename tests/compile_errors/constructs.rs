use sparsecl::op;

fn main() {
    let (table, mut total) = ([1, 2], 0);
    op!(|mut n: u32| while n > 0 { n /= 2 });
    op!(|n: usize| table[n]);
    op!(|n: u32| n.isqrt());
    op!(|n: u32| println!("{n}"));
    op!(|n: u32| total += n);
    op!(|mut n: u32| Some(1).map(move |step| n += step));
    op!(|n: u32| { let double = |n| n * 2; double(n) });
    op!(|n: u32| for _ in (0..n).step_by(2) {});
    op!(|mut n: u32| { #[cfg(any())] { n += 1; } n });
    op!(|a, b, c, d, e, f, g| a);
    op!(u32::max);
}
