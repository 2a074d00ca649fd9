//! Names, looks, attributes, annotations and saved views.

use pleach::interop::{Error, ErrorCode, Result, dimension_of, note_on, save_view, saved_view_named};
use pleach::{Annotation, AnnotationId, NodeId, Scene, Target};
use pyo3::prelude::*;

use super::Edit;
use crate::calls::quick;
use crate::handles::{Link, Owned, View};
use crate::values::Any;
use crate::values::arrays::point;
use crate::values::attributes::value_of;
use crate::values::names::{named, optional};
use crate::values::objects::{element, holder, one_or_many, wrong_type};
use crate::values::records::{material, optional_material};

impl Edit {
    fn for_targets(
        &self,
        targets: &Any<'_>,
        change: impl FnOnce(&mut pleach::Edit<'_>, Vec<Target>) -> Result<()> + Send,
    ) -> PyResult<()> {
        let holders = one_or_many(targets, |own| holder(self, own))?;
        self.edit(targets.py(), |edit| {
            change(edit, holders.iter().map(|own| own.target(edit)).collect::<Result<_>>()?)
        })
    }

    fn link_ids(&self, links: &Any<'_>) -> PyResult<Vec<pleach::LinkId>> {
        one_or_many(links, |link| {
            Ok(self.own(link.cast::<Link>().map_err(|_| wrong_type(link, "a Link"))?.get())?.id)
        })
    }

    fn annotate(
        &self,
        py: Python<'_>,
        make: impl FnOnce(&Scene) -> Result<Annotation> + Send,
    ) -> PyResult<(u64, u64)> {
        let id = self.edit(py, |edit| Ok(edit.add_annotation(edit.root(), &make(edit)?)?))?;
        Ok((id.owner().to_u64(), id.number()))
    }
}

#[pymethods]
impl Edit {
    /// Renames a node, a link or an instance. An instance is renamed by its link, with this scope.
    #[pyo3(signature = (target, name, *, scope="this_instance"))]
    fn rename(&self, py: Python<'_>, target: &Any<'_>, name: &str, scope: &str) -> PyResult<()> {
        let (target, scope) = (holder(self, target)?, named(scope)?);
        self.edit(py, |edit| match target.target(edit)? {
            Target::Node(id) => Ok(edit.rename_node(id, name)?),
            Target::Link(id) => Ok(edit.rename_link(id, name)?),
            Target::Instance(instance) => Ok(edit.rename(&instance, name, scope)?),
            _ => Err(Error::invalid("only a node, a link or an instance has a name")),
        })
    }

    /// Shows or hides instances, or all uses of nodes or links.
    fn set_visible(&self, targets: &Any<'_>, visible: bool) -> PyResult<()> {
        self.for_targets(targets, |edit, targets| Ok(edit.set_visible(targets, visible)?))
    }

    /// Shows all that is hidden.
    fn show_all(&self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, |edit| Ok(edit.show_all()?))
    }

    /// Sets whether picks can hit instances, nodes or links.
    fn set_pickable(&self, targets: &Any<'_>, pickable: bool) -> PyResult<()> {
        self.for_targets(targets, |edit, targets| Ok(edit.set_pickable(targets, pickable)?))
    }

    /// Gives a `Material` or a colour to instances, nodes, links or faces. None takes it away again.
    ///
    /// A face gets it in all uses of its part.
    fn set_material(&self, targets: &Any<'_>, material: Option<&Any<'_>>) -> PyResult<()> {
        let material = optional_material(material)?;
        self.for_targets(targets, |edit, targets| {
            let id = material.map(|own| edit.find_or_add_material(own)).transpose()?;
            Ok(edit.assign_material(targets, id)?)
        })
    }

    /// Replaces a material wherever it is used.
    fn replace_material(&self, py: Python<'_>, old: &Any<'_>, new: &Any<'_>) -> PyResult<()> {
        let (old, new) = (material(old)?, material(new)?);
        // A colour is rounded on its way through Python, which does not see all that decides about blending.
        let key = |own: &pleach::Material| {
            let texture = own.texture.as_ref().map(|texture| texture.stamp());
            (
                own.name.clone(),
                [own.color, own.emissive].map(pleach::Color::to_srgb8),
                own.metallic,
                own.roughness,
                texture,
            )
        };
        self.edit(py, |edit| {
            let ids =
                Vec::from_iter(edit.materials().filter(|(_, own)| key(own) == key(&old)).map(|(id, _)| id));
            if ids.is_empty() {
                return Err(Error::new(ErrorCode::NotFound, "the document has no such material"));
            }
            ids.into_iter().try_for_each(|id| Ok(edit.replace_material(id, new.clone())?))
        })
    }

    /// Sets the role of links. Only "model" links are counted, measured and exported.
    fn set_role(&self, py: Python<'_>, links: &Any<'_>, role: &str) -> PyResult<()> {
        let (links, role) = (self.link_ids(links)?, named(role)?);
        self.edit(py, |edit| Ok(edit.set_role(links, role)?))
    }

    /// Sets the layers of links, as a bit for each of 64.
    fn set_layers(&self, py: Python<'_>, links: &Any<'_>, layers: u64) -> PyResult<()> {
        let links = self.link_ids(links)?;
        self.edit(py, |edit| Ok(edit.set_layers(links, layers)?))
    }

    /// Stores a value under a key such as "acme:thread", on the document or on instances, nodes, links or subshapes.
    ///
    /// A value is None, a number, text, bytes, a list or a dict of those, or a node, an instance or a subshape of this document.
    fn set_attribute(&self, targets: &Any<'_>, key: &str, value: &Any<'_>) -> PyResult<()> {
        let value = value_of(self, value, 0)?;
        self.for_targets(targets, |edit, targets| {
            targets.into_iter().try_for_each(|own| Ok(edit.set_attribute(own, key, value.clone())?))
        })
    }

    /// Removes an attribute, where there is one.
    fn remove_attribute(&self, targets: &Any<'_>, key: &str) -> PyResult<()> {
        self.for_targets(targets, |edit, targets| {
            targets.into_iter().try_for_each(|own| Ok(edit.remove_attribute(own, key)?))
        })
    }

    /// Corrects what the document's numbers measure. The numbers stay.
    fn set_unit(&self, py: Python<'_>, unit: Option<&str>) -> PyResult<()> {
        let unit: Option<pleach::Unit> = optional(unit)?;
        self.edit(py, |edit| Ok(edit.set_unit(unit)?))
    }

    /// Corrects which axis points up. The coordinates stay.
    fn set_up(&self, py: Python<'_>, up: &str) -> PyResult<()> {
        let up = named(up)?;
        self.edit(py, |edit| Ok(edit.set_up_axis(up)?))
    }

    /// Adds the dimension that an engineer would draw for one subshape, or between two. Returns its id.
    #[pyo3(signature = (first, second=None))]
    fn add_dimension(
        &self,
        py: Python<'_>,
        first: &Any<'_>,
        second: Option<&Any<'_>>,
    ) -> PyResult<(u64, u64)> {
        let elements =
            [first].into_iter().chain(second).map(|own| element(self, own)).collect::<PyResult<Vec<_>>>()?;
        self.annotate(py, |scene| dimension_of(scene, &elements))
    }

    /// Adds a text with a leader to an instance or a subshape, or to a point of it in the world. Returns its id.
    #[pyo3(signature = (text, on, at=None))]
    fn add_note(
        &self,
        py: Python<'_>,
        text: &str,
        on: &Any<'_>,
        at: Option<&Any<'_>>,
    ) -> PyResult<(u64, u64)> {
        let (on, at) = (element(self, on)?, at.map(|own| point(own, "at")).transpose()?);
        self.annotate(py, |scene| note_on(scene, text, &on, at))
    }

    /// Removes the annotation with this id.
    fn remove_annotation(&self, py: Python<'_>, id: (u64, u64)) -> PyResult<()> {
        let owner = NodeId::from_u64(id.0).ok_or_else(|| Error::new(ErrorCode::NotFound, "no id is 0"));
        self.edit(py, |edit| Ok(edit.remove_annotation(AnnotationId::new(owner?, id.1))?))
    }

    /// Saves all that a view shows under a name, in place of any saved view of that name.
    fn save_view(&self, py: Python<'_>, name: &str, view: &View) -> PyResult<()> {
        let view = &self.own(view)?.shared;
        let state = quick(py, view.document(), || view.read(|view, scene| Ok(view.state(scene))))?;
        self.edit(py, |edit| save_view(edit, name, &state))
    }

    /// Removes the saved view of this name.
    fn remove_saved_view(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.edit(py, |edit| Ok(edit.remove_saved_view(saved_view_named(edit, name)?)?))
    }
}
