use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;

use crate::device::context::Context;

/// The shaders have no attributes, but every draw needs a vertex array, and the index buffer is bound to it.
pub(crate) struct VertexArray {
    name: glow::VertexArray,
    gl: Rc<Context>,
}

impl VertexArray {
    pub(crate) fn new(gl: &Rc<Context>) -> Result<Self, RenderError> {
        // SAFETY: the call has no preconditions.
        Ok(Self { name: unsafe { gl.create_vertex_array() }.map_err(RenderError::Driver)?, gl: gl.clone() })
    }

    pub(crate) fn bind(&self) {
        // SAFETY: the name is alive.
        unsafe { self.gl.bind_vertex_array(Some(self.name)) }
    }
}

impl Drop for VertexArray {
    fn drop(&mut self) {
        // SAFETY: earlier draws do not depend on it.
        unsafe { self.gl.delete_vertex_array(self.name) }
    }
}
