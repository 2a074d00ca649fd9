use std::num::NonZero;
use std::rc::Rc;

use glow::HasContext;
use pleach_frame::gpu::{Canvas, Device, IdRequest, Output, Plan, Planner, Program, Store};
use pleach_frame::{DrawStats, Frame, Image, RenderError};
use pleach_geometry::Stamp;

use crate::device::context::Context;
use crate::passes::encoder::Drawer;
use crate::passes::id_buffer::IdReadback;
use crate::passes::render_target::Target;
use crate::resources::buffer::Buffer;
use crate::resources::program::Programs;
use crate::resources::texture::Texture;
use crate::resources::vertex_input::VertexArray;

/// Everything that lives in an OpenGL context, whoever has made that context.
pub(crate) struct Painter {
    pub(crate) supplies: Supplies,
    planner: Planner,
    no_vertices: VertexArray,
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
        let planner = Planner::new(gl.limits());
        let vertex_array = VertexArray::for_meshes(&gl)?;
        let no_vertices = VertexArray::empty(&gl)?;
        let supplies = Supplies { gl, store: Store::default(), programs: Programs::default(), vertex_array };
        Ok(Self { supplies, planner, no_vertices, canvas: Canvas::default(), request: IdRequest::default() })
    }

    pub(crate) fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let Self { supplies, planner, canvas, .. } = self;
        canvas.begin();
        let plan = planner.plan(frame, Output::Picture)?;
        let target = canvas.target(&plan, || Target::new(&supplies.gl, &plan))?;
        let stats = supplies.submit(&plan, target)?;
        Ok(canvas.finish(stats))
    }

    pub(crate) fn wait(&self) -> Result<(), RenderError> {
        // SAFETY: the call has no preconditions.
        unsafe { self.supplies.gl.finish() };
        self.supplies.gl.check()
    }

    pub(crate) fn read_image(&self) -> Result<Image, RenderError> {
        self.canvas.image(Target::read)
    }

    /// Stretches the last picture over a viewport of another framebuffer, in place of what is there or blended over it.
    pub(crate) fn show(
        &mut self,
        framebuffer: u32,
        [x, y, width, height]: [i32; 4],
        blends: bool,
    ) -> Result<(), RenderError> {
        let Supplies { gl, programs, .. } = &mut self.supplies;
        let (_, target) = self.canvas.picture()?;
        // Whether a framebuffer would encode cannot be asked reliably, so none is allowed to.
        let program = programs.get(gl, Program::copy(true, true))?;
        // SAFETY: the program reads no attributes, and the driver refuses a wrong framebuffer or viewport.
        unsafe {
            gl.bind_framebuffer(
                glow::DRAW_FRAMEBUFFER,
                NonZero::new(framebuffer).map(glow::NativeFramebuffer),
            );
            gl.viewport(x, y, width, height);
            gl.check()?;
            for capability in
                [glow::FRAMEBUFFER_SRGB, glow::DEPTH_TEST, glow::SCISSOR_TEST, glow::CULL_FACE, glow::DITHER]
            {
                gl.disable(capability);
            }
            gl.set_enabled(glow::BLEND, blends);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(self.no_vertices.name));
            gl.bind_texture(glow::TEXTURE_2D, Some(target.picture().name));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        gl.check()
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
