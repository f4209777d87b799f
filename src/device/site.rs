//! The one way for another crate to put code into a kernel.

use crate::closure::site::Site;

impl Site {
    /// Begins one evaluation of an `op!`.
    ///
    /// # Safety
    /// Only the expansion of `op!` may call this. A tree that is made by hand can name any
    /// function and read any address, and its captures need not match its kernel's parameters.
    ///
    /// ```compile_fail,E0133
    /// sparsecl::__private::Site::new();
    /// ```
    pub unsafe fn new() -> Self {
        Self::empty()
    }
}
