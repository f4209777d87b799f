//! Which line each slot of a matrix is in, in a form that is had without waiting for the device.

use super::{Body, Matrix};
use crate::Result;
use crate::device::{Argument, Arguments, Buffer, ClFile, cl_file};
use crate::primitive::dwarfs;

/// How kernels read [`Majors`].
pub(crate) static MAJORS: ClFile = cl_file!("majors.cl");

/// A matrix has at most one of the two arrays, and neither if it is dense or has a single line.
#[derive(Clone)]
pub(crate) struct Majors {
    pub height: u32,
    pub width: u32,
    /// Where every line begins.
    pub offsets: Option<Buffer<u32>>,
    /// The line of each entry, if the lines dwarf the entries.
    pub of_entries: Option<Buffer<u32>>,
}

impl Majors {
    /// Any number of slots, taken as a single line.
    pub const FLAT: Self = Self {
        height: 1,
        width: u32::MAX,
        offsets: None,
        of_entries: None,
    };
}

/// `MAJORS_PARAMS`.
impl Argument for Majors {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(self.height, self.width, &self.offsets, &self.of_entries));
    }
}

impl Matrix {
    /// For a visit to every entry.
    pub fn majors(&self) -> Result<Majors> {
        self.majors_for(self.count())
    }

    /// For finding this many lines. If that is few, COO is searched rather than given offsets.
    pub fn majors_for(&self, visits: u32) -> Result<Majors> {
        let (height, width) = (self.store.height, self.store.width);
        let (offsets, of_entries) = match &self.store.body {
            _ if height == 1 || self.is_dense() => (None, None),
            Body::Coo { majors, entries }
                if dwarfs(height, entries.count) || dwarfs(entries.count, visits) =>
            {
                (None, majors.clone())
            }
            _ => (Some(self.store.lines()?.outline.offsets), None),
        };
        Ok(Majors {
            height,
            width,
            offsets,
            of_entries,
        })
    }
}
