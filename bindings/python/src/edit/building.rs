//! Making nodes, placing them, and changing their geometry.

use std::sync::Arc;

use pleach::interop::Result;
use pleach::{NodeId, SceneError, Scope};
use pyo3::prelude::*;

use super::Edit;
use crate::error::invalid;
use crate::handles::{Instance, Link, Mesh, Node, Owned};
use crate::values::Any;
use crate::values::arrays::{self, N, array, integers};
use crate::values::names::named;
use crate::values::objects::{self, one_or_many, wrong_type};
use crate::values::records::{self, Body, optional_material};

impl Edit {
    fn node_id(&self, node: &Any<'_>) -> PyResult<NodeId> {
        Ok(self.own(node.cast::<Node>().map_err(|_| wrong_type(node, "a Node"))?.get())?.id)
    }

    /// An instance gets a node of its own, so that it alone changes.
    fn parent_of(
        &self,
        parent: Option<&Any<'_>>,
    ) -> PyResult<impl FnOnce(&mut pleach::Edit<'_>) -> Result<NodeId> + Send + use<>> {
        let instance = parent
            .filter(|own| own.is_instance_of::<Instance>())
            .map(|own| objects::instance(self, own))
            .transpose()?;
        let node = parent.filter(|_| instance.is_none()).map(|own| self.node_id(own)).transpose()?;
        Ok(move |edit: &mut pleach::Edit<'_>| match instance {
            Some(instance) => Ok(edit.scoped_nodes([instance], Scope::ThisInstance)?[0]),
            None => Ok(node.unwrap_or(edit.root())),
        })
    }

    fn add(
        &self,
        py: Python<'_>,
        add: impl FnOnce(&mut pleach::Edit<'_>) -> Result<NodeId> + Send,
    ) -> PyResult<Node> {
        Ok(self.node_of(py, self.edit(py, add)?))
    }
}

fn add_bodies(
    edit: &mut pleach::Edit<'_>,
    bodies: Vec<Body>,
    material: Option<&pleach::Material>,
) -> Result<Vec<pleach::Body>> {
    bodies.into_iter().map(|body| body.add_to(edit, material)).collect()
}

fn body_index(edit: &pleach::Edit<'_>, part: &pleach::Instance, body: Option<u64>) -> Result<usize> {
    let part = edit.follow(part)?.node();
    let node = edit.node(part)?;
    Ok(body.map_or(Ok(0), |body| node.body_index(body).ok_or(SceneError::UnknownBodyId { part, body }))?)
}

#[pymethods]
impl Edit {
    /// Makes a part from a `Mesh` or a `Body`, or from several. Like every new node, it appears once it is placed.
    ///
    /// `material` is a `Material` or a colour, for the bodies that have none.
    #[pyo3(signature = (name, bodies, material=None))]
    fn add_part(
        &self,
        py: Python<'_>,
        name: &str,
        bodies: &Any<'_>,
        material: Option<&Any<'_>>,
    ) -> PyResult<Node> {
        let (bodies, material) = (one_or_many(bodies, Body::of)?, optional_material(material)?);
        self.add(py, |edit| {
            let bodies = add_bodies(edit, bodies, material.as_ref())?;
            Ok(edit.add_part(name, bodies)?)
        })
    }

    /// Makes an empty group.
    fn add_group(&self, py: Python<'_>, name: &str) -> PyResult<Node> {
        self.add(py, |edit| Ok(edit.add_group(name)?))
    }

    /// Makes a camera node.
    fn add_camera(&self, py: Python<'_>, name: &str, camera: &Any<'_>) -> PyResult<Node> {
        let camera = records::camera(camera)?;
        self.add(py, |edit| Ok(edit.add_camera(name, camera)?))
    }

    /// Makes a light node.
    fn add_light(&self, py: Python<'_>, name: &str, light: &Any<'_>) -> PyResult<Node> {
        let light = records::light(light)?;
        self.add(py, |edit| Ok(edit.add_light(name, light)?))
    }

    /// Replaces the camera of a camera node.
    fn set_camera(&self, py: Python<'_>, node: &Node, camera: &Any<'_>) -> PyResult<()> {
        let (id, camera) = (self.own(node)?.id, records::camera(camera)?);
        self.edit(py, |edit| Ok(edit.set_camera(id, camera)?))
    }

    /// Replaces the light of a light node.
    fn set_light(&self, py: Python<'_>, node: &Node, light: &Any<'_>) -> PyResult<()> {
        let (id, light) = (self.own(node)?.id, records::light(light)?);
        self.edit(py, |edit| Ok(edit.set_light(id, light)?))
    }

    /// Places a node in all uses of a group, in one instance of a group, or else in the root. Placing a node again shares it.
    #[pyo3(signature = (node, transform=None, *, parent=None, name=None))]
    fn place(
        &self,
        py: Python<'_>,
        node: &Node,
        transform: Option<&Any<'_>>,
        parent: Option<&Any<'_>>,
        name: Option<&str>,
    ) -> PyResult<Link> {
        let (child, parent) = (self.own(node)?.id, self.parent_of(parent)?);
        let transform = arrays::transform(transform, "transform")?;
        let id = self.edit(py, |edit| {
            let parent = parent(edit)?;
            let id = edit.add_child(parent, child, transform)?;
            name.map_or(Ok(()), |name| edit.rename_link(id, name))?;
            Ok(id)
        })?;
        Ok(self.link_of(py, id))
    }

    /// Places a node n times, or each of n nodes, by n×4×4 matrices or n×3 translations. Returns the ids of the links.
    #[pyo3(signature = (nodes, transforms, *, parent=None))]
    fn place_many<'py>(
        &self,
        py: Python<'py>,
        nodes: &Any<'_>,
        transforms: &Any<'_>,
        parent: Option<&Any<'_>>,
    ) -> PyResult<Any<'py>> {
        let (children, parent) = (one_or_many(nodes, |own| self.node_id(own))?, self.parent_of(parent)?);
        let transforms = arrays::transforms(transforms, "transforms")?;
        if ![1, transforms.len()].contains(&children.len()) {
            return Err(invalid(format!(
                "there are {} nodes and {} transforms",
                children.len(),
                transforms.len()
            )));
        }
        let ids: Vec<_> = self.edit(py, |edit| {
            let parent = parent(edit)?;
            children
                .iter()
                .cycle()
                .zip(transforms)
                .map(|(child, at)| Ok(edit.add_child(parent, *child, at)?.to_u64()))
                .collect()
        })?;
        array(py, &ids, &[ids.len()])
    }

    /// Replaces the mesh of a part's first body, or of the body with this id. Selected faces stay selected if their ids do.
    #[pyo3(signature = (part, mesh, *, body=None, scope="this_instance"))]
    fn replace_mesh(
        &self,
        py: Python<'_>,
        part: &Instance,
        mesh: &Mesh,
        body: Option<u64>,
        scope: &str,
    ) -> PyResult<()> {
        let (part, scope) = (&self.own(part)?.inner, named(scope)?);
        self.edit(py, |edit| {
            Ok(edit.replace_mesh(part, body_index(edit, part, body)?, Arc::clone(&mesh.0), scope)?)
        })
    }

    /// Replaces all bodies of a part, in all its uses.
    fn set_bodies(&self, py: Python<'_>, part: &Node, bodies: &Any<'_>) -> PyResult<()> {
        let (part, bodies) = (self.own(part)?.id, one_or_many(bodies, Body::of)?);
        self.edit(py, |edit| {
            let bodies = add_bodies(edit, bodies, None)?;
            Ok(edit.set_bodies(part, bodies)?)
        })
    }

    /// Deforms a part's mesh, by moving the vertices with these indices. This drops its exact geometry.
    #[pyo3(signature = (part, indices, transform, *, body=None, space="world", scope="this_instance"))]
    fn move_vertices(
        &self,
        py: Python<'_>,
        part: &Instance,
        indices: &Any<'_>,
        transform: &Any<'_>,
        body: Option<u64>,
        space: &str,
        scope: &str,
    ) -> PyResult<()> {
        let (part, space, scope) = (&self.own(part)?.inner, named(space)?, named(scope)?);
        let (indices, by) =
            (integers::<u32>(indices, "indices", &[N])?, arrays::transform(Some(transform), "transform")?);
        self.edit(py, |edit| {
            Ok(edit.move_vertices(part, body_index(edit, part, body)?, indices, by, space, scope)?)
        })
    }
}
