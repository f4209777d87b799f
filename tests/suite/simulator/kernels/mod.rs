//! Careless use, and the corners that no other `kernels::` test reaches. On another device these
//! would cost many programs and show little.

mod closures;
mod elements;
mod indices;
mod variants;

use crate::model::{Layout, Storage};

const COO: Layout = Layout::Plain(Storage::Coo);
const DENSE: Layout = Layout::Plain(Storage::Dense);
