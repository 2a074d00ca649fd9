//! A view on a canvas.

mod calls;
mod input;
mod outline;

use pleach::glam::UVec2;
use pleach::interop::{Error, ErrorCode, Named, Result, SharedDocument, SharedView};
use pleach::{Camera, Color, DeviceTime, Event, Renderer, RendererOptions, WebGlRenderer};
use web_sys::WebGl2RenderingContext;
use web_time::Instant;

pub(crate) use calls::ViewCall;
use outline::Outline;

use crate::wire::{Json, json, reading, vector};

pub(crate) struct WebView {
    shared: SharedView,
    renderer: Option<WebGlRenderer>,
    outline: Outline,
    /// The camera that showed the whole model at first. While the view has it, a new size fits the model again.
    home: Camera,
    /// Whether a call or some input may have changed the state that the page was told.
    is_state_stale: bool,
    told: Json,
}

impl WebView {
    pub(crate) fn new(document: &SharedDocument, size: UVec2) -> Result<Self> {
        let shared = SharedView::new(document, size)?;
        input::set_mouse(&shared, "default")?;
        let (home, outline) = shared.read(|view, scene| Ok((view.camera(), Outline::new(scene))))?;
        Ok(Self { shared, renderer: None, outline, home, is_state_stale: true, told: Json::Null })
    }

    pub(crate) fn shared(&self) -> &SharedView {
        &self.shared
    }

    pub(crate) fn close(self) -> Result<()> {
        self.shared.push(Event::FocusLost)?;
        self.shared.tick()
    }

    pub(crate) fn set_context(&mut self, context: Option<WebGl2RenderingContext>) -> Result<()> {
        self.renderer = None;
        self.renderer =
            context.map(|own| WebGlRenderer::new(own, &RendererOptions::default())).transpose()?;
        self.shared.request_frame()
    }

    /// Without a renderer a view would ask for ticks for good, since it waits for a frame.
    pub(crate) fn needs_step(&self) -> Result<bool> {
        self.shared.read(|view, scene| {
            Ok(self.renderer.is_some() && (view.needs_tick(scene) || view.needs_frame(scene)))
        })
    }

    pub(crate) fn step(&mut self) -> Result<Option<Json>> {
        let start = Instant::now();
        let revision = |view: &SharedView| view.read(|_, scene| Ok(scene.revision()));
        let before = revision(&self.shared)?;
        self.shared.tick()?;
        self.is_state_stale |= before != revision(&self.shared)?;
        let (needs_frame, size) =
            self.shared.read(|view, scene| Ok((view.needs_frame(scene), view.size())))?;
        let Some(renderer) = self.renderer.as_mut().filter(|_| needs_frame) else { return Ok(None) };
        let mut drawn = None;
        self.shared.draw(|frame| {
            let drawing = Instant::now();
            let mut stats = renderer.draw(frame)?;
            renderer.present(size)?;
            drawn = Some((stats, start.elapsed()));
            renderer.wait()?;
            // WebGL has no timer. A view that took its own culling for a slow device would cull even more.
            stats.device_time = Some(DeviceTime { number: stats.number, time: drawing.elapsed() });
            Ok(stats)
        })?;
        Ok(drawn.map(|(stats, cpu_time)| {
            json!({
                "cpuTime": cpu_time.as_secs_f64() * 1e3,
                "time": start.elapsed().as_secs_f64() * 1e3,
                "draws": stats.draws,
                "triangles": stats.triangles,
            })
        }))
    }

    /// The state that the package gives without a call, if it has changed. A drag is told when it ends.
    pub(crate) fn news(&mut self) -> Result<Option<Json>> {
        let is_dragging = self.shared.read(|view, _| Ok(view.input().buttons().held().len() > 0))?;
        if is_dragging || !std::mem::take(&mut self.is_state_stale) {
            return Ok(None);
        }
        let (overlays, sections, measurements) =
            (self.shared.overlays()?, self.shared.sections()?, self.shared.measurements()?);
        let state = self.shared.read(|view, scene| {
            let appearance = view.appearance();
            let plane = |own: &pleach::Plane| json!({ "point": vector(own.point()), "normal": vector(own.normal()) });
            Ok(json!({
                "mode": view.display().mode.name(),
                "overlays": Json::from_iter(overlays.into_iter().map(Named::name)),
                "sections": Json::from_iter(sections.iter().map(plane)),
                "measurements": Json::from_iter(measurements.iter().map(|own| reading(own, scene.unit()))),
                "explosion": appearance.explosion().map_or(0.0, |(_, amount)| amount),
                "hidesAny": !appearance.hidden().is_empty() || appearance.isolated().or(appearance.unghosted()).is_some(),
            }))
        })?;
        Ok((std::mem::replace(&mut self.told, state) != self.told).then(|| self.told.clone()))
    }

    fn resize(&mut self, size: UVec2, scale_factor: f64) -> Result<()> {
        self.shared.resize(size, scale_factor)?;
        self.shared.with(|view, scene| {
            if view.camera() == self.home && size.min_element() > 0 {
                view.fit_all(scene)?;
                self.home = view.camera();
            }
            Ok(())
        })?;
        // The canvas is cleared even if its size stays.
        self.shared.request_frame()
    }

    /// A PNG file of the model, without the handles and the view cube.
    fn picture(&mut self, size: Option<UVec2>, background: Option<Color>) -> Result<Vec<u8>> {
        let lost = || Error::new(ErrorCode::DeviceLost, "the view has lost its WebGL context");
        let renderer = self.renderer.as_mut().ok_or_else(lost)?;
        let frame = self.shared.with(|view, scene| {
            Ok(view.picture(scene, size.unwrap_or(view.size()), background.unwrap_or(view.background()))?)
        })?;
        self.shared.request_frame()?;
        renderer.draw(&frame)?;
        let mut bytes = Vec::new();
        renderer.read_image()?.write_png(&mut bytes).map_err(|error| Error::new(ErrorCode::Io, error))?;
        Ok(bytes)
    }
}
