//! How a view shows its document. None of this changes the document.

use pleach::interop::{Overlay, Result};
use pleach::{Anchor, Appearance, Coloring, Exposure, Label, Plane, Scene, Theme};
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyMapping};

use crate::error::{OrRaise, invalid};
use crate::graph::Clash;
use crate::handles::{Owned, View};
use crate::values::Any;
use crate::values::arrays::{color, color_tuple, point, point_array, transform};
use crate::values::names::{Named, all_named, named};
use crate::values::objects::{self, element, followed, followed_element, optional_instances, wrong_type};

impl View {
    fn restyle(
        &self,
        py: Python<'_>,
        change: impl FnOnce(Appearance, &Scene) -> Result<Appearance> + Send,
    ) -> PyResult<()> {
        self.detached(py, |view| view.change_appearance(change))
    }

    fn by_instance<T>(
        &self,
        values: &Bound<'_, PyMapping>,
        convert: impl Fn(&Any<'_>) -> PyResult<T>,
    ) -> PyResult<Vec<(pleach::Instance, T)>> {
        let entry = |entry: Any<'_>| {
            let (instance, value): (Any<'_>, Any<'_>) = entry.extract()?;
            let instance = objects::instance(self, &instance)?;
            Ok((
                self.document.get().scene(entry.py(), |scene| Ok(scene.follow(&instance)?))?,
                convert(&value)?,
            ))
        };
        values.items()?.iter().map(entry).collect()
    }
}

/// A colour, or the name of a theme.
pub(super) fn background_of(value: &Any<'_>) -> PyResult<pleach::Color> {
    match value.extract::<&str>() {
        Ok("dark") => Ok(Theme::Dark.background()),
        Ok("light") => Ok(Theme::Light.background()),
        _ => color(value, "background"),
    }
}

#[pymethods]
impl View {
    /// The display mode.
    #[getter]
    fn mode(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.read(py, |view, _| Ok(view.display().mode.name()))
    }

    #[setter]
    fn set_mode(&self, py: Python<'_>, value: &str) -> PyResult<()> {
        let mode = named(value)?;
        self.call(py, |view| view.change_display(|display| display.mode = mode))
    }

    /// Whether the document's light nodes light the model, in place of the view's own lights.
    #[getter]
    fn scene_lights(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |view, _| Ok(view.display().scene_lights.is_some()))
    }

    #[setter]
    fn set_scene_lights(&self, py: Python<'_>, value: bool) -> PyResult<()> {
        self.call(py, |view| {
            view.change_display(|display| display.scene_lights = value.then_some(Exposure::Automatic))
        })
    }

    /// The colour of the background. It can also be set to the theme "dark" or "light".
    #[getter]
    fn background(&self, py: Python<'_>) -> PyResult<(f32, f32, f32, f32)> {
        self.read(py, |view, _| Ok(color_tuple(view.background())))
    }

    #[setter]
    fn set_background(&self, py: Python<'_>, value: &Any<'_>) -> PyResult<()> {
        let color = background_of(value)?;
        self.with(py, |view, _| Ok(view.set_background(color)?))
    }

    /// The built-in overlays that are shown. Change them as in `view.overlays |= {"balloons"}`.
    #[getter]
    fn overlays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyFrozenSet>> {
        PyFrozenSet::new(py, self.call(py, |view| view.overlays())?.into_iter().map(Named::name))
    }

    #[setter]
    fn set_overlays(&self, py: Python<'_>, value: &Any<'_>) -> PyResult<()> {
        let shown: Vec<Overlay> = all_named(value)?;
        self.call(py, |view| {
            Overlay::NAMES.iter().try_for_each(|(_, own)| view.show_overlay(*own, shown.contains(own)))
        })
    }

    /// Hides these instances in this view, in place of any others.
    fn hide(&self, py: Python<'_>, instances: &Any<'_>) -> PyResult<()> {
        let all = objects::instances(self, instances)?;
        self.restyle(py, |own, scene| Ok(own.hiding(followed(scene, &all)?)))
    }

    /// Shows only these instances, or with `ghost` draws the rest faintly. None ends that.
    #[pyo3(signature = (instances, *, ghost=false))]
    fn isolate(&self, py: Python<'_>, instances: Option<&Any<'_>>, ghost: bool) -> PyResult<()> {
        let all = optional_instances(self, instances)?;
        self.detached(py, |view| view.isolate(all.as_deref(), ghost))
    }

    /// Gives instances a colour in this view, in place of any others.
    fn set_colors(&self, py: Python<'_>, colors: &Bound<'_, PyMapping>) -> PyResult<()> {
        let colors = self.by_instance(colors, |own| color(own, "a colour"))?;
        let opacities = Vec::from_iter(
            colors.iter().filter(|(_, own)| own.a < 1.0).map(|(instance, own)| (instance.clone(), own.a)),
        );
        let colors = colors.into_iter().map(|(instance, own)| (instance, own.with_alpha(1.0)));
        self.restyle(py, |own, _| Ok(own.with_colors(colors).with_opacities(opacities)))
    }

    /// Colours parts by the value of an attribute. None ends that.
    fn color_by(&self, py: Python<'_>, key: Option<&str>) -> PyResult<()> {
        self.restyle(py, |own, _| Ok(own.colored(key.map(Coloring::by))))
    }

    /// Moves instances in this view, by transforms in the world, in place of any others.
    fn displace(&self, py: Python<'_>, transforms: &Bound<'_, PyMapping>) -> PyResult<()> {
        let transforms = self.by_instance(transforms, |own| transform(Some(own), "a transform"))?;
        self.restyle(py, |own, _| Ok(own.displacing(transforms)))
    }

    /// Takes the assembly apart, from 0, assembled, to 1, fully apart.
    #[pyo3(signature = (amount=1.0))]
    fn explode(&self, py: Python<'_>, amount: f64) -> PyResult<()> {
        self.detached(py, |view| view.explode(amount))
    }

    /// Ends all hiding, isolating, colouring, displacing and exploding.
    fn reset_appearance(&self, py: Python<'_>) -> PyResult<()> {
        self.restyle(py, |_, _| Ok(Appearance::default()))
    }

    /// The point and the normal of each section plane, where the user may have dragged it.
    #[getter]
    fn sections<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Any<'py>, Any<'py>)>> {
        let planes = self.call(py, |view| view.sections())?;
        planes
            .iter()
            .map(|plane| Ok((point_array(py, plane.point())?, point_array(py, plane.normal())?)))
            .collect()
    }

    /// Cuts the model with up to six planes, each a point and a normal. A plane keeps the side to which its normal points.
    #[pyo3(signature = (planes, *, handles=true))]
    fn set_sections(&self, py: Python<'_>, planes: &Any<'_>, handles: bool) -> PyResult<()> {
        let plane = |own: PyResult<Any<'_>>| {
            let [at, normal]: [Any<'_>; 2] =
                own?.extract().map_err(|_| invalid("each plane must be a point and a normal"))?;
            Plane::new(point(&at, "the point of a plane")?, point(&normal, "the normal of a plane")?)
                .or_raise()
        };
        let planes = planes.try_iter()?.map(plane).collect::<PyResult<Vec<_>>>()?;
        self.call(py, |view| view.set_sections(&planes, handles))
    }

    /// Labels instances or subshapes with texts, in place of any others.
    fn set_labels(&self, py: Python<'_>, labels: &Bound<'_, PyMapping>) -> PyResult<()> {
        let label = |entry: Any<'_>| {
            let (on, text): (Any<'_>, String) = entry.extract()?;
            let on = element(self, &on)?;
            self.document.get().scene(py, |scene| {
                Ok(Label::new(
                    Anchor::in_middle(scene, followed_element(scene, &on)?.instance, on.subshape)?,
                    text,
                ))
            })
        };
        let labels = labels.items()?.iter().map(label).collect::<PyResult<_>>()?;
        self.call(py, |view| view.set_labels(labels))
    }

    /// Marks clashes on the model, in place of any others.
    fn mark_clashes(&self, py: Python<'_>, clashes: &Any<'_>) -> PyResult<()> {
        let clashes = objects::one_or_many(clashes, |own| {
            let clash = own.cast::<Clash>().map_err(|_| wrong_type(own, "a Clash"))?.get();
            self.own(&clash.document).map(|_| clash.inner.clone())
        })?;
        self.call(py, |view| view.mark_clashes(clashes))
    }
}
