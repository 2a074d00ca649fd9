//! Describes the vertex and instance attributes to the API.

use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;
use pleach_frame::gpu::{AttributeFormat, BufferLayout, INSTANCE_LAYOUT, VERTEX_LAYOUT};

use crate::device::context::Context;
use crate::resources::buffer::Buffer;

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

    /// Every mesh has the same layout, so one vertex array serves them all and only its buffers change.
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

/// Points the attributes of a layout at a buffer, from the vertex or instance `first` on.
pub(crate) fn set_attribute_pointers(gl: &Context, layout: &BufferLayout, buffer: &Buffer, first: u32) {
    // SAFETY: with a buffer bound, the offsets are into it and not into memory.
    unsafe {
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
        for attribute in layout.attributes {
            let (size, kind, normalized) = match attribute.format {
                AttributeFormat::Float2 => (2, glow::FLOAT, false),
                AttributeFormat::Float3 => (3, glow::FLOAT, false),
                AttributeFormat::Float4 => (4, glow::FLOAT, false),
                AttributeFormat::Unorm16x4 => (4, glow::UNSIGNED_SHORT, true),
            };
            let stride = layout.stride as i32;
            let offset = (first * layout.stride + attribute.offset) as i32;
            gl.vertex_attrib_pointer_f32(attribute.location, size, kind, normalized, stride, offset);
        }
    }
}
