//! Pleach as a C library. It converts values, and leaves all else to [`pleach::interop`].
//!
//! cbindgen writes `include/pleach/pleach.h` from this crate, with its doc comments. The header's rules for callers are in
//! `cbindgen.toml`. Every pointer that C passes is null or valid by those rules.

// The header has what C can name, whether or not Rust could.
#![allow(unreachable_pub, missing_debug_implementations)]
// C makes the values of enums, and reads the fields of results.
#![allow(dead_code)]

mod callback;
mod document;
mod geometry;
mod handles;
mod renderer;
mod status;
mod values;
mod view;

/// The version of the library, such as "0.1.0". The text is not the caller's.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Works on at most so many threads besides the calling one, in the whole process. The default is one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_limit_threads(count: usize) {
    pleach::limit_threads(count);
}
