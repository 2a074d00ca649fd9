//! Measures, clashes, parts lists and annotations.

use std::path::PathBuf;

use pleach::interop::{DIGITS, Result, attached_elements, reading_name};
use pleach::{ClashCheck, ClashOptions, PartsLayout, Value};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::graph::Clash;
use crate::handles::{Document, Owned};
use crate::values::Any;
use crate::values::arrays::finite;
use crate::values::attributes::object_of;
use crate::values::objects::{
    element, element_object, followed, followed_element, followed_or_root, optional_instances,
};
use crate::values::records::{reading_record, record};

fn layout(is_indented: bool) -> PartsLayout {
    if is_indented { PartsLayout::Indented } else { PartsLayout::Flat }
}

#[pymethods]
impl Document {
    /// The facts of one instance or subshape, or between two, by their names and with the chief one first.
    ///
    /// A hole has "diameter" and "depth", a part "size_x" and "volume", two parallel faces "gap", and any two "least_distance".
    #[pyo3(signature = (first, second=None))]
    fn measure<'py>(
        slf: &Bound<'py, Self>,
        first: &Any<'_>,
        second: Option<&Any<'_>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (first, second) = (element(slf, first)?, second.map(|own| element(slf, own)).transpose()?);
        let (readings, unit) = slf.get().query(slf.py(), None, move |scene, _| {
            let first = followed_element(scene, &first)?;
            let readings = match second {
                Some(second) => pleach::measure_between(scene, first, followed_element(scene, &second)?)?,
                None => pleach::measure(scene, first)?,
            };
            Ok((readings, scene.unit()))
        })?;
        let all = PyDict::new(slf.py());
        readings.iter().try_for_each(|reading| {
            all.set_item(reading_name(reading), reading_record(slf.py(), reading, unit)?)
        })?;
        Ok(all)
    }

    /// The pairs of parts that interfere, touch, or are apart by less than `clearance`.
    ///
    /// It checks all parts, those in `instances`, or those against the parts in `against`. `tolerance` is the greatest gap or
    /// overlap that is a contact, and by default 0.001 mm.
    #[pyo3(signature = (instances=None, *, against=None, clearance=0.0, tolerance=None, progress=None))]
    fn clashes(
        slf: &Bound<'_, Self>,
        instances: Option<&Any<'_>>,
        against: Option<&Any<'_>>,
        clearance: f64,
        tolerance: Option<f64>,
        progress: Option<&Any<'_>>,
    ) -> PyResult<Vec<Clash>> {
        let (first, second) = (optional_instances(slf, instances)?, optional_instances(slf, against)?);
        let options = ClashOptions::default().with_clearance(finite(clearance, "clearance")?);
        let options = tolerance.into_iter().fold(options, ClashOptions::with_tolerance);
        let shared = slf.get().shared.clone();
        let report = crate::calls::long(slf.py(), Some(&slf.get().shared), progress, move |progress| {
            let check = shared.read(|document| {
                let (scene, first) =
                    (document.scene(), followed_or_root(document.scene(), first.as_deref())?);
                Ok(match second {
                    Some(second) => ClashCheck::between(scene, first, followed(scene, &second)?, &options)?,
                    None => ClashCheck::among(scene, first, &options)?,
                })
            })?;
            Ok(check.run_with_progress(|fraction| progress.report(fraction))?)
        })?;
        Ok(report
            .clashes()
            .iter()
            .map(|inner| Clash { document: slf.clone().unbind(), inner: inner.clone() })
            .collect())
    }

    /// The bill of materials. `indented` lists each assembly above its contents.
    #[pyo3(signature = (*, indented=false))]
    fn parts_list<'py>(slf: &Bound<'py, Self>, indented: bool) -> PyResult<Vec<Any<'py>>> {
        let py = slf.py();
        let rows = slf.get().query(py, None, move |scene, progress| {
            let list = scene.parts_list(scene.root_instance(), layout(indented))?;
            list.rows()
                .iter()
                .map(|row| progress.check().and_then(|()| Ok((row.clone(), row.measures(scene)?))))
                .collect::<Result<Vec<_>>>()
        })?;
        let rows = rows.into_iter().map(|(row, measures)| {
            let (instance, texts) = (
                slf.instance_of(py, row.instance),
                (row.number, row.revision, row.description, row.material),
            );
            let fields = (
                row.item,
                row.level,
                row.quantity,
                row.name,
                texts.0,
                texts.1,
                texts.2,
                texts.3,
                measures.volume,
                measures.mass,
                row.is_assembly,
                instance,
            );
            record(py, "PartsRow", fields)
        });
        rows.collect()
    }

    /// Writes the bill of materials as CSV.
    #[pyo3(signature = (path, *, indented=false))]
    fn export_parts_list(&self, py: Python<'_>, path: PathBuf, indented: bool) -> PyResult<()> {
        self.query(py, None, move |scene, _| {
            Ok(pleach::export_parts_list(
                scene,
                &scene.parts_list(scene.root_instance(), layout(indented))?,
                path,
            )?)
        })
    }

    /// The dimensions, notes and PMI.
    fn annotations<'py>(slf: &Bound<'py, Self>) -> PyResult<Vec<Any<'py>>> {
        let py = slf.py();
        let all = slf.get().query(py, None, |scene, _| {
            let read = |id: pleach::AnnotationId| {
                let own = scene.annotation(id)?;
                let attached = attached_elements(scene, id)?;
                Ok((
                    id,
                    pleach::annotation_text(scene, id, None, DIGITS)?,
                    Value::serialized(&own.requirements)?,
                    attached,
                    own,
                ))
            };
            scene.annotations().into_iter().map(read).collect::<Result<Vec<_>>>()
        })?;
        let all = all.into_iter().map(|(id, text, requirements, attached, own)| {
            let attached = attached
                .into_iter()
                .map(|element| element_object(py, slf, element))
                .collect::<PyResult<Vec<_>>>()?;
            let id = (id.owner().to_u64(), id.number());
            record(
                py,
                "Annotation",
                (id, own.name, text, own.is_hidden, object_of(py, slf, &requirements)?, attached),
            )
        });
        all.collect()
    }
}
