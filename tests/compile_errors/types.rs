use sparsecl::op;

fn helper(n: u32) -> u32 {
    n
}

fn main() {
    let name = String::new();
    op!(|n: u32| { let _ = name; n });
    op!(|n: u32| helper(n));
    let double = op!(|n: u32| 2 * n);
    op!(|n: u32| double(n, n));
}
