//! Calls into the peers' C libraries, whose paths `scripts/bench` puts in the environment.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::LazyLock;

use libloading::Library;

pub type Handle = *mut c_void;
pub const NONE: Handle = std::ptr::null_mut();

static LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(|| {
    let graphblas = std::env::var_os("GRAPHBLAS_LIBRARY").expect("run this through `make bench`");
    let paths = [graphblas].into_iter().chain(std::env::var_os("VENDOR_LIBRARY"));
    // SAFETY: the libraries' initialisers only set up their own state.
    paths.map(|path| unsafe { Library::new(path) }.expect("a peer's library loads")).collect()
});

pub fn find(name: &str) -> Option<usize> {
    // SAFETY: only the address is taken.
    LIBRARIES.iter().find_map(|library| Some(*unsafe { library.get::<usize>(name) }.ok()?))
}

pub fn address(name: &str) -> usize {
    find(name).unwrap_or_else(|| panic!("no peer has {name}"))
}

/// Calls a function that returns 0 on success. Its parameters must have exactly the arguments' types.
macro_rules! call {
    (@infer $argument:expr) => { _ };
    ($name:ident($($argument:expr),*)) => {{
        static ADDRESS: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        let address = *ADDRESS.get_or_init(|| $crate::foreign::address(stringify!($name)));
        // SAFETY: each use follows the function's declaration in its library's header.
        #[allow(unsafe_code)]
        let function = unsafe {
            std::mem::transmute::<usize, extern "C" fn($(call!(@infer $argument)),*) -> i32>(address)
        };
        assert_eq!(function($($argument),*), 0, stringify!($name));
    }};
}
pub(crate) use call;
