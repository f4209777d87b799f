//! SuiteSparse:GraphBLAS through its C API. Values are `f32`.
#![allow(unsafe_code)]

use crate::foreign::address;
pub(crate) use crate::foreign::{Handle, NONE, call};

const NONBLOCKING: i32 = 0;
const MATERIALIZE: i32 = 1;
const SPARSITY_CONTROL: i32 = 7036;

/// A built-in type, operator or descriptor.
pub fn builtin(name: &str) -> Handle {
    // SAFETY: each such name is a global variable that holds a handle.
    unsafe { *(address(name) as *const Handle) }
}

pub fn start() {
    call!(GrB_init(NONBLOCKING));
}

/// The storage that an object is held to.
#[derive(Clone, Copy)]
pub enum Storage {
    Sparse = 2,
    Bitmap = 4,
    Full = 8,
}

/// A matrix held by rows, or a vector, which the library treats as an n×1 matrix.
pub struct Object(pub Handle);

impl Object {
    pub fn matrix((rows, columns): (usize, usize)) -> Self {
        let mut handle = NONE;
        call!(GrB_Matrix_new(&raw mut handle, builtin("GrB_FP32"), rows, columns));
        Self(handle)
    }

    pub fn vector(len: usize) -> Self {
        let mut handle = NONE;
        call!(GrB_Vector_new(&raw mut handle, builtin("GrB_FP32"), len));
        Self(handle)
    }

    pub fn from_triplets(shape: (usize, usize), triplets: &[(usize, usize, f32)]) -> Self {
        Self::matrix(shape).filled(triplets.iter().copied())
    }

    pub fn from_csr(a: sprs::CsMatViewI<f32, u32>) -> Self {
        Self::matrix(a.shape()).filled(a.iter().map(|(&x, (i, j))| (i as usize, j as usize, x)))
    }

    pub fn from_pairs(len: usize, pairs: &[(usize, f32)], storage: Storage) -> Self {
        let vector = Self::vector(len).filled(pairs.iter().map(|&(i, value)| (i, 0, value)));
        vector.hold_as(storage);
        vector
    }

    pub fn hold_as(&self, storage: Storage) {
        call!(GrB_Vector_set_INT32(self.0, storage as i32, SPARSITY_CONTROL));
    }

    fn filled(self, triplets: impl Iterator<Item = (usize, usize, f32)>) -> Self {
        let (rows, columns, values): (Vec<_>, Vec<_>, Vec<_>) = triplets.collect();
        let (i, j, x) = (rows.as_ptr(), columns.as_ptr(), values.as_ptr());
        call!(GrB_Matrix_build_FP32(self.0, i, j, x, values.len(), NONE));
        self.complete();
        self
    }

    /// Finishes pending work, sorting included.
    pub fn complete(&self) {
        call!(GrB_Matrix_wait(self.0, MATERIALIZE));
    }

    pub fn to_triplets(&self) -> Vec<(usize, usize, f32)> {
        let mut count = 0_usize;
        call!(GrB_Matrix_nvals(&raw mut count, self.0));
        let (mut rows, mut columns) = (vec![0_usize; count], vec![0_usize; count]);
        let mut values = vec![0_f32; count];
        let (i, j, x) = (rows.as_mut_ptr(), columns.as_mut_ptr(), values.as_mut_ptr());
        call!(GrB_Matrix_extractTuples_FP32(i, j, x, &raw mut count, self.0));
        (0..count).map(|k| (rows[k], columns[k], values[k])).collect()
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        call!(GrB_Matrix_free(&raw mut self.0));
    }
}
