use std::any::Any;
use std::ffi::{CStr, c_void};

use pleach_frame::RenderError;

/// An OpenGL context that Pleach has made. It is current only during Pleach's calls, since the thread may have another.
pub(crate) trait OwnContext {
    /// Makes the context current. Dropping the result gives the thread the context that it had.
    fn enter(&self) -> Result<Box<dyn Any>, RenderError>;

    /// The context must be current.
    #[cfg_attr(not(feature = "context"), expect(dead_code))]
    fn proc_address(&self, name: &CStr) -> *const c_void;
}
