use std::rc::Rc;

use pleach_frame::gpu::{Canvas, Device, IdRequest, Output, Plan, Planner, Store};
use pleach_frame::{DrawStats, Frame, Image, RenderError};
use pleach_geometry::Stamp;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::draw::{Drawer, VertexArray};
use crate::ids::IdReadback;
use crate::program::Programs;
use crate::target::Target;
use crate::texture::Texture;

/// Everything that lives in an OpenGL context, whoever has made that context.
pub(crate) struct Painter {
    pub(crate) supplies: Supplies,
    planner: Planner,
    canvas: Canvas<Target>,
    pub(crate) request: IdRequest<IdReadback>,
}

/// What pictures and ids are both drawn with.
pub(crate) struct Supplies {
    pub(crate) gl: Rc<Context>,
    store: Store<Buffer, Texture>,
    programs: Programs,
    vertex_array: VertexArray,
}

impl Painter {
    pub(crate) fn new(gl: Rc<Context>) -> Result<Self, RenderError> {
        let (planner, vertex_array) = (Planner::new(gl.limits()), VertexArray::new(&gl)?);
        let supplies = Supplies { gl, store: Store::default(), programs: Programs::default(), vertex_array };
        Ok(Self { supplies, planner, canvas: Canvas::default(), request: IdRequest::default() })
    }

    pub(crate) fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let Self { supplies, planner, canvas, .. } = self;
        canvas.begin();
        let plan = planner.plan(frame, Output::Picture)?;
        let target = canvas.target(&plan, || Target::new(&supplies.gl, &plan))?;
        let stats = supplies.submit(&plan, target)?;
        Ok(canvas.finish(stats))
    }

    pub(crate) fn read_image(&self) -> Result<Image, RenderError> {
        self.canvas.image(Target::read)
    }

    pub(crate) fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        let plan = self.planner.plan(frame, Output::Ids)?;
        let target = Target::new(&self.supplies.gl, &plan)?;
        self.supplies.submit(&plan, &target)?;
        Ok(self.request.replace(target.start_reading_ids()?))
    }
}

impl Supplies {
    fn submit(&mut self, plan: &Plan<'_>, target: &Target) -> Result<DrawStats, RenderError> {
        let Self { gl, store, programs, vertex_array } = self;
        store.sweep();
        let stats = store.prepare(plan, &mut Uploader(gl))?;
        target.begin(plan);
        Drawer { gl, vertex_array, programs, store, plan, target }.draw()?;
        target.end();
        gl.check().map(|()| stats)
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
