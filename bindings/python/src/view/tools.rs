//! Tools that are written in Python.

use std::sync::{Arc, Weak};

use pleach::glam::DVec2;
use pleach::interop::{self, Error, ErrorCode, Result, guarded};
use pleach::{Modifiers, Response, Signal, Source};
use pyo3::prelude::*;
use pyo3::types::PyFrozenSet;
use pyo3::{PyTraverseError, PyVisit};

use super::{project, ray};
use crate::callbacks::call_back;
use crate::calls::quick;
use crate::error::OrRaise;
use crate::graph::Hit;
use crate::handles::{Document, Instance, Mesh, Owned, View};
use crate::values::Any;
use crate::values::arrays::{self, color as color_of, matrix_array, pixel as pixel_of};
use crate::values::names::Named;
use crate::values::objects::{self, wrong_type};
use crate::values::records::{self, camera_record, changes_record, record};

/// What `Tool.draw` draws on. It can be used only until that call returns.
///
/// Pixels are logical ones from the top left, and points are in the world.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Canvas {
    document: Py<Document>,
    inner: interop::Canvas,
}

/// What `Tool.handle` knows of its view. It can be used only until that call returns.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Context {
    document: Py<Document>,
    inner: interop::ToolContext,
}

struct PythonTool {
    tool: Weak<Py<PyAny>>,
    /// A weak reference, since the garbage collector cannot see into a view.
    document: Py<PyAny>,
}

impl PythonTool {
    fn call<T: Default>(&self, call: impl FnOnce(&Any<'_>, Py<Document>) -> PyResult<T>) -> Result<T> {
        call_back(|py| match self.tool.upgrade() {
            Some(tool) => call(tool.bind(py), self.document.call0(py)?.extract(py)?),
            None => Ok(T::default()),
        })
    }
}

impl interop::Tool for PythonTool {
    fn draw(&mut self, canvas: &interop::Canvas) -> Result<()> {
        self.call(|tool, document| {
            tool.call_method1("draw", (Canvas { document, inner: canvas.clone() },)).map(drop)
        })
    }

    fn handle(&mut self, signal: &Signal, context: &interop::ToolContext) -> Result<Response> {
        let (kind, source, value) = match signal {
            Signal::Move { .. } => ("move", None, 0.0),
            Signal::Leave => ("leave", None, 0.0),
            Signal::Press(press) => ("press", Some(press.source), press.value),
            Signal::Release(source) => ("release", Some(*source), 0.0),
            Signal::Cancel => ("cancel", None, 0.0),
            _ => return Ok(Response::Pass),
        };
        let source = source.map(|source| match source {
            Source::Button(button) => button.name(),
            Source::Key(key) => key.code(),
            Source::Wheel => "wheel",
            _ => "other",
        });
        let (pixel, held) = (context.pointer()?.map(<(f64, f64)>::from), context.modifiers()?);
        let is_claimed = self.call(|tool, document| {
            let modifiers = PyFrozenSet::new(
                tool.py(),
                Modifiers::NAMES.iter().filter(|(_, own)| held.contains(*own)).map(|(name, _)| name),
            )?;
            let signal = record(tool.py(), "Signal", (kind, source, pixel, value, modifiers))?;
            tool.call_method1("handle", (signal, Context { document, inner: context.clone() }))?.is_truthy()
        })?;
        Ok(Response::claim_if(is_claimed))
    }
}

#[pymethods]
impl View {
    /// Adds a `Tool`, which draws over the built-in overlays and gets input before them.
    fn add_tool(&self, py: Python<'_>, tool: Any<'_>) -> PyResult<()> {
        if !tool.is_instance(&py.import("pleach._tool")?.getattr("Tool")?)? {
            return Err(wrong_type(&tool, "a Tool"));
        }
        let document = pyo3::types::PyWeakrefReference::new(self.document.bind(py))?.into_any().unbind();
        self.tools
            .add(tool.unbind(), |tool| self.call(py, |view| view.add_tool(PythonTool { tool, document })))
            .map(drop)
    }

    /// Cancels any drag, and removes a tool.
    fn remove_tool(&self, py: Python<'_>, tool: &Any<'_>) -> PyResult<()> {
        let id = self
            .tools
            .id_of(tool)
            .ok_or_else(|| Error::new(ErrorCode::NotFound, "the view has no such tool"))
            .or_raise()?;
        let outcome = self.call(py, |view| Ok(view.remove_tool(id)))?;
        // Only a callback's own call leaves the tool in its view.
        if !outcome.as_ref().is_err_and(|error| error.code() == ErrorCode::Reentered) {
            self.tools.remove(|own| own == id);
        }
        outcome.or_raise()
    }

    /// Asks for a frame, because a tool would now draw something else.
    fn request_frame(&self, py: Python<'_>) -> PyResult<()> {
        self.call(py, |view| view.request_frame())
    }
}

#[pymethods]
impl Canvas {
    /// The document, which can be read here and not changed.
    #[getter(document)]
    fn get_document(&self, py: Python<'_>) -> PyResult<Py<Document>> {
        self.inner.lens().or_raise().map(|_| self.document.clone_ref(py))
    }

    /// The width and the height of the picture.
    #[getter]
    fn size(&self) -> PyResult<(f64, f64)> {
        Ok(self.inner.lens().or_raise()?.picture()[1].into())
    }

    /// What is under the pointer.
    #[getter]
    fn hover(&self, py: Python<'_>) -> PyResult<Option<Hit>> {
        Ok(self.inner.hover().or_raise()?.map(|hit| Hit::new(py, &self.document, hit)))
    }

    /// The changes to the document since the tool last drew.
    #[getter]
    fn changes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        changes_record(py, &self.inner.changes().or_raise()?)
    }

    /// The pixel of a point, or None if that is behind the camera.
    fn project(&self, point: &Any<'_>) -> PyResult<Option<(f64, f64)>> {
        project(&*self.inner.lens().or_raise()?, point)
    }

    /// Where the view shows an instance, which it may have exploded or displaced.
    fn world_transform<'py>(&self, py: Python<'py>, instance: &Instance) -> PyResult<Any<'py>> {
        let instance = &self.document.own(instance)?.inner;
        matrix_array(py, quick(py, self.inner.document(), || self.inner.world_transform(instance))?)
    }

    /// Draws a line through n×2 pixels.
    #[pyo3(signature = (pixels, color, width=1.5))]
    fn line(&self, pixels: &Any<'_>, color: &Any<'_>, width: f32) -> PyResult<()> {
        self.inner.line(arrays::pixels(pixels, "pixels")?, color_of(color, "color")?, width).or_raise()
    }

    /// Fills a convex polygon of n×2 pixels.
    fn polygon(&self, pixels: &Any<'_>, color: &Any<'_>) -> PyResult<()> {
        self.inner.polygon(arrays::pixels(pixels, "pixels")?, color_of(color, "color")?).or_raise()
    }

    /// Draws a circle around a pixel with a line of this width, or else fills it.
    #[pyo3(signature = (center, radius, color, width=None))]
    fn circle(&self, center: &Any<'_>, radius: f64, color: &Any<'_>, width: Option<f32>) -> PyResult<()> {
        self.inner.circle(pixel_of(center, "center")?, radius, color_of(color, "color")?, width).or_raise()
    }

    /// Writes text. `align` is its point that lies at the pixel, from (0, 0) at its top left to (1, 1).
    #[pyo3(signature = (text, pixel, color=None, *, size=None, align=(0.0, 0.0)))]
    fn text(
        &self,
        text: String,
        pixel: &Any<'_>,
        color: Option<&Any<'_>>,
        size: Option<f32>,
        align: (f64, f64),
    ) -> PyResult<()> {
        let color = color.map(|own| color_of(own, "color")).transpose()?;
        self.inner.text(text, pixel_of(pixel, "pixel")?, DVec2::from(align), color, size).or_raise()
    }

    /// Draws a line through n×3 points, in the scene or on top of it.
    #[pyo3(signature = (points, color, width=1.5, *, on_top=false))]
    fn polyline(&self, points: &Any<'_>, color: &Any<'_>, width: f32, on_top: bool) -> PyResult<()> {
        let (points, color) = (arrays::points(points, "points")?, color_of(color, "color")?);
        guarded(|| self.inner.polyline(&points, color, width, on_top)).or_raise()
    }

    /// Draws a mesh with a `Material` or a colour, in the scene or on top of it.
    #[pyo3(signature = (mesh, material, transform=None, *, on_top=false))]
    fn mesh(
        &self,
        mesh: &Mesh,
        material: &Any<'_>,
        transform: Option<&Any<'_>>,
        on_top: bool,
    ) -> PyResult<()> {
        let (material, transform) =
            (records::material(material)?, arrays::transform(transform, "transform")?);
        guarded(|| self.inner.mesh(Arc::clone(&mesh.0), material, transform, on_top)).or_raise()
    }

    /// Outlines instances, as the highlight does.
    fn outline(&self, py: Python<'_>, instances: &Any<'_>, color: &Any<'_>) -> PyResult<()> {
        let (instances, color) = (objects::instances(&self.document, instances)?, color_of(color, "color")?);
        quick(py, self.inner.document(), || self.inner.outline(&instances, color))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}

#[pymethods]
impl Context {
    /// The document, which can be changed here. A transaction may stay open from a press to its release.
    #[getter(document)]
    fn get_document(&self, py: Python<'_>) -> PyResult<Py<Document>> {
        self.inner.lens().or_raise().map(|_| self.document.clone_ref(py))
    }

    /// The view's camera. A new one takes effect when the call returns.
    #[getter]
    fn camera<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        camera_record(py, self.inner.lens().or_raise()?.camera())
    }

    #[setter]
    fn set_camera(&self, value: &Any<'_>) -> PyResult<()> {
        self.inner.set_camera(records::camera(value)?).or_raise()
    }

    /// What a click at a pixel would hit.
    fn pick(&self, py: Python<'_>, pixel: &Any<'_>) -> PyResult<Option<Hit>> {
        let pixel = pixel_of(pixel, "pixel")?;
        Ok(quick(py, self.inner.document(), || self.inner.pick(pixel))?
            .map(|hit| Hit::new(py, &self.document, hit)))
    }

    /// The pixel of a point, or None if that is behind the camera.
    fn project(&self, point: &Any<'_>) -> PyResult<Option<(f64, f64)>> {
        project(&*self.inner.lens().or_raise()?, point)
    }

    /// The origin and the direction of the ray through a pixel.
    fn ray<'py>(&self, pixel: &Any<'py>) -> PyResult<(Any<'py>, Any<'py>)> {
        ray(&*self.inner.lens().or_raise()?, pixel)
    }

    /// Asks for a frame, because the tool would now draw something else. Claiming a signal does so too.
    fn request_frame(&self) -> PyResult<()> {
        self.inner.request_frame().or_raise()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}
