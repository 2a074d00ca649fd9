//! Pictures, drawings and windows.

use std::path::PathBuf;

use pleach::interop::{Error, ErrorCode, Result, SharedView, guarded};
use pleach::{DrawingOptions, Frame, RendererOptions};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::appearance::background_of;
use super::size_of;
use crate::callbacks::call_back;
use crate::calls::long;
use crate::error::{OrRaise, invalid};
use crate::handles::View;
use crate::renderer::render;
use crate::values::Any;
use crate::values::arrays::{array, pixel};
use crate::values::names::{choice, optional};

/// A vector drawing, from `View.drawing`.
#[pyclass(frozen, module = "pleach")]
pub(crate) struct Drawing(pleach::Drawing);

impl View {
    /// Tools draw on the caller's thread, since they may use objects that belong to it.
    fn compose<T: Send + 'static>(
        &self,
        py: Python<'_>,
        compose: impl FnOnce(&SharedView) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        if !self.tools.is_empty() {
            return self.detached(py, compose);
        }
        let view = self.shared.clone();
        long(py, Some(self.shared.document()), None, move |_| compose(&view))
    }
}

fn pixels_of<'py>(
    py: Python<'py>,
    frame: Frame,
    path: Option<PathBuf>,
    backend: Option<&str>,
) -> PyResult<Any<'py>> {
    let backend = optional(backend)?;
    let image = long(py, None, None, move |progress| {
        let image = render(frame, backend)?;
        progress.check()?;
        path.map_or(Ok(()), |path| pleach::interop::save_png(&image, &path)).map(|()| image)
    })?;
    array(py, image.pixels().as_flattened(), &[image.size().y as usize, image.size().x as usize, 4])
}

#[pymethods]
impl View {
    /// All that the view shows, with its overlays, as h×w×4 sRGB bytes. It needs no display. `path` also writes a PNG file.
    #[pyo3(signature = (path=None, *, backend=None))]
    fn screenshot<'py>(
        &self,
        py: Python<'py>,
        path: Option<PathBuf>,
        backend: Option<&str>,
    ) -> PyResult<Any<'py>> {
        pixels_of(
            py,
            self.compose(py, |view| view.with(|view, scene| Ok(view.complete_frame(scene)?)))?,
            path,
            backend,
        )
    }

    /// A picture for a report, of any size and without the grid, gizmos or the highlight, as h×w×4 sRGB bytes.
    #[pyo3(signature = (path=None, *, size=None, background=None, backend=None))]
    fn picture<'py>(
        &self,
        py: Python<'py>,
        path: Option<PathBuf>,
        size: Option<[i64; 2]>,
        background: Option<&Any<'_>>,
        backend: Option<&str>,
    ) -> PyResult<Any<'py>> {
        let (size, background) = (size.map(size_of).transpose()?, background.map(background_of).transpose()?);
        let frame = self.compose(py, move |view| {
            view.with(|view, scene| {
                Ok(view.picture(
                    scene,
                    size.unwrap_or(view.size()),
                    background.unwrap_or(view.background()),
                )?)
            })
        })?;
        pixels_of(py, frame, path, backend)
    }

    /// A vector drawing along the view's line of sight.
    ///
    /// `paper` is a name from "A4" to "A0", "Letter" or "Tabloid", or a size in millimetres. `scale` is by default the largest round
    /// one that fits.
    #[pyo3(signature = (*, paper=None, scale=None, title="", hidden_lines=true, parts_list=false))]
    fn drawing(
        &self,
        py: Python<'_>,
        paper: Option<&Any<'_>>,
        scale: Option<f64>,
        title: &str,
        hidden_lines: bool,
        parts_list: bool,
    ) -> PyResult<Drawing> {
        let mut options = DrawingOptions::default()
            .with_scale(scale)
            .with_title(title)
            .with_hidden_lines(hidden_lines)
            .with_parts_list(parts_list);
        if let Some(paper) = paper {
            options.paper = match paper.extract::<&str>() {
                Ok(name) => {
                    choice("the paper", &DrawingOptions::PAPERS.map(|(size, name)| (name, size)), name)?
                        .into()
                }
                Err(_) => pixel(paper, "paper")?,
            };
        }
        self.compose(py, move |view| view.with(|view, scene| Ok(view.drawing(scene, &options)?))).map(Drawing)
    }

    /// Shows the view in a window, and returns when that is closed. Other threads can use the document meanwhile.
    #[pyo3(signature = (title="Pleach", *, backend=None))]
    fn show(&self, py: Python<'_>, title: &str, backend: Option<&str>) -> PyResult<()> {
        let threading = py.import("threading")?;
        if !threading.call_method0("current_thread")?.is(&threading.call_method0("main_thread")?) {
            return Err(Error::new(ErrorCode::Unavailable, "only the main thread can open a window"))
                .or_raise();
        }
        let options = RendererOptions::default().with_backend(optional(backend)?);
        py.detach(|| self.shared.show(title, options, || call_back(|py| py.check_signals()))).or_raise()
    }
}

#[pymethods]
impl Drawing {
    /// A length on the page, divided by that in the model.
    #[getter]
    fn scale(&self) -> f64 {
        self.0.scale()
    }

    /// The text of an SVG file.
    fn to_svg(&self) -> String {
        self.0.to_svg()
    }

    /// The bytes of a PDF file.
    fn to_pdf<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &py.detach(|| guarded(|| Ok(self.0.to_pdf()?))).or_raise()?))
    }

    /// Writes a .svg or a .pdf file.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let bytes = match path.extension().map(|own| own.to_ascii_lowercase()) {
            Some(own) if own == "svg" => self.to_svg().into_bytes(),
            Some(own) if own == "pdf" => self.to_pdf(py)?.as_bytes().to_vec(),
            _ => return Err(invalid("the name of a drawing must end in .svg or .pdf")),
        };
        std::fs::write(&path, bytes).map_err(|error| Error::unwritable(&path, &error)).or_raise()
    }

    fn _repr_svg_(&self) -> String {
        self.to_svg()
    }
}
