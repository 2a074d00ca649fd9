use std::rc::Rc;

use glow::{HasContext, PixelUnpackData, TEXTURE_2D};
use pleach_frame::RenderError;
use pleach_geometry::glam::UVec2;
use pleach_geometry::{Filter, Wrap};

use crate::device::context::Context;

pub(crate) struct Texture {
    pub(crate) name: glow::Texture,
    gl: Rc<Context>,
}

impl Texture {
    pub(crate) fn new(gl: &Rc<Context>, source: &pleach_geometry::Texture) -> Result<Self, RenderError> {
        let sampler = source.sampler();
        let [wrap_s, wrap_t] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
        });
        let magnify = match sampler.filter {
            Filter::Linear => glow::LINEAR,
            Filter::Nearest => glow::NEAREST,
        };
        let parameters = [
            (glow::TEXTURE_WRAP_S, wrap_s),
            (glow::TEXTURE_WRAP_T, wrap_t),
            (glow::TEXTURE_MAG_FILTER, magnify),
            (glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR),
        ];
        // SAFETY: a level has four bytes for each texel, and the unpack state is the default.
        let texture = unsafe {
            let texture = Self { name: gl.create_texture().map_err(RenderError::Driver)?, gl: gl.clone() };
            gl.bind_texture(TEXTURE_2D, Some(texture.name));
            for (parameter, value) in parameters {
                gl.tex_parameter_i32(TEXTURE_2D, parameter, value as i32);
            }
            for (index, level) in (0..).zip(source.levels()) {
                gl.tex_image_2d(
                    TEXTURE_2D,
                    index,
                    glow::SRGB8_ALPHA8 as i32,
                    level.size.x as i32,
                    level.size.y as i32,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    PixelUnpackData::Slice(Some(&level.rgba)),
                );
            }
            texture
        };
        gl.check().map(|()| texture)
    }

    /// An empty texture of one level, which stays bound.
    pub(crate) fn empty(gl: &Rc<Context>, size: UVec2, format: u32) -> Result<Self, RenderError> {
        let (channels, kind, filter) = match format {
            glow::RGBA32UI => (glow::RGBA_INTEGER, glow::UNSIGNED_INT, glow::NEAREST),
            glow::RGBA16F => (glow::RGBA, glow::HALF_FLOAT, glow::NEAREST),
            glow::R16F => (glow::RED, glow::HALF_FLOAT, glow::NEAREST),
            glow::DEPTH_COMPONENT16 | glow::DEPTH_COMPONENT24 | glow::DEPTH_COMPONENT32 => {
                (glow::DEPTH_COMPONENT, glow::UNSIGNED_INT, glow::NEAREST)
            }
            glow::DEPTH_COMPONENT32F => (glow::DEPTH_COMPONENT, glow::FLOAT, glow::NEAREST),
            glow::DEPTH24_STENCIL8 => (glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8, glow::NEAREST),
            glow::DEPTH32F_STENCIL8 => {
                (glow::DEPTH_STENCIL, glow::FLOAT_32_UNSIGNED_INT_24_8_REV, glow::NEAREST)
            }
            _ => (glow::RGBA, glow::UNSIGNED_BYTE, glow::LINEAR),
        };
        let [width, height] = size.as_ivec2().into();
        let no_pixels = PixelUnpackData::Slice(None);
        // SAFETY: no texels are read, and the planner has checked the size.
        unsafe {
            let texture = Self { name: gl.create_texture().map_err(RenderError::Driver)?, gl: gl.clone() };
            gl.bind_texture(TEXTURE_2D, Some(texture.name));
            for direction in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                gl.tex_parameter_i32(TEXTURE_2D, direction, filter as i32);
            }
            for axis in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
                gl.tex_parameter_i32(TEXTURE_2D, axis, glow::CLAMP_TO_EDGE as i32);
            }
            gl.tex_image_2d(TEXTURE_2D, 0, format as i32, width, height, 0, channels, kind, no_pixels);
            gl.check().map(|()| texture)
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the data for as long as earlier draws need it.
        unsafe { self.gl.delete_texture(self.name) }
    }
}
