//! Attributes as plain Python values.

use pleach::{Blob, Element, Ref, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PyMappingProxy, PyString,
    PyTuple,
};

use super::Any;
use super::objects::{Holder, element, element_object, wrong_type};
use crate::error::invalid;
use crate::handles::{Instance, Node, Owned, Subshape};

pub(crate) fn value_of(owner: &impl Owned, value: &Any<'_>, depth: usize) -> PyResult<Value> {
    if depth > Value::MAX_DEPTH {
        return Err(invalid(format!(
            "an attribute nests at most {} deep, and cannot contain itself",
            Value::MAX_DEPTH
        )));
    }
    let inner = |value: &Any<'_>| value_of(owner, value, depth + 1);
    Ok(if value.is_none() {
        Value::Null
    } else if value.is_instance_of::<PyBool>() {
        Value::Bool(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        Value::Integer(
            value.extract().map_err(|_| invalid("an integer in an attribute has at most 64 bits"))?,
        )
    } else if value.is_instance_of::<PyFloat>() {
        Value::Number(value.extract()?)
    } else if value.is_instance_of::<PyString>() {
        Value::Text(value.extract()?)
    } else if value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>() {
        Blob::new(value.extract::<Vec<u8>>()?).into()
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        Value::List(value.try_iter()?.map(|item| inner(&item?)).collect::<PyResult<_>>()?)
    } else if let Ok(map) = value.cast::<PyMapping>() {
        let entry = |entry: Any<'_>| {
            let (key, value): (Any<'_>, Any<'_>) = entry.extract()?;
            Ok((
                key.extract().map_err(|_| wrong_type(&key, "a str as the key of a dict in an attribute"))?,
                inner(&value)?,
            ))
        };
        Value::Map(map.items()?.iter().map(entry).collect::<PyResult<_>>()?)
    } else if let Ok(node) = value.cast::<Node>() {
        Ref::Node(owner.own(node.get())?.id).into()
    } else if value.is_instance_of::<Instance>() || value.is_instance_of::<Subshape>() {
        let Element { instance, subshape } = element(owner, value)?;
        let instance = owner.owner().get().scene(value.py(), |scene| Ok(scene.follow(&instance)?))?;
        subshape.map_or(Ref::instance(&instance), |subshape| Ref::subshape(&instance, subshape)).into()
    } else if value.hasattr("tolist")? {
        inner(&value.call_method0("tolist")?)?
    } else {
        return Err(wrong_type(
            value,
            "None, a number, a str, bytes, a list, a dict, a Node, an Instance or a Subshape",
        ));
    })
}

/// A reference that dangles is `None`.
pub(crate) fn object_of<'py>(py: Python<'py>, owner: &impl Owned, value: &Value) -> PyResult<Any<'py>> {
    let document = owner.owner().get();
    match value {
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Integer(number) => number.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Blob(bytes) => PyBytes::new(py, bytes).into_bound_py_any(py),
        Value::List(items) => items
            .iter()
            .map(|item| object_of(py, owner, item))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        Value::Map(entries) => Ok(dict_of(py, owner, entries)?.into_any()),
        Value::Ref(to) if document.scene(py, |scene| Ok(scene.check_ref(to).is_ok()))? => {
            let instance = |path| document.scene(py, |scene| Ok(scene.follow_path(path)?));
            match to {
                Ref::Node(id) => owner.node_of(py, *id).into_bound_py_any(py),
                Ref::Instance(path) => element_object(py, owner, (&instance(path)?).into()),
                Ref::Subshape(path, subshape) => {
                    element_object(py, owner, (&instance(path)?, *subshape).into())
                }
                _ => Ok(py.None().into_bound(py)),
            }
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

fn dict_of<'a, 'py>(
    py: Python<'py>,
    owner: &impl Owned,
    entries: impl IntoIterator<Item = (&'a String, &'a Value)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    entries.into_iter().try_for_each(|(key, value)| dict.set_item(key, object_of(py, owner, value)?))?;
    Ok(dict)
}

/// A mapping that cannot be assigned to, since an assignment would not reach the document.
pub(crate) fn attributes_of<'py>(py: Python<'py>, owner: &impl Owned, holder: Holder) -> PyResult<Any<'py>> {
    let entries = owner.owner().get().scene(py, |scene| {
        let own =
            scene.attributes(holder.target(scene)?)?.filter(|(key, _)| !pleach::Annotation::is_key(key));
        Ok(Vec::from_iter(own.map(|(key, value)| (key.to_owned(), value.clone()))))
    })?;
    let dict = dict_of(py, owner, entries.iter().map(|(key, value)| (key, value)))?;
    Ok(PyMappingProxy::new(py, dict.as_mapping()).into_any())
}
