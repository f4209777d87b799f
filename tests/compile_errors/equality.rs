//! An equality that the device, which goes field by field, would not share.

use sparsecl::Element;

#[derive(Clone, Copy, Debug, Element)]
struct Keyed<T> {
    key: u32,
    payload: T,
}

impl<T> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

fn main() {}
