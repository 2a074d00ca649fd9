//! The arenas, the textures and the uniforms on the device, and the transfers to them.

use std::collections::HashMap;
use std::rc::Rc;

use glow::{COPY_READ_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext, PixelUnpackData, TEXTURE_2D, UNIFORM_BUFFER};
use pleach_frame::RenderError;
use pleach_frame::gpu::{ARENA_WIDTH, ArenaUpdate, Transfers};
use pleach_geometry::Stamp;
use pleach_geometry::glam::UVec2;
use pleach_shaders::ARENA_BINDING;

use crate::device::context::Context;
use crate::resources::buffer::Buffer;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

#[derive(Default)]
pub(crate) struct DeviceMemory {
    /// Each arena with its size.
    vertices: Option<(Texture, u32)>,
    indices: Option<(Buffer, u32)>,
    pub(crate) textures: HashMap<Stamp, Texture>,
    pub(crate) uniforms: Option<Buffer>,
}

impl DeviceMemory {
    /// Makes the transfers, and binds the arenas. The vertex array must be bound.
    pub(crate) fn transfer(&mut self, gl: &Rc<Context>, transfers: &Transfers) -> Result<(), RenderError> {
        for stamp in &transfers.freed_textures {
            self.textures.remove(stamp);
        }
        for source in &transfers.new_textures {
            self.textures.insert(source.stamp(), Texture::new(gl, source)?);
        }
        if let Some(bytes) = &transfers.uniforms {
            // With a new buffer, the driver need not wait for the draws that read the old one.
            self.uniforms = Some(Buffer::with_contents(gl, UNIFORM_BUFFER, bytes)?);
        }
        self.update_indices(gl, &transfers.indices)?;
        // SAFETY: this is plain state. All else expects the first unit to be active.
        unsafe { gl.active_texture(glow::TEXTURE0 + ARENA_BINDING) };
        let updated = self.update_vertices(gl, &transfers.vertices);
        // SAFETY: the same.
        unsafe { gl.active_texture(glow::TEXTURE0) };
        updated.and_then(|()| gl.check())
    }

    fn update_indices(&mut self, gl: &Rc<Context>, update: &ArenaUpdate<u32>) -> Result<(), RenderError> {
        let old = self.indices.take_if(|(_, size)| *size != update.size);
        if self.indices.is_none() && update.size > 0 {
            let buffer =
                Buffer::empty(gl, ELEMENT_ARRAY_BUFFER, update.size as usize * 4, glow::STATIC_DRAW)?;
            self.indices = Some((buffer, update.size));
        }
        // Writing to the arena directly would wait for the draws in flight. WebGL copies only between index buffers.
        let staged = Some(update.bytes()).filter(|bytes| !bytes.is_empty());
        let staged =
            staged.map(|bytes| Buffer::with_contents(gl, ELEMENT_ARRAY_BUFFER, bytes)).transpose()?;
        let name = self.indices.as_ref().map(|(buffer, _)| buffer.name);
        // SAFETY: both buffers hold what is copied, and the writes lie within the update's size.
        unsafe {
            gl.bind_buffer(ELEMENT_ARRAY_BUFFER, name);
            if gl.platform.multi_draw.is_some() {
                gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, name);
            }
            if let Some((old, size)) = old.filter(|_| name.is_some()) {
                gl.bind_buffer(COPY_READ_BUFFER, Some(old.name));
                gl.copy_buffer_sub_data(
                    COPY_READ_BUFFER,
                    ELEMENT_ARRAY_BUFFER,
                    0,
                    0,
                    size.min(update.size) as i32 * 4,
                );
            }
            gl.bind_buffer(COPY_READ_BUFFER, staged.as_ref().map(|buffer| buffer.name));
            for (offset, bytes) in update.writes() {
                let [from, to, length] = [bytes.start, offset, bytes.len()].map(|number| number as i32);
                gl.copy_buffer_sub_data(COPY_READ_BUFFER, ELEMENT_ARRAY_BUFFER, from, to, length);
            }
        }
        Ok(())
    }

    fn update_vertices(
        &mut self,
        gl: &Rc<Context>,
        update: &ArenaUpdate<[u32; 4]>,
    ) -> Result<(), RenderError> {
        let extent = |size: u32| UVec2::new(ARENA_WIDTH, size / ARENA_WIDTH);
        let old = self.vertices.take_if(|(_, size)| *size != update.size);
        if self.vertices.is_none() && update.size > 0 {
            self.vertices = Some((Texture::empty(gl, extent(update.size), glow::RGBA32UI)?, update.size));
        }
        let name = self.vertices.as_ref().map(|(texture, _)| texture.name);
        // SAFETY: both textures hold what is copied. The writes lie within the update's size and have 16 bytes for each
        // texel, and the unpack state is the default.
        unsafe {
            gl.bind_texture(TEXTURE_2D, name);
            if let Some((old, size)) = old.filter(|_| name.is_some()) {
                let mut source = Framebuffer::new(gl, extent(size))?;
                source.attach_texture(glow::COLOR_ATTACHMENT0, &old);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source.name));
                let [width, height] = extent(size.min(update.size)).as_ivec2().into();
                gl.copy_tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
            }
            for (rect, bytes) in update.rectangles() {
                let [[x, y], [width, height]] = [rect.origin, rect.size].map(|pair| pair.as_ivec2().into());
                let texels = PixelUnpackData::Slice(Some(&update.bytes()[bytes]));
                gl.tex_sub_image_2d(
                    TEXTURE_2D,
                    0,
                    x,
                    y,
                    width,
                    height,
                    glow::RGBA_INTEGER,
                    glow::UNSIGNED_INT,
                    texels,
                );
            }
        }
        Ok(())
    }
}
