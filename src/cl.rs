//! The units of `cl/`, as the build script declares them: `cl/spgemm/dot.cl` is `cl::spgemm::dot`.

use crate::Result;
use crate::closure::Closure;
use crate::device::{
    Argument, Arguments, Buffer, Context, Kernel, Program, Recipe, Record, Status, Text,
};
use crate::element::Type;
use crate::primitive::{Cells, Entries, Filter, Outline, Selection, Slots, Terms, Values};
use crate::storage::Lines;

/// Lets a struct of words be downloaded. Deriving `Element` would name it in users' compile errors.
macro_rules! words_as_element {
    ($name:ident: $($word:ident,)*) => {
        impl crate::Value for $name {
            const TYPE: Type = Type::Tuple(&[$({ let $word = <u32 as crate::Value>::TYPE; $word }),*]);

            fn visit_device_bits(self, visit: &mut impl FnMut(u64)) {
                $(visit(self.$word.into());)*
            }
        }

        impl crate::Element for $name {
            const BLANK: Self = Self { $($word: 0),* };

            fn to_device_bytes(self, bytes: &mut [u8]) {
                ($(self.$word,)*).to_device_bytes(bytes);
            }

            fn from_device_bytes(bytes: &[u8]) -> Self {
                let ($($word,)*) = crate::Element::from_device_bytes(bytes);
                Self { $($word),* }
            }
        }
    };
}

#[allow(dead_code, irrefutable_let_patterns, unused_variables, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/cl.rs"));
}
pub(crate) use generated::*;
