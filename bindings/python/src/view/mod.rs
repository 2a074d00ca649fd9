//! The methods of `View`. This file has its size, its camera and its picks.

mod appearance;
mod input;
mod output;
mod tools;

use pleach::glam::UVec2;
use pleach::interop::{Result, SharedView};
use pleach::{Containment, Lens, Occlusion, PickOptions, Region, Scene};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{detached, quick};
use crate::error::{OrRaise, invalid};
use crate::graph::Hit;
use crate::handles::{Callbacks, Document, Instance, Owned, View};
use crate::values::Any;
use crate::values::arrays::{self, pixel as pixel_of, point_array};
use crate::values::names::{all_named, named};
use crate::values::objects::optional_instances;
use crate::values::records::{camera, camera_record};

pub(crate) use input::key_of_qt;
pub(crate) use output::Drawing;
pub(crate) use tools::{Canvas, Context};

/// A square of this side takes 4 GiB.
const MAX_SIDE: i64 = 32_768;

impl View {
    fn call<T>(&self, py: Python<'_>, call: impl FnOnce(&SharedView) -> Result<T>) -> PyResult<T> {
        quick(py, self.shared.document(), || call(&self.shared))
    }

    fn read<T>(&self, py: Python<'_>, read: impl FnOnce(&pleach::View, &Scene) -> Result<T>) -> PyResult<T> {
        self.call(py, |view| view.read(read))
    }

    fn with<T>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut pleach::View, &Scene) -> Result<T>,
    ) -> PyResult<T> {
        self.call(py, |view| view.with(call))
    }

    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&SharedView) -> Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, self.shared.document(), || call(&self.shared))
    }
}

fn size_of([width, height]: [i64; 2]) -> PyResult<UVec2> {
    let is_valid = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    is_valid
        .then(|| UVec2::new(width as u32, height as u32))
        .ok_or_else(|| invalid(format!("a width and a height must be from 1 to {MAX_SIDE}")))
}

fn project(lens: &Lens, point: &Any<'_>) -> PyResult<Option<(f64, f64)>> {
    Ok(lens.project(arrays::point(point, "point")?).map(|own| own.pixel.into()))
}

fn ray<'py>(lens: &Lens, pixel: &Any<'py>) -> PyResult<(Any<'py>, Any<'py>)> {
    let ray = lens.ray(pixel_of(pixel, "pixel")?).or_raise()?;
    Ok((point_array(pixel.py(), ray.origin())?, point_array(pixel.py(), ray.direction())?))
}

#[pymethods]
impl View {
    #[new]
    #[pyo3(signature = (document, size=[800, 600]))]
    fn new(py: Python<'_>, document: Py<Document>, size: [i64; 2]) -> PyResult<Self> {
        let (own, size) = (&document.get().shared, size_of(size)?);
        Ok(Self {
            shared: detached(py, own, || SharedView::new(own, size))?,
            document,
            tools: Callbacks::default(),
            waker: Callbacks::default(),
        })
    }

    /// The document that the view shows.
    #[getter(document)]
    fn get_document(&self, py: Python<'_>) -> Py<Document> {
        self.document.clone_ref(py)
    }

    /// The width and the height in device pixels.
    #[getter]
    fn size(&self, py: Python<'_>) -> PyResult<(u32, u32)> {
        self.read(py, |view, _| Ok(view.size().into()))
    }

    /// Sets the size in device pixels, and how many of those make a logical pixel.
    #[pyo3(signature = (size, scale_factor=1.0))]
    fn resize(&self, py: Python<'_>, size: [i64; 2], scale_factor: f64) -> PyResult<()> {
        let size = size_of(size)?;
        self.call(py, |view| view.resize(size, scale_factor))
    }

    /// The camera.
    #[getter]
    fn camera<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        camera_record(py, self.read(py, |view, _| Ok(view.camera()))?)
    }

    #[setter]
    fn set_camera(&self, py: Python<'_>, value: &Any<'_>) -> PyResult<()> {
        let camera = camera(value)?;
        self.with(py, |view, _| {
            view.set_camera(camera);
            Ok(())
        })
    }

    /// Looks from a side, and fits the whole model. Only "iso" is in perspective.
    fn look_from(&self, py: Python<'_>, side: &str) -> PyResult<()> {
        let side = named(side)?;
        self.detached(py, |view| view.look_from(side))
    }

    /// Fits instances, or else the whole model, into the picture without turning the camera.
    #[pyo3(signature = (instances=None))]
    fn fit(&self, py: Python<'_>, instances: Option<&Any<'_>>) -> PyResult<()> {
        let instances = optional_instances(self, instances)?.unwrap_or_default();
        self.detached(py, |view| view.fit(&instances))
    }

    /// Shows the document's saved view of this name.
    fn restore(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.call(py, |view| view.restore(name))
    }

    /// The pixel of a point in the world, or None if that is behind the camera.
    fn project(&self, py: Python<'_>, point: &Any<'_>) -> PyResult<Option<(f64, f64)>> {
        project(&self.read(py, |view, _| Ok(view.lens().clone()))?, point)
    }

    /// The origin and the direction of the ray through a pixel.
    fn ray<'py>(&self, pixel: &Any<'py>) -> PyResult<(Any<'py>, Any<'py>)> {
        ray(&self.read(pixel.py(), |view, _| Ok(view.lens().clone()))?, pixel)
    }

    /// What the picture shows at a pixel. With "edge" or "vertex" among `subshapes`, one of those near the pixel wins.
    #[pyo3(signature = (pixel, subshapes=None))]
    fn pick(&self, py: Python<'_>, pixel: &Any<'_>, subshapes: Option<&Any<'_>>) -> PyResult<Option<Hit>> {
        let (pixel, options) = (
            pixel_of(pixel, "pixel")?,
            PickOptions::default().with_subshapes(subshapes.map_or(Ok(Vec::new()), all_named)?),
        );
        Ok(self
            .read(py, |view, scene| Ok(view.lens().pick(scene, pixel, &options)?))?
            .map(|hit| Hit::new(py, self, hit)))
    }

    /// The parts in the box between two pixels, or in the polygon of more. `enclosed` takes only those wholly inside, and `through`
    /// also those that others hide.
    #[pyo3(signature = (pixels, *, enclosed=false, through=false))]
    fn pick_region(
        &self,
        py: Python<'_>,
        pixels: &Any<'_>,
        enclosed: bool,
        through: bool,
    ) -> PyResult<Vec<Instance>> {
        let region = match arrays::pixels(pixels, "pixels")?[..] {
            [corner, opposite] => Region::rectangle(corner, opposite),
            ref corners => Region::polygon(corners.iter().copied()),
        };
        let (region, mut options) = (region.or_raise()?, PickOptions::default());
        options.containment = if enclosed { Containment::Enclosed } else { Containment::Touching };
        options.occlusion = if through { Occlusion::Through } else { Occlusion::VisibleOnly };
        let found = self.detached(py, |view| {
            view.read(|view, scene| Ok(view.lens().instances_in(scene, &region, &options)?))
        })?;
        Ok(self.instances_of(py, found))
    }

    /// What is under the pointer.
    #[getter]
    fn hover(&self, py: Python<'_>) -> PyResult<Option<Hit>> {
        Ok(self.read(py, |view, scene| Ok(view.hover(scene).cloned()))?.map(|hit| Hit::new(py, self, hit)))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)?;
        self.waker.traverse(&visit)?;
        self.tools.traverse(&visit)
    }

    fn __clear__(&self) {
        self.tools.remove(|_| true);
        self.waker.remove(|_| true);
    }
}
