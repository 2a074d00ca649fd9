//! Picks by ray.

use std::time::{Duration, Instant};

use pleach::glam::DVec3;
use pleach::{Ray, RayOptions};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::{PyTraverseError, PyVisit};

use crate::error::{OrRaise, invalid};
use crate::graph::Hit;
use crate::handles::Document;
use crate::values::Any;
use crate::values::arrays::{Number, array, as_array, point, points};

/// Ctrl+C is heeded between batches of rays, which grow for as long as they are quick.
const FIRST_BATCH: usize = 512;
const MAX_BATCH: usize = 1 << 14;
const BATCH_TIME: Duration = Duration::from_millis(20);

/// The nearest hit of each of many rays, as arrays. `hits[i]` is the `Hit` of one ray, or None.
#[pyclass(frozen, sequence, module = "pleach")]
pub(crate) struct Hits {
    document: Py<Document>,
    all: Vec<Option<pleach::Hit>>,
    /// Each array is made when it is first asked for.
    arrays: [PyOnceLock<Py<PyAny>>; 6],
}

fn ray(origin: &Any<'_>, direction: &Any<'_>) -> PyResult<Ray> {
    Ray::new(point(origin, "origin")?, point(direction, "direction")?).or_raise()
}

fn one_or_more_points(value: &Any<'_>, what: &str) -> PyResult<Vec<DVec3>> {
    let (array, shape, _) = as_array(value, what)?;
    if shape == [3] { Ok(vec![point(&array, what)?]) } else { points(&array, what) }
}

#[pymethods]
impl Document {
    /// The nearest hit of a ray, or None. Hidden and unpickable parts are not hit.
    fn pick(slf: &Bound<'_, Self>, origin: &Any<'_>, direction: &Any<'_>) -> PyResult<Option<Hit>> {
        let ray = ray(origin, direction)?;
        Ok(slf.get().scene(slf.py(), |scene| Ok(scene.pick(&ray)?))?.map(|hit| Hit::new(slf.py(), slf, hit)))
    }

    /// All hits of a ray, nearest first.
    fn pick_all(slf: &Bound<'_, Self>, origin: &Any<'_>, direction: &Any<'_>) -> PyResult<Vec<Hit>> {
        let ray = ray(origin, direction)?;
        let hits = slf.get().scene(slf.py(), |scene| Ok(scene.pick_all(&ray, &RayOptions::default())?))?;
        Ok(hits.into_iter().map(|hit| Hit::new(slf.py(), slf, hit)).collect())
    }

    /// The nearest hit of each of n rays. Both arrays are n×3, or one of them is a single vector for all rays.
    fn pick_many(slf: &Bound<'_, Self>, origins: &Any<'_>, directions: &Any<'_>) -> PyResult<Hits> {
        let (origins, directions) =
            (one_or_more_points(origins, "origins")?, one_or_more_points(directions, "directions")?);
        let count = match (origins.len(), directions.len()) {
            (1, count) | (count, 1) => count,
            (first, second) if first == second => first,
            (first, second) => {
                return Err(invalid(format!("there are {first} origins and {second} directions")));
            }
        };
        let all = slf.get().query(slf.py(), None, move |scene, progress| {
            let mut pairs = origins.iter().cycle().zip(directions.iter().cycle()).take(count);
            let (mut all, mut batch) = (Vec::with_capacity(count), FIRST_BATCH);
            while all.len() < count {
                progress.check()?;
                let start = Instant::now();
                let rays =
                    pairs.by_ref().take(batch).map(|(origin, direction)| Ray::new(*origin, *direction));
                all.extend(scene.pick_many(&rays.collect::<Result<Vec<_>, _>>()?)?);
                batch = if start.elapsed() < BATCH_TIME { (2 * batch).min(MAX_BATCH) } else { batch };
            }
            Ok(all)
        })?;
        Ok(Hits { document: slf.clone().unbind(), all, arrays: std::array::from_fn(|_| PyOnceLock::new()) })
    }
}

impl Hits {
    fn column<T: Number, const WIDTH: usize>(
        &self,
        py: Python<'_>,
        index: usize,
        miss: T,
        of: impl Fn(&pleach::Hit) -> [T; WIDTH],
    ) -> PyResult<Py<PyAny>> {
        let made = self.arrays[index].get_or_try_init(py, || {
            let rows = Vec::from_iter(self.all.iter().map(|hit| hit.as_ref().map_or([miss; WIDTH], &of)));
            array(py, rows.as_flattened(), &[rows.len(), WIDTH][..WIDTH.min(2)]).map(Bound::unbind)
        })?;
        Ok(made.clone_ref(py))
    }
}

#[pymethods]
impl Hits {
    /// Whether each ray has hit.
    #[getter]
    fn is_hit(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.column(py, 0, 0_u8, |_| [1])?.call_method1(py, "view", ("bool",))
    }

    /// The distance along each ray, which is infinite for a miss.
    #[getter]
    fn distances(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.column(py, 1, f64::INFINITY, |hit| [hit.distance])
    }

    /// The n×3 points, which are NaN for a miss.
    #[getter]
    fn points(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.column(py, 2, f64::NAN, |hit| hit.point.to_array())
    }

    /// The n×3 normals, which are NaN for a miss.
    #[getter]
    fn normals(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.column(py, 3, f64::NAN, |hit| hit.normal.to_array())
    }

    /// The id of each part's node, which is 0 for a miss.
    #[getter]
    fn node_ids(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.column(py, 4, 0, |hit| [hit.instance.node().to_u64()])
    }

    /// The id of each face. It is 2⁶⁴ − 1 for a miss, and for a mesh that was given no face ids.
    #[getter]
    fn face_ids(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.column(py, 5, u64::MAX, |hit| [hit.listed_face.unwrap_or(u64::MAX)])
    }

    fn __len__(&self) -> usize {
        self.all.len()
    }

    fn __getitem__(&self, py: Python<'_>, index: isize) -> PyResult<Option<Hit>> {
        let index = if index < 0 { self.all.len().checked_add_signed(index) } else { Some(index as usize) };
        let hit = index
            .and_then(|index| self.all.get(index))
            .ok_or_else(|| PyIndexError::new_err("there are not so many rays"))?;
        Ok(hit.clone().map(|hit| Hit::new(py, &self.document, hit)))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.document)
    }
}
