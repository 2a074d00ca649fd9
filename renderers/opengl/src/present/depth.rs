use std::num::NonZero;
use std::rc::Rc;

use glow::{HasContext, READ_FRAMEBUFFER};
use pleach_frame::gpu::{DepthCopy, Program};
use pleach_frame::{Rect, RenderError};
use pleach_geometry::glam::IVec2;
use pleach_shaders::DEPTH_UNIFORM_BINDING;

use crate::device::context::Context;
use crate::passes::encoder::depth_func;
use crate::passes::render_target::RenderTarget;
use crate::resources::Resources;
use crate::resources::buffer::Buffer;
use crate::resources::depth_texture::DepthTexture;

/// Copies depth between a render target and a host's framebuffer. A shader can read neither, so the depth first goes to a
/// texture, which is kept.
#[derive(Default)]
pub(crate) struct DepthCopier(Option<DepthTexture>);

/// A host's framebuffer, and its viewport from the bottom left.
#[derive(Clone, Copy)]
pub(crate) struct HostArea(Option<glow::Framebuffer>, Rect);

impl HostArea {
    pub(crate) fn new(framebuffer: u32, [x, y, width, height]: [i32; 4]) -> Result<Self, RenderError> {
        let (origin, size) = (IVec2::new(x, y), IVec2::new(width, height));
        if origin.min_element() < 0 || size.min_element() <= 0 {
            return Err(RenderError::InvalidFrame(
                "the viewport is empty, or begins outside the framebuffer".into(),
            ));
        }
        Ok(Self(
            NonZero::new(framebuffer).map(glow::NativeFramebuffer),
            Rect { origin: origin.as_uvec2(), size: size.as_uvec2() },
        ))
    }

    fn depth_format(self, gl: &Context) -> Result<u32, RenderError> {
        let [depth, stencil] = if self.0.is_some() {
            [glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT]
        } else {
            [glow::DEPTH, glow::STENCIL]
        };
        // SAFETY: the driver refuses a wrong framebuffer, and the other calls only ask.
        let get = |attachment, parameter| unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, self.0);
            gl.get_framebuffer_attachment_parameter_i32(READ_FRAMEBUFFER, attachment, parameter) as u32
        };
        let has = |attachment| get(attachment, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE;
        if !has(depth) {
            return Err(RenderError::InvalidFrame("the host's framebuffer has no depth buffer".into()));
        }
        let is_float = get(depth, glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == glow::FLOAT;
        let stencil_bits = |attachment| get(attachment, glow::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
        let has_stencil =
            stencil_bits(depth) > 0 || (self.0.is_none() && has(stencil) && stencil_bits(stencil) > 0);
        Ok(match (is_float, get(depth, glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), has_stencil) {
            (true, _, false) => glow::DEPTH_COMPONENT32F,
            (true, _, true) => glow::DEPTH32F_STENCIL8,
            (false, 16, _) => glow::DEPTH_COMPONENT16,
            (false, 32, _) => glow::DEPTH_COMPONENT32,
            (false, _, false) => glow::DEPTH_COMPONENT24,
            (false, _, true) => glow::DEPTH24_STENCIL8,
        })
    }
}

impl DepthCopier {
    pub(crate) fn copy(
        &mut self,
        copy: &DepthCopy,
        target: &RenderTarget,
        host: HostArea,
        Resources { gl, programs, .. }: &mut Resources,
    ) -> Result<(), RenderError> {
        let own = HostArea(Some(target.drawn.name), Rect::of_size(target.size));
        let [source, HostArea(destination, Rect { origin, size })] =
            if copy.is_to_host { [own, host] } else { [host, own] };
        self.stage(gl, source)?;
        let uniforms = Buffer::with_contents(gl, glow::UNIFORM_BUFFER, &copy.uniforms(source.1))?;
        let program = programs.get(gl, Program::depth_copy(true, false))?;
        // SAFETY: the plan before has bound the vertex array, and the program reads only what is bound here.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, destination);
            gl.viewport(origin.x as i32, origin.y as i32, size.x as i32, size.y as i32);
            gl.use_program(Some(program));
            gl.bind_buffer_base(glow::UNIFORM_BUFFER, DEPTH_UNIFORM_BINDING, Some(uniforms.name));
            gl.disable(glow::CULL_FACE);
            gl.depth_func(depth_func(copy.depth_test));
            gl.depth_mask(true);
            gl.color_mask(false, false, false, false);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.color_mask(true, true, true, true);
        }
        gl.check()
    }

    fn stage(&mut self, gl: &Rc<Context>, source: HostArea) -> Result<(), RenderError> {
        // A multisampled source is only copied to the same pixels.
        let size_and_format @ (size, format) = (source.1.origin + source.1.size, source.depth_format(gl)?);
        let staged = match self.0.take().filter(|known| known.size_and_format == size_and_format) {
            Some(known) => known,
            None => DepthTexture::new(gl, size, format)?,
        };
        self.0.insert(staged).copy_and_bind(source.0, source.1);
        Ok(())
    }
}
