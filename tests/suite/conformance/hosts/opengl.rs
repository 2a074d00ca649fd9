#[path = "../../../../examples/opengl_host/host.rs"]
mod host;

use glow::HasContext;
use glutin::prelude::PossiblyCurrentGlContext;
use host::Host;
use pleach::glam::DMat4;
use pleach::glam::dcamera::rh::proj::directx;
use pleach::{
    Backend, Frame, HostProjection, OpenGlRenderer, PickOptions, RenderError, Renderer, RendererOptions,
    StandardView, ValidationLog, View,
};

use super::depth::{DepthHost, assert_shares_depth, floats};
use super::{BAR, BLUE, INNER, ORIGIN, SIZE, YELLOW, assert_composed, frame};

const VIEWPORT: [i32; 4] =
    [ORIGIN.x as i32, (SIZE.y - ORIGIN.y - INNER.y) as i32, INNER.x as i32, INNER.y as i32];

fn hosted(host: &Host, options: &RendererOptions) -> Result<OpenGlRenderer, RenderError> {
    // SAFETY: each test keeps the context current while it uses the renderer.
    unsafe { OpenGlRenderer::hosted(|name| host.function(name), options) }
}

/// Every parameter that the driver can be queried for, so that none is overlooked.
fn state(gl: &glow::Context) -> Vec<(u32, u32, Vec<u32>)> {
    let mut state = Vec::new();
    // SAFETY: no parameter has this many values.
    unsafe {
        assert_eq!(gl.get_error(), glow::NO_ERROR);
        let mut ask = |parameter: u32, unit: u32| {
            let mut values = [0.0; 512];
            gl.get_parameter_f32_slice(parameter, &mut values);
            if gl.get_error() == glow::NO_ERROR {
                state.push((parameter, unit, values[..16].iter().map(|value| value.to_bits()).collect()));
            }
        };
        let free_memory = [0x87fb, 0x87fc, 0x87fd, 0x9049, 0x904a, 0x904b];
        // llvmpipe crashes when asked for the identifiers of its device and its driver.
        let ids = 0x9597..=0x959a;
        let is_state = |parameter: &u32| {
            *parameter != glow::TIMESTAMP && !free_memory.contains(parameter) && !ids.contains(parameter)
        };
        (0x0b00..0x0e00)
            .chain(0x2a00..0x3010)
            .chain(0x8000..0x9600)
            .filter(is_state)
            .for_each(|parameter| ask(parameter, 0));
        let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
        for unit in 0..4 {
            gl.active_texture(glow::TEXTURE0 + unit);
            [glow::TEXTURE_BINDING_2D, glow::SAMPLER_BINDING]
                .into_iter()
                .for_each(|parameter| ask(parameter, unit));
        }
        gl.active_texture(active);
        let indexed = [
            glow::UNIFORM_BUFFER_BINDING,
            glow::UNIFORM_BUFFER_START,
            glow::UNIFORM_BUFFER_SIZE,
            glow::BLEND,
            glow::BLEND_SRC_RGB,
        ];
        for (parameter, index) in
            indexed.into_iter().flat_map(|parameter| (0..4).map(move |index| (parameter, index)))
        {
            state.push((parameter, index, vec![gl.get_parameter_indexed_i32(parameter, index) as u32]));
        }
    }
    assert!(state.len() > 300);
    state
}

/// Sets OpenGL state of which each item alone would spoil a picture.
fn set_hostile_state(host: &Host) {
    let gl = &host.gl;
    // SAFETY: the context is current, and this is plain state.
    unsafe {
        let is_es = gl.version().is_embedded;
        if !is_es {
            [glow::COLOR_LOGIC_OP, glow::PRIMITIVE_RESTART, glow::CLIP_DISTANCE0, glow::DEPTH_CLAMP]
                .into_iter()
                .for_each(|each| gl.enable(each));
            gl.disable(glow::MULTISAMPLE);
            gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE);
        }
        for capability in [
            glow::RASTERIZER_DISCARD,
            glow::STENCIL_TEST,
            glow::CULL_FACE,
            glow::POLYGON_OFFSET_FILL,
            glow::SAMPLE_COVERAGE,
            glow::SAMPLE_ALPHA_TO_COVERAGE,
        ] {
            gl.enable(capability);
        }
        gl.sample_coverage(0.25, false);
        gl.polygon_offset(9.0, 9.0);
        gl.cull_face(glow::FRONT);
        gl.depth_range(0.75, 0.25);
        gl.clear_depth(0.5);
        gl.viewport(1, 2, 3, 4);
        gl.color_mask(true, false, true, false);
        gl.enable_draw_buffer(glow::BLEND, 2);
        gl.blend_func_draw_buffer(1, glow::DST_COLOR, glow::ZERO);
        gl.blend_equation(glow::MAX);
        for parameter in
            [glow::PACK_ROW_LENGTH, glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS]
        {
            gl.pixel_store_i32(parameter, 3);
        }
        let buffer = gl.create_buffer().ok();
        gl.bind_buffer(glow::ARRAY_BUFFER, buffer);
        gl.buffer_data_size(glow::ARRAY_BUFFER, 1024, glow::STATIC_DRAW);
        gl.bind_buffer_range(glow::UNIFORM_BUFFER, 0, buffer, 256, 64);
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, 1, buffer);
        gl.bind_buffer(glow::UNIFORM_BUFFER, None);
        for target in [glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER, glow::COPY_READ_BUFFER] {
            gl.bind_buffer(target, buffer);
        }
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        for unit in 0..3 {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
            gl.bind_sampler(unit, gl.create_sampler().ok());
        }
        let clip_control: Option<unsafe extern "system" fn(u32, u32)> =
            std::mem::transmute(host.function(if is_es { c"glClipControlEXT" } else { c"glClipControl" }));
        clip_control.unwrap()(glow::UPPER_LEFT, glow::ZERO_TO_ONE);
    }
}

#[test]
fn e1_drawing_leaves_the_state_of_the_host_as_it_was_and_does_not_depend_on_it() {
    for (baseline, is_es) in [(false, false), (true, false), (true, true)] {
        let frame = frame();
        let options = RendererOptions::default().with_baseline(baseline).with_opengl_es(is_es);
        let mut alone = OpenGlRenderer::headless(&options).unwrap();
        let picture = alone.render(&frame).unwrap();
        let ids = alone.draw_ids(&frame).and_then(|ticket| alone.read_ids(ticket)).unwrap();
        drop(alone);

        let host = Host::new(SIZE.as_ivec2().into(), is_es).unwrap();
        host.fill([0, 0, SIZE.x as i32, SIZE.y as i32], BLUE, 1.0);
        set_hostile_state(&host);
        let before = state(&host.gl);
        let assert_kept = |after: &str| {
            let changed = Vec::from_iter(state(&host.gl).into_iter().filter(|entry| !before.contains(entry)));
            assert!(changed.is_empty(), "after {after}: {changed:x?}");
        };
        let mut renderer = hosted(&host, &options).unwrap();
        assert_kept("starting");
        // SAFETY: the driver refuses the value. Its error must not be taken for Pleach's.
        unsafe { host.gl.depth_func(glow::TRIANGLES) };
        assert!(renderer.render(&frame).unwrap() == picture);
        assert_kept("drawing");
        assert!(renderer.draw_ids(&frame).and_then(|ticket| renderer.read_ids(ticket)).unwrap() == ids);
        assert_kept("ids");
        renderer.show_in(host.framebuffer.0.get(), VIEWPORT).unwrap();
        assert_kept("showing");
        let projection = HostProjection::zero_to_one(directx::perspective(1.0, 1.0, 1.0, 1e5));
        renderer.draw_with_depth(&frame, host.framebuffer.0.get(), VIEWPORT, &projection).unwrap();
        assert_kept("sharing depth");
        assert!(matches!(renderer.show_in(9999, VIEWPORT), Err(RenderError::Driver(_))));
        drop(renderer);
        assert_kept("a failure, and dropping");

        // SAFETY: this is plain state.
        unsafe {
            host.gl.disable(glow::RASTERIZER_DISCARD);
            host.gl.color_mask(true, true, true, true);
            host.gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            [glow::PACK_ROW_LENGTH, glow::PACK_SKIP_PIXELS]
                .into_iter()
                .for_each(|each| host.gl.pixel_store_i32(each, 0));
        }
        host.fill([0, (SIZE.y - BAR) as i32, SIZE.x as i32, BAR as i32], YELLOW, 0.0);
        assert_composed(host.read(), &picture);
    }
}

#[test]
fn a_progressive_frame_depends_on_no_state_that_the_host_gets_back_between_its_parts() {
    let car = pleach::sample::car();
    let mut view = View::new(INNER);
    view.augmentations_mut().add(pleach::Axes::default());
    view.fit_all(&car).unwrap();
    let mut frame = view.frame(&car).unwrap();
    let host = Host::new([8, 8], false).unwrap();
    set_hostile_state(&host);
    let mut renderer = hosted(&host, &RendererOptions::default()).unwrap();
    let whole = renderer.render(&frame).unwrap();

    frame.progression = Some(pleach::frame::Progression::new(3000));
    let calls = std::iter::repeat_with(|| renderer.draw(&frame).unwrap())
        .take_while(|stats| stats.is_unfinished)
        .count();
    assert!(calls > 2 && renderer.read_image().unwrap() == whole);
}

#[test]
fn e1_picking_needs_no_context() {
    let host = Host::new([8, 8], false).unwrap();
    let car = pleach::sample::car();
    let mut view = View::new(INNER);
    view.look_from(StandardView::Front, car.up_axis());
    view.fit_all(&car).unwrap();
    let mut renderer = hosted(&host, &RendererOptions::default()).unwrap();
    renderer.draw(&view.frame(&car).unwrap()).unwrap();

    host.context.make_not_current_in_place().unwrap();
    let wheel = car.find("/Front axle/Right wheel").unwrap();
    let pixel = view.lens().project(car.world_transform(&wheel).unwrap().translation).unwrap().pixel;
    let hit = view.lens().pick(&car, pixel, &PickOptions::default()).unwrap().unwrap();
    assert_eq!(hit.instance.parent(), Some(&wheel));
    assert!(matches!(hosted(&host, &RendererOptions::default()), Err(RenderError::Unavailable(_))));
    host.context.make_current_surfaceless().unwrap();
}

#[test]
fn what_a_host_cannot_have_is_refused() {
    let host = Host::new([8, 8], false).unwrap();
    let validating = RendererOptions::default().with_validation(&ValidationLog::default());
    assert!(hosted(&host, &validating).unwrap_err().to_string().contains("Only the host"));
    assert_eq!(
        hosted(&host, &RendererOptions::default()).unwrap().show_in(0, VIEWPORT),
        Err(RenderError::NothingDrawn)
    );
}

/// The renderer is dropped before the host.
impl DepthHost for (OpenGlRenderer, Host) {
    fn fill(&mut self, [x, y, width, height]: [u32; 4], color: [f32; 3], depth: f32) {
        self.1.fill([x, SIZE.y - y - height, width, height].map(|value| value as i32), color, depth.into());
    }

    fn draw(&mut self, frame: &Frame, projection: DMat4) {
        let (renderer, framebuffer) = (&mut self.0, self.1.framebuffer.0.get());
        let from_minus_one =
            DMat4::from_translation([0.0, 0.0, -1.0].into()) * DMat4::from_scale([1.0, 1.0, 2.0].into());
        renderer
            .draw_with_depth(
                frame,
                framebuffer,
                VIEWPORT,
                &HostProjection::minus_one_to_one(from_minus_one * projection),
            )
            .unwrap();
        renderer.show_in(framebuffer, VIEWPORT).unwrap();
    }

    fn read(&mut self) -> (Vec<u8>, Vec<f32>) {
        let mut bytes = vec![0; SIZE.element_product() as usize * 4];
        let pixels = glow::PixelPackData::Slice(Some(&mut bytes));
        // SAFETY: the slice has four bytes for each pixel. Mesa reads depth in OpenGL ES too.
        unsafe {
            self.1.gl.read_pixels(
                0,
                0,
                SIZE.x as i32,
                SIZE.y as i32,
                glow::DEPTH_COMPONENT,
                glow::UNSIGNED_INT,
                pixels,
            )
        };
        let rows = bytes.rchunks(SIZE.x as usize * 4).flatten().copied().collect();
        (
            self.1.read(),
            floats(rows).into_iter().map(|word| word.to_bits() as f32 / u32::MAX as f32).collect(),
        )
    }
}

#[test]
fn it_shares_depth() {
    for is_es in [false, true] {
        let host = Host::new(SIZE.as_ivec2().into(), is_es).unwrap();
        assert_shares_depth(&mut (hosted(&host, &RendererOptions::default()).unwrap(), host));
    }
}

#[test]
fn k3_a_renderer_with_its_own_context_leaves_the_hosts_current() {
    let host = Host::new([8, 8], false).unwrap();
    for backend in [None, Some(Backend::OpenGl)] {
        let mut renderer =
            pleach::headless_renderer(&RendererOptions::default().with_backend(backend)).unwrap();
        assert!(host.context.is_current());
        renderer.render(&frame()).unwrap();
        assert!(host.context.is_current());
        drop(renderer);
        assert!(host.context.is_current());
    }
}
