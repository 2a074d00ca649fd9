//! Numbers, points, matrices and colours, to and from numpy.

use pleach::glam::{DAffine3, DMat4, DVec2, DVec3};
use pleach::{Aabb, Color};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

use super::Any;
use crate::error::{OrRaise, invalid};

/// In a shape, any length.
pub(crate) const N: usize = usize::MAX;

pub(crate) trait Number: Element {
    const DTYPE: &str;
}

impl Number for f64 {
    const DTYPE: &str = "float64";
}

impl Number for u64 {
    const DTYPE: &str = "uint64";
}

impl Number for u32 {
    const DTYPE: &str = "uint32";
}

impl Number for u8 {
    const DTYPE: &str = "uint8";
}

fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

/// An array of numbers, with its shape and the letter that numpy has for their kind.
pub(crate) fn as_array<'py>(value: &Any<'py>, what: &str) -> PyResult<(Any<'py>, Vec<usize>, char)> {
    let no_array = || invalid(format!("{what} must be an array of numbers"));
    let numpy = numpy(value.py())?;
    // The vectors of other libraries can be iterated, and have no length.
    let value = if value.hasattr("__len__")? {
        value.clone()
    } else {
        value.try_iter().map_err(|_| no_array())?.collect::<PyResult<Vec<_>>>()?.into_pyobject(value.py())?
    };
    let array = numpy.call_method1("asarray", (value,)).map_err(|_| no_array())?;
    let kind: char = array.getattr("dtype")?.getattr("kind")?.extract()?;
    if !"fiu".contains(kind) {
        return Err(no_array());
    }
    let shape = array.getattr("shape")?.extract()?;
    Ok((array, shape, kind))
}

fn numbers<T: Number>(value: &Any<'_>, what: &str, shape: &[usize]) -> PyResult<Vec<T>> {
    let (array, found, kind) = as_array(value, what)?;
    if found.first() == Some(&0) && shape[0] == N {
        return Ok(Vec::new());
    }
    if found.len() != shape.len()
        || found.iter().zip(shape).any(|(found, wanted)| *wanted != N && found != wanted)
    {
        let words = |shape: &[usize]| {
            Vec::from_iter(shape.iter().map(|&side| if side == N { "n".into() } else { side.to_string() }))
                .join(", ")
        };
        return Err(invalid(format!(
            "{what} must have the shape ({}), not ({})",
            words(shape),
            words(&found)
        )));
    }
    if T::DTYPE != f64::DTYPE {
        let largest = u64::MAX >> (64 - 8 * size_of::<T>());
        let is_in_range = |end| {
            array.call_method0(end).and_then(|end| end.extract::<u64>()).is_ok_and(|end| end <= largest)
        };
        if kind == 'f' || !is_in_range("min") || !is_in_range("max") {
            return Err(invalid(format!("{what} must be integers from 0 to {largest}")));
        }
    }
    let array = numpy(value.py())?.call_method1("require", (array, T::DTYPE, "CA"))?;
    PyBuffer::<T>::get(&array)?.to_vec(value.py())
}

pub(crate) fn floats(value: &Any<'_>, what: &str, shape: &[usize]) -> PyResult<Vec<f64>> {
    let all: Vec<f64> = numbers(value, what, shape)?;
    if all.iter().all(|number| number.is_finite()) {
        Ok(all)
    } else {
        Err(invalid(format!("{what} must be finite")))
    }
}

pub(crate) fn integers<T: Number>(value: &Any<'_>, what: &str, shape: &[usize]) -> PyResult<Vec<T>> {
    // numpy would make floats of a list that has integers on both sides of 2⁶³.
    if value.is_instance_of::<PyList>()
        && let Ok(all) = value.extract::<Vec<u64>>()
    {
        return numbers(&array(value.py(), &all, &[all.len()])?, what, shape);
    }
    numbers(value, what, shape)
}

pub(crate) fn finite(number: f64, what: &str) -> PyResult<f64> {
    if number.is_finite() { Ok(number) } else { Err(invalid(format!("{what} must be finite"))) }
}

fn vector<const SIZE: usize>(value: &Any<'_>, what: &str) -> PyResult<[f64; SIZE]> {
    match value.extract::<[f64; SIZE]>() {
        Ok(numbers) if numbers.iter().all(|number| number.is_finite()) => Ok(numbers),
        _ => Ok(floats(value, what, &[SIZE])?.as_chunks().0[0]),
    }
}

pub(crate) fn point(value: &Any<'_>, what: &str) -> PyResult<DVec3> {
    vector(value, what).map(DVec3::from)
}

pub(crate) fn direction(value: &Any<'_>, what: &str) -> PyResult<DVec3> {
    point(value, what)?.try_normalize().ok_or_else(|| invalid(format!("{what} must not be zero")))
}

pub(crate) fn pixel(value: &Any<'_>, what: &str) -> PyResult<DVec2> {
    vector(value, what).map(DVec2::from)
}

pub(crate) fn points(value: &Any<'_>, what: &str) -> PyResult<Vec<DVec3>> {
    Ok(floats(value, what, &[N, 3])?.as_chunks().0.iter().copied().map(DVec3::from).collect())
}

pub(crate) fn pixels(value: &Any<'_>, what: &str) -> PyResult<Vec<DVec2>> {
    Ok(floats(value, what, &[N, 2])?.as_chunks().0.iter().copied().map(DVec2::from).collect())
}

fn affine(rows: &[f64; 16]) -> PyResult<DAffine3> {
    pleach::interop::affine_of(DMat4::from_cols_array(rows).transpose()).or_raise()
}

/// A 4×4 matrix, or a translation. `None` is the identity.
pub(crate) fn transform(value: Option<&Any<'_>>, what: &str) -> PyResult<DAffine3> {
    let Some(value) = value else { return Ok(DAffine3::IDENTITY) };
    let (array, shape, _) = as_array(value, what)?;
    if shape == [3] {
        point(&array, what).map(DAffine3::from_translation)
    } else {
        affine(&floats(&array, what, &[4, 4])?.as_chunks().0[0])
    }
}

/// 4×4 matrices, or translations.
pub(crate) fn transforms(value: &Any<'_>, what: &str) -> PyResult<Vec<DAffine3>> {
    let (array, shape, _) = as_array(value, what)?;
    if matches!(shape[..], [_, 3]) {
        return Ok(points(&array, what)?.into_iter().map(DAffine3::from_translation).collect());
    }
    let rows: Vec<f64> = numbers(&array, what, &[N, 4, 4])?;
    let mut all = Vec::with_capacity(rows.len() / 16);
    for rows in rows.as_chunks().0 {
        all.push(affine(rows)?);
    }
    Ok(all)
}

/// Three or four sRGB components for each colour.
pub(crate) fn colors(value: &Any<'_>, what: &str) -> PyResult<Vec<Color>> {
    let (array, shape, _) = as_array(value, what)?;
    let (width, full) = (if shape.last() == Some(&4) { 4 } else { 3 }, full_of(&array)?);
    floats(&array, what, &[N, width])?.chunks(width).map(|components| srgb(components, full, what)).collect()
}

/// Text, or three or four sRGB components.
pub(crate) fn color(value: &Any<'_>, what: &str) -> PyResult<Color> {
    if let Ok(text) = value.cast::<PyString>() {
        return text.to_cow()?.parse::<Color>().or_raise();
    }
    let (array, shape, _) = as_array(value, what)?;
    srgb(&floats(&array, what, if shape == [4] { &[4] } else { &[3] })?, full_of(&array)?, what)
}

/// Only an array of bytes has components up to 255, since (1, 0, 0) is red.
fn full_of(array: &Any<'_>) -> PyResult<f64> {
    Ok(if array.getattr("dtype")?.eq(u8::DTYPE)? { 255.0 } else { 1.0 })
}

fn srgb(components: &[f64], full: f64, what: &str) -> PyResult<Color> {
    if !components.iter().all(|component| (0.0..=full).contains(component)) {
        return Err(invalid(format!("the components of {what} must be from 0 to 1, or an array of uint8")));
    }
    Ok(Color::from_srgb(
        [0, 1, 2, 3].map(|at| components.get(at).map_or(1.0, |component| (component / full) as f32)),
    ))
}

pub(crate) fn array<'py, T: Number>(py: Python<'py>, numbers: &[T], shape: &[usize]) -> PyResult<Any<'py>> {
    let array = numpy(py)?.call_method1("empty", (shape, T::DTYPE))?;
    if !numbers.is_empty() {
        PyBuffer::<T>::get(&array)?.copy_from_slice(py, numbers)?;
    }
    Ok(array)
}

/// An array with `width` numbers in each row.
pub(crate) fn rows<'py, T: Number, const WIDTH: usize>(
    py: Python<'py>,
    rows: impl IntoIterator<Item = [T; WIDTH]>,
) -> PyResult<Any<'py>> {
    let rows = Vec::from_iter(rows);
    array(py, rows.as_flattened(), &[rows.len(), WIDTH])
}

pub(crate) fn point_array(py: Python<'_>, point: DVec3) -> PyResult<Any<'_>> {
    array(py, &point.to_array(), &[3])
}

pub(crate) fn points_array(py: Python<'_>, points: impl IntoIterator<Item = DVec3>) -> PyResult<Any<'_>> {
    rows(py, points.into_iter().map(Into::<[f64; 3]>::into))
}

pub(crate) fn bounds_array(py: Python<'_>, aabb: Aabb) -> PyResult<Option<Any<'_>>> {
    (!aabb.is_empty()).then(|| points_array(py, [aabb.min, aabb.max])).transpose()
}

pub(crate) fn matrix_rows(transform: DAffine3) -> [f64; 16] {
    DMat4::from(transform).transpose().to_cols_array()
}

pub(crate) fn matrix_array(py: Python<'_>, transform: DAffine3) -> PyResult<Any<'_>> {
    array(py, &matrix_rows(transform), &[4, 4])
}

pub(crate) fn color_tuple(color: Color) -> (f32, f32, f32, f32) {
    color.to_srgb().into()
}
