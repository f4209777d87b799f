//! Types that cannot be elements.

use sparsecl::Element;

#[derive(Clone, Copy, Debug, PartialEq, Element)]
enum Colour {
    Red,
}

#[derive(Element)]
union Bits {
    whole: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Empty {}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Borrowed<'a>(u8, &'a f32);

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Unsupported {
    fine: u32,
    letter: char,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Metres(f32);

impl std::ops::Deref for Metres {
    type Target = f32;

    fn deref(&self) -> &f32 {
        &self.0
    }
}

fn main() {}
