//! Calls into C.

use std::ffi::{CString, c_void};
use std::mem::MaybeUninit;

use pleach::interop::{Error, ErrorCode, Result};

use crate::status::{PleachStatus, set_last_error};
use crate::values::choices::number_of;

/// Is called once, on any thread, when Pleach no longer needs the `user` of a callback. That is at once if the call fails that was
/// given it. It may be null.
pub type PleachDestroy = Option<extern "C" fn(user: *mut c_void)>;

/// The caller's data for its callbacks.
pub(crate) struct User {
    address: usize,
    destroy: PleachDestroy,
}

impl User {
    pub(crate) fn new(user: *mut c_void, destroy: PleachDestroy) -> Self {
        Self { address: user.expose_provenance(), destroy }
    }

    pub(crate) fn pointer(&self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.address)
    }

    /// If the callback has passed on the failure of a call of its own, the error has that call's message.
    pub(crate) fn call(&self, callback: impl FnOnce(*mut c_void) -> MaybeUninit<PleachStatus>) -> Result<()> {
        set_last_error(CString::default());
        let status = number_of(callback(self.pointer()));
        if status == PleachStatus::Ok as u32 {
            return Ok(());
        }
        let cause = set_last_error(CString::default()).to_string_lossy().into_owned();
        Err(Error::new(
            ErrorCode::Callback,
            format!(
                "a callback returned the status {status}{}{cause}",
                if cause.is_empty() { "" } else { ": " }
            ),
        ))
    }
}

impl Drop for User {
    fn drop(&mut self) {
        self.destroy.into_iter().for_each(|destroy| destroy(self.pointer()));
    }
}
