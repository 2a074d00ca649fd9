use std::rc::Rc;

use pleach_frame::gpu::{self, Device, Planner, Store};
use pleach_frame::{DrawStats, Frame, Image, RenderError};

use crate::buffer::Buffer;
use crate::context::Context;
use crate::draw::{Drawer, VertexArray};
use crate::program::Programs;
use crate::target::Target;
use crate::texture::Texture;

/// Everything that lives in an OpenGL context, whoever has made that context.
pub(crate) struct Painter {
    pub(crate) gl: Rc<Context>,
    planner: Planner,
    store: Store<Buffer, Texture>,
    programs: Programs,
    vertex_array: VertexArray,
    target: Option<Target>,
    has_picture: bool,
}

impl Painter {
    pub(crate) fn new(gl: Rc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            planner: Planner::new(gl.limits()),
            store: Store::default(),
            programs: Programs::default(),
            vertex_array: VertexArray::new(&gl)?,
            target: None,
            has_picture: false,
            gl,
        })
    }

    pub(crate) fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.has_picture = false;
        let Self { gl, planner, store, programs, vertex_array, target, .. } = self;
        let plan = planner.plan(frame)?;
        target.take_if(|target| (target.size, target.samples) != (plan.size, plan.samples));
        let target = match target {
            Some(target) => target,
            None => target.insert(Target::new(gl, plan.size, plan.samples)?),
        };

        let stats = store.prepare(&plan, &mut Uploader(gl))?;
        target.begin(plan.clear_color);
        Drawer { gl, vertex_array, programs, store }.draw(&plan)?;
        target.end();
        gl.check()?;
        self.has_picture = true;
        Ok(stats)
    }

    pub(crate) fn read_image(&self) -> Result<Image, RenderError> {
        let target = self.target.as_ref().filter(|_| self.has_picture).ok_or(RenderError::NothingDrawn)?;
        Ok(gpu::image_from_color_buffer(target.size, target.read()?))
    }
}

struct Uploader<'a>(&'a Rc<Context>);

impl Device for Uploader<'_> {
    type Buffer = Buffer;
    type Texture = Texture;

    fn upload_buffer(&mut self, bytes: &[u8]) -> Result<Buffer, RenderError> {
        Buffer::new(self.0, bytes)
    }

    fn upload_texture(&mut self, texture: &pleach_geometry::Texture) -> Result<Texture, RenderError> {
        Texture::new(self.0, texture)
    }
}
