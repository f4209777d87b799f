//! A vector mask, as kernels test it.

use super::Slots;
use crate::device::{Argument, Arguments, Buffer};

/// Allows the positions that `stored` holds or, if `negated`, the others.
#[derive(Clone, Default)]
pub(crate) struct Filter {
    /// `None` stands for every position.
    pub stored: Option<Slots>,
    pub negated: bool,
}

impl Filter {
    /// How many of `len` positions it allows.
    pub fn allowed(&self, len: u32) -> u32 {
        let stored = self.stored.as_ref().map_or(len, Slots::count);
        if self.negated { len - stored } else { stored }
    }

    /// Which positions are stored, if that can be read off without a search.
    pub fn flags(&self) -> Option<&Buffer<bool>> {
        self.stored.as_ref().and_then(Slots::present)
    }
}

/// `FILTER_PARAMS`.
impl Argument for Filter {
    fn push_to(&self, list: &mut Arguments) {
        let stored = self.stored.as_ref();
        list.push(&(
            stored.map_or(0, Slots::count),
            stored.and_then(Slots::indices),
            self.flags(),
            self.negated,
        ));
    }
}
