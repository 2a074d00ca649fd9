use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;
use pleach_frame::gpu::{INSTANCE_LAYOUT, VERTEX_LAYOUT};

use crate::device::context::Context;

pub(crate) struct VertexArray {
    pub(crate) name: glow::VertexArray,
    gl: Rc<Context>,
}

impl VertexArray {
    /// For programs that read no attributes.
    pub(crate) fn empty(gl: &Rc<Context>) -> Result<Self, RenderError> {
        // SAFETY: the call has no preconditions.
        Ok(Self { name: unsafe { gl.create_vertex_array() }.map_err(RenderError::Driver)?, gl: gl.clone() })
    }

    /// Every mesh has the same layout, so only the buffers of this one change.
    pub(crate) fn for_meshes(gl: &Rc<Context>) -> Result<Self, RenderError> {
        let array = Self::empty(gl)?;
        // SAFETY: every call points all of these attributes at buffers before it draws.
        unsafe {
            gl.bind_vertex_array(Some(array.name));
            for (layout, divisor) in [(VERTEX_LAYOUT, 0), (INSTANCE_LAYOUT, 1)] {
                for attribute in layout.attributes {
                    gl.enable_vertex_attrib_array(attribute.location);
                    gl.vertex_attrib_divisor(attribute.location, divisor);
                }
            }
        }
        Ok(array)
    }
}

impl Drop for VertexArray {
    fn drop(&mut self) {
        // SAFETY: earlier draws do not depend on it.
        unsafe { self.gl.delete_vertex_array(self.name) }
    }
}
