//! Arguments that are objects of a document. Each is checked to belong to the right one.

use pleach::interop::Result;
use pleach::{Element, Scene, Target};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::Any;
use crate::handles::{Document, Instance, Link, Node, Owned, Subshape};

/// What can have attributes or a look. A subshape's part is found when the target is used.
pub(crate) enum Holder {
    Target(Target),
    Subshape(pleach::Instance, pleach::Subshape),
}

impl Holder {
    pub(crate) fn target(&self, scene: &Scene) -> Result<Target> {
        Ok(match self {
            Self::Target(Target::Instance(instance)) => scene.follow(instance)?.into(),
            Self::Target(target) => target.clone(),
            Self::Subshape(instance, subshape) => Target::Subshape(scene.follow(instance)?.node(), *subshape),
        })
    }
}

pub(crate) fn wrong_type(value: &Any<'_>, expected: &str) -> PyErr {
    let found = value.get_type().name().map_or_else(|_| "that".into(), |name| name.to_string());
    PyTypeError::new_err(format!("expected {expected}, not {found}"))
}

/// One object, or any number of them.
pub(crate) fn one_or_many<T>(value: &Any<'_>, convert: impl Fn(&Any<'_>) -> PyResult<T>) -> PyResult<Vec<T>> {
    match value.try_iter() {
        Ok(all) if !value.is_instance_of::<pyo3::types::PyString>() => {
            all.map(|each| convert(&each?)).collect()
        }
        _ => Ok(vec![convert(value)?]),
    }
}

pub(crate) fn instance(owner: &impl Owned, value: &Any<'_>) -> PyResult<pleach::Instance> {
    let instance = value.cast::<Instance>().map_err(|_| wrong_type(value, "an Instance"))?;
    Ok(owner.own(instance.get())?.inner.clone())
}

pub(crate) fn instances(owner: &impl Owned, value: &Any<'_>) -> PyResult<Vec<pleach::Instance>> {
    one_or_many(value, |each| instance(owner, each))
}

pub(crate) fn optional_instances(
    owner: &impl Owned,
    value: Option<&Any<'_>>,
) -> PyResult<Option<Vec<pleach::Instance>>> {
    value.map(|value| instances(owner, value)).transpose()
}

pub(crate) fn element(owner: &impl Owned, value: &Any<'_>) -> PyResult<Element> {
    if let Ok(subshape) = value.cast::<Subshape>() {
        let subshape = owner.own(subshape.get())?;
        return Ok((&subshape.instance.get().inner, subshape.inner).into());
    }
    let instance = value.cast::<Instance>().map_err(|_| wrong_type(value, "an Instance or a Subshape"))?;
    Ok((&owner.own(instance.get())?.inner).into())
}

pub(crate) fn holder(owner: &impl Owned, value: &Any<'_>) -> PyResult<Holder> {
    let target = if let Ok(node) = value.cast::<Node>() {
        owner.own(node.get())?.id.into()
    } else if let Ok(link) = value.cast::<Link>() {
        owner.own(link.get())?.id.into()
    } else if let Ok(document) = value.cast::<Document>() {
        owner.own(document).map(|_| Target::Document)?
    } else if value.is_instance_of::<Instance>() || value.is_instance_of::<Subshape>() {
        let Element { instance, subshape } = element(owner, value)?;
        return Ok(subshape
            .map_or(Holder::Target((&instance).into()), |subshape| Holder::Subshape(instance, subshape)));
    } else {
        return Err(wrong_type(value, "an Instance, a Node, a Link, a Subshape or a Document"));
    };
    Ok(Holder::Target(target))
}

pub(crate) fn followed(scene: &Scene, instances: &[pleach::Instance]) -> Result<Vec<pleach::Instance>> {
    instances.iter().map(|instance| Ok(scene.follow(instance)?)).collect()
}

/// The instances, or else the root.
pub(crate) fn followed_or_root(
    scene: &Scene,
    instances: Option<&[pleach::Instance]>,
) -> Result<Vec<pleach::Instance>> {
    followed(scene, instances.unwrap_or(std::slice::from_ref(scene.root_instance())))
}

pub(crate) fn followed_element(scene: &Scene, element: &Element) -> Result<Element> {
    Ok(Element { instance: scene.follow(&element.instance)?, subshape: element.subshape })
}

/// An `Instance` or a `Subshape`.
pub(crate) fn element_object<'py>(
    py: Python<'py>,
    owner: &impl Owned,
    element: Element,
) -> PyResult<Any<'py>> {
    Ok(match element.subshape {
        Some(subshape) => Bound::new(py, owner.subshape_of(py, element.instance, subshape)?)?.into_any(),
        None => Bound::new(py, owner.instance_of(py, element.instance))?.into_any(),
    })
}
