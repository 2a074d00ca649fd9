//! Text, arrays and results that C passes by pointer.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::path::Path;

use pleach::interop::{Error, Result};

/// UTF-8 text that ends with a zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct PleachText(*const c_char);

impl PleachText {
    pub(crate) fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(crate) fn given(text: &str) -> Self {
        Self(crate::handles::give_text(text))
    }

    fn bytes(&self, what: &str) -> Result<&[u8]> {
        // SAFETY: text that is not null ends with a zero, and lasts for the call.
        Ok(unsafe { CStr::from_ptr(present(self.0, what)?) }.to_bytes())
    }

    pub(crate) fn get(&self, what: &str) -> Result<&str> {
        str::from_utf8(self.bytes(what)?).map_err(|_| Error::invalid(format!("{what} is not UTF-8")))
    }

    /// On Unix, the name of a file is any bytes.
    pub(crate) fn path(&self) -> Result<&Path> {
        #[cfg(unix)]
        return Ok(
            <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(self.bytes("the path")?).as_ref()
        );
        #[cfg(not(unix))]
        self.get("the path").map(Path::new)
    }
}

fn present<T>(pointer: *const T, what: &str) -> Result<*const T> {
    required((!pointer.is_null()).then_some(pointer), what)
}

pub(crate) fn required<T>(pointer: Option<T>, what: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::invalid(format!("{what} is null")))
}

/// Checks where a result goes, before any work is done.
pub(crate) fn result<T>(pointer: Option<&mut MaybeUninit<T>>) -> Result<impl FnOnce(T) -> Result<()>> {
    let place = required(pointer, "the pointer for the result")?;
    Ok(move |value| {
        place.write(value);
        Ok(())
    })
}

/// Writes a result that the caller may not want.
pub(crate) fn give<T>(pointer: Option<&mut MaybeUninit<T>>, value: impl FnOnce() -> Result<T>) -> Result<()> {
    pointer.map_or(Ok(()), |place| value().map(|value| _ = place.write(value)))
}

/// An array, which may be null if it is empty.
///
/// # Safety
///
/// Unless it is null, `start` must point to `count` values that last as long as the result.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if !present(start, what)?.is_aligned() || count > u32::MAX as usize {
        return Err(Error::invalid(format!("{what} is misaligned, or its count is too large")));
    }
    // SAFETY: the pointer is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}
