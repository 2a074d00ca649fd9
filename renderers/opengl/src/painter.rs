use std::rc::Rc;

use pleach_frame::gpu::{Canvas, Device, Planner, Store};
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
    canvas: Canvas<Target>,
}

impl Painter {
    pub(crate) fn new(gl: Rc<Context>) -> Result<Self, RenderError> {
        Ok(Self {
            planner: Planner::new(gl.limits()),
            store: Store::default(),
            programs: Programs::default(),
            vertex_array: VertexArray::new(&gl)?,
            canvas: Canvas::default(),
            gl,
        })
    }

    pub(crate) fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let Self { gl, planner, store, programs, vertex_array, canvas, .. } = self;
        canvas.begin();
        let plan = planner.plan(frame)?;
        let target = canvas.target(&plan, |size, samples| Target::new(gl, size, samples))?;

        let stats = store.prepare(&plan, &mut Uploader(gl))?;
        target.begin(plan.clear_color);
        Drawer { gl, vertex_array, programs, store }.draw(&plan)?;
        target.end();
        gl.check()?;
        canvas.finish();
        Ok(stats)
    }

    pub(crate) fn read_image(&self) -> Result<Image, RenderError> {
        self.canvas.image(Target::read)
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
